import type { Contract, LogicalType, Property, PropertyPath } from "../../contract/model.ts";
import type { BusinessClock } from "../../lib/time/business-time.ts";
import type { Mark } from "../anomaly/model/marks.ts";
import type { BaselineOptions } from "../anomaly/plan/baseline-reader.ts";
import type { Draft, PropertyLocation } from "../derive/draft.ts";
import type { ImplementationParser, MetricParser, SlaParser } from "../derive/parser.ts";
import type { Measurement, ReconciledSide } from "../measurement.ts";
import { PlanError } from "../plan/plan-error.ts";
import type { Probe } from "../plan/probe.ts";
import type { Source } from "../plan/source.ts";
import type { CheckState, Evaluation } from "../result.ts";
import type { Segmentation } from "../segments/segmentation.ts";
import type { CompareContext, Requirement } from "./requirement.ts";
import type { DownstreamFailure, Symptom } from "./symptom.ts";

/** What a rule is about. It decides whether a window limits the rule, and what `gate` and `export` can do with it. */
export type Scope =
  /** Tables, columns and their types. */
  | "schema"
  /** Each row by itself. */
  | "row"
  /** Rows that have the same key. */
  | "key"
  /** Rows, and their matches in another table. */
  | "relationship"
  /** One value, computed from all rows in the window. */
  | "aggregate"
  /** The times of the whole table's rows. */
  | "sla"
  /** Whatever the contract's own SQL reads. */
  | "query"
  /** Nothing that can be measured. */
  | "none";

/** The scopes of the rules that single rows break. */
export const ROW_SCOPES: readonly Scope[] = ["row", "key", "relationship"];

/** All that contractd knows about one kind of rule. `M` is what its probe measures. */
export interface RuleType<R extends { readonly kind: string }, M extends Measurement = Measurement> {
  /** Also the `metric` of its results. */
  readonly kind: R["kind"];
  readonly scope: Scope;
  readonly parsers: Parsers;
  /** Throws a `PlanError` or an `UnsupportedError` where the rule can't be measured. */
  plan(rule: R, context: PlanContext): Probe<M>;
  evaluate(rule: R, measured: M, context: EvaluationContext): Evaluation;
  /** For `diff`: the parts of the rule that can be tightened, loosened or dropped one by one. */
  requirements(rule: R, context: CompareContext): Requirement[];

  /** Set where the rule takes `by`. For most that is just `{}`. */
  readonly bySegment?: BySegment<R, M>;
  /** The rule's measurement where its table is missing. Without this the check is skipped. */
  onMissingTable?(message: string, property: PropertyPath | undefined): M | undefined;
  /** The other objects of the contract, or tables of its schema, that it reads. */
  otherObjects?(rule: R): string[];
  /** It reads tables whose versions are unknown, so its results are never cached. */
  readonly readsUnknownTables?: true;
  /** It compares the present with a baseline, which the daemon stores between runs. */
  readonly usesBaseline?: true;
  /** How a failure of it shows, where a fault upstream can cause that. */
  symptom?(rule: R, result: Evaluation): Symptom | undefined;
  /** Whether a failure of it accounts for one downstream, which then sends no alert. Without this it is only a hint. */
  explains?(failure: DownstreamFailure): boolean;
  /** Its threshold is on a count, though not on one of bad rows. */
  readonly isCount?: true;
  /** For a rule that fails as time passes: for how many seconds a failure with this value has lasted. */
  overdueSeconds?(rule: R, value: number): number;
  /** For `lint`: the logical types of the properties that it can apply to. */
  requiredType?(rule: R): RequiredType | undefined;
  /** For `explain`: how to avoid a full scan, where a window alone does not. */
  fullScanAdvice?(column: string, hasWindow: boolean): string | undefined;
  /** For the page, where the rule has no threshold to draw. */
  chartScale?(rule: R): ChartScale;
}

/** By default the selections of the rule's probe are grouped, and `evaluate` is called for each segment. */
export interface BySegment<R, M extends Measurement> {
  /** The measurement of no rows. Where the rule fails that, the daemon remembers segments, and misses one that is gone. */
  readonly ofNoRows?: M;
  /** These two are for a rule that compares a segment with more than its own rows. */
  plan?(rule: R, context: PlanContext, by: Segmentation): Probe;
  evaluate?(rule: R, measured: Measurement, context: EvaluationContext): Evaluation | Promise<Evaluation>;
}

/** The places in a contract where a rule can be written. */
export interface Parsers {
  /** Keywords of a property, such as `required`. */
  readonly keywords?: (location: PropertyLocation, contract: Contract) => Draft[];
  /** A quality rule with this kind as its `metric`. */
  readonly metric?: MetricParser;
  /** A quality rule for `engine: contractd`, whose `implementation` has this kind as a key. */
  readonly implementation?: ImplementationParser;
  /** Entries of `slaProperties`, by their `property`. */
  readonly slas?: Readonly<Record<string, SlaParser>>;
}

export interface PlanContext {
  readonly source: Source;
  readonly property: PropertyPath | undefined;
  /** Finds one of the rule's `otherObjects`. */
  readonly find: (object: string) => Source;
  readonly baseline: BaselineOptions;
  /** The other side of a reconciliation, once it has been measured. */
  readonly counterpart?: ReconciledSide;
}

export interface EvaluationContext {
  readonly clock: BusinessClock;
  readonly now: Date;
  /** What the check's last run left for this one. */
  readonly state?: CheckState;
  /** The check's anomalies that were marked as expected. */
  readonly marks?: readonly Mark[];
  /** Whether the message may state values of the check's property. */
  readonly showsValues: boolean;
}

export interface RequiredType {
  readonly types: readonly LogicalType[];
  /** For messages: "a date or a timestamp". */
  readonly description: string;
}

export const TEXT_TYPES: RequiredType = { types: ["string", "integer"], description: "text" };
export const TIME_TYPES: RequiredType = {
  types: ["date", "timestamp", "string"],
  description: "a date, a timestamp, ISO 8601 text or a timeFormat",
};

/** Whether the types that a contract declares for a column meet a rule's need. */
export function meetsNeed({ logicalType, timeFormat }: Property, need: RequiredType): boolean {
  return (
    logicalType === undefined ||
    need.types.includes(logicalType) ||
    (need === TIME_TYPES && timeFormat !== undefined)
  );
}

/** How to draw a check's values. */
export interface ChartScale {
  /** A share runs from 0 to 1. */
  readonly unit: "number" | "percent" | "share" | "seconds";
  /** The values at which the status changes. A rule with a baseline has them in each result instead. */
  readonly limits: readonly number[];
}

export function requiredProperty({ property }: PlanContext): PropertyPath {
  if (property) return property;
  throw new PlanError("error", "This rule is on no property. Move it to one.");
}
