import type { Property } from "../../../../contract/model.ts";
import { lenientTextAt } from "../../../../contract/value.ts";
import { escapeRegExp } from "../../../../lib/text/escape-regexp.ts";
import { type DatePart, MONTHS, parseDatePattern } from "../../../../lib/time/date-pattern.ts";
import { OFFSET } from "../../text-forms.ts";

const FORMS: Readonly<Record<DatePart, string>> = {
  year: String.raw`\d{4}`,
  shortYear: String.raw`\d\d`,
  month: String.raw`\d\d?`,
  monthName:
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?",
  weekday: "[a-z]{3,9}",
  day: String.raw`\d\d?`,
  hour: String.raw`\d\d?`,
  half: "am|pm",
  minute: String.raw`\d\d`,
  second: String.raw`\d\d`,
  fraction: String.raw`\d+`,
  offset: OFFSET.replaceAll("(", "(?:"),
};

/** A way to write dates or times other than ISO 8601. */
export interface DateFormat {
  readonly written: string;
  /** For RE2 and JavaScript alike, to be matched without regard to case. It has a group for each of `parts`. */
  readonly pattern: string;
  readonly parts: readonly DatePart[];
}

function parseFormat(written: string): DateFormat | undefined {
  const tokens = parseDatePattern(written);
  if (!tokens) return undefined;
  const parts = tokens.flatMap(({ part }) => part ?? []);
  const forms = tokens.map(({ part, text }) => (part ? `(${FORMS[part]})` : escapeRegExp(text)));
  // With nothing between two numbers, only their widths tell them apart.
  const isNumber = (at: number): boolean => forms[at]?.startsWith(String.raw`(\d`) ?? false;
  const exact = forms.map((form, at) =>
    isNumber(at) && (isNumber(at - 1) || isNumber(at + 1)) ? form.replace("?", "") : form,
  );
  return { written, pattern: `^ *${exact.join("")} *$`, parts };
}

/** The property's `format`, or else its `timeFormat`, where it spells out a whole date or a time of day. */
export function dateFormatOf({ clauses, timeFormat }: Property, kind: string): DateFormat | undefined {
  const written = (clauses && lenientTextAt(clauses, "format")) ?? timeFormat;
  const format = written ? parseFormat(written) : undefined;
  const has = (...parts: DatePart[]): boolean => parts.some((part) => format?.parts.includes(part));
  const isWhole =
    kind === "time" ? has("hour") : has("year", "shortYear") && has("month", "monthName") && has("day");
  return isWhole && ["date", "timestamp", "time"].includes(kind) ? format : undefined;
}

/** Whether every value in this format is ISO 8601 already, so that nothing needs rewriting. */
export function isIso({ written }: DateFormat, kind: string): boolean {
  const time = kind === "date" ? "" : String.raw`(('T'|T| )HH:mm(:ss(\.S+)?)?(X+|Z+|'Z')?)?`;
  return new RegExp(`^yyyy-MM-dd${time}$`, "i").test(written);
}

/** Rewrites a text in the format as ISO 8601, and leaves any other as it is. `isoText` does so in SQL. */
export function isoRewriter({ pattern, parts }: DateFormat, kind: string): (text: string) => string {
  const form = new RegExp(pattern, "i");
  return (text) => {
    const groups = form.exec(text);
    if (!groups) return text;
    const at = (part: DatePart): string | undefined =>
      parts.includes(part) ? groups[parts.indexOf(part) + 1] : undefined;
    const two = (digits: string | number = 0): string => String(digits).padStart(2, "0");
    const month = at("month") ?? MONTHS.indexOf(at("monthName")?.slice(0, 3).toLowerCase() ?? "") + 1;
    const day = `${at("year") ?? `20${at("shortYear")}`}-${two(month)}-${two(at("day"))}`;
    const [half, hour] = [at("half")?.toLowerCase(), Number(at("hour") ?? 0)];
    if (half && (hour < 1 || hour > 12)) return text;
    const hours = half ? (hour % 12) + (half === "pm" ? 12 : 0) : hour;
    const clock = `${two(hours)}:${two(at("minute"))}:${two(at("second"))}.${at("fraction") ?? 0}`;
    if (kind === "time") return clock;
    return kind === "date" ? day : `${day} ${clock}${at("offset")?.toUpperCase() ?? ""}`;
  };
}
