import type Big from "big.js";
import { DateTime } from "luxon";
import { SECOND } from "../../lib/time/units.ts";
import type { QueryValue } from "../../warehouses/adapter.ts";
import { endOfRowTime } from "../evaluate/row-time.ts";
import type { RowTime } from "../measurement.ts";
import { PlanError } from "../plan/plan-error.ts";
import type { ValueMerger } from "../plan/probe.ts";
import type { Source } from "../plan/source.ts";
import { type ExactTime, parseTime, type TimeValue } from "../plan/times.ts";
import {
  type Aggregate,
  combine,
  mapValue,
  type MergeableAggregate,
  mergeAll,
  type Merger,
} from "./aggregate.ts";
import { compareDigits, type Digits, isNonFinite, type NonFinite, numberOf, readDigits } from "./numbers.ts";

export type Extreme = "min" | "max";

/** The state and the value are null where no row has a value. */
type ExtremeAggregate<Value> = MergeableAggregate<Value | NonFinite | null, Digits | null>;

const MICROS_PER_SECOND = 1_000_000n;

function selectExtreme(extreme: Extreme, sql: string): string {
  return `${extreme.toUpperCase()}(${sql})`;
}

function extremeMerger({ dialect }: Source, extreme: Extreme): Merger<Digits | null> {
  return {
    empty: null,
    merge(left, right) {
      if (left === null || right === null) return left ?? right;
      if (dialect.minPropagatesNaN && (left === "NaN" || right === "NaN")) return "NaN";
      const [lower, higher] = compareDigits(left, right) <= 0 ? [left, right] : [right, left];
      return extreme === "min" ? lower : higher;
    },
  };
}

/** Keeps the value, as the engine wrote it, whose state is the merged one. */
function pickExtreme(merger: Merger<Digits | null>, read: (value: QueryValue) => Digits | null): ValueMerger {
  return {
    isRowValue: true,
    merge(values) {
      const states = values.map(read);
      return values[states.indexOf(mergeAll(merger, states))] ?? null;
    },
  };
}

export function extremeNumber(source: Source, extreme: Extreme, sql: string): ExtremeAggregate<Big> {
  return {
    ...extremeMerger(source, extreme),
    selects: [selectExtreme(extreme, sql)],
    read: ([value]) => readDigits(value),
    exactMerger: pickExtreme(extremeMerger(source, extreme), readDigits),
    value: (digits) => (digits === null ? null : numberOf(digits)),
  };
}

/** It does not merge, since only the engine knows the order of its collation. */
export function extremeText(extreme: Extreme, sql: string): Aggregate<string | null, string | null> {
  return { selects: [selectExtreme(extreme, sql)], read: ([text = null]) => text, value: (text) => text };
}

/**
 * The state is in microseconds since 1970 on the column's own clock. The zone is applied only to the final value,
 * since around a change of the clocks it would put times in another order than the engine does.
 */
export function extremeTime(
  source: Source,
  extreme: Extreme,
  { sql, type, zone }: TimeValue,
): ExtremeAggregate<ExactTime> {
  return {
    ...extremeMerger(source, extreme),
    selects: [source.dialect.asText({ sql: selectExtreme(extreme, sql), type })],
    read: ([value]) => readMicros(value),
    exactMerger: pickExtreme(extremeMerger(source, extreme), readMicros),
    value: (micros) => (micros === null || isNonFinite(micros) ? micros : timeAt(BigInt(micros), zone)),
  };
}

/**
 * The first or the last time of the rows that meet `condition`, as SLAs use it. ISO 8601 text needs two selects,
 * since a date alone lasts for its whole day. Infinite times become the years 1 and 9999.
 */
export function extremeRowTime(
  source: Source,
  extreme: Extreme,
  column: TimeValue,
  condition?: string,
): Aggregate<RowTime | undefined> {
  const among = ({ sql, ...rest }: TimeValue): MergeableAggregate<RowTime | undefined, Digits | null> =>
    typedRowTime(source, extreme, {
      ...rest,
      sql: condition ? `CASE WHEN ${condition} THEN ${sql} END` : sql,
    });
  const split = column.encoding?.split;
  if (!split) return among(column);
  const { zone } = split.days;
  const [days, instants] = [among(split.days), among(split.instants)];
  const both = mapValue(combine({ days, instants }), ({ days: day, instants: instant }) => {
    if (!day || !instant) return day ?? instant;
    const isDayLater = endOfRowTime(day, zone) > endOfRowTime(instant, zone);
    return isDayLater === (extreme === "max") ? day : instant;
  });
  // Each of its two selects is an extreme of times, so one merger serves both.
  return { ...both, exactMerger: instants.exactMerger };
}

function typedRowTime(
  source: Source,
  extreme: Extreme,
  column: TimeValue,
): MergeableAggregate<RowTime | undefined, Digits | null> {
  return mapValue(extremeTime(source, extreme, column), (value) => {
    if (value === null) return undefined;
    const time = isNonFinite(value)
      ? DateTime.fromISO(value === "-Infinity" ? "0001-01-01" : "9999-12-30", { zone: column.zone })
      : value.time;
    return column.type.kind === "date"
      ? { day: time.toISODate() ?? "" }
      : { instant: time.toJSDate().toISOString() };
  });
}

/** Microseconds since 1970. */
export function epochMicros({ time, micros }: ExactTime): bigint {
  return BigInt(Math.floor(time.toSeconds())) * MICROS_PER_SECOND + BigInt(micros);
}

/** A time outside the years 1 to 9999 counts as infinite. */
function readMicros(value: QueryValue | undefined): Digits | null {
  if (value === null) return null;
  const text = value ?? "";
  if (/^-infinity$|\bBC\b/i.test(text)) return "-Infinity";
  if (/^infinity$|^\d{5}/i.test(text)) return "Infinity";
  const time = parseTime(text, "UTC");
  if (!time) throw new PlanError("error", "The warehouse gave a time that is not in ISO 8601.");
  return String(epochMicros(time));
}

function timeAt(clockMicros: bigint, zone: string): ExactTime {
  const fraction = ((clockMicros % MICROS_PER_SECOND) + MICROS_PER_SECOND) % MICROS_PER_SECOND;
  const seconds = Number((clockMicros - fraction) / MICROS_PER_SECOND);
  const clock = DateTime.fromMillis(seconds * SECOND + Number(fraction / 1000n), { zone: "UTC" });
  return { time: DateTime.fromObject(clock.toObject(), { zone }), micros: String(fraction).padStart(6, "0") };
}
