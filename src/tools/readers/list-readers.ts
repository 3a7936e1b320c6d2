import { queryBudget } from "../../checks/budget/query-budget.ts";
import { type CheckScope, prepare, refuseEmptySelection } from "../check/prepare.ts";
import type { CheckProblem } from "../check/report.ts";
import { selectJobs } from "../check/select.ts";
import type { Workspace } from "../check/workspace.ts";
import { DEFAULT_LOOK_BACK_MS, findReaders, type ReaderSearch } from "./find-readers.ts";
import { type ReadersReport, reportOf } from "./report.ts";

export interface ReadersOptions extends CheckScope {
  /** How far back to read the query log. */
  readonly since?: Date;
  readonly signal?: AbortSignal;
}

export function searchIn(workspace: Workspace, { since, signal }: ReadersOptions = {}): ReaderSearch {
  return {
    warehouseOf: (name) => workspace.warehouses.get(name),
    budgetOf: (name) => queryBudget(workspace.limitsOf(name)),
    redact: workspace.redact,
    since: since ?? new Date(Date.now() - DEFAULT_LOOK_BACK_MS),
    signal,
  };
}

/** Who reads the contracts' tables, from the warehouses alone. It stores nothing. */
export async function listReaders(options: ReadersOptions): Promise<ReadersReport> {
  const [scope, workspace] = await prepare(options);
  try {
    const selection = await selectJobs(scope, workspace);
    refuseEmptySelection(scope, selection);
    const contracts = new Map(
      selection.jobs.map(({ contract }) => [`${contract.major} ${contract.id}`, contract]),
    );
    const reports = (await findReaders(selection.jobs, searchIn(workspace, options))).flatMap((found) => {
      const contract = contracts.get(`${found.major} ${found.contract}`);
      return contract ? { ...reportOf(contract, found), failure: found.failure } : [];
    });
    const failures = reports.flatMap(({ table: { file, object, gaps }, failure }): CheckProblem[] =>
      failure ? [{ level: "error", file, message: `${object}: ${gaps.at(-1)}` }] : [],
    );
    return {
      readers: reports.flatMap(({ readers }) => readers),
      tables: reports.map(({ table }) => table),
      problems: [...selection.problems, ...failures],
    };
  } finally {
    await workspace.warehouses.close();
  }
}
