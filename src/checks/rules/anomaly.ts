import type { Mapping } from "../../contract/model.ts";
import { asBoolean, optional, wrongValue } from "../../contract/value.ts";
import { shortDigest } from "../../lib/hash.ts";
import { anomalyOptionsOf } from "../anomaly/evaluate/anomaly.ts";
import { evaluateMarkedAnomaly } from "../anomaly/evaluate/anomaly-marks.ts";
import { evaluateWholeTable } from "../anomaly/evaluate/marks.ts";
import { evaluateAnomalyBySegment } from "../anomaly/evaluate/segments.ts";
import { probeSeries } from "../anomaly/plan/probe.ts";
import { asChoice, type ImplementationInput, requireProperty } from "../derive/parser.ts";
import type { Series } from "../measurement.ts";
import type { CheckState, Evaluation } from "../result.ts";
import type { Requirement } from "./requirement.ts";
import type { RuleType } from "./rule-type.ts";
import { sideOfRange, volumeSymptom } from "./symptom.ts";

export type Sensitivity = "low" | "medium" | "high";

export interface AnomalyRule {
  readonly kind: "anomaly";
  readonly measure: "rowCount" | "nullRate" | "mean" | "sum" | "distinctCount";
  readonly sensitivity: Sensitivity;
  /** Which departures from the expected range fail. */
  readonly direction: "both" | "up" | "down";
  /** Whether a window may also hold what the one before it lacked. */
  readonly allowCatchUp?: true;
}

const CAN_CATCH_UP = ["rowCount", "sum"];
const DEPARTURES = { up: ["rise"], down: ["fall"], both: ["rise", "fall"] };

/** A run evaluates a series up to three times, and a thousand segments take seconds. */
const EVALUATED = new WeakMap<Series, Evaluation>();

export const anomalyRule: RuleType<AnomalyRule, Series> = {
  kind: "anomaly",
  scope: "aggregate",
  usesBaseline: true,
  symptom: ({ measure }, result) => volumeSymptom(measure, sideOfRange(result)),
  parsers: {
    implementation: {
      options: ["sensitivity", "direction", "allowCatchUp"],
      severity: "warning",
      parse: parseAnomaly,
    },
  },
  plan: (rule, { source, property, baseline }) => probeSeries(source, property, rule, baseline),
  evaluate(rule, series, context) {
    const evaluation = evaluateWholeTable(series, context, (marks) =>
      evaluateMarkedAnomaly(rule, series, anomalyOptionsOf(rule, context.clock), marks),
    );
    return withAnomalyState(evaluation, series, context.state);
  },
  bySegment: {
    plan: (rule, { source, property, baseline }, by) => probeSeries(source, property, rule, baseline, by),
    async evaluate(rule, series: Series, context) {
      const found = EVALUATED.get(series) ?? (await evaluateAnomalyBySegment(rule, series, context));
      EVALUATED.set(series, found);
      const evaluation = withAnomalyState(found, series, context.state);
      const { failingSegments } = evaluation;
      const unusualSegments = failingSegments && shortDigest(failingSegments.toSorted());
      return { ...evaluation, state: { ...evaluation.state, unusualSegments } };
    },
  },
  // Each direction can be dropped by itself.
  requirements: (rule) => [
    ...DEPARTURES[rule.direction].map((departure) => noUnusual(departure, rule)),
    ...(rule.direction === "down" || rule.allowCatchUp || !CAN_CATCH_UP.includes(rule.measure)
      ? []
      : [
          {
            subject: `catch-up of ${rule.measure}`,
            description: `no ${rule.measure} that makes up for an earlier window`,
          },
        ]),
  ],
  chartScale: ({ measure }) => ({ unit: measure === "nullRate" ? "percent" : "number", limits: [] }),
};

function parseAnomaly(input: ImplementationInput): AnomalyRule {
  const { value, settings } = input;
  const measure = asChoice(value, "anomaly", ["rowCount", "nullRate", "mean", "sum", "distinctCount"]);
  if (measure !== "rowCount") requireProperty(input, `anomaly: ${measure}`);
  const directions = ["both", "up", "down"] as const;
  const direction = optional(settings, "direction", (given, name) => asChoice(given, name, directions));
  const allowCatchUp = optional(settings, "allowCatchUp", asBoolean);
  if (allowCatchUp && !CAN_CATCH_UP.includes(measure))
    throw wrongValue(value, "anomaly", "rowCount or sum where allowCatchUp is set");
  return {
    kind: "anomaly",
    measure,
    sensitivity: sensitivityOf(settings),
    direction: direction ?? "both",
    ...(allowCatchUp && { allowCatchUp }),
  };
}

export function sensitivityOf(settings: Mapping): Sensitivity {
  const choices = ["low", "medium", "high"] as const;
  return optional(settings, "sensitivity", (value, name) => asChoice(value, name, choices)) ?? "medium";
}

/**
 * The next run needs to know whether this one failed. A table's past growth can't be measured again, so a pass
 * repairs it only while most of the unusual period is still part of the present one, as after a late load.
 */
export function withAnomalyState(
  evaluation: Evaluation,
  { growth, current }: Series,
  before?: CheckState,
): Evaluation {
  const { from, to } = current.span;
  const { state } = evaluation;
  const unusual = before?.unusualGrowth;
  if (evaluation.status === "fail") {
    const unusualGrowth = growth && (unusual ?? { from: from.toISOString(), to: to.toISOString() });
    return { ...evaluation, state: { ...state, wasUnusual: true, unusualGrowth } };
  }
  if (evaluation.status !== "pass") return { ...evaluation, state: { ...state, wasUnusual: undefined } };
  const hasAgedOut = unusual && from.getTime() > (Date.parse(unusual.from) + Date.parse(unusual.to)) / 2;
  return {
    ...evaluation,
    ...(hasAgedOut && { agedOut: unusual }),
    state: { ...state, wasUnusual: undefined, unusualGrowth: undefined },
  };
}

export function noUnusual(
  departure: string,
  { measure, sensitivity }: { readonly measure: string; readonly sensitivity: Sensitivity },
): Requirement {
  return {
    subject: `${departure} of ${measure}`,
    description: `no unusual ${departure} of ${measure}, at ${sensitivity} sensitivity`,
    rank: [{ low: "1", medium: "2", high: "3" }[sensitivity]],
  };
}
