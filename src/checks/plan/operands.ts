import type { Expression } from "../../warehouses/dialect.ts";
import { comparable, type Field, textOf, textTypeOf, nestedDialect, unsuitable, valueOf } from "./field.ts";
import { doubleLiteral, isNumeric } from "./numbers.ts";
import type { Source } from "./source.ts";

/** Inside JSON, only the contract's logical type says whether a field holds numbers. */
export function holdsNumbers({ type, property }: Field): boolean {
  return type.kind === "json" ? ["integer", "number"].includes(property.logicalType ?? "") : isNumeric(type);
}

/** The field as a number that can be added up. A narrow float is widened, or its sum would be a narrow float too. */
export function asNumber(source: Source, field: Field): Expression {
  const value = valueOf(source, field);
  if (value.type.kind === "json") return nestedDialect(source).fromJson(value.sql, "number");
  if (!isNumeric(value.type)) throw unsuitable(source, field, "a number");
  const sql = comparable(source, value);
  return { ...value, sql: value.type.kind === "float" ? `(${sql} * ${doubleLiteral(source, 1)})` : sql };
}

/** The number of characters in the field's text. */
export function asLength(source: Source, field: Field): Expression {
  const value = valueOf(source, field);
  if (!["text", "uuid", "enum"].includes(value.type.kind)) throw unsuitable(source, field, "text");
  const sql = source.dialect.length({ sql: textOf(source, value), type: textTypeOf(value) });
  return { sql, type: source.dialect.parseType("bigint") };
}
