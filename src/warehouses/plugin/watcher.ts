import { groupBy } from "../../lib/collections.ts";
import { shortDigest } from "../../lib/hash.ts";
import type { Session, Warehouse } from "../adapter.ts";
import { WarehouseError } from "../errors.ts";
import { unwatchableOrThrow } from "../watch-failure.ts";
import type { PolledTable, WatchedTable, Watcher } from "../watcher.ts";
import { checked, type Guard, guardedCall } from "./session.ts";

const NO_VERSION = "The warehouse's plug-in gives no version of it.";

/** A plug-in's own watcher, with its answers checked and its failures classified and redacted. */
export function guardWatcher(watcher: Watcher, guard: Guard): Watcher {
  return {
    interval: watcher.interval,
    async poll(tables, signal) {
      const poll = checked("Poll", await guardedCall(() => watcher.poll(tables, signal), guard));
      if (poll.tables.length === tables.length) return { tables: poll.tables };
      throw new WarehouseError("query", "The plug-in's watcher must give one answer for each table.");
    },
  };
}

/** For a plug-in with no watcher: one session for each server, and `versionOf` for each table. */
export function versionWatcher(open: Warehouse["open"]): Watcher {
  return {
    interval: 15,
    async poll(tables, signal) {
      const polled = new Map<WatchedTable, PolledTable>();
      for (const onServer of groupBy(tables, ({ server }) => JSON.stringify(server)).values()) {
        let session: Session | undefined;
        try {
          for (const table of onServer) {
            session ??= await open({ contract: "watch", server: table.server, signal });
            polled.set(table, await pollTable(session, table).catch(unwatchableOrThrow));
          }
        } finally {
          await session?.close();
        }
      }
      return { tables: tables.map((table) => polled.get(table) ?? { unwatchable: NO_VERSION }) };
    },
  };
}

async function pollTable(session: Session, { name }: WatchedTable): Promise<PolledTable> {
  if (!session.versionOf) return { unwatchable: NO_VERSION };
  const table = await session.describe({ name });
  if ("missing" in table) return table;
  const version = await session.versionOf(table);
  return version ? { token: shortDigest(version.token) } : { unwatchable: NO_VERSION };
}
