import { DateTime } from "luxon";
import { addCounts, type Observation } from "../model/baseline.ts";
import { acrossClockChange, hoursShifted } from "../model/clock-shift.ts";
import { type Distance, ORDERED, totalOf, UNORDERED } from "../model/distance.ts";
import { calendarFeaturesOf } from "../model/calendar-features.ts";
import { type Histogram, referenceOf, usualDistanceLimit } from "../model/reference-distribution.ts";
import { countOf } from "../../../lib/text/format.ts";
import type { BusinessClock } from "../../../lib/time/business-time.ts";
import type { Series } from "../../measurement.ts";
import type { Evaluation } from "../../result.ts";
import type { Sensitivity } from "../../rules/anomaly.ts";
import type { DriftRule } from "../../rules/drift.ts";
import { categoriesMoved, numbersMoved } from "./drift-message.ts";
import { percent, stillLearning, skipped } from "./messages.ts";

/** The share of rows that must have moved, however many there are. */
const MIN_EFFECT = { low: 0.3, medium: 0.15, high: 0.06 } satisfies Record<Sensitivity, number>;

export function distanceFor(
  { measure }: DriftRule,
  { baseline, past, current }: Series,
  zone: string,
): Distance {
  if (measure === "distribution") return baseline.legend.scale ? ORDERED : UNORDERED;
  const offsets = [...past, current].map(({ span }) => DateTime.fromJSDate(span.to, { zone }).offset);
  return new Set(offsets).size > 1 ? acrossClockChange : UNORDERED;
}

export function evaluateDrift(
  rule: DriftRule,
  series: Series,
  clock: BusinessClock,
  showsValues: boolean,
): Evaluation {
  const histogramOf = ({ span, counts }: Observation): Histogram => ({
    ...calendarFeaturesOf(span, clock),
    counts,
  });
  const past = series.past.filter(({ counts }) => totalOf(counts) > 0).map(histogramOf);
  if (past.length < series.minPoints) return skipped(stillLearning(series, past.length));
  const current = histogramOf(series.current);
  const { counts } = current;
  if (totalOf(counts) === 0) return skipped("There are no values to evaluate");

  const metric = distanceFor(rule, series, clock.timezone);
  const { usual, distance } = referenceOf(current, past, metric);
  const [samplingNoise, byHistory] = [metric.samplingNoise(counts, usual), usualDistanceLimit(past, metric)];
  if (samplingNoise >= 1) return skipped(`${countOf(totalOf(counts), "value")} can't show a distribution`);
  if (byHistory >= 1) return skipped("The values differ too much from day to day for any drift to show");

  // A busy period of ten hours that comes an hour early has moved only a tenth of its rows.
  const shift = rule.measure === "timeOfDay" ? hoursShifted(counts, usual) : undefined;
  const limit = Math.max(MIN_EFFECT[rule.sensitivity] / (shift ? 2 : 1), samplingNoise, byHistory);
  const isDrifting = distance > limit;
  const expected = `at most ${percent(limit)}`;
  const { scale, labels = {} } = series.baseline.legend;
  const whatMoved = (): string => {
    if (scale) return numbersMoved(counts, usual, showsValues ? scale : undefined);
    if (rule.measure === "distribution") return categoriesMoved(counts, usual, labels);
    if (!shift) return "The daily pattern has changed its shape";
    // The nearest windows lean towards the new pattern, and would make the shift seem smaller.
    const sameWeekday = past.filter(({ weekday }) => weekday === current.weekday).map((each) => each.counts);
    const named = hoursShifted(counts, addCounts(sameWeekday)) ?? shift;
    const hours = countOf(Math.abs(named), "hour");
    return `The daily pattern is ${hours} ${named < 0 ? "earlier" : "later"} than usual, as after a change of time zone`;
  };
  return {
    status: isDrifting ? "fail" : "pass",
    value: distance,
    expected,
    expectedLow: 0,
    expectedHigh: limit,
    message: `${isDrifting ? `${whatMoved()}. ` : ""}${percent(distance)} of rows have moved; expected ${expected}`,
  };
}
