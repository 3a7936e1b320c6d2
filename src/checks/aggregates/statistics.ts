import type Big from "big.js";
import type { Expression } from "../../warehouses/dialect.ts";
import { doubleLiteral } from "../plan/numbers.ts";
import { PlanError } from "../plan/plan-error.ts";
import type { Source } from "../plan/source.ts";
import { not } from "../plan/sql.ts";
import { type Aggregate, mergeAll } from "./aggregate.ts";
import { type Digits, type NonFinite, numberOf, readDigits, sum } from "./numbers.ts";

/** It does not merge. Its state and its value are null where it has too few values. */
type StatisticAggregate = Aggregate<Big | NonFinite | null, Digits | null>;

/** Whether a number is NaN or infinite. Nothing, where its type has neither. */
export function isNonFiniteSql({ dialect }: Source, { sql, type }: Expression): string | undefined {
  // An infinity less itself is NaN.
  return dialect.isNaN({ sql: `(${sql} - ${sql})`, type });
}

/** The sum of integers or decimals, to its last digit. */
export function exactSum({ dialect }: Source, number: Expression): Aggregate<Big | NonFinite, Digits> {
  const total = sum(dialect.summand?.(number) ?? number.sql);
  const states = (values: readonly (string | null)[]): Digits[] => values.map((value) => total.read([value]));
  return { ...total, exactMerger: { merge: (values) => mergeAll(total, states(values)) } };
}

const SPREADS = {
  stddev: "STDDEV_SAMP",
  variance: "VAR_SAMP",
  populationStddev: "STDDEV_POP",
  populationVariance: "VAR_POP",
} as const;

export type Spread = keyof typeof SPREADS;

export function isSpread(name: unknown): name is Spread {
  return typeof name === "string" && Object.hasOwn(SPREADS, name);
}

/** Of the finite values, with n - 1 as the divisor, or n for those of a population. */
export function spread(source: Source, number: Expression, kind: Spread): StatisticAggregate {
  return statistic(`${SPREADS[kind]}(${finiteValues(source, number)})`);
}

/** The least of the finite values that so many percent of them don't exceed. */
export function discretePercentile(source: Source, number: Expression, percent: number): StatisticAggregate {
  const select = source.dialect.discretePercentile?.(finiteValues(source, number), percent);
  if (select !== undefined) return statistic(select);
  throw new PlanError("skipped", "This warehouse's adapter can't compute a discrete percentile");
}

/** Of the finite values, interpolated between the two nearest. */
export function percentile(source: Source, number: Expression, percent: number): StatisticAggregate {
  const select = source.dialect.percentile?.(finiteValues(source, number), percent);
  if (select !== undefined) return statistic(select);
  throw new PlanError("skipped", "This warehouse's adapter can't compute a percentile");
}

function statistic(select: string): StatisticAggregate {
  return {
    selects: [select],
    read: ([value]) => readDigits(value),
    value: (digits) => (digits === null ? null : numberOf(digits)),
  };
}

/** Given a decimal, some engines round the result to its scale. Given an infinity, some fail. */
function finiteValues(source: Source, number: Expression): string {
  const double = number.type.kind === "float" ? number.sql : `(${number.sql} * ${doubleLiteral(source, 1)})`;
  const isNonFinite = isNonFiniteSql(source, number);
  return isNonFinite ? `CASE WHEN ${not(isNonFinite)} THEN ${double} END` : double;
}
