import { TEXT } from "../column-type.ts";
import type { Expression, JsonKind, NestedDialect } from "../dialect.ts";
import { quoteName, quoteText } from "./literal.ts";
import { BIGNUMERIC, parseType } from "./types.ts";

const ISO_8601 = String.raw`r'^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d(?::?\d\d)?)?)?$'`;

function isJsonKind(json: string, kind: JsonKind): string {
  return `(JSON_TYPE(${json}) = '${kind}')`;
}

/** JSON_VALUE makes NULL of an object or an array. */
function jsonText(json: string): string {
  return `IF(JSON_TYPE(${json}) IN ('object', 'array'), TO_JSON_STRING(${json}), JSON_VALUE(${json}))`;
}

/** A number too large for BIGNUMERIC must not become NULL, which would pass every range check. */
function jsonNumber(json: string): string {
  const digits = `JSON_VALUE(${json})`;
  const beyond = `IF(STARTS_WITH(${digits}, '-'), BIGNUMERIC '-5e38', BIGNUMERIC '5e38')`;
  return `IF(${isJsonKind(json, "number")}, COALESCE(SAFE_CAST(${digits} AS BIGNUMERIC), ${beyond}), NULL)`;
}

/** BigQuery's cast needs the seconds, and at most six digits after them. */
export function castIso(iso: string, type: "TIMESTAMP" | "DATETIME"): string {
  const withSeconds = String.raw`REGEXP_REPLACE(${iso}, r'^(.{16})($|[Z+-])', r'\1:00\2')`;
  return String.raw`SAFE_CAST(REGEXP_REPLACE(${withSeconds}, r'(\.\d{6})\d+', r'\1') AS ${type})`;
}

/** The cast would take more than ISO 8601. */
function jsonInstant(json: string): string {
  return castIso(`REGEXP_EXTRACT(JSON_VALUE(${json}), ${ISO_8601})`, "TIMESTAMP");
}

export function arrayOf({ sql, type }: Expression): string {
  return type.kind === "json" ? `JSON_QUERY_ARRAY(${sql})` : sql;
}

export const nested: NestedDialect = {
  member: ({ sql, type }, name) =>
    type.kind === "json" ? `${sql}[${quoteText(name)}]` : `${sql}.${quoteName(name)}`,

  isNull: ({ sql, type }) =>
    type.kind === "json" ? `(COALESCE(JSON_TYPE(${sql}), 'null') = 'null')` : `(${sql} IS NULL)`,

  isJsonKind,

  fromJson(json, as) {
    switch (as) {
      case "text":
        return { sql: jsonText(json), type: TEXT };
      case "number":
        return { sql: jsonNumber(json), type: BIGNUMERIC };
      case "date":
        return { sql: `DATE(${jsonInstant(json)}, 'UTC')`, type: parseType("DATE") };
      case "instant":
        return { sql: jsonInstant(json), type: parseType("TIMESTAMP") };
    }
  },

  someItem(array, alias, test) {
    const item = quoteName(alias);
    return `EXISTS (SELECT 1 FROM UNNEST(${arrayOf(array)}) AS ${item} WHERE ${test(item)})`;
  },
};
