import type { Check } from "../../checks/check.ts";
import { deriveChecks } from "../../checks/derive/checks-of.ts";
import { skipped } from "../../checks/derive/draft.ts";
import { toleratesNone } from "../../checks/evaluate/threshold.ts";
import type { DuplicateValuesRule } from "../../checks/rules/duplicate-values.ts";
import type { ExpressionRule } from "../../checks/rules/expression.ts";
import { dependsOnSegments, isRowRule, type RowRule, ruleTypeNamed } from "../../checks/rules/registry.ts";
import type { Scope } from "../../checks/rules/rule-type.ts";
import type { TypeRule } from "../../checks/rules/type.ts";
import type { Contract, Property, PropertyPath, SchemaObject } from "../../contract/model.ts";
import { UserError } from "../../lib/errors.ts";
import { listOf } from "../../lib/text/format.ts";
import { didYouMean } from "../../lib/text/suggest.ts";
import { type Mode, MODES } from "./report.ts";

/** The checks and the mode that one object of a contract sets for a batch. */
export interface GateTerms {
  readonly contract: Contract;
  readonly object: SchemaObject;
  readonly mode: Mode;
  /** Also those about the whole table, which are skipped. */
  readonly checks: readonly Check[];
}

export interface GateChoice {
  /** The object's name. Needed where the contract has several. */
  readonly object?: string;
  /** By default the object's own `onViolation`, else `reject`. */
  readonly onViolation?: Mode;
}

export type ValueCheck = Check<RowRule | TypeRule> & { readonly property: PropertyPath };
export type ExpressionCheck = Check<ExpressionRule>;
export type KeyCheck = Check<DuplicateValuesRule>;

/** Whether a batch of rows is enough to evaluate a rule. */
const APPLIES_TO_BATCH: Readonly<Record<Scope, boolean>> = {
  schema: true,
  row: true,
  key: true,
  relationship: false,
  aggregate: false,
  sla: false,
  query: false,
  none: true,
};

export function isValueCheck(check: Check): check is ValueCheck {
  if (dependsOnSegments(check)) return false;
  return check.property !== undefined && (isRowRule(check.rule) || check.rule.kind === "type");
}

export function isKeyCheck(check: Check): check is KeyCheck {
  return check.rule.kind === "duplicateValues";
}

export function isExpressionCheck(check: Check): check is ExpressionCheck {
  return check.rule.kind === "expression" && !dependsOnSegments(check);
}

/** Whether the gate counts the rows that break it. */
export function isCounted(check: Check): check is ValueCheck | KeyCheck | ExpressionCheck {
  return isValueCheck(check) || isKeyCheck(check) || isExpressionCheck(check);
}

export function isAboutTable({ metric, object }: Check): boolean {
  return object === null || !APPLIES_TO_BATCH[ruleTypeNamed(metric)?.scope ?? "none"];
}

/** Whether a row that fails the check is a bad row. Any other check is evaluated on the batch as a whole. */
export function rejectsRow(check: Check): boolean {
  if (check.severity !== "error" || !isCounted(check)) return false;
  return check.rule.kind === "type" || toleratesNone(check.rule.threshold);
}

/** The object's columns, and those that a rule names although the object doesn't declare them. */
export function columnsOf({ object, checks }: GateTerms): Property[] {
  const named = checks
    .flatMap((check) => (isKeyCheck(check) ? check.rule.key : isValueCheck(check) ? [check.property] : []))
    .map(([column]) => column);
  const all = [...object.properties, ...named];
  return all.filter(({ name }, index) => all.findIndex((other) => other.name === name) === index);
}

function chooseObject({ id, objects }: Contract, name: string | undefined): SchemaObject {
  const declared = objects.filter(({ clauses }) => clauses);
  const names = declared.map((object) => object.name);
  const [only, second] = name === undefined ? declared : declared.filter((object) => object.name === name);
  if (only && !second) return only;
  if (names.length === 0) throw new UserError(`The contract ${id} has no schema to check rows against.`);
  const fault = name === undefined ? "has several objects." : `has no object "${name}".`;
  const advice = didYouMean(name ?? "", names) || ` Name one of ${listOf(names)} as the object.`;
  throw new UserError(`The contract ${id} ${fault}${advice}`);
}

/** The gate counts rows, and all of a batch's for each check. A check that needs another count is skipped. */
function forBatch(check: Check): Check {
  if (check.filter !== undefined)
    return { ...check, rule: skipped("This check has a filter of its own, which the gate does not apply") };
  if (!isKeyCheck(check) || check.rule.counts === undefined) return check;
  return toleratesNone(check.rule.threshold)
    ? { ...check, rule: { ...check.rule, counts: undefined } }
    : { ...check, rule: skipped("This check lets some keys repeat, and the gate counts rows and not keys") };
}

export function termsOf(contract: Contract, choice: GateChoice): GateTerms {
  const object = chooseObject(contract, choice.object);
  const mode = choice.onViolation ?? object.onViolation ?? "reject";
  if (!MODES.includes(mode)) throw new UserError(`onViolation is "${mode}". Use one of ${listOf(MODES)}.`);
  const checks = deriveChecks(contract).checks.filter(
    (check) => (check.object ?? object.name) === object.name,
  );
  return { contract, object, mode, checks: checks.map(forBatch) };
}
