import { TEXT } from "../column-type.ts";
import type { Expression, JsonKind, NestedDialect } from "../dialect.ts";
import { quoteText } from "./quote.ts";
import { FLOAT } from "./types.ts";

/** A VARIANT also holds types that JSON lacks, and writes them as strings. */
const TYPE_TESTS: Readonly<Record<JsonKind, string>> = {
  string: "NOT IN ('NULL_VALUE', 'BOOLEAN', 'INTEGER', 'DECIMAL', 'DOUBLE', 'DECFLOAT', 'OBJECT', 'ARRAY')",
  number: "IN ('INTEGER', 'DECIMAL', 'DOUBLE', 'DECFLOAT')",
  boolean: "= 'BOOLEAN'",
  object: "= 'OBJECT'",
  array: "= 'ARRAY'",
};

/** The functions on VARIANT refuse a structured OBJECT, ARRAY or MAP, which only a cast converts. */
export function variant(sql: string): string {
  return `${sql}::VARIANT`;
}

/** Snowflake would also read `01/02/2030` and a count of seconds as times, so other texts become NULL first. */
function isoText(json: string, afterDay: "" | ".*"): string {
  return `REGEXP_SUBSTR(TO_VARCHAR(${variant(json)}), '^[0-9]{4}-[0-9]{2}-[0-9]{2}${afterDay}')`;
}

/** After a T, Snowflake reads an offset only as `+HH:MM`, and with no space before it. */
export function withFullOffset(text: string): string {
  const time = "(:[0-9.]+) ?([+-][0-9]{2})";
  const withColon = `REGEXP_REPLACE(${text}, '${time}:?([0-9]{2})$', ${quoteText(String.raw`\1\2:\3`)})`;
  return `REGEXP_REPLACE(${withColon}, '${time}$', ${quoteText(String.raw`\1\2:00`)})`;
}

function fromJson(json: string, as: "text" | "number" | "date" | "instant"): Expression {
  switch (as) {
    case "text": {
      const isPresent = `TYPEOF(${variant(json)}) <> 'NULL_VALUE'`;
      return { sql: `CASE WHEN ${isPresent} THEN TO_VARCHAR(${variant(json)}) END`, type: TEXT };
    }
    case "number":
      return { sql: `AS_DOUBLE(${variant(json)})`, type: FLOAT };
    case "date":
      return { sql: `TRY_TO_DATE(${isoText(json, "")}, 'AUTO')`, type: { kind: "date", name: "DATE" } };
    case "instant":
      return {
        sql: `TRY_TO_TIMESTAMP_TZ(${withFullOffset(isoText(json, ".*"))}, 'AUTO')`,
        type: { kind: "instant", name: "TIMESTAMP_TZ" },
      };
  }
}

export const nested: NestedDialect = {
  member: (parent, name) => `GET(${variant(parent.sql)}, ${quoteText(name)})`,
  isNull: ({ sql }) => `(${sql} IS NULL OR IS_NULL_VALUE(${variant(sql)}))`,
  isJsonKind: (json, kind) => `(TYPEOF(${variant(json)}) ${TYPE_TESTS[kind]})`,
  fromJson,
  // Snowflake refuses a correlated subquery over FLATTEN, and a lambda keeps the check in the shared scan.
  someItem: (array, alias, test) =>
    `COALESCE(ARRAY_SIZE(FILTER(AS_ARRAY(${variant(array.sql)}), ${alias} -> ${test(alias)})) > 0, FALSE)`,
};
