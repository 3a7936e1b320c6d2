import { DateTime } from "luxon";
import { type Calendar, holidayOn, isOpenDay } from "../../../lib/time/calendar.ts";
import type { BusinessClock } from "../../../lib/time/business-time.ts";
import type { Span } from "../../../contract/window.ts";
import { DAY } from "../../../lib/time/units.ts";

/** The calendar features of a window, which decide which earlier windows it is compared with. */
export interface CalendarFeatures {
  /** Its last day, counted from 1970. */
  readonly day: number;
  /** Of its last day, from 1 for Monday. */
  readonly weekday: number;
  readonly dayOfMonth: number;
  /** The days at the start or end of a month that it includes. */
  readonly monthMarks: readonly (MonthMark | `after ${MonthMark}`)[];
  /** It includes a day that is closed, though that day of the week is usually open. */
  readonly isHoliday: boolean;
  /** Each holiday near its last day, with the days since it: "Easter Monday +1". */
  readonly holidayMarks: readonly string[];
  /** Its last day is the open day before or after a holiday. */
  readonly isBesideHoliday: boolean;
  /** Its last day is closed in every week. */
  readonly isWeekend: boolean;
}

export type MonthMark = "lastDay" | "dayBeforeLast" | "lastWeekday" | "firstDay" | "firstWeekday";

export interface LabelledValue extends CalendarFeatures {
  readonly value: number;
  /** It was marked as expected, and so was no incident. */
  readonly isExpected?: boolean;
}

const FRIDAY = 5;
const DAYS_FROM_HOLIDAY = [-2, -1, 0, 1, 2];

function marksOf({ day, daysInMonth = 31, weekday }: DateTime): MonthMark[] {
  const left = daysInMonth - day;
  const marks: [MonthMark, boolean][] = [
    ["lastDay", left === 0],
    ["dayBeforeLast", left === 1],
    ["lastWeekday", weekday === FRIDAY ? left <= 2 : weekday < FRIDAY && left === 0],
    ["firstDay", day === 1],
    ["firstWeekday", weekday === 1 ? day <= 3 : weekday <= FRIDAY && day === 1],
  ];
  return marks.flatMap(([mark, applies]) => (applies ? [mark] : []));
}

function holidaysNear(day: DateTime, calendar: Calendar | undefined): { name: string; since: number }[] {
  if (!calendar) return [];
  return DAYS_FROM_HOLIDAY.flatMap((since) => {
    const name = holidayOn(calendar, new Date(day.toMillis() - since * DAY).toISOString().slice(0, 10));
    return name === undefined ? [] : [{ name, since }];
  });
}

/** The calendar day that holds an instant, as a date in UTC, where all days have the same length. */
function dateOf(millis: number, zone: string): DateTime {
  const { year, month, day } = DateTime.fromMillis(millis, { zone });
  return DateTime.utc(year, month, day);
}

export function calendarFeaturesOf(
  { from, to }: Span,
  { timezone, calendar }: BusinessClock,
): CalendarFeatures {
  const [first, last] = [dateOf(from.getTime(), timezone), dateOf(to.getTime() - 1, timezone)];
  const days = [last];
  for (let at = first.toMillis(); at < last.toMillis(); at += DAY)
    days.push(DateTime.fromMillis(at, { zone: "utc" }));
  // Two rolling windows touch each day, and only one of them has its load.
  const monthMarks =
    days.length === 2
      ? [...marksOf(last), ...marksOf(first).map((mark) => `after ${mark}` as const)]
      : [...new Set(days.flatMap(marksOf))];
  const isWeekend = ({ weekday }: DateTime): boolean => calendar?.days.includes(weekday) === false;
  const isHoliday = days.some((day) => !isWeekend(day) && !isOpenDay(calendar, day));
  const holidays = holidaysNear(last, calendar);
  return {
    day: last.toMillis() / DAY,
    weekday: last.weekday,
    dayOfMonth: last.day,
    monthMarks,
    isHoliday,
    holidayMarks: holidays.map(({ name, since }) => `${name} ${since < 0 ? "" : "+"}${since}`),
    isBesideHoliday: !isHoliday && holidays.some(({ since }) => Math.abs(since) === 1),
    isWeekend: isWeekend(last),
  };
}
