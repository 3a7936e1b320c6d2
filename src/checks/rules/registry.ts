import type { PropertyPath, Window } from "../../contract/model.ts";
import { pathName } from "../../contract/property-path.ts";
import type { Check } from "../check.ts";
import { limitsOf, toleratesNone } from "../evaluate/threshold.ts";
import type { Evaluation } from "../result.ts";
import { additionalColumnsRule } from "./additional-columns.ts";
import { aggregateRule } from "./aggregate/rule.ts";
import { anomalyRule } from "./anomaly.ts";
import type { BadRowsRuleType } from "./bad-rows.ts";
import { cardinalityRule } from "./cardinality.ts";
import { deadlineRule } from "./deadline.ts";
import { driftRule } from "./drift.ts";
import { duplicateValuesRule } from "./duplicate-values.ts";
import { existsRule } from "./exists.ts";
import { expressionRule } from "./expression.ts";
import { foreignKeyRule } from "./foreign-key/rule.ts";
import { freshnessRule } from "./freshness.ts";
import { invalidValuesRule } from "./invalid-values.ts";
import { lengthRule } from "./length.ts";
import { missingValuesRule } from "./missing-values.ts";
import { nullValuesRule } from "./null-values.ts";
import { patternRule } from "./pattern/rule.ts";
import { rangeRule } from "./range/rule.ts";
import { reconcileRule } from "./reconcile/rule.ts";
import { retentionRule } from "./retention.ts";
import { rowCountRule } from "./row-count.ts";
import type { RowRuleType } from "./row-rule.ts";
import type { ChartScale, RuleType, Scope } from "./rule-type.ts";
import { sqlRule } from "./sql.ts";
import { timeFormatRule } from "./time-format.ts";
import { typeRule } from "./type.ts";
import { unenforcedRule } from "./unenforced.ts";

/** Every kind of rule. A property's keywords give their checks in this order. */
export const RULE_TYPES = [
  existsRule,
  typeRule,
  additionalColumnsRule,
  nullValuesRule,
  missingValuesRule,
  duplicateValuesRule,
  invalidValuesRule,
  rangeRule,
  lengthRule,
  patternRule,
  timeFormatRule,
  foreignKeyRule,
  rowCountRule,
  sqlRule,
  freshnessRule,
  deadlineRule,
  retentionRule,
  anomalyRule,
  driftRule,
  cardinalityRule,
  reconcileRule,
  aggregateRule,
  expressionRule,
  unenforcedRule,
] as const;

type Registered = (typeof RULE_TYPES)[number];

export type Rule = Parameters<Registered["plan"]>[0];

/** A rule that each row passes or fails by its value of one property. */
export type RowRule = Parameters<Extract<Registered, { readonly failsOnNull: boolean }>["plan"]>[0];

/** A rule whose value is a count of bad rows. */
export type BadRowsRule = Parameters<Extract<Registered, { readonly describeFault: unknown }>["plan"]>[0];

const BY_KIND: ReadonlyMap<string, unknown> = new Map(RULE_TYPES.map((type) => [type.kind, type]));

export function ruleTypeOf<R extends RowRule>(rule: R): RowRuleType<R>;
export function ruleTypeOf<R extends BadRowsRule>(rule: R): BadRowsRuleType<R>;
export function ruleTypeOf<R extends Rule>(rule: R): RuleType<R>;
export function ruleTypeOf({ kind }: Rule): unknown {
  return BY_KIND.get(kind);
}

/** By a check's or a result's `metric`, which a malformed rule has too. */
export function ruleTypeNamed(metric: string): RuleType<Rule> | undefined {
  return BY_KIND.get(metric) as RuleType<Rule> | undefined;
}

export function scopeOf(rule: Rule): Scope {
  return ruleTypeOf(rule).scope;
}

export function isRowRule(rule: Rule): rule is RowRule {
  return "failsOnNull" in ruleTypeOf(rule);
}

export function countsBadRows(rule: Rule): rule is BadRowsRule {
  return "describeFault" in ruleTypeOf(rule);
}

export function isSla(rule: Rule): boolean {
  return scopeOf(rule) === "sla";
}

/** For such a rule, a window or a table passes only if every part of it does. */
export function allowsNoBadRows({ rule }: Pick<Check, "rule">): boolean {
  return rule.kind === "type" || (countsBadRows(rule) && toleratesNone(rule.threshold));
}

/** Whether its `by` can change its status. */
export function dependsOnSegments({ rule, by }: Pick<Check, "rule" | "by">): boolean {
  return by !== undefined && !allowsNoBadRows({ rule });
}

/** For how long a failure has lasted, where the rule knows. By segment, that is the worst segment's. */
export function overdueSecondsOf(rule: Rule, evaluation: Evaluation): number | undefined {
  const { value } = evaluation.segments?.[0] ?? evaluation;
  return value === null ? undefined : ruleTypeOf(rule).overdueSeconds?.(rule, value);
}

/** What the number that a rule's threshold limits is. */
export function quantityOf(rule: Rule): "badRows" | "count" | "number" {
  if (countsBadRows(rule)) return "badRows";
  return ruleTypeOf(rule).isCount ? "count" : "number";
}

const WINDOWED: Readonly<Record<Scope, boolean>> = {
  schema: false,
  row: true,
  key: true,
  relationship: true,
  aggregate: true,
  sla: false,
  query: false,
  none: false,
};

/** Whether the object's window limits the rows that the rule covers. */
export function isWindowed(rule: Rule, property: PropertyPath | undefined, window: Window): boolean {
  const isOnWindowColumn = property !== undefined && pathName(property) === pathName(window.column);
  // A row with no time is in no window.
  return WINDOWED[scopeOf(rule)] && !(isOnWindowColumn && isRowRule(rule) && ruleTypeOf(rule).failsOnNull);
}

export function scaleOf(rule: Rule): ChartScale {
  if (!("threshold" in rule)) return ruleTypeOf(rule).chartScale?.(rule) ?? { unit: "number", limits: [] };
  return {
    unit: rule.threshold.unit === "percent" ? "percent" : "number",
    limits: limitsOf(rule.threshold).map(Number).filter(Number.isFinite),
  };
}
