import { DateTime } from "luxon";
import { DAY } from "../../../lib/time/units.ts";
import type { CalendarFeatures, LabelledValue } from "./calendar-features.ts";
import { covering, type Shift } from "./month-effects.ts";
import { LEVEL_POINTS } from "./seasonal-model.ts";
import { median, quantile } from "./statistics.ts";

/** A point, and the logarithm of its ratio to the level before it. That is -Infinity where it was empty. */
export interface Offset {
  readonly point: LabelledValue;
  readonly size: number;
}

/** Easter moves by up to five weeks. */
const HOLIDAY_DRIFT_DAYS = 40;
/** The day before or after a holiday may be as quiet as all but this share of such days were. */
const QUIETEST_SHARE = 0.1;

/** `effects` are the logarithms of the weekday pattern. Points of other weekdays are left out. */
export function offsetsOf(points: readonly LabelledValue[], effects: ReadonlyMap<number, number>): Offset[] {
  const own = points.filter(({ weekday }) => effects.has(weekday));
  const levelOf = ({ value, weekday }: LabelledValue): number =>
    Math.log(Math.max(value, 0)) - (effects.get(weekday) ?? 0);
  const isOrdinary = ({ value, isHoliday }: LabelledValue): boolean => value > 0 && !isHoliday;
  const levels = own.filter(isOrdinary).map(levelOf);
  let seen = 0;
  return own.map((point) => {
    // The earliest points have too few before them, and borrow later ones.
    const end = Math.max(seen, LEVEL_POINTS);
    if (isOrdinary(point)) seen += 1;
    return { point, size: levelOf(point) - median(levels.slice(end - LEVEL_POINTS, end)) };
  });
}

/** The days of one earlier year that stand for the target: its date, its weekday in that week, and its holiday. */
function counterpartsIn(offsets: readonly Offset[], target: CalendarFeatures, yearsAgo: number): Offset[] {
  const date = DateTime.fromMillis(target.day * DAY, { zone: "utc" });
  const sameDate = date.minus({ years: yearsAgo }).toMillis() / DAY;
  const sameWeekday = target.day - 7 * Math.round((target.day - sameDate) / 7);
  const isCounterpart = ({ day, holidayMarks }: LabelledValue): boolean =>
    day === sameDate ||
    day === sameWeekday ||
    (Math.abs(day - sameDate) <= HOLIDAY_DRIFT_DAYS &&
      holidayMarks.some((mark) => target.holidayMarks.includes(mark)));
  return offsets.filter(({ point }) => isCounterpart(point) && (target.isHoliday || !point.isHoliday));
}

function sizesOf(offsets: readonly Offset[]): number[] {
  return offsets.map(({ size }) => size);
}

/** What every one of these shifts allows. */
function shared(shifts: readonly Shift[]): Shift {
  return {
    low: Math.max(...shifts.map(({ low }) => low)),
    high: Math.min(...shifts.map(({ high }) => high)),
  };
}

/**
 * How far the same time of year was from an ordinary day. One year's departure may have been an incident. So where
 * there are two they must agree, unless a holiday or a mark explains it, and only two can make an empty day usual.
 */
export function yearlyShift(offsets: readonly Offset[], target: CalendarFeatures): Shift {
  const years = [1, 2]
    .map((yearsAgo) => counterpartsIn(offsets, target, yearsAgo))
    .filter((days) => days.length > 0);
  const agreed = years.length > 1 ? shared(years.map((days) => covering([0, ...sizesOf(days)]))) : undefined;
  const trustsOneYear = agreed === undefined || target.holidayMarks.length > 0;
  const trusted = years.flat().filter(({ point }) => trustsOneYear || point.isExpected);
  const single = sizesOf(trusted).filter(Number.isFinite);
  return covering([0, agreed?.low ?? 0, agreed?.high ?? 0, ...single, besideHoliday(offsets, target)]);
}

/** Many people take the day before or after a holiday off, whichever holiday it is. */
function besideHoliday(offsets: readonly Offset[], target: CalendarFeatures): number {
  if (!target.isBesideHoliday) return 0;
  const alike = offsets.filter(({ point, size }) => point.isBesideHoliday && Number.isFinite(size));
  return Math.min(0, quantile(sizesOf(alike), QUIETEST_SHARE));
}
