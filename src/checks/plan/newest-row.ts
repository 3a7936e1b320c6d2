import { DateTime } from "luxon";
import type { PropertyPath } from "../../contract/model.ts";
import { MINUTE, SECOND } from "../../lib/time/units.ts";
import type { Column } from "../../warehouses/adapter.ts";
import type { WarehouseError } from "../../warehouses/errors.ts";
import type { Aggregate } from "../aggregates/aggregate.ts";
import { countRows, countRowsWhere } from "../aggregates/counts.ts";
import { extremeRowTime } from "../aggregates/extremes.ts";
import { probeAggregates } from "../aggregates/probe.ts";
import type { NewestRow, RowTime } from "../measurement.ts";
import { type Field, fieldAt } from "./field.ts";
import { PlanError } from "./plan-error.ts";
import type { Probe } from "./probe.ts";
import { boundsPartitions, isWindowColumn, partitionsSince } from "./scope.ts";
import { ADD_FILTER, requireWholeTable, rowsOf, type Source } from "./source.ts";
import { not } from "./sql.ts";
import { asTime, compareTime, exactly, type TimeValue } from "./times.ts";

/** Rows are written while a run waits for its query, and by clocks that are a little ahead. */
export const CLOCK_SKEW_MS = 5 * MINUTE;
const CLOSE_BOUNDS_MS = 30 * SECOND;
/** How far back a partitioned table is searched, in turn, before all of it is. */
const LOOK_BACK_DAYS = [2, 40];
const EARLIEST = new Date("0001-01-03T00:00:00Z");

export const NO_SLA_COLUMN = "This SLA has no column to be measured on. Add `element: object.property` to it";

const NO_LAST_CHANGE =
  "The warehouse keeps no time of this table's last change. With `onChange` the daemon finds one, where the rows show it and the object has no `filter`";

/** Between which times, in ISO 8601, a row of a table was last inserted or updated. */
export interface WriteBounds {
  /** Absent where that was before the table was watched. */
  readonly after?: string;
  readonly before: string;
}

/** A source whose last write the daemon has looked for, because an SLA names no column. */
export interface WatchedSource extends Source {
  readonly lastWrite?: WriteBounds | WarehouseError;
}

export function newestRowAdvice(column: string): string {
  return `Index or partition the table by ${column}, or add a \`window\` on it, so that recent rows are searched first.`;
}

/** Metadata knows the highest value of a whole table, and not of the rows that a filter leaves. */
function shortcutTo({ object, isSegmented }: Source, { column }: Field): Column["foundBy"] {
  if (isSegmented) return undefined;
  return column?.foundBy === "metadata" && object.filter !== undefined ? undefined : column?.foundBy;
}

/** The conditions of ever wider searches. The last one covers every row. */
function searchesOf(source: Source, field: Field, column: TimeValue): string[][] {
  const since = (start: Date): string[] => [
    compareTime(source, column, ">=", exactly(start)),
    ...(isWindowColumn(source, field.path) ? partitionsSince(source, start) : []),
  ];
  const mustBound =
    source.table.requiredPartitionColumn !== undefined && boundsPartitions(source, field.path);
  if (!mustBound) requireWholeTable(source, ADD_FILTER);
  // A search of recent rows would not find the segments that have none.
  if (source.isSegmented) return [mustBound ? since(EARLIEST) : []];
  const shortcut = shortcutTo(source, field);
  const isPruned = column.encoding
    ? (column.encoding.bounds && shortcut) || isWindowColumn(source, field.path)
    : shortcut
      ? shortcut !== "metadata"
      : isWindowColumn(source, field.path);
  // This condition keeps the query out of the shared scan, where it could not use the index.
  if (shortcut === "index" && !column.encoding) return [[`${column.sql} IS NOT NULL`]];
  if (!mustBound && !isPruned) return [[]];
  const today = DateTime.fromJSDate(source.now, { zone: "utc" }).startOf("day");
  return [
    ...LOOK_BACK_DAYS.map((days) => since(today.minus({ days }).toJSDate())),
    mustBound ? since(EARLIEST) : [],
  ];
}

/**
 * Selects the plain maximum first: indexes and metadata can supply it, and its SQL doesn't contain the current
 * time, so it can be cached. Future rows are excluded in a second query, only if the maximum is in the future.
 */
export function probeNewest(source: WatchedSource, path: PropertyPath | undefined): Probe<NewestRow> {
  if (!path) return probeLastChange(source);
  const field = fieldAt(source, path);
  const column = asTime(source, field);
  const limit = exactly(new Date(source.now.getTime() + CLOCK_SKEW_MS));
  const isFuture = compareTime(source, column, ">", limit);
  const isPast = (rowTime: RowTime): boolean =>
    "day" in rowTime
      ? rowTime.day <= (limit.time.setZone(column.zone).toISODate() ?? "")
      : Date.parse(rowTime.instant) < limit.time.toMillis();
  const max = (condition?: string): Aggregate<RowTime | undefined> =>
    extremeRowTime(source, "max", column, condition);
  // An index or metadata has the highest value as it is stored, which need not be a valid time.
  const shortcut = column.encoding ? undefined : shortcutTo(source, field);
  const isIndexed = shortcut === "index";

  const search = (searches: readonly string[][], hasFuture: boolean): Probe<NewestRow> => {
    const [conditions = [], ...wider] = searches;
    const from = rowsOf(source, conditions);
    const measure = (
      newest: RowTime | undefined,
      futureRows: number,
      unreadableRows: number | undefined,
    ): NewestRow | Probe<NewestRow> => {
      if (!newest && wider.length > 0) return search(wider, hasFuture);
      if (newest && !hasFuture && !isPast(newest)) return search(searches, true);
      return {
        kind: "newest",
        newest,
        futureRows,
        ...(unreadableRows ? { unreadableRows } : {}),
        source: "rows",
      };
    };
    const past = isIndexed
      ? { aggregate: max(), from: rowsOf(source, [compareTime(source, column, "<=", limit)]) }
      : { aggregate: max(not(isFuture)), from };
    const future = isIndexed
      ? { aggregate: countRows(), from: rowsOf(source, [isFuture]) }
      : { aggregate: countRowsWhere(source, isFuture), from };
    // A narrower search holds only valid times.
    const unreadable =
      column.encoding && conditions.length === 0
        ? [{ aggregate: countRowsWhere(source, column.encoding.isUnreadable), from }]
        : [];
    const isInMetadata = shortcut === "metadata" && conditions.length === 0 && !hasFuture;
    return {
      ...(hasFuture
        ? probeAggregates([past, future, ...unreadable], ([newest, ahead, unread]) =>
            measure(newest, ahead, unread),
          )
        : probeAggregates([{ aggregate: max(), from }, ...unreadable], ([newest, unread]) =>
            measure(newest, 0, unread),
          )),
      method: isIndexed ? "index" : isInMetadata ? "metadata" : "scan",
      readsAll: conditions.length === 0 && !isInMetadata,
      evidence: {
        rowsSql: `SELECT * FROM ${rowsOf(source, [...new Set([...conditions, `${column.sql} IS NOT NULL`])])}\nORDER BY ${column.sql} DESC LIMIT 10`,
      },
    };
  };
  return search(searchesOf(source, field, column), false);
}

/** Close bounds count as the earlier of the two, which may fail an SLA a little early but never pass it wrongly. */
function measuredWrite({ after, before }: WriteBounds): NewestRow {
  const isClose = after !== undefined && Date.parse(before) - Date.parse(after) <= CLOSE_BOUNDS_MS;
  return {
    kind: "newest",
    newest: after === undefined ? undefined : { instant: after },
    latest: isClose ? undefined : { instant: before },
    futureRows: 0,
    source: "lastChange",
  };
}

function probeLastChange({ table, lastWrite }: WatchedSource): Probe<NewestRow> {
  if (lastWrite instanceof Error) throw lastWrite;
  if (lastWrite) return { method: "scan", queries: [], read: () => measuredWrite(lastWrite) };
  return {
    method: "metadata",
    queries: [{ lastChangeOf: table }],
    read: ([instant]) => {
      if (!instant) throw new PlanError("skipped", `${NO_SLA_COLUMN}. ${NO_LAST_CHANGE}`);
      return { kind: "newest", newest: { instant }, futureRows: 0, source: "lastChange" };
    },
  };
}
