import { type Calendar, EVERY_DAY, holidayOn } from "../../../lib/time/calendar.ts";
import { datesOver, type Cadence, usualRowsOn } from "./cadence.ts";
import { mayHaveDeadline } from "./service-level.ts";

/** Tried where the user names no region. Each takes time to compute, and the more there are, the likelier a chance fit. */
const REGIONS = "US GB DE FR CA AU NL ES IT BR MX IN JP CH AT SE PL".split(" ");

/** With fewer, a limit that is counted in open days would be hard to read. */
const MIN_OPEN_DAYS = 4;
const QUIET_SHARE = 0.6;
const MIN_QUIET_HOLIDAYS = 2;

export interface ProposedCalendar {
  readonly calendar: Calendar | undefined;
  /** Other regions whose holidays fit as well. */
  readonly alsoFitting: readonly string[];
}

/** The days on which all of the tables are loaded, leaving out tables that would close too many. */
function openDaysOf(cadences: readonly Cadence[], minOpenDays: number): number[] {
  let open = [...EVERY_DAY];
  for (const { weekdays = EVERY_DAY } of cadences) {
    const shared = open.filter((day) => weekdays.includes(day));
    if (shared.length >= minOpenDays) open = shared;
  }
  return open;
}

/** By date, whether a day that is usually loaded had no rows or few. The newest may be incomplete, and is left out. */
function quietDaysOf({ days, weekdays = [] }: Cadence): Map<string, boolean> {
  const rowsOn = new Map(days.map(({ start, rows }) => [start.toMillis(), rows]));
  const dates = datesOver(days).slice(0, -1);
  return new Map(
    dates
      .filter(({ weekday }) => weekdays.includes(weekday))
      .map((date) => [
        date.toISODate() ?? "",
        (rowsOn.get(date.toMillis()) ?? 0) < QUIET_SHARE * usualRowsOn(date, days),
      ]),
  );
}

/** The region's holidays that were quiet, less those that were not. 0 unless that is more than chance. */
function fitOf(region: string, quietDays: ReadonlyMap<string, boolean>): number {
  const calendar = { days: EVERY_DAY, holidays: region, closed: [] };
  const holidays = [...quietDays].filter(([date]) => holidayOn(calendar, date) !== undefined);
  const quiet = holidays.filter(([, isQuiet]) => isQuiet).length;
  return quiet >= MIN_QUIET_HOLIDAYS ? Math.max(0, quiet - (holidays.length - quiet)) : 0;
}

function fittingRegions(cadences: readonly Cadence[]): string[] {
  const histories = cadences.map(quietDaysOf).filter((days) => {
    const quiet = [...days.values()].filter(Boolean).length;
    // Where many days are quiet, some holidays are by chance.
    return quiet >= MIN_QUIET_HOLIDAYS && quiet <= days.size / 6;
  });
  const fits = REGIONS.map((region) => Math.max(0, ...histories.map((days) => fitOf(region, days))));
  const best = Math.max(...fits);
  return best > 0 ? REGIONS.filter((_, at) => fits[at] === best) : [];
}

/** A contract has one calendar, so a day is open only where all of its tables are loaded on it. */
export function calendarFor(
  cadences: readonly Cadence[],
  givenRegion: string | undefined,
  isForOneTable: boolean,
): ProposedCalendar {
  // A deadline is easy to read with any days, and it is how a weekly load is found late on its own day.
  const days = openDaysOf(cadences, isForOneTable && cadences.every(mayHaveDeadline) ? 1 : MIN_OPEN_DAYS);
  const [holidays, ...alsoFitting] = givenRegion === undefined ? fittingRegions(cadences) : [givenRegion];
  const isNeeded = days.length < EVERY_DAY.length || holidays !== undefined;
  return { calendar: isNeeded ? { days, holidays, closed: [] } : undefined, alsoFitting };
}
