import { createRequire } from "node:module";
import { join } from "node:path";
import type Holidays from "date-holidays";
import { DateTime } from "luxon";
import { DAY } from "./units.ts";

/** As ISO 8601 numbers them, from Monday. */
export const EVERY_DAY: readonly number[] = [1, 2, 3, 4, 5, 6, 7];

export interface Calendar {
  /** The open weekdays, from 1 for Monday to 7 for Sunday. */
  readonly days: readonly number[];
  /** Whose public holidays are closed: a country, or a part of one, as `US` or `DE-BY`. */
  readonly holidays?: string;
  /** More closed days, as `2030-12-24`. */
  readonly closed: readonly string[];
}

// The holiday data is large, so only a contract that names a region loads it.
function holidayLibrary(): typeof Holidays {
  // Its CommonJS build throws for holidays that follow the moon or an equinox, so the ES module is loaded by path.
  const require = createRequire(import.meta.url);
  const manifest = require.resolve("date-holidays/package.json");
  const { module: entry } = require(manifest) as { module: string };
  return (require(join(manifest, "..", entry)) as { default: typeof Holidays }).default;
}

function partsOf(region: string): [country: string, state?: string, district?: string] {
  const [country = "", state, district] = region.toUpperCase().split(/[-.]/);
  return [country, state, district];
}

export function isHolidayRegion(region: string): boolean {
  const [country, state, district] = partsOf(region);
  const known = new (holidayLibrary())();
  const lists = (names: Record<string, string> | undefined, code: string): boolean =>
    Object.keys(names ?? {}).some((name) => name.toUpperCase() === code);
  if (!lists(known.getCountries(), country)) return false;
  if (state === undefined) return true;
  if (!lists(known.getStates(country), state)) return false;
  return district === undefined || lists(known.getRegions(country, state), district);
}

const holidaysByYear = new Map<string, ReadonlyMap<string, string>>();

/** Their names, by date. */
function publicHolidays(region: string, year: number): ReadonlyMap<string, string> {
  const key = `${region} ${year}`;
  const known = holidaysByYear.get(key);
  if (known) return known;
  const source = new (holidayLibrary())();
  const [country, state, district] = partsOf(region);
  source.init(country, state, district);
  const days = new Map<string, string>();
  // A holiday of several days may start in the year before. Half days stay open.
  for (const holiday of [...source.getHolidays(year - 1), ...source.getHolidays(year)]) {
    if (holiday.type !== "public") continue;
    const first = DateTime.fromISO(holiday.date.slice(0, 10), { zone: "utc" });
    const length = Math.floor((holiday.end.getTime() - holiday.start.getTime()) / DAY + 0.25);
    for (let day = 0; day < length; day += 1)
      days.set(first.plus({ days: day }).toFormat("yyyy-MM-dd"), holiday.name);
  }
  holidaysByYear.set(key, days);
  return days;
}

/** The name of the holiday on a date such as `2030-12-24`. One of the calendar's own closed days is called `12-24`. */
export function holidayOn({ holidays, closed }: Calendar, date: string): string | undefined {
  const name = holidays && publicHolidays(holidays, Number.parseInt(date, 10)).get(date);
  return name ?? (closed.includes(date) ? date.slice(-5) : undefined);
}

/** Whether the day that holds `moment`, in its own zone, is open. Without a calendar every day is. */
export function isOpenDay(calendar: Calendar | undefined, moment: DateTime): boolean {
  if (!calendar) return true;
  return (
    calendar.days.includes(moment.weekday) && holidayOn(calendar, moment.toISODate() ?? "") === undefined
  );
}
