import Big from "big.js";
import { type QualityRule, type TableDraft, validValuesRule } from "../draft.ts";
import { mentionedColumn, plainName } from "./columns.ts";
import type { DbtNode } from "./manifest.ts";
import { reachableTarget } from "./project.ts";

export interface DbtTest {
  /** Without its package. */
  readonly name: string;
  /** With `column_name`, as SQL. */
  readonly args: Readonly<Record<string, unknown>>;
  /** The table that `to` names. */
  readonly target?: DbtNode;
  /** That table's name in SQL. */
  readonly targetSql?: string;
  readonly isWarning: boolean;
}

/** Adds the contract's own form of a test to the table, and says whether there is one. */
type Translation = (test: DbtTest, table: TableDraft, node: DbtNode) => boolean;

function addRule(rules: QualityRule[] | undefined, rule: QualityRule, { isWarning }: DbtTest): boolean {
  rules?.push({ ...rule, severity: isWarning ? "warning" : undefined });
  return rules !== undefined;
}

function isLimit(value: unknown): value is number | undefined {
  return value === undefined || typeof value === "number";
}

const notNull: Translation = (test, table) => {
  const column = mentionedColumn(table, test.args.column_name);
  if (!column || test.isWarning) return addRule(column?.quality, { metric: "nullValues", mustBe: 0 }, test);
  column.isRequired = true;
  return true;
};

/** The columns of a test of uniqueness, other than dbt's own `unique`. */
export function keyOf({ name, args }: DbtTest): unknown[] | undefined {
  if (name === "expect_column_values_to_be_unique") return [args.column_name];
  const key = args.combination_of_columns ?? args.column_list;
  return Array.isArray(key) && key.length > 0 ? key : undefined;
}

function unique(written: unknown, test: DbtTest, table: TableDraft): boolean {
  if (!Array.isArray(written) || !written.every(plainName)) return false;
  const columns = written.flatMap((name) => mentionedColumn(table, name) ?? []);
  const properties = columns.map(({ name }) => name);
  if (!test.isWarning) {
    table.uniqueKeys.push(properties);
    return true;
  }
  const rule = { metric: "duplicateValues", mustBe: 0 };
  if (columns.length === 1) return addRule(columns[0]?.quality, rule, test);
  return addRule(table.quality, { ...rule, arguments: { properties } }, test);
}

const acceptedValues: Translation = (test, table) => {
  const { values, column_name: column, quote } = test.args;
  // Unquoted, a text is SQL, and in quotes dbt leaves it to the user to escape it.
  const isPlain = (value: unknown): boolean =>
    typeof value === "string" ? quote !== false && !/['\\]/.test(value) : typeof value !== "object";
  if (!Array.isArray(values) || values.length === 0 || !values.every(isPlain)) return false;
  return addRule(mentionedColumn(table, column)?.quality, validValuesRule(values), test);
};

const relationships: Translation = ({ args, target, isWarning }, table, node) => {
  const field = plainName(args.field);
  const theirs = target && field !== undefined && !isWarning && reachableTarget(node, target, [field]);
  const column = theirs && mentionedColumn(table, args.column_name);
  if (!theirs || !column) return false;
  if (target === node) mentionedColumn(table, args.field);
  table.foreignKeys.push({ columns: [column.name], target: theirs });
  return true;
};

const range: Translation = ({ args, isWarning }, table) => {
  const { min_value: low, max_value: high } = args;
  const column = isLimit(low) && isLimit(high) && !isWarning && mentionedColumn(table, args.column_name);
  if (!column || column.options || (low ?? high) === undefined) return false;
  // ODCS lets only a type of numbers have numbers as bounds.
  if (!["integer", "number"].includes((column.logicalType ??= "number"))) return false;
  const isStrict = args.inclusive === false || args.strictly === true;
  column.options = isStrict
    ? { exclusiveMinimum: low, exclusiveMaximum: high }
    : { minimum: low, maximum: high };
  return true;
};

const notNullProportion: Translation = (test, table) => {
  const { at_least: least, at_most: most, column_name: column, group_by_columns: groups } = test.args;
  if (typeof least !== "number" || most !== undefined || groups !== undefined) return false;
  const percent = new Big(1).minus(least).times(100).toNumber();
  const rule = { metric: "nullValues", unit: "percent", mustBeLessOrEqualTo: percent };
  return addRule(mentionedColumn(table, column)?.quality, rule, test);
};

const TRANSLATIONS = new Map<string, Translation>([
  ["not_null", notNull],
  ["unique", (test, table) => unique([test.args.column_name], test, table)],
  ["unique_combination_of_columns", (test, table) => unique(keyOf(test), test, table)],
  ["expect_column_values_to_not_be_null", notNull],
  ["expect_column_values_to_be_unique", (test, table) => unique(keyOf(test), test, table)],
  ["expect_compound_columns_to_be_unique", (test, table) => unique(keyOf(test), test, table)],
  ["accepted_values", acceptedValues],
  ["relationships", relationships],
  ["accepted_range", range],
  ["expect_column_values_to_be_between", range],
  ["not_null_proportion", notNullProportion],
]);

/** For a test that covers every row and allows no failure. */
export const addAsRule: Translation = (test, table, node) =>
  TRANSLATIONS.get(test.name)?.(test, table, node) ?? false;
