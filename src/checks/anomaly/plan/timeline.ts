import type { Series } from "../../measurement.ts";
import type { BucketCounts } from "../model/baseline.ts";
import type { Span } from "../../../contract/window.ts";
import { since } from "../../plan/scope.ts";
import type { Source } from "../../plan/source.ts";
import { compareTime, exactly, type TimeValue } from "../../plan/times.ts";

/** The windows of an anomaly or drift check. */
export interface Timeline {
  readonly source: Source;
  readonly column: TimeValue;
  /** Oldest first. The last is the one that is evaluated. */
  readonly windows: readonly Span[];
  /** A rolling window includes its end and not its start. Shifting it by these milliseconds reverses that. */
  readonly edge: number;
  /** How many earlier windows with rows are needed. */
  readonly minPoints: number;
  readonly rereads: boolean;
}

export function endsOf({ windows }: Timeline): { readonly oldest: Span; readonly current: Span } {
  const [oldest, current] = [windows[0], windows.at(-1)];
  if (!oldest || !current) throw new TypeError("A timeline has no window");
  return { oldest, current };
}

export function compareWith({ source, column, edge }: Timeline, operator: "<" | ">=", instant: Date): string {
  return compareTime(source, column, operator, exactly(new Date(instant.getTime() + edge)));
}

/** For rows that `within` has already kept. Their times are valid, so a query of many periods need not test each again. */
export function ofRowsWithin(timeline: Timeline): Timeline {
  const { sql, type, zone, encoding } = timeline.column;
  return { ...timeline, column: { sql: encoding?.unguarded ?? sql, type, zone } };
}

/** The conditions for the rows of a span, by which the warehouse can prune. */
export function within(timeline: Timeline, { from, to }: Span): string[] {
  const { source, edge } = timeline;
  return [...since(source, new Date(from.getTime() + edge), ">="), compareWith(timeline, "<", to)];
}

export function observations(
  timeline: Timeline,
  countsOf: (window: Span) => BucketCounts,
): Pick<Series, "current" | "past" | "minPoints" | "historyFrom"> {
  const { current } = endsOf(timeline);
  return {
    current: { span: current, counts: countsOf(current) },
    past: timeline.windows.slice(0, -1).map((span) => ({ span, counts: countsOf(span) })),
    minPoints: timeline.minPoints,
    historyFrom: "windows",
  };
}
