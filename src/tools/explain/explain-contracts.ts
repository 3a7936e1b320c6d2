import { type BudgetLimits, queryRefusal } from "../../checks/budget/limits.ts";
import { type CheckScope, prepare, refuseEmptySelection } from "../check/prepare.ts";
import type { CheckProblem } from "../check/report.ts";
import { type CheckJob, problemOf, selectJobs } from "../check/select.ts";
import { findUnwatchable } from "../check/unwatchable.ts";
import { mapByWarehouse, loadRunRequest, type Workspace } from "../check/workspace.ts";
import { checksOf } from "../../checks/derive/checks-of.ts";
import type { Method } from "../../checks/result.ts";
import { baselineStoreOf } from "../../checks/anomaly/model/baseline-store.ts";
import { describeMaintenance } from "../../contract/maintenance.ts";
import { lineageOf } from "../../contract/lineage.ts";
import { declaredDimensions } from "../../checks/diagnosis/dimensions.ts";
import type { Contract } from "../../contract/model.ts";
import { pathName } from "../../contract/property-path.ts";
import { explain, type Explanation, type PlannedQuery } from "../../checks/run/explain.ts";
import type { Estimate } from "../../warehouses/adapter.ts";
import { probeNotesOf, type Warning, waiverNotesOf, warningsOf, windowNotesOf } from "./warnings.ts";

export interface ExplainOptions extends CheckScope {
  readonly at?: Date;
  readonly signal?: AbortSignal;
}

export interface ExplainedCheck {
  readonly check: string;
  readonly method?: Method;
  /** Set where the daemon measures only what was written since its last run. */
  readonly incremental?: boolean;
  /** In place of `method`, where it would not be measured. */
  readonly status?: string;
  readonly message?: string;
}

export interface ExplainedQuery {
  readonly sql: string;
  /** Where it goes to the other side of a reconciliation. */
  readonly server?: string;
  readonly checks: readonly string[];
  readonly estimate?: Estimate;
  /** Why the warehouse or its budget would refuse it. */
  readonly error?: string;
}

/** The checks of one object that are diagnosed when they start to fail. */
export interface ExplainedDiagnosis {
  readonly object: string;
  readonly checks: readonly string[];
  /** Null where contractd picks them. */
  readonly dimensions: readonly string[] | null;
}

export interface ExplainedRun {
  readonly contract: string;
  readonly version: string;
  readonly server: string;
  readonly file: string;
  readonly checks: readonly ExplainedCheck[];
  readonly queries: readonly ExplainedQuery[];
  readonly warnings: readonly Warning[];
  /** What each window hides from its checks, or else what its sweep reads. */
  readonly notes: readonly Warning[];
  /** Each maintenance window, in words. */
  readonly maintenance: readonly string[];
  readonly diagnoses: readonly ExplainedDiagnosis[];
  /** The contracts that the daemon also runs when a check starts to fail, by the `dependsOn` of those that were read. */
  readonly upstream: readonly string[];
}

export interface ExplainReport {
  readonly runs: readonly ExplainedRun[];
  readonly problems: readonly CheckProblem[];
}

function explainedQuery(
  query: PlannedQuery,
  workspace: Workspace,
  limits: BudgetLimits | undefined,
): ExplainedQuery {
  const { sql, server, checks, estimate } = query;
  const error = query.error ?? queryRefusal(limits ?? {}, estimate?.bytes ?? 0)?.message;
  return {
    sql,
    server,
    checks: checks.map(({ id }) => id),
    estimate,
    error: error && workspace.redact(error),
  };
}

function diagnosesOf({ objects }: Contract, explanation: Explanation): ExplainedDiagnosis[] {
  return objects.flatMap((object) => {
    const dimensions = declaredDimensions(object)?.map(pathName) ?? null;
    const checks = explanation.checks.flatMap(({ check, isDiagnosable }) =>
      isDiagnosable && check.object === object.name ? check.id : [],
    );
    return checks.length === 0 || dimensions?.length === 0 ? [] : { object: object.name, checks, dimensions };
  });
}

async function explainJob(
  job: CheckJob,
  workspace: Workspace,
  upstream: readonly string[],
  now: Date,
  signal?: AbortSignal,
): Promise<ExplainedRun> {
  const { contract, server } = job;
  const explanation = await explain({
    ...(await loadRunRequest(workspace, job)),
    checks: checksOf(contract),
    now,
    samples: "none",
    // As on the daemon's first run, which reads the most, and measures the anomaly and drift rules too.
    baselineStore: baselineStoreOf(new Map(), contract, workspace.defaultSchedule),
    signal,
  });
  const unwatchable = await findUnwatchable(job, workspace, signal);
  return {
    contract: contract.id,
    version: contract.version,
    server: server.name,
    file: contract.file,
    checks: explanation.checks.map(({ check, method, isIncremental, unmeasured }) => ({
      check: check.id,
      method,
      incremental: isIncremental,
      status: unmeasured?.status,
      message: unmeasured && workspace.redact(unmeasured.message),
    })),
    queries: explanation.queries.map((query) =>
      explainedQuery(query, workspace, workspace.limitsOf(query.server ?? job.warehouse)),
    ),
    warnings: [...warningsOf(contract, explanation), ...unwatchable.map((each) => ({ ...each, checks: [] }))],
    maintenance: describeMaintenance(contract.settings),
    notes: [
      ...windowNotesOf(contract, explanation),
      ...probeNotesOf(explanation),
      ...waiverNotesOf(contract, explanation, now),
    ],
    diagnoses: diagnosesOf(contract, explanation),
    upstream,
  };
}

/** The queries that `check` would run and their estimated cost, without running them. */
export async function explainContracts(options: ExplainOptions): Promise<ExplainReport> {
  const now = options.at ?? new Date();
  const [scope, workspace] = await prepare(options);
  try {
    const selection = await selectJobs(scope, workspace);
    refuseEmptySelection(scope, selection);
    const lineage = lineageOf(selection.jobs.map(({ contract }) => contract));
    const outcomes = await mapByWarehouse(selection.jobs, workspace.concurrencyOf, (job) =>
      explainJob(job, workspace, lineage.upstreamOf(job.contract.id), now, options.signal).catch(
        (error: unknown) => problemOf(job.contract.file, error),
      ),
    );
    return {
      runs: outcomes.filter((outcome) => "queries" in outcome),
      problems: [...selection.problems, ...outcomes.filter((outcome) => "level" in outcome)],
    };
  } finally {
    await workspace.warehouses.close();
  }
}

/** Whether something could not be planned, or would be refused. */
export function isIncomplete({ runs, problems }: ExplainReport): boolean {
  const hasError = ({ checks, queries }: ExplainedRun): boolean =>
    checks.some(({ status }) => status === "error") || queries.some(({ error }) => error !== undefined);
  return problems.some(({ level }) => level === "error") || runs.some(hasError);
}
