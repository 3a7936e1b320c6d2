/** @import { ColumnType, Dialect, Expression, TimeDialect, TypeMeaning } from "contractd" */
import { parseColumnType, translatePattern, UnsupportedError } from "contractd";

/** @type {Record<string, TypeMeaning>} */
const OWN_TYPES = {
  tinytext: { kind: "text" },
  mediumtext: { kind: "text" },
  longtext: { kind: "text" },
  set: { kind: "text" },
  mediumint: { kind: "integer", bits: 24 },
  year: { kind: "integer", bits: 16 },
  float: { kind: "float", bits: 32 },
  real: { kind: "float", bits: 64 },
  timestamp: { kind: "instant" },
  tinyblob: { kind: "binary" },
  mediumblob: { kind: "binary" },
  longblob: { kind: "binary" },
};

/** @type {(name: string) => string} */
export const identifier = (name) => `\`${name.replaceAll("`", "``")}\``;

/** @type {(value: string) => string} */
export const text = (value) => `'${value.replace(/['\\]/g, "$&$&").replaceAll("\0", "\\0")}'`;

/** @type {(sql: string) => string} */
const unicode = (sql) => `CONVERT(${sql} USING utf8mb4)`;

/**
 * @param {string} value
 * @param {ColumnType} type
 * @returns {string}
 */
function literal(value, { kind, bits }) {
  switch (kind) {
    case "integer":
    case "decimal":
    case "boolean":
      return value;
    case "float":
      if (value.endsWith("Infinity"))
        throw new UnsupportedError("MySQL has no infinity. Remove it from the rule.");
      return `CAST(${text(value)} AS ${bits === 32 ? "FLOAT" : "DOUBLE"})`;
    case "date":
    case "time":
    case "timestamp":
      return `${kind.toUpperCase()} ${text(value)}`;
    case "instant":
      // People run the evidence SQL too, in sessions that are not in UTC.
      return `CONVERT_TZ(TIMESTAMP ${text(value)}, '+00:00', @@session.time_zone)`;
    default:
      return text(value);
  }
}

/**
 * @param {string} spelling
 * @returns {ColumnType}
 */
export function parseType(spelling) {
  const name = spelling.trim();
  if (/^tinyint\s*\(1\)$/i.test(name)) return { kind: "boolean", name };
  const signed = name.replace(/( (unsigned|zerofill))+$/i, "");
  return { ...parseColumnType(signed, OWN_TYPES), name, ...(signed !== name && { unsigned: true }) };
}

/**
 * @param {Expression} value
 * @returns {string}
 */
function asText({ sql, type }) {
  if (type.kind === "boolean") return `CASE WHEN ${sql} THEN 'true' WHEN NOT ${sql} THEN 'false' END`;
  return type.kind === "binary" ? `HEX(${sql})` : `CAST(${sql} AS CHAR)`;
}

/**
 * The usual collations ignore case, accents and trailing spaces, so text is compared by its bytes.
 * @param {Expression} value
 * @returns {string}
 */
function comparable({ sql, type }) {
  // A BOOLEAN is a TINYINT, in which 2 is as true as 1.
  if (type.kind === "boolean") return `(${sql} <> 0)`;
  return type.kind === "text" || type.kind === "enum" ? `CAST(${unicode(sql)} AS BINARY)` : sql;
}

/** @type {ColumnType} */
const INSTANT = { kind: "instant", name: "TIMESTAMP" };

/** @type {(timestamp: string, zone: string) => string} */
const fromZone = (timestamp, zone) => `CONVERT_TZ(${timestamp}, ${zone}, @@session.time_zone)`;

/** @type {TimeDialect} */
const times = {
  fromText(iso, as) {
    if (as === "date") return { sql: `CAST(${iso} AS DATE)`, type: parseType("DATE") };
    const clock = `CAST(REGEXP_SUBSTR(${iso}, '^.{10}([T ][0-9:]+([.][0-9]{1,6})?)?') AS DATETIME(6))`;
    if (as === "timestamp") return { sql: clock, type: parseType("DATETIME") };
    const offset = `RPAD(REPLACE(REGEXP_SUBSTR(SUBSTR(${iso}, 11), '[+-].*'), ':', ''), 5, '0')`;
    const minutes = `COALESCE(${offset} DIV 100 * 60 + ${offset} MOD 100, 0)`;
    return { sql: fromZone(`${clock} - INTERVAL ${minutes} MINUTE`, "'+00:00'"), type: INSTANT };
  },
  fromEpoch({ sql }, unit) {
    const micros = `ROUND(CAST(${sql} AS DECIMAL(20, 6)) * ${unit === "seconds" ? 1_000_000 : 1000})`;
    return {
      sql: fromZone(`TIMESTAMP '1970-01-01 00:00:00.000000' + INTERVAL ${micros} MICROSECOND`, "'+00:00'"),
      type: INSTANT,
    };
  },
  inZone(timestamp, zone) {
    // Where the server has no time zone tables, CONVERT_TZ gives NULL, and the rows would be left out unnoticed.
    if (zone !== "UTC")
      throw new UnsupportedError(`This adapter can't read ISO 8601 text in the zone ${zone}.`);
    return fromZone(timestamp, "'+00:00'");
  },
};

/** @type {Dialect} */
export const dialect = {
  // Without a space after it, `--` is two minus signs.
  syntax: { quotes: "'\"`", backslashIn: `'"`, lineComments: ["-- ", "--\t", "#"], extras: [] },
  identifier,
  literal,
  parseType,
  asText,
  comparable,
  matches: (value, pattern) =>
    `${unicode(value)} COLLATE utf8mb4_bin REGEXP ${text(translatePattern(pattern, "pcre"))}`,
  length: ({ sql, type }) => (type.kind === "json" ? `JSON_LENGTH(${sql})` : `CHAR_LENGTH(${sql})`),
  isNaN: () => undefined,
  epochSeconds: ({ sql }) => `TIMESTAMPDIFF(SECOND, '1970-01-01', ${sql})`,
  times,
};
