import { existsSync } from "node:fs";
import { type CheckScope, prepare, refuseEmptySelection } from "../check/prepare.ts";
import { type CheckJob, problemOf, type JobSelection, selectJobs, type JobFilter } from "../check/select.ts";
import { loadRunRequest, type Workspace } from "../check/workspace.ts";
import type { Check } from "../../checks/check.ts";
import { checksOf } from "../../checks/derive/checks-of.ts";
import type { Baseline } from "../../checks/anomaly/model/baseline.ts";
import { baselineStoreOf } from "../../checks/anomaly/model/baseline-store.ts";
import type { CheckState } from "../../checks/result.ts";
import { UserError } from "../../lib/errors.ts";
import { groupBy } from "../../lib/collections.ts";
import { compareText } from "../../lib/text/compare.ts";
import { listOf } from "../../lib/text/format.ts";
import { didYouMean } from "../../lib/text/suggest.ts";
import { SECOND } from "../../lib/time/units.ts";
import type { Span } from "../../contract/window.ts";
import { runChecks } from "../../checks/run/run-checks.ts";
import type { RunRequest } from "../../checks/run/run.ts";
import { WarehouseError } from "../../warehouses/errors.ts";
import { type ReplayStep, replaySteps, windowOf } from "./steps.ts";
import { alertsIn, type DatedResult, type ReplayedRun, type ReplayReport, summaryOf } from "./report.ts";

export interface ReplayOptions extends Omit<CheckScope, "paths"> {
  /** A file, or the id of a configured contract. */
  readonly contract: string;
  /** Seconds before the end, or the instant to start from. */
  readonly since: number | Date;
  /** Seconds between runs. By default, the length of each check's window. */
  readonly every?: number;
  /** The end. By default, now. */
  readonly at?: Date;
  readonly signal?: AbortSignal;
  readonly onProgress?: (done: number, total: number) => void;
}

/** Runs each step's checks as of its time, oldest first. An outage of the warehouse rejects with a `WarehouseError`. */
export async function replayChecks(
  request: Omit<RunRequest, "checks" | "now" | "samples">,
  steps: readonly ReplayStep[],
  { defaultSchedule, onProgress }: { defaultSchedule: string } & Pick<ReplayOptions, "onProgress">,
): Promise<{ results: DatedResult[]; queries: number }> {
  const baselines = new Map<string, Baseline>();
  const baselineStore = baselineStoreOf(baselines, request.contract, defaultSchedule);
  // Of a check's state only its known segments change a status.
  const checkStates = new Map<string, CheckState>();
  const results: DatedResult[] = [];
  let queries = 0;
  for (const [index, { at, checks }] of steps.entries()) {
    const run = await runChecks({
      ...request,
      checks,
      now: at,
      samples: "none",
      baselineStore,
      checkStates: checkStates.size > 0 ? checkStates : undefined,
      isReplay: true,
    });
    if (run.outage) throw new WarehouseError(run.outage.kind, run.outage.message);
    for (const [id, baseline] of run.baselines ?? []) baselines.set(id, baseline);
    for (const { check, state } of run.results)
      if (state?.knownSegments) checkStates.set(check, { knownSegments: state.knownSegments });
    for (const { check, severity, status, value, message, waiver, expectedHigh } of run.results)
      results.push({ check, severity, status, value, waiver, message, expectedHigh, at: at.toISOString() });
    queries += run.queries;
    onProgress?.(index + 1, steps.length);
  }
  return { results, queries };
}

async function replayJob(
  job: CheckJob,
  workspace: Workspace,
  period: Span,
  options: ReplayOptions,
): Promise<ReplayedRun> {
  const { contract, server } = job;
  const { every, signal, onProgress } = options;
  const { defaultSchedule } = workspace;
  const all = checksOf(contract);
  // A malformed rule is reported too, or its author would take it for one that never alerts.
  const isReplayed = (check: Check): boolean =>
    windowOf(check, contract) !== undefined ||
    (check.rule.kind === "unenforced" && check.rule.status === "error");
  const checks = all.filter((check) => windowOf(check, contract));
  const malformed = all.filter((check) => isReplayed(check) && !checks.includes(check));
  if (checks.length + malformed.length === 0) {
    throw new UserError(
      "Nothing to replay: no check is limited by a window. " +
        "Add `window: { column: …, last: 1d }` to an object's contractd property.",
    );
  }
  const steps = replaySteps(contract, checks, { period, every, defaultSchedule });
  if (malformed.length > 0) steps.push({ at: period.to, checks: malformed });
  if (steps.length === 0) throw new UserError("Its schedule has no run in that time. Lengthen --since.");

  const request = { ...(await loadRunRequest(workspace, job)), signal };
  const replayed = await replayChecks(request, steps, { defaultSchedule, onProgress }).catch(
    (error: unknown) => {
      throw error instanceof WarehouseError ? new UserError(workspace.redact(error.message)) : error;
    },
  );
  const { queries } = replayed;
  const results = replayed.results.map((result) => ({
    ...result,
    message: workspace.redact(result.message),
  }));
  const byCheck = groupBy(results, ({ check }) => check);
  return {
    contract: contract.id,
    version: contract.version,
    server: server.name,
    file: contract.file,
    queries,
    alerts: [...byCheck.values()].flatMap(alertsIn).toSorted((a, b) => compareText(a.openedAt, b.openedAt)),
    checks: all.filter(isReplayed).map(({ id }) => summaryOf(id, byCheck.get(id) ?? [])),
    notReplayed: all.filter((check) => !isReplayed(check)).map(({ id }) => id),
  };
}

async function selectById(id: string, wanted: JobFilter, workspace: Workspace): Promise<JobSelection> {
  const selection = await selectJobs(wanted, workspace);
  const jobs = selection.jobs.filter(({ contract }) => contract.id === id);
  if (jobs.length > 0) return { ...selection, jobs, problems: [] };
  const advice =
    didYouMean(
      id,
      selection.jobs.map(({ contract }) => contract.id),
    ) || " Name its file.";
  const broken = new Set(selection.problems.filter(({ level }) => level === "error").map(({ file }) => file));
  const lead = broken.size > 0 ? ` It may be in a file that has errors: ${listOf([...broken])}.` : "";
  throw new UserError(`"${id}" is neither a file nor the id of a monitored contract.${lead}${advice}`);
}

/** Backtests a contract: runs its windowed checks as of earlier times, on today's table. It records and sends nothing. */
export async function replayContract(options: ReplayOptions): Promise<ReplayReport> {
  const { contract, since, at: to = new Date() } = options;
  const from = since instanceof Date ? since : new Date(to.getTime() - since * SECOND);
  if (!(from < to)) throw new UserError("--since must be before the end of the replay.");
  const isPath = existsSync(contract) || /\.(ya?ml|json)$/i.test(contract);
  const [wanted, workspace] = await prepare({ ...options, paths: isPath ? [contract] : [] });
  try {
    const selection = await (isPath
      ? selectJobs(wanted, workspace)
      : selectById(contract, wanted, workspace));
    refuseEmptySelection(wanted, selection);
    const [runs, problems] = [[] as ReplayedRun[], [...selection.problems]];
    for (const job of selection.jobs) {
      await replayJob(job, workspace, { from, to }, options).then(
        (run) => runs.push(run),
        (error: unknown) => problems.push(problemOf(job.contract.file, error)),
      );
    }
    return { from: from.toISOString(), to: to.toISOString(), runs, problems };
  } finally {
    await workspace.warehouses.close();
  }
}
