import Big from "big.js";
import type { Value } from "../../../contract/model.ts";
import { OPERATOR_KEYS } from "../../../contract/odcs/keys.ts";
import { isScalar, wrongValue } from "../../../contract/value.ts";
import { countOf, formatNumber } from "../../../lib/text/format.ts";
import { didYouMean } from "../../../lib/text/suggest.ts";
import { isSpread } from "../../aggregates/statistics.ts";
import { type ImplementationInput, requireProperty } from "../../derive/parser.ts";
import { statedThreshold } from "../../derive/threshold.ts";
import { describeThreshold, evaluateThreshold, holds, type Threshold } from "../../evaluate/threshold.ts";
import type { ColumnStatistic } from "../../measurement.ts";
import type { Evaluation } from "../../result.ts";
import { requiredProperty, type RuleType, TEXT_TYPES } from "../rule-type.ts";
import { sideOfThreshold, volumeSymptom } from "../symptom.ts";
import { probeStatistic } from "./plan.ts";

const NAMES = {
  min: "minimum",
  max: "maximum",
  sum: "sum",
  avg: "average",
  stddev: "standard deviation",
  variance: "variance",
  populationStddev: "population standard deviation",
  populationVariance: "population variance",
} as const;

/** Those that `aggregate` may name. The others come from SodaCL. */
const CHOICES = ["min", "max", "sum", "avg", "stddev"] as const;

/** The median is the 50th percentile. A discrete one is one of the values, and any other is interpolated. */
export type Statistic = keyof typeof NAMES | { readonly percentile: number; readonly isDiscrete?: true };

/** Its threshold is on a statistic of the check's property. */
export interface AggregateRule {
  readonly kind: "aggregate";
  readonly statistic: Statistic;
  /** Set where it is of the lengths of the values. */
  readonly of?: "length";
  readonly threshold: Threshold;
}

export const aggregateRule: RuleType<AggregateRule, ColumnStatistic> = {
  kind: "aggregate",
  scope: "aggregate",
  bySegment: { ofNoRows: { kind: "statistic", value: null, count: 0, nonFinite: 0 } },
  symptom: ({ statistic, threshold }, { value }) =>
    statistic === "sum" ? volumeSymptom(statistic, sideOfThreshold(threshold, value)) : undefined,
  parsers: { implementation: { options: OPERATOR_KEYS, severity: "error", parse: parseAggregate } },
  plan: (rule, context) => probeStatistic(context.source, requiredProperty(context), rule),
  evaluate: (rule, measured, { showsValues }) => evaluateStatistic(rule, measured, showsValues),
  requirements: (rule) => [{ subject: nameOf(rule), description: `the ${nameOf(rule)}` }],
  requiredType: ({ of }) => (of ? TEXT_TYPES : { types: ["integer", "number"], description: "a number" }),
};

function parseAggregate(input: ImplementationInput): AggregateRule {
  requireProperty(input, "aggregate");
  return {
    kind: "aggregate",
    statistic: asStatistic(input.value),
    threshold: statedThreshold(input.settings),
  };
}

function asStatistic(value: Value): Statistic {
  const written = isScalar(value) ? value.text.trim().toLowerCase() : "";
  const named = CHOICES.find((name) => name === written);
  if (named) return named;
  if (written === "median") return { percentile: 50 };
  if (/^p[1-9]\d?$/.test(written)) return { percentile: Number(written.slice(1)) };
  const choices = [...CHOICES, "median"];
  throw wrongValue(value, "aggregate", `${choices.join(", ")}, or p1 to p99`, didYouMean(written, choices));
}

function nameOf({ statistic, of }: AggregateRule): string {
  if (typeof statistic === "string") return of ? `${NAMES[statistic]} ${of}` : NAMES[statistic];
  if (statistic.isDiscrete) return `discrete percentile p${statistic.percentile}`;
  return statistic.percentile === 50 ? "median" : `percentile p${statistic.percentile}`;
}

function evaluateStatistic(
  rule: AggregateRule,
  { value, count, nonFinite, isApproximate }: ColumnStatistic,
  showsValues: boolean,
): Evaluation {
  const { statistic, threshold } = rule;
  const name = nameOf(rule);
  const expected = describeThreshold(threshold);
  if (nonFinite > 0) {
    const cause = `${countOf(nonFinite, "value is", "values are")} NaN or infinite`;
    return {
      status: "fail",
      value: null,
      expected,
      message: `${cause}, so there is no ${name}; expected ${expected}`,
    };
  }
  // A quiet day is no fault of an average. Missing rows are for `rowCount` to find, and NULLs for `nullValues`.
  if (value === null) {
    if (statistic === "sum") return evaluateThreshold(threshold, 0, "No row has a value, so the sum is 0");
    const message = count === 0 ? `No row has a value, so there is no ${name}` : `One value has no ${name}`;
    return { status: "skipped", value, expected, message };
  }
  const shown = statistic === "avg" || isSpread(statistic) ? shortened(value, threshold) : value;
  const finding = `The ${name} is ${isApproximate ? "approximately " : ""}${formatNumber(shown)}`;
  const evaluation = { ...evaluateThreshold(threshold, value, finding), approximate: isApproximate };
  const mayBeRowValue = count === 1 || !(statistic === "sum" || statistic === "avg" || isSpread(statistic));
  if (showsValues || !mayBeRowValue) return evaluation;
  const side = evaluation.status === "pass" ? "within" : "outside";
  const message = `The ${name} is ${side} its limits, and hidden because the property is classified; expected ${expected}`;
  return { ...evaluation, value: null, message };
}

/** A quotient for a message: six digits or two decimals, and more where those would seem to pass or fail otherwise. */
function shortened(value: string, threshold: Threshold): string {
  const [exact, passes] = [new Big(value), holds(threshold, value)];
  let digits = Math.max(6, exact.e + 3);
  while (holds(threshold, exact.prec(digits)) !== passes) digits++;
  return exact.prec(digits).toFixed();
}
