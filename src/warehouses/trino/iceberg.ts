import { shortDigest } from "../../lib/hash.ts";
import type { Table } from "../adapter.ts";
import { type TablePath, tableSql } from "./catalog.ts";
import type { RunSql } from "./client.ts";
import type { History } from "./history.ts";
import { quoteName } from "./quote.ts";

export interface Snapshot {
  readonly id: string;
  readonly parentId: string | null;
  readonly at: Date;
  /** Whether it added or removed rows. A compaction, which Iceberg calls `replace`, and an empty commit don't. */
  readonly isLoad: boolean;
  /** Whether it is the head of the main branch, which queries read. */
  readonly isCurrent: boolean;
}

/** Only the current snapshot's ancestors count: any other was rolled back, or is staged or on a branch. */
function historyOf(snapshots: readonly Snapshot[]): History {
  const byId = new Map(snapshots.map((snapshot) => [snapshot.id, snapshot]));
  const current = snapshots.find(({ isCurrent }) => isCurrent);
  let load = current;
  while (load && !load.isLoad) load = byId.get(load.parentId ?? "");
  // A scan may have seen a snapshot that was then rolled back, so the current one alone does not say what it saw.
  return { version: shortDigest([current?.id, [...byId.keys()].toSorted()]), lastLoad: load };
}

export async function readIcebergHistory(run: RunSql, path: TablePath): Promise<History> {
  const { rows } = await run(
    `SELECT snapshot_id, parent_id, to_iso8601(committed_at),
  operation <> 'replace' AND arrays_overlap(map_keys(summary), ARRAY['added-data-files', 'deleted-data-files', 'added-delete-files']),
  snapshot_id = (SELECT snapshot_id FROM ${tableSql(path, "$refs")} WHERE name = 'main')
FROM ${tableSql(path, "$snapshots")}`,
  );
  return historyOf(
    rows.map(([id, parentId = null, at, isLoad, isCurrent]) => ({
      id: id ?? "",
      parentId,
      at: new Date(at ?? ""),
      isLoad: isLoad === "true",
      isCurrent: isCurrent === "true",
    })),
  );
}

/**
 * A digest of how the table is read. Dropping a column and adding it again empties it without a snapshot, and only
 * the plan of a scan shows the column's new id.
 */
export async function readIcebergDefinition(run: RunSql, { sql, columns }: Table): Promise<string> {
  const { rows } = await run(
    `EXPLAIN SELECT ${columns.map(({ name }) => quoteName(name)).join(", ")} FROM ${sql}`,
  );
  const lines = (rows[0]?.[0] ?? "").split("\n").filter((line) => !line.includes("Estimates: {"));
  return shortDigest(lines.toSorted());
}
