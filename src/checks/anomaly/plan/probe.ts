import type { Series } from "../../measurement.ts";
import { shortDigest } from "../../../lib/hash.ts";
import { DAY } from "../../../lib/time/units.ts";
import type { PropertyPath } from "../../../contract/model.ts";
import type { QueryValue } from "../../../warehouses/adapter.ts";
import type { BaselineRule } from "../../rules/drift.ts";
import { decodeGroups, type Grouping } from "../../plan/grouping.ts";
import type { EvidenceSql, MetricQuery, Probe } from "../../plan/probe.ts";
import { inWindow } from "../../plan/scope.ts";
import { inFilter, rowsOf, type Source } from "../../plan/source.ts";
import { segmentValuesSql } from "../../segments/probe.ts";
import { MAX_SEGMENTS, type Segmentation } from "../../segments/segmentation.ts";
import type { Baseline, Legend, Observation } from "../model/baseline.ts";
import { WIDE_SCALE } from "../model/bins.ts";
import { segmentsIn } from "../model/segments.ts";
import type { BaselineOptions, BaselineScan } from "./baseline-reader.ts";
import { type BucketQuery, bucketQueryOf, type PeriodRow } from "./bucket-query.ts";
import { mergerOf, metricSqlOf, type Totals } from "./metric-sql.ts";
import { segmentMerger, segmentTotalsQuery, withinStorageLimit } from "./segment-counts.ts";
import { snapshotReader } from "./snapshot-reader.ts";
import { windowReader } from "./window-reader.ts";

/** The totals of one period need no grouping, and so can join the scan that other checks share. */
function queriesOf(
  { from, key }: BaselineScan,
  { by, aggregates }: BucketQuery,
  options: Pick<Grouping, "isReusable" | "maxGroups">,
): { queries: MetricQuery[]; rowsIn: (values: readonly QueryValue[]) => readonly PeriodRow[] } {
  if (key === undefined && by.length === 0)
    return {
      queries: aggregates.map((select) => ({ select, from })),
      rowsIn: (values) => [["0", ...values]],
    };
  return {
    queries: [{ by: key === undefined ? by : [key, ...by], aggregates, from, ...options }],
    rowsIn: ([groups]) => decodeGroups(groups).map((row) => (key === undefined ? ["0", ...row] : row)),
  };
}

function evidenceOf(source: Source, segmented?: { by: Segmentation; totals: Totals }): EvidenceSql {
  const rowsSql = `SELECT * FROM ${rowsOf(source, inWindow(source))}`;
  if (!segmented) return { rowsSql };
  const { by, totals } = segmented;
  return {
    rowsSql,
    inSegments: (keys) => ({
      rowsSql: segmentValuesSql(
        by,
        Object.values(totals.selects),
        rowsOf(by.narrowTo(keys), inWindow(source)),
      ),
    }),
  };
}

/** The newest of the earlier days matter little, and are not worth a query until there are weeks of them. */
const MAX_UNREAD = 28 * DAY;

/** A table with no rows in the first week of its history is taken to be no older than that. */
function hasUnreadYears(past: readonly Observation[], earlierYears: Baseline | undefined): boolean {
  const unread = (past[0]?.span.from.getTime() ?? 0) - (earlierYears?.readTo ?? -Infinity);
  return unread > MAX_UNREAD && past.slice(0, 7).some(({ counts }) => Object.keys(counts).length > 0);
}

/** Measures the series of an anomaly or drift rule: the current window, and the history that its baseline lacks. */
export function probeSeries(
  source: Source,
  path: PropertyPath | undefined,
  rule: BaselineRule,
  options: BaselineOptions,
  by?: Segmentation,
): Probe<Series> {
  const { object, table, timezone } = source;
  const metric = metricSqlOf(source, path, rule);
  const segmented = by && metric.kind === "totals" ? { by, totals: metric } : undefined;
  const merger = segmented ? segmentMerger(segmented.totals) : mergerOf(metric);
  const showsValues = metric.kind === "categories" && options.showsValues === true;
  const reader = object.window
    ? windowReader(source, object.window, rule, merger, options)
    : snapshotReader(source, rule, options);
  const { column, last, lag, align } = object.window ?? {};
  // Stored with each baseline. Any change to what goes into it discards them all.
  const basis = shortDigest([
    [table.schema, table.name, inFilter(source)],
    column && [column.map((step) => [step.physicalName, step.defaultTimezone]), last, lag, align, timezone],
    [metric.kind === "totals" ? metric.selects : metric.bin(WIDE_SCALE), showsValues, reader.basis],
    ...(by ? [by.basis] : []),
    ...(column?.flatMap(({ timeFormat }) => timeFormat ?? []) ?? []),
  ]);
  const { baseline } = options.store ?? {};
  const stored = baseline?.basis === basis && baseline.readTo <= reader.readsTo ? baseline : undefined;
  const scan = reader.plan(stored);
  const { span, periodCount = Infinity } = scan;
  const { within } = reader;
  const evidence: EvidenceSql | undefined = span && {
    ...evidenceOf(source, segmented),
    subject: within && { kind: "series", source, rule, metric, within },
  };

  const probeWith = (legend: Legend): Probe<Series> => {
    const query = segmented
      ? segmentTotalsQuery(segmented.totals, segmented.by, legend.segments)
      : bucketQueryOf(source, metric, legend, showsValues);
    // The first result is too long to cache, and the one that finds a scale has values of the table in it.
    const isReusable =
      stored !== undefined && !options.rereads && (metric.kind !== "numbers" || "scale" in legend);
    const { queries, rowsIn } = queriesOf(scan, query, {
      isReusable: isReusable && !by?.hasStandIns,
      ...(by && { maxGroups: MAX_SEGMENTS * periodCount }),
    });
    return {
      method: "scan",
      queries,
      span,
      readsAll: !span,
      evidence,
      read(values) {
        const found = query.read(rowsIn(values));
        if ("rescale" in found) return probeWith({ scale: found.rescale });
        const { periods, readTo, ...series } = scan.complete(found.counts);
        const earlierYears = stored?.earlierYears;
        const complete = {
          basis,
          readTo,
          tallies: periods,
          legend: found.legend,
          ...(earlierYears && { earlierYears }),
        };
        by?.requireWithinLimit(segmentsIn([series.current, ...series.past].map(({ counts }) => counts)).size);
        return {
          ...series,
          ...(by && { segments: found.legend.segments }),
          kind: "series",
          usesStoredHistory: stored !== undefined && span !== undefined,
          lacksEarlierYears:
            rule.kind === "anomaly" && !by && reader.isDaily && hasUnreadYears(series.past, earlierYears),
          baseline: by && options.store ? withinStorageLimit(complete, span !== undefined) : complete,
        };
      },
    };
  };
  return probeWith(stored?.legend ?? {});
}
