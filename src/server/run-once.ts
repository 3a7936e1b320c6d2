import { stillAffected } from "../alerting/causes/affected.ts";
import { isSameTarget } from "../alerting/incidents/incident.ts";
import { createDispatcher, type Dispatcher } from "./delivery/dispatcher.ts";
import { UserError } from "../lib/errors.ts";
import { type Progress, withProgress } from "../lib/progress.ts";
import { countOf, listOf } from "../lib/text/format.ts";
import { loadLineage } from "../store/catalog/lineage.ts";
import { allTargets, type StoredTarget } from "../store/catalog/targets.ts";
import { listUndeliveredRoots } from "../store/incidents/upstream.ts";
import { openStore } from "../store/open.ts";
import { explainWriteFailure } from "../store/errors.ts";
import { clearWriteFailure } from "../store/writable.ts";
import type { DaemonSettings } from "./context.ts";
import { discoverDueReaders } from "./services/discover-readers.ts";
import { startHeartbeat } from "./services/heartbeat.ts";
import { pruneHistory } from "./services/retention.ts";
import { notifyOfChangesOnce } from "./services/change-notifications.ts";
import { enqueueWeeklyDigests } from "./services/weekly-digest.ts";
import { openRunner, type Runner } from "./scheduler/runner.ts";
import { runTarget } from "./scheduler/run-target.ts";
import { upstreamFirst } from "./scheduler/upstream-runs.ts";
import { type Shutdown, Teardown } from "./shutdown.ts";

/** Runs and records every check of every monitored contract, and tries each pending notification. It uses no queue. */
export async function runOnce(settings: DaemonSettings, shutdown: Shutdown): Promise<void> {
  const { config, logger } = settings;
  const teardown = new Teardown();
  try {
    const store = await openStore(config);
    teardown.add(() => store.close());
    const runner = await openRunner(settings, store, teardown);
    const { files } = await runner.contractSync.loadOnce();
    const targets = (await allTargets(store.db)).filter(({ warehouse }) => config.warehouses.has(warehouse));
    // First, so that these runs' incidents can name the readers.
    await discoverDueReaders(runner, shutdown.cancel);
    const dispatcher = settings.sendAlerts ? teardown.keep(createDispatcher(runner)) : undefined;
    const run = (some: readonly StoredTarget[]): Promise<number> =>
      withProgress("Checking", (progress) => runAll(runner, some, shutdown, teardown, dispatcher, progress));
    let unrecorded = await run(targets);
    if (dispatcher) {
      await notifyOfChangesOnce(runner);
      // A failure is only logged, so that alerts are still delivered.
      await enqueueWeeklyDigests(runner).catch((error: unknown) =>
        logger.error({ error }, "Writing the weekly digests failed"),
      );
      await dispatcher.deliverOnce();
      // A root whose alert has just failed mutes nothing, and there is no recheck to notice that.
      const affected = (await listUndeliveredRoots(store.db, runner.now())).flatMap(stillAffected);
      const muted = targets.filter((each) => affected.some(({ target }) => isSameTarget(target, each)));
      if (muted.length > 0) {
        unrecorded += await run(muted);
        await dispatcher.deliverOnce();
      }
    }
    // No daemon may be running to take back what one has noted.
    if (unrecorded === 0) await clearWriteFailure(store.db);
    if (unrecorded > 0)
      throw new UserError(`${countOf(unrecorded, "run")} could not be made. See the log above.`);
    if (files === 0 && targets.length === 0) {
      throw new UserError(
        `No contract is in ${listOf(config.contracts.map(({ path }) => path))}. Check "contracts".`,
      );
    }
    await pruneHistory(runner);
  } catch (error) {
    const failure = explainWriteFailure(error);
    throw failure === undefined ? error : new UserError(failure);
  } finally {
    await teardown.run(logger);
  }
}

/** Returns the number of targets whose run was not recorded. */
async function runAll(
  runner: Runner,
  targets: readonly StoredTarget[],
  { stopping, cancel }: Shutdown,
  teardown: Teardown,
  dispatcher: Dispatcher | undefined,
  progress: Progress,
): Promise<number> {
  const heartbeat = teardown.keep(startHeartbeat(runner));
  const upstreamSince = runner.now();
  let left = targets.length;
  let done = 0;
  progress(done, targets.length);

  async function work(queue: StoredTarget[]): Promise<void> {
    for (let target = queue.shift(); target && !stopping.aborted; target = queue.shift()) {
      try {
        const task = { target, trigger: "once", scheduledFor: runner.now(), signal: cancel } as const;
        const record = await runTarget(runner, {
          ...task,
          upstreamSince,
          selectChecks: ({ checks }) => checks,
        });
        if (record) heartbeat.onRun(record);
        left -= 1;
        // Its alerts don't wait for a slow diagnosis.
        if (record?.diagnosing) await Promise.all([record.diagnosing, dispatcher?.deliverOnce()]);
      } catch (error) {
        runner.logger.error(
          { contract: target.contractId, server: target.server, error },
          "A run was not recorded",
        );
      }
      progress(++done, targets.length);
    }
  }

  for (const wave of upstreamFirst(targets, await loadLineage(runner.db))) {
    const workers = [...runner.config.warehouses].flatMap(([name, { concurrency }]) => {
      const queue = wave.filter(({ warehouse }) => warehouse === name);
      return Array.from({ length: concurrency }, () => work(queue));
    });
    await Promise.all(workers);
  }
  return left;
}
