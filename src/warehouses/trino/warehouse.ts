import type { Warehouse } from "../adapter.ts";
import type { Redact } from "../engine.ts";
import { type Settings, TrinoClient } from "./client.ts";
import { trinoDialect } from "./dialect.ts";
import { Histories } from "./history.ts";
import { TrinoSession } from "./session.ts";
import { trinoWatcher } from "./watcher.ts";

export function trinoWarehouse(settings: Settings, redact: Redact): Warehouse {
  const cluster = { settings, client: new TrinoClient(settings, redact), histories: new Histories() };
  return {
    dialect: trinoDialect,
    watcher: trinoWatcher(cluster),
    open: (context) => Promise.resolve(new TrinoSession(cluster, context)),
    close: () => cluster.client.close(),
  };
}
