import type { Warehouse } from "../adapter.ts";
import { Api } from "./api.ts";
import { databricksDialect } from "./dialect.ts";
import { DatabricksSession } from "./session.ts";
import type { Settings } from "./statement.ts";
import { databricksWatcher } from "./watcher.ts";

/** The API keeps no sessions: contractd's share one client, and so one token. */
export function databricksWarehouse(settings: Settings): Warehouse {
  const api = new Api(settings);
  return {
    dialect: databricksDialect,
    watcher: databricksWatcher(api, settings),
    open: (context) => Promise.resolve(new DatabricksSession(api, settings, context)),
    close: () => api.close(),
  };
}
