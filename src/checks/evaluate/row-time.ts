import { DateTime } from "luxon";
import { countOf, formatInstant } from "../../lib/text/format.ts";
import type { RowTime, NewestRow } from "../measurement.ts";
import type { Evaluation } from "../result.ts";

/** A date counts as the end of that day. */
export function endOfRowTime(rowTime: RowTime, zone: string): Date {
  if ("instant" in rowTime) return new Date(rowTime.instant);
  return DateTime.fromISO(rowTime.day, { zone }).plus({ days: 1 }).startOf("day").toJSDate();
}

/** The latest that a row which exists at `now` can be from. A date stands for its last instant so far. */
export function latestInstantOf(rowTime: RowTime, zone: string, now: Date): Date {
  const end = endOfRowTime(rowTime, zone);
  return "instant" in rowTime ? end : new Date(Math.min(end.getTime() - 1, now.getTime()));
}

export function dayOfRowTime(rowTime: RowTime, zone: string): string {
  return "day" in rowTime ? rowTime.day : (DateTime.fromISO(rowTime.instant, { zone }).toISODate() ?? "");
}

export function describeRowTime(rowTime: RowTime): string {
  return "day" in rowTime ? rowTime.day : formatInstant(new Date(rowTime.instant));
}

export function describeNewest({ newest, latest, source }: NewestRow): string {
  if (!newest) return "No row has a timestamp";
  if (latest) return `The table has not been written since ${describeRowTime(latest)}`;
  return `${source === "rows" ? "The newest row is from" : "The table last changed at"} ${describeRowTime(newest)}`;
}

/** Where the time is known only roughly, an SLA passes or fails only if it would at any time within the bounds. */
export function evaluateWithinBounds(
  measured: NewestRow,
  evaluate: (measured: NewestRow) => Evaluation,
): Evaluation {
  const { newest, latest } = measured;
  const atEarliest = evaluate({ ...measured, latest: undefined });
  if (!latest || atEarliest.status !== "fail") return atEarliest;
  const atLatest = evaluate({ ...measured, newest: latest });
  if (atLatest.status !== "pass") return atLatest;
  const known = newest
    ? `The table was last written between ${describeRowTime(newest)} and ${describeRowTime(latest)}`
    : `No write has been seen since watching began at ${describeRowTime(latest)}`;
  const message = `${known}, so it is not known yet whether the SLA is met`;
  return { status: "skipped", value: null, expected: atLatest.expected, message };
}

/** Sentences to append about the rows that were left out, or nothing. */
export function leftOutNote({ futureRows, unreadableRows = 0 }: NewestRow): string {
  const note = (count: number, why: string): string =>
    count === 0 ? "" : `. ${countOf(count, "row is", "rows are")} ${why}, and left out`;
  return (
    note(futureRows, "in the future") +
    note(unreadableRows, "not in the property's timeFormat (by default ISO 8601)")
  );
}
