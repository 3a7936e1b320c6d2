import { DateTime } from "luxon";
import type { Span } from "../../contract/window.ts";
import { countOf, formatInstant, formatNumber, listOf } from "../../lib/text/format.ts";
import { metricValue } from "../anomaly/evaluate/anomaly.ts";
import type { Observation } from "../anomaly/model/baseline.ts";
import { totalOf } from "../anomaly/model/distance.ts";
import { sum } from "../anomaly/model/statistics.ts";
import type { Series } from "../measurement.ts";
import { type Field, textOf, valueOf } from "../plan/field.ts";
import { positionsOf } from "../plan/sql.ts";
import type { Evaluation } from "../result.ts";
import type { Part } from "./cell-query.ts";
import { changeModel, changeOf, type Moments, periodsOf } from "./change-model.ts";
import type { DiagnosisPlan, SliceFinding } from "./diagnosis-plan.ts";
import { type RowValue, rowValueOf } from "./row-value.ts";
import type { Totals } from "./search.ts";
import type { SeriesSubject } from "./subject.ts";

/** A column such as a load's id has other values in each window, and would seem to account for any change. */
const MIN_SHARED_VALUES = 0.8;

/**
 * Diagnoses an anomaly or a drift, by comparing its window with an earlier one that was as usual. Undefined where
 * there is none, or nothing to compare by.
 */
export function changePlan(
  subject: SeriesSubject,
  field: Field | undefined,
  series: Series,
  evaluation: Evaluation,
  showsValues: boolean,
): DiagnosisPlan | undefined {
  const { source, rule } = subject;
  const reference = referenceOf(subject, series, evaluation);
  const value = reference && rowValueOf(subject, field, series, reference);
  if (!reference || !value) return undefined;
  const { statistic, sql } = value;
  const spans = [series.current.span, reference.span] as const;
  const then = describeWindow(reference.span, source.timezone);
  const isRise = rule.kind === "drift" || (evaluation.value ?? 0) > (evaluation.expectedHigh ?? 0);

  const partOf = (span: Span, isSampled: boolean): Part => ({
    from: (conditions) => value.from(span, conditions),
    sums: ["COUNT(*)", `COUNT(${sql})`, `SUM(${sql})`, `SUM(ABS(${sql}))`, `SUM(${sql} * ${sql})`],
    sampledFrom: isSampled ? `(SELECT COUNT(*) FROM ${value.from(span, [])})` : undefined,
  });
  const metricOf = (moments: Moments): string => describeMetric(subject, moments, showsValues);
  return {
    source,
    checkedRows: value.from(reference.span, []),
    excluded: source.object.window ? [source.object.window.column] : [],
    partsOf: (_, isSampled) => spans.map((span) => partOf(span, isSampled)),
    modelOf(all) {
      // Rows of the earlier window may have been purged since its baseline was stored.
      const change = changeOf(statistic, all);
      return (isRise ? change > 0 : change < 0) && Number.isFinite(change)
        ? changeModel(statistic, all)
        : undefined;
    },
    suits: hasSharedValues,
    countsOf(totals) {
      const [now] = periodsOf(totals);
      return { badRows: Math.round(changedRows(subject, value, totals)), rows: now.rows };
    },
    describe({ slices }: SliceFinding) {
      const each = slices.map(({ name, totals }) => {
        const [now, before] = periodsOf(totals).map(metricOf);
        return `${name} (${now}, against ${before})`;
      });
      return `Compared with ${then}, the change is in the rows that have ${listOf(each)}.`;
    },
    describeScattered: (columns) =>
      `Compared with ${then}, the change is spread out: no value of ${columns} accounts for it.`,
    breakdownSql(columns) {
      const { by = [], metric } = plainMetricOf(subject, field, value);
      const keys = [...columns, ...by];
      const positions = positionsOf(keys);
      const selects = spans.map(
        (span, index) =>
          `SELECT ${keys.join(", ")}, '${index === 0 ? "now" : "before"}' AS period, ${metric} AS metric ` +
          `FROM ${value.from(span, [])}\nGROUP BY ${positions}`,
      );
      return `${selects.join("\nUNION ALL\n")}\nORDER BY ${positions}`;
    },
  };
}

/** What a person compares. A drift's own SQL is made from the property's values, which may be classified. */
function plainMetricOf(
  { source, metric }: SeriesSubject,
  field: Field | undefined,
  { statistic, sql }: RowValue,
): { readonly by?: readonly string[]; readonly metric: string } {
  if (metric.kind === "totals" || !field) return { metric: `${statistic === "sum" ? "SUM" : "AVG"}(${sql})` };
  if (metric.kind === "numbers") return { metric: `AVG(${metric.value})` };
  return {
    by: [metric.kind === "hours" ? metric.bin() : textOf(source, valueOf(source, field))],
    metric: "COUNT(*)",
  };
}

/** The latest window that has rows and ends before the present one starts, by preference in range and a week before. */
function referenceOf(
  { rule, source }: SeriesSubject,
  { current, past }: Series,
  { expectedLow = -Infinity, expectedHigh = Infinity }: Evaluation,
): Observation | undefined {
  const weekdayOf = ({ span }: Observation): number =>
    DateTime.fromJSDate(span.from, { zone: source.timezone }).weekday;
  const isUsual = ({ counts }: Observation): boolean => {
    if (rule.kind === "drift") return true;
    const value = metricValue(rule, counts);
    return value !== undefined && value >= expectedLow && value <= expectedHigh;
  };
  const usual = past.filter(
    (each) => each.span.to <= current.span.from && totalOf(each.counts) !== 0 && isUsual(each),
  );
  return usual.findLast((each) => weekdayOf(each) === weekdayOf(current)) ?? usual.at(-1);
}

function describeWindow({ from, to }: Span, zone: string): string {
  const [start, end] = [from, to].map((instant) => DateTime.fromJSDate(instant, { zone }));
  const isOneDay = start?.startOf("day").equals(start) && end?.equals(start.plus({ days: 1 }));
  return isOneDay ? (start?.toISODate() ?? "") : `the window up to ${formatInstant(to)}`;
}

function hasSharedValues(byValue: readonly Totals[], all: Totals): boolean {
  const shared = byValue.map(periodsOf).filter((periods) => periods.every(({ rows }) => rows > 0));
  return periodsOf(all).some(
    ({ rows }, period) =>
      sum(shared.map((periods) => periods[period]?.rows ?? 0)) >= MIN_SHARED_VALUES * rows,
  );
}

/** Of a mean, a sum or a distinct count no single row is wrong, so all of the slice's rows count. */
function changedRows({ rule }: SeriesSubject, { statistic }: RowValue, totals: Totals): number {
  const [now, before] = periodsOf(totals);
  if (rule.measure === "rowCount" || now.count === 0 || before.count === 0)
    return Math.abs(now.rows - before.rows);
  return statistic === "rate" ? Math.abs(changeOf(statistic, totals)) * now.count : now.rows;
}

function describeMetric(
  { rule }: SeriesSubject,
  { rows, count, sum: total }: Moments,
  showsValues: boolean,
): string {
  const rounded = (value: number): string => formatNumber(Number(value.toPrecision(4)));
  if (count > 0 && rule.measure === "nullRate") return `${rounded((100 * total) / count)}% NULL`;
  if (count > 0 && rule.kind === "drift")
    return `${rounded((100 * total) / count)}% of rows with values that became more common`;
  if (count > 0 && rule.measure === "distinctCount") return `about ${countOf(Math.round(total), "value")}`;
  if (count === 0 || rule.measure === "rowCount" || !showsValues) return countOf(rows, "row");
  return `a ${rule.measure} of ${rounded(rule.measure === "sum" ? total : total / count)}`;
}
