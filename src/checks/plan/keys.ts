import { TEXT } from "../../warehouses/column-type.ts";
import type { Expression } from "../../warehouses/dialect.ts";
import { comparable, type Field, isPresent, textOf, valueOf } from "./field.ts";
import type { Source } from "./source.ts";
import { allOf } from "./sql.ts";

/**
 * Whether it may name a segment or be shown as a sample. A struct or an array has no text that engines agree on, and
 * may hold fields with a stricter classification.
 */
export function isPlainValue({ path, property, type }: Field): boolean {
  return (
    !path.some(({ isItems }) => isItems) &&
    !property.items &&
    property.properties.length === 0 &&
    !["struct", "array", "binary"].includes(type.kind)
  );
}

/** A select list that names the key's parts k0, k1 and so on. */
export function selectKey(key: readonly string[]): string {
  return key.map((part, index) => `${part} AS k${index}`).join(", ");
}

/** Whether a row's key is among those that `query`, made with `selectKey`, gives. */
export function isKeyIn(key: readonly string[], query: string, alias: string): string {
  const matches = allOf(key.map((part, index) => `${alias}.k${index} = ${part}`));
  return `EXISTS (SELECT 1 FROM (${query}) AS ${alias} WHERE ${matches})`;
}

/** A key with a NULL part is ignored, as by SQL's own constraints. */
export function isWhole(source: Source, key: readonly Field[]): string[] {
  return key.map((field) => isPresent(source, valueOf(source, field)));
}

export function asTextKey(source: Source, value: Expression): string {
  return comparable(source, { sql: textOf(source, value), type: TEXT });
}

/** The form in which equal values fall into one group. */
export function asGroupKey(source: Source, value: Expression): string {
  return opaque(source, value.type.kind === "json" ? asTextKey(source, value) : comparable(source, value));
}

/** A key's part, so that the engine looks at its values instead of at what the table declares of them. */
export function opaque({ dialect }: Source, part: string): string {
  return dialect.opaque?.(part) ?? part;
}
