import type { QueryValue } from "../adapter.ts";
import { type DeltaCommit, lastLoadOf } from "../delta-history.ts";

type Query = (sql: string) => Promise<{ readonly rows: readonly (readonly QueryValue[])[] }>;

/** The whole log is read only where these hold no load, since each commit is a file. */
const RECENT_COMMITS = 100;

/** Among a commit's `operationMetrics`. A MERGE's `numOutputRows` includes the rows that it only copied. */
const ROW_METRICS = [
  "numTargetRowsInserted",
  "numTargetRowsUpdated",
  "numTargetRowsDeleted",
  "numUpdatedRows",
  "numDeletedRows",
  "numOutputRows",
];

function historySql(table: string, limit: number | undefined): string {
  const metrics = ROW_METRICS.map((name) => `operationMetrics['${name}']`).join(", ");
  const history = `DESCRIBE HISTORY ${table}${limit === undefined ? "" : ` LIMIT ${limit}`}`;
  const commit = "version, UNIX_MILLIS(timestamp), operation, operationParameters['version']";
  return `SELECT ${commit}, ${metrics} FROM (${history}) ORDER BY version DESC`;
}

/** A job that finds nothing new still commits, and that must not make the table look fresh. */
function commitsOf(rows: readonly (readonly QueryValue[])[]): DeltaCommit[] {
  return rows.flatMap(([version, millis, operation, restoredVersion, ...metrics]) => {
    const counts = (operation === "MERGE" ? metrics.slice(0, -1) : metrics).filter((count) => count !== null);
    if (counts.length > 0 && counts.every((count) => count === "0")) return [];
    return [
      { version: Number(version), at: new Date(Number(millis)), operation: operation ?? "", restoredVersion },
    ];
  });
}

/** When rows were last written to a Delta table. Undefined where its history shows no such commit. */
export async function readLastLoad(query: Query, table: string): Promise<Date | undefined> {
  let { rows } = await query(historySql(table, RECENT_COMMITS));
  if (rows.length === RECENT_COMMITS && !lastLoadOf(commitsOf(rows)))
    ({ rows } = await query(historySql(table, undefined)));
  return lastLoadOf(commitsOf(rows))?.at;
}

/** The version and time of the newest commit of any kind. */
export async function readNewestCommit(query: Query, table: string): Promise<string | undefined> {
  return (await query(historySql(table, 1))).rows[0]?.slice(0, 2).join(" ");
}
