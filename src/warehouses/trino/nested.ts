import { TEXT } from "../column-type.ts";
import type { Expression, JsonKind, NestedDialect } from "../dialect.ts";
import { quoteName, quoteText } from "./quote.ts";
import { times } from "./times.ts";
import { DOUBLE } from "./types.ts";

/** Trino has no function for the type of a JSON value, but writes one with no space before it. */
const FIRST_CHARACTERS: Readonly<Record<JsonKind, string>> = {
  string: `= '"'`,
  number: "BETWEEN '-' AND '9'",
  boolean: "IN ('t', 'f')",
  object: "= '{'",
  array: "= '['",
};

/** A cast would also take `2030-1-1`, or the name of a zone. */
const ISO_TIME = String.raw`\A\d{4}-\d\d-\d\d([T ]\d\d?:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d(:?\d\d)?| UTC)?)?\z`;

/** Also makes JSON of a MAP. */
export function asJson(sql: string): string {
  return `CAST(${sql} AS JSON)`;
}

/** The items of an array or a JSON array. NULL for any other JSON. */
export function itemsOf({ sql, type }: Expression): string {
  return type.kind === "json" ? `TRY_CAST(${asJson(sql)} AS ARRAY(JSON))` : sql;
}

function isJsonKind(json: string, kind: JsonKind): string {
  return `(substr(json_format(${asJson(json)}), 1, 1) ${FIRST_CHARACTERS[kind]})`;
}

export const nested: NestedDialect = {
  member({ sql, type }, name) {
    if (type.kind === "struct") return `(${sql}).${quoteName(name)}`;
    const path = `$["${name.replace(/["\\]/g, "\\$&")}"]`;
    const member = `json_extract(${asJson(sql)}, ${quoteText(path)})`;
    // In an array, a path takes digits for an index.
    return /^[-+]?\d+$/.test(name) ? `IF(${isJsonKind(sql, "object")}, ${member})` : member;
  },

  isNull: ({ sql, type }) =>
    type.kind === "json" ? `COALESCE(${asJson(sql)} = JSON 'null', TRUE)` : `(${sql} IS NULL)`,

  isJsonKind,

  fromJson(json, as) {
    const text = `json_extract_scalar(${asJson(json)}, '$')`;
    const time = `regexp_extract(${text}, ${quoteText(ISO_TIME)})`;
    switch (as) {
      case "text":
        // An object or an array is its JSON, so that two which differ are no duplicates.
        return { sql: `COALESCE(${text}, NULLIF(json_format(${asJson(json)}), 'null'))`, type: TEXT };
      case "number":
        return { sql: `IF(${isJsonKind(json, "number")}, TRY_CAST(${text} AS DOUBLE))`, type: DOUBLE };
      case "date":
        return times.fromText(`substr(${time}, 1, 10)`, "date");
      case "instant":
        return times.fromText(`replace(${time}, ' UTC', 'Z')`, "instant");
    }
  },

  someItem: (array, alias, test) =>
    `COALESCE(any_match(${itemsOf(array)}, ${alias} -> ${test(alias)}), FALSE)`,
};
