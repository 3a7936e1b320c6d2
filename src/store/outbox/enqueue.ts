import type { Knex } from "knex";
import type { Audience, Message, Notification, Recipient } from "../../channels/notification.ts";
import { channelOf } from "../../channels/registry.ts";
import { selectRows, indexable, toJson } from "../sql.ts";

// Two columns keep older names: `notice_id` is a notification's id, and `parcel_id` that of the batch that carries it.

/** Puts notifications in the outbox, in their order. Call it in the transaction of the change that they announce. */
export async function enqueue(trx: Knex, notifications: readonly Notification[], now: Date): Promise<void> {
  if (notifications.length === 0) return;
  await selectRows(
    trx,
    `INSERT INTO contractd.outbox (thread, incident_id, audience, channel, address, reason, message, created_at)
     SELECT n->>'thread', n->>'incidentId', n->>'audience', n->'recipient'->>'channel',
            n->'recipient'->>'address', n->>'reason', n->'message', CAST(:now AS timestamptz)
     FROM jsonb_array_elements(CAST(CAST(:notifications AS text) AS jsonb)) WITH ORDINALITY AS given (n, position)
     ORDER BY position`,
    { notifications: toJson(notifications.map(withIndexableKeys)), now },
  );
}

/** No service has an address that long. Its delivery fails, and the operators are told as of any wrong address. */
function withIndexableKeys({ thread, recipient, ...rest }: Notification): Notification {
  return {
    ...rest,
    thread: indexable(thread),
    recipient: { ...recipient, address: indexable(recipient.address) },
  };
}

/**
 * Has a recipient's first message in a thread edited to show `message`, which notifies nobody. Only the
 * latest revision is kept. On a channel that can't edit it does nothing.
 */
export async function revise(
  trx: Knex,
  thread: string,
  message: Message,
  now: Date,
  { channel, address }: Recipient,
  incidentId: string | null = null,
): Promise<void> {
  if (!channelOf({ channel }).traits.editable) return;
  await selectRows(
    trx,
    `WITH replaced AS (
       -- An edit that a dispatcher has locked stays, and is superseded: waiting for it could deadlock.
       DELETE FROM contractd.outbox WHERE notice_id IN (
         SELECT notice_id FROM contractd.outbox
         WHERE thread = :thread AND channel = :channel AND address = :address AND is_edit
         FOR UPDATE SKIP LOCKED
       )
     )
     INSERT INTO contractd.outbox (thread, incident_id, audience, channel, address, reason, message, is_edit, created_at)
     SELECT thread, coalesce(:incidentId, incident_id), audience, channel, address, 'revised',
            CAST(CAST(:message AS text) AS jsonb), true, CAST(:now AS timestamptz)
     FROM contractd.outbox
     WHERE thread = :thread AND channel = :channel AND address = :address AND NOT is_edit
       AND state IN ('pending', 'held', 'sent')
     ORDER BY notice_id LIMIT 1`,
    {
      thread: indexable(thread),
      channel,
      address: indexable(address),
      message: toJson(message),
      now,
      incidentId,
    },
  );
}

/**
 * Whether to stop waiting for this audience to be notified: a recipient of its latest notification has had the whole
 * thread, or nothing is pending. So mail that arrived counts while a chat is down, and a revoked token counts as a
 * failure although its notifications are kept.
 */
export async function hasSettled(trx: Knex, thread: string, audience: Audience): Promise<boolean> {
  const recipients = await selectRows<{ notified: boolean; waiting: boolean }>(
    trx,
    `SELECT bool_and(state = 'sent') AND max(created_at) = max(max(created_at)) OVER () AS notified,
            bool_or(state = 'pending') AND NOT bool_or(state = 'held') AS waiting
     FROM contractd.outbox
     WHERE thread = :thread AND audience = :audience AND NOT is_edit
     GROUP BY channel, address`,
    { thread: indexable(thread), audience },
  );
  return recipients.some(({ notified }) => notified) || !recipients.some(({ waiting }) => waiting);
}

/** Whether the thread got a notification between two instants that has not failed for good. */
export async function wasEnqueued(db: Knex, thread: string, from: Date, to: Date): Promise<boolean> {
  const enqueued = db("outbox")
    .where({ thread })
    .whereNot({ state: "failed" })
    .whereBetween("created_at", [from, to]);
  return (await enqueued.first("notice_id")) !== undefined;
}
