import Big from "big.js";
import type { Check } from "../../../checks/check.ts";
import { type Condition, type Threshold, toleratesNone } from "../../../checks/evaluate/threshold.ts";
import type { DuplicateValuesRule } from "../../../checks/rules/duplicate-values.ts";
import type { ForeignKeyRule } from "../../../checks/rules/foreign-key/rule.ts";
import { dependsOnSegments, isRowRule, type RowRule } from "../../../checks/rules/registry.ts";
import type { Contract, PropertyPath } from "../../../contract/model.ts";
import { type Destination, quoted } from "../destination.ts";
import { LeftOut, type Omissions } from "../omissions.ts";
import type { PlannedColumn, PlannedTable } from "../planned-table.ts";
import { beyondRows } from "../rules.ts";
import { modelName, withoutJinja } from "./names.ts";
import { isOnlyList } from "../../../checks/rules/invalid-values.ts";

export interface DataTest {
  readonly test: string;
  /** Absent for a test of the model. */
  readonly column?: PlannedColumn;
  readonly arguments?: Readonly<Record<string, unknown>>;
  /** Conditions on the rows that are tested, beside the object's filter. */
  readonly where?: readonly string[];
  /** Which counts of bad rows fail. By default, any but 0. */
  readonly failsIf?: string;
}

export interface TestContext {
  readonly contract: Contract;
  readonly table: PlannedTable;
  readonly destination: Destination;
  readonly omissions: Omissions;
}

const OPPOSITES = {
  "=": "!=",
  "!=": "=",
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<",
  between: "not between",
  notBetween: "between",
};

function onlyCondition({ conditions: [condition, another] }: Threshold): Condition {
  if (condition && !another) return condition;
  throw new LeftOut("a dbt test has one condition");
}

function failsIf(threshold: Threshold): string | undefined {
  if (toleratesNone(threshold)) return undefined;
  if (threshold.unit === "percent") throw new LeftOut("a dbt test counts rows, and not their share");
  const condition = onlyCondition(threshold);
  if ("allowsLow" in condition || "allowsHigh" in condition)
    throw new LeftOut("a dbt test has one condition");
  const limits = "value" in condition ? condition.value : `${condition.low} and ${condition.high}`;
  return `${OPPOSITES[condition.operator]} ${limits}`;
}

function nullShareTest(
  { omissions }: TestContext,
  check: Check,
  column: PlannedColumn,
  threshold: Threshold,
): DataTest {
  const condition = onlyCondition(threshold);
  if (condition.operator !== "<=" && condition.operator !== "<")
    throw new LeftOut("a dbt test counts rows, and not their share");
  if (condition.operator === "<")
    omissions.remark(`The test for ${check.id} also passes at exactly ${condition.value}%.`);
  const share = new Big(100).minus(condition.value).div(100).toNumber();
  return { test: "dbt_utils.not_null_proportion", column, arguments: { at_least: share } };
}

function rowTest(context: TestContext, check: Check, path: PropertyPath, rule: RowRule): DataTest {
  const { threshold } = rule;
  const column = context.table.columnAt(path);
  if (rule.kind === "nullValues" && column && column.type.kind !== "json" && column.type.kind !== "struct") {
    if (threshold.unit === "percent" && !toleratesNone(threshold))
      return nullShareTest(context, check, column, threshold);
    return { test: "not_null", column, failsIf: failsIf(threshold) };
  }
  // accepted_values counts values rather than rows, and escapes nothing.
  if (
    rule.kind === "invalidValues" &&
    isOnlyList(rule) &&
    column?.type.kind === "text" &&
    toleratesNone(threshold)
  ) {
    const values = (rule.validValues ?? []).filter(({ kind }) => kind !== "null").map(({ text }) => text);
    if (values.length > 0 && !values.some((value) => /['\\{(\p{Cc}]/u.test(value)))
      return { test: "accepted_values", column, arguments: { values } };
  }
  return expressionTest(context.table.keeps(path, rule), threshold);
}

function expressionTest(condition: string, threshold: Threshold): DataTest {
  const expression = withoutJinja(condition);
  return { test: "dbt_utils.expression_is_true", arguments: { expression }, failsIf: failsIf(threshold) };
}

function uniqueTest(
  { table, destination }: TestContext,
  { key, counts, threshold }: DuplicateValuesRule,
): DataTest {
  if (!toleratesNone(threshold))
    throw new LeftOut(
      counts ? "the threshold lets some keys repeat" : "dbt counts repeated keys, and not surplus rows",
    );
  if (table.object.window?.keysWithin !== undefined)
    throw new LeftOut("keysWithin lets an old key be used again");
  const columns = table.keyColumns(key);
  if (columns.length === 1) return { test: "unique", column: columns[0] };
  const names = columns.map(({ name }) => quoted(destination, name));
  return {
    test: "dbt_utils.unique_combination_of_columns",
    arguments: { combination_of_columns: names },
    // dbt would treat two NULLs as equal.
    where: names.map((name) => `${name} IS NOT NULL`),
  };
}

function relationshipTest(context: TestContext, { key, target, threshold }: ForeignKeyRule): DataTest {
  const [column, another] = context.table.keyColumns(key);
  const [field, nested] = target.key[0] ?? [];
  if (another || !field || nested) throw new LeftOut("dbt's relationships test takes one plain column");
  const parent = context.contract.objects.find(({ name }) => name === target.object);
  if (parent?.filter !== undefined)
    throw new LeftOut("dbt's relationships test can't filter the other table");
  const model = modelName(parent?.physicalName ?? target.object);
  if (!parent)
    context.omissions.remark(
      `dbt runs the test of a foreign key only if the project has the model ${model}.`,
    );
  return {
    test: "relationships",
    column,
    arguments: {
      to: `ref('${model}')`,
      field: withoutJinja(quoted(context.destination, field.physicalName)),
    },
    failsIf: failsIf(threshold),
  };
}

/** The test that fails when the check does. */
export function dataTestOf(context: TestContext, check: Check): DataTest {
  const { rule, property, schedule } = check;
  if (schedule !== undefined) throw new LeftOut("the rule need hold only at the times of its schedule");
  if (dependsOnSegments(check)) throw new LeftOut("only contractd measures a rule by segment");
  if (isRowRule(rule) && property) return rowTest(context, check, property, rule);
  if (rule.kind === "expression")
    return expressionTest(context.table.expression(rule, { isConstraint: false }), rule.threshold);
  if (rule.kind === "duplicateValues") return uniqueTest(context, rule);
  if (rule.kind === "foreignKey") return relationshipTest(context, rule);
  throw beyondRows(check);
}
