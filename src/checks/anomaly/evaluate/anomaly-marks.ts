import type { Series } from "../../measurement.ts";
import type { AnomalyRule } from "../../rules/anomaly.ts";
import type { Observation } from "../model/baseline.ts";
import type { ExpectedRange } from "../model/expected-range.ts";
import type { SegmentMark } from "../model/marks.ts";
import { type AnomalyOptions, evaluateAnomaly, forecastOf, metricValue } from "./anomaly.ts";
import { evaluateAgainstRange } from "./anomaly-message.ts";
import { applyMarks, AS_MARKED, type MarkedEvaluation, type MarkRule } from "./marks.ts";

export function evaluateMarkedAnomaly(
  rule: AnomalyRule,
  series: Series,
  options: AnomalyOptions,
  marks: readonly SegmentMark[],
): MarkedEvaluation {
  const evaluation = evaluateAnomaly(rule, series, options, marks);
  return applyMarks(evaluation, series, marks, anomalyMarkRule(rule, series, options));
}

/** What marks mean for an `anomaly` rule: a second expected range, from the history moved to the marked level. */
export function anomalyMarkRule(rule: AnomalyRule, series: Series, options: AnomalyOptions): MarkRule {
  const { measure } = rule;
  const { isOfSegment, minAmount } = options.tolerance;
  const isTotal = measure !== "mean" && measure !== "nullRate";
  const isEmpty = (value: number | undefined): boolean => value === undefined || (isTotal && value === 0);
  const valueOf = ({ counts }: Observation): number | undefined => metricValue(rule, counts);

  /** From a value at the old level to one at the marked level. */
  const moverOf =
    ({ value = 0, usual = value }: SegmentMark) =>
    (old: number): number =>
      measure !== "nullRate" && value * usual > 0 ? (old * value) / usual : old + value - usual;

  return {
    unusualValue: () => ({
      value: valueOf(series.current),
      usual: forecastOf(rule, series, options)?.range.usual,
    }),

    // A segment may be gone for good, but a table that stays empty has stopped loading.
    isOpenEnded: ({ value }) => isOfSegment === true && isEmpty(value),

    evaluate(mark, past, position) {
      if (isEmpty(mark.value)) {
        if (position === "later" && !isOfSegment) return undefined;
        if (isEmpty(valueOf(series.current)))
          return {
            status: "pass",
            value: 0,
            expected: null,
            message: "It is empty, which was marked as expected",
          };
        if (position === "later" || !isTotal) return undefined;
      }
      const move = moverOf(mark);
      const forecast = (by?: typeof move): ReturnType<typeof forecastOf> =>
        forecastOf(rule, { ...series, past }, options, by);
      const moved = forecast(move);
      if (!moved) return undefined;
      const { point } = moved;
      // However wide the range, a mark of some rows does not allow none.
      if (isEmpty(point.value)) return undefined;
      if (position === "later") return evaluateAgainstRange(rule, series, point, moved.range, AS_MARKED);

      const further = position === "filling" ? forecast((old) => move(move(old))) : undefined;
      const { value = 0 } = mark;
      const ranges = [{ low: value, high: value }, moved.range, forecast()?.range, further?.range];
      return evaluateAgainstRange(rule, series, point, hullOf(ranges), AS_MARKED);
    },

    isBack(mark, past, current) {
      if (isEmpty(mark.value)) return !isEmpty(valueOf(current));
      const { point, range } = forecastOf(rule, { ...series, past, current }, options) ?? {};
      if (!point || !range || evaluateAgainstRange(rule, series, point, range).status !== "pass")
        return false;
      const [old, marked] = [range.usual, moverOf(mark)(range.usual)];
      // A holiday, or a weekday with next to no rows, looks the same at either level.
      if (point.isHoliday || Math.abs(marked - old) <= minAmount) return false;
      return Math.abs(point.value - old) < Math.abs(point.value - marked);
    },
  };
}

function hullOf(ranges: readonly (ExpectedRange | undefined)[]): ExpectedRange {
  const bounds = ranges.flatMap((range) => (range ? [range.low, range.high] : []));
  return { low: Math.min(...bounds), high: Math.max(...bounds) };
}
