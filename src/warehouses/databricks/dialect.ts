import type { ColumnType } from "../column-type.ts";
import { type Dialect, type Expression, percentileCont, percentileDisc } from "../dialect.ts";
import { UnsupportedError } from "../errors.ts";
import { PCRE, type RegexFlavor } from "../pattern/flavors.ts";
import { translateRegex } from "../pattern/translate.ts";
import { arrayOf, nested } from "./nested.ts";
import { quoteName, quoteText } from "./quote.ts";
import { epochSeconds, instantAsText, times, timestampAsText } from "./times.ts";
import { parseType } from "./types.ts";

export const javaRegex: RegexFlavor = {
  ...PCRE,
  name: "Databricks' regular expressions (Java)",
  prefix: "",
  // In a group, so that a digit after it is not read as part of the number.
  backReference: (group) => `(?:\\${group})`,
};

/** Java's look-behind steps by UTF-16 units, unless a character beyond them stands later in the pattern. */
const STEP_BY_CHARACTER = "\u{10000}{0}";

function literal(value: string, type: ColumnType): string {
  switch (type.kind) {
    case "text":
    case "uuid":
    case "enum":
      return quoteText(value);
    case "integer":
    case "decimal":
    case "boolean":
      return value;
    case "float":
      return `CAST(${quoteText(value)} AS ${type.bits === 32 ? "FLOAT" : "DOUBLE"})`;
    case "date":
      return `DATE ${quoteText(value)}`;
    case "time":
      return `TIME ${quoteText(value)}`;
    case "timestamp":
      return `TIMESTAMP_NTZ ${quoteText(value)}`;
    case "instant":
      return `TIMESTAMP ${quoteText(`${value}Z`)}`;
    default:
      throw new UnsupportedError(
        `Databricks can't compare ${type.name} with a listed value. Write the rule as custom SQL.`,
      );
  }
}

/** A CHAR is read with its padding, which is no part of its value. */
function unpadded(sql: string, type: ColumnType | undefined): string {
  return /^char\b/i.test(type?.name ?? "") ? `RTRIM(${sql})` : sql;
}

function asText({ sql, type }: Expression): string {
  if (type.kind === "text") return unpadded(sql, type);
  if (type.kind === "timestamp") return timestampAsText(sql);
  if (type.kind === "instant") return instantAsText(sql);
  if (type.kind === "binary") return `LOWER(HEX(${sql}))`;
  return /^(array|map|struct|variant)\b/i.test(type.name) ? `TO_JSON(${sql})` : `CAST(${sql} AS STRING)`;
}

/** Under a collation such as `UTF8_LCASE`, `PAID` would pass for `paid`. */
function uncollated(text: string): string {
  return `(${text} COLLATE UTF8_BINARY)`;
}

/** A map or a VARIANT can't be grouped, nor can what holds one. */
function comparable(value: Expression): string {
  if (value.type.kind === "text") return uncollated(asText(value));
  return /\bmap\s*<|\bvariant\b/i.test(value.type.name) ? asText(value) : value.sql;
}

/** Whether one of Java's regular expressions is found in a text. */
export function rlike(text: string, regex: string): string {
  return `(${uncollated(text)} RLIKE ${quoteText(regex.includes("(?<") ? regex + STEP_BY_CHARACTER : regex)})`;
}

export const databricksDialect: Dialect = {
  syntax: { quotes: "'\"`", backslashIn: "'\"", lineComments: ["--"], extras: ["nestedComments"] },
  identifier: (name) => quoteName(name),
  literal,
  parseType,
  asText,
  comparable,
  // A key that is declared RELY lets Databricks drop a grouping or a join, and so find no row that breaks it.
  opaque: (value) => `ELEMENT_AT(ARRAY(${value}), 1)`,
  matches: (text, pattern, type) => rlike(unpadded(text, type), translateRegex(pattern, javaRegex)),
  length: (value) =>
    value.type.kind === "array" || value.type.kind === "json"
      ? `ARRAY_SIZE(${arrayOf(value)})`
      : `LENGTH(${unpadded(value.sql, value.type)})`,
  // ISNAN makes false of NULL, and here NaN equals itself.
  isNaN: ({ sql, type }) => (type.kind === "float" ? `(${sql} = CAST('NaN' AS DOUBLE))` : undefined),
  // FLOOR gives a BIGINT. A double of 2^52 or more has no fraction.
  floor: (double) => `IF(ABS(${double}) < ${2 ** 52}, FLOOR(${double}), ${double})`,
  epochSeconds,
  percentile: percentileCont,
  discretePercentile: percentileDisc,
  summand: ({ sql, type }) => (type.kind === "integer" ? `CAST(${sql} AS DECIMAL(28, 0))` : sql),
  random: "RAND()",
  nested,
  times,
};
