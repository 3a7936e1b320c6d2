import { evaluateDrift } from "../anomaly/evaluate/drift.ts";
import { driftMarkRule } from "../anomaly/evaluate/drift-marks.ts";
import { applyMarks, evaluateWholeTable } from "../anomaly/evaluate/marks.ts";
import { probeSeries } from "../anomaly/plan/probe.ts";
import { asChoice, type ImplementationInput, requireProperty } from "../derive/parser.ts";
import type { Series } from "../measurement.ts";
import { type AnomalyRule, noUnusual, type Sensitivity, sensitivityOf, withAnomalyState } from "./anomaly.ts";
import type { RuleType } from "./rule-type.ts";
import { followsFromBadValues } from "./symptom.ts";

export interface DriftRule {
  readonly kind: "drift";
  readonly measure: "distribution" | "timeOfDay";
  readonly sensitivity: Sensitivity;
}

/** A rule whose limits come from a baseline of the past. */
export type BaselineRule = AnomalyRule | DriftRule;

export const driftRule: RuleType<DriftRule, Series> = {
  kind: "drift",
  scope: "aggregate",
  usesBaseline: true,
  explains: followsFromBadValues,
  parsers: { implementation: { options: ["sensitivity"], severity: "warning", parse: parseDrift } },
  plan: (rule, { source, property, baseline }) => probeSeries(source, property, rule, baseline),
  evaluate(rule, series, context) {
    const { clock, showsValues, state } = context;
    const unmarked = evaluateDrift(rule, series, clock, showsValues);
    const evaluation = evaluateWholeTable(series, context, (marks) =>
      applyMarks(unmarked, series, marks, driftMarkRule(rule, series, clock, unmarked)),
    );
    return withAnomalyState(evaluation, series, state);
  },
  requirements: (rule) => [noUnusual("drift", rule)],
  chartScale: () => ({ unit: "share", limits: [] }),
};

function parseDrift(input: ImplementationInput): DriftRule {
  const measure = asChoice(input.value, "drift", ["distribution", "timeOfDay"]);
  requireProperty(input, `drift: ${measure}`);
  return { kind: "drift", measure, sensitivity: sensitivityOf(input.settings) };
}
