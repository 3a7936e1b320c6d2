import { isExtensionEntry } from "../extension/read-extension.ts";
import { MAX_NAME_LENGTH, overLimit, SPLIT } from "../limits.ts";
import type { Mapping, SchemaObject, ServiceLevel, Value } from "../model.ts";
import { findElement } from "../references.ts";
import { childrenOf, field, isScalar } from "../value.ts";

// A small file can stand for more checks than fit in memory, so they are counted before any is derived.

const LIMITS = {
  objects: 1000,
  properties: 10_000,
  "rules and relationships": 10_000,
  "SLA checks": 10_000,
  "characters of patterns": 500_000,
  "values in its contractd settings": 50_000,
} as const;

/** Reading a malformed pattern takes time in the square of its length. */
const MAX_PATTERN_LENGTH = 4096;

type Count = (unit: keyof typeof LIMITS, amount: number, at: Value) => void;

function newCount(): Count {
  const totals = new Map<string, number>();
  return (unit, amount, { line }) => {
    const total = (totals.get(unit) ?? 0) + amount;
    if (total > LIMITS[unit]) throw overLimit(line, "The contract", LIMITS[unit], unit, SPLIT);
    totals.set(unit, total);
  };
}

/** A value of the wrong form has none. Its reader reports it. */
function entriesAt(holder: Value | undefined, key: string): readonly Value[] {
  const value = childOf(holder, key);
  return value?.kind === "list" ? value.items : [];
}

function childOf(holder: Value | undefined, key: string): Value | undefined {
  return holder?.kind === "mapping" ? field(holder, key) : undefined;
}

function sizeOf(value: Value): number {
  return childrenOf(value).reduce((sum, child) => sum + sizeOf(child), 1);
}

function countPattern(holder: Value | undefined, count: Count): void {
  const pattern = childOf(holder, "pattern");
  if (!pattern || !isScalar(pattern)) return;
  if (pattern.text.length > MAX_PATTERN_LENGTH)
    throw overLimit(
      pattern.line,
      "This pattern",
      MAX_PATTERN_LENGTH,
      "characters",
      "List the values, or write a SQL rule.",
    );
  count("characters of patterns", pattern.text.length, pattern);
}

function countClauses(holder: Value, count: Count): void {
  countPattern(holder, count);
  countPattern(childOf(holder, "logicalTypeOptions"), count);
  for (const rule of [...entriesAt(holder, "quality"), ...entriesAt(holder, "relationships")]) {
    count("rules and relationships", 1, rule);
    countPattern(rule, count);
    countPattern(childOf(rule, "arguments"), count);
  }
  for (const entry of entriesAt(holder, "customProperties")) {
    if (isExtensionEntry(entry)) count("values in its contractd settings", sizeOf(entry), entry);
  }
}

/** Each check's id repeats the names above it, so the limit is on the whole path. */
function countElement(element: Value, parentLength: number, count: Count): void {
  if (element.kind !== "mapping") return;
  const name = field(element, "name");
  const length = parentLength + (name && isScalar(name) ? name.text.length : 0);
  if (length > MAX_NAME_LENGTH)
    throw overLimit(
      element.line,
      "This name, with those of its parents,",
      MAX_NAME_LENGTH,
      "characters",
      "Shorten it.",
    );
  countClauses(element, count);
  for (const child of entriesAt(element, "properties").concat(field(element, "items") ?? [])) {
    count("properties", 1, child);
    countElement(child, length + 1, count);
  }
}

/** Throws where the schema or its rules are past a limit. */
export function refuseLargeSchema(root: Mapping): void {
  const count = newCount();
  countClauses(root, count);
  for (const object of entriesAt(root, "schema")) {
    count("objects", 1, object);
    countElement(object, 0, count);
  }
}

/** An SLA is checked on each of its elements, and one that names no object may be checked on all. */
export function refuseManySlas(levels: readonly ServiceLevel[], objects: readonly SchemaObject[]): void {
  const count = newCount();
  for (const { clauses } of levels) {
    const references = ["element", "defaultElement"]
      .flatMap((key) => [field(clauses, key) ?? [], entriesAt(clauses, key)].flat())
      .flatMap((part) => (isScalar(part) ? part.text.split(",") : []));
    for (const reference of references.length > 0 ? references : [""])
      count("SLA checks", findElement(objects, reference.trim()) ? 1 : Math.max(1, objects.length), clauses);
  }
}
