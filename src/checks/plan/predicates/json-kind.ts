import type { LogicalType } from "../../../contract/model.ts";
import type { Expression, JsonKind } from "../../../warehouses/dialect.ts";
import { type Field, nestedDialect } from "../field.ts";
import type { Source } from "../source.ts";
import { anyOf, floor, not } from "../sql.ts";

const DAY = String.raw`\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])`;
const CLOCK = String.raw`([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?(Z|[-+]\d\d(:?\d\d)?)?`;

/** In JSON, dates and times are ISO 8601 strings. */
export function jsonTimePattern(type: "date" | "timestamp" | "time", dateAcceptsTimestamp: boolean): string {
  const date = dateAcceptsTimestamp ? `${DAY}([T ]${CLOCK})?` : DAY;
  return `^${{ date, timestamp: `${DAY}[T ]${CLOCK}`, time: CLOCK }[type]}$`;
}

/** Whether a JSON value that is present has this logical type. */
export function isJsonOfType(
  source: Source,
  json: string,
  type: LogicalType,
  dateAcceptsTimestamp: boolean = false,
): string {
  const nested = nestedDialect(source);
  const isTextLike = (pattern: string): string =>
    `${nested.isJsonKind(json, "string")} AND ${source.dialect.matches(nested.fromJson(json, "text").sql, pattern)}`;
  switch (type) {
    case "integer": {
      const { sql } = nested.fromJson(json, "number");
      return `${nested.isJsonKind(json, "number")} AND ${sql} = ${floor(source.dialect, sql)}`;
    }
    case "date":
    case "timestamp":
    case "time":
      return isTextLike(jsonTimePattern(type, dateAcceptsTimestamp));
    default:
      return nested.isJsonKind(json, type);
  }
}

/**
 * Applies a rule that is about one kind of JSON value. A value of another kind breaks the rule,
 * unless the property has a `type` check, which counts it already.
 */
export function breaksAsJson(
  source: Source,
  field: Field,
  json: Expression,
  kind: JsonKind,
  breaks: string,
): string {
  const isOfKind = nestedDialect(source).isJsonKind(json.sql, kind);
  const hasTypeCheck = field.parent?.type.kind === "json" && field.property.logicalType !== undefined;
  return hasTypeCheck ? `${isOfKind} AND ${breaks}` : anyOf([not(isOfKind), breaks]);
}
