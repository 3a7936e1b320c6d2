import { checksOf } from "../../checks/derive/checks-of.ts";
import type { Result } from "../../checks/result.ts";
import { quarantineSql } from "../../checks/run/quarantine.ts";
import type { RunRequest } from "../../checks/run/run.ts";
import { runChecks } from "../../checks/run/run-checks.ts";
import { type CheckScope, prepare, refuseEmptySelection } from "./prepare.ts";
import {
  statusOf,
  wasMeasured,
  type CheckProblem,
  type CheckReport,
  type CheckResult,
  type CheckRun,
} from "./report.ts";
import { problemOf, selectJobs, type CheckJob } from "./select.ts";
import { shapeChecks } from "./shape-checks.ts";
import { mapByWarehouse, loadRunRequest, type Workspace } from "./workspace.ts";
import { stagingTablesOf, withStagingTables } from "./staging.ts";

export interface CheckOptions extends CheckScope {
  /** By object, a staging table to check in place of its own, as `schema.table` or `table`. */
  readonly tables?: Readonly<Record<string, string>>;
  /** Adds the statements that split those tables into good and bad rows. */
  readonly quarantineSql?: boolean;
  /** Checks only what this consumer uses, and that the version it asks for is still offered. */
  readonly consumer?: string;
  /** Reads only the catalog: whether tables and columns are there, and of the promised types. */
  readonly schemaOnly?: boolean;
  /** Of CSV and JSON files, in place of the server's. */
  readonly encoding?: string;
  /** The time to use as now. */
  readonly at?: Date;
  /** Fetches up to five offending values for each failure, whatever their classification. */
  readonly samples?: boolean;
  /** Finds where each failure is, with at most two more queries for a table. */
  readonly diagnose?: boolean;
  /** Also fails on warnings, and on clauses that were skipped. */
  readonly strict?: boolean;
  /** Cancels the running queries. The call then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Called with the number of runs that have ended. */
  readonly onProgress?: (done: number, total: number) => void;
}

function publicResult(result: Result, workspace: Workspace): CheckResult {
  const {
    check,
    object,
    property,
    metric,
    status,
    severity,
    message,
    state: _state,
    missingTable: _missingTable,
    newestRowAt: _newestRowAt,
    unlistedSegments: _unlistedSegments,
    skippedSegments: _skippedSegments,
    failingSegments: _failingSegments,
    ...rest
  } = result;
  // Only an error repeats what a driver said.
  const shown = status === "error" ? workspace.redact(message) : message;
  return { check, object, property, metric, status, severity, message: shown, ...rest } as CheckResult;
}

async function runJob(
  job: CheckJob,
  workspace: Workspace,
  now: Date,
  options: CheckOptions,
): Promise<CheckRun> {
  const { samples, schemaOnly, signal } = options;
  signal?.throwIfAborted();
  const { contract, server } = job;
  const checks = checksOf(contract).filter((check) => job.wants?.(check) ?? true);
  const request: RunRequest = {
    ...(await loadRunRequest(workspace, job)),
    server: { ...server, encoding: options.encoding ?? server.encoding },
    checks: schemaOnly ? shapeChecks(checks) : checks,
    readsNoRows: schemaOnly,
    tables: stagingTablesOf(contract, options.tables),
    now,
    samples: samples ? "all" : "none",
    diagnose: options.diagnose ? { explainsOmissions: true } : undefined,
    signal,
  };
  const { results, queries, bytesScanned, notes } = await runChecks(request);
  const { id, version, file } = contract;
  return {
    contract: id,
    version,
    server: server.name,
    file,
    queries,
    bytesScanned,
    notes,
    results: results.map((result) => publicResult(result, workspace)),
    quarantineSql: options.quarantineSql ? await quarantineSql(request) : undefined,
  };
}

function unmeasured({ file, results }: CheckRun): CheckProblem[] {
  if (results.some((result) => wasMeasured(result) || result.status === "error")) return [];
  return [{ level: "warning", file, message: "Nothing to check: it promises nothing that can be measured." }];
}

/**
 * Checks contracts now. It stores nothing and sends no alert. Rejects with a UserError where it can't
 * start; a broken contract or an unreachable warehouse is in the report, and stops no other.
 */
export async function checkContracts(options: CheckOptions = {}): Promise<CheckReport> {
  const now = options.at ?? new Date();
  const [wanted, workspace] = await prepare(options);
  try {
    const selection = await selectJobs(wanted, workspace);
    const { consumer } = options;
    const used =
      consumer === undefined
        ? undefined
        : (await import("./consumer.ts")).forConsumer(selection, consumer, now);
    if (!used) refuseEmptySelection(wanted, selection);
    const jobs = withStagingTables(used?.jobs ?? selection.jobs, options);
    let done = 0;
    const outcomes = await mapByWarehouse(jobs, workspace.concurrencyOf, (job) =>
      runJob(job, workspace, now, options)
        .catch((error: unknown) => problemOf(job.contract.file, error))
        .finally(() => options.onProgress?.(++done, jobs.length)),
    );
    const runs = [...(used?.withdrawn ?? []), ...outcomes.filter((outcome) => "results" in outcome)];
    const problems = [
      ...selection.problems,
      ...outcomes.flatMap((outcome) => ("results" in outcome ? unmeasured(outcome) : [outcome])),
    ];
    return { status: statusOf({ runs, problems }, options.strict ?? false), runs, problems };
  } finally {
    await workspace.warehouses.close();
  }
}
