import type { PropertyPath, Scalar } from "../../contract/model.ts";
import { pathName } from "../../contract/property-path.ts";
import { countOf, formatNumber, listOf, truncate } from "../../lib/text/format.ts";
import {
  allowsNoRows,
  describeThreshold,
  holds,
  roundHalfEven,
  type Threshold,
} from "../evaluate/threshold.ts";
import type { RowsCounted } from "../measurement.ts";
import type { Evaluation } from "../result.ts";
import type { RuleType } from "./rule-type.ts";
import { followsFromBadValues } from "./symptom.ts";

/** A kind of rule whose value is a count of bad rows. */
export interface BadRowsRuleType<R extends { readonly kind: string }> extends RuleType<R, RowsCounted> {
  evaluate(rule: R, counted: RowsCounted): Evaluation;
  /** What is wrong with the rows: "is below 0", "are NULL". */
  describeFault(rule: R, verbs: Verbs): string;
  /** Where it counts something other than rows: "2 values of id". */
  describeCount?(rule: R, counted: RowsCounted): string | undefined;
}

export interface Verbs {
  readonly is: string;
  readonly has: string;
  readonly does: string;
  readonly repeats: string;
}

export const SINGULAR: Verbs = { is: "is", has: "has", does: "does", repeats: "repeats" };
const PLURAL: Verbs = { is: "are", has: "have", does: "do", repeats: "repeat" };

/** Completes a kind of rule with what all counts of bad rows share. */
export function countingBadRows<R extends { readonly kind: string; readonly threshold: Threshold }>(
  type: Omit<BadRowsRuleType<R>, "evaluate">,
): BadRowsRuleType<R> {
  return {
    explains: followsFromBadValues,
    ...type,
    evaluate(rule, counted) {
      const fault = type.describeFault(rule, counted.count === 1 ? SINGULAR : PLURAL);
      return evaluateBadRows(rule.threshold, counted, fault, type.describeCount?.(rule, counted));
    },
  };
}

function evaluateBadRows(
  threshold: Threshold,
  { count, total }: RowsCounted,
  fault: string,
  counted?: string,
): Evaluation {
  const inPercent = threshold.unit === "percent";
  // An empty table has no bad rows, which makes it 0%.
  const [numerator, denominator] = inPercent ? [count * 100, Math.max(total ?? 0, count, 1)] : [count, 1];
  const { decimals } = threshold;
  const value =
    decimals === undefined ? numerator / denominator : roundHalfEven(numerator / denominator, decimals);
  const expected = allowsNoRows(threshold) ? "none" : describeThreshold(threshold);
  const rows =
    total === undefined ? countOf(count, "row") : `${formatNumber(count)} of ${countOf(total, "row")}`;
  const share = inPercent ? ` (${Number(value.toPrecision(4))}%)` : "";
  return {
    status: holds(threshold, numerator, denominator) ? "pass" : "fail",
    value,
    expected,
    message: `${counted ?? rows}${share} ${fault}; expected ${expected}`,
  };
}

export function describeValues(values: readonly Scalar[]): string {
  const shown = values.map(({ kind, text }) => (kind === "text" ? JSON.stringify(truncate(text, 40)) : text));
  return listOf(shown, 8);
}

export function describeKey(key: readonly PropertyPath[]): string {
  const names = key.map(pathName).join(", ");
  return key.length === 1 ? names : `(${names})`;
}
