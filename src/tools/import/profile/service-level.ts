import { DateTime } from "luxon";
import { median } from "../../../checks/anomaly/model/statistics.ts";
import type { NewestRow } from "../../../checks/measurement.ts";
import type { Evaluation } from "../../../checks/result.ts";
import { type DeadlineRule, evaluateDeadline } from "../../../checks/rules/deadline.ts";
import { evaluateFreshness, type FreshnessRule } from "../../../checks/rules/freshness.ts";
import { countOf, formatDuration, listOf } from "../../../lib/text/format.ts";
import { type BusinessClock, openSecondsBetween } from "../../../lib/time/business-time.ts";
import { EVERY_DAY, isOpenDay } from "../../../lib/time/calendar.ts";
import {
  DAY,
  HOUR,
  type Instant,
  SECOND,
  SECONDS_PER_DAY,
  SECONDS_PER_HOUR,
  SECONDS_PER_MINUTE,
} from "../../../lib/time/units.ts";
import { daysBetween, type LoadDay, pairsOf, type Cadence, usualRowsOn } from "./cadence.ts";

export type ProposedServiceLevel =
  | { readonly rule: FreshnessRule | DeadlineRule; readonly reason: string }
  | { readonly rule?: undefined; readonly reason: string; readonly hasStopped?: boolean };

/** A time in which the newest row stayed the same. */
interface Wait {
  readonly newest: Instant;
  readonly until: Instant;
}

/** Covers a change of the clocks, and the time between a load's timestamp and its commit. */
const MIN_MARGIN = 2 * SECONDS_PER_HOUR;
/** Rows this young show that they arrive as they happen. */
const PROMPT_AGE = 2 * SECONDS_PER_HOUR;
/** The rows of a day are taken to be loaded no sooner than the next morning. */
const MORNING = 6 * SECONDS_PER_HOUR;
/** Beyond their usual gap, rows are this much older at most where they are only loaded late. */
const MAX_DELAY = 3 * SECONDS_PER_DAY;
const UNTESTED_LATENCY = 26 * SECONDS_PER_HOUR;
/** A lag also keeps new rows from being checked, so it waits no longer than this for a freshness to fail. */
const MAX_EXTRA_LAG = 6 * SECONDS_PER_HOUR;
/** The limits for loads that come each hour or more often. With two hours, one that is missed would pass. */
const HOURLY_LIMITS = [90, 105].map((minutes) => minutes * SECONDS_PER_MINUTE);
const HOURLY_MARGIN = 30 * SECONDS_PER_MINUTE;
const FULL_DAY_SHARE = 0.8;

/** A table's past has real incidents too. One in this many loads, up to two, does not count against a rule. */
function allowedAlerts({ recent }: Cadence): number {
  return Math.min(2, Math.floor(recent.length / 12));
}

/** The highest of the values but for the incidents, with a margin that grows with their spread. */
function limitOf(values: readonly number[], incidents: number, minMargin: (usual: number) => number): number {
  const highest = values.toSorted((a, b) => b - a)[incidents] ?? 0;
  return highest + Math.max(minMargin(highest), 1.5 * (highest - median(values)));
}

/** For each day, the wait for its first row, and the longest between two of its rows. */
function waitsBefore(before: LoadDay, day: LoadDay): Wait[] {
  const within = pairsOf(day.arrivals).map(([a, b]) => ({ newest: a.last, until: b.first }));
  const longest = within.toSorted((a, b) => b.until - b.newest - (a.until - a.newest)).slice(0, 1);
  return [{ newest: before.last, until: day.first }, ...longest];
}

function secondsOf({ newest, until }: Wait, clock: BusinessClock): number {
  return openSecondsBetween(clock, new Date(newest), new Date(until));
}

/** The longest wait that ended on each open day. */
function gapsOf({ recent }: Cadence, clock: BusinessClock): number[] {
  return pairsOf(recent)
    .map((pair) => Math.max(...waitsBefore(...pair).map((wait) => secondsOf(wait, clock))))
    .filter((seconds) => seconds > 0);
}

/** Whether the column's times are those at which rows reach the table, and not those of earlier events. */
function showsArrival({ role, isBatch, isWholeDays }: Cadence): boolean {
  return !isWholeDays && (role === "load" || (role !== "event" && isBatch));
}

function isToday({ start }: LoadDay, now: Date): boolean {
  return now.getTime() <= start.endOf("day").toMillis();
}

function ageOf({ newest }: Cadence, clock: BusinessClock, now: Date): number {
  return secondsOf({ newest: newest.last, until: now.getTime() }, clock);
}

function arrivesPromptly(cadence: Cadence, clock: BusinessClock, now: Date): boolean {
  if (showsArrival(cadence)) return true;
  // Rows that end at midnight may be a nightly load that has just finished.
  return (
    !cadence.isBatch &&
    isToday(cadence.newest, now) &&
    ageOf(cadence, { timezone: clock.timezone }, now) <= PROMPT_AGE
  );
}

/** The most that a row can take to arrive. The table keeps no record of it, so it comes from the newest row's age. */
function delayOf(cadence: Cadence, clock: BusinessClock, now: Date): number {
  const age = ageOf(cadence, clock, now);
  if (!cadence.isWholeDays) return age;
  if (cadence.role === "load") return SECONDS_PER_DAY;
  return isToday(cadence.newest, now) ? Math.max(age, MORNING) : Math.max(age, SECONDS_PER_DAY + MORNING);
}

function roundUp(seconds: number): number {
  const unit = seconds > 4 * SECONDS_PER_DAY ? SECONDS_PER_DAY : SECONDS_PER_HOUR;
  return Math.ceil(seconds / unit) * unit;
}

function freshnessFor(cadence: Cadence, clock: BusinessClock, now: Date): FreshnessRule {
  const gaps = gapsOf(cadence, clock);
  const tight = limitOf(gaps, allowedAlerts(cadence), () => HOURLY_MARGIN);
  const hourly = HOURLY_LIMITS.find((limit) => limit >= tight);
  if (hourly && showsArrival(cadence)) return { kind: "freshness", maxAgeSeconds: hourly };
  const gap = limitOf(gaps, allowedAlerts(cadence), (usual) => Math.max(SECONDS_PER_HOUR, usual / 12));
  // Such rows may come in one load a day. A date's age counts from the end of its day.
  const seconds = arrivesPromptly(cadence, clock, now)
    ? gap + (showsArrival(cadence) ? 0 : PROMPT_AGE)
    : Math.max(gap, SECONDS_PER_DAY + MIN_MARGIN) +
      delayOf(cadence, clock, now) -
      (cadence.isDate ? SECONDS_PER_DAY : 0);
  return { kind: "freshness", maxAgeSeconds: roundUp(seconds) };
}

/** Whether each open day has a load. */
export function isDaily({ weekdays }: Cadence, { calendar }: BusinessClock): boolean {
  return (calendar?.days ?? EVERY_DAY).every((day) => weekdays?.includes(day));
}

/** A change of the clocks would move a load just after midnight to the day before, if its schedule is in another zone. */
export function mayHaveDeadline(cadence: Cadence): boolean {
  const usualStart = median(cadence.recent.map(({ start, first }) => first - start.toMillis()));
  return showsArrival(cadence) && cadence.isBatch && usualStart >= HOUR;
}

/** Only for one load on each open day, that starts well after midnight and ends well before the next. */
function deadlineFor(cadence: Cadence, clock: BusinessClock): DeadlineRule | undefined {
  const { timezone, calendar } = clock;
  if (!mayHaveDeadline(cadence) || !isDaily(cadence, clock)) return undefined;
  const ends = cadence.recent
    .filter(({ start }) => isOpenDay(calendar, start))
    .map(({ last }) => DateTime.fromMillis(last, { zone: timezone }))
    .map(({ hour, minute }) => hour * SECONDS_PER_HOUR + minute * SECONDS_PER_MINUTE);
  const hour = Math.ceil(limitOf(ends, allowedAlerts(cadence), () => MIN_MARGIN) / SECONDS_PER_HOUR);
  return hour < 24 ? { kind: "deadline", hour, minute: 0, zone: timezone, daysBefore: 0 } : undefined;
}

function evaluateAt(
  rule: FreshnessRule | DeadlineRule,
  { isDate }: Cadence,
  { newest, until }: Wait,
  clock: BusinessClock,
): Evaluation {
  const time = DateTime.fromMillis(newest, { zone: clock.timezone });
  const measured: NewestRow = {
    kind: "newest",
    newest: isDate ? { day: time.toISODate() ?? "" } : { instant: time.toJSDate().toISOString() },
    futureRows: 0,
    source: "rows",
  };
  return rule.kind === "deadline"
    ? evaluateDeadline(rule, measured, clock.calendar, new Date(until))
    : evaluateFreshness(rule, measured, clock, new Date(until));
}

/** The days on which a load would have ended an alert. The rule's own evaluation runs just before each load. */
function backtest(rule: FreshnessRule | DeadlineRule, cadence: Cadence, clock: BusinessClock): string[] {
  return pairsOf(cadence.recent).flatMap(([before, day]) =>
    waitsBefore(before, day)
      .filter(
        (wait) => evaluateAt(rule, cadence, { ...wait, until: wait.until - 1 }, clock).status === "fail",
      )
      .map(() => day.start.toISODate() ?? ""),
  );
}

function describeLoads(rule: FreshnessRule | DeadlineRule, cadence: Cadence, clock: BusinessClock): string {
  if (rule.kind === "deadline")
    return `${cadence.column} shows one load on each ${clock.calendar ? "open " : ""}day`;
  const gap = formatDuration(Math.ceil(median(gapsOf(cadence, clock)) / SECONDS_PER_HOUR) * SECONDS_PER_HOUR);
  return `${cadence.column} usually has new rows within ${gap}${clock.calendar ? " of open days" : ""}`;
}

function assumptionOf(cadence: Cadence, clock: BusinessClock, now: Date): string {
  if (showsArrival(cadence)) return "";
  return arrivesPromptly(cadence, clock, now)
    ? " The newest row is recent, so rows are taken to arrive as they happen. Raise the limit if they come in batches."
    : " The column does not say when rows arrive, so the limit allows for their present age. Tighten it if you know better.";
}

/** With no history, only a column that is named for its arrival and a load in the last day suggest that more will come. */
function forYoungTable(cadence: Cadence, clock: BusinessClock, now: Date): ProposedServiceLevel {
  const { column, role, days } = cadence;
  const hasLoads = role !== "event" || days.length > 2;
  const age = ageOf(cadence, clock, now);
  if (!hasLoads || age > UNTESTED_LATENCY + (cadence.isWholeDays ? SECONDS_PER_DAY : 0))
    return { reason: `${column} has too few days of rows to show a cadence` };
  const weekend = days.filter(({ start }) => start.weekday > 5);
  const mayRest = days.length > 1 && weekend.length < 2 && !clock.calendar;
  const delay = arrivesPromptly(cadence, clock, now) ? 0 : delayOf(cadence, clock, now);
  const longest = Math.max(0, ...gapsOf(cadence, clock)) + MIN_MARGIN;
  const seconds = Math.max(longest, UNTESTED_LATENCY + (mayRest ? 2 * SECONDS_PER_DAY : 0)) + delay;
  return {
    rule: { kind: "freshness", maxAgeSeconds: roundUp(seconds) },
    reason: `Not backtested: ${column} has rows on only ${countOf(days.length, "day")}, so a daily load is assumed. Remove it if the table is not reloaded, and add a calendar if some days have no load.`,
  };
}

/** Whether the newest row is too old for the table's cadence, or for a table that is merely loaded late. */
export function hasStopped(cadence: Cadence, clock: BusinessClock, now: Date): boolean {
  const usual = Math.max(
    SECONDS_PER_DAY,
    ...gapsOf(cadence, clock)
      .toSorted((a, b) => b - a)
      .slice(allowedAlerts(cadence)),
  );
  return ageOf(cadence, clock, now) > usual + MAX_DELAY;
}

/** A deadline or else a freshness that the table's past would have met, or why there is none. */
export function serviceLevelFor(cadence: Cadence, clock: BusinessClock, now: Date): ProposedServiceLevel {
  const { column, kind, recent, newest } = cadence;
  const age = formatDuration((now.getTime() - newest.last) / SECOND);
  if (kind === "irregular") return { reason: `the rows of ${column} came at no regular interval` };
  if (hasStopped(cadence, clock, now))
    return {
      reason: `the newest ${column} is ${age} old, so the table is not being loaded`,
      hasStopped: true,
    };
  if (kind === "young") return forYoungTable(cadence, clock, now);

  const period = countOf(daysBetween(recent[0] ?? newest, newest), "day");
  const assumption = assumptionOf(cadence, clock, now);
  let reason = "";
  for (const rule of [deadlineFor(cadence, clock), freshnessFor(cadence, clock, now)]) {
    if (!rule) continue;
    if (evaluateAt(rule, cadence, { newest: newest.last, until: now.getTime() }, clock).status === "fail")
      return {
        reason: `${describeLoads(rule, cadence, clock)}, but the newest is ${age} old. Import again after the next load`,
      };
    const alerts = backtest(rule, cadence, clock);
    const outcome =
      alerts.length > 0 ? `${countOf(alerts.length, "alert")}, up to ${listOf(alerts, 3)}` : "no alert";
    if (alerts.length <= allowedAlerts(cadence))
      return {
        rule,
        reason: `${describeLoads(rule, cadence, clock)}. Backtest over ${period}: ${outcome}.${assumption}`,
      };
    reason = `over ${period} it would have raised ${outcome}`;
  }
  return { reason };
}

/** The seconds after its end in which a day's rows may still arrive. */
function arrivalLagOf(cadence: Cadence, clock: BusinessClock, now: Date): number {
  const { role, newest, days } = cadence;
  if (role === "load" || arrivesPromptly(cadence, clock, now)) return 0;
  const isFull = newest.rows >= FULL_DAY_SHARE * usualRowsOn(newest.start, days);
  if (isFull && isToday(newest, now)) return 0;
  const completeUntil = newest.start.toMillis() + (isFull ? DAY : 0);
  const delay = secondsOf({ newest: completeUntil, until: now.getTime() }, clock);
  return roundUp(Math.max(delay, MORNING) + MIN_MARGIN);
}

/**
 * A window's `lag`. A missed load should fail the freshness before its empty day is counted, since the freshness then
 * explains the count, and there is one alert.
 */
export function lagFor(
  cadence: Cadence,
  clock: BusinessClock,
  now: Date,
  maxAge: number | undefined,
): number {
  const lag = arrivalLagOf(cadence, clock, now);
  if (maxAge === undefined) return lag;
  const dayEnds = cadence.recent.map(({ start, last }) => (last - start.toMillis()) / SECOND);
  const staleAt = (cadence.isDate ? SECONDS_PER_DAY : Math.max(...dayEnds)) + maxAge;
  const needed = roundUp(staleAt - 2 * SECONDS_PER_DAY + 1);
  return needed > lag && needed <= lag + MAX_EXTRA_LAG ? needed : lag;
}
