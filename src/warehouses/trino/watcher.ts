import { mapInBatches } from "../../lib/collections.ts";
import { unwatchableOrThrow } from "../watch-failure.ts";
import type { PolledTable, WatchedTable, Watcher } from "../watcher.ts";
import { describeTable, schemaPathOf } from "./catalog.ts";
import type { RunSql } from "./client.ts";
import type { Cluster } from "./session.ts";

/** One query of metadata for each table. The token is its last load, so a compaction starts no run and a rollback does. */
export function trinoWatcher({ settings, client, histories }: Cluster): Watcher {
  async function pollTable({ server, name }: WatchedTable, run: RunSql): Promise<PolledTable> {
    const path = { ...schemaPathOf(server, settings), name: name.toLowerCase() };
    const history = await histories.read(run, path);
    if (history) return { token: history.lastLoad?.id ?? "" };
    const table = await describeTable(run, path);
    return "missing" in table
      ? table
      : { unwatchable: "Trino shows the commits only of Iceberg and Delta tables, and not of views." };
  }

  return {
    interval: 30,
    async poll(tables, signal) {
      const run: RunSql = (sql) => client.run(sql, { contract: "watch", signal });
      const polled = await mapInBatches(tables, settings.concurrency, (table) =>
        pollTable(table, run).catch(unwatchableOrThrow),
      );
      return { tables: polled };
    },
  };
}
