import { groupBy } from "../../lib/collections.ts";
import { DAY, HOUR } from "../../lib/time/units.ts";
import { allTargets, lockTarget } from "../../store/catalog/targets.ts";
import {
  claimDiscovery,
  listTargetReaders,
  pruneReaders,
  replaceTargetReaders,
  scheduleDiscovery,
  type StoredReaders,
} from "../../store/readers.ts";
import {
  DEFAULT_LOOK_BACK_MS,
  findReaders,
  type ReaderJob,
  type TableReaders,
} from "../../tools/readers/find-readers.ts";
import { dailyBudget } from "../scheduler/daily-budget.ts";
import type { Runner } from "../scheduler/runner.ts";

/** What a discovery's queries are charged to in the budget, in place of a contract's id. */
const SPENDER = "(readers)";

/** After these a discovery is tried again in an hour. Any other failure would only be paid for again. */
const OUTAGES: readonly TableReaders["failure"][] = ["unreachable", "transient", "credentials"];

/** Finds and stores the readers on each warehouse with `discoverReaders` whose day is up. */
export async function discoverDueReaders(runner: Runner, signal?: AbortSignal): Promise<void> {
  const { config, db, logger } = runner;
  await pruneReaders(db, new Date(runner.now().getTime() - DEFAULT_LOOK_BACK_MS));
  for (const [warehouse, { discoverReaders }] of config.warehouses) {
    if (!discoverReaders) continue;
    const now = runner.now();
    const after = (ms: number): Date => new Date(now.getTime() + ms);
    if (!(await claimDiscovery(db, warehouse, { now, retryAt: after(HOUR), latest: after(DAY + HOUR) })))
      continue;
    try {
      const found = await discover(runner, warehouse, now, signal);
      const isDone = found.length > 0 && !found.some(({ failure }) => OUTAGES.includes(failure));
      if (isDone) await scheduleDiscovery(db, warehouse, after(DAY));
    } catch (error) {
      signal?.throwIfAborted();
      logger.error({ warehouse, error }, "Readers could not be discovered, which is tried again in an hour");
    }
  }
}

async function discover(
  runner: Runner,
  warehouse: string,
  now: Date,
  signal: AbortSignal | undefined,
): Promise<TableReaders[]> {
  const { config, db, logger } = runner;
  const found = await findReaders(await loadJobs(runner, warehouse), {
    warehouseOf: (name) => runner.warehouses.get(name),
    budgetOf: (name) =>
      dailyBudget(db, config.warehouses.get(name)?.budget, { warehouse: name, contractId: SPENDER, at: now }),
    redact: config.redact,
    since: new Date(now.getTime() - DEFAULT_LOOK_BACK_MS),
    signal,
  });
  for (const tables of groupBy(found, ({ contract, major, server }) =>
    JSON.stringify([contract, major, server]),
  ).values())
    await saveReaders(runner, tables, now);
  const readers = found.reduce((count, table) => count + table.readers.length, 0);
  logger.info({ warehouse, tables: found.length, readers }, "Discovered readers");
  for (const reason of new Set(
    found.flatMap(({ failure, log, gaps }) => (failure || log === null ? gaps.slice(-1) : [])),
  ))
    logger.warn({ warehouse, reason }, "Not all readers could be discovered");
  return found;
}

async function loadJobs({ db, contractSync }: Runner, warehouse: string): Promise<ReaderJob[]> {
  const jobs: ReaderJob[] = [];
  for (const target of (await allTargets(db)).filter((each) => each.warehouse === warehouse)) {
    // A contract that can't be read fails in its run too, where that is reported.
    const monitored = await contractSync.loadContract(target).catch(() => undefined);
    const placement = monitored?.targets.find(({ server }) => server.name === target.server);
    if (monitored && placement) jobs.push({ ...placement, contract: monitored.contract });
  }
  return jobs;
}

/** The tables are those of one target. */
async function saveReaders({ db }: Runner, tables: readonly TableReaders[], now: Date): Promise<void> {
  const [first] = tables;
  if (!first) return;
  const target = { contractId: first.contract, major: first.major, server: first.server };
  await db.transaction(async (trx) => {
    if (!(await lockTarget(trx, target))) return;
    const stored = await listTargetReaders(trx, target);
    const merged = tables.map((table) =>
      withEarlierReaders(
        table,
        stored.find(({ object }) => object === table.object),
        now,
      ),
    );
    await replaceTargetReaders(trx, target, merged);
  });
}

/**
 * A log may be reset, or evict a rare reader, so a role that is missing from it is kept for as long as a log is read
 * back. A view is gone once the catalog says so.
 */
function withEarlierReaders(
  found: TableReaders,
  earlier: StoredReaders | undefined,
  now: Date,
): StoredReaders {
  const isFound = new Set(found.readers.map(({ kind, name }) => `${kind} ${name}`));
  const kept = (earlier?.readers ?? []).filter(
    ({ kind, name, seenAt, lastReadAt }) =>
      !isFound.has(`${kind} ${name}`) &&
      (kind !== "view" || found.failure !== undefined) &&
      now.getTime() - Date.parse(lastReadAt ?? seenAt) < DEFAULT_LOOK_BACK_MS,
  );
  const seenAt = now.toISOString();
  return {
    ...found,
    discoveredAt: seenAt,
    readers: [...found.readers.map((reader) => ({ ...reader, seenAt })), ...kept],
  };
}
