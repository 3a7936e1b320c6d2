import {
  type Alias,
  isAlias,
  isMap,
  isSeq,
  LineCounter,
  type ParsedNode,
  type Scalar as YamlScalar,
  type YAMLMap,
} from "yaml";
import { MAX_NAME_LENGTH, overLimit, RepeatBudget } from "../limits.ts";
import type { Mapping, Scalar, Value } from "../model.ts";
import { ClauseError } from "../problems.ts";
import { asMapping, isScalar, oneOrMany } from "../value.ts";
import { rootNodeOf } from "./document.ts";

interface ReadContext {
  readonly lines: LineCounter;
  readonly anchors: Map<string, Value>;
  readonly budget: RepeatBudget;
}

/** YAML or JSON as values that know their lines and spelling, with aliases and merge keys applied. */
export function readYaml(text: string): Value {
  const root = readOptionalYaml(text);
  if (root) return root;
  throw new ClauseError({ line: 1 }, "The file is empty. Write a contract in it, or delete it.");
}

/** The same, or undefined where the text has nothing but comments. */
export function readOptionalYaml(text: string): Value | undefined {
  const lines = new LineCounter();
  const root = rootNodeOf(text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"), lines);
  return root && readNode(root, 0, { lines, anchors: new Map(), budget: new RepeatBudget() });
}

function readNode(node: ParsedNode, depth: number, context: ReadContext): Value {
  const { line } = context.lines.linePos(node.range[0]);
  if (isAlias(node)) return readAlias(node, line, depth, context);
  const value: Value = isMap(node)
    ? { kind: "mapping", fields: readFields(node, depth + 1, context), line }
    : isSeq(node)
      ? { kind: "list", items: node.items.map((item) => readNode(item, depth + 1, context)), line }
      : {
          kind: kindOf(node),
          text: node.source,
          line,
          ...(node.type === "BLOCK_LITERAL" && { isBlock: true }),
        };
  if (node.anchor) context.anchors.set(node.anchor, value);
  return value;
}

function kindOf({ value }: YamlScalar): Scalar["kind"] {
  if (value === null) return "null";
  if (typeof value === "number") return "number";
  return typeof value === "boolean" ? "boolean" : "text";
}

function readAlias({ source }: Alias, line: number, depth: number, context: ReadContext): Value {
  const value = context.anchors.get(source);
  if (!value) {
    const advice = "Define it first, or put the value in quotes if it is text.";
    throw new ClauseError(
      { line },
      `The alias *${source} has no complete anchor &${source} above it. ${advice}`,
    );
  }
  context.budget.spend(value, depth, line);
  return { ...value, line };
}

function readFields(node: YAMLMap.Parsed, depth: number, context: ReadContext): Mapping["fields"] {
  const fields = new Map<string, Value>();
  const merged: Value[] = [];
  for (const pair of node.items) {
    const key = readNode(pair.key, depth, context);
    if (!isScalar(key))
      throw new ClauseError(key, "A key must be text. Put quotes around values that hold { or [.");
    const { line } = key;
    if (key.text.length > MAX_NAME_LENGTH)
      throw overLimit(line, "This key", MAX_NAME_LENGTH, "characters", "Shorten it.");
    const value: Value = pair.value ? readNode(pair.value, depth, context) : { kind: "null", text: "", line };
    const earlier = fields.get(key.text);
    if (earlier) {
      throw new ClauseError(
        key,
        `The key "${key.text}" is given twice, first on line ${earlier.line}. Merge the two.`,
      );
    }
    if (key.text === "<<") merged.push(value);
    else fields.set(key.text, { ...value, line });
  }
  for (const source of merged.flatMap(oneOrMany)) {
    for (const [key, value] of Object.entries(asMapping(source, "What << merges").fields)) {
      if (!fields.has(key)) fields.set(key, value);
    }
  }
  return Object.fromEntries(fields);
}
