import { randomUUID } from "node:crypto";
import type { Knex } from "knex";
import { decideChangeNotifications } from "../../alerting/contract-changes/decide.ts";
import type { Channels } from "../../alerting/notifications/routing.ts";
import { isStoreOutage } from "../../store/errors.ts";
import { enqueue } from "../../store/outbox/enqueue.ts";
import { loadSnapshot, saveSnapshot, listContractsToNotify } from "../../store/catalog/snapshots.ts";
import { lock } from "../../store/sql.ts";
import { type BackgroundTask, backgroundTask } from "../background-task.ts";
import type { DaemonContext } from "../context.ts";
import { parseReadable } from "../../store/catalog/contracts.ts";

/** Commits the notifications and the snapshot together under one lock, so that no replica or restart repeats one. */
async function enqueueForContract(
  trx: Knex.Transaction,
  id: string,
  channels: Channels,
  now: Date,
): Promise<number> {
  // Replicas of earlier releases take the lock by this name.
  await lock(trx, `notices ${id}`);
  const stored = await loadSnapshot(trx, id);
  const [before, after] = [parseReadable(stored.before), parseReadable(stored.after)];
  // A version that only a newer release can parse has not ended. That release's replicas will handle it.
  if (after.length < stored.after.length) return 0;
  const { notifications, ...state } = decideChangeNotifications(
    { before, after, notifiedKeys: stored.notifiedKeys, now },
    channels,
    randomUUID(),
  );
  await enqueue(trx, notifications, now);
  await saveSnapshot(trx, id, { ...stored, ...state });
  return notifications.length;
}

/** Enqueues the notifications that are due about deprecated and changed contracts, and returns how many. */
export async function enqueueChangeNotifications(
  db: Knex,
  channels: Channels,
  now: Date,
  stop?: AbortSignal,
): Promise<number> {
  let count = 0;
  const failures: unknown[] = [];
  for (const id of await listContractsToNotify(db, now)) {
    stop?.throwIfAborted();
    try {
      count += await db.transaction((trx) => enqueueForContract(trx, id, channels, now));
    } catch (error) {
      if (isStoreOutage(error)) throw error;
      // One contract's failure must not block the notifications of the others.
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
  return count;
}

// Edits wake the task, so this only bounds how late a reminder can be.
const PAUSE_MS = 30_000;

/** Enqueues the change notifications that are due. A failure is only logged, so that alerts are still delivered. */
export async function notifyOfChangesOnce({ db, config, logger, now }: DaemonContext): Promise<void> {
  await enqueueChangeNotifications(db, config, now()).catch((error: unknown) =>
    logger.error({ error }, "Notifying consumers of changes failed"),
  );
}

/** Wake it whenever contracts were loaded. */
export function startChangeNotifications(
  { db, config, logger, now }: DaemonContext,
  deliver: () => void,
): BackgroundTask {
  const options = { name: "Notifying consumers of changes", logger, pause: () => PAUSE_MS };
  const notifications = backgroundTask(options, async (stop) => {
    if ((await enqueueChangeNotifications(db, config, now(), stop)) > 0) deliver();
  });
  notifications.wake();
  return notifications;
}
