import { isDeepStrictEqual } from "node:util";
import { isCollection, isMap, isNode, isScalar, isSeq, parseDocument, visit } from "yaml";
import { groupBy } from "../../../lib/collections.ts";
import { type Splice, Splicer } from "./splices.ts";

export type YamlPath = readonly (string | number)[];

/** One change to a YAML or JSON file. `path` leads to a mapping, and `key` is one of its keys. */
export type Edit = { readonly path: YamlPath; readonly key: string; readonly summary: string } & (
  | { readonly kind: "set" | "append"; readonly value: unknown }
  | { readonly kind: "unset" }
  /** `remove` leaves an entry of a block list as a comment, and `delete` only the comments in it. */
  | { readonly kind: "remove" | "delete"; readonly index: number }
);

/** Nothing where the path leads through an anchor or an alias, since a change there would show elsewhere too. */
function unsharedAt(root: unknown, path: YamlPath): unknown {
  let node = root;
  for (const step of path) {
    node = isCollection(node) ? node.get(step, true) : undefined;
    if (!isNode(node) || node.anchor) return undefined;
  }
  return node;
}

/** For edits of one mapping. Nothing where they can't be made safely. */
function splicesOf(splicer: Splicer, root: unknown, edits: readonly Edit[]): Splice[] | undefined {
  const map = edits[0] && unsharedAt(root, edits[0].path);
  if (!isMap(map)) return undefined;
  const splices: Splice[] = [];
  const values = new Map<string, unknown>();
  for (const [key, own] of groupBy(edits, (edit) => edit.key)) {
    const old = unsharedAt(map, [key]);
    if (map.has(key) ? !old : map.has("<<") && own[0]?.kind !== "set") return undefined;
    const added = own.flatMap((edit) => ("value" in edit ? [edit.value] : []));
    const removed = new Map(
      own.flatMap((edit) => ("index" in edit ? [[edit.index, edit.kind] as const] : [])),
    );
    if (own[0]?.kind === "set" || own[0]?.kind === "unset") values.set(key, added[0]);
    else if (isSeq(old)) splices.push(...splicer.changeList(map, key, old, removed, added));
    else if (!old || isScalar(old)) values.set(key, added);
    else return undefined;
  }
  return [...splices, ...splicer.changeMap(map, values)];
}

function spliced(text: string, splicer: Splicer, edits: readonly Edit[]): string | undefined {
  const root = parseDocument(text, { keepSourceTokens: true, uniqueKeys: false }).contents;
  const groups = [...groupBy(edits, ({ path }) => JSON.stringify(path)).values()]
    // Where several insert at one place, what is deepest belongs first.
    .sort(([a], [b]) => (b?.path.length ?? 0) - (a?.path.length ?? 0))
    .map((group) => splicesOf(splicer, root, group));
  if (!groups.every((splices) => splices !== undefined)) return undefined;
  let [result, position] = ["", 0];
  for (const splice of groups.flat().sort((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(position, splice.start) + splice.text;
    position = Math.max(position, splice.end);
  }
  return result + text.slice(position);
}

/** Its scalars and errors. Aliases are not resolved, since an edit may have broken one. */
function contentOf(text: string): unknown[] {
  const document = parseDocument(text, { uniqueKeys: false });
  const content: unknown[] = document.errors.map(({ code }) => code);
  visit(document, { Scalar: (_, { value }) => void content.push(value) });
  return content;
}

/**
 * Changes only the characters concerned. Printing the parsed document again would respell what it doesn't
 * keep: `007`, long numbers, the breaks of folded text and the indentation. Nothing where an edit can't be made safely.
 */
export function applyEdits(original: string, edits: readonly Edit[]): string | undefined {
  const text = original.replace(/\r\n?/g, "\n").replace(/(?<!\n)$/, "\n");
  const escaped = spliced(text, new Splicer(text, "escaped"), edits);
  const inBlocks = spliced(text, new Splicer(text, "block"), edits);
  if (escaped === undefined || inBlocks === undefined) return undefined;
  // An indented comment below a new block would become a part of its text.
  const isSafe = inBlocks === escaped || isDeepStrictEqual(contentOf(inBlocks), contentOf(escaped));
  return (isSafe ? inBlocks : escaped).replaceAll("\n", /\r\n?|\n/.exec(original)?.[0] ?? "\n");
}
