import { isDeepStrictEqual } from "node:util";
import { spanOf } from "../../contract/window.ts";
import { SECOND } from "../../lib/time/units.ts";
import type { Check } from "../check.ts";
import { definitionOf } from "../definition.ts";
import { holds } from "../evaluate/threshold.ts";
import type { Measurement, ReconciledSide } from "../measurement.ts";
import { plan, type SourceFinder } from "../plan/plan.ts";
import type { Probe } from "../plan/probe.ts";
import type { CheckState, Evaluation, FailedWindow, Failure, Interval, SegmentResult } from "../result.ts";
import { allowsNoBadRows, ruleTypeOf, scopeOf } from "../rules/registry.ts";
import { segmentId } from "../segments/key.ts";
import { allSegmentsOf, asSkipped } from "../segments/summary.ts";
import { baselineOptionsOf } from "./baselines.ts";
import { measureCounterparts } from "./counterparts.ts";
import { evaluateOutcome } from "./evaluations.ts";
import { type CheckError, measure, type Measured } from "./measure.ts";
import type { RunRequest } from "./run.ts";
import type { RunSession } from "./session.ts";

/** A window that failed, to be measured again. */
interface LookBack {
  readonly original: Check;
  /** With the threshold under which it failed. */
  readonly check: Check;
  readonly window: FailedWindow;
}

/** The segments of an earlier failure that are skipped or have an error, and so may still be bad. */
function unmeasuredSegments(
  check: Check,
  evaluation: Evaluation,
  failure: Failure | undefined,
): SegmentResult[] {
  // An anomaly skips a small segment in every window in which it has rows, so it would never be repaired.
  if (!failure?.segments || (evaluation.window && ruleTypeOf(check.rule).usesBaseline)) return [];
  const failed = new Set(failure.segments);
  return [...allSegmentsOf(evaluation), ...(evaluation.skippedSegments ?? [])].filter(
    ({ key, status }) => status !== "fail" && failed.has(segmentId(key)),
  );
}

/** What to remember of a failure: all of its windows as one where that means the same, else the first and the last. */
function failureOf(
  check: Check,
  evaluation: Evaluation,
  { contract, server, checkStates, now }: RunRequest,
): Failure {
  const definition = definitionOf(check, contract, server.name);
  const threshold = "threshold" in check.rule ? check.rule.threshold : undefined;
  const stored = checkStates?.get(check.id)?.failure;
  const before = stored?.definition === definition ? stored : undefined;
  const { window, failingSegments = [] } = evaluation;
  const unmeasured = unmeasuredSegments(check, evaluation, before).map(({ key }) => segmentId(key));
  const segments = [...failingSegments, ...unmeasured].toSorted();
  const failure = { definition, ...(threshold && { threshold }), ...(segments.length > 0 && { segments }) };
  if (!window) return { ...failure, windows: [] };
  const earlier = before?.windows ?? [];
  if (earlier.some(({ from, to }) => from === window.from && to === window.to))
    return { ...failure, windows: earlier };
  const latest = { ...window, at: now.toISOString() };
  const [first] = earlier;
  if (!first) return { ...failure, windows: [latest] };
  return {
    ...failure,
    windows: allowsNoBadRows(check) ? [{ ...latest, ...hullOf([first, latest]) }] : [first, latest],
  };
}

function hullOf(intervals: readonly Interval[]): Interval {
  const times = intervals.flatMap(({ from, to }) => [from, to]).toSorted();
  return { from: times[0] ?? "", to: times.at(-1) ?? "" };
}

/** Whether the check passes only as it is written now, for all that is known. */
function isRedefined(
  check: Check,
  { value }: Evaluation,
  failure: Failure,
  { contract, server }: RunRequest,
): boolean {
  if (failure.definition !== definitionOf(check, contract, server.name)) return true;
  const { threshold } = failure;
  if (!threshold || ("threshold" in check.rule && isDeepStrictEqual(threshold, check.rule.threshold)))
    return false;
  // The value of a check by segment is a count of segments, which says nothing of the old threshold.
  return check.by !== undefined || value === null || !Number.isFinite(value) || !holds(threshold, value);
}

/** The windows that failed, and of which the present one says nothing. */
function lookBacksOf(original: Check, { window: present }: Evaluation, state: CheckState): LookBack[] {
  if (!present) return [];
  const { failure, failedWindow } = state;
  const { rule } = original;
  const threshold = failure?.threshold;
  const isCovered = ({ from, to }: Interval): boolean =>
    allowsNoBadRows(original)
      ? from >= present.from && to <= present.to
      : from === present.from && to === present.to;
  // Version 0.1.0 stored only the last window.
  const windows = failure?.windows ?? (failedWindow ? [{ ...failedWindow, at: failedWindow.to }] : []);
  return windows
    .filter((window) => !isCovered(window))
    .map((window) => {
      const check = { ...original, rule: threshold && "threshold" in rule ? { ...rule, threshold } : rule };
      return { original, check, window };
    });
}

/** Stands in for the other side of a reconciliation, which is measured later. */
function unmeasuredSide({ by }: Check): ReconciledSide {
  return by
    ? { kind: "segments", segments: [], basis: "", windowSeconds: 0 }
    : { kind: "aggregate", digits: null };
}

function planLookBack({ check, window }: LookBack, find: SourceFinder, request: RunRequest): Probe {
  const { contract } = request;
  const setting = contract.objects.find(({ name }) => name === check.object)?.window;
  const [at, to] = [new Date(window.at), new Date(window.to)];
  // A baseline is read as of a run. Other rules read just the interval, which then has no tail.
  const then =
    setting && ruleTypeOf(check.rule).usesBaseline
      ? { now: at, span: spanOf(setting, contract.settings.timezone, at) }
      : {
          now: new Date(to.getTime() + (setting?.lag ?? 0) * SECOND),
          span: { from: new Date(window.from), to },
        };
  return plan(check, (object) => ({ ...find(object), ...then }), {
    baseline: baselineOptionsOf(check, request),
    counterpart: unmeasuredSide(check),
  });
}

async function withCounterpart(
  outcome: Measured | CheckError,
  { check, window }: LookBack,
  request: RunRequest,
  session: RunSession,
): Promise<Measured | CheckError> {
  if (outcome instanceof Error || !("other" in outcome.measurement)) return outcome;
  // Two runs that each held one session and waited for the other would deadlock.
  await session.close();
  const { values } = await measureCounterparts({ ...request, checks: [check], now: new Date(window.at) });
  const other = values.get(check) ?? unmeasuredSide(check);
  if (other instanceof Error) return other;
  // Both sides are of one check, and so of one kind.
  return { ...outcome, measurement: { ...outcome.measurement, other } as Measurement };
}

/**
 * A check passes again when the data is repaired, but also when the bad data only leaves the window, or the contract
 * is changed. So a failure is remembered, and the first pass after it is compared with that and measures its windows
 * again. A window that does not pass has aged out, also where it can't be measured. While a segment that failed is
 * skipped, so is its check. It may close the session.
 */
export async function noteAgedOut(
  evaluations: Map<Check, Evaluation>,
  find: SourceFinder,
  request: RunRequest,
  session: RunSession,
): Promise<void> {
  const lookBacks = new Map<Check, LookBack>();
  for (const [check, evaluation] of evaluations) {
    const before = request.checkStates?.get(check.id) ?? {};
    const { status, state, window } = evaluation;
    if (status === "fail") {
      // A 0.1.0 replica reads only `failedWindow`.
      const failedWindow = scopeOf(check.rule) === "aggregate" ? undefined : window;
      const failure = failureOf(check, evaluation, request);
      evaluations.set(check, { ...evaluation, state: { ...state, failedWindow, failure } });
    } else if (status === "pass" && (before.failure ?? before.failedWindow)) {
      const isChanged = before.failure && isRedefined(check, evaluation, before.failure, request);
      const skipped = isChanged ? [] : unmeasuredSegments(check, evaluation, before.failure);
      if (skipped.length > 0) {
        // The pass that comes later must still be able to tell whether an unusual day has aged out.
        const kept = { ...state, unusualGrowth: before.unusualGrowth };
        evaluations.set(check, { ...asSkipped(evaluation, skipped), agedOut: undefined, state: kept });
        continue;
      }
      evaluations.set(check, {
        ...evaluation,
        ...(isChanged && { redefined: true, agedOut: undefined }),
        state: { ...state, failedWindow: undefined, failure: undefined },
      });
      if (!isChanged)
        for (const each of lookBacksOf(check, evaluation, before)) lookBacks.set(each.check, each);
    }
  }

  const probeOf = (check: Check): Probe => planLookBack(lookBacks.get(check) as LookBack, find, request);
  for (const [check, own] of await measure([...lookBacks.keys()], probeOf, session)) {
    const lookBack = lookBacks.get(check) as LookBack;
    const outcome = await withCounterpart(own, lookBack, request, session);
    const present = evaluations.get(lookBack.original);
    const then = await evaluateOutcome(check, outcome, request);
    const failure = request.checkStates?.get(check.id)?.failure;
    if (!present || (then.status === "pass" && unmeasuredSegments(check, then, failure).length === 0))
      continue;
    const agedOut = hullOf([present.agedOut ?? lookBack.window, lookBack.window]);
    evaluations.set(lookBack.original, { ...present, agedOut });
  }
}
