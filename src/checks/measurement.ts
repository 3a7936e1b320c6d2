import type { ColumnType } from "../warehouses/column-type.ts";
import type { Baseline, BucketCounts, Observation } from "./anomaly/model/baseline.ts";
import type { PlanError } from "./plan/plan-error.ts";
import type { SegmentKey } from "./segments/key.ts";

/** What was measured in the warehouse, before any threshold or clock is applied to it. */
export type Measurement =
  | Presence
  | UndeclaredColumns
  | DeclaredType
  | RowsCounted
  | SqlValue
  | ColumnStatistic
  | NewestRow
  | OldestRows
  | AggregateValue
  | AggregatePair
  | SegmentedPair
  | Series
  | Segmented;

/** A rule's own measurement, for each segment that has rows. */
export interface Segmented<M extends Measurement = Measurement> {
  readonly kind: "segments";
  readonly segments: readonly MeasuredSegment<M>[];
  /** Where there is no segment: the rule's measurement without `by`. */
  readonly whole?: M;
  /** A digest of the rows that were divided, and of how. */
  readonly basis: string;
  /** The length of the window that limits it, or 0. */
  readonly windowSeconds: number;
}

export interface MeasuredSegment<M extends Measurement = Measurement> {
  readonly key: SegmentKey;
  readonly measurement: M | PlanError;
}

export interface Presence {
  readonly kind: "presence";
  readonly found: boolean;
  readonly message: string;
}

export interface UndeclaredColumns {
  readonly kind: "undeclared";
  readonly names: readonly string[];
}

export interface DeclaredType {
  readonly kind: "type";
  readonly actual: ColumnType;
  /** What the contract's `physicalType` means on this engine. */
  readonly declared?: ColumnType;
  /** What `export` writes in its place, where the engine lacks it. */
  readonly substitute?: ColumnType;
  /** The `physicalType` is another engine's and has no known meaning, so its substitute is a guess. */
  readonly isUnknown?: boolean;
}

export interface RowsCounted {
  readonly kind: "rows";
  readonly count: number;
  /** The rows in scope, where counting them was free or needed. */
  readonly total?: number;
}

export interface SqlValue {
  readonly kind: "value";
  /** Decimal digits. */
  readonly value: string;
}

export interface ColumnStatistic {
  readonly kind: "statistic";
  /** Decimal digits. Null where there are too few values, or some are not finite. */
  readonly value: string | null;
  /** The values that are not NULL. */
  readonly count: number;
  /** Those among them that are NaN or infinite. */
  readonly nonFinite: number;
  readonly isApproximate?: true;
}

/** One side of a reconciliation. */
export interface AggregateValue {
  readonly kind: "aggregate";
  /** Decimal digits: of a time, its microseconds since 1970. Null where no row has a value. */
  readonly digits: string | null;
  /** A time as a person reads it. */
  readonly time?: string;
  /** Where it comes from a column of floats. */
  readonly floatBits?: number;
}

export interface AggregatePair {
  readonly kind: "aggregatePair";
  readonly own: AggregateValue;
  readonly other: AggregateValue;
}

export interface SegmentedPair {
  readonly kind: "segmentedPair";
  readonly own: Segmented<AggregateValue>;
  readonly other: Segmented<AggregateValue>;
}

/** One side of a reconciliation, with or without `by`. */
export type ReconciledSide = AggregateValue | Segmented<AggregateValue>;

/** The observation that an anomaly or drift rule evaluates, and the history that it is compared with. */
export interface Series {
  readonly kind: "series";
  readonly current: Observation;
  /** Oldest first. */
  readonly past: readonly Observation[];
  /** How many earlier observations are needed. */
  readonly minPoints: number;
  readonly historyFrom: "windows" | "runs";
  /** Where each observation is a whole table's growth since the one before. */
  readonly growth?: {
    readonly size: BucketCounts;
    /** Its growth since the runs just before and after this time on the earlier day. */
    readonly others: readonly BucketCounts[];
  };
  /** Whether some of the history comes from a stored baseline, though it could be read from the table again. */
  readonly usesStoredHistory?: boolean;
  /** Whether the table may have earlier years that would serve the check, and that its baseline lacks. */
  readonly lacksEarlierYears?: boolean;
  /** Where the counts are by segment: the key of each, by its id. */
  readonly segments?: Readonly<Record<string, SegmentKey>>;
  readonly baseline: Baseline;
}

/** An instant in ISO 8601, or a whole calendar day as `2030-01-10`. */
export type RowTime = { readonly instant: string } | { readonly day: string };

export interface NewestRow {
  readonly kind: "newest";
  /** Leaving out the rows from the future. */
  readonly newest: RowTime | undefined;
  readonly futureRows: number;
  /** Those whose text or number is no valid time, where the whole table was searched. */
  readonly unreadableRows?: number;
  readonly source: "rows" | "lastChange";
  /** Set where the time is known only roughly: it is no later than this, and no earlier than any `newest`. */
  readonly latest?: RowTime;
}

export interface OldestRows {
  readonly kind: "oldest";
  readonly oldest: RowTime | undefined;
  /** The times of some rows from across the retention period, which the next run looks for again. */
  readonly witnesses: readonly RowTime[];
}
