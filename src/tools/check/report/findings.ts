import { furtherSegments } from "../../../checks/segments/summary.ts";
import { groupBy } from "../../../lib/collections.ts";
import { countOf, formatInstant, formatNumber, listOf } from "../../../lib/text/format.ts";
import type { CheckProblem, CheckReport, CheckResult, CheckRun } from "../report.ts";

/** How a result is shown, worst first. */
const GRADES = ["failed", "error", "warning", "skipped", "passed"] as const;
export type Grade = (typeof GRADES)[number];

/** One failure, or all the checks that went unmeasured for one reason. */
export interface ReportEntry {
  readonly grade: Grade;
  readonly title: string;
  readonly result: CheckResult;
}

export function gradeOf({ status, severity }: CheckResult): Grade {
  if (status === "fail") return severity === "error" ? "failed" : "warning";
  return status === "pass" ? "passed" : status;
}

function rankOf(result: CheckResult): number {
  return GRADES.indexOf(gradeOf(result));
}

export function runTitle({ contract, version, server }: CheckRun): string {
  return `${contract} ${version} on ${server}`;
}

export function placeOf({ file, line }: CheckProblem): string {
  return line === undefined ? file : `${file}:${line}`;
}

/** `orders.email nullValues`, and then the rule's own id where it has one. */
function titleOf({ check, object, property, metric }: CheckResult): string {
  const subject = [object, property].filter((name) => name !== null).join(".");
  return `${subject} ${metric}${check.includes(metric) ? "" : ` (${check})`}`.trim();
}

export function worstFirst(runs: readonly CheckRun[]): CheckRun[] {
  const worst = ({ results }: CheckRun): number =>
    results.reduce<number>((rank, result) => Math.min(rank, rankOf(result)), GRADES.length);
  return runs.toSorted((a, b) => worst(a) - worst(b));
}

/** All but the passes, worst first. An unreachable warehouse is one finding, not one for each check. */
export function findingsOf({ results }: Pick<CheckRun, "results">): ReportEntry[] {
  const findings = results
    .filter(({ status }) => status !== "pass")
    .toSorted((a, b) => rankOf(a) - rankOf(b));
  const groups = groupBy(
    findings,
    ({ status, check, message }) => `${status} ${status === "fail" ? check : message}`,
  );
  return [...groups.values()].flatMap((group) => {
    const [result] = group;
    return result ? { grade: gradeOf(result), title: listOf(group.map(titleOf), 2), result } : [];
  });
}

/** A result's details that are not in its message. */
export function detailsOf(result: CheckResult): string[] {
  const { message, expected, window, samples, status, diagnosis, segments } = result;
  const details = diagnosis ? [`Diagnosis: ${diagnosis.summary}`] : [];
  details.push(...furtherSegments(result));
  if (status === "fail" && expected !== null && !segments && !message.includes(expected))
    details.push(`Expected: ${expected}`);
  if (window)
    details.push(
      `Window: ${[window.from, window.to].map((end) => formatInstant(new Date(end))).join(" to ")}`,
    );
  if (samples?.length) details.push(`Samples: ${samples.map((sample) => JSON.stringify(sample)).join(", ")}`);
  return details;
}

/** The SQL for the failing rows, and then for the values that the diagnosis may not state. */
export function sqlOf({ failingRowsSql, diagnosis }: CheckResult): string | undefined {
  return [failingRowsSql, diagnosis?.sql].filter((each) => each !== undefined).join(";\n") || undefined;
}

/** `2 failed, 1 warning, 27 passed` */
export function statusCountsOf(results: readonly CheckResult[]): string {
  const counts = GRADES.map(
    (grade) => [grade, results.filter((result) => gradeOf(result) === grade).length] as const,
  );
  const parts = counts
    .filter(([, count]) => count > 0)
    .map(([grade, count]) =>
      grade === "error" || grade === "warning" ? countOf(count, grade) : `${formatNumber(count)} ${grade}`,
    );
  return parts.join(", ") || "no checks";
}

const STATUS_LABELS = { pass: "Passed", fail: "Failed", error: "Incomplete" } as const;

export function summaryOf({ status, runs, problems }: CheckReport): string {
  const contracts = countOf(new Set(runs.map(({ file }) => file)).size, "contract");
  const checked =
    runs.length > 0
      ? `${statusCountsOf(runs.flatMap(({ results }) => results))} in ${contracts}`
      : "nothing was checked";
  const files = new Set(problems.map(({ file }) => file)).size;
  return `${STATUS_LABELS[status]}: ${checked}${files > 0 ? `; problems in ${countOf(files, "contract file")}` : ""}.`;
}
