import type { Contract, Waiver, WaiverLimit } from "../contract/model.ts";
import type { Check } from "./check.ts";
import { checksOf } from "./derive/checks-of.ts";
import { type Condition, holds } from "./evaluate/threshold.ts";
import type { AppliedWaiver, Evaluation } from "./result.ts";
import { ruleTypeOf, scaleOf, scopeOf } from "./rules/registry.ts";
import { ROW_SCOPES } from "./rules/rule-type.ts";

/** A waiver of a windowed check is also one of its sweep, which finds the same rows. */
function isWaiverOf({ check }: Waiver, { id, sweep }: Check): boolean {
  return check === id || check === sweep?.of;
}

/** Also those that have ended, or can't apply. */
export function waiversOf(check: Check, { settings }: Contract): Waiver[] {
  return settings.waivers?.filter((waiver) => isWaiverOf(waiver, check)) ?? [];
}

/** Those that name one of the contract's checks. A folder's defaults may also hold some for other contracts. */
export function contractWaivers(contract: Contract): Waiver[] {
  const { waivers = [] } = contract.settings;
  const ids = new Set(waivers.length > 0 ? checksOf(contract).map(({ id }) => id) : []);
  return waivers.filter(({ check }) => ids.has(check));
}

/** What the check's value counts, which is also what a bare `upTo` does. Undefined for rows and plain numbers. */
export function unitOfValue({ rule, by }: Check): WaiverLimit["unit"] {
  if (by) return "segments";
  const { unit } = scaleOf(rule);
  return unit === "percent" || unit === "seconds" ? unit : undefined;
}

function upperBounds({ rule }: Check): Condition[] {
  if (!("threshold" in rule)) return [];
  return rule.threshold.conditions.flatMap((condition): Condition | [] => {
    if (condition.operator === "between") return { operator: "<=", value: condition.high };
    if (condition.operator === "=") return { operator: "<=", value: condition.value };
    return condition.operator === "<" || condition.operator === "<=" ? condition : [];
  });
}

/** Whether every failure is a value that is too high. */
function failsOnlyUpward({ rule, by }: Check): boolean {
  return by !== undefined || ruleTypeOf(rule).overdueSeconds !== undefined;
}

const UNIT_NAMES = {
  percent: "a percentage",
  seconds: "a duration",
  segments: "a number of failing segments",
};

export function describeUnit(unit: WaiverLimit["unit"]): string {
  return unit ? UNIT_NAMES[unit] : "a plain number";
}

/** Why the waiver can't be narrowed as it is written. It then waives nothing. */
export function waiverProblem({ upTo, rows }: Waiver, check: Check): string | undefined {
  if (rows !== undefined && !ROW_SCOPES.includes(scopeOf(check.rule)))
    return `"rows" needs a check that single rows fail, and ${check.metric} is none`;
  if (!upTo) return undefined;
  if (!failsOnlyUpward(check) && upperBounds(check).length === 0)
    return `"upTo" needs a check with an upper limit, and this ${check.metric} has none`;
  const unit = unitOfValue(check);
  if (upTo.unit === undefined || upTo.unit === unit) return undefined;
  return `"upTo" is ${describeUnit(upTo.unit)}, but the check's value is ${describeUnit(unit)}`;
}

/** A value that fails by being too low is below any `upTo`, and is not what was accepted. */
export function isWithinLimit({ upTo }: Waiver, check: Check, { value }: Evaluation): boolean {
  if (!upTo) return true;
  if (value === null || !Number.isFinite(value) || value > upTo.value) return false;
  return failsOnlyUpward(check) || !holds({ conditions: upperBounds(check), unit: "rows" }, value);
}

/** The waivers that can cover a failure of the check until they end, the longest first. */
export function applicableWaivers(check: Check, contract: Contract): Waiver[] {
  return waiversOf(check, contract)
    .filter((waiver) => waiverProblem(waiver, check) === undefined)
    .sort((a, b) => b.endsAt.getTime() - a.endsAt.getTime());
}

export function waiversInForce(check: Check, contract: Contract, at: Date): Waiver[] {
  return applicableWaivers(check, contract).filter(({ endsAt }) => at < endsAt);
}

export function appliedWaiverOf({ reason, until, endsAt, upTo, rows }: Waiver): AppliedWaiver {
  return { reason, until, endsAt: endsAt.toISOString(), upTo: upTo?.value, rows };
}

/** `until 2030-01-12, up to 24, for the rows where id < 1000` */
export function describeWaiver({ until, upTo, rows }: Waiver): string {
  const parts = [`until ${until}`, upTo && `up to ${upTo.text}`, rows && `for the rows where ${rows.trim()}`];
  return parts.filter(Boolean).join(", ");
}
