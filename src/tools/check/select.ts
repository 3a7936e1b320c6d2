import { resolve } from "node:path";
import type { Check } from "../../checks/check.ts";
import { PlacementError } from "../../contract/placement-error.ts";
import type { Placement } from "../../config/targets.ts";
import { loadContracts, type ContractFile } from "../../contract/load.ts";
import type { Contract } from "../../contract/model.ts";
import { distinctProblems } from "../../contract/problems.ts";
import { isMonitored } from "../../contract/status.ts";
import type { ContractVariables } from "../../contract/variables.ts";
import { UserError } from "../../lib/errors.ts";
import { didYouMean } from "../../lib/text/suggest.ts";
import { listOf } from "../../lib/text/format.ts";
import type { CheckProblem } from "./report.ts";
import type { Workspace } from "./workspace.ts";

export interface CheckJob extends Placement {
  readonly contract: Contract;
  /** Where not all of the contract's checks are wanted. */
  readonly wants?: (check: Check) => boolean;
}

export interface JobSelection {
  readonly jobs: readonly CheckJob[];
  readonly problems: readonly CheckProblem[];
  /** Drafts and the like, which were only found in a folder. */
  readonly unmonitored: readonly Contract[];
}

export interface JobFilter {
  readonly paths: readonly string[];
  /** Whether the user typed the paths. A draft that is named is checked, because its author is trying it out. */
  readonly isNamed: boolean;
  readonly server?: string;
  readonly variables: ContractVariables;
}

export function problemOf(file: string, error: unknown): CheckProblem {
  if (error instanceof PlacementError)
    return { level: "error", file: error.file, line: error.line, message: error.reason };
  if (error instanceof UserError) return { level: "error", file, message: error.message };
  throw error;
}

function contractsIn(files: readonly ContractFile[]): Contract[] {
  return files.flatMap(({ contract }) => contract ?? []);
}

function unknownServer(server: string, contracts: readonly Contract[]): UserError {
  const names = [...new Set(contracts.flatMap(({ servers }) => servers.map(({ name }) => name)))];
  const hint = didYouMean(server, names) || (names.length > 0 ? ` They name ${listOf(names, 10)}.` : "");
  return new UserError(`No contract uses the server "${server}".${hint}`);
}

/** A contract that doesn't use the wanted server is skipped, with a warning where it was named. */
function place(
  { file, contract, problems }: ContractFile,
  isNamed: boolean,
  server: string | undefined,
  workspace: Workspace,
): Omit<JobSelection, "unmonitored"> {
  const own = problems.map(({ level, ...problem }) => ({ level, file, ...problem }));
  if (!contract) return { jobs: [], problems: own };
  try {
    const jobs = workspace.targetsOf(contract, server).map((target) => ({ ...target, contract }));
    if (jobs.length > 0) return { jobs, problems: own };
    const message = `Not checked: it has no server "${server}".`;
    return { jobs, problems: isNamed ? [{ level: "warning", file, message }] : [] };
  } catch (error) {
    return { jobs: [], problems: [problemOf(file, error), ...own] };
  }
}

/** Which contracts to check where. One that is broken, or has no warehouse, is a problem that stops no other. */
export async function selectJobs(
  { paths, isNamed, server, variables }: JobFilter,
  workspace: Workspace,
): Promise<JobSelection> {
  const named = new Set(isNamed ? paths.map((path) => resolve(path)) : []);
  const wasNamed = ({ file }: ContractFile): boolean => named.has(resolve(file));
  const isWanted = (entry: ContractFile): boolean =>
    !entry.contract || isMonitored(entry.contract) || wasNamed(entry);
  const files = await loadContracts(paths, variables);
  const wanted = files.filter(isWanted);
  const placed = wanted.map((entry) => place(entry, wasNamed(entry), server, workspace));
  const jobs = placed.flatMap((each) => each.jobs);
  const problems = distinctProblems(placed.flatMap((each) => each.problems));
  const isUnused = wanted.length > 0 && jobs.length === 0 && problems.every(({ level }) => level !== "error");
  if (server !== undefined && isUnused) throw unknownServer(server, contractsIn(wanted));
  return { jobs, problems, unmonitored: contractsIn(files.filter((entry) => !isWanted(entry))) };
}
