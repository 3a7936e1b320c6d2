import { isDeepStrictEqual } from "node:util";
import type { Knex } from "knex";
import { dailyBudget } from "./daily-budget.ts";
import { DIAGNOSE, recordLateDiagnoses, redactedDiagnosis } from "./diagnoses.ts";
import type { Check } from "../../checks/check.ts";
import type { Result } from "../../checks/result.ts";
import { counterpartOf } from "../../config/targets.ts";
import { pathName } from "../../contract/property-path.ts";
import {
  withoutSuperseded,
  recordOutcome,
  UnconfirmedError,
  UnmeasuredUpstreamError,
} from "../services/record-outcome.ts";
import { recordViewLineage } from "../services/view-lineage.ts";
import { type BaselineStore, baselineStoreOf } from "../../checks/anomaly/model/baseline-store.ts";
import { messageOf } from "../../lib/errors.ts";
import type { TargetKey } from "../../store/catalog/keys.ts";
import { lockTarget, type StoredTarget, loadTarget } from "../../store/catalog/targets.ts";
import { loadBaselines, saveBaselines } from "../../store/history/baselines.ts";
import { recordColumns } from "../../store/history/columns.ts";
import { saveDiagnoses } from "../../store/history/diagnoses.ts";
import { loadMarks } from "../../store/history/marks.ts";
import { recordRun, type RunRecord, statusOf, type Trigger } from "../../store/history/record-run.ts";
import { loadStandIn } from "../../store/history/stand-in.ts";
import { recordSlo } from "../../store/slo/record-slo.ts";
import { storable } from "../../store/sql.ts";
import { markChecked } from "../../store/watches/watches.ts";
import type { Budget, Run, RunRequest } from "../../checks/run/run.ts";
import { runChecks } from "../../checks/run/run-checks.ts";
import { deferringOnLock } from "../../checks/run/session.ts";
import type { Warehouse } from "../../warehouses/adapter.ts";
import type { Monitored } from "../contract-sync/monitored.ts";
import type { Runner } from "./runner.ts";
import { measureUpstream } from "./upstream-runs.ts";
import { findCoveredChange } from "./watch/due-loads.ts";
import { lastWriteFinder } from "./watch/last-writes.ts";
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
  /** Results upstream count as just measured from this time on. By default that is the run's slot. */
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

interface Measured {
  readonly digest: string;
  readonly monitored: Monitored;
  readonly record: RunRecord;
  readonly coveredChange?: Date;
  readonly checks: readonly Check[];
  readonly marks: BaselineStore["marks"];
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
    const measured = await measure(runner, { ...task, signal }, firstAttempt);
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
    const request = { targets, lineage, task, startedAt: measured.record.startedAt };
    await measureUpstream(runner, request, runUpstream);
    return attempt(false);
  }
}

async function measure(runner: Runner, task: RunTask, firstAttempt?: Run): Promise<Measured | undefined> {
  const { contractId, major, server: serverName, warehouse } = task.target;
  const stored = await loadTarget(runner.db, task.target);
  if (stored?.warehouse !== warehouse) return undefined;
  const monitored = await runner.contractSync.loadContract(stored);
  const startedAt = runner.now();
  const checks = monitored && task.selectChecks(monitored, startedAt);
  if (!monitored || !checks) return undefined;
  const { contract, targets } = monitored;
  const target = targets.find((each) => each.server.name === serverName && each.warehouse === warehouse);
  if (!target) throw new Error(`This configuration does not put ${contractId} on ${serverName}`);
  const coveredChange = target.watch && (await findCoveredChange(runner.db, task.target, task.trigger));
  const budgetOn = (name: string): Budget | undefined =>
    dailyBudget(runner.db, runner.config.warehouses.get(name)?.budget, {
      warehouse: name,
      contractId,
      at: startedAt,
    });
  const open = async (name: string): Promise<Warehouse> => {
    const opened = await runner.warehouses.get(name);
    // Only the daemon has a later run for a check that meets a lock.
    return task.trigger === "once" ? opened : deferringOnLock(opened);
  };
  const baselines = await loadBaselines(runner.db, task.target, checks);
  const marks = await loadMarks(runner.db, task.target, checks);
  const run = await runChecksOn(() => open(warehouse), {
    contract,
    checks,
    server: target.server,
    now: startedAt,
    samples: runner.config.samples,
    readsViews: true,
    standIn: await loadStandIn(runner.db),
    checkStates: new Map(Object.entries(stored.checkStates ?? {})),
    baselineStore: { ...baselineStoreOf(baselines, contract, runner.config.defaults.schedule), marks },
    reuseIfUnchanged: reuseFor(task.trigger, firstAttempt),
    findLastWrite: target.watch?.needsLastWrite
      ? lastWriteFinder({ ...runner, target: task.target, now: startedAt })
      : undefined,
    diagnose: DIAGNOSE,
    budget: budgetOn(warehouse),
    async reach(other) {
      const { server, warehouse: name } = counterpartOf(contract, runner.config, other, monitored.source);
      return { server, warehouse: await open(name), budget: budgetOn(name) };
    },
    signal: task.signal,
  });
  const record = {
    contractId,
    major,
    server: serverName,
    warehouse,
    version: storable(contract.version),
    trigger: task.trigger,
    scheduledFor: task.scheduledFor,
    startedAt,
    finishedAt: runner.now(),
    run: redacted(withCostOf(firstAttempt, run), (text) => storable(runner.config.redact(text))),
  };
  return { digest: stored.digest, coveredChange, monitored, record, checks, marks };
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

/** An adapter that fails to load counts as an outage of its warehouse, so that the operators are alerted. */
function runChecksOn(open: () => Promise<Warehouse>, request: Omit<RunRequest, "warehouse">): Promise<Run> {
  return open().then(
    (warehouse) => runChecks({ ...request, warehouse }),
    (error: unknown): Run => {
      const outage = { kind: "unreachable", message: messageOf(error) } as const;
      const results = request.checks.map(({ id, object, property, metric, severity }): Result => ({
        check: id,
        object,
        property: property ? pathName(property) : null,
        metric,
        severity,
        status: "error",
        value: null,
        expected: null,
        message: outage.message,
        cause: outage.kind,
      }));
      return { results, queries: 0, outage };
    },
  );
}

function redacted(run: Run, clean: (text: string) => string): Run {
  return {
    ...run,
    outage: run.outage && { ...run.outage, message: clean(run.outage.message) },
    notes: run.notes?.map(clean),
    results: run.results.map((result) => ({
      ...result,
      message: clean(result.message),
      samples: result.samples?.map(clean),
      diagnosis: result.diagnosis && redactedDiagnosis(result.diagnosis, clean),
    })),
  };
}

function logRun({ logger }: Runner, record: RunRecord): RunRecord {
  const { contractId, version, server, trigger, run } = record;
  const fields = { contract: contractId, version, server, trigger, status: statusOf(run.results) };
  const seconds = (record.finishedAt.getTime() - record.startedAt.getTime()) / SECOND;
  logger.info({ ...fields, checks: run.results.length, queries: run.queries, seconds }, "Recorded a run");
  for (const note of run.notes ?? []) logger.warn({ contract: contractId, server }, note);
  return record;
}

/**
 * Scheduled runs and rechecks use cached results, and a load run those that are proved to hold or that it adds to.
 * `firstAttempt` is set when a run is repeated because one of its cached results would have caused a notification.
 */
function reuseFor(trigger: Trigger, firstAttempt: Run | undefined): RunRequest["reuseIfUnchanged"] {
  // The fault may have arrived a moment ago.
  if (trigger === "upstream") return "certain";
  if (trigger === "load") return firstAttempt ? "certain" : "afterChange";
  if (trigger !== "schedule" && trigger !== "recheck") return undefined;
  return firstAttempt ? "certain" : "likely";
}

/** A first attempt is not recorded, but its cost counts. */
function withCostOf(firstAttempt: Run | undefined, run: Run): Run {
  if (!firstAttempt) return run;
  const sum = (cost: "bytesScanned" | "querySeconds"): number | undefined =>
    firstAttempt[cost] === undefined ? run[cost] : firstAttempt[cost] + (run[cost] ?? 0);
  const queries = firstAttempt.queries + run.queries;
  return { ...run, queries, bytesScanned: sum("bytesScanned"), querySeconds: sum("querySeconds") };
}
