import type { ColumnType } from "../column-type.ts";
import {
  type Dialect,
  type Expression,
  percentileCont,
  percentileDisc,
  type TimeDialect,
} from "../dialect.ts";
import { RE2 } from "../pattern/flavors.ts";
import { translateRegex } from "../pattern/translate.ts";
import { asJson, duckdbNested, isJsonKind } from "./nested.ts";
import { quoteName, quoteText } from "./quote.ts";
import { numberAsText } from "./text-forms.ts";
import { MAX_DECIMAL_DIGITS, parseType, spellExact, spellFloat } from "./types.ts";

/** Nanoseconds reach from 1677 to 2262, and DuckDB fails to compare them with anything beyond. */
function clampToRange(moment: string, { precision }: ColumnType): string {
  if (precision !== 9) return moment;
  if (moment < "1677-09-22") return "-infinity";
  return moment < "2262-04-11 23:47" ? moment : "infinity";
}

function literal(value: string, type: ColumnType): string {
  const cast = (to: string, text: string = value): string => `CAST(${quoteText(text)} AS ${to})`;
  switch (type.kind) {
    case "integer":
    case "decimal":
      // Bare, a number of very many digits is read as a float.
      if (type.unsigned || value.length > MAX_DECIMAL_DIGITS) return cast(spellExact(type));
      return value.startsWith("-") ? `(${value})` : value;
    case "float":
      return cast(spellFloat(type));
    case "boolean":
      return value;
    case "date":
    case "time":
      return cast(type.kind.toUpperCase());
    case "timestamp":
      return cast("TIMESTAMP", clampToRange(value, type));
    case "instant":
      return cast("TIMESTAMPTZ", clampToRange(`${value}+00`, type));
    default:
      return quoteText(value);
  }
}

function asText({ sql, type }: Expression): string {
  switch (type.kind) {
    case "text":
      return sql;
    case "decimal":
    case "float":
      return numberAsText(sql);
    case "json":
    case "struct":
    case "array":
      return `CAST(${asJson(sql)} AS VARCHAR)`;
    default:
      return `CAST(${sql} AS VARCHAR)`;
  }
}

const times: TimeDialect = {
  fromText(text, as) {
    const type = as === "instant" ? "TIMESTAMPTZ" : as.toUpperCase();
    // DuckDB reads an offset only after the seconds.
    const whole = as === "instant" ? String.raw`regexp_replace(${text}, '^(.{16})([Z+-])', '\1:00\2')` : text;
    return { sql: `TRY_CAST(${whole} AS ${type})`, type: parseType(type) };
  },
  fromEpoch: ({ sql }, unit) => ({
    sql: `to_timestamp(TRY_CAST(${sql} AS DOUBLE)${unit === "seconds" ? "" : " / 1000"})`,
    type: parseType("TIMESTAMPTZ"),
  }),
  inZone: (timestamp, zone) => `timezone(${quoteText(zone)}, ${timestamp})`,
};

export const duckdbDialect: Dialect = {
  syntax: {
    quotes: `'"`,
    backslashIn: "",
    lineComments: ["--"],
    extras: ["nestedComments", "dollarQuotes", "escapeStrings"],
  },
  identifier: (name) => quoteName(name),
  literal,
  parseType,
  asText,
  comparable: ({ sql, type }) => (type.kind === "json" ? `json_normalize(${asJson(sql)})` : sql),
  random: "random()",
  exactText: (text) => `${text} COLLATE "binary"`,
  matches: (text, pattern) => `regexp_matches(${text}, ${quoteText(translateRegex(pattern, RE2))})`,
  length({ sql, type }) {
    if (type.kind !== "json") return `length(${sql})`;
    return `(CASE WHEN ${isJsonKind(sql, "array")} THEN json_array_length(${asJson(sql)}) END)`;
  },
  isNaN: ({ sql, type }) => (type.kind === "float" ? `isnan(${sql})` : undefined),
  percentile: percentileCont,
  discretePercentile: percentileDisc,
  // DuckDB adds UHUGEINT as doubles.
  summand: ({ sql, type }) => (type.unsigned && type.bits === 128 ? `CAST(${sql} AS HUGEINT)` : sql),
  epochSeconds: ({ sql }) => `epoch(${sql})`,
  nested: duckdbNested,
  times,
  hasTableParts: true,
};
