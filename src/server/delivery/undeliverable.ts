import { operatorRecipients } from "../../alerting/notifications/routing.ts";
import { countOf, listOf } from "../../lib/text/format.ts";
import { HOUR } from "../../lib/time/units.ts";
import { enqueue } from "../../store/outbox/enqueue.ts";
import { takeUnreported, type Undelivered } from "../../store/outbox/faults.ts";
import { itemOf } from "../../alerting/notifications/digest.ts";
import type { Message, Notification, Recipient } from "../../channels/notification.ts";
import { contactOf, keyOf, serviceOf } from "../../channels/recipients.ts";
import type { DispatchContext } from "./context.ts";
import { groupBy } from "../../lib/collections.ts";

/** The reason of a notification that reports others as undeliverable. */
export const UNDELIVERABLE = "undeliverable";

const MIN_REPORT_INTERVAL = HOUR;

/**
 * Notifies the operators of the alerts that could not be delivered: one message for each fault, and at most
 * one an hour, which lists what has failed since the last. Gives the number of notifications that it added.
 */
export function reportUndeliverable({ db, config, now: clock }: DispatchContext): Promise<number> {
  const now = clock();
  return db.transaction(async (trx) => {
    const undelivered = await takeUnreported(trx, new Date(now.getTime() - MIN_REPORT_INTERVAL), now);
    const notifications = [...groupBy(undelivered, ({ fault }) => fault)].flatMap(([fault, own]) => {
      const message = reportOf(own);
      const thread = `${UNDELIVERABLE}:${fault}:${now.toISOString()}`;
      const isUnaffected = (each: Recipient): boolean => keyOf(each) !== fault && serviceOf(each) !== fault;
      return operatorRecipients(config, isUnaffected).map((recipient): Notification => ({
        thread,
        incidentId: null,
        audience: "operator",
        recipient,
        reason: UNDELIVERABLE,
        message,
      }));
    });
    await enqueue(trx, notifications, now);
    return notifications.length;
  });
}

function reportOf(undelivered: readonly Undelivered[]): Message {
  const addresses = [...new Set(undelivered.map(({ recipient }) => contactOf(recipient)))];
  const reasons = [...new Set(undelivered.map(({ error }) => error))].slice(0, 3);
  const summary = undelivered.some(({ held }) => held)
    ? "Undelivered alerts are kept for a week, and go out once this is fixed."
    : "These alerts will not be sent again, so please pass them on.";
  return {
    state: "open",
    severity: "error",
    title: `${countOf(undelivered.length, "alert")} could not be delivered to ${listOf(addresses, 2)}`,
    summary,
    facts: reasons.map((text) => ({ label: "Reason", text })),
    findings: undelivered.map(({ message }) => itemOf(message)),
    mentions: [],
    actionable: false,
  };
}
