/** An entry of a Delta table's log. */
export interface DeltaCommit {
  readonly version: number;
  readonly at: Date;
  readonly operation: string;
  /** The `version` among the parameters of a RESTORE. */
  readonly restoredVersion?: string | null;
}

/** The operations that write rows. Any other, such as OPTIMIZE or one that is new, must not make a table look fresh. */
const LOADS = new Set([
  "WRITE",
  "STREAMING UPDATE",
  "COPY INTO",
  "MERGE",
  "UPDATE",
  "DELETE",
  "TRUNCATE",
  "CREATE TABLE AS SELECT",
  "REPLACE TABLE AS SELECT",
  "CREATE OR REPLACE TABLE AS SELECT",
]);

/** These leave the table without any of its earlier rows. */
const RESETS = new Set(["CREATE TABLE", "REPLACE TABLE", "CREATE OR REPLACE TABLE", "CLONE"]);

/**
 * The last commit that wrote the table's present rows, among `commits`, which come newest first. After a RESTORE
 * that is the last one up to the restored version.
 */
export function lastLoadOf(commits: readonly DeltaCommit[]): DeltaCommit | undefined {
  let newest = Infinity;
  for (const commit of commits) {
    if (commit.version > newest) continue;
    if (LOADS.has(commit.operation)) return commit;
    if (RESETS.has(commit.operation)) return undefined;
    if (commit.operation !== "RESTORE") continue;
    // A time is recorded in the zone of the session that gave it, so only a version says where the table went.
    if (!/^\d+$/.test(commit.restoredVersion ?? "")) return undefined;
    newest = Number(commit.restoredVersion);
  }
  return undefined;
}
