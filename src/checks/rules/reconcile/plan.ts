import Big from "big.js";
import type { PropertyPath } from "../../../contract/model.ts";
import { type Aggregate, mapValue } from "../../aggregates/aggregate.ts";
import { countDistinctValues, countRows } from "../../aggregates/counts.ts";
import { epochMicros, type Extreme, extremeNumber, extremeTime } from "../../aggregates/extremes.ts";
import { isNonFinite, type NonFinite, sum } from "../../aggregates/numbers.ts";
import { probeAggregates } from "../../aggregates/probe.ts";
import type { AggregateValue } from "../../measurement.ts";
import { type Field, fieldAt } from "../../plan/field.ts";
import { asNumber } from "../../plan/operands.ts";
import { PlanError } from "../../plan/plan-error.ts";
import type { Probe } from "../../plan/probe.ts";
import { inWindow } from "../../plan/scope.ts";
import { rowsOf, type Source } from "../../plan/source.ts";
import { asTime, isTemporal } from "../../plan/times.ts";
import type { ReconcileRule } from "./rule.ts";

function reconciledCount(count: Aggregate<number>): Aggregate<AggregateValue> {
  return mapValue(count, (value): AggregateValue => ({ kind: "aggregate", digits: String(value) }));
}

function reconciledTime(source: Source, field: Field, extreme: Extreme): Aggregate<AggregateValue> {
  const column = asTime(source, field);
  return mapValue(extremeTime(source, extreme, column), (value): AggregateValue => {
    if (value === null) return { kind: "aggregate", digits: null };
    if (isNonFinite(value)) {
      throw new PlanError(
        "error",
        `The ${extreme} is infinite, or outside the years 1 to 9999. Leave such rows out with a filter.`,
      );
    }
    const fraction = `.${value.micros}`.replace(/\.?0*$/, "");
    const time =
      column.type.kind === "date"
        ? value.time.toFormat("yyyy-MM-dd")
        : `${value.time.toUTC().toFormat("yyyy-MM-dd HH:mm:ss")}${fraction} UTC`;
    return { kind: "aggregate", digits: String(epochMicros(value)), time };
  });
}

function reconciledNumber(source: Source, field: Field, measure: "sum" | Extreme): Aggregate<AggregateValue> {
  const { sql, type } = asNumber(source, field);
  const floatBits = type.kind === "float" ? (type.bits ?? 64) : undefined;
  const aggregate: Aggregate<Big | NonFinite | null> =
    measure === "sum" ? sum(sql) : extremeNumber(source, measure, sql);
  return mapValue(aggregate, (value): AggregateValue => {
    if (value === null) return { kind: "aggregate", digits: null };
    if (!isNonFinite(value)) return { kind: "aggregate", digits: value.toFixed(), floatBits };
    throw new PlanError("error", `The ${measure} is NaN or infinite. Leave such rows out with a filter.`);
  });
}

function reconciledAggregate(
  source: Source,
  path: PropertyPath | undefined,
  measure: ReconcileRule["measure"],
): Aggregate<AggregateValue> {
  if (!path || measure === "rowCount") return reconciledCount(countRows());
  const field = fieldAt(source, path);
  if (measure === "distinctCount") return reconciledCount(countDistinctValues(source, field));
  const { logicalType = "", timeFormat } = field.property;
  const isTime =
    isTemporal(field.type) || timeFormat !== undefined || ["date", "timestamp"].includes(logicalType);
  return measure !== "sum" && isTime
    ? reconciledTime(source, field, measure)
    : reconciledNumber(source, field, measure);
}

/** One side of a reconciliation. */
export function probeReconciled(
  source: Source,
  path: PropertyPath | undefined,
  { measure }: ReconcileRule,
): Probe<AggregateValue> {
  const aggregate = reconciledAggregate(source, path, measure);
  const from = rowsOf(source, inWindow(source));
  return {
    ...probeAggregates([{ aggregate, from }], ([value]) => value),
    span: source.span,
    readsAll: !source.span,
    evidence: { rowsSql: `SELECT ${aggregate.selects.join(", ")} FROM ${from}` },
  };
}
