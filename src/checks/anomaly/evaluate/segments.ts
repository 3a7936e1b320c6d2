import { setImmediate } from "node:timers/promises";
import type { Span } from "../../../contract/window.ts";
import { groupBy } from "../../../lib/collections.ts";
import { countOf } from "../../../lib/text/format.ts";
import type { Series } from "../../measurement.ts";
import type { Evaluation } from "../../result.ts";
import type { AnomalyRule } from "../../rules/anomaly.ts";
import type { EvaluationContext } from "../../rules/rule-type.ts";
import { type EvaluatedSegment, summarize, withoutSegments } from "../../segments/summary.ts";
import type { BucketCounts, Observation } from "../model/baseline.ts";
import { type CalendarFeatures, calendarFeaturesOf } from "../model/calendar-features.ts";
import { markFinder, type SegmentMark, WHOLE_TABLE } from "../model/marks.ts";
import { segmentsIn, splitSeries } from "../model/segments.ts";
import { isSurelyMissing, type SegmentSize, segmentTolerance, sizeOf } from "../model/segment-tolerance.ts";
import { sum } from "../model/statistics.ts";
import { SMALL_COUNT } from "../model/tolerance.ts";
import { type AnomalyOptions, anomalyOptionsOf, evaluateAnomaly } from "./anomaly.ts";
import { anomalyMarkRule, evaluateMarkedAnomaly } from "./anomaly-marks.ts";
import { applyMarks, type MarkedEvaluation, markState } from "./marks.ts";
import { skipped } from "./messages.ts";

/** A segment takes a millisecond or two. */
const SEGMENTS_BETWEEN_PAUSES = 20;

/** What is the same for all of a check's segments. */
interface Shared {
  readonly segments: number;
  readonly featuresOf: (span: Span) => CalendarFeatures;
  /** The windows in which the whole table had no rows, though it usually has on that weekday. */
  readonly outages: ReadonlySet<Span>;
}

/** Of a mean or a sum, these are the rows that have a value. */
function rowsIn({ rows, distinct }: BucketCounts): number {
  return rows ?? distinct ?? 0;
}

function missing({ measure }: AnomalyRule, { usual }: SegmentSize, isGrowth: boolean): Evaluation {
  const noun = {
    rowCount: "row",
    nullRate: "row",
    distinctCount: "distinct value",
    mean: "value",
    sum: "value",
  };
  const counted = `${isGrowth ? "new " : ""}${noun[measure]}`;
  const expected = `about ${countOf(Math.round(usual), counted)}`;
  const isCount = measure === "rowCount" || measure === "distinctCount";
  return {
    status: "fail",
    value: isCount || measure === "sum" ? 0 : null,
    expected,
    ...(isCount && { expectedLow: 1 }),
    message: `${countOf(0, counted)}; expected ${expected}`,
  };
}

function evaluateSegment(
  rule: AnomalyRule,
  series: Series,
  { segments, featuresOf, outages }: Shared,
  marks: readonly SegmentMark[],
): MarkedEvaluation {
  const size = sizeOf(
    series.past
      .filter(({ span }) => !outages.has(span))
      .map(({ span, counts }) => ({ value: rowsIn(counts), ...featuresOf(span) })),
    featuresOf(series.current.span),
  );
  const options = { tolerance: segmentTolerance(rule, size, segments), featuresOf };
  const evaluation = evaluateBySize(rule, series, options, size, segments);
  return applyMarks(evaluation, series, marks, anomalyMarkRule(rule, series, options));
}

/** As for a table, except where the segment is empty or too small. */
function evaluateBySize(
  rule: AnomalyRule,
  series: Series,
  options: AnomalyOptions,
  size: SegmentSize,
  segments: number,
): Evaluation {
  const { measure, direction } = rule;
  const { current, past, growth, minPoints } = series;
  const { tolerance, featuresOf } = options;
  const today = featuresOf(current.span);
  const evaluation = evaluateAnomaly(rule, series, options);
  if (past.length < minPoints) return evaluation;

  // A range for so many segments may reach down to 0, so a segment with no rows has a test of its own.
  // Without a window, its load may only have come an hour earlier than the day before's.
  const isEmpty = [current.counts, ...(growth?.others ?? [])].every((counts) => rowsIn(counts) === 0);
  const isTotal = measure !== "mean" && measure !== "nullRate";
  if (isEmpty && !today.isHoliday && !(isTotal && direction === "up")) {
    if (isSurelyMissing(size, tolerance, segments))
      return evaluation.status === "fail" ? evaluation : missing(rule, size, growth !== undefined);
    // A whole table's sum may change with no new rows.
    if (evaluation.status === "fail" && (!growth || measure !== "sum"))
      return {
        status: "pass",
        value: 0,
        expected: null,
        message: "It has no rows, which is not unusual for it",
      };
  }
  const isTooSmall = (measure === "mean" || measure === "sum") && !growth && size.usual < SMALL_COUNT;
  return isTooSmall
    ? skipped(`It usually has fewer than ${SMALL_COUNT} values, too few for a steady ${measure}`)
    : evaluation;
}

function outagesIn(past: readonly Observation[], featuresOf: Shared["featuresOf"]): Set<Span> {
  const weekdays = [...groupBy(past, ({ span }) => featuresOf(span).weekday).values()];
  return new Set(
    weekdays.flatMap((windows) => {
      const empty = windows.filter(({ counts }) => Object.keys(counts).length === 0);
      return empty.length < windows.length / 2 ? empty.map(({ span }) => span) : [];
    }),
  );
}

/** The rows of all segments together. */
function totalRows(series: Series): Series {
  const total = (counts: BucketCounts): BucketCounts => {
    const rows = sum(
      Object.entries(counts).flatMap(([name, count]) => (/:(rows|distinct)$/.test(name) ? count : [])),
    );
    return Object.keys(counts).length === 0 ? {} : { rows };
  };
  const observe = ({ span, counts }: Observation): Observation => ({ span, counts: total(counts) });
  const { current, past, growth } = series;
  return {
    ...series,
    current: observe(current),
    past: past.map(observe),
    growth: growth && { size: total(growth.size), others: growth.others.map(total) },
  };
}

/**
 * Evaluates each segment against its own history, with a tolerance that allows for how many there are. Thousands take
 * seconds, so it pauses for the daemon to answer its probes and renew its leases.
 */
export async function evaluateAnomalyBySegment(
  rule: AnomalyRule,
  series: Series,
  { clock, marks, state }: Pick<EvaluationContext, "clock" | "marks" | "state">,
): Promise<Evaluation> {
  const { current, past, segments: keys = {} } = series;
  const seriesOf = await splitSeries(series);
  const ids = [...segmentsIn([current, ...past].map(({ counts }) => counts))];
  const features = new Map([current, ...past].map(({ span }) => [span, calendarFeaturesOf(span, clock)]));
  const featuresOf: Shared["featuresOf"] = (span) => features.get(span) ?? calendarFeaturesOf(span, clock);
  const shared = { segments: ids.length, featuresOf, outages: outagesIn(past, featuresOf) };
  const segments: EvaluatedSegment[] = [];
  const marksOf = markFinder(series, marks, state);
  const evaluated = new Map<string, MarkedEvaluation>();
  const withState = (evaluation: Evaluation): Evaluation => ({
    ...evaluation,
    state: markState(evaluated, series, state),
  });
  for (const id of ids) {
    const own = evaluateSegment(rule, seriesOf(id), shared, marksOf(id));
    evaluated.set(id, own);
    segments.push({ key: keys[id] ?? {}, ...own.evaluation });
    if (segments.length % SEGMENTS_BETWEEN_PAUSES === 0) await setImmediate();
  }
  const summary = segments.length > 0 ? summarize(segments) : undefined;
  if (summary && Object.keys(current.counts).length > 0) return withState(summary);

  // Each segment may be too small to be missed, but not all of them at once.
  const rowCount = { ...rule, measure: "rowCount" } as const;
  const options = anomalyOptionsOf(rowCount, clock);
  const whole = evaluateMarkedAnomaly(rowCount, totalRows(series), options, marksOf(WHOLE_TABLE));
  evaluated.set(WHOLE_TABLE, whole);
  const isWholeNeeded = !summary || (summary.status !== "fail" && whole.evaluation.status === "fail");
  return withState(isWholeNeeded ? withoutSegments(whole.evaluation) : summary);
}
