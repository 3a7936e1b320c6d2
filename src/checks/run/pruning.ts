import { fieldAt } from "../plan/field.ts";
import { asTime } from "../plan/times.ts";
import { inWindow } from "../plan/scope.ts";
import { rowsOf, type Source } from "../plan/source.ts";
import { WarehouseError } from "../../warehouses/errors.ts";
import type { RunSession } from "./session.ts";
import { orCheckError } from "./measure.ts";

/** An engine reads all of a smaller table because that is quickest, whatever indexes it has. */
const SMALL_TABLE_BYTES = 1_000_000;

export interface Pruning {
  /** The object's filter reduces the data scanned. */
  readonly byFilter: boolean;
  /** The object has a window, but it does not reduce the data scanned. */
  readonly hasUnprunedWindow: boolean;
  /** The format of the window's column, where its values don't sort by time, so that no index or partition can serve. */
  readonly unsortedFormat?: string;
}

/** Compares the warehouse's estimates, since only it knows what its indexes, partitions and clustering save. */
export async function readPruning(source: Source, session: RunSession): Promise<Pruning> {
  // A bound doesn't show what the engine skips while it runs, as on a clustered table.
  let isOnlyBound = false;
  const bytesOf = async (rows: () => string): Promise<number | undefined> => {
    const from = orCheckError(rows);
    const estimate = typeof from === "string" ? await session.estimate(`SELECT * FROM ${from}`) : undefined;
    if (estimate instanceof WarehouseError) return undefined;
    isOnlyBound ||= estimate?.bound !== undefined;
    return estimate?.bytes;
  };
  const { object, table } = source;
  if (object.filter === undefined && !object.window) return { byFilter: false, hasUnprunedWindow: false };
  // Such a table refuses any query that doesn't prune it.
  if (table.requiredPartitionColumn !== undefined)
    return { byFilter: object.filter !== undefined, hasUnprunedWindow: false };
  const time = object.window?.partitionColumn === undefined ? object.window?.column : undefined;
  const column = time && orCheckError(() => asTime(source, fieldAt(source, time)));
  const encoding = column instanceof Error ? undefined : column?.encoding;
  const whole = (await bytesOf(() => table.sql)) ?? 0;
  const filtered = object.filter === undefined ? undefined : await bytesOf(() => rowsOf(source));
  const windowed = object.window && (await bytesOf(() => rowsOf(source, inWindow(source))));
  return {
    byFilter: (filtered ?? whole) < whole,
    hasUnprunedWindow: !isOnlyBound && whole > SMALL_TABLE_BYTES && (windowed ?? 0) >= whole,
    ...(encoding && !encoding.bounds && { unsortedFormat: encoding.format.name }),
  };
}
