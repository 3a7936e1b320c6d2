import { isDeepStrictEqual } from "node:util";
import type { BusinessClock } from "../../../lib/time/business-time.ts";
import type { Series } from "../../measurement.ts";
import type { Evaluation } from "../../result.ts";
import type { DriftRule } from "../../rules/drift.ts";
import type { Observation } from "../model/baseline.ts";
import type { SegmentMark } from "../model/marks.ts";
import { distanceFor, evaluateDrift } from "./drift.ts";
import { AS_MARKED, type MarkRule } from "./marks.ts";
import { percent } from "./messages.ts";

/** What marks mean for a `drift` rule: a window may resemble the marked one. `evaluation` is the one without marks. */
export function driftMarkRule(
  rule: DriftRule,
  series: Series,
  clock: BusinessClock,
  evaluation: Evaluation,
): MarkRule {
  const { scale } = series.baseline.legend;
  const metric = distanceFor(rule, series, clock.timezone);
  const distanceTo = (mark: SegmentMark, { counts }: Observation): number =>
    mark.counts && isDeepStrictEqual(mark.scale, scale) ? metric.between(counts, mark.counts) : Infinity;
  const byHistory = (past: readonly Observation[], current: Observation): Evaluation =>
    evaluateDrift(rule, { ...series, past, current, minPoints: 1 }, clock, false);

  return {
    unusualValue: () => ({ counts: series.current.counts, scale }),

    evaluate(mark, past, position) {
      const { counts = {}, span } = mark;
      const distance = distanceTo(mark, series.current);
      const leeway = position === "filling" ? (byHistory(past, { span, counts }).value ?? 0) : 0;
      const noise = metric.samplingNoise(series.current.counts, counts);
      const limit = Math.min(1, Math.max(evaluation.expectedHigh ?? 0, noise) + leeway);
      if (distance > limit) return undefined;
      const expected = `at most ${percent(limit)}`;
      const message = `${percent(distance)} of rows have moved ${AS_MARKED}; expected ${expected}`;
      return { status: "pass", value: distance, expected, expectedLow: 0, expectedHigh: limit, message };
    },

    isBack(mark, past, current) {
      const { status, value } = byHistory(past, current);
      return status === "pass" && (value ?? 0) < distanceTo(mark, current);
    },
  };
}
