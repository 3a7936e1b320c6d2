import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { identifyOverNetwork } from "./api/access.ts";
import { createApp } from "./api/app.ts";
import { listen, listenerOf } from "./api/listen.ts";
import { createLocalApp } from "./api/local-app.ts";
import { createPage } from "./ui/app.tsx";
import { rewindCursors } from "../store/catalog/targets.ts";
import { explainWriteFailure, isStoreOutage } from "../store/errors.ts";
import { openStore, type Store } from "../store/open.ts";
import { startAlerting } from "./delivery/start.ts";
import { backgroundTask } from "./background-task.ts";
import type { DaemonSettings } from "./context.ts";
import { discoverDueReaders } from "./services/discover-readers.ts";
import { startHeartbeat } from "./services/heartbeat.ts";
import { pruneHistory } from "./services/retention.ts";
import { RunMetrics } from "./api/metrics.ts";
import { startChangeNotifications } from "./services/change-notifications.ts";
import { startWeeklyDigests } from "./services/weekly-digest.ts";
import { openRunner, type Runner } from "./scheduler/runner.ts";
import { probeRoutes } from "./api/probes.ts";
import type { FindOutline } from "./queries/consumer-status.ts";
import { RunQueue } from "./scheduler/queue/run-queue.ts";
import { startScheduler } from "./scheduler/scheduler.ts";
import { type Shutdown, Teardown } from "./shutdown.ts";
import { StoreMonitor } from "./store-monitor.ts";
import { MINUTE } from "../lib/time/units.ts";

interface Daemon extends DaemonSettings, Shutdown {
  readonly teardown: Teardown;
  readonly metrics: RunMetrics;
  readonly storeMonitor: StoreMonitor;
}

/** Work that begins once the daemon is ready, and must end when it stops. */
export type SideTask = (runner: Runner, stopping: AbortSignal) => Promise<void>;

const PRUNE_INTERVAL_MS = 10 * MINUTE;
const DISCOVERY_POLL_MS = 5 * MINUTE;
const STORE_RETRY_MS = 2000;

/** Runs the daemon until it is stopped. The probes start first and stop last, whatever state the store is in. */
export async function serve(
  settings: DaemonSettings,
  shutdown: Shutdown,
  alongside?: SideTask,
): Promise<void> {
  const { config, logger, now } = settings;
  const { stopping } = shutdown;
  const [teardown, metrics] = [new Teardown(), new RunMetrics(config.warehouses.keys())];
  const storeMonitor = new StoreMonitor(settings);
  const daemon: Daemon = { ...settings, ...shutdown, teardown, metrics, storeMonitor };
  let store: Store | undefined;
  let working: Awaited<ReturnType<typeof startWork>> | undefined;
  const open = probeRoutes({ metrics, stopping, storeMonitor, working: () => working });
  const findOutline: FindOutline = (text) => working?.context.contractSync.findOutline(text);
  const drained = new AbortController();
  const db = (): Store["db"] | undefined => store?.db;
  const service = { config, db, now, open, stopping: drained.signal, findOutline };
  const app = createApp({ ...service, identify: identifyOverNetwork(config.http), page: createPage });
  try {
    const { url } = teardown.keep(await listen(app, config.http));
    // Added first, so that the store closes after its monitor has stopped.
    teardown.add(async () => store?.close());
    teardown.keep(storeMonitor).start();
    // Requests that wait are answered after the last run has ended, and while the store is still open.
    teardown.add(async () => drained.abort());
    store = await retryWhileStoreIsDown(daemon, () => openStore(config));
    storeMonitor.onOpen(store);
    store.embedded?.serve(listenerOf(createLocalApp(service)));
    const started = await startWork(daemon, store);
    working = started;
    logger.info({ url }, "Ready");
    await alongside?.(started.context, stopping).catch((error: unknown) => {
      if (!stopping.aborted) logger.warn({ error }, "A side task failed");
    });
    if (!stopping.aborted) await once(stopping, "abort");
  } catch (error) {
    if (!stopping.aborted) throw error;
  } finally {
    await teardown.run(logger);
  }
  logger.info({}, "Stopped");
}

async function startWork(daemon: Daemon, store: Store): Promise<{ context: Runner; queue: RunQueue }> {
  const { teardown, logger, metrics } = daemon;
  const runner = await retryWhileStoreIsDown(daemon, () => openRunner(daemon, store, teardown));
  const queue = teardown.keep(new RunQueue(runner));
  await retryWhileStoreIsDown(daemon, async () => {
    await queue.start();
    await rewindCursors(store.db, daemon.now());
    await runner.contractSync.load(daemon.stopping);
  });
  const deliver = daemon.sendAlerts ? startAlerting(runner, teardown) : undefined;
  const notifications = deliver && teardown.keep(startChangeNotifications(runner, deliver));
  if (deliver) teardown.keep(startWeeklyDigests(runner, deliver)).wake();
  const heartbeat = teardown.keep(startHeartbeat(daemon));
  const scheduler = startScheduler(runner, {
    queue,
    cancel: daemon.cancel,
    onFailed: (warehouse) => metrics.onFailure(warehouse),
    onRecorded(record) {
      deliver?.();
      metrics.onRun(record);
      heartbeat.onRun(record);
    },
  });
  const options = { name: "Pruning the history", logger, pause: () => PRUNE_INTERVAL_MS };
  const pruning = backgroundTask(options, (stop) => pruneHistory(runner, stop));
  teardown.add(async () => {
    await Promise.all([scheduler.stop(), pruning.stop()]);
  });
  pruning.wake();
  const discovery = { name: "Discovering readers", logger, pause: () => DISCOVERY_POLL_MS };
  teardown.keep(backgroundTask(discovery, (stop) => discoverDueReaders(runner, stop))).wake();
  runner.contractSync.watch(() => {
    scheduler.wake();
    notifications?.wake();
    deliver?.();
  });
  return { context: runner, queue };
}

/** Waits while the store is down or takes no writes. To exit would only put the process in a restart loop. */
async function retryWhileStoreIsDown<T>(
  { logger, stopping, storeMonitor }: Daemon,
  step: () => Promise<T>,
): Promise<T> {
  for (let attempt = 0; ; attempt += 1) {
    try {
      return await step();
    } catch (error) {
      if (!isStoreOutage(error) && explainWriteFailure(error) === undefined) throw error;
      storeMonitor.onOpenFailure(error);
      if (attempt % 30 === 0) logger.error({ error }, "Waiting for the store");
      await sleep(STORE_RETRY_MS, undefined, { signal: stopping });
    }
  }
}
