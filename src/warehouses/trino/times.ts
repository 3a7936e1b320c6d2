import type { TimeDialect } from "../dialect.ts";
import { quoteText } from "./quote.ts";
import { parseType } from "./types.ts";

const TYPES = {
  date: parseType("DATE"),
  timestamp: parseType("TIMESTAMP(6)"),
  instant: parseType("TIMESTAMP(6) WITH TIME ZONE"),
};

const NANOSECONDS = { seconds: 1_000_000_000, milliseconds: 1_000_000 };

export const times: TimeDialect = {
  fromText(text, as) {
    // A cast takes no T, and would round digits beyond the sixth, perhaps into the next day.
    const castable =
      as === "date" ? text : String.raw`regexp_replace(replace(${text}, 'T', ' '), '(\.\d{6})\d+', '$1')`;
    return { sql: `TRY_CAST(${castable} AS ${TYPES[as].name})`, type: TYPES[as] };
  },
  fromEpoch({ sql }, unit) {
    // `from_unixtime` keeps only milliseconds.
    const instant = `from_unixtime_nanos(CAST(${sql} AS DECIMAL(24, 6)) * ${NANOSECONDS[unit]})`;
    return { sql: `TRY(CAST(${instant} AS ${TYPES.instant.name}))`, type: TYPES.instant };
  },
  inZone: (timestamp, zone) => `with_timezone(${timestamp}, ${quoteText(zone)})`,
};
