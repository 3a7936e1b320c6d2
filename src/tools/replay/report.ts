import type { CheckProblem } from "../check/report.ts";
import type { Severity } from "../../checks/check.ts";
import type { Result, Status } from "../../checks/result.ts";

/** Consecutive failures, for which the owner would have had one alert. */
export interface ReplayedAlert {
  readonly check: string;
  readonly severity: Severity;
  readonly openedAt: string;
  /** Null where it still fails at the end. */
  readonly resolvedAt: string | null;
  /** The value and the message are those of the first failure. */
  readonly value: number | null;
  readonly message: string;
}

export interface ReplayedCheck extends Readonly<Record<Status, number>> {
  readonly check: string;
  readonly alerts: number;
  /** The message of the last error, or else of the last skipped run. */
  readonly message?: string;
}

export interface ReplayedRun {
  readonly contract: string;
  readonly version: string;
  readonly server: string;
  readonly file: string;
  readonly queries: number;
  readonly alerts: readonly ReplayedAlert[];
  readonly checks: readonly ReplayedCheck[];
  /** Ids of the checks that no window limits. */
  readonly notReplayed: readonly string[];
}

export interface ReplayReport {
  readonly from: string;
  readonly to: string;
  readonly runs: readonly ReplayedRun[];
  readonly problems: readonly CheckProblem[];
}

export interface DatedResult extends Pick<
  Result,
  "check" | "severity" | "status" | "value" | "message" | "waiver" | "expectedHigh"
> {
  readonly at: string;
}

/** From one check's results, oldest first. Only a pass or a waiver ends an alert, as in the daemon. */
export function alertsIn(results: readonly DatedResult[]): ReplayedAlert[] {
  const evaluated = results.filter(({ status }) => status === "pass" || status === "fail");
  const alerts = (result?: DatedResult): boolean => result?.status === "fail" && !result.waiver;
  return evaluated.flatMap(({ check, severity, at, value, message }, index) => {
    if (!alerts(evaluated[index]) || alerts(evaluated[index - 1])) return [];
    const resolvedAt = evaluated.slice(index).find((later) => !alerts(later))?.at ?? null;
    return [{ check, severity, openedAt: at, resolvedAt, value, message }];
  });
}

export function summaryOf(check: string, results: readonly DatedResult[]): ReplayedCheck {
  const having = (status: Status): DatedResult[] => results.filter((each) => each.status === status);
  return {
    check,
    alerts: alertsIn(results).length,
    pass: having("pass").length,
    fail: having("fail").length,
    skipped: having("skipped").length,
    error: having("error").length,
    message: (having("error").at(-1) ?? having("skipped").at(-1))?.message,
  };
}

/** Whether something could not be measured. Alerts don't count, since a replay is run to find them. */
export function isIncomplete({ runs, problems }: ReplayReport): boolean {
  return (
    problems.some(({ level }) => level === "error") ||
    runs.some(({ checks }) => checks.some(({ error }) => error > 0))
  );
}
