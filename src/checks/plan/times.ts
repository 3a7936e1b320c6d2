import { DateTime } from "luxon";
import type { ColumnType } from "../../warehouses/column-type.ts";
import type { Expression } from "../../warehouses/dialect.ts";
import { decodeTime, type TimeEncoding, timeFormatOf } from "./encoded-time.ts";
import { type Field, nestedDialect, unsuitable, valueOf } from "./field.ts";
import { type Inequality, isNumeric } from "./numbers.ts";
import { PlanError } from "./plan-error.ts";
import type { Source } from "./source.ts";
import { allOf } from "./sql.ts";

/** A date or a timestamp, and the zone of the clock that it is read on. */
export interface TimeValue extends Expression {
  readonly zone: string;
  /** Where the column is text or a number. */
  readonly encoding?: TimeEncoding;
}

export function isTemporal({ kind }: ColumnType): boolean {
  return kind === "date" || kind === "timestamp" || kind === "instant";
}

/** The field as a time, also where it is text or a number that stands for one. */
export function asTime(source: Source, field: Field): TimeValue {
  const value = valueOf(source, field);
  const format = isTemporal(value.type) ? undefined : timeFormatOf(field);
  if (format) return decodeTime(source, field, value, format);
  if (isNumeric(value.type))
    throw unsuitable(source, field, "a date or a timestamp, or a timeFormat such as epochSeconds");
  return asTypedTime(source, field, value);
}

/** A value that the warehouse has typed as a time, or ISO 8601 inside JSON. */
export function asTypedTime(source: Source, field: Field, value: Expression): TimeValue {
  const { logicalType, defaultTimezone = "UTC" } = field.property;
  if (value.type.kind === "json") {
    if (logicalType !== "date" && defaultTimezone !== "UTC") {
      throw new PlanError(
        "error",
        "Inside JSON a timestamp is in UTC or has its offset. Remove defaultTimezone.",
      );
    }
    return asTypedTime(
      source,
      field,
      nestedDialect(source).fromJson(value.sql, logicalType === "date" ? "date" : "instant"),
    );
  }
  if (!isTemporal(value.type)) throw unsuitable(source, field, "a date or a timestamp");
  if (value.type.kind === "date") return { ...value, zone: source.timezone };
  return { ...value, zone: value.type.kind === "timestamp" ? defaultTimezone : "UTC" };
}

/** A time with its microseconds, which Luxon would drop. */
export interface ExactTime {
  readonly time: DateTime;
  readonly micros: string;
}

export function exactly(instant: Date): ExactTime {
  return {
    time: DateTime.fromJSDate(instant),
    micros: `${String(instant.getUTCMilliseconds()).padStart(3, "0")}000`,
  };
}

/** ISO 8601, also with a space for its T. It is in `zone` unless it has an offset. */
export function parseTime(text: string, zone: string): ExactTime | undefined {
  if (!/^\d{4}-\d\d-\d\d/.test(text)) return undefined;
  const iso = text
    .replace(" ", "T")
    .replace(/ ?UTC$/, "Z")
    .replace(/ (?=[-+Z])/, "");
  const time = DateTime.fromISO(iso, { zone });
  return time.isValid ? { time, micros: microsOf(text) } : undefined;
}

function microsOf(text: string): string {
  return (/:\d\d\.(\d+)/.exec(text)?.[1] ?? "").padEnd(6, "0").slice(0, 6);
}

/** `9:00` as `09:00:00.000000`. */
export function parseTimeOfDay(text: string): string | undefined {
  const [, hour, minute, second = "00"] =
    /^([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?Z?$/.exec(text) ?? [];
  return hour && `${hour.padStart(2, "0")}:${minute}:${second}.${microsOf(text)}`;
}

export function timeLiteral(
  { dialect }: Source,
  { type, zone }: TimeValue,
  { time, micros }: ExactTime,
): string {
  const [day = "", clock = ""] = (time.setZone(zone).toISO() ?? "").split("T");
  return dialect.literal(type.kind === "date" ? day : `${day} ${clock.slice(0, 8)}.${micros}`, type);
}

export function isMidnight({ time, micros }: ExactTime, zone: string): boolean {
  return Number(micros) === 0 && time.setZone(zone).startOf("day").toMillis() === time.toMillis();
}

/**
 * A date stands for the start of its day. The constant is brought to the column's type and zone,
 * never the reverse, so that indexes and partitions can serve the comparison.
 */
export function compareTime(
  source: Source,
  value: TimeValue,
  operator: Inequality,
  limit: ExactTime,
): string {
  const isWithinDay = value.type.kind === "date" && !isMidnight(limit, value.zone);
  const exact = isWithinDay ? (operator.startsWith("<") ? "<=" : ">") : operator;
  const comparison = `${value.sql} ${exact} ${timeLiteral(source, value, limit)}`;
  const bare = value.encoding?.bounds?.[operator.startsWith("<") ? "upTo" : "from"](limit.time) ?? [];
  return bare.length === 0 ? comparison : `(${allOf([...bare, comparison])})`;
}
