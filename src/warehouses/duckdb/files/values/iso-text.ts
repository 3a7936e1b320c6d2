import { type DatePart, MONTHS } from "../../../../lib/time/date-pattern.ts";
import { quoteText } from "../../quote.ts";
import type { DateFormat } from "./date-format.ts";

/** Rewrites a text in the format as ISO 8601, and leaves any other as it is. `isoRewriter` does so in JavaScript. */
export function isoText(text: string, { pattern, parts }: DateFormat, kind: string): string {
  const at = (part: DatePart): string | undefined => (parts.includes(part) ? `part."${part}"` : undefined);
  const two = (digits: string = "0"): string => `lpad(CAST(${digits} AS VARCHAR), 2, '0')`;
  const months = `[${MONTHS.map(quoteText).join(", ")}]`;
  const month = at("month") ?? `list_position(${months}, lower(left(${at("monthName")}, 3)))`;
  const day = `${at("year") ?? `'20' || ${at("shortYear")}`} || '-' || ${two(month)} || '-' || ${two(at("day"))}`;
  const hour = `CAST(${at("hour") ?? 0} AS INTEGER)`;
  const hours = at("half")
    ? `CASE WHEN ${hour} BETWEEN 1 AND 12 THEN ${hour} % 12 + if(lower(${at("half")}) = 'pm', 12, 0) END`
    : hour;
  const clock = `${two(hours)} || ':' || ${two(at("minute"))} || ':' || ${two(at("second"))} || '.' || ${at("fraction") ?? "'0'"}`;
  const moment = `${day} || ' ' || ${clock} || upper(${at("offset") ?? "''"})`;
  const iso = kind === "time" ? clock : kind === "date" ? day : moment;
  const form = quoteText(`(?i)${pattern}`);
  // A list of one is a way to name the groups, so that they are extracted once.
  const groups = `[regexp_extract(${text}, ${form}, [${parts.map(quoteText).join(", ")}])]`;
  const rewritten = `list_transform(${groups}, lambda part: ${iso})[1]`;
  return `coalesce(CASE WHEN regexp_matches(${text}, ${form}) THEN ${rewritten} END, ${text})`;
}
