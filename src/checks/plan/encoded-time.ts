import { DateTime } from "luxon";
import { type DatePart, MONTHS, type PatternToken } from "../../lib/time/date-pattern.ts";
import {
  type EpochFormat,
  ISO_8601,
  parseTimeFormat,
  suitsNumbers,
  type TextFormat,
  type TimeFormat,
} from "../../lib/time/time-format.ts";
import { type ColumnType, TEXT } from "../../warehouses/column-type.ts";
import type { Expression, TimeDialect } from "../../warehouses/dialect.ts";
import { type Field, isPresent, textOf, unsuitable } from "./field.ts";
import { isNumeric } from "./numbers.ts";
import { PlanError } from "./plan-error.ts";
import type { Source } from "./source.ts";
import { anyOf } from "./sql.ts";
import type { TimeValue } from "./times.ts";

/** How a time is read from text or from a number. */
export interface TimeEncoding {
  readonly format: TimeFormat;
  /** The condition for a value that is not NULL, and is no valid time. */
  readonly isUnreadable: string;
  /** The time with no test of its value, for rows that are known to be readable. */
  readonly unguarded: string;
  /** Absent where the values don't sort as their times do. */
  readonly bounds?: BareBounds;
  /** Of ISO 8601: the values that are a date alone, and the others. Each is NULL where the other is not. */
  readonly split?: { readonly days: TimeValue; readonly instants: TimeValue };
}

/** Compares the bare column with constants, so that indexes and partitions can serve. A bound may include more rows. */
export interface BareBounds {
  from(time: DateTime): string[];
  upTo(time: DateTime): string[];
  /** For the values that sort before 1970, as an empty text and many placeholders do. */
  readonly isEarly: string;
}

const BIGINT: ColumnType = { kind: "integer", name: "bigint", bits: 64 };
/** More than any valid offset, and so than any zone's. */
const OFFSET_MARGIN = { hours: 15 };
const SORTED_PARTS = ["year", "month", "day", "hour", "minute", "second"] as const;
const ISO_DAY_LENGTH = 10;

/** Text with no `timeFormat` is ISO 8601. A number with none is no time. */
export function timeFormatOf({ property, type }: Field): TimeFormat | undefined {
  if (property.timeFormat !== undefined) return parseTimeFormat(property.timeFormat);
  return type.kind === "text" ? ISO_8601 : undefined;
}

/** Without the padding or the collation that a column of text may have. */
function textIn(source: Source, value: Expression): string {
  return value.type.kind === "json" ? textOf(source, value) : source.dialect.asText(value);
}

function suits({ type }: Pick<Expression, "type">, format: TimeFormat): boolean {
  return isNumeric(type) ? suitsNumbers(format) : type.kind === "text" || type.kind === "json";
}

export function canDecodeTime({ dialect }: Source, field: Field): boolean {
  const format = timeFormatOf(field);
  return dialect.times !== undefined && format !== undefined && suits(field, format);
}

/** Whether a value that is not NULL is a valid time in this format. */
export function isReadableTime(source: Source, field: Field, value: Expression, format: TimeFormat): string {
  const { dialect } = source;
  if (!suits(value, format)) throw unsuitable(source, field, `text for the timeFormat ${format.name}`);
  const isNumber = isNumeric(value.type);
  if (isNumber && format.kind === "epoch") {
    const limit = dialect.literal(String(10 ** format.digits), BIGINT);
    return `(${value.sql} > -${limit} AND ${value.sql} < ${limit})`;
  }
  const valid = isNumber ? format.valid.replace(/\$$/, () => String.raw`(?:\.0+)?$`) : format.valid;
  // JSON text of an object or an array is NULL on some engines.
  const text = textIn(source, value);
  return dialect.matches(value.type.kind === "json" ? `COALESCE(${text}, '')` : text, valid, TEXT);
}

function epochBounds(
  { dialect }: Source,
  { sql, type }: Expression,
  { unit, digits }: EpochFormat,
): BareBounds {
  const countAt = (time: DateTime): number => (unit === "seconds" ? time.toSeconds() : time.toMillis());
  if (type.kind !== "text") {
    return {
      from: (time) => [`${sql} >= ${dialect.literal(String(Math.floor(countAt(time))), BIGINT)}`],
      upTo: (time) => [`${sql} <= ${dialect.literal(String(Math.floor(countAt(time)) + 1), BIGINT)}`],
      isEarly: `${sql} < 0`,
    };
  }
  // Fewer digits are an earlier time but may sort later, so text has no upper bound.
  return {
    from(time) {
      const first = Math.floor(countAt(time));
      return first < 10 ** (digits - 1) ? [] : [`${sql} >= ${dialect.literal(String(first), type)}`];
    },
    upTo: () => [],
    isEarly: `${sql} < ${dialect.literal("1", type)}`,
  };
}

/** The leading tokens by which values sort as their times do: from the year down, to the day at most with an offset. */
function sortedPrefix(tokens: readonly PatternToken[], hasOffset: boolean): PatternToken[] {
  const parts = tokens.filter(({ part }) => part).slice(0, hasOffset ? 3 : SORTED_PARTS.length);
  const unsorted = parts.findIndex(({ part }, index) => part !== SORTED_PARTS[index]);
  const last = (unsorted < 0 ? parts : parts.slice(0, unsorted)).at(-1);
  return last ? tokens.slice(0, tokens.indexOf(last) + 1) : [];
}

function textBounds(
  { dialect }: Source,
  { sql, type }: Expression,
  { tokens }: TextFormat,
  time: Pick<TimeValue, "type" | "zone">,
): BareBounds | undefined {
  const hasOffset = time.type.kind === "instant";
  const prefix = sortedPrefix(tokens, hasOffset);
  const step = SORTED_PARTS.find((part) => part === prefix.at(-1)?.part);
  if (!step) return undefined;
  const width = tokens.reduce((sum, { text }) => sum + text.length, 0);
  const literal = (clock: DateTime): string => {
    const texts = prefix.map(({ part, text }) => {
      const unit = SORTED_PARTS.find((each) => each === part);
      return unit ? String(clock.get(unit)).padStart(text.length, "0") : text;
    });
    return type.kind === "text"
      ? dialect.literal(texts.join(""), type)
      : dialect.literal(String(BigInt(texts.join("").padEnd(width, "0"))), BIGINT);
  };
  const margin = hasOffset ? OFFSET_MARGIN : {};
  const onClock = (limit: DateTime): DateTime => limit.setZone(time.zone).toUTC(0, { keepLocalTime: true });
  return {
    from: (limit) => [`${sql} >= ${literal(onClock(limit).minus(margin))}`],
    upTo(limit) {
      const end = onClock(limit)
        .plus(margin)
        .plus({ [step]: 1 });
      return end.year > 9999 ? [] : [`${sql} < ${literal(end)}`];
    },
    isEarly: `${sql} < ${literal(DateTime.utc(1970))}`,
  };
}

/** Rearranges a text in the pattern as ISO 8601. */
function patternTime(
  { dialect }: Source,
  times: TimeDialect,
  text: string,
  { tokens }: TextFormat,
): Expression {
  const pieces = new Map<DatePart | undefined, string>();
  let start = 1;
  for (const { part, text: letters } of tokens) {
    const width = part === "offset" ? "+00:00".length : Array.from(letters).length;
    pieces.set(part, `SUBSTR(${text}, ${start}, ${width})`);
    start += width;
  }
  const quoted = (constant: string): string => dialect.literal(constant, TEXT);
  const months = MONTHS.map(
    (name, at) => `WHEN ${quoted(name)} THEN ${quoted(String(at + 1).padStart(2, "0"))}`,
  );
  const month = pieces.get("month") ?? `CASE LOWER(${pieces.get("monthName")}) ${months.join(" ")} END`;
  const year = pieces.get("year") ?? `${quoted("20")}, ${pieces.get("shortYear")}`;
  const day = [year, quoted("-"), month, quoted("-"), pieces.get("day")];
  if (!pieces.has("hour")) return times.fromText(`CONCAT(${day.join(", ")})`, "date");
  const after = (mark: string, part: DatePart): string[] => [quoted(mark), pieces.get(part) ?? quoted("00")];
  const iso = [
    ...day,
    ...after(" ", "hour"),
    ...after(":", "minute"),
    ...after(":", "second"),
    ...(pieces.has("fraction") ? after(".", "fraction") : []),
    ...(pieces.has("offset") ? [pieces.get("offset")] : []),
  ];
  return times.fromText(`CONCAT(${iso.join(", ")})`, pieces.has("offset") ? "instant" : "timestamp");
}

/** A date alone starts in the contract's zone, as in a column of dates. A time with no offset is in `zone`. */
function isoInstant(
  { dialect, timezone }: Source,
  times: TimeDialect,
  text: string,
  zone: string,
): Expression {
  const written = times.fromText(text, "instant");
  if (zone === "UTC" && timezone === "UTC") return written;
  const inZone = (name: string): string => times.inZone(times.fromText(text, "timestamp").sql, name);
  // A deadline's zone may be an offset, such as UTC-05:00, which engines read in different ways as a zone's name.
  const offset = /^UTC([+-].+)/.exec(timezone)?.[1];
  const midnight = offset
    ? times.fromText(`CONCAT(${text}, ${dialect.literal(` 00:00:00${offset}`, TEXT)})`, "instant").sql
    : inZone(timezone);
  const hasNoOffset = dialect.matches(text, "[T ][0-9:.]+$", TEXT);
  const branches = [
    `WHEN ${dialect.length({ sql: text, type: TEXT })} = ${ISO_DAY_LENGTH} THEN ${midnight}`,
    ...(zone === "UTC" ? [] : [`WHEN ${hasNoOffset} THEN ${inZone(zone)}`]),
  ];
  return { ...written, sql: `(CASE ${branches.join(" ")} ELSE ${written.sql} END)` };
}

/** The time that text or a number stands for. It is NULL where the value is no valid time. */
export function decodeTime(source: Source, field: Field, value: Expression, format: TimeFormat): TimeValue {
  const { dialect, timezone } = source;
  const { times } = dialect;
  const isReadable = isReadableTime(source, field, value, format);
  if (!times)
    throw new PlanError("skipped", "This warehouse's adapter can't read a time from text or a number");
  const { defaultTimezone = "UTC" } = field.property;
  const text = textIn(source, value);
  const isJson = value.type.kind === "json";
  const decoded =
    format.kind === "epoch"
      ? times.fromEpoch(isNumeric(value.type) ? value : { sql: text, type: TEXT }, format.unit)
      : format.kind === "iso"
        ? isoInstant(source, times, text, defaultTimezone)
        : patternTime(source, times, text, format);
  const guarded = ({ sql, type }: Expression, ...conditions: string[]): TimeValue => ({
    sql: `(CASE WHEN ${[isReadable, ...conditions].join(" AND ")} THEN ${sql} END)`,
    type,
    zone: type.kind === "date" ? timezone : type.kind === "timestamp" ? defaultTimezone : "UTC",
  });
  const time = guarded(decoded);
  const length = dialect.length({ sql: text, type: TEXT });
  const encoding: TimeEncoding = {
    format,
    isUnreadable: `${isPresent(source, value)} AND NOT (${isReadable})`,
    unguarded: decoded.sql,
    bounds: isJson
      ? undefined
      : format.kind === "epoch"
        ? epochBounds(source, value, format)
        : textBounds(source, value, format, time),
    ...(format.kind === "iso" && {
      split: {
        days: guarded(times.fromText(text, "date"), `${length} = ${ISO_DAY_LENGTH}`),
        instants: guarded(decoded, `${length} > ${ISO_DAY_LENGTH}`),
      },
    }),
  };
  return { ...time, encoding };
}

/** Leaves out only the values that sort among the times from 1970 until `time`, and so would be earlier if they were valid. */
export function unlessEarlier({ bounds }: TimeEncoding, time: DateTime): string[] {
  return bounds?.from(time).map((isLater) => anyOf([isLater, bounds.isEarly])) ?? [];
}
