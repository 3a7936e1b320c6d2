import type { Severity } from "../../checks/check.ts";
import type { Origin } from "../../contract/defaults/merge.ts";
import type { Problem } from "../../contract/problems.ts";
import { groupBy } from "../../lib/collections.ts";
import { countOf, formatNumber } from "../../lib/text/format.ts";

/** One clause of a contract, and whether it will be measured. */
export interface LintedCheck {
  readonly check: string;
  readonly object: string | null;
  readonly property: string | null;
  readonly metric: string;
  readonly severity: Severity;
  readonly line: number;
  readonly enforced: boolean;
}

export interface LintedFile {
  readonly file: string;
  /** The contract's id, or null where the file could not be loaded or holds defaults. */
  readonly contract: string | null;
  readonly isDefaults?: true;
  readonly problems: readonly Problem[];
  readonly checks: readonly LintedCheck[];
  /** Where the contract inherits something: the file and line of each value that defaults can give. */
  readonly origins?: readonly Required<Origin>[];
}

export function isFailure({ level }: Problem, strict: boolean): boolean {
  return strict || level === "error";
}

/** `orders, 9 of 10 clauses enforced (exists 5, type 3, range 1)` */
export function enforcementOf({ contract, isDefaults, problems, checks }: LintedFile): string {
  if (isDefaults) return "defaults";
  if (contract === null)
    return problems.some(({ level }) => level === "error")
      ? "not loaded"
      : "not loaded, because its defaults have an error";
  const enforced = checks.filter((check) => check.enforced);
  const metrics = [...groupBy(enforced, ({ metric }) => metric)]
    .map(([metric, own]) => `${metric} ${formatNumber(own.length)}`)
    .join(", ");
  return `${contract}, ${formatNumber(enforced.length)} of ${countOf(checks.length, "clause")} enforced${metrics && ` (${metrics})`}`;
}

export function summaryOf(files: readonly LintedFile[]): string {
  const levels = files.flatMap(({ problems }) => problems.map(({ level }) => level));
  const count = (wanted: Problem["level"]): string =>
    countOf(levels.filter((level) => level === wanted).length, wanted);
  const found = levels.length === 0 ? "No problems" : `${count("error")} and ${count("warning")}`;
  return `${found} in ${countOf(files.length, "file")}.`;
}
