import Big from "big.js";
import { asDecimal } from "../../../contract/decimal.ts";
import type { Mapping, SchemaObject, Value } from "../../../contract/model.ts";
import { ClauseError } from "../../../contract/problems.ts";
import { pathName } from "../../../contract/property-path.ts";
import {
  asMapping,
  asText,
  field,
  oneOrMany,
  optional,
  requiredText,
  textAt,
  wrongValue,
} from "../../../contract/value.ts";
import { ownProperty } from "../../derive/keys.ts";
import { asChoice, type ImplementationInput, refuseOtherKeys, requireProperty } from "../../derive/parser.ts";
import type { AggregatePair, SegmentedPair } from "../../measurement.ts";
import { normalizeSql } from "../../plan/normalize-sql.ts";
import type { RuleType } from "../rule-type.ts";
import { evaluateReconcile } from "./evaluate.ts";
import { probeReconciled } from "./plan.ts";
import { evaluateReconcileBySegment, pairedWith, probeReconciledSegments } from "./segments.ts";
import { sideOfRange, volumeSymptom } from "../symptom.ts";

export interface ReconcileRule {
  readonly kind: "reconcile";
  readonly measure: "rowCount" | "sum" | "min" | "max" | "distinctCount";
  readonly with: Counterpart;
  /** Decimal digits: a share of the counterpart's value. */
  readonly tolerancePercent: string;
}

/** The table in another warehouse. What is left out is as in the check's own object. */
export interface Counterpart {
  readonly server: string;
  readonly schema?: string;
  readonly object?: string;
  readonly property?: string;
  readonly windowColumn?: string;
  readonly filter?: string;
  /** For the properties in `by`, the other table's columns where their names differ. */
  readonly by?: Readonly<Record<string, string>>;
}

export const reconcileRule: RuleType<ReconcileRule, AggregatePair> = {
  kind: "reconcile",
  scope: "aggregate",
  readsUnknownTables: true,
  symptom: ({ measure }, result) => volumeSymptom(measure, sideOfRange(result)),
  parsers: {
    implementation: { options: ["with", "tolerancePercent"], severity: "error", parse: parseReconcile },
  },
  plan(rule, { source, property, counterpart }) {
    const probe = probeReconciled(source, property, rule);
    return {
      ...probe,
      read(values) {
        const own = probe.read(values);
        if (counterpart?.kind !== "aggregate" || "queries" in own)
          throw new TypeError("Both sides must be measured by now");
        return { kind: "aggregatePair", own, other: counterpart };
      },
    };
  },
  evaluate: (rule, measured, { showsValues }) => evaluateReconcile(rule, measured, showsValues),
  bySegment: {
    plan: (rule, { source, property, counterpart }, by) =>
      pairedWith(counterpart, probeReconciledSegments(source, property, rule, by)),
    evaluate: (rule, measured: SegmentedPair, { showsValues }) =>
      evaluateReconcileBySegment(rule, measured, showsValues),
  },
  requirements({ measure, with: other, tolerancePercent }) {
    const table = [other.server, other.schema, other.object, other.property].filter(Boolean).join(".");
    const filter = other.filter ? ` where ${other.filter}` : "";
    return [
      {
        subject: "reconcile",
        unordered: "The comparison",
        description: `${measure} within ${tolerancePercent}% of that of ${table}${filter}`,
        spelling: JSON.stringify([
          measure,
          table,
          other.windowColumn,
          normalizeSql(other.filter ?? ""),
          other.by,
        ]),
        rank: [new Big(tolerancePercent).neg().toFixed()],
      },
    ];
  },
};

function parseReconcile(input: ImplementationInput): ReconcileRule {
  const { value, settings } = input;
  const measure = asChoice(value, "reconcile", ["rowCount", "sum", "min", "max", "distinctCount"]);
  if (measure !== "rowCount") requireProperty(input, `reconcile: ${measure}`);
  const tolerancePercent = optional(settings, "tolerancePercent", asTolerance) ?? "0";
  return { kind: "reconcile", measure, with: counterpartOf(input), tolerancePercent };
}

function counterpartOf({ object, settings }: ImplementationInput): Counterpart {
  const other = optional(settings, "with", asMapping);
  if (!other)
    throw new ClauseError(settings, 'reconcile has nothing to compare with. Add "with: { server: NAME }".');
  refuseOtherKeys(
    other,
    ["server", "schema", "object", "property", "windowColumn", "filter", "by"],
    '"with"',
  );
  return {
    server: requiredText(other, "server", '"with"'),
    schema: textAt(other, "schema"),
    object: textAt(other, "object"),
    property: textAt(other, "property"),
    windowColumn: textAt(other, "windowColumn"),
    filter: textAt(other, "filter"),
    by: optional(other, "by", (renames) => renamedColumns(renames, object, settings)),
  };
}

function renamedColumns(renames: Value, object: SchemaObject, settings: Mapping): Record<string, string> {
  if (renames.kind !== "mapping")
    throw wrongValue(renames, '"by" in "with"', "a mapping", " Write it as { country: country_code }.");
  const by = field(settings, "by");
  if (!by) throw new ClauseError(renames, 'This renames the columns of "by", and the rule has no "by".');
  const names = oneOrMany(by).map((part) => pathName(ownProperty(object, part)));
  refuseOtherKeys(renames, names, '"by" in "with"');
  return Object.fromEntries(
    Object.entries(renames.fields).map(([name, column]) => [name, asText(column, name)]),
  );
}

function asTolerance(value: Value, name: string): string {
  const percent = asDecimal(value, name);
  if (percent.startsWith("-")) throw wrongValue(value, name, "0 or more");
  return percent;
}
