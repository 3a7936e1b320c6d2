import type { ColumnType } from "../column-type.ts";
import {
  type Dialect,
  type Expression,
  percentileCont,
  percentileDisc,
  type TimeDialect,
} from "../dialect.ts";
import { translateRegex } from "../pattern/translate.ts";
import { floatAsText } from "./floats.ts";
import { nested, variant, withFullOffset } from "./nested.ts";
import { quoteName, quoteText } from "./quote.ts";
import { snowflakeRegex } from "./regex.ts";
import { parseType } from "./types.ts";

/** Times name their input format, so that the SQL means the same in an account that has set another. */
function literal(value: string, type: ColumnType): string {
  switch (type.kind) {
    case "integer":
    case "decimal":
      return value;
    case "float":
      return `${quoteText(value.replace("Infinity", "inf"))}::FLOAT`;
    case "boolean":
      return value.toUpperCase();
    case "date":
      return `TO_DATE(${quoteText(value)}, 'AUTO')`;
    case "time":
      return `TO_TIME(${quoteText(value)}, 'AUTO')`;
    case "timestamp":
      return `TO_TIMESTAMP_NTZ(${quoteText(value)}, 'AUTO')`;
    case "instant": {
      // In the column's own type, so that no cast of the column gets in the way of pruning.
      const variation = type.name.startsWith("TIMESTAMP_LTZ") ? "LTZ" : "TZ";
      return `TO_TIMESTAMP_${variation}(${quoteText(`${value} +00:00`)}, 'AUTO')`;
    }
    default:
      return quoteText(value);
  }
}

const FORMATS: Partial<Record<ColumnType["kind"], string>> = {
  date: "YYYY-MM-DD",
  time: "HH24:MI:SS.FF6",
  timestamp: 'YYYY-MM-DD"T"HH24:MI:SS.FF6',
  instant: 'YYYY-MM-DD"T"HH24:MI:SS.FF6TZH:TZM',
  binary: "HEX",
};

function asText({ sql, type }: Expression): string {
  if (type.kind === "text") return sql;
  if (type.kind === "json") return `TO_JSON(${variant(sql)})`;
  if (type.kind === "float") return floatAsText(sql);
  const format = FORMATS[type.kind];
  return format === undefined ? `TO_VARCHAR(${sql})` : `TO_VARCHAR(${sql}, '${format}')`;
}

/** Under a collation such as `en-ci`, texts that differ would be equal. */
function uncollated(text: string): string {
  return `COLLATE(${text}, '')`;
}

/** REGEXP_LIKE matches the whole text, and refuses one that has a collation. */
function matches(text: string, pattern: string): string {
  const anywhere = `.*(${translateRegex(pattern, snowflakeRegex)}).*`;
  return `REGEXP_LIKE(${uncollated(text)}, ${quoteText(anywhere)}, 's')`;
}

const INSTANT: ColumnType = { kind: "instant", name: "TIMESTAMP_TZ" };

const times: TimeDialect = {
  fromText(value, as) {
    const text = uncollated(value);
    if (as === "instant")
      return { sql: `TRY_TO_TIMESTAMP_TZ(${withFullOffset(text)}, 'AUTO')`, type: INSTANT };
    const name = as === "date" ? "DATE" : "TIMESTAMP_NTZ";
    return { sql: `TRY_TO_${name}(${text}, 'AUTO')`, type: { kind: as, name } };
  },
  fromEpoch({ sql, type }, unit) {
    const count = type.kind === "text" ? `TRY_TO_DOUBLE(${sql})` : sql;
    const [limit, factor] = unit === "seconds" ? [10 ** 11, 10 ** 6] : [10 ** 14, 10 ** 3];
    // No function that takes a number has a TRY form, so the count is kept in range.
    const micros = `(LEAST(GREATEST(${count}, -${limit}), ${limit}) * ${factor})::NUMBER(38, 0)`;
    return { sql: `TO_TIMESTAMP_TZ(${micros}, 6)`, type: INSTANT };
  },
  // The cast reads the result in the session's zone, which is UTC.
  inZone: (timestamp, zone) => `CONVERT_TIMEZONE(${quoteText(zone)}, 'UTC', ${timestamp})::TIMESTAMP_TZ`,
};

export const snowflakeDialect: Dialect = {
  syntax: { quotes: `'"`, backslashIn: "'", lineComments: ["--", "//"], extras: ["dollarQuotes"] },
  identifier: (name) => quoteName(name),
  literal,
  parseType,
  asText,
  comparable: ({ sql, type }) => (type.kind === "text" ? uncollated(sql) : sql),
  matches,
  length: ({ sql, type }) => (type.kind === "json" ? `ARRAY_SIZE(${variant(sql)})` : `LENGTH(${sql})`),
  // Here NaN equals itself.
  isNaN: ({ sql, type }) => (type.kind === "float" ? `(${sql} = 'NaN'::FLOAT)` : undefined),
  percentile: percentileCont,
  discretePercentile: percentileDisc,
  random: "UNIFORM(0::FLOAT, 1::FLOAT, RANDOM())",
  epochSeconds: ({ sql }) => `DATE_PART('epoch_second', ${sql})`,
  // A query has at most 1 MB of text, and lists of more than 16,384 items are reported to be refused.
  limits: { maxQueryBytes: 800_000, maxListItems: 10_000 },
  nested,
  times,
};
