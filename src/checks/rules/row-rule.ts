import type { PropertyPath, Scalar } from "../../contract/model.ts";
import type { Expression } from "../../warehouses/dialect.ts";
import { countRows } from "../aggregates/counts.ts";
import type { Threshold } from "../evaluate/threshold.ts";
import type { RowsCounted } from "../measurement.ts";
import { isNeverNull } from "../plan/constraints.ts";
import { type Field, fieldAt, isNull, isPresent, someValue } from "../plan/field.ts";
import type { Probe } from "../plan/probe.ts";
import { evidenceOf, noBadRows, probeCondition, probeCount } from "../plan/row-counts.ts";
import { isWindowColumn } from "../plan/scope.ts";
import { ADD_FILTER, requireWholeTable, rowsOf, type Source } from "../plan/source.ts";
import { anyOf, NEVER } from "../plan/sql.ts";
import { type BadRowsRuleType, countingBadRows } from "./bad-rows.ts";
import type { Domain, Test } from "./domain.ts";
import { type PlanContext, requiredProperty } from "./rule-type.ts";

/** A kind of rule that each row passes or fails by itself. `check`, `gate` and `export` all work from these members. */
export interface RowRuleType<R extends { readonly kind: string }> extends BadRowsRuleType<R> {
  readonly scope: "row";
  /** Whether NULL fails it. For all other rules NULL passes. */
  readonly failsOnNull: boolean;
  /**
   * SQL for whether a value that is not NULL fails, or undefined where every such value passes. The member is
   * required, because a rule that left it out by mistake would always pass.
   */
  readonly predicate:
    | ((rule: R, source: Source, field: Field, value: Expression) => string | undefined)
    | undefined;
  /** The same in JavaScript, for the row validator. Nothing where the rule can't apply to the domain's type. */
  test(rule: R, domain: Domain<unknown>): Test<unknown> | undefined;
  /** The same as JSON Schema keywords. Without any, `export` says that the rule was left out. */
  jsonSchema?(rule: R, writer: JsonSchemaWriter): JsonSchemaKeywords[] | undefined;
}

export type JsonSchemaKeywords = Readonly<Record<string, unknown>>;

/** Writes a rule's operands for one property. Each method throws where JSON Schema can't express it for that type. */
export interface JsonSchemaWriter {
  values(list: readonly Scalar[]): unknown[];
  bound(value: string): unknown;
  pattern(pattern: string): JsonSchemaKeywords;
  forStrings(keywords: JsonSchemaKeywords): JsonSchemaKeywords;
}

type Definition<R extends { readonly kind: string }> = Omit<
  RowRuleType<R>,
  "scope" | "plan" | "evaluate" | "fullScanAdvice"
>;

/** Completes a kind of row rule with the plan and the evaluation that all of them share. */
export function rowRule<R extends { readonly kind: string; readonly threshold: Threshold }>(
  type: Definition<R>,
): RowRuleType<R> {
  const plan = (rule: R, context: PlanContext): Probe<RowsCounted> =>
    probeRowRule(type, rule, context.source, requiredProperty(context));
  const fullScanAdvice = (column: string, hasWindow: boolean): string | undefined =>
    type.failsOnNull && hasWindow
      ? `A row without ${column} is in no window. Make the column NOT NULL, ` +
        "or index or partition the table by it and have the rule count NULLs, not a percentage."
      : undefined;
  return {
    ...type,
    ...countingBadRows({ ...type, scope: "row", plan, fullScanAdvice }),
    scope: "row",
    bySegment: {},
  };
}

/** SQL for whether a row fails the rule: by its value of the field, or by any of them where the field is in an array. */
export function failsRule<R extends { readonly kind: string }>(
  type: Definition<R>,
  rule: R,
  source: Source,
  field: Field,
): string {
  return someValue(source, field, (value) => {
    const fails = type.predicate?.(rule, source, field, value);
    if (type.failsOnNull) return anyOf([isNull(source, value), ...(fails === undefined ? [] : [fails])]);
    return `${isPresent(source, value)} AND ${fails ?? NEVER}`;
  });
}

function probeRowRule<R extends { readonly kind: string; readonly threshold: Threshold }>(
  type: Definition<R>,
  rule: R,
  source: Source,
  path: PropertyPath,
): Probe<RowsCounted> {
  const field = fieldAt(source, path);
  const failsOnlyOnNull = type.predicate === undefined;
  if (failsOnlyOnNull && isNeverNull(field)) return noBadRows(source, rule.threshold);
  const isBad = failsRule(type, rule, source, field);
  if (!type.failsOnNull || !isWindowColumn(source, path))
    return probeCondition(source, rule.threshold, isBad, ...(failsOnlyOnNull ? [] : [field]));
  // A row with no time is in no window, so the whole table is searched, by index or by its NULL partition.
  const inPercent = rule.threshold.unit === "percent";
  if (inPercent || field.name !== source.table.requiredPartitionColumn) requireWholeTable(source, ADD_FILTER);
  const from = rowsOf(source, [isBad]);
  const isIndexed = field.column?.foundBy !== undefined && failsOnlyOnNull && !inPercent;
  return {
    ...probeCount({ aggregate: countRows(), from }, inPercent ? rowsOf(source) : undefined),
    readsAll: !isIndexed,
    evidence: {
      ...evidenceOf(source, from, []),
      subject: { kind: "badRows", source, scope: [], isBad, fields: [] },
    },
  };
}
