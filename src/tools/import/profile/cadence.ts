import { DateTime } from "luxon";
import { median, sum } from "../../../checks/anomaly/model/statistics.ts";
import { groupBy } from "../../../lib/collections.ts";
import { EVERY_DAY } from "../../../lib/time/calendar.ts";
import { DAY, HOUR, type Instant } from "../../../lib/time/units.ts";
import type { TimeRole } from "./names.ts";

/** The rows of one hour, or of one date. A date stands for its start. */
export interface Arrival {
  readonly first: Instant;
  readonly last: Instant;
  readonly rows: number;
}

/** When a table's rows arrived, going by one column. */
export interface LoadHistory {
  readonly column: string;
  readonly role: TimeRole;
  readonly isDate: boolean;
  /** Oldest first. */
  readonly arrivals: readonly Arrival[];
}

/** A day that has rows. */
export interface LoadDay extends Arrival {
  readonly start: DateTime;
  readonly arrivals: readonly Arrival[];
}

export interface Cadence extends Omit<LoadHistory, "arrivals"> {
  /** `young` has too little history to tell. */
  readonly kind: "regular" | "irregular" | "young";
  /** Since the table's loads last resumed, oldest first. */
  readonly days: readonly LoadDay[];
  /** Those that a rule is fitted to and backtested on. */
  readonly recent: readonly LoadDay[];
  readonly newest: LoadDay;
  /** The weekdays with a load, from 1 for Monday, where the others have none. */
  readonly weekdays: readonly number[] | undefined;
  /** Whether a day's rows come at one time, and not all through it. */
  readonly isBatch: boolean;
  /** Whether its values say nothing of the time of day: dates, or midnights. */
  readonly isWholeDays: boolean;
}

export const RECENT_DAYS = 91;
/** Each weekday must be seen twice. */
const MIN_SPAN_DAYS = 13;
const MIN_LOADS = 4;
/** Loads that are rarer than this in the recent days are taken from all of the history. */
const MIN_RECENT_LOADS = 8;
const LONG_PAUSE_DAYS = 14;
const MAX_BATCH_LENGTH = 4 * HOUR;

export function daysBetween(from: LoadDay, to: LoadDay): number {
  return Math.round((to.start.toMillis() - from.start.toMillis()) / DAY);
}

/** Each item after the first, with the one before it. */
export function pairsOf<T>(items: readonly T[]): [before: T, after: T][] {
  return items.slice(1).map((item, at) => [items[at] as T, item]);
}

/** The start of each day from the first of `days` to the last. */
export function datesOver(days: readonly LoadDay[]): DateTime[] {
  const [first, last] = [days[0], days.at(-1)];
  if (!first || !last) return [];
  return Array.from({ length: daysBetween(first, last) + 1 }, (_, at) =>
    first.start.plus({ days: at }).startOf("day"),
  );
}

function loadDaysOf(arrivals: readonly Arrival[], zone: string): LoadDay[] {
  let [start, end] = [DateTime.fromMillis(0), -Infinity];
  const startOfDay = ({ first }: Arrival): DateTime => {
    if (first >= end) {
      start = DateTime.fromMillis(first, { zone }).startOf("day");
      end = start.endOf("day").toMillis() + 1;
    }
    return start;
  };
  return [...groupBy(arrivals, startOfDay)].map(([day, own]) => ({
    start: day,
    arrivals: own,
    first: Math.min(...own.map(({ first }) => first)),
    last: Math.max(...own.map(({ last }) => last)),
    rows: sum(own.map(({ rows }) => rows)),
  }));
}

/** Leaves out stray rows and trials from before a long pause that many loads have followed. */
function sinceLastPause(days: readonly LoadDay[]): readonly LoadDay[] {
  const resumed = pairsOf(days).findLastIndex((pair) => daysBetween(...pair) > LONG_PAUSE_DAYS) + 1;
  return days.length - resumed > LONG_PAUSE_DAYS ? days.slice(resumed) : days;
}

/** Holidays and incidents may take some loads away, and a rerun may add one. */
function weekdaysOf(days: readonly LoadDay[]): number[] | undefined {
  const dates = datesOver(days);
  const shareOn = (weekdays: readonly number[]): number =>
    days.filter(({ start }) => weekdays.includes(start.weekday)).length /
    dates.filter(({ weekday }) => weekdays.includes(weekday)).length;
  // Christmas and New Year's Day share a weekday, and in a short history they are half of those.
  const loaded = EVERY_DAY.filter(
    (weekday) =>
      shareOn([weekday]) >= 0.5 && days.filter(({ start }) => start.weekday === weekday).length > 1,
  );
  const others = EVERY_DAY.filter((weekday) => !loaded.includes(weekday));
  const isClear = shareOn(loaded) >= 0.8 && others.every((weekday) => shareOn([weekday]) <= 0.35);
  return isClear ? loaded : undefined;
}

/** One week is enough for the commonest cadence: each working day has had a load, and the weekend between them none. */
function workingDaysOf(days: readonly LoadDay[]): number[] | undefined {
  const loaded = EVERY_DAY.filter((weekday) => days.some(({ start }) => start.weekday === weekday));
  return datesOver(days).length >= EVERY_DAY.length && loaded.join() === "1,2,3,4,5" ? loaded : undefined;
}

/** Most days have a load, or loads are about equally far apart, as monthly ones are. */
function isSteady(days: readonly LoadDay[]): boolean {
  const gaps = pairsOf(days).map((pair) => daysBetween(...pair));
  const usual = median(gaps);
  const alike = gaps.filter((gap) => Math.abs(gap - usual) <= Math.max(1, usual / 4));
  return alike.length >= 0.8 * gaps.length;
}

/** Nothing for a history with no rows. */
export function cadenceOf({ arrivals, ...column }: LoadHistory, zone: string): Cadence | undefined {
  const days = sinceLastPause(loadDaysOf(arrivals, zone));
  const [oldest, newest] = [days[0], days.at(-1)];
  if (!oldest || !newest) return undefined;
  const latest = days.filter((day) => daysBetween(day, newest) <= RECENT_DAYS);
  const recent = latest.length >= MIN_RECENT_LOADS ? latest : days;
  const isYoung = daysBetween(oldest, newest) < MIN_SPAN_DAYS;
  const isKnown = !isYoung && recent.length >= MIN_LOADS;
  const weekdays = isKnown ? weekdaysOf(recent) : isYoung ? workingDaysOf(days) : undefined;
  const isRegular = isKnown && (weekdays !== undefined || isSteady(recent));
  return {
    ...column,
    kind: isYoung ? "young" : isRegular ? "regular" : "irregular",
    days,
    recent,
    newest,
    weekdays,
    isBatch: median(recent.map(({ first, last }) => last - first)) <= MAX_BATCH_LENGTH,
    isWholeDays: recent.every(
      ({ start, first, last }) => first === last && (first === start.toMillis() || first % DAY === 0),
    ),
  };
}

/** The rows that a day like this one usually has, going by the nearest days of its weekday. */
export function usualRowsOn(date: DateTime, days: readonly LoadDay[]): number {
  const distance = ({ start }: LoadDay): number => Math.abs(start.toMillis() - date.toMillis());
  const alike = days.filter((day) => day.start.weekday === date.weekday && distance(day) > 0);
  const nearest = alike.toSorted((a, b) => distance(a) - distance(b)).slice(0, 6);
  return median(nearest.map(({ rows }) => rows));
}
