import { isDeepStrictEqual } from "node:util";
import type { Knex } from "knex";
import { recordLateDiagnoses } from "./diagnoses.ts";
import type { Check } from "../../checks/check.ts";
import {
  withoutSuperseded,
  recordOutcome,
  UnconfirmedError,
  UnmeasuredUpstreamError,
} from "../services/record-outcome.ts";
import { recordViewLineage } from "../services/view-lineage.ts";
import type { TargetKey } from "../../store/catalog/keys.ts";
import { lockTarget, type StoredTarget } from "../../store/catalog/targets.ts";
import { saveBaselines } from "../../store/history/baselines.ts";
import { recordColumns } from "../../store/history/columns.ts";
import { saveDiagnoses } from "../../store/history/diagnoses.ts";
import { loadMarks } from "../../store/history/marks.ts";
import { recordRun, type RunRecord, statusOf, type Trigger } from "../../store/history/record-run.ts";
import { recordSlo } from "../../store/slo/record-slo.ts";
import { markChecked } from "../../store/watches/watches.ts";
import type { Run } from "../../checks/run/run.ts";
import type { Monitored } from "../contract-sync/monitored.ts";
import { type Measured, measureTarget } from "./measure-target.ts";
import type { Runner } from "./runner.ts";
import { measureUpstream } from "./upstream-runs.ts";
import { SECOND } from "../../lib/time/units.ts";

export interface RunTask {
  readonly target: Omit<StoredTarget, "digest">;
  readonly trigger: Trigger;
  readonly scheduledFor: Date;
  /** The checks to run, or undefined where no run is needed any more. */
  readonly selectChecks: (monitored: Monitored, now: Date) => readonly Check[] | undefined;
  readonly signal?: AbortSignal;
  /** Set where it measures a possible cause for another run: the targets that are already seen to. */
  readonly covered?: readonly TargetKey[];
  /** Results upstream count as just measured from this time on. It is the start of a `run --once`. */
  readonly upstreamSince?: Date;
  /** Whether a finished run is discarded, because the caller will make it again. */
  readonly discards?: (run: Run) => boolean;
  /** Runs in the transaction that records the run, and rolls it back by rejecting. */
  readonly onCommit?: (trx: Knex.Transaction, runId: string) => Promise<void>;
}

export interface FinishedTask extends RunRecord {
  /** Set where a diagnosis is still querying the warehouse. It settles once that is recorded, and never rejects. */
  readonly diagnosing?: Promise<void>;
}

type Committed = { readonly runId: string } | "repeated" | "outdated";

/** Runs one contract on one server, and commits the results, incident changes and notifications together. */
export async function runTarget(runner: Runner, task: RunTask): Promise<FinishedTask | undefined> {
  const diagnoses: Promise<unknown>[] = [];
  const runUpstream = async (upstream: RunTask): Promise<void> => {
    const { diagnosing } = (await runTarget(runner, upstream)) ?? {};
    if (diagnosing) diagnoses.push(diagnosing);
  };
  let firstAttempt: Run | undefined;
  for (;;) {
    const unrecorded = new AbortController();
    const signal = AbortSignal.any([unrecorded.signal, ...(task.signal ? [task.signal] : [])]);
    const measured = await measureTarget(runner, { ...task, signal }, firstAttempt);
    if (!measured) return undefined;
    const { record } = measured;
    let outcome: Committed | undefined;
    try {
      if (task.discards?.(record.run)) return undefined;
      outcome = await commitAfterUpstream(runner, task, measured, runUpstream);
    } catch (error) {
      if (!(error instanceof UnconfirmedError)) throw error;
      firstAttempt = record.run;
    } finally {
      // The diagnosis of a run that is not recorded is of no use.
      if (typeof outcome !== "object" && record.run.lateDiagnoses) unrecorded.abort();
    }
    if (outcome === "repeated") return undefined;
    if (typeof outcome !== "object") continue;
    if (record.run.lateDiagnoses) diagnoses.push(recordLateDiagnoses(runner, record, outcome.runId));
    const diagnosing = diagnoses.length > 0 ? Promise.all(diagnoses).then(() => undefined) : undefined;
    return { ...logRun(runner, record), diagnosing };
  }
}

/** A new failure is committed only after what is upstream has been, so that it finds its root. */
async function commitAfterUpstream(
  runner: Runner,
  task: RunTask,
  measured: Measured,
  runUpstream: (task: RunTask) => Promise<void>,
): Promise<Committed> {
  const attempt = (canMeasureUpstream: boolean): Promise<Committed> =>
    runner.db.transaction((trx) => commit(trx, runner, task, measured, canMeasureUpstream));
  // A view's first run finds sources that the run downstream could not know of.
  const hasViews = measured.record.run.views?.some(({ dependencies }) => dependencies.length > 0) ?? false;
  try {
    return await attempt(!task.covered || hasViews);
  } catch (error) {
    if (!(error instanceof UnmeasuredUpstreamError)) throw error;
    const { targets, lineage } = error;
    const request = { targets, lineage, task, failedAt: measured.record.finishedAt };
    await measureUpstream(runner, request, runUpstream);
    return attempt(false);
  }
}

async function commit(
  trx: Knex.Transaction,
  { config, sendAlerts, now: clock }: Runner,
  task: RunTask,
  measured: Measured,
  canMeasureUpstream: boolean,
): Promise<Committed> {
  const { digest, coveredChange, monitored, record } = measured;
  const locked = await lockTarget(trx, record);
  // Results of a version that has just been replaced or removed would reopen what that change closed.
  if (locked?.digest !== digest) return "outdated";
  if (await wasMarkedMeanwhile(trx, measured)) return "outdated";
  const runId = await recordRun(trx, record);
  if (runId === undefined) return "repeated";
  if (coveredChange) await markChecked(trx, record, coveredChange);
  await saveBaselines(trx, record, runId);
  await recordColumns(trx, record, runId);
  await saveDiagnoses(trx, runId, record.run.results);
  await recordViewLineage(trx, record, monitored.tables, locked.hasViewEdges);
  await task.onCommit?.(trx, runId);
  await recordSlo(
    trx,
    locked,
    monitored,
    record,
    config.warehouses.get(record.warehouse)?.budget?.shortestInterval,
  );
  const { contract, checks } = monitored;
  const { server, warehouse, startedAt: now } = record;
  const run = await withoutSuperseded(trx, record, locked.sloState?.postedUntil);
  const willRecheck = task.trigger !== "once";
  if (run)
    await recordOutcome(trx, {
      config,
      contract,
      checks,
      server,
      warehouse,
      run,
      now,
      clock,
      sendAlerts,
      willRecheck,
      isAfterLoad: task.trigger === "load",
      canMeasureUpstream,
    });
  return { runId };
}

/** A failure that was measured before it was marked as expected would open its incident again. */
async function wasMarkedMeanwhile(
  trx: Knex.Transaction,
  { record, checks, marks }: Measured,
): Promise<boolean> {
  if (!record.run.results.some(({ status }) => status === "fail")) return false;
  return !isDeepStrictEqual(await loadMarks(trx, record, checks), marks);
}

function logRun({ logger }: Runner, record: RunRecord): RunRecord {
  const { contractId, version, server, trigger, run } = record;
  const fields = { contract: contractId, version, server, trigger, status: statusOf(run.results) };
  const seconds = (record.finishedAt.getTime() - record.startedAt.getTime()) / SECOND;
  logger.info({ ...fields, checks: run.results.length, queries: run.queries, seconds }, "Recorded a run");
  for (const note of run.notes ?? []) logger.warn({ contract: contractId, server }, note);
  return record;
}
