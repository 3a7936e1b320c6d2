import type { ColumnType } from "../column-type.ts";
import type { Dialect, Expression, TimeDialect } from "../dialect.ts";
import { RE2 } from "../pattern/flavors.ts";
import { translateRegex } from "../pattern/translate.ts";
import { literal, quoteName, quoteText } from "./literal.ts";
import { arrayOf, castIso, nested } from "./nested.ts";
import { isCollated, parseType } from "./types.ts";

/** BigQuery bills this much for any query of a table. */
export const MIN_BILLED_BYTES = 10 * 2 ** 20;

/** BigQuery writes `nan`, `inf` and `-inf`. */
function floatAsText(sql: string): string {
  return `REPLACE(REPLACE(CAST(${sql} AS STRING), 'nan', 'NaN'), 'inf', 'Infinity')`;
}

/** Under a collation that ignores case, `PAID` would pass for `paid`. Bytes have no collation. */
function exactText(sql: string): string {
  return `CAST(CAST(${sql} AS BYTES) AS STRING)`;
}

function asText({ sql, type }: Expression): string {
  switch (type.kind) {
    case "text":
      return isCollated(type) ? exactText(sql) : sql;
    case "float":
      return floatAsText(sql);
    case "timestamp":
      return `FORMAT_DATETIME('%E4Y-%m-%dT%H:%M:%E*S', ${sql})`;
    case "instant":
      return `FORMAT_TIMESTAMP('%E4Y-%m-%dT%H:%M:%E*SZ', ${sql}, 'UTC')`;
    case "binary":
      return `TO_HEX(${sql})`;
    case "json":
    case "struct":
    case "array":
      // TO_JSON_STRING turns NULL into the text `null`.
      return `IF(${sql} IS NULL, NULL, TO_JSON_STRING(${sql}))`;
    default:
      return type.name === "GEOGRAPHY" ? `ST_ASTEXT(${sql})` : `CAST(${sql} AS STRING)`;
  }
}

function isComparable({ type }: Expression): boolean {
  return !["json", "struct", "array"].includes(type.kind) && type.name !== "GEOGRAPHY" && !isCollated(type);
}

/** Regular expressions are not among the functions that support a collation. */
function matches(text: string, pattern: string, type?: ColumnType): string {
  const exact = type && isCollated(type) ? exactText(text) : text;
  return `REGEXP_CONTAINS(${exact}, ${quoteText(translateRegex(pattern, RE2))})`;
}

/** The sorted values of a group are one array, and a row may hold only 100 MB. */
const EXACT_PERCENTILE_LIMIT = 100_000;

/** BigQuery has `PERCENTILE_CONT` only as a window function, which can't share a scan with aggregates. */
function percentile(value: string, percent: number): string {
  const sorted = `ARRAY_AGG(${value} IGNORE NULLS ORDER BY ${value} LIMIT ${EXACT_PERCENTILE_LIMIT})`;
  const position = `(COUNT(${value}) - 1) * ${percent}`;
  const low = `${sorted}[SAFE_OFFSET(DIV(${position}, 100))]`;
  const high = `${sorted}[SAFE_OFFSET(DIV(${position} + 99, 100))]`;
  const exact = `${low} + (${high} - ${low}) * MOD(${position}, 100) / 100`;
  const approximate = `APPROX_QUANTILES(${value}, 100)[SAFE_OFFSET(${percent})]`;
  return `IF(COUNT(${value}) <= ${EXACT_PERCENTILE_LIMIT}, ${exact}, ${approximate})`;
}

const times: TimeDialect = {
  fromText(text, as) {
    if (as === "date") return { sql: `SAFE_CAST(${text} AS DATE)`, type: parseType("DATE") };
    const type = as === "instant" ? "TIMESTAMP" : "DATETIME";
    return { sql: castIso(text, type), type: parseType(type) };
  },
  fromEpoch: ({ sql }, unit) => ({
    sql: `TIMESTAMP_MICROS(CAST(CAST(${sql} AS FLOAT64) * ${unit === "seconds" ? "1e6" : "1e3"} AS INT64))`,
    type: parseType("TIMESTAMP"),
  }),
  inZone: (timestamp, zone) => `TIMESTAMP(${timestamp}, ${quoteText(zone)})`,
};

export const bigqueryDialect: Dialect = {
  syntax: { quotes: "'\"`", backslashIn: "'\"`", lineComments: ["--", "#"], extras: ["tripleQuotes"] },
  identifier: quoteName,
  literal,
  parseType,
  asText,
  comparable: (value) => (isComparable(value) ? value.sql : asText(value)),
  matches,
  length: (value) =>
    value.type.kind === "array" || value.type.kind === "json"
      ? `ARRAY_LENGTH(${arrayOf(value)})`
      : `LENGTH(${value.sql})`,
  isNaN: ({ sql, type }) => (type.kind === "float" ? `IS_NAN(${sql})` : undefined),
  billsByColumn: true,
  hasTableParts: true,
  minPropagatesNaN: true,
  // A query has at most 1 MB of text. BigQuery refuses too many subqueries, and doesn't say how many that is.
  limits: { maxQueryBytes: 800_000, maxScans: 16, minBilledBytes: MIN_BILLED_BYTES },
  epochSeconds: ({ sql, type }) =>
    `UNIX_SECONDS(${type.kind === "instant" ? sql : `TIMESTAMP(${sql}, 'UTC')`})`,
  percentile,
  exactPercentileLimit: EXACT_PERCENTILE_LIMIT,
  summand: ({ sql }) => `CAST(${sql} AS BIGNUMERIC)`,
  random: "RAND()",
  md5: (text) => `TO_HEX(MD5(${text}))`,
  nested,
  times,
};
