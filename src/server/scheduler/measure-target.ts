import { dailyBudget } from "./daily-budget.ts";
import { DIAGNOSE, redactedDiagnosis } from "./diagnoses.ts";
import type { Check } from "../../checks/check.ts";
import type { Result } from "../../checks/result.ts";
import { counterpartOf } from "../../config/targets.ts";
import { pathName } from "../../contract/property-path.ts";
import { type BaselineStore, baselineStoreOf } from "../../checks/anomaly/model/baseline-store.ts";
import { messageOf } from "../../lib/errors.ts";
import { loadTarget } from "../../store/catalog/targets.ts";
import { loadBaselines } from "../../store/history/baselines.ts";
import { loadMarks } from "../../store/history/marks.ts";
import type { RunRecord, Trigger } from "../../store/history/record-run.ts";
import { loadStandIn } from "../../store/history/stand-in.ts";
import { storable } from "../../store/sql.ts";
import type { Budget, Run, RunRequest } from "../../checks/run/run.ts";
import { runChecks } from "../../checks/run/run-checks.ts";
import { deferringOnLock } from "../../checks/run/session.ts";
import type { Warehouse } from "../../warehouses/adapter.ts";
import type { Monitored } from "../contract-sync/monitored.ts";
import type { Runner } from "./runner.ts";
import { findCoveredChange } from "./watch/due-loads.ts";
import { lastWriteFinder } from "./watch/last-writes.ts";
import type { RunTask } from "./run-target.ts";

export interface Measured {
  readonly digest: string;
  readonly monitored: Monitored;
  readonly record: RunRecord;
  readonly coveredChange?: Date;
  readonly checks: readonly Check[];
  readonly marks: BaselineStore["marks"];
}

/** Runs a task's checks with what the store holds of earlier runs. Undefined where no run is needed any more. */
export async function measureTarget(
  runner: Runner,
  task: RunTask,
  firstAttempt?: Run,
): Promise<Measured | undefined> {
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
