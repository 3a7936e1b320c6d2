import Big from "big.js";
import type { PropertyPath } from "../../../contract/model.ts";
import type { Aggregate } from "../../aggregates/aggregate.ts";
import { countNotNull, countRowsWhere } from "../../aggregates/counts.ts";
import { extremeNumber } from "../../aggregates/extremes.ts";
import { isNonFinite, type NonFinite, sum } from "../../aggregates/numbers.ts";
import { probeAggregates } from "../../aggregates/probe.ts";
import {
  discretePercentile,
  exactSum,
  isNonFiniteSql,
  isSpread,
  percentile,
  spread,
} from "../../aggregates/statistics.ts";
import type { Expression } from "../../../warehouses/dialect.ts";
import { formatNumber } from "../../../lib/text/format.ts";
import type { ColumnStatistic } from "../../measurement.ts";
import { fieldAt } from "../../plan/field.ts";
import { asLength, asNumber } from "../../plan/operands.ts";
import { PlanError } from "../../plan/plan-error.ts";
import type { Probe } from "../../plan/probe.ts";
import { inWindow } from "../../plan/scope.ts";
import { rowsOf, type Source } from "../../plan/source.ts";
import { isClassified } from "../../segments/stand-in.ts";
import type { AggregateRule, Statistic } from "./rule.ts";

/** A quotient keeps so many decimals that it equals a limit only if the exact one does. */
const Precise = Big();
Precise.DP = 60;

/** The significant digits of a double that arithmetic leaves intact. */
const DOUBLE_DIGITS = 15;
const FLOAT32_DIGITS = [1, 2, 3, 4, 5, 6, 7, 8, 9];

function aggregateOf(
  source: Source,
  number: Expression,
  statistic: Statistic,
): Aggregate<Big | NonFinite | null> {
  if (typeof statistic !== "string")
    return (statistic.isDiscrete ? discretePercentile : percentile)(source, number, statistic.percentile);
  if (isSpread(statistic)) return spread(source, number, statistic);
  if (statistic === "min" || statistic === "max") return extremeNumber(source, statistic, number.sql);
  return number.type.kind === "float" ? sum(number.sql) : exactSum(source, number);
}

/** Takes off the error of binary fractions, by which the median of 0.1 and 0.2 would be above 0.15. */
function rounded(value: Big, { type }: Expression, statistic: Statistic): Big {
  if (statistic === "min" || statistic === "max") {
    if (type.kind !== "float" || type.bits !== 32) return value;
    const spellings = FLOAT32_DIGITS.map((digits) => value.prec(digits));
    return spellings.find((each) => Math.fround(each.toNumber()) === value.toNumber()) ?? value;
  }
  const isExact = type.kind !== "float" && (statistic === "sum" || statistic === "avg");
  return isExact ? value : value.prec(Math.max(DOUBLE_DIGITS, value.e + 1));
}

export function probeStatistic(
  source: Source,
  path: PropertyPath,
  { statistic, of }: AggregateRule,
): Probe<ColumnStatistic> {
  const number = (of === "length" ? asLength : asNumber)(source, fieldAt(source, path));
  const aggregate = aggregateOf(source, number, statistic);
  const from = rowsOf(source, inWindow(source));
  const isNonFiniteRow = isNonFiniteSql(source, number);
  const counts = [
    countNotNull(number.sql),
    ...(isNonFiniteRow ? [countRowsWhere(source, isNonFiniteRow)] : []),
  ];
  // Where the statistic needs a full scan, its counts must come from that scan, or they could be of other rows.
  const countQueries = counts.map((count) => ({
    aggregate: { ...count, exactMerger: aggregate.exactMerger && count.exactMerger },
    from,
  }));
  const exactUpTo =
    typeof statistic === "string" || statistic.isDiscrete ? undefined : source.dialect.exactPercentileLimit;

  const probe = probeAggregates([{ aggregate, from }, ...countQueries], ([raw, count = 0, nonFinite = 0]) => {
    const measured = { kind: "statistic", count, nonFinite } as const;
    if (raw === null || count === 0 || nonFinite > 0) return { ...measured, value: null };
    if (isNonFinite(raw)) throw new PlanError("error", "The aggregate is too large for a float.");
    const value = rounded(statistic === "avg" ? new Precise(raw).div(count) : raw, number, statistic);
    return {
      ...measured,
      value: value.toFixed(),
      isApproximate: count > (exactUpTo ?? Infinity) || undefined,
    };
  });
  // A cached value is in the store, where no classified one may be.
  return {
    ...probe,
    queries: isClassified(path)
      ? probe.queries.map((query) => ({ ...query, isReusable: false }))
      : probe.queries,
    span: source.span,
    readsAll: !source.span,
    evidence: {
      rowsSql: `SELECT ${[aggregate, ...counts].flatMap(({ selects }) => selects).join(", ")} FROM ${from}`,
    },
    note: exactUpTo === undefined ? undefined : approximationNote(exactUpTo),
  };
}

function approximationNote(exactUpTo: number): string {
  const extent = exactUpTo > 0 ? ` of more than ${formatNumber(exactUpTo)} values` : "";
  return `On this warehouse a percentile${extent} is approximate.`;
}
