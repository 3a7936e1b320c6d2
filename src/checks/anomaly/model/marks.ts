import type { Span } from "../../../contract/window.ts";
import type { Series } from "../../measurement.ts";
import type { CheckState, Interval } from "../../result.ts";
import type { BucketCounts } from "./baseline.ts";
import type { BinScale } from "./bins.ts";

/** What was unusual in a table, or in one of its segments. */
export interface UnusualValue {
  /** Of `anomaly`: the value, unless there were no rows to give one, and its forecast. */
  readonly value?: number;
  readonly usual?: number;
  /** Of `drift`: the histogram, and what its bins stand for. */
  readonly counts?: BucketCounts;
  readonly scale?: BinScale;
}

/** The failure of an anomaly or drift check. It is stored as JSON, so its keys must not change. */
export interface Anomaly {
  /** That of the check's baseline. */
  readonly basis: string;
  readonly window: Interval;
  /** The end of the first window of this run of failures. */
  readonly failingSince?: string;
  /** By segment id, or `WHOLE_TABLE`. */
  readonly values: Readonly<Record<string, UnusualValue>>;
}

export const WHOLE_TABLE = "";

/** An anomaly that someone has marked as expected. A later mark has a higher id. */
export interface Mark extends Anomaly {
  readonly id: number;
}

/** A mark, as it concerns one segment. */
export interface SegmentMark extends UnusualValue {
  readonly id: number;
  readonly span: Span;
  readonly failingSince: Date;
  /** An earlier run has seen the value back at its old level. */
  readonly hasEnded: boolean;
}

/** Finds a segment's marks, the latest first. Marks of another measurement, or of a later window, don't apply. */
export function markFinder(
  { baseline, current }: Series,
  marks: readonly Mark[] = [],
  { endedMarks = {} }: CheckState = {},
): (segment: string) => SegmentMark[] {
  const applying = marks
    .filter(({ basis, window }) => basis === baseline.basis && new Date(window.from) < current.span.to)
    .toSorted((a, b) => b.id - a.id);
  return (segment) =>
    applying.flatMap(({ id, window, failingSince = window.to, values }) => {
      const value = values[segment];
      if (!value) return [];
      const span = { from: new Date(window.from), to: new Date(window.to) };
      const hasEnded = id <= (endedMarks[segment] ?? 0);
      return [{ ...value, id, span, failingSince: new Date(failingSince), hasEnded }];
    });
}
