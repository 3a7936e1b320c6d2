import { escapeRegExp } from "../text/escape-regexp.ts";
import { type DatePart, MONTHS, parseDatePattern, type PatternToken } from "./date-pattern.ts";

/** How text or a number spells a time. */
export type TimeFormat = EpochFormat | TextFormat;

interface Format {
  /** As a contract's `timeFormat` has it. */
  readonly name: string;
  /** An ECMA-262 pattern for the texts that are a valid time. It refuses 30 February, so that no cast of one fails. */
  readonly valid: string;
}

export interface EpochFormat extends Format {
  readonly kind: "epoch";
  readonly unit: "seconds" | "milliseconds";
  /** Of a time from 2001 to 2286. A longer number is taken for one of another unit, and is not valid. */
  readonly digits: number;
}

export interface TextFormat extends Format {
  readonly kind: "iso" | "pattern";
  /** Each is as wide as its text, except for an offset, which is last. Of ISO 8601, only the day's. */
  readonly tokens: readonly PatternToken[];
}

const OFFSET = "(?:Z|[+-](?:0[0-9]|1[0-4])(?::?[0-5][0-9])?)";
const HOUR = "(?:[01][0-9]|2[0-3])";
const SIXTY = "[0-5][0-9]";
const FOURTHS = "0[48]|[2468][048]|[13579][26]";

const ANY_YEAR = { year: "(?:[1-9][0-9]{3}|0001)", shortYear: "[0-9]{2}" };
const LEAP_YEAR = {
  year: `(?:[1-9][0-9](?:${FOURTHS})|(?:[2468][048]|[13579][26])00)`,
  shortYear: `(?:00|${FOURTHS})`,
};

function monthNames(isAmong: (month: number) => boolean): string {
  const names = MONTHS.filter((_, index) => isAmong(index + 1));
  return `(?:${names.join("|").replace(/[a-z]/g, (letter) => `[${letter.toUpperCase()}${letter}]`)})`;
}

type Forms = Partial<Record<DatePart, string>>;

/** Every day of the calendar is of one of these forms. */
const DAY_FORMS: readonly Forms[] = [
  {
    ...ANY_YEAR,
    month: "(?:0[1-9]|1[0-2])",
    monthName: monthNames(() => true),
    day: "(?:0[1-9]|1[0-9]|2[0-8])",
  },
  {
    ...ANY_YEAR,
    month: "(?:0[13-9]|1[0-2])",
    monthName: monthNames((month) => month !== 2),
    day: "(?:29|30)",
  },
  {
    ...ANY_YEAR,
    month: "(?:0[13578]|1[02])",
    monthName: monthNames((month) => ![2, 4, 6, 9, 11].includes(month)),
    day: "31",
  },
  { ...LEAP_YEAR, month: "02", monthName: monthNames((month) => month === 2), day: "29" },
];

const CLOCK_FORMS: Forms = { hour: HOUR, minute: SIXTY, second: SIXTY, offset: OFFSET };

function formOf(tokens: readonly PatternToken[], day: Forms = {}): string {
  const forms = tokens.map(({ part, text }) =>
    part ? (day[part] ?? CLOCK_FORMS[part] ?? `[0-9]{${text.length}}`) : escapeRegExp(text),
  );
  return forms.join("");
}

function validForm(tokens: readonly PatternToken[]): string {
  const end =
    tokens.findLastIndex(({ part }) => part !== undefined && DAY_FORMS[0]?.[part] !== undefined) + 1;
  const days = DAY_FORMS.map((day) => formOf(tokens.slice(0, end), day));
  return `(?:${days.join("|")})${formOf(tokens.slice(end))}`;
}

const ISO_DAY = parseDatePattern("yyyy-MM-dd") ?? [];

export const ISO_8601: TextFormat = {
  kind: "iso",
  name: "iso8601",
  tokens: ISO_DAY,
  valid: `^${validForm(ISO_DAY)}(?:[T ]${HOUR}:${SIXTY}(?::${SIXTY}(?:\\.[0-9]{1,9})?)?${OFFSET}?)?$`,
};

function epochFormat(name: string, unit: EpochFormat["unit"], digits: number): EpochFormat {
  return { kind: "epoch", name, unit, digits, valid: `^-?(?:0|[1-9][0-9]{0,${digits - 1}})(?:\\.[0-9]+)?$` };
}

const NAMED_TIME_FORMATS: readonly TimeFormat[] = [
  ISO_8601,
  epochFormat("epochSeconds", "seconds", 10),
  epochFormat("epochMillis", "milliseconds", 13),
];

const WIDTHS: Partial<Record<DatePart, number>> = {
  year: 4,
  shortYear: 2,
  month: 2,
  monthName: 3,
  day: 2,
  hour: 2,
  minute: 2,
  second: 2,
};

/** Standard SQL can cut a text only at fixed places. */
function hasFixedWidth({ part, text }: PatternToken, index: number, all: readonly PatternToken[]): boolean {
  if (part === "offset") return index === all.length - 1;
  if (part === "fraction") return text.length <= 9;
  return part === undefined || WIDTHS[part] === text.length;
}

/** Nothing for a pattern that lacks a whole day, or whose parts vary in width. */
export function parseTimeFormat(name: string): TimeFormat | undefined {
  const named = NAMED_TIME_FORMATS.find((format) => format.name === name);
  if (named) return named;
  const tokens = (name.includes("%-") ? undefined : parseDatePattern(name)) ?? [];
  const has = (...parts: DatePart[]): boolean =>
    tokens.filter(({ part }) => part && parts.includes(part)).length === 1;
  const hasDay = has("year", "shortYear") && has("month", "monthName") && has("day");
  const lacksHour = !has("hour") && (has("second") || has("offset"));
  if (!hasDay || lacksHour || !tokens.every(hasFixedWidth)) return undefined;
  return { kind: "pattern", name, tokens, valid: `^${validForm(tokens)}$` };
}

/** Whether a number can hold such a time. It loses a leading zero, so its first part must be the year. */
export function suitsNumbers(format: TimeFormat): boolean {
  if (format.kind === "epoch") return true;
  const parts = format.tokens.map(({ part }) => part);
  const isDigits = parts.every((part) => part && part !== "monthName" && part !== "offset");
  return isDigits && (parts[0] === "year" || parts[0] === "shortYear");
}

/** Whether a property's `timeFormat` is one that only text can hold. */
export function needsText(timeFormat: string | undefined): boolean {
  const format = timeFormat === undefined ? undefined : parseTimeFormat(timeFormat);
  return format !== undefined && !suitsNumbers(format);
}
