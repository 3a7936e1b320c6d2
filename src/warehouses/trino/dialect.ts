import type { ColumnType } from "../column-type.ts";
import type { Dialect, Expression } from "../dialect.ts";
import { translateRegex } from "../pattern/translate.ts";
import { asJson, itemsOf, nested } from "./nested.ts";
import { quoteName, quoteText } from "./quote.ts";
import { trinoRegex } from "./regex.ts";
import { times } from "./times.ts";
import { castsToJson, parseType } from "./types.ts";

/** Trino casts a column to the precision of a finer constant, and may then read every partition. */
function withoutTrailingZeros(time: string): string {
  return time.replace(/\.0+$|(\.\d*[1-9])0+$/, "$1");
}

function literal(value: string, type: ColumnType): string {
  switch (type.kind) {
    case "integer":
      return value.startsWith("-") ? `(${value})` : value;
    case "boolean":
      return value.toUpperCase();
    case "float":
      return `${type.bits === 32 ? "REAL" : "DOUBLE"} ${quoteText(value)}`;
    case "decimal":
    case "date":
    case "uuid":
      return `${type.kind.toUpperCase()} ${quoteText(value)}`;
    case "time":
    case "timestamp":
      return `${type.kind.toUpperCase()} ${quoteText(withoutTrailingZeros(value))}`;
    case "instant":
      return `TIMESTAMP ${quoteText(`${withoutTrailingZeros(value)} UTC`)}`;
    default:
      return quoteText(value);
  }
}

/** Most functions refuse a CHAR, whose padding is no part of its value. */
function unpadded(sql: string, type: ColumnType | undefined): string {
  return /^char\b/i.test(type?.name ?? "") ? `CAST(rtrim(${sql}, ' ') AS VARCHAR)` : sql;
}

/** Any value as JSON. What Trino can't cast, such as an instant in a ROW, becomes a string. */
function toJson({ sql, type }: Expression): string {
  if (castsToJson(type)) return asJson(sql);
  if (type.items) return asJson(`transform(${sql}, item -> ${toJson({ sql: "item", type: type.items })})`);
  if (!type.fields) return asJson(asText({ sql, type }));
  const names = type.fields.map(({ name }) => quoteText(name));
  const values = type.fields.map((field) =>
    toJson({ sql: nested.member({ sql, type }, field.name), type: field.type }),
  );
  return `IF(${sql} IS NOT NULL, ${asJson(`MAP(ARRAY[${names.join(", ")}], ARRAY[${values.join(", ")}])`)})`;
}

function asText({ sql, type }: Expression): string {
  switch (type.kind) {
    case "text":
      return unpadded(sql, type);
    case "float":
      // A cast writes 0.1 as 1.0E-1.
      return `IF(${sql} IS NOT NULL, format('%s', ${sql}))`;
    case "timestamp":
      return `to_iso8601(${sql})`;
    case "instant":
      return `to_iso8601(at_timezone(${sql}, 'UTC'))`;
    case "binary":
      return `to_hex(${sql})`;
    case "json":
    case "struct":
    case "array":
      return `json_format(${toJson({ sql, type })})`;
    default:
      return `CAST(${sql} AS VARCHAR)`;
  }
}

/** The most values that `min(x, n)` keeps. */
const EXACT_PERCENTILE_LIMIT = 10_000;

/** Trino has only an approximate percentile, and `array_agg` would hold a whole column in memory. */
function percentile(number: string, percent: number): string {
  const value = `CAST(${number} AS DOUBLE)`;
  const sorted = `min(${value}, ${EXACT_PERCENTILE_LIMIT})`;
  const position = `(COUNT(${value}) - 1) * ${percent}`;
  const low = `element_at(${sorted}, ${position} / 100 + 1)`;
  const high = `element_at(${sorted}, (${position} + 99) / 100 + 1)`;
  const exact = `${low} + (${high} - ${low}) * MOD(${position}, 100) / 100`;
  return `IF(COUNT(${value}) <= ${EXACT_PERCENTILE_LIMIT}, ${exact}, approx_percentile(${value}, ${percent / 100}))`;
}

/** It must be exact, so the column is held in memory, within the cluster's limit for a query. */
function discretePercentile(value: string, percent: number): string {
  const sorted = `array_sort(array_agg(${value}) FILTER (WHERE ${value} IS NOT NULL))`;
  const position = `ceil(COUNT(${value}) * DECIMAL '${percent.toFixed(10)}' * 0.01)`;
  return `element_at(${sorted}, greatest(CAST(${position} AS BIGINT), 1))`;
}

export const trinoDialect: Dialect = {
  syntax: { quotes: `'"`, backslashIn: "", lineComments: ["--"], extras: [] },
  identifier: (name) => quoteName(name),
  literal,
  parseType,
  asText,
  // JSON and MAP have no order, and a ROW or an ARRAY that holds a NULL equals nothing.
  comparable: (value) => (["json", "struct", "array"].includes(value.type.kind) ? asText(value) : value.sql),
  matches: (text, pattern, type) =>
    `regexp_like(${unpadded(text, type)}, ${quoteText(translateRegex(pattern, trinoRegex))})`,
  length: (value) =>
    value.type.kind === "array" || value.type.kind === "json"
      ? `cardinality(${itemsOf(value)})`
      : `length(${unpadded(value.sql, value.type)})`,
  isNaN: ({ sql, type }) => (type.kind === "float" ? `is_nan(${sql})` : undefined),
  epochSeconds: ({ sql, type }) =>
    `to_unixtime(${type.kind === "timestamp" ? times.inZone(sql, "UTC") : sql})`,
  percentile,
  discretePercentile,
  exactPercentileLimit: EXACT_PERCENTILE_LIMIT,
  summand: ({ sql, type }) => (type.kind === "integer" ? `CAST(${sql} AS DECIMAL(38, 0))` : sql),
  md5: (text) => `lower(to_hex(md5(to_utf8(CAST(${text} AS VARCHAR)))))`,
  random: "random()",
  // A query has at most 1,000,000 characters by default, and each of its values becomes Java code of limited size.
  limits: { maxQueryBytes: 800_000, maxSelects: 500 },
  nested,
  times,
};
