import { TEXT } from "../column-type.ts";
import type { Expression, JsonKind, NestedDialect } from "../dialect.ts";
import { quoteName, quoteText } from "./quote.ts";
import { times } from "./times.ts";
import { DOUBLE, isMap } from "./types.ts";

/** How the name of a VARIANT's type starts. It also holds types that JSON lacks, and writes them as strings. */
const TYPE_PATTERNS: Readonly<Record<JsonKind, string>> = {
  string: "STRING|DATE|TIME|BINARY|UUID",
  number: "BIGINT|DECIMAL|DOUBLE|FLOAT",
  boolean: "BOOLEAN",
  object: "OBJECT|STRUCT",
  array: "ARRAY",
};

const ISO_8601 = String.raw`^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d(?::?\d\d)?)?)?$`;

function isJsonKind(json: string, kind: JsonKind): string {
  return `(SCHEMA_OF_VARIANT(${json}) RLIKE '^(${TYPE_PATTERNS[kind]})')`;
}

/** A cast would write a timestamp in the session's zone with no offset. Of an object it makes JSON, with sorted keys. */
function textOf(json: string): string {
  return `IF(SCHEMA_OF_VARIANT(${json}) = 'TIMESTAMP', BTRIM(TO_JSON(${json}), '"'), CAST(${json} AS STRING))`;
}

function fromJson(json: string, as: "text" | "number" | "date" | "instant"): Expression {
  if (as === "text") return { sql: textOf(json), type: TEXT };
  if (as === "number")
    return { sql: `IF(${isJsonKind(json, "number")}, TRY_CAST(${json} AS DOUBLE), NULL)`, type: DOUBLE };
  // A cast would also read `2030` and `2030-1-1` as times.
  return times.fromText(`REGEXP_SUBSTR(${textOf(json)}, ${quoteText(ISO_8601)})`, as);
}

/** A path has no escapes, so an unusual key is looked up in a map, which is slower. */
function jsonMember(json: string, key: string): string {
  return /^\w+$/.test(key)
    ? `TRY_VARIANT_GET(${json}, '$.${key}', 'variant')`
    : `TRY_ELEMENT_AT(TRY_CAST(${json} AS MAP<STRING, VARIANT>), ${quoteText(key)})`;
}

export function arrayOf({ sql, type }: Expression): string {
  return type.kind === "json" ? `TRY_CAST(${sql} AS ARRAY<VARIANT>)` : sql;
}

export const nested: NestedDialect = {
  asJson: ({ sql, type }) => (isMap(type) ? `TO_VARIANT_OBJECT(${sql})` : sql),

  member: ({ sql, type }, name) =>
    type.kind === "json" ? jsonMember(sql, name) : `${sql}.${quoteName(name)}`,

  isNull: ({ sql, type }) =>
    type.kind === "json" && !isMap(type) ? `(${sql} IS NULL OR IS_VARIANT_NULL(${sql}))` : `(${sql} IS NULL)`,

  isJsonKind,
  fromJson,

  someItem: (array, alias, test) => `COALESCE(EXISTS(${arrayOf(array)}, ${alias} -> ${test(alias)}), FALSE)`,
};
