import type { QualityRule } from "../draft.ts";
import type { DbtNode } from "./manifest.ts";

/** One of a test's `error_if` and `warn_if`. */
export interface FailureLevel {
  readonly isWarning: boolean;
  /** The ODCS operator that holds where dbt's condition does not. */
  readonly operator: QualityRule;
  /** How many failures pass, where it is only more of them that fail. */
  readonly allowed?: number;
}

const OPPOSITES: Readonly<Record<string, string>> = {
  "!=": "mustBe",
  "<>": "mustBe",
  "=": "mustNotBe",
  ">": "mustBeLessOrEqualTo",
  ">=": "mustBeLessThan",
  "<": "mustBeGreaterOrEqualTo",
  "<=": "mustBeGreaterThan",
};

function levelOf(condition: string, isWarning: boolean, isCount: boolean): FailureLevel | undefined {
  const [, low, high] = /^\s*between\s+(\d+)\s+and\s+(\d+)\s*$/i.exec(condition) ?? [];
  if (low && high) return { isWarning, operator: { mustNotBeBetween: [Number(low), Number(high)] } };
  const [, sign = "", digits] = /^\s*([!<>=]+)\s*(-?\d+(?:\.\d+)?)\s*$/.exec(condition) ?? [];
  const [opposite, limit] = [OPPOSITES[sign], Number(digits)];
  if (!opposite) return undefined;
  const counts: Record<string, number> = { ">": Math.floor(limit), ">=": Math.ceil(limit) - 1 };
  const allowed = opposite === "mustBe" && limit === 0 ? 0 : counts[sign];
  if (!isCount || allowed === undefined || allowed < 0) return { isWarning, operator: { [opposite]: limit } };
  return { isWarning, allowed, operator: allowed === 0 ? { mustBe: 0 } : { mustBeLessOrEqualTo: allowed } };
}

export function countsRows({ config }: DbtNode): boolean {
  return /^\s*count\(\*\)\s*$/i.test(config?.fail_calc ?? "count(*)");
}

/**
 * The levels at which a test fails or warns, or why they can't be read. With `severity: warn` dbt ignores `error_if`.
 * Otherwise it still warns of what `error_if` lets pass, by default of the first failure.
 */
export function levelsOf(test: DbtNode): FailureLevel[] | string {
  const { severity, error_if: errorIf = "!= 0", warn_if: warnIf = "!= 0" } = test.config ?? {};
  const unreadable = (key: string): string => `its ${key} is no comparison with a number`;
  const warning = levelOf(warnIf, true, countsRows(test));
  if (!warning) return unreadable("warn_if");
  if (severity?.toLowerCase() === "warn") return [warning];
  const error = levelOf(errorIf, false, countsRows(test));
  if (!error) return unreadable("error_if");
  const isCovered =
    JSON.stringify(warning.operator) === JSON.stringify(error.operator) ||
    (warning.allowed ?? -1) >= (error.allowed ?? Infinity);
  return isCovered ? [error] : [error, warning];
}
