import {
  CST,
  isCollection,
  isNode,
  isPair,
  isScalar,
  Lexer,
  type Pair,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { fitsBlock, yamlFileOf, yamlOf } from "../../../lib/text/yaml.ts";

/** What takes the place of the characters from `start` up to `end`. */
export interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

function insertion(at: number, text: string): Splice {
  return { start: at, end: at, text };
}

function startOf(node: unknown): number {
  if (isPair(node)) return startOf(node.key);
  return (isNode(node) && node.range?.[0]) || 0;
}

/** Without the comments and empty lines that the parser counts to a block. */
function endOf(node: unknown): number {
  if (isPair(node)) return endOf(node.value ?? node.key);
  if (isCollection(node) && !node.flow) return endOf(node.items.at(-1));
  return (isNode(node) && node.range?.[1]) || 0;
}

function commentsIn(yaml: string): string[] {
  const tokens = [...new Lexer().lex(yaml)];
  return tokens.filter((token, at) => token.startsWith("#") && tokens[at - 1] !== CST.SCALAR);
}

/** A comment after `|` or `>` lies within the text that a new value replaces. */
function headerCommentOf(node: unknown): string {
  return isScalar(node) && node.type?.startsWith("BLOCK") && node.comment ? ` #${node.comment}` : "";
}

function keyOf({ key }: Pair): string {
  return isScalar(key) ? String(key.value) : "";
}

/** Writes changes in the style of the node that they go into. The text must end with a line break. */
export class Splicer {
  readonly #text: string;
  readonly #isJson: boolean;
  readonly #print: (value: unknown) => string;

  /** `multiline` is how a new text of several lines is written. */
  constructor(text: string, multiline: "block" | "escaped") {
    this.#text = text;
    this.#print = multiline === "block" ? yamlFileOf : yamlOf;
    this.#isJson = /^\s*\{\s*"/.test(text);
  }

  /** Sets each key to its value, and takes out those whose value is undefined. */
  changeMap(map: YAMLMap, values: ReadonlyMap<string, unknown>): Splice[] {
    const changed = map.items.filter((pair) => values.has(keyOf(pair)));
    const removed = changed.filter((pair) => values.get(keyOf(pair)) === undefined);
    const replacements = changed
      .filter((pair) => !removed.includes(pair))
      .map((pair) => this.#replace(pair, values.get(keyOf(pair))));
    const added = [...values].filter(([key]) => !map.has(key));
    if (removed.length + added.length === 0) return replacements;
    if (map.flow) {
      const pairs = added.map(([key, value]) => `${this.#inline(key)}: ${this.#inline(value)}`);
      return [
        ...replacements,
        ...this.#changeFlow(
          map,
          removed.map((pair) => map.items.indexOf(pair)),
          pairs,
        ),
      ];
    }
    const lastScalar = map.items.findLast((pair) => isScalar(pair.value) && !removed.includes(pair));
    const additions = added
      .sort(([, a], [, b]) => Number(typeof a === "object") - Number(typeof b === "object"))
      .map(([key, value]) =>
        this.#lines(
          typeof value === "object" ? map : (lastScalar ?? map),
          startOf(map.items[0]),
          this.#print({ [key]: value }),
        ),
      );
    return [...replacements, ...removed.map((pair) => this.#cut(startOf(pair), pair)), ...additions];
  }

  changeList(
    map: YAMLMap,
    key: string,
    list: YAMLSeq,
    removed: ReadonlyMap<number, "remove" | "delete">,
    added: readonly unknown[],
  ): Splice[] {
    if (list.flow)
      return this.#changeFlow(
        list,
        [...removed.keys()],
        added.map((value) => this.#inline(value)),
      );
    const removals = [...removed].map(([index, kind]) => {
      const token = list.srcToken?.type === "block-seq" ? list.srcToken.items[index] : undefined;
      const dash = token?.start.find(({ type }) => type === "seq-item-ind")?.offset ?? 0;
      return kind === "remove"
        ? this.#commentOut(dash, list.items[index])
        : this.#cut(dash, list.items[index]);
    });
    // A key with nothing but comments under it would draw a warning.
    const keyStart = startOf(map.items.find((pair) => keyOf(pair) === key));
    if (added.length === 0 && removed.size === list.items.length && this.#leadOf(keyStart).trim() === "")
      removals.push(insertion(keyStart, "# "));
    // `yamlOf` would put a list of plain values on one line.
    const entries = added.map((value) =>
      typeof value === "object" ? this.#print([value]) : `- ${yamlOf(value)}`,
    );
    return [...removals, ...entries.map((entry) => this.#lines(list, startOf(list), entry))];
  }

  #replace(pair: Pair, value: unknown): Splice {
    const end = endOf(pair);
    const ending = this.#text[end - 1] === "\n" ? "\n" : "";
    const [first, ...rest] = this.#block(pair.value, value) ?? [this.#inline(value)];
    const lines = [`${first}${headerCommentOf(pair.value)}`, ...rest];
    return { start: endOf(pair.key), end, text: `: ${lines.join("\n")}${ending}` };
  }

  /** A text in place of a block, and indented as that was, so that no comment below becomes a part of it. */
  #block(old: unknown, value: unknown): string[] | undefined {
    if (!isScalar(old) || old.type !== "BLOCK_LITERAL" || typeof value !== "string") return undefined;
    const indent = /\n( +)\S/.exec(this.#text.slice(startOf(old), endOf(old)))?.[1];
    if (!indent || !value || !fitsBlock(value)) return undefined;
    return ["|-", ...value.split("\n").map((line) => line && indent + line)];
  }

  #changeFlow(collection: YAMLSeq | YAMLMap, removed: readonly number[], added: readonly string[]): Splice[] {
    const { items } = collection;
    const lastKept = items.findLastIndex((_, index) => !removed.includes(index));
    const cuts = removed
      .filter((index) => index < lastKept)
      .map((index) => ({ start: startOf(items[index]), end: startOf(items[index + 1]), text: "" }));
    const start =
      lastKept >= 0 ? endOf(items[lastKept]) : items.length > 0 ? startOf(items[0]) : startOf(collection) + 1;
    const lead = this.#leadOf(startOf(items[0]));
    const separator = items.length > 0 && lead.trim() === "" ? `,\n${lead}` : ", ";
    const entries = [...(lastKept < 0 ? [] : [""]), ...added];
    return [...cuts, { start, end: Math.max(start, endOf(items.at(-1))), text: entries.join(separator) }];
  }

  /** Its rules and comments stay in the file, for whoever wants to move them to another column. */
  #commentOut(from: number, node: unknown): Splice {
    const indent = this.#leadOf(from);
    const [start, end] = [from - indent.length, this.#lineEnd(endOf(node))];
    const text = this.#text
      .slice(start, end)
      .replace(new RegExp(`^ {0,${indent.length}}(?=.)`, "gm"), "$&# ");
    return { start, end, text };
  }

  /** Takes out a node's lines, all but their comments. The dash of a list's entry stays where its first key goes. */
  #cut(from: number, node: unknown): Splice {
    const lead = this.#leadOf(from);
    const [start, end] = [from - lead.length, this.#lineEnd(endOf(node))];
    const indent = " ".repeat(lead.length);
    const comments = commentsIn(indent + this.#text.slice(from, end)).map(
      (comment) => `${indent}${comment}\n`,
    );
    return { start, end, text: (lead === indent ? "" : `${lead.trimEnd()}\n`) + comments.join("") };
  }

  /** Puts `yaml` on the lines after a node, and in the column of `alignedWith`. */
  #lines(after: unknown, alignedWith: number, yaml: string): Splice {
    const indent = " ".repeat(this.#leadOf(alignedWith).length);
    const lines = yaml.trimEnd().split("\n");
    return insertion(this.#lineEnd(endOf(after)), lines.map((line) => `${line && indent}${line}\n`).join(""));
  }

  #inline(value: unknown): string {
    // Within brackets, so that it is quoted as it must be there.
    return this.#isJson ? JSON.stringify(value) : yamlOf([value], "flow").trim().slice(1, -1).trim();
  }

  #leadOf(position: number): string {
    return this.#text.slice(this.#text.lastIndexOf("\n", position - 1) + 1, position);
  }

  #lineEnd(position: number): number {
    return this.#text.indexOf("\n", position - 1) + 1;
  }
}
