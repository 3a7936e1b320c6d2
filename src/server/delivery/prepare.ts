import type { LaneLease } from "../../store/outbox/lanes.ts";
import { beginAttempt, type Root, findRoot, listMessageItems } from "../../store/outbox/queue.ts";
import { markSkipped } from "../../store/outbox/settle.ts";
import { digestMessage } from "../../alerting/notifications/digest.ts";
import type { Message } from "../../channels/notification.ts";
import type { Delivery } from "../../channels/notifier.ts";
import type { DispatchContext } from "./context.ts";
import type { DeliveryBatch } from "./batch.ts";

export interface PreparedDelivery {
  /** The rows of the outbox that it settles. */
  readonly ids: readonly string[];
  readonly root: Root | undefined;
  readonly delivery: Omit<Delivery, "signal">;
}

/** Records an attempt at a batch and makes its message. Gives nothing where there is nothing left to send. */
export async function prepare(
  context: DispatchContext,
  lease: LaneLease,
  batch: DeliveryBatch,
): Promise<PreparedDelivery | undefined> {
  const { db } = context;
  const { isEdit } = batch.first;
  const threads = batch.heads.map((head) => head.thread);
  const root = await findRoot(db, lease.recipient, threads);
  if (isEdit && !root) {
    await markSkipped(db, [batch.first.id]);
    return undefined;
  }
  // A digest is written anew from all of its items, which serves every edit that waits on it.
  const items = isEdit && root ? await listMessageItems(db, root) : [];
  const ids = [
    ...new Set([...batch.heads.map((head) => head.id), ...items.flatMap((item) => item.pendingEditId ?? [])]),
  ];
  const entries = await beginAttempt(db, lease, ids, batch.id);
  if (!entries[0]) return undefined;
  const { attempts, ...notification } = entries[0];
  const messages = (isEdit ? items : entries).map((item) => item.message);
  const isDigest = messages.length > 1;
  const incidentId = isDigest ? null : notification.incidentId;
  const message = isDigest ? digestMessage(messages) : (messages[0] ?? notification.message);
  const delivery = {
    ...notification,
    incidentId,
    message: { ...message, link: linkTo(context.config.http.publicUrl, incidentId) },
    id: batch.id,
    recipient: lease.recipient,
    isDigest,
    isEdit,
    root: root?.receipt,
    uncertain: batch.uncertain,
    attempt: attempts,
    now: context.now(),
  };
  return { ids, root, delivery };
}

function linkTo(publicUrl: string | undefined, incidentId: string | null): Message["link"] {
  if (publicUrl === undefined) return undefined;
  const [label, path] =
    incidentId === null ? ["Open the status page", ""] : ["Open the incident", `incidents/${incidentId}`];
  return { label, url: new URL(`${publicUrl}/${path}`).href };
}
