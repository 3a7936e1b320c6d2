import type { Check } from "../../../checks/check.ts";
import { PlanError } from "../../../checks/plan/plan-error.ts";
import type { Source } from "../../../checks/plan/source.ts";
import { anyOf } from "../../../checks/plan/sql.ts";
import { namesColumn } from "../../../checks/plan/user-sql.ts";
import type { Evaluation } from "../../../checks/result.ts";
import { expressionPieces, failsExpression } from "../../../checks/rules/expression.ts";
import { truncate } from "../../../lib/text/format.ts";
import type { Connection } from "../../../warehouses/duckdb/connection.ts";
import { quoteName } from "../../../warehouses/duckdb/quote.ts";
import { WarehouseError } from "../../../warehouses/errors.ts";
import { type Batch, rawName, ROW, withoutInternalColumns } from "../batch/batch.ts";
import { notApplicable, type Settled } from "../conclude.ts";
import { type ExpressionCheck, type GateTerms, isExpressionCheck } from "../terms.ts";
import type { GatePlan } from "./plan.ts";
import type { TypedColumn } from "./typed-column.ts";

/** With six decimals, a product of four amounts still has room for 14 digits before the point. */
const EXACT_TYPE = "DECIMAL(38, 6)";

export interface ExpressionPlan {
  /** Whether a row breaks the expression, once its numbers are `asDecimals`. */
  readonly condition: string;
  /** To select before that, for the rows with a number that no such decimal holds. */
  readonly inDoubles: readonly string[];
}

/** A number with no physical type is typed value by value. Its variants have only DOUBLE in common. */
function isAnyNumber({ type, variants }: TypedColumn): boolean {
  return type.kind === "number" && variants.length > 1;
}

/** The value, where `EXACT_TYPE` holds it. */
function exactValue({ variants }: TypedColumn): string {
  const narrow = variants.filter(({ type }) => type.kind === "decimal" && (type.scale ?? 0) <= 6);
  return `coalesce(${narrow.map(({ name }) => `TRY_CAST(${quoteName(name)} AS ${EXACT_TYPE})`).join(", ")})`;
}

/** Selects these columns' numbers as decimals under their own names, since in doubles 0.1 + 0.2 is not 0.3. */
export function asDecimals(columns: readonly TypedColumn[]): string[] {
  return columns
    .filter(isAnyNumber)
    .map((column) => `${exactValue(column)} AS ${quoteName(column.property.physicalName)}`);
}

/** `index` tells its column apart from those of other expressions. */
export function planExpression(
  source: Source,
  { rule }: ExpressionCheck,
  columns: readonly TypedColumn[],
  { format }: Batch,
  index: number,
): ExpressionPlan {
  const fails = failsExpression(source, rule);
  const pieces = expressionPieces(source, rule);
  const read = columns.filter(({ property }) => namesColumn(pieces, property.physicalName));
  // As text, 10 would be less than 9.
  const untyped = read.find(({ type }) => format !== "parquet" && type.kind === "any");
  if (untyped) {
    throw new PlanError(
      "error",
      `The expression reads ${untyped.property.name}, whose type is unknown. Declare it with a logicalType.`,
    );
  }
  const numbers = read.filter(isAnyNumber);
  if (numbers.length === 0) return { condition: fails, inDoubles: [] };
  const isInexact = anyOf(
    numbers.map((column) => `${exactValue(column)} IS NULL AND ${column.raw} IS NOT NULL`),
  );
  const name = quoteName(`#inDoubles${index}`);
  return {
    condition: `CASE WHEN ${isInexact} THEN ${name} ELSE ${fails} END`,
    inDoubles: [`CASE WHEN "#covers" AND ${isInexact} THEN ${fails} END AS ${name}`],
  };
}

/** The errors of the expressions that DuckDB can't compile, which would otherwise stop all other checks. */
export async function compileExpressions(
  terms: GateTerms,
  engine: Connection,
  plan: (terms: GateTerms) => GatePlan,
): Promise<Settled> {
  const errors = new Map<Check, Evaluation>();
  // A fault of the filter is left for the batch's own query to report.
  const object = { ...terms.object, filter: undefined };
  for (const check of terms.checks.filter(isExpressionCheck)) {
    const alone = plan({ ...terms, object, checks: [check] });
    const columns = alone.reads.map(({ type }, at) => `NULL::${type.name} AS ${quoteName(rawName(at))}`);
    try {
      await engine.run(alone.countBad(`SELECT ${[`0 AS ${ROW}`, ...columns].join(", ")} LIMIT 0`));
    } catch (error) {
      if (!(error instanceof WarehouseError)) throw error;
      const reason = truncate(withoutInternalColumns(error.message), 300);
      errors.set(
        check,
        notApplicable(new PlanError("error", `The expression must be SQL for DuckDB. ${reason}`)),
      );
    }
  }
  return errors;
}
