import type { Span } from "../../../contract/window.ts";
import type { AnomalyRule } from "../../rules/anomaly.ts";
import { meanOf } from "../../aggregates/numbers.ts";
import type { Baseline, Observation, BucketCounts } from "../model/baseline.ts";
import { expectedRange, type ExpectedRange, type Forecast } from "../model/expected-range.ts";
import { sinceStart } from "../model/history.ts";
import { type CalendarFeatures, calendarFeaturesOf, type LabelledValue } from "../model/calendar-features.ts";
import type { SegmentMark } from "../model/marks.ts";
import { median } from "../model/statistics.ts";
import { SMALL_COUNT, type Tolerance, toleranceOf } from "../model/tolerance.ts";
import type { BusinessClock } from "../../../lib/time/business-time.ts";
import type { Series } from "../../measurement.ts";
import type { Evaluation } from "../../result.ts";
import { evaluateAgainstRange } from "./anomaly-message.ts";
import { isInForce } from "./marks.ts";
import { stillLearning, skipped } from "./messages.ts";
import { DAY, HOUR } from "../../../lib/time/units.ts";

/** How many windows back a load may catch up. */
const MAX_BACKLOG = 7;

interface Point extends LabelledValue {
  /** The rows behind its value. */
  readonly rows: number;
  readonly days: number;
}

/** What a segment's evaluation sets for itself. */
export interface AnomalyOptions {
  readonly tolerance: Tolerance;
  readonly featuresOf: (span: Span) => CalendarFeatures;
}

/** The options for a whole table. */
export function anomalyOptionsOf(rule: AnomalyRule, clock: BusinessClock): AnomalyOptions {
  return { tolerance: toleranceOf(rule), featuresOf: (span) => calendarFeaturesOf(span, clock) };
}

/** Nothing for the rate or the mean of no rows. */
export function metricValue(
  { measure }: AnomalyRule,
  { rows = 0, nulls = 0, sum = 0, distinct = 0 }: BucketCounts,
): number | undefined {
  if (measure === "mean") return meanOf({ rows, sum });
  if (measure === "nullRate") return rows === 0 ? undefined : (100 * nulls) / rows;
  return { rowCount: rows, sum, distinctCount: distinct }[measure];
}

function pointOf(
  rule: AnomalyRule,
  { span, counts }: Observation,
  { featuresOf }: AnomalyOptions,
): Point | undefined {
  const value = metricValue(rule, counts);
  if (value === undefined) return undefined;
  const days = Math.round((span.to.getTime() - span.from.getTime()) / DAY);
  return { value, rows: counts.rows ?? 0, days, ...featuresOf(span) };
}

function sameWeekday(past: readonly Point[], { weekday }: CalendarFeatures): Point[] {
  return past.filter((each) => each.weekday === weekday);
}

/** Few rows make a rate or a mean uncertain, and a table that hardly grows is measured against its size. */
function toleranceFor(
  rule: AnomalyRule,
  current: Point,
  past: readonly Point[],
  { growth }: Series,
  tolerance: Tolerance,
): Tolerance {
  const atLeast = (amount: number): Tolerance => ({
    ...tolerance,
    minAmount: Math.max(tolerance.minAmount, amount),
  });
  if (rule.measure === "nullRate") {
    const share = median(past.map(({ value }) => value)) / 100;
    const { deviations, isOfSegment } = tolerance;
    // Among many small segments, some have several NULLs by chance.
    const extraRows = isOfSegment ? deviations ** 2 / 3 : 2;
    return atLeast(
      100 * (deviations * Math.sqrt((share * (1 - share)) / current.rows) + extraRows / current.rows),
    );
  }
  if (rule.measure === "mean") {
    const usualRows = Math.max(
      ...[past, sameWeekday(past, current)].map((each) => median(each.map(({ rows }) => rows))),
    );
    return {
      ...tolerance,
      deviations: tolerance.deviations * Math.sqrt(Math.max(1, usualRows / current.rows)),
    };
  }
  const isStatic =
    growth && median(past.map(({ value }) => Math.abs(value))) <= (rule.measure === "sum" ? 0 : SMALL_COUNT);
  return isStatic
    ? atLeast((Math.abs(metricValue(rule, growth.size) ?? 0) * tolerance.minShare) / 10)
    : tolerance;
}

/** The range for a load that catches up on the day before. That day has already had its alert. */
function catchUpRange(
  current: Point,
  past: readonly Point[],
  tolerance: Tolerance,
): ExpectedRange | undefined {
  const before = past.at(-1);
  const range = before && expectedRange(past.slice(0, -1), before, tolerance);
  if (!before || !range || (before.value >= range.low && before.value <= range.high)) return undefined;
  const today = expectedRange(past, current, tolerance);
  return today && { low: today.low + range.low - before.value, high: today.high + range.high - before.value };
}

/**
 * The range for a window that also holds what the latest ones lacked. Days that never have a load are passed over.
 * A day that is low in every year, or whose total is usually negative, lacked nothing.
 */
function backlogRange(
  today: ExpectedRange,
  past: readonly Point[],
  tolerance: Tolerance,
  earlierYears: readonly Point[],
): ExpectedRange {
  let { high } = today;
  for (const [at, before] of [...past.entries()].slice(-MAX_BACKLOG).toReversed()) {
    const rangeWith = (years: readonly Point[]): Forecast | undefined =>
      expectedRange(past.slice(0, at), before, tolerance, years);
    const [range, wider] = [rangeWith([]), rangeWith(earlierYears)];
    const isShort = range && wider && range.usual > 0 && before.value < Math.min(range.low, wider.low);
    if (isShort) high += range.high - before.value;
    else if (before.value !== 0) break;
  }
  return { ...today, high };
}

/** A window of less than a day is compared with the same hours of earlier days, whose rows it can't hold. */
function followsPrevious({ past, current }: Series): boolean {
  const previous = past.at(-1);
  // A change of the clocks may leave an hour between them.
  return previous !== undefined && current.span.from.getTime() - previous.span.to.getTime() <= HOUR;
}

/** Oldest first, and from the table's first rows on. */
function earlierDays({ earlierYears }: Baseline): Observation[] {
  // A period's key is the start of its day, and only its date matters here.
  const days = Object.entries(earlierYears?.tallies ?? {})
    .map(([key, counts]) => ({
      span: { from: new Date(Number(key)), to: new Date(Number(key) + HOUR) },
      counts,
    }))
    .toSorted((a, b) => a.span.from.getTime() - b.span.from.getTime());
  const first = days.findIndex(({ counts }) => Object.keys(counts).length > 0);
  return first < 0 ? [] : days.slice(first);
}

function pastPoints(rule: AnomalyRule, { historyFrom, past }: Series, options: AnomalyOptions): Point[] {
  const observations =
    historyFrom === "runs" ? past : sinceStart(past, ({ counts }) => Object.keys(counts).length === 0);
  return observations.flatMap((each) => pointOf(rule, each, options) ?? []);
}

/** The current window and its forecast from the recent history, each value of which is passed through `move` first. */
export function forecastOf(
  rule: AnomalyRule,
  series: Series,
  options: AnomalyOptions,
  move: (value: number) => number = (value) => value,
): { point: LabelledValue; range: Forecast } | undefined {
  const point = pointOf(rule, series.current, options);
  const past = pastPoints(rule, series, options).map((each) => ({ ...each, value: move(each.value) }));
  if (!point || past.length === 0) return undefined;
  const range = expectedRange(past, point, toleranceFor(rule, point, past, series, options.tolerance));
  return range && { point, range };
}

/** `marks` only add to earlier years, and rule out a catch-up. `applyMarks` does the rest. */
export function evaluateAnomaly(
  rule: AnomalyRule,
  series: Series,
  options: AnomalyOptions,
  marks: readonly SegmentMark[] = [],
): Evaluation {
  const { growth, minPoints } = series;
  const current = pointOf(rule, series.current, options);
  const past = pastPoints(rule, series, options);
  if (past.length < minPoints) return skipped(stillLearning(series, past.length));
  if (!current) return skipped("There are no values to evaluate");
  if (growth && current.days !== median(sameWeekday(past, current).map(({ days }) => days)))
    return skipped("It was not measured at this time on the day before, so today's growth is unknown");

  const tolerance = toleranceFor(rule, current, past, series, options.tolerance);
  const range = expectedRange(past, current, tolerance);
  if (!range) return skipped("Still learning: it has seen no values on this day of the week", current.value);
  const evaluation = evaluateAgainstRange(rule, series, current, range);
  if (evaluation.status === "pass") return evaluation;
  // A load that was marked as expected was whole, so no later one makes up for it.
  const mayCatchUp = !marks.some((mark) => mark.value && isInForce(mark, series.past));
  if (!growth) {
    const markedDays = new Set(marks.map(({ span }) => options.featuresOf(span).day));
    const earlier = earlierDays(series.baseline)
      .flatMap((each) => pointOf(rule, each, options) ?? [])
      .map((point) => ({ ...point, isExpected: markedDays.has(point.day) }));
    const wider = earlier.length > 0 && expectedRange(past, current, tolerance, earlier);
    const widest = wider ? evaluateAgainstRange(rule, series, current, wider) : evaluation;
    if (widest.status === "pass") return widest;
    if (!rule.allowCatchUp || !mayCatchUp || !followsPrevious(series)) return widest;
    const backlog = backlogRange(range, past, tolerance, earlier);
    const caughtUp = evaluateAgainstRange(rule, series, current, backlog, "making up for missing rows");
    return caughtUp.status === "pass" ? caughtUp : widest;
  }

  // A load that comes an hour earlier or later than yesterday's would otherwise count twice, or not at all.
  const others = growth.others.map((counts) =>
    evaluateAgainstRange(rule, series, { ...current, value: metricValue(rule, counts) ?? 0 }, range),
  );
  const recovery = mayCatchUp && catchUpRange(current, past, tolerance);
  const recovered = recovery
    ? [evaluateAgainstRange(rule, series, current, recovery, "making up for the day before")]
    : [];
  return [...others, ...recovered].find(({ status }) => status === "pass") ?? evaluation;
}
