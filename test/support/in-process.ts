import { join } from "node:path";
import { onTestFinished } from "vitest";
import { loadConfig } from "../../src/config/load.ts";
import { runOnce } from "../../src/server/run-once.ts";
import { identifyOverNetwork } from "../../src/server/api/access.ts";
import { createApp } from "../../src/server/api/app.ts";
import { openStore } from "../../src/store/open.ts";

const logger = { debug() {}, info() {}, warn() {}, error() {} };

/** A workspace's `run --once`, on a clock that stands at `at`. */
export async function runOnceIn({ dir }: { dir: string }, at?: string, sendAlerts = false) {
  const { signal } = new AbortController();
  const now = () => (at ? new Date(at) : new Date());
  const config = await loadConfig(join(dir, "config.yaml"));
  await runOnce({ config, logger, now, sendAlerts }, { stopping: signal, cancel: signal });
}

/** A workspace's API and its `run --once`, without the second that it takes to start the program. */
export async function inProcess({ dir }: { dir: string }) {
  const config = await loadConfig(join(dir, "config.yaml"));
  const store = await openStore(config);
  onTestFinished(() => store.close());
  const app = createApp({
    config,
    identify: identifyOverNetwork(config.http),
    db: () => store.db,
    now: () => new Date(),
  });
  return {
    db: store.db,
    api: async (path: string, init?: RequestInit) => {
      const response = await app.request(`/api/v1${path}`, init);
      return { code: response.status, ...(await response.json()) };
    },
    runOnce: (at?: string, sendAlerts = false) => runOnceIn({ dir }, at, sendAlerts),
  };
}
