import type { PropertyPath } from "../../contract/model.ts";
import type { Span } from "../../contract/window.ts";
import type { QueryValue, Table } from "../../warehouses/adapter.ts";
import type { DiagnosisSubject } from "../diagnosis/subject.ts";
import type { Measurement } from "../measurement.ts";
import type { Method } from "../result.ts";
import type { SegmentKey } from "../segments/key.ts";
import type { Grouping } from "./grouping.ts";
import { PlanError } from "./plan-error.ts";

/** One value to select. Those with the same `from` share a query, and so a scan. */
export interface Selection {
  readonly select: string;
  /** All that follows FROM. */
  readonly from: string;
  readonly incremental?: Incremental;
  /** False where its value may not be cached, even while the table is unchanged. */
  readonly isReusable?: boolean;
  /** It holds a contract's own SQL, which may call any function or read other tables. */
  readonly mayBeSlow?: boolean;
}

/** Merges the values that one select gave for sets of rows that have no row in common. */
export interface ValueMerger {
  /** It ignores NULLs, and throws a `PlanError` for a value that it can't read. */
  readonly merge: (values: readonly QueryValue[]) => QueryValue;
  /** Whether the value is one row's, as a maximum is. */
  readonly isRowValue?: boolean;
}

export interface WholeTable {
  /** As it stands after FROM. */
  readonly rows: string;
  readonly parts: number;
  readonly bytes: number;
}

/** How a selection's value follows from an earlier one and the rows that were added since. */
export interface Incremental extends ValueMerger {
  /** For a value that compares rows with each other: the FROM that gives what the `added` rows add to it. */
  readonly compareWithWhole?: (added: string, whole: WholeTable) => string;
  /** Whether it is a count that new rows in the rule's other tables can only lower. */
  readonly fallsAsOthersGrow?: boolean;
}

export type MetricQuery = Selection | Grouping | { readonly lastChangeOf: Table };

/** How one check is measured. */
export interface Probe<M extends Measurement = Measurement> {
  readonly method: Exclude<Method, "reused" | "incremental">;
  readonly queries: readonly MetricQuery[];
  /** Takes one value for each query. It returns another probe where it needs a further query. */
  read(values: readonly QueryValue[]): M | Probe<M>;
  readonly evidence?: EvidenceSql;
  /** The window that limits it. */
  readonly span?: Span;
  /** Whether it scans the whole table, with no window or index to limit it. */
  readonly readsAll?: boolean;
  /** For `explain`: a limit of this way to measure it. */
  readonly note?: string;
  /** Says which rows it could not measure. A check that would pass is then an error. */
  readonly leftOut?: string;
}

export interface EvidenceSql {
  /** For a person to run. */
  readonly rowsSql: string;
  /** Gives up to five rows of offending values, with a column for each of these properties. */
  readonly samples?: { readonly sql: string; readonly of: readonly PropertyPath[] };
  /** For a check with `by`: the evidence of just these segments. */
  readonly inSegments?: (keys: readonly SegmentKey[]) => EvidenceSql | undefined;
  /** Absent where a failure can't be diagnosed. */
  readonly subject?: DiagnosisSubject;
}

/** A probe that needs no query, because the catalog has the answer. */
export function known<M extends Measurement>(
  measurement: M,
  method: "catalog" | "constraint" = "catalog",
): Probe<M> {
  return { method, queries: [], read: () => measurement };
}

export function readCount(value: QueryValue | undefined): number {
  // Number(null) is 0, and a count that is wrongly 0 would pass.
  if (!/^\d+(\.0*)?$/.test(value ?? ""))
    throw new PlanError("error", "The warehouse returned a count that is not a number.");
  return Number(value);
}
