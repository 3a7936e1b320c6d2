import type { Scalar, Value } from "../../contract/model.ts";
import { ClauseError } from "../../contract/problems.ts";
import { asList, asText, isScalar, wrongValue } from "../../contract/value.ts";
import { messageOf } from "../../lib/errors.ts";
import { compareText } from "../../lib/text/compare.ts";
import { parsePattern } from "../../warehouses/pattern/parse.ts";
import { textsOf } from "../rules/domain.ts";

/** A list of plain values, or of ODCS 3.2's entries with a `value`. */
export function asScalars(list: Value, name: string): Scalar[] {
  return asList(list, name).map((item) => {
    const value = item.kind === "mapping" ? (item.fields.value ?? item) : item;
    if (!isScalar(value)) throw wrongValue(value, `Each entry of ${name}`, "a single value");
    return { kind: value.kind, text: value.text };
  });
}

export function asAllowedValues(list: Value, name: string): Scalar[] {
  const values = asScalars(list, name);
  if (values.length === 0)
    throw new ClauseError(list, `${name} is empty, so no value would be valid. List the values.`);
  return values;
}

/** A list's values, whatever their order and quoting. */
export function spellingOf(values: readonly Scalar[]): string {
  return JSON.stringify([...new Set(textsOf(values))].sort());
}

export function asPattern(value: Value, name: string): string {
  const pattern = asText(value, name);
  try {
    parsePattern(pattern);
  } catch (error) {
    throw new ClauseError(value, messageOf(error));
  }
  return pattern;
}

/** A value's content, whatever its lines and the order of its keys. */
export function contentOf(value: Value): unknown {
  if (isScalar(value)) return value.text;
  if (value.kind === "list") return value.items.map(contentOf);
  const entries = Object.entries(value.fields).sort(([a], [b]) => compareText(a, b));
  return entries.map(([key, item]) => [key, contentOf(item)]);
}
