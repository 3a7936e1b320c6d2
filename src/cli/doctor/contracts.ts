import type { HealthCheck } from "../../channels/channel.ts";
import { type CheckJob, selectJobs } from "../../tools/check/select.ts";
import { findUnwatchable } from "../../tools/check/unwatchable.ts";
import { mapByWarehouse, type Workspace } from "../../tools/check/workspace.ts";
import type { Config } from "../../config/config.ts";
import type { Contract } from "../../contract/model.ts";
import { distinctProblems } from "../../contract/problems.ts";
import type { CheckProblem } from "../../tools/check/report.ts";
import { lintFile } from "../../tools/lint/lint.ts";
import { settingProblems } from "../../tools/lint/setting-problems.ts";
import { placeOf } from "../../tools/check/report/findings.ts";
import { findLogProblems } from "../../tools/readers/find-readers.ts";
import { searchIn } from "../../tools/readers/list-readers.ts";
import { messageOf } from "../../lib/errors.ts";
import { countOf, listOf } from "../../lib/text/format.ts";
import { checkTables, subjectOf } from "./warehouse.ts";

function finding(status: HealthCheck["status"], message: string): HealthCheck {
  return { subject: "contracts", status, message };
}

/** Clauses that load, but would give a check error or an alert that reaches nobody. */
function clauseProblems(contract: Contract, config: Config): CheckProblem[] {
  const { file } = contract;
  const errors = lintFile({ file, contract, problems: [] }, {}).problems.filter(
    ({ level }) => level === "error",
  );
  return [...errors, ...settingProblems(contract, { channels: config })].map((problem) => ({
    file,
    ...problem,
  }));
}

/** One contract stands for each warehouse that has `discoverReaders`. */
function checkQueryLogs(
  config: Config,
  workspace: Workspace,
  jobs: readonly CheckJob[],
): Promise<HealthCheck[]> {
  const discovering = jobs.filter(
    ({ warehouse, contract }) =>
      config.warehouses.get(warehouse)?.discoverReaders && contract.objects.length > 0,
  );
  return Promise.all(
    [...new Map(discovering.map((job) => [job.warehouse, job])).values()].map(
      async (job): Promise<HealthCheck> => {
        const problems = await findLogProblems(job, searchIn(workspace));
        return {
          subject: `query log of ${job.warehouse}`,
          status: problems.length > 0 ? "warning" : "ok",
          message: problems.join(" ") || "It can be read.",
        };
      },
    ),
  );
}

/** Whether each monitored contract is well formed, has a warehouse, and finds its tables there. */
export async function checkContractFiles(
  config: Config,
  workspace: Workspace,
  down: ReadonlySet<string>,
): Promise<HealthCheck[]> {
  const paths = config.contracts.map(({ path }) => path);
  const selection = await selectJobs({ paths, isNamed: false, variables: config.variables }, workspace).catch(
    messageOf,
  );
  if (typeof selection === "string") return [finding("error", selection)];
  const { jobs, problems } = selection;
  const errors = problems.filter(({ level }) => level === "error");
  if (jobs.length + errors.length === 0)
    return [finding("warning", `There is no monitored contract in ${listOf(paths)}. Add one.`)];

  const reachable = jobs.filter(({ warehouse }) => !down.has(warehouse));
  const tables = await mapByWarehouse(reachable, workspace.concurrencyOf, async (job) => [
    ...(await checkTables(job, await workspace.warehouses.get(job.warehouse))),
    ...(await findUnwatchable(job, workspace)).map(({ message }): HealthCheck => ({
      subject: subjectOf(job),
      status: "warning",
      message,
    })),
  ]);
  const contracts = [...new Set(jobs.map(({ contract }) => contract))];
  const untried = jobs.length - reachable.length;
  return [
    ...distinctProblems([...errors, ...contracts.flatMap((one) => clauseProblems(one, config))]).map(
      (problem) => finding(problem.level, `${placeOf(problem)}: ${problem.message}`),
    ),
    ...(untried > 0
      ? [
          finding(
            "warning",
            `The tables of ${countOf(untried, "contract")} were not tried. Fix the warehouse first.`,
          ),
        ]
      : []),
    ...tables.flat(),
    ...(await checkQueryLogs(config, workspace, reachable)),
  ];
}
