import type { FailureKind } from "../warehouses/errors.ts";
import type { PartFingerprint } from "../warehouses/parts.ts";
import type { Anomaly } from "./anomaly/model/marks.ts";
import type { Severity } from "./check.ts";
import type { ColumnList } from "./columns/changes.ts";
import type { Diagnosis } from "./diagnosis/diagnosis.ts";
import type { Threshold } from "./evaluate/threshold.ts";
import type { SegmentKey } from "./segments/key.ts";
import type { KnownSegments } from "./segments/known.ts";

export type Status = "pass" | "fail" | "error" | "skipped";

/** Instants as ISO 8601 text, so that a result survives JSON unchanged. */
export interface Interval {
  readonly from: string;
  readonly to: string;
}

/** What a check leaves for its next run. It is stored as JSON in `check_state.memory`, so its keys must not change. */
export interface CheckState {
  /** The window in which the check last failed. */
  readonly failedWindow?: Interval;
  /** Kept until the check passes, to tell whether that is a repair. */
  readonly failure?: Failure;
  /** The first period of a table's growth that was unusual. */
  readonly unusualGrowth?: Interval;
  /** Times of rows that were seen, and that the retention period still covers. */
  readonly witnesses?: readonly string[];
  /** Fetched when the check began to fail. */
  readonly samples?: readonly string[];
  /** The failure that it is in has had its one try at a diagnosis. */
  readonly diagnosed?: true;
  /** An anomaly or drift check failed on its last run. */
  readonly wasUnusual?: true;
  /** A digest of the segments in which it did. */
  readonly unusualSegments?: string;
  /** What it found, in case someone marks that as expected. */
  readonly anomaly?: Anomaly;
  /** By segment, the id of the latest mark after which the value has been back at its old level. */
  readonly endedMarks?: Readonly<Record<string, number>>;
  readonly knownSegments?: KnownSegments;
  readonly reusable?: CachedResult;
  /** Of a table's own `exists` check. */
  readonly columns?: ColumnList;
  /** While a declared column is missing: the table's columns before that. */
  readonly lastGoodColumns?: ColumnList;
}

export interface Failure {
  /** A digest of what the check measured. */
  readonly definition: string;
  readonly threshold?: Threshold;
  readonly windows: readonly FailedWindow[];
  /** The ids of the segments that have failed, and not passed since. */
  readonly segments?: readonly string[];
}

export interface FailedWindow extends Interval {
  /** The time of a run in which it failed. */
  readonly at: string;
}

/** Query results that stay valid while neither the contract nor the tables change, and that later rows add to. */
export interface CachedResult {
  /** A digest of the contract and of the tables' versions. */
  readonly basis: string;
  /** When the tables were last read in full. */
  readonly measuredAt: string;
  readonly status: Status;
  /** By a digest of each query's SQL. */
  readonly answers: Readonly<Record<string, string | null>>;
  /** By the same digests, the values in each part of the check's own table that adds anything to the answer. */
  readonly partAnswers?: Readonly<Record<string, Readonly<Record<string, string>>>>;
  /** One for each of the check's tables, where the warehouse tracks rows or lists parts. */
  readonly snapshots?: readonly TableSnapshot[];
}

/** The rows of a table that a cached result is of. */
export interface TableSnapshot {
  /** A digest of the token of the table's version. */
  readonly token: string;
  readonly watermark?: string;
  readonly bytes?: number;
  /** A digest of the contract and of the definition of the parts. */
  readonly definition: string;
  /** By id. Absent where verifying them would cost more than measuring again. */
  readonly parts?: Readonly<Record<string, { readonly token: string } & Partial<PartFingerprint>>>;
}

/** How a measurement was obtained. */
export type Method =
  | "catalog"
  | "constraint"
  | "metadata"
  | "index"
  | "scan"
  | "query"
  | "reused"
  | "incremental";

/** What a check found. The message quotes data only where samples are allowed. */
export interface Evaluation {
  readonly status: Status;
  readonly value: number | null;
  /** What was expected, as text: "none", "at most 4h". */
  readonly expected: string | null;
  /** The bounds on `value`, where they come from a baseline or from another warehouse. */
  readonly expectedLow?: number;
  readonly expectedHigh?: number;
  /** The warehouse estimated `value`, as BigQuery does a percentile of many values. */
  readonly approximate?: true;
  readonly message: string;
  /** For a check with `by`, whose `value` is the number of failing segments: the worst, and then those with an error. */
  readonly segments?: readonly SegmentResult[];
  /** Those for which `segments` has no room. They are neither stored nor reported, but an alert may name one. */
  readonly unlistedSegments?: readonly SegmentResult[];
  /** The ids of all the failing segments, also of those that are not listed. */
  readonly failingSegments?: readonly string[];
  /** Neither stored nor reported. A skipped segment does not show that its failure was repaired. */
  readonly skippedSegments?: readonly SegmentResult[];
  /** Absent where nothing was measured. */
  readonly method?: Method;
  /** A query that lists the rows behind a failure. */
  readonly failingRowsSql?: string;
  /** Up to five offending values. */
  readonly samples?: readonly string[];
  /** On a failure: where the fault is. In the daemon, only the run in which the failure begins need have one. */
  readonly diagnosis?: Diagnosis;
  /** On a failure that is accepted. The result's severity is then `warning`, and nobody is alerted. */
  readonly waiver?: AppliedWaiver;
  /** Why the query failed, or that a standby's lag explains a stale table. */
  readonly cause?: FailureKind | "replicaLag";
  /** On an error: the query met another session's lock, or gave way to one. Its cause is `transient`. */
  readonly locked?: true;
  /** On an error or a skipped check: a table that it reads is missing. */
  readonly missingTable?: true;
  /** The rows that were checked, where the object has a window. */
  readonly window?: Interval;
  /** On a pass: the failure in this interval has only left the window, and nothing shows that it was repaired. */
  readonly agedOut?: Interval;
  /** On a pass: the check was changed since it failed, so this does not show a repair. */
  readonly redefined?: true;
  /** On a passing freshness or deadline check: when it fails unless new data arrives. */
  readonly breachesAt?: string;
  /** On a freshness or deadline check: the time of the newest row, for `status --data-since`. */
  readonly newestRowAt?: string;
  /** On a deadline check: the deadline that was evaluated. */
  readonly dueAt?: string;
  readonly state?: CheckState;
}

/** The waiver that covers a failure. It is stored as JSON. */
export interface AppliedWaiver {
  readonly reason: string;
  /** As the contract has it. */
  readonly until: string;
  /** The first instant at which it no longer holds. */
  readonly endsAt: string;
  /** In the unit of the result's value. */
  readonly upTo?: number;
  readonly rows?: string;
}

export interface SegmentResult extends Pick<
  Evaluation,
  "status" | "value" | "expected" | "expectedLow" | "expectedHigh" | "message"
> {
  readonly key: SegmentKey;
}

export interface Result extends Evaluation {
  readonly check: string;
  readonly object: string | null;
  readonly property: string | null;
  readonly metric: string;
  readonly severity: Severity;
}
