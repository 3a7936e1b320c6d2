import { shortDigest } from "../../lib/hash.ts";
import type { QueryValue } from "../../warehouses/adapter.ts";
import type { MeasuredSegment, Measurement, Segmented } from "../measurement.ts";
import { scansOf } from "../plan/batch.ts";
import { decodeGroups, type Grouping } from "../plan/grouping.ts";
import { PlanError } from "../plan/plan-error.ts";
import type { EvidenceSql, Probe, Selection } from "../plan/probe.ts";
import { inFilter, type Source } from "../plan/source.ts";
import { positionsOf } from "../plan/sql.ts";
import { type SegmentKey, segmentId } from "./key.ts";
import { MAX_SEGMENTS, type Segmentation } from "./segmentation.ts";

export interface SegmentPlan<M extends Measurement> {
  readonly source: Source;
  readonly by: Segmentation;
  /** Plans the rule as if it had no `by`. */
  readonly probeOf: (source: Source) => Probe<M>;
  /** Whether the rule's own evidence lists bad rows. Any other is replaced by each segment's values. */
  readonly listsRows?: boolean;
  /** Whether the values that it selects may be cached. */
  readonly mayStoreValues: boolean;
}

/** A segment, and the probe that it still needs. */
interface Pending<M extends Measurement> {
  readonly key: SegmentKey;
  readonly probe: Probe<M>;
}

/** The results of one round of grouped queries. */
interface Groups {
  readonly keys: readonly SegmentKey[];
  valueOf(key: SegmentKey, selection: Selection): QueryValue;
}

function selectionsOf({ queries }: Probe): Selection[] {
  return queries.map((query) => {
    if ("select" in query) return query;
    throw new TypeError("A rule with this kind of query needs its own plan for segments");
  });
}

/** What a selection gives for no rows. A count that doesn't say gets NULL, which is refused when it is read. */
function valueOfNoRows({ incremental }: Selection): QueryValue {
  return incremental?.merge([]) ?? null;
}

function readGroups(by: Segmentation, groupings: readonly Grouping[], values: readonly QueryValue[]): Groups {
  const keys = new Map<string, SegmentKey>();
  const ids = new Map<SegmentKey, string>();
  const idOf = (key: SegmentKey): string => ids.get(key) ?? segmentId(key);
  const scans = groupings.map(({ from, aggregates }, index) => {
    const groups = decodeGroups(values[index]);
    by.requireWithinLimit(groups.length);
    const rows = new Map<string, readonly QueryValue[]>();
    for (const row of groups) {
      const key = by.readKey(row);
      const id = segmentId(key);
      // Keeping either group would leave the other's rows unchecked.
      if (rows.has(id)) throw new PlanError("error", "Two segments have values that read the same as text.");
      rows.set(id, row.slice(by.sql.length));
      keys.set(id, key);
      ids.set(key, id);
    }
    return { from, aggregates, rows };
  });
  by.requireWithinLimit(keys.size);
  return {
    keys: [...keys.values()],
    valueOf(key, selection) {
      const scan = scans.find(({ from }) => from === selection.from);
      const row = scan?.rows.get(idOf(key));
      return scan && row
        ? (row[scan.aggregates.indexOf(selection.select)] ?? null)
        : valueOfNoRows(selection);
    },
  };
}

/** An error in one segment's values, such as a sum that is NaN, leaves the other segments checked. */
function readSegment<M extends Measurement>(
  { key, probe }: Pending<M>,
  groups: Groups,
): Pending<M> | MeasuredSegment<M> {
  try {
    const read = probe.read(selectionsOf(probe).map((selection) => groups.valueOf(key, selection)));
    return "queries" in read ? { key, probe: read } : { key, measurement: read };
  } catch (error) {
    if (error instanceof PlanError) return { key, measurement: error };
    throw error;
  }
}

/** A query, for a person to run, that gives these values for each segment. */
export function segmentValuesSql(
  { plainSql }: Segmentation,
  selects: readonly string[],
  from: string,
): string {
  return `SELECT ${[...plainSql, ...selects].join(", ")} FROM ${from}\nGROUP BY ${positionsOf(plainSql)}`;
}

function evidenceIn<M extends Measurement>(
  { by, probeOf, listsRows }: SegmentPlan<M>,
  keys: readonly SegmentKey[],
): EvidenceSql | undefined {
  const probe = probeOf(by.narrowTo(keys));
  const [scan = []] = scansOf(selectionsOf(probe));
  if (listsRows || !scan[0]) return probe.evidence;
  const selects = scan.map(({ select }) => select);
  return { rowsSql: segmentValuesSql(by, selects, scan[0].from) };
}

/**
 * Measures a rule in each segment. The selections of its own probe are grouped, and that probe then reads each
 * segment's values as if they were a whole table's. So a rule needs no code of its own for `by`.
 */
export function probeSegments<M extends Measurement>(plan: SegmentPlan<M>): Probe<Segmented<M>> {
  const { source, by, probeOf, mayStoreValues } = plan;
  const { table, object, span } = source;
  const first = probeOf(source);
  const about = {
    method: first.queries.length === 0 ? first.method : "scan",
    span: first.span,
    note: first.note,
    readsAll: first.queries.length > 0 && !first.span,
    evidence: first.evidence && { ...first.evidence, inSegments: (keys) => evidenceIn(plan, keys) },
  } satisfies Partial<Probe>;
  const measured = (segments: readonly MeasuredSegment<M>[], whole?: M): Segmented<M> => ({
    kind: "segments",
    segments,
    whole,
    basis: shortDigest([table.schema, table.name, inFilter({ ...source, condition: undefined }), by.basis]),
    windowSeconds: first.span && span ? (object.window?.last ?? 0) : 0,
  });

  const asWhole = (read: M | Probe<M>): Segmented<M> | Probe<Segmented<M>> =>
    "queries" in read
      ? { ...about, queries: read.queries, read: (values) => asWhole(read.read(values)) }
      : measured([], read);
  const withoutSegments = (): ReturnType<typeof asWhole> => {
    const selections = selectionsOf(first);
    const isKnown = selections.every(({ incremental }) => incremental);
    return asWhole(isKnown ? first.read(selections.map(valueOfNoRows)) : first);
  };

  // The first round finds the segments. Each later one serves those whose probes ask for more.
  const round = (
    done: readonly MeasuredSegment<M>[],
    pending?: readonly Pending<M>[],
  ): Probe<Segmented<M>> => {
    const selections = (pending ?? [{ probe: first }]).flatMap(({ probe }) => selectionsOf(probe));
    const groupings = scansOf(selections).map((scan): Grouping => ({
      by: by.sql,
      aggregates: scan.map(({ select }) => select),
      from: scan[0]?.from ?? "",
      isReusable: mayStoreValues && !by.hasStandIns && scan.every(({ isReusable }) => isReusable !== false),
      mayBeSlow: scan.some(({ mayBeSlow }) => mayBeSlow),
      maxGroups: MAX_SEGMENTS,
    }));
    return {
      ...about,
      queries: groupings,
      read(values) {
        const groups = readGroups(by, groupings, values);
        const segments = pending ?? groups.keys.map((key) => ({ key, probe: first }));
        if (segments.length === 0) return withoutSegments();
        const read = segments.map((segment) => readSegment(segment, groups));
        const all = [...done, ...read.filter((each) => "measurement" in each)];
        const waiting = read.filter((each) => "probe" in each);
        return waiting.length > 0 ? round(all, waiting) : measured(all);
      },
    };
  };
  return round([]);
}
