import { groupBy } from "../../../lib/collections.ts";
import { beforeHolidaySeason } from "./holiday-season.ts";
import { adjustForLevelShifts, withoutEpisodes, withoutOutage } from "./level-shifts.ts";
import type { CalendarFeatures, LabelledValue } from "./calendar-features.ts";
import { offsetsOf, yearlyShift } from "./earlier-years.ts";
import { narrowedIfWide, skewedMargins, withHeavyTails, yearlyMargins } from "./margins.ts";
import { type SeasonalModel, fitSeasonalModel } from "./seasonal-model.ts";
import { covering, monthShift, type Shift } from "./month-effects.ts";
import { studentT, median, spread } from "./statistics.ts";
import type { Tolerance } from "./tolerance.ts";

export interface ExpectedRange {
  readonly low: number;
  readonly high: number;
}

export interface Forecast extends ExpectedRange {
  /** The likeliest value. */
  readonly usual: number;
}

/** Weekdays whose sizes differ by more than this logarithm may differ in their noise too. */
const SIMILAR_SIZE = 0.4;
const MIN_RESIDUALS = 20;
/** One holiday may be this much quieter than the quietest that was seen. */
const QUIETER_HOLIDAY = 0.5;

function shareAboveZero(points: readonly LabelledValue[]): number {
  return points.filter(({ value }) => value > 0).length / points.length;
}

/** Idle weekdays follow neither the trend nor the noise of busy ones, so each kind is modelled separately. */
function peersOf(
  past: readonly LabelledValue[],
  target: CalendarFeatures,
  idleUpTo?: number,
): [LabelledValue[], isIdle: boolean] {
  const idle = new Set<number>();
  for (const [weekday, points] of groupBy(past, (point) => point.weekday)) {
    const recent = points.filter(({ isHoliday }) => !isHoliday).slice(-5);
    if (Math.abs(median(recent.map(({ value }) => value))) <= (idleUpTo ?? -1)) idle.add(weekday);
  }
  const isIdle = idle.has(target.weekday);
  return [past.filter(({ weekday }) => idle.has(weekday) === isIdle), isIdle];
}

/** The standard deviation for a weekday, and the degrees of freedom behind it. */
function noiseOf(
  { effects, residuals }: SeasonalModel,
  weekday: number,
  isRelative: boolean,
): [number, number] {
  const isSimilar = (other: number): boolean =>
    !isRelative || Math.abs((effects.get(other) ?? 0) - (effects.get(weekday) ?? 0)) < SIMILAR_SIZE;
  const similar = residuals.filter((residual) => isSimilar(residual.weekday)).map(({ error }) => error);
  if (similar.length >= MIN_RESIDUALS)
    return [spread(similar), similar.length - [...effects.keys()].filter(isSimilar).length];
  const all = residuals.map(({ error }) => error);
  return [Math.max(spread(similar), spread(all)), all.length - effects.size];
}

/** No load is expected on a closed day, unless the table has had a load on each of the earlier ones. */
function holidayLow(past: readonly LabelledValue[], low: number): number {
  const seen = past.filter(({ isHoliday }) => isHoliday).map(({ value }) => value);
  return Math.min(low, seen.length > 1 ? Math.min(...seen) * QUIETER_HOLIDAY : 0, ...seen);
}

function shiftOf(
  points: readonly LabelledValue[],
  target: CalendarFeatures,
  model: SeasonalModel,
  deviation: number,
): Shift {
  const offsetOf = (point: LabelledValue): number => point.value - model.forecast(point);
  const month = monthShift(points, target, offsetOf, deviation);
  const sameWeekday = points.filter(({ weekday }) => weekday === target.weekday);
  // With only two points for this weekday, either may have been an incident, so both are allowed.
  const ambiguous = sameWeekday.length <= 2 ? sameWeekday.map(offsetOf) : [];
  const closed = target.isHoliday
    ? [
        0,
        ...points.filter(({ isHoliday }) => isHoliday).map(offsetOf),
        ...points
          .filter(({ isWeekend }) => isWeekend)
          .slice(-2)
          .map(({ weekday }) => model.forecast({ day: target.day, weekday }) - model.forecast(target)),
      ]
    : [];
  return covering([month.low, month.high, ...ambiguous, ...closed]);
}

/**
 * The range of values expected on `target`, given the points before it, oldest first.
 * `earlierYears` are the points before those, and can only widen it. Nothing where no point is of its weekday.
 */
export function expectedRange(
  past: readonly LabelledValue[],
  target: CalendarFeatures,
  tolerance: Tolerance,
  earlierYears: readonly LabelledValue[] = [],
): Forecast | undefined {
  const range = rangeOf(past, target, tolerance, earlierYears);
  const before = beforeHolidaySeason(past, target);
  const recovered = range && before && rangeOf(before, target, tolerance, []);
  return recovered ? { ...range, high: Math.max(range.high, recovered.high) } : range;
}

function rangeOf(
  past: readonly LabelledValue[],
  target: CalendarFeatures,
  tolerance: Tolerance,
  earlierYears: readonly LabelledValue[],
): Forecast | undefined {
  const { deviations, minShare, minAmount, idleUpTo } = tolerance;
  const [peers, isIdle] = peersOf(past, target, idleUpTo);
  const open = peers.filter(({ isHoliday }) => !isHoliday);
  // One outage, however long, doesn't make an empty day usual.
  const positive = shareAboveZero(isIdle || idleUpTo === undefined ? open : withoutOutage(open));
  // A series that is almost always above zero varies in proportion to its size, and its few zeros are incidents.
  const isRelative = !isIdle && positive >= 0.85;
  const scaled = isRelative
    ? peers.flatMap((point) => (point.value > 0 ? [{ ...point, value: Math.log(point.value) }] : []))
    : peers;
  const points = adjustForLevelShifts(scaled);
  const unscaled = isRelative ? Math.exp : (value: number): number => value;

  const model = fitSeasonalModel(withoutEpisodes(points.filter(({ isHoliday }) => !isHoliday)));
  if (!model.effects.has(target.weekday)) return undefined;
  const [deviation, freedom] = noiseOf(model, target.weekday, isRelative);
  const margin = studentT(deviations, freedom) * deviation;
  const errors = model.residuals.map(({ error }) => error);
  const recent = {
    shift: shiftOf(points, target, model, deviation),
    margins: isRelative ? skewedMargins(margin, errors) : { below: margin, above: margin },
  };
  // Only in proportion can a year ago be compared with today.
  const offsets =
    isRelative && earlierYears.length > 0 ? offsetsOf([...earlierYears, ...past], model.effects) : [];
  const yearly = yearlyShift(offsets, target);
  const shift = covering([
    recent.shift.low,
    recent.shift.high,
    ...[yearly.low, yearly.high].filter((each) => each !== 0),
  ]);
  const heavy = withHeavyTails(recent.margins, offsets, deviations);
  // Segments need their wide margins, since there are so many of them.
  const { below, above } = isRelative && !tolerance.isOfSegment ? narrowedIfWide(heavy) : heavy;
  const aroundYearly = yearlyMargins({ below, above });
  const usual = model.forecast(target);

  const [lowest, highest] = [unscaled(usual + shift.low), unscaled(usual + shift.high)];
  // However few rows a table gets each day, an empty day is an anomaly.
  const isNeverEmpty = positive >= 0.9 && idleUpTo !== undefined && !tolerance.isOfSegment;
  const minDrop = isNeverEmpty ? Math.min(minAmount, lowest * 0.75) : minAmount;
  const low = Math.min(
    unscaled(usual + Math.min(recent.shift.low - below, shift.low - aroundYearly.below)),
    lowest - Math.max(Math.abs(lowest) * minShare, minDrop),
  );
  const high = Math.max(
    unscaled(usual + Math.max(recent.shift.high + above, shift.high + aroundYearly.above)),
    highest + Math.max(Math.abs(highest) * minShare, minAmount),
  );
  return {
    low: target.isHoliday && idleUpTo !== undefined ? holidayLow(past, low) : low,
    high,
    usual: unscaled(usual + (shift.low + shift.high) / 2),
  };
}
