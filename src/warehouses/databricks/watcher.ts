import { WarehouseError } from "../errors.ts";
import { unwatchableOrThrow } from "../watch-failure.ts";
import type { PolledTable, WatchedTable, Watcher } from "../watcher.ts";
import type { Api } from "./api.ts";
import { readComputeState } from "./compute.ts";
import { DatabricksSession } from "./session.ts";
import type { Settings } from "./statement.ts";

const STOPS_WHEN_IDLE =
  "Only a query shows that a Databricks table has changed, and polling would keep the SQL warehouse from stopping.";

/** Unity Catalog's `updated_at` follows a table's definition and not its rows, so a poll needs the SQL warehouse. */
export function databricksWatcher(api: Api, settings: Settings): Watcher {
  function pollTable({ server, name }: WatchedTable, signal?: AbortSignal): Promise<PolledTable> {
    const session = new DatabricksSession(api, settings, { contract: "watch", server, signal });
    return session.poll(name).catch(unwatchableOrThrow);
  }

  return {
    interval: 30,
    async poll(tables, signal) {
      const { isRunning, stopsWhenIdle } = await readComputeState(api, settings.warehouseId, signal);
      if (stopsWhenIdle) return { tables: tables.map(() => ({ unwatchable: STOPS_WHEN_IDLE })) };
      if (!isRunning)
        throw new WarehouseError(
          "transient",
          "The SQL warehouse is not running, and a poll doesn't start it.",
        );
      const polled: PolledTable[] = [];
      for (const table of tables) polled.push(await pollTable(table, signal));
      return { tables: polled };
    },
  };
}
