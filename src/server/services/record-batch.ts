import type { Knex } from "knex";
import {
  batchNotifications,
  type GatedBatch,
  outcomeResult,
} from "../../alerting/notifications/gated-batch.ts";
import { maintenanceSilences } from "../../alerting/incidents/maintenance.ts";
import { contractsOf } from "../../alerting/incidents/silence.ts";
import type { Channels } from "../../alerting/notifications/routing.ts";
import { insertBatchRun } from "../../store/history/record-batch.ts";
import { listSilences } from "../../store/incidents/silences.ts";
import { enqueue, wasEnqueued } from "../../store/outbox/enqueue.ts";
import { lock } from "../../store/sql.ts";
import { HOUR } from "../../lib/time/units.ts";

/** A retried job finds the same violations, so its alert is deduplicated for this long. */
const RETRY_WINDOW = HOUR;

async function isSilenced(db: Knex, { contract, report }: GatedBatch, now: Date): Promise<boolean> {
  return [...(await listSilences(db, now)), ...maintenanceSilences(contract, now.getTime())].some(
    (silence) =>
      contractsOf(silence).includes(contract.id) &&
      (silence.object ?? report.object) === report.object &&
      (silence.server ?? silence.incidentId) === null &&
      silence.startsAt <= now.getTime(),
  );
}

async function isRetry(trx: Knex.Transaction, thread: string, now: Date): Promise<boolean> {
  await lock(trx, thread);
  return wasEnqueued(trx, thread, new Date(now.getTime() - RETRY_WINDOW), now);
}

/** Commits a batch's results together with its owner's notifications. */
export function recordBatch(
  db: Knex,
  batch: GatedBatch & { readonly startedAt: Date },
  channels: Channels,
  now: Date,
): Promise<void> {
  const results = [outcomeResult(batch), ...batch.report.results];
  const notifications = batchNotifications(batch, channels, now);
  return db.transaction(async (trx) => {
    await insertBatchRun(trx, batch.contract, results, { startedAt: batch.startedAt, finishedAt: now });
    const [first] = notifications;
    if (first && !(await isSilenced(trx, batch, now)) && !(await isRetry(trx, first.thread, now)))
      await enqueue(trx, notifications, now);
  });
}
