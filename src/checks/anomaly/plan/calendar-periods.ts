import { mergeAll, type Merger } from "../../aggregates/aggregate.ts";
import { daysIn } from "../model/history.ts";
import { type Baseline, type BucketCounts, type CountsByPeriod, whereKey } from "../model/baseline.ts";
import type { Span } from "../../../contract/window.ts";
import { rowsOf } from "../../plan/source.ts";
import { anyOf } from "../../plan/sql.ts";
import { type BaselineReader, type BaselineScan, REREAD_LENGTH } from "./baseline-reader.ts";
import { compareWith, endsOf, observations, ofRowsWithin, type Timeline, within } from "./timeline.ts";

const keyOf = ({ from }: Span): number => from.getTime();

/** The number of the period that a row is in. It is a binary search, so a hundred periods cost a row seven comparisons. */
function periodNumberSql(timeline: Timeline, periods: readonly Span[], first: number = 0): string {
  const half = periods.length >> 1;
  const middle = periods[half];
  if (half === 0 || !middle) return String(first);
  const earlier = periodNumberSql(timeline, periods.slice(0, half), first);
  const later = periodNumberSql(timeline, periods.slice(half), first + half);
  return `CASE WHEN ${compareWith(timeline, "<", middle.from)} THEN ${earlier} ELSE ${later} END`;
}

/** Joins the periods that adjoin or overlap. */
function contiguousRanges(periods: readonly Span[]): Span[] {
  const ranges: Span[] = [];
  for (const { from, to } of periods) {
    const continues = (ranges.at(-1)?.to.getTime() ?? -Infinity) >= from.getTime();
    ranges.push({ from: (continues && ranges.pop()?.from) || from, to });
  }
  return ranges;
}

function rowsIn(timeline: Timeline, periods: readonly Span[]): string {
  const { current } = endsOf(timeline);
  const ranges = contiguousRanges(periods).map(
    ({ from, to }) => `${compareWith(timeline, ">=", from)} AND ${compareWith(timeline, "<", to)}`,
  );
  const whole = within(timeline, { from: periods[0]?.from ?? current.from, to: current.to });
  return rowsOf(timeline.source, ranges.length > 1 ? [...whole, anyOf(ranges)] : whole);
}

/** Stores counts for each day, so that windows that overlap share them. */
export function byDays(timeline: Timeline, merger: Merger<BucketCounts>): BaselineReader {
  const periodsOf = (window: Span): Span[] => daysIn(window, timeline.source.timezone);
  return byPeriods(timeline, periodsOf, (days) => mergeAll(merger, days));
}

/** Stores counts for each whole window, and so merges none. */
export function byWindows(timeline: Timeline): BaselineReader {
  return byPeriods(
    timeline,
    (window) => [window],
    ([counts = {}]) => counts,
  );
}

/** The query names each period that it reads by its bounds, so periods may differ in length. */
function byPeriods(
  timeline: Timeline,
  periodsOf: (window: Span) => readonly Span[],
  countsOfWindow: (periods: readonly BucketCounts[]) => BucketCounts,
): BaselineReader {
  const { oldest, current } = endsOf(timeline);
  const plan = (stored: Baseline | undefined): BaselineScan => {
    const known = whereKey(stored?.tallies ?? {}, (key) => key >= keyOf(oldest) && key < keyOf(current));
    const isReread = ({ to }: Span): boolean =>
      timeline.rereads && to.getTime() > current.from.getTime() - REREAD_LENGTH;
    const periods = timeline.windows
      .flatMap(periodsOf)
      .filter((each) => !known[keyOf(each)] || isReread(each));
    return {
      from: rowsIn(timeline, periods),
      key: periods.length > 1 ? periodNumberSql(ofRowsWithin(timeline), periods) : undefined,
      periodCount: periods.length,
      span: current,
      complete(found) {
        // Rows that have been purged since they were counted still belong to the history.
        const read = periods.map(
          (each, index) => [keyOf(each), found[index] ?? known[keyOf(each)] ?? {}] as const,
        );
        const all: CountsByPeriod = { ...known, ...Object.fromEntries(read) };
        const series = observations(timeline, (window) =>
          countsOfWindow(periodsOf(window).map((each) => all[keyOf(each)] ?? {})),
        );
        return { ...series, periods: all, readTo: current.to.getTime() };
      },
    };
  };
  // The basis keeps the word that 0.1.0 stored.
  return { basis: "pieces", readsTo: current.to.getTime(), plan };
}
