import type { Audience, Notification, Recipient } from "../../channels/notification.ts";
import { keyOf } from "../../channels/recipients.ts";
import type { WeeklyDigestSettings } from "../../config/config.ts";
import { groupBy } from "../../lib/collections.ts";
import { lastSlot } from "../../lib/time/slots.ts";
import { DAY } from "../../lib/time/units.ts";
import { type Channels, isProgram, operatorRecipients } from "../notifications/routing.ts";
import { weeklyDigestMessage } from "./message.ts";
import type { ContractWeek } from "./week.ts";

/** The `reason` of its notifications. */
export const WEEKLY_DIGEST = "weeklyDigest";

// After a longer outage the digest would be old news, and the next one is near.
const MAX_DELAY = 2 * DAY;

/** When this week's digest fell due, unless that is too long ago to send it. */
export function digestDueAt(settings: WeeklyDigestSettings, now: Date): Date | undefined {
  return lastSlot(settings, new Date(now.getTime() - MAX_DELAY), now);
}

/** A digest must not page anybody, so webhooks get none. */
function readsDigests(recipient: Recipient): boolean {
  return !isProgram(recipient);
}

/** One digest for each recipient of an owner's alerts, of all its contracts, and one of everything for the operators. */
export function decideWeeklyDigests(
  weeks: readonly ContractWeek[],
  channels: Channels,
  { dueAt, now }: { readonly dueAt: Date; readonly now: Date },
): Notification[] {
  if (weeks.length === 0) return [];
  const digest = (audience: Audience, recipient: Recipient, own: readonly ContractWeek[]): Notification => ({
    thread: `weekly digest ${audience} ${dueAt.toISOString()}`,
    incidentId: null,
    audience,
    recipient,
    reason: WEEKLY_DIGEST,
    message: weeklyDigestMessage(own, audience, now.getTime()),
  });
  const owned = weeks.flatMap((week) => {
    const recipients = week.route?.audience === "owner" ? week.route.recipients : [];
    return recipients.filter(readsDigests).map((recipient) => ({ recipient, week }));
  });
  const byRecipient = groupBy(owned, ({ recipient }) => keyOf(recipient).toLowerCase());
  const toOwners = [...byRecipient.values()].flatMap((entries) => {
    const own = entries.map(({ week }) => week);
    return entries[0] ? [digest("owner", entries[0].recipient, own)] : [];
  });
  const operators = operatorRecipients(channels, readsDigests);
  return [...toOwners, ...operators.map((recipient) => digest("operator", recipient, weeks))];
}
