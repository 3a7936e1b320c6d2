import { setTimeout as sleep } from "node:timers/promises";

import { groupBy, nonEmpty } from "../../lib/collections.ts";
import { messageOf } from "../../lib/errors.ts";
import type { Check } from "../check.ts";
import type { Diagnosis } from "../diagnosis/diagnosis.ts";
import { isDiagnosable } from "../diagnosis/subject.ts";
import type { Evaluation } from "../result.ts";
import { diagnoseTable, omissionByCount, type Undiagnosed } from "./diagnose-table.ts";
import type { CheckError, Measured } from "./measure.ts";
import type { Diagnoses, Run, RunRequest } from "./run.ts";
import type { RunSession } from "./session.ts";

/** The failures that have just begun. Each is marked in its check's state, so that it is paid for only once. */
export function takeUndiagnosed(
  evaluations: Map<Check, Evaluation>,
  outcomes: ReadonlyMap<Check, Measured | CheckError>,
  { diagnose, checkStates }: RunRequest,
): Undiagnosed[] {
  if (!diagnose) return [];
  return [...evaluations].flatMap(([check, evaluation]) => {
    const outcome = outcomes.get(check);
    if (!outcome || outcome instanceof Error || !isDiagnosable(check, outcome.probe)) return [];
    // A waived failure is known already, and is diagnosed when its waiver no longer covers it.
    const isFailing = evaluation.status === "fail" && !evaluation.waiver;
    const wasDiagnosed = checkStates?.get(check.id)?.diagnosed;
    // A failure that begins with one row keeps its try until there are more.
    const diagnosed = (isFailing && (wasDiagnosed ?? !omissionByCount(outcome.measurement))) || undefined;
    evaluations.set(check, { ...evaluation, state: { ...evaluation.state, diagnosed } });
    return isFailing && !wasDiagnosed ? { ...outcome, check, evaluation } : [];
  });
}

/**
 * Adds diagnoses to a run. Those that take longer than the request will wait are in its `lateDiagnoses`, which then
 * closes the session.
 */
export async function withDiagnoses(
  run: Run,
  failures: readonly Undiagnosed[],
  request: RunRequest,
  session: RunSession,
): Promise<Run> {
  if (failures.length === 0 || run.outage) return run;
  let found = new Map<string, Diagnosis>();
  let notes: string[] = [];
  let spent = costOf(session);
  /** What was found and spent since the last call. */
  const take = (): Diagnoses => {
    const [before, taken] = [spent, { byCheck: found, notes }];
    [found, notes, spent] = [new Map<string, Diagnosis>(), [], costOf(session)];
    const bytesScanned = spent.bytesScanned && spent.bytesScanned - (before.bytesScanned ?? 0);
    const querySeconds = spent.querySeconds - before.querySeconds;
    return { ...taken, queries: spent.queries - before.queries, bytesScanned, querySeconds };
  };
  const finished = (async (): Promise<true> => {
    for (const [object, own] of groupBy(failures, ({ check }) => check.object)) {
      try {
        for (const [check, diagnosis] of await diagnoseTable(own, request, session))
          found.set(check, diagnosis);
      } catch (error) {
        // No failure of a diagnosis may cost a result, or its alert.
        notes.push(`${object} could not be diagnosed. ${messageOf(error)}`);
      }
    }
    return true;
  })();

  const isFinished = await withinTime(finished, request.diagnose?.waitMs);
  request.signal?.throwIfAborted();
  const diagnosed = addDiagnoses(run, take());
  return isFinished
    ? diagnosed
    : { ...diagnosed, lateDiagnoses: finished.then(() => session.close()).then(take) };
}

function costOf({ queries, bytesScanned, querySeconds }: RunSession): Omit<Diagnoses, "byCheck" | "notes"> {
  return { queries, bytesScanned, querySeconds };
}

async function withinTime<T>(work: Promise<T>, ms: number | undefined): Promise<T | undefined> {
  if (ms === undefined) return work;
  const timer = new AbortController();
  return Promise.race([work, sleep(ms, undefined, { signal: timer.signal })]).finally(() => timer.abort());
}

function addDiagnoses(run: Run, { byCheck, notes, queries, bytesScanned, querySeconds }: Diagnoses): Run {
  return {
    ...run,
    results: run.results.map((result) => {
      const diagnosis = byCheck.get(result.check);
      return diagnosis ? { ...result, diagnosis } : result;
    }),
    notes: nonEmpty([...(run.notes ?? []), ...notes]),
    queries: run.queries + queries,
    bytesScanned: bytesScanned === undefined ? run.bytesScanned : (run.bytesScanned ?? 0) + bytesScanned,
    querySeconds: (run.querySeconds ?? 0) + querySeconds,
  };
}
