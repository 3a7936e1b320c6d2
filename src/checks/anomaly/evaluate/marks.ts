import type { Series } from "../../measurement.ts";
import type { CheckState, Evaluation } from "../../result.ts";
import type { EvaluationContext } from "../../rules/rule-type.ts";
import type { Observation } from "../model/baseline.ts";
import { markFinder, type SegmentMark, type UnusualValue, WHOLE_TABLE } from "../model/marks.ts";
import { LEVEL_POINTS } from "../model/seasonal-model.ts";

/**
 * Where the current window is. A rolling one takes a change in bit by bit, so it may have been marked halfway: it is
 * `filling` while it still holds time from before the first failure. `overlapping` is any other that shares time with the
 * marked one, or is that one.
 */
export type Position = "filling" | "overlapping" | "later";

/** What a mark means for one kind of rule. */
export interface MarkRule {
  /** What to remember of a failure, in case it is marked. */
  unusualValue(): UnusualValue;
  /** The current window's evaluation by a mark. `before` is the history up to the marked window. */
  evaluate(mark: SegmentMark, before: readonly Observation[], position: Position): Evaluation | undefined;
  /** Whether a window is back at the level from before the mark. */
  isBack(mark: SegmentMark, before: readonly Observation[], window: Observation): boolean;
  /** Whether a mark lasts however many windows follow it. Others end once the model has had time to learn their level. */
  isOpenEnded?(mark: SegmentMark): boolean;
}

export interface MarkedEvaluation {
  readonly evaluation: Evaluation;
  /** Set on a failure. */
  readonly unusual?: UnusualValue;
  /** The id of the latest mark that this window has ended. */
  readonly endedMark?: number;
}

export const AS_MARKED = "since it was marked as expected";

/** The share of a window by which a run may start earlier than the one before it did. */
const JITTER = 1 / 48;

function positionOf({ span }: Observation, { span: marked, failingSince }: SegmentMark): Position {
  if (span.from >= marked.to) return "later";
  const jitter = JITTER * (span.to.getTime() - span.from.getTime());
  const isFilling = span.to > marked.to && span.from.getTime() + jitter < failingSince.getTime();
  return isFilling ? "filling" : "overlapping";
}

/** Whether a mark's level is still allowed: no run has seen the old one, and the model has not had time to learn it. */
export function isInForce(mark: SegmentMark, past: readonly Observation[]): boolean {
  return !mark.hasEnded && past.filter(({ span }) => span.from >= mark.span.to).length < LEVEL_POINTS;
}

/**
 * Lets a failure pass that is like a marked one. Nobody need say whether the change will last, because the next
 * windows show it: the marked level stays allowed until one of them is back at the old level.
 */
export function applyMarks(
  evaluation: Evaluation,
  { current, past }: Series,
  marks: readonly SegmentMark[],
  rule: MarkRule,
): MarkedEvaluation {
  for (const mark of marks) {
    const before = past.filter(({ span }) => span.to <= mark.span.from);
    const since = past.filter(({ span }) => span.from >= mark.span.to);
    const isOpen = isInForce(mark, past) || (!mark.hasEnded && rule.isOpenEnded?.(mark) === true);
    if (evaluation.status !== "fail") {
      // Recorded, because the history of a short window has only those at its own time of day.
      if (isOpen && rule.isBack(mark, before, current)) return { evaluation, endedMark: mark.id };
      continue;
    }
    const position = positionOf(current, mark);
    if (position === "later" && (!isOpen || since.some((each) => rule.isBack(mark, before, each)))) continue;
    const marked = rule.evaluate(mark, before, position);
    if (marked?.status === "pass") return { evaluation: marked };
  }
  return evaluation.status === "fail" ? { evaluation, unusual: rule.unusualValue() } : { evaluation };
}

/** What a check must remember for marks, from the evaluation of each segment by its id. */
export function markState(
  evaluations: ReadonlyMap<string, MarkedEvaluation>,
  { baseline, current }: Series,
  before?: CheckState,
): Pick<CheckState, "anomaly" | "endedMarks"> {
  const values = [...evaluations].flatMap(([id, { unusual }]) => (unusual ? [[id, unusual] as const] : []));
  const ended = [...evaluations].flatMap(([id, { endedMark }]) =>
    endedMark === undefined ? [] : [[id, endedMark] as const],
  );
  const window = { from: current.span.from.toISOString(), to: current.span.to.toISOString() };
  const { basis } = baseline;
  const failingSince = (before?.anomaly?.basis === basis && before.anomaly.failingSince) || window.to;
  return {
    anomaly:
      values.length > 0 ? { basis, window, failingSince, values: Object.fromEntries(values) } : undefined,
    ...(ended.length > 0 && { endedMarks: { ...before?.endedMarks, ...Object.fromEntries(ended) } }),
  };
}

/** Evaluates a check that has no segments with its marks, and adds what it must remember for them. */
export function evaluateWholeTable(
  series: Series,
  { marks, state }: EvaluationContext,
  evaluate: (marks: readonly SegmentMark[]) => MarkedEvaluation,
): Evaluation {
  const marked = evaluate(markFinder(series, marks, state)(WHOLE_TABLE));
  return { ...marked.evaluation, state: markState(new Map([[WHOLE_TABLE, marked]]), series, state) };
}
