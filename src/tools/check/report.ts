import type { Method, Result } from "../../checks/result.ts";

export type CheckResult = Omit<
  Result,
  | "state"
  | "missingTable"
  | "newestRowAt"
  | "failingSegments"
  | "skippedSegments"
  | "unlistedSegments"
  | "method"
> & {
  /** Absent where nothing was measured. Only the daemon has earlier runs to build on. */
  readonly method?: Exclude<Method, "incremental">;
};

/** One contract, checked on one of its servers. */
export interface CheckRun {
  readonly contract: string;
  readonly version: string;
  readonly server: string;
  readonly file: string;
  readonly queries: number;
  readonly bytesScanned?: number;
  readonly results: readonly CheckResult[];
  /** What was assumed in reading files, such as their encoding. Absent where nothing was. */
  readonly notes?: readonly string[];
  /** Where it was asked for: the statements that split each staging table into good and bad rows. */
  readonly quarantineSql?: string;
}

/** What is wrong with a contract rather than with its data. */
export interface CheckProblem {
  readonly level: "error" | "warning";
  readonly file: string;
  readonly line?: number;
  readonly message: string;
}

export interface CheckReport {
  /** `fail` where a contract is violated, else `error` where something could not be checked. */
  readonly status: "pass" | "fail" | "error";
  readonly runs: readonly CheckRun[];
  readonly problems: readonly CheckProblem[];
}

export function notesOf({ runs }: Pick<CheckReport, "runs">): string[] {
  return [...new Set(runs.flatMap(({ notes = [] }) => notes))];
}

export function wasMeasured({ status }: CheckResult): boolean {
  return status === "pass" || status === "fail";
}

/** Strictly, a failed warning is a violation, and whatever went unchecked is an error. */
export function statusOf(
  { runs, problems }: Omit<CheckReport, "status">,
  strict: boolean,
): CheckReport["status"] {
  const results = runs.flatMap((run) => run.results);
  if (results.some(({ status, severity }) => status === "fail" && (strict || severity === "error")))
    return "fail";
  const isIncomplete =
    !results.some(wasMeasured) ||
    results.some(({ status }) => status === "error" || (strict && status === "skipped")) ||
    problems.some(({ level }) => strict || level === "error");
  return isIncomplete ? "error" : "pass";
}
