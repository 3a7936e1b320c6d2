import { truncate } from "../lib/text/format.ts";
import type { List, Mapping, Place, Scalar, Value } from "./model.ts";
import { ClauseError, readOr } from "./problems.ts";

export function isScalar(value: Value): value is Extract<Value, Scalar> {
  return value.kind !== "list" && value.kind !== "mapping";
}

/** The entries of something that may be written as one value or as a list of them. */
export function oneOrMany(value: Value | undefined): readonly Value[] {
  if (!value) return [];
  return value.kind === "list" ? value.items : [value];
}

/** The items of a list, or the values of a mapping. */
export function childrenOf(value: Value): readonly Value[] {
  if (isScalar(value)) return [];
  return value.kind === "list" ? value.items : Object.values(value.fields);
}

/** A copy in which the value, and all that is inside it, has another place. */
export function relocated(value: Value, placeOf: (place: Place) => Partial<Place>): Value {
  const place = placeOf(value);
  if (isScalar(value)) return { ...value, ...place };
  if (value.kind === "list")
    return { ...value, ...place, items: value.items.map((item) => relocated(item, placeOf)) };
  const fields = Object.entries(value.fields).map(([key, item]) => [key, relocated(item, placeOf)] as const);
  return { ...value, ...place, fields: Object.fromEntries(fields) };
}

export function textValue(text: string, line: number): Value {
  return { kind: "text", text, line };
}

export function listValue(items: readonly Value[], line: number): List {
  return { kind: "list", items, line };
}

/** Leaves out the fields that are undefined. */
export function mappingValue(fields: Readonly<Record<string, Value | undefined>>, line: number): Mapping {
  const given = Object.entries(fields).filter((entry): entry is [string, Value] => entry[1] !== undefined);
  return { kind: "mapping", fields: Object.fromEntries(given), line };
}

/** A key with a null value counts as left out, which is how generators write it. */
export function field(mapping: Mapping, key: string): Value | undefined {
  const value = Object.hasOwn(mapping.fields, key) ? mapping.fields[key] : undefined;
  return value?.kind === "null" ? undefined : value;
}

export function pick(mapping: Mapping, keys: readonly string[]): Record<string, Value> {
  return Object.fromEntries(Object.entries(mapping.fields).filter(([key]) => keys.includes(key)));
}

export function wrongValue(value: Value, name: string, wanted: string, advice: string = ""): ClauseError {
  const shown = !isScalar(value) ? `a ${value.kind}` : value.text ? `"${truncate(value.text, 60)}"` : "empty";
  return new ClauseError(value, `${name} must be ${wanted}, but is ${shown}.${advice}`);
}

/** Any scalar, as the file spells it. */
export function asText(value: Value, name: string): string {
  if (isScalar(value) && value.kind !== "null") return value.text;
  throw wrongValue(value, name, "text", " Put it in quotes.");
}

export function asMapping(value: Value, name: string): Mapping {
  if (value.kind === "mapping") return value;
  throw wrongValue(value, name, "a mapping of keys to values");
}

export function asList(value: Value, name: string): readonly Value[] {
  if (value.kind === "list") return value.items;
  throw wrongValue(value, name, "a list", ' Start each entry with "- ", or put them in [brackets].');
}

/** Also takes the words that YAML 1.1 tools read as booleans. */
export function asBoolean(value: Value, name: string): boolean {
  if (isScalar(value) && /^(true|yes|on)$/i.test(value.text)) return true;
  if (isScalar(value) && /^(false|no|off)$/i.test(value.text)) return false;
  throw wrongValue(value, name, "true or false");
}

/** The value of `key` as `read` makes it, or undefined where it is left out. */
export function optional<T>(
  mapping: Mapping,
  key: string,
  read: (value: Value, name: string) => T,
): T | undefined {
  const value = field(mapping, key);
  return value && read(value, key);
}

export function textAt(mapping: Mapping, key: string): string | undefined {
  return optional(mapping, key, asText);
}

export function listAt(mapping: Mapping, key: string): readonly Value[] {
  return optional(mapping, key, asList) ?? [];
}

/** An empty mapping where the key is left out. */
export function mappingAt(mapping: Mapping, key: string): Mapping {
  return optional(mapping, key, asMapping) ?? mappingValue({}, mapping.line);
}

/** `owner` names the mapping in the error, as "This property". */
export function requiredText(mapping: Mapping, key: string, owner: string): string {
  const text = textAt(mapping, key);
  if (text?.trim()) return text;
  throw new ClauseError(mapping, `${owner} has no "${key}". Add one.`);
}

/** Trimmed text, or undefined for anything else. Unlike `textAt` it never throws, which suits descriptions. */
export function lenientTextAt(mapping: Mapping, key: string): string | undefined {
  const value = field(mapping, key);
  return (value && isScalar(value) && value.text.trim()) || undefined;
}

/** Undefined for a malformed value too, which suits a keyword whose own check reports that. */
export function lenientBooleanAt(mapping: Mapping, key: string): boolean | undefined {
  return readOr(
    () => optional(mapping, key, asBoolean),
    () => undefined,
  );
}

/** The texts of the mapping under `key`, or undefined where there are none. */
export function textsAt(mapping: Mapping, key: string): Record<string, string> | undefined {
  const entries = Object.entries(mappingAt(mapping, key).fields);
  if (entries.length === 0) return undefined;
  return Object.fromEntries(entries.map(([name, value]) => [name, asText(value, name).trim()]));
}
