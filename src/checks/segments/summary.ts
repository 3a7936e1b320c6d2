import { nonEmpty } from "../../lib/collections.ts";
import { compareText } from "../../lib/text/compare.ts";
import { countOf, formatNumber } from "../../lib/text/format.ts";
import type { PlanError } from "../plan/plan-error.ts";
import type { Evaluation, SegmentResult, Status } from "../result.ts";
import { describeSegment, type SegmentKey, segmentId } from "./key.ts";

export interface EvaluatedSegment extends Evaluation {
  readonly key: SegmentKey;
}

/** The most that a result lists, that its message describes, and that a report or an alert does. */
export const MAX_LISTED_SEGMENTS = 100;
const SEGMENTS_IN_MESSAGE = 3;
const SEGMENTS_IN_REPORT = 10;

const NO_FAILING_SEGMENT = "no failing segment";

/**
 * How far a value is from what was expected. Segments differ in size, so a bound of their own counts by its share
 * first: one that has lost all of its 200 rows is worse than one that has lost 300 of 3,000.
 */
function excessOf({ value, expectedLow, expectedHigh }: Evaluation, limits: readonly number[]): number[] {
  if (value === null) return [Infinity, Infinity];
  const bound = value < (expectedLow ?? -Infinity) ? expectedLow : expectedHigh;
  // An anomaly has no range for a segment that is gone.
  if (bound === undefined && limits.length === 0) return [Infinity, Infinity];
  if (bound === undefined) return [0, Math.min(...limits.map((limit) => Math.abs(value - limit)))];
  const distance = Math.abs(value - bound);
  return [distance / Math.max(Math.abs(value), Math.abs(bound)), distance];
}

function worstFirst(segments: readonly EvaluatedSegment[], limits: readonly number[]): EvaluatedSegment[] {
  return segments
    .map((segment) => ({ segment, excess: excessOf(segment, limits), name: JSON.stringify(segment.key) }))
    .toSorted(
      (a, b) =>
        b.excess.map((each, index) => each - (a.excess[index] ?? 0)).find(Boolean) ??
        compareText(a.name, b.name),
    )
    .map(({ segment }) => segment);
}

function toResult(segment: EvaluatedSegment): SegmentResult {
  const { key, status, value, expected, expectedLow, expectedHigh, message } = segment;
  return { key, status, value, expected, expectedLow, expectedHigh, message };
}

/** `country = MX: 0 rows; expected at least 100`. */
export function describeSegmentResult({ key, message }: Pick<SegmentResult, "key" | "message">): string {
  return `${describeSegment(key)}: ${message.replace(/\.$/, "")}`;
}

/** Every segment that fails or has an error, whether or not the result lists it. */
export function allSegmentsOf({ segments = [], unlistedSegments = [] }: Evaluation): SegmentResult[] {
  return [...segments, ...unlistedSegments];
}

/** The segments that a result's message only counts, for a report that has room for more. */
export function furtherSegments({
  status,
  segments = [],
}: Pick<Evaluation, "status" | "segments">): string[] {
  const own = segments.filter((segment) => segment.status === status);
  return own.slice(SEGMENTS_IN_MESSAGE, SEGMENTS_IN_REPORT).map(describeSegmentResult);
}

/** A failure's message without the segments that it describes, to go above a list of them all. */
export function withoutSegmentList(
  message: string,
  segments: readonly Pick<SegmentResult, "status" | "message">[],
): string {
  // The store keeps a key's columns in another order, so a segment is found by its own message.
  let rest = message;
  for (const segment of segments.filter(({ status }) => status === "fail").slice(0, SEGMENTS_IN_MESSAGE)) {
    const text = `: ${segment.message.replace(/\.$/, "")}`;
    if (!rest.includes(text)) return message;
    rest = rest.slice(rest.indexOf(text) + text.length);
  }
  return rest === message ? message : message.split(". ")[0] + rest.replace(/^\. And [\d,]+ more/, "");
}

function describeSome(segments: readonly SegmentResult[], limit: number): string[] {
  const others = segments.length - limit;
  return [
    ...segments.slice(0, limit).map(describeSegmentResult),
    ...(others > 0 ? [`And ${formatNumber(others)} more`] : []),
  ];
}

/** For a segment whose values could not be read. */
export function unevaluated({ status, message }: PlanError): Evaluation {
  return { status, value: null, expected: null, message };
}

/** A check with no segment at all has the status of its rule on no rows. */
export function withoutSegments({ status, expected, message }: Evaluation): Evaluation {
  return { status, value: status === "pass" ? 0 : null, expected, message, segments: [] };
}

/** For a check that would pass, but for these segments that failed and are skipped now. */
export function asSkipped(evaluation: Evaluation, segments: readonly SegmentResult[]): Evaluation {
  const count = countOf(segments.length, "segment that failed is", "segments that failed are");
  const message = [`${count} skipped`, ...describeSome(segments, SEGMENTS_IN_MESSAGE)].join(". ");
  return { ...evaluation, status: "skipped", value: null, message };
}

/** One evaluation for a check, from those of its segments. `limits` are the numbers in the rule's threshold. */
export function summarize(segments: readonly EvaluatedSegment[], limits: readonly number[] = []): Evaluation {
  const having = (status: Status): EvaluatedSegment[] =>
    worstFirst(
      segments.filter((segment) => segment.status === status),
      status === "fail" ? limits : [],
    );
  const [failing, errors, skipped] = [having("fail"), having("error"), having("skipped")];
  const passing = segments.filter(({ status }) => status === "pass");
  const share = ({ length }: readonly unknown[], singular: string, plural: string): string =>
    `${formatNumber(length)} of ${countOf(segments.length, "segment")} ${length === 1 ? singular : plural}`;
  const results = [...failing, ...errors].map(toResult);
  const conclude = (status: Status, sentences: readonly string[]): Evaluation => ({
    status,
    value: status === "pass" || status === "fail" ? failing.length : null,
    expected: NO_FAILING_SEGMENT,
    message: sentences.join(". "),
    segments: results.slice(0, MAX_LISTED_SEGMENTS),
    unlistedSegments: nonEmpty(results.slice(MAX_LISTED_SEGMENTS)),
    skippedSegments: nonEmpty(skipped.map(toResult)),
    approximate: segments.find(({ approximate }) => approximate)?.approximate,
  });
  const unmeasured = errors.length === 0 ? [] : [share(errors, "can't be checked", "can't be checked")];

  if (failing.length > 0) {
    const sentences = [share(failing, "fails", "fail"), ...describeSome(failing, SEGMENTS_IN_MESSAGE)];
    return {
      ...conclude("fail", [...sentences, ...unmeasured]),
      failingSegments: failing.map(({ key }) => segmentId(key)),
    };
  }
  if (errors.length > 0)
    return conclude("error", [...unmeasured, ...describeSome(errors, SEGMENTS_IN_MESSAGE)]);
  const skips =
    skipped.length === 0
      ? []
      : [share(skipped, "is skipped", "are skipped"), ...describeSome(skipped, 1).slice(0, 1)];
  if (passing.length === 0) return conclude("skipped", skips);
  const [next] = passing
    .filter(({ breachesAt }) => breachesAt !== undefined)
    .toSorted((a, b) => compareText(a.breachesAt ?? "", b.breachesAt ?? ""));
  const due = next ? [`The first that needs new data is ${describeSegmentResult(next)}`] : [];
  return {
    ...conclude("pass", [share(passing, "passes", "pass"), ...due, ...skips]),
    breachesAt: next?.breachesAt,
  };
}
