import type { Expression, TimeDialect } from "../dialect.ts";
import { quoteText } from "./quote.ts";
import { parseType } from "./types.ts";

// The API can't set a session's time zone, so nothing here may depend on it. Most of Spark's functions of time do,
// even for a TIMESTAMP_NTZ, which they first cast to an instant.

const EPOCH = "TIMESTAMP_NTZ '1970-01-01 00:00:00'";

export function timestampAsText(timestamp: string): string {
  return `REPLACE(CAST(${timestamp} AS STRING), ' ', 'T')`;
}

export function instantAsText(instant: string): string {
  return `CONCAT(${timestampAsText(`${EPOCH} + INTERVAL '0.000001' SECOND * UNIX_MICROS(${instant})`)}, 'Z')`;
}

export function epochSeconds({ sql, type }: Expression): string {
  return type.kind === "instant"
    ? `UNIX_SECONDS(${sql})`
    : `FLOOR(CAST(${sql} - ${EPOCH} AS DECIMAL(20, 6)))`;
}

/** A cast reads an offset only after the seconds, and takes a time that has none to be in the session's zone. */
function withSecondsAndOffset(text: string): string {
  const withTime = `REGEXP_REPLACE(${text}, '^(.{10})$', '$1T00:00')`;
  const withSeconds = `REGEXP_REPLACE(${withTime}, '^(.{16})($|[Z+-])', '$1:00$2')`;
  return `REGEXP_REPLACE(${withSeconds}, '^(.{19}[.0-9]*)$', '$1Z')`;
}

const TYPE_NAMES = { date: "DATE", timestamp: "TIMESTAMP_NTZ", instant: "TIMESTAMP" } as const;

export const times: TimeDialect = {
  fromText: (text, as) => ({
    sql: `TRY_CAST(${as === "instant" ? withSecondsAndOffset(text) : text} AS ${TYPE_NAMES[as]})`,
    type: parseType(TYPE_NAMES[as]),
  }),

  fromEpoch({ sql }, unit) {
    const micros = `FLOOR(TRY_CAST(${sql} AS DECIMAL(27, 9)) * ${unit === "seconds" ? 1_000_000 : 1000})`;
    return { sql: `TIMESTAMP_MICROS(TRY_CAST(${micros} AS BIGINT))`, type: parseType("TIMESTAMP") };
  },

  inZone: (timestamp, zone) =>
    `TRY_CAST(CONCAT(CAST(${timestamp} AS STRING), ${quoteText(` ${zone}`)}) AS TIMESTAMP)`,
};
