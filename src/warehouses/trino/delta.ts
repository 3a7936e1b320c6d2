import { type DeltaCommit, lastLoadOf } from "../delta-history.ts";
import { type TablePath, tableSql } from "./catalog.ts";
import type { RunSql } from "./client.ts";
import type { History } from "./history.ts";

/** Trino opens a file for each commit, so the log is read from the load that was found before, where that is enough. */
export async function readDeltaHistory(run: RunSql, path: TablePath, before?: History): Promise<History> {
  const from = Number.parseInt(before?.lastLoad?.id ?? "0");
  const { rows } = await run(
    `SELECT version, to_iso8601("timestamp"), operation, element_at(operation_parameters, 'version')
FROM ${tableSql(path, "$history")} WHERE version >= ${from} ORDER BY version DESC`,
  );
  const commits = rows.map(([version, at, operation, restoredVersion]) => ({
    version: Number(version),
    at: new Date(at ?? ""),
    operation: operation ?? "",
    restoredVersion,
  }));
  const load = lastLoadOf(commits);
  if (!load && from > 0) return readDeltaHistory(run, path);
  // A table that is dropped and made again starts its versions anew.
  const idOf = ({ version, at }: DeltaCommit): string => `${version} ${at.getTime()}`;
  return { version: commits[0] && idOf(commits[0]), lastLoad: load && { id: idOf(load), at: load.at } };
}

/** When the newest data file was written. The log holds each file's time, so no column is read. */
export async function readNewestDeltaFile(run: RunSql, path: TablePath): Promise<Date | undefined> {
  const { rows } = await run(`SELECT to_iso8601(max("$file_modified_time")) FROM ${tableSql(path)}`);
  const at = rows[0]?.[0];
  return at ? new Date(at) : undefined;
}
