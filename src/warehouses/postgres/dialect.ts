import { type ColumnType, parseColumnType, type TypeMeaning } from "../column-type.ts";
import {
  type Dialect,
  type Expression,
  type NestedDialect,
  percentileCont,
  percentileDisc,
  type TimeDialect,
} from "../dialect.ts";
import { UnsupportedError } from "../errors.ts";
import { translateRegex } from "../pattern/translate.ts";
import { postgresRegex } from "./regex.ts";
import { MAX_RESULT_BYTES, TOO_LARGE_MARKER } from "../result-limits.ts";
import { mayBeAmong, suspects } from "./suspects.ts";

const OWN_TYPES: Record<string, TypeMeaning> = {
  citext: { kind: "text" },
  name: { kind: "text" },
  money: { kind: "decimal", scale: 2 },
  timetz: { kind: "time" },
  "time with time zone": { kind: "time" },
};

export function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** Reads the same whatever `standard_conforming_strings` says. */
export function text(value: string): string {
  if (value.includes("\0"))
    throw new UnsupportedError("PostgreSQL's text can't hold a NUL character. Remove it from the rule.");
  const quoted = `'${value.replaceAll("'", "''")}'`;
  return value.includes("\\") ? `E${quoted.replaceAll("\\", "\\\\")}` : quoted;
}

function literal(value: string, { kind, bits }: ColumnType): string {
  switch (kind) {
    case "integer":
    case "decimal":
    case "boolean":
      return value;
    case "float":
      return `${text(value)}::${bits === 32 ? "real" : "float8"}`;
    case "date":
    case "time":
    case "timestamp":
      return `${kind.toUpperCase()} ${text(value)}`;
    case "instant":
      return `TIMESTAMPTZ ${text(`${value}+00`)}`;
    default:
      return text(value);
  }
}

function parseType(spelling: string): ColumnType {
  const binaryDigits = /^float\s*\((\d+)\)$/i.exec(spelling.trim())?.[1];
  if (binaryDigits) return { kind: "float", name: spelling, bits: Number(binaryDigits) <= 24 ? 32 : 64 };
  return parseColumnType(spelling, OWN_TYPES);
}

const jsonb = (json: string): string => `${json}::jsonb`;
const isJsonKind = (json: string, kind: string): string => `jsonb_typeof(${jsonb(json)}) = '${kind}'`;
const jsonText = (json: string): string => `(${jsonb(json)} #>> '{}')`;
const jsonArray = (json: string): string => `CASE WHEN ${isJsonKind(json, "array")} THEN ${jsonb(json)} END`;

// A cast of other text would fail the whole query, and only PostgreSQL 16 has a way to try one.
function ifIsoDate(json: string, cast: string): string {
  return `(CASE WHEN ${jsonText(json)} ~ '^[0-9]{4}-[0-9]{2}-[0-9]{2}' THEN ${cast} END)`;
}

const nested: NestedDialect = {
  member: ({ sql, type }, name) =>
    type.kind === "json" ? `(${jsonb(sql)} -> ${text(name)})` : `(${sql}).${identifier(name)}`,
  // IS NULL would be true of a struct of NULLs too.
  isNull: ({ sql, type }) =>
    type.kind === "json"
      ? `COALESCE(jsonb_typeof(${jsonb(sql)}), 'null') = 'null'`
      : `${sql} IS NOT DISTINCT FROM NULL`,
  isJsonKind,
  fromJson(json, as): Expression {
    switch (as) {
      case "text":
        return { sql: jsonText(json), type: parseType("text") };
      case "number":
        return {
          sql: `(CASE WHEN ${isJsonKind(json, "number")} THEN ${jsonb(json)}::numeric END)`,
          type: parseType("numeric"),
        };
      case "date":
        return { sql: ifIsoDate(json, `left(${jsonText(json)}, 10)::date`), type: parseType("date") };
      case "instant":
        return { sql: ifIsoDate(json, `${jsonText(json)}::timestamptz`), type: parseType("timestamptz") };
    }
  },
  someItem({ sql, type }, alias, test) {
    // In a select list, unnest keeps a struct whole.
    const items = type.kind === "json" ? `jsonb_array_elements(${jsonArray(sql)})` : `unnest(${sql})`;
    return `EXISTS (SELECT 1 FROM (SELECT ${items} AS item) AS ${alias} WHERE ${test(`${alias}.item`)})`;
  },
};

const times: TimeDialect = {
  fromText(value, as) {
    const type = as === "instant" ? "timestamptz" : as;
    return { sql: `${value}::${type}`, type: parseType(type) };
  },
  fromEpoch: ({ sql }, unit) => ({
    sql: `to_timestamp(${sql}::float8${unit === "seconds" ? "" : " / 1000"})`,
    type: parseType("timestamptz"),
  }),
  inZone: (timestamp, zone) => `timezone(${text(zone)}, ${timestamp})`,
};

export const postgresDialect: Dialect = {
  syntax: {
    quotes: `'"`,
    backslashIn: "",
    lineComments: ["--"],
    extras: ["nestedComments", "dollarQuotes", "escapeStrings"],
  },
  identifier,
  literal,
  parseType,
  // A cast of an address would add its netmask.
  asText: ({ sql, type }) => (type.name === "inet" ? `abbrev(${sql})` : `${sql}::text`),
  comparable: ({ sql, type }) => (type.name === "money" ? `${sql}::numeric` : sql),
  exactText: (value) => `${value} COLLATE "C"`,
  // The cast makes citext case-sensitive, and the collation makes the match independent of the locale.
  matches: (value, pattern) => `${value}::text COLLATE "C" ~ ${text(translateRegex(pattern, postgresRegex))}`,
  length({ sql, type }) {
    if (type.kind === "json") return `jsonb_array_length(${jsonArray(sql)})`;
    return type.kind === "array" ? `cardinality(${sql})` : `length(${sql})`;
  },
  isNaN: ({ sql, type }) => (type.kind === "integer" || type.name === "money" ? undefined : `${sql} = 'NaN'`),
  percentile: percentileCont,
  discretePercentile: percentileDisc,
  epochSeconds: ({ sql }) => `date_part('epoch', ${sql})`,
  countWhere: (condition) => `COUNT(*) FILTER (WHERE ${condition})`,
  random: "random()",
  byteLength: (value) => `octet_length(${value})`,
  hasTableParts: true,
  suspects,
  mayBeAmong,
  // Plain SQL can raise an error only by a failed cast. The row is part of it, or the planner would evaluate it.
  refuseLargeRows: (query) => `SELECT * FROM (${query}) AS sized
WHERE CASE WHEN pg_column_size(sized.*) <= ${MAX_RESULT_BYTES} THEN true
  ELSE ('${TOO_LARGE_MARKER} ' || pg_column_size(sized.*))::boolean END`,
  // A query selects at most 1,664 values.
  limits: { maxSelects: 1600 },
  nested,
  times,
};
