import { type Aggregate, mapValue } from "../aggregates/aggregate.ts";
import { countRows, countRowsWhere } from "../aggregates/counts.ts";
import { epochMicros, extremeTime } from "../aggregates/extremes.ts";
import { isNonFinite } from "../aggregates/numbers.ts";
import { type AggregateQuery, probeAggregates } from "../aggregates/probe.ts";
import { type Threshold, toleratesNone } from "../evaluate/threshold.ts";
import type { RowsCounted } from "../measurement.ts";
import { type Field, textOf, valueOf } from "./field.ts";
import { isPlainValue } from "./keys.ts";
import { type EvidenceSql, known, type Probe } from "./probe.ts";
import { inWindow } from "./scope.ts";
import { rowsOf, type Source } from "./source.ts";
import { samplesSql } from "./sql.ts";
import { type Tail, tailOf } from "./tail.ts";
import { exactly } from "./times.ts";

interface CountQuery extends AggregateQuery {
  readonly aggregate: Aggregate<number>;
}

type ReadCounts = (values: readonly number[]) => RowsCounted | Probe<RowsCounted>;

/** Measures a count and, where `among` is given, the rows of that FROM as its total. */
export function probeCount(count: CountQuery, among?: string): Probe<RowsCounted> {
  if (among === undefined) return probeAggregates([count], ([rows]) => ({ kind: "rows", count: rows }));
  const all = { aggregate: countRows(), from: among };
  return probeAggregates([count, all], ([rows, total]) => ({ kind: "rows", count: rows, total }));
}

/** For a rule that the engine itself enforces. */
export function noBadRows(source: Source, threshold: Threshold): Probe<RowsCounted> {
  const span = (toleratesNone(threshold) && tailOf(source)?.span) || source.span;
  return { ...known({ kind: "rows", count: 0 }, "constraint"), span };
}

/** How to count the bad rows among those that meet the conditions of a scope. */
export interface BadRowsQuery {
  count(scope: readonly string[]): CountQuery;
  evidence(scope: readonly string[]): EvidenceSql;
  readonly readsAll: boolean;
  /** Whether it counts row by row, in the scan that all such counts share. */
  readonly sharesScan?: boolean;
}

/** Counts bad rows in the window, and in its tail too where the threshold allows none. */
export function probeBadRows(source: Source, threshold: Threshold, query: BadRowsQuery): Probe<RowsCounted> {
  const window = inWindow(source);
  const tail = toleratesNone(threshold) ? tailOf(source) : undefined;
  const upTo = (end: string): string[] => [...window.slice(0, -1), end];
  const about = {
    span: tail?.span ?? source.span,
    readsAll: query.readsAll,
    evidence: query.evidence(tail ? upTo(tail.exactEnd) : window),
  };
  const hasTotal = query.sharesScan === true || threshold.unit === "percent";
  const probe = (queries: readonly CountQuery[], read: ReadCounts): Probe<RowsCounted> => ({
    ...probeAggregates(queries, read),
    ...about,
  });
  const queriesIn = (scopes: readonly (readonly string[])[]): CountQuery[] =>
    scopes.flatMap((scope) => [
      query.count(scope),
      ...(hasTotal ? [{ aggregate: countRows(), from: rowsOf(source, scope) }] : []),
    ]);
  const addUp = (values: readonly number[]): RowsCounted => {
    if (!hasTotal) return { kind: "rows", count: values[0] ?? 0 };
    const [count = 0, total = 0, tailCount = 0, tailTotal = 0] = values;
    return { kind: "rows", count: count + tailCount, total: total + tailTotal };
  };
  if (!tail) return probe(queriesIn([window]), addUp);

  // The window's scan is shared with the rules that keep to it, and the tail's with the others.
  const queriesUpTo = (end: string): CountQuery[] =>
    queriesIn(query.sharesScan ? [window, [...tail.start, end]] : [upTo(end)]);
  const exact = probe(queriesUpTo(tail.exactEnd), addUp);
  if (tail.stableEnd === tail.exactEnd) return exact;

  // The exact end differs in each run, so it is used only where rows beyond it may be among the bad ones.
  const overshoot = overshootQuery(source, tail);
  const settle = (counted: RowsCounted, isBeyond: number | undefined): ReturnType<ReadCounts> => {
    if (!isBeyond) return counted;
    return counted.count === 0 ? { kind: "rows", count: 0 } : exact;
  };
  const stable = queriesUpTo(tail.stableEnd);
  if (query.sharesScan)
    return probe([...stable, overshoot], (values) => settle(addUp(values.slice(0, -1)), values.at(-1)));
  return probe(stable, (values) => {
    const counted = addUp(values);
    if (counted.count === 0) return { kind: "rows", count: 0 };
    return probe([overshoot], ([isBeyond]) => settle(counted, isBeyond));
  });
}

/** Gives 1 where some row lies between the tail's exact end and its stable one, and else 0. */
function overshootQuery(source: Source, { column, span, start, stableEnd }: Tail): CountQuery {
  const aggregate = mapValue(extremeTime(source, "max", column), (newest) =>
    Number(newest !== null && (isNonFinite(newest) || epochMicros(newest) > epochMicros(exactly(span.to)))),
  );
  return { aggregate, from: rowsOf(source, [...start, stableEnd]) };
}

/** Counts the rows in scope that meet a condition, in the scan that all such counts share. */
export function probeCondition(
  source: Source,
  threshold: Threshold,
  isBad: string,
  ...shown: readonly Field[]
): Probe<RowsCounted> {
  return probeBadRows(source, threshold, {
    count: (scope) => ({ aggregate: countRowsWhere(source, isBad), from: rowsOf(source, scope) }),
    evidence: (scope) => ({
      ...evidenceOf(source, rowsOf(source, [...scope, isBad]), shown),
      subject: { kind: "badRows", source, scope, isBad, fields: shown },
    }),
    readsAll: !source.span,
    sharesScan: true,
  });
}

/** The same among the rows of `scope`, which stands in for the window. */
export function probeConditionIn(
  source: Source,
  scope: readonly string[],
  isBad: string,
  field: Field,
): Probe<RowsCounted> {
  return {
    ...probeCount({ aggregate: countRowsWhere(source, isBad), from: rowsOf(source, scope) }),
    evidence: evidenceOf(source, rowsOf(source, [...scope, isBad]), [field]),
  };
}

/** The rows of `from`, and samples of the fields where each is one plain value. */
export function evidenceOf(source: Source, from: string, shown: readonly Field[]): EvidenceSql {
  const rowsSql = `SELECT * FROM ${from}`;
  if (shown.length === 0 || !shown.every(isPlainValue)) return { rowsSql };
  const texts = shown.map((field) => textOf(source, valueOf(source, field)));
  return { rowsSql, samples: { sql: samplesSql(texts, from), of: shown.map(({ path }) => path) } };
}
