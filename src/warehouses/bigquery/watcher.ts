import { mapInBatches } from "../../lib/collections.ts";
import { shortDigest } from "../../lib/hash.ts";
import { unwatchableOrThrow } from "../watch-failure.ts";
import type { PolledTable, WatchedTable, Watcher } from "../watcher.ts";
import type { BigqueryApi } from "./api.ts";
import { Catalog } from "./catalog.ts";
import type { TableResource } from "./resources.ts";
import { isNative } from "./table.ts";

const CALLS_AT_ONCE = 8;

/** One `tables.get` for each table. It starts no job, and so is free. A list of tables has no times of change. */
export function bigqueryWatcher(api: BigqueryApi, project: string): Watcher {
  async function pollTable({ server, name }: WatchedTable, signal?: AbortSignal): Promise<PolledTable> {
    if (server.schema === undefined) return { unwatchable: "The contract's server names no dataset." };
    const resource = await new Catalog(api, server.database ?? project, signal).find(server.schema, name);
    return resource ? polledTableOf(resource) : { missing: `BigQuery has no table or view ${name}.` };
  }

  return {
    interval: 10,
    async poll(tables, signal) {
      const polled = await mapInBatches(tables, CALLS_AT_ONCE, (table) =>
        pollTable(table, signal).catch(unwatchableOrThrow),
      );
      return { tables: polled };
    },
  };
}

function polledTableOf(resource: TableResource): PolledTable {
  if (!isNative(resource))
    return { unwatchable: "BigQuery records no loads of a view, an external table or a wildcard table." };
  const { creationTime, lastModifiedTime, numRows, streamingBuffer } = resource;
  return { token: shortDigest([creationTime, lastModifiedTime, numRows, streamingBuffer]) };
}
