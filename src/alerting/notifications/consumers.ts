import type { Recipient } from "../../channels/notification.ts";
import { distinct, isSameRecipient } from "../../channels/recipients.ts";
import { amend, type IncidentChange, type PendingNotification } from "../incidents/change.ts";
import { type Incident, mayAlert, isSerious, type IncidentCheck } from "../incidents/incident.ts";
import { contactRecipients, isProgram } from "./routing.ts";
import type { IncidentContext } from "../incidents/context.ts";
import { clamp, HOUR, type Instant, SECOND } from "../../lib/time/units.ts";
import { notify, subscribe, subscriberAt } from "./subscribers.ts";

/** Whether consumers are waiting for a notification to the owner to be delivered, or to fail. */
export function awaitsDelivery(incident: Incident): boolean {
  return (
    isSerious(incident) &&
    incident.problems.some(({ owner, consumers }) => owner?.settled === false && consumers.length > 0)
  );
}

/** Must run before the owner is notified again, because `settled` covers only earlier notifications. */
export function noteDelivery(change: IncidentChange, { settled }: IncidentContext): IncidentChange {
  if (!settled.has(change.incident.id)) return change;
  const problems = change.incident.problems.map((failure) =>
    failure.owner ? { ...failure, owner: { ...failure.owner, settled: true } } : failure,
  );
  return amend(change, { problems });
}

/** Notifies each consumer of the failing checks that affect it, once the owner's grace period is over. */
export function notifyConsumers(change: IncidentChange, context: IncidentContext): IncidentChange {
  const { incident } = change;
  const { now } = context;
  const due = incident.problems
    .filter(
      (failure) => mayAlert(failure, now) && hasOwnerHeard(failure) && graceEnd(failure, context) <= now,
    )
    .map((failure) => ({ check: failure.check, unnotified: unnotifiedContacts(failure, incident, context) }));

  const pending = distinct(due.flatMap(({ unnotified }) => unnotified)).map(
    (recipient): PendingNotification => {
      const checks = due
        .filter(({ unnotified }) => unnotified.some((other) => isSameRecipient(other, recipient)))
        .map(({ check }) => check);
      const subscriber = subscriberAt(incident, recipient);
      if (!subscriber) return { to: { audience: "consumer", recipient, checks }, reason: "opened" };
      return {
        to: { ...subscriber, checks: [...(subscriber.checks ?? []), ...checks] },
        reason: "joined",
        checks,
      };
    },
  );
  // A recipient that follows this incident for a table downstream knows of the fault already. The exception is a program
  // that follows it as that table's owner: that message paged nobody, so it has yet to learn that its data is bad.
  const follows = ({ to }: PendingNotification): boolean => {
    const subscriber = subscriberAt(incident, to.recipient);
    if (!subscriber?.downstream || subscriber.checks) return false;
    return subscriber.downstream.role === "consumer" || !isProgram(to.recipient);
  };
  return notify(
    subscribe(change, ...pending.filter(follows).map(({ to }) => to)),
    pending.filter((each) => !follows(each)),
  );
}

/** The owner of a failure that a root has explained was notified through that root. */
function hasOwnerHeard({ owner, explainedAt }: IncidentCheck): boolean {
  return owner !== undefined && (owner.settled || (explainedAt ?? Infinity) < owner.toldAt);
}

/** When to recheck a failing check, for the consumers who have not been notified of it. */
export function consumersTime(
  failure: IncidentCheck,
  incident: Incident,
  context: IncidentContext,
): Instant | undefined {
  const { owner, triedAt } = failure;
  if (!owner || unnotifiedContacts(failure, incident, context).length === 0) return undefined;
  const due = graceEnd(failure, context);
  if (owner.settled || triedAt < due) return due;
  return triedAt + clamp(triedAt - due, 5 * SECOND, HOUR);
}

export function graceEnd({ owner, explainedAt }: IncidentCheck, { contract }: IncidentContext): Instant {
  const toldAt = Math.min(owner?.toldAt ?? Infinity, explainedAt ?? Infinity);
  return toldAt + contract.settings.notifyConsumersAfter * SECOND;
}

/** The contacts of the consumers who are to be notified of a failure. */
export function affectedContacts(
  failure: IncidentCheck,
  incident: Incident,
  { contract, channels }: IncidentContext,
): Recipient[] {
  if (!isSerious(incident)) return [];
  const contacts = contract.settings.consumers
    .filter(({ name }) => failure.consumers.includes(name))
    .flatMap((consumer) => consumer.contacts);
  return contactRecipients(contacts, channels);
}

/** A contact that is subscribed as the owner, or by escalation, already sees the whole incident. */
function unnotifiedContacts(
  failure: IncidentCheck,
  incident: Incident,
  context: IncidentContext,
): Recipient[] {
  return affectedContacts(failure, incident, context).filter((recipient) => {
    const subscriber = subscriberAt(incident, recipient);
    return !subscriber || (subscriber.audience === "consumer" && !subscriber.checks?.includes(failure.check));
  });
}
