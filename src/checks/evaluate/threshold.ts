import Big from "big.js";
import { formatNumber } from "../../lib/text/format.ts";
import type { Evaluation } from "../result.ts";

/** Numbers are decimal digits, so that none is lost on the way to the warehouse. */
export type Condition =
  | { readonly operator: "=" | "!=" | "<" | "<=" | ">" | ">="; readonly value: string }
  | {
      readonly operator: "between" | "notBetween";
      readonly low: string;
      readonly high: string;
      /** For `notBetween`: that bound itself passes. */
      readonly allowsLow?: true;
      readonly allowsHigh?: true;
    };

/** Every condition must hold, and there is at least one. */
export interface Threshold {
  readonly conditions: readonly Condition[];
  readonly unit: "rows" | "percent";
  /** The value is rounded to so many before it is compared. */
  readonly decimals?: number;
}

/** As Python rounds a float: by its exact binary value, and a true tie to the even digit. */
export function roundHalfEven(value: number, decimals: number): number {
  // oxlint-disable-next-line oxc/number-arg-out-of-range -- The language allows 100 digits.
  return new Big(value.toFixed(60)).round(decimals, Big.roundHalfEven).toNumber();
}

/** Compares `numerator / denominator` without dividing, so that nothing is rounded unless the threshold says so. */
export function holds(threshold: Threshold, numerator: Big.BigSource, denominator: number = 1): boolean {
  const { decimals, ...exact } = threshold;
  if (decimals !== undefined) return holds(exact, roundHalfEven(Number(numerator) / denominator, decimals));
  const compare = (limit: string): number => new Big(numerator).cmp(new Big(limit).times(denominator));
  return threshold.conditions.every((condition) => {
    switch (condition.operator) {
      case "=":
        return compare(condition.value) === 0;
      case "!=":
        return compare(condition.value) !== 0;
      case "<":
        return compare(condition.value) < 0;
      case "<=":
        return compare(condition.value) <= 0;
      case ">":
        return compare(condition.value) > 0;
      case ">=":
        return compare(condition.value) >= 0;
      case "between":
        return compare(condition.low) >= 0 && compare(condition.high) <= 0;
      case "notBetween":
        return (
          compare(condition.low) < (condition.allowsLow ? 1 : 0) ||
          compare(condition.high) > (condition.allowsHigh ? -1 : 0)
        );
    }
  });
}

const WORDS = {
  "=": "exactly",
  "!=": "anything but",
  "<": "less than",
  "<=": "at most",
  ">": "more than",
  ">=": "at least",
  between: "between",
  notBetween: "not between",
} satisfies Record<Condition["operator"], string>;

/** "at least 5 and less than 10", "at most 2.5%". */
export function describeThreshold({ conditions, unit }: Threshold): string {
  const show = (value: string): string => formatNumber(value) + (unit === "percent" ? "%" : "");
  const operands = (condition: Condition): string =>
    "value" in condition ? show(condition.value) : `${show(condition.low)} and ${show(condition.high)}`;
  const describe = (condition: Condition): string => {
    if ("value" in condition || !(condition.allowsLow ?? condition.allowsHigh))
      return `${WORDS[condition.operator]} ${operands(condition)}`;
    const { low, high, allowsLow, allowsHigh } = condition;
    return `${WORDS[allowsLow ? "<=" : "<"]} ${show(low)} or ${WORDS[allowsHigh ? ">=" : ">"]} ${show(high)}`;
  };
  return conditions.map(describe).join(" and ");
}

/** `finding` starts the message: "12 rows". */
export function evaluateThreshold(threshold: Threshold, value: number | string, finding: string): Evaluation {
  const expected = describeThreshold(threshold);
  const status = holds(threshold, value) ? "pass" : "fail";
  return { status, value: Number(value), expected, message: `${finding}; expected ${expected}` };
}

/** Every number that the threshold names. */
export function limitsOf({ conditions }: Threshold): string[] {
  return conditions.flatMap((each) => ("value" in each ? [each.value] : [each.low, each.high]));
}

export function allowsNoRows({ conditions, decimals }: Threshold): boolean {
  // A few rows of very many are rounded to 0%.
  return (
    decimals === undefined &&
    conditions.some(
      (condition) =>
        (condition.operator === "=" || condition.operator === "<=") && new Big(condition.value).eq(0),
    )
  );
}

/** Whether a single bad row breaks the threshold, however it is spelt, as with `mustBeLessThan: 1`. */
export function toleratesNone(threshold: Threshold): boolean {
  if (allowsNoRows(threshold)) return true;
  const isBelowOne = (condition: Condition): boolean =>
    !["!=", ">", ">=", "notBetween"].includes(condition.operator) &&
    holds({ ...threshold, conditions: [condition] }, 0) &&
    !holds({ ...threshold, conditions: [condition] }, threshold.unit === "rows" ? 1 : "1e-30");
  return threshold.conditions.some(isBelowOne);
}
