import type { Recipient } from "../../channels/notification.ts";
import { isSameRecipient } from "../../channels/recipients.ts";
import type { Instant } from "../../lib/time/units.ts";
import { affectedKey } from "../causes/affected.ts";
import { isSameTable } from "../causes/explain.ts";
import { amend, type IncidentChange } from "../incidents/change.ts";
import type { IncidentContext } from "../incidents/context.ts";
import { type Incident, type IncidentCheck, type Subscriber } from "../incidents/incident.ts";
import { affectedContacts, graceEnd } from "./consumers.ts";
import { isProgram, ownerRoute } from "./routing.ts";
import { isOwner, knowsCheck, notify, subscribe, subscriberAt, threadOf } from "./subscribers.ts";

type Role = NonNullable<Subscriber["downstream"]>["role"];

/**
 * Subscribes the owner and the consumers of each explained check to its root. Whoever is subscribed there already is
 * sent nothing, so each is notified once for all its tables.
 */
export function notifyDownstream(
  root: IncidentChange,
  dependent: Incident,
  context: IncidentContext,
): IncidentChange {
  const { contract, channels, now, upstream } = context;
  const explained = dependent.problems.filter(
    ({ cause, confirmedAt, passing, silenced, covered }) =>
      cause?.incidentId === root.incident.id && confirmedAt === now && !passing && !silenced && !covered,
  );
  if (explained.length === 0) return root;
  const owners = ownerRoute(contract, channels, new Date(now)).recipients;
  const hasOwnerHeard =
    !upstream?.undelivered.has(root.incident.id) && !root.pending.some(({ to }) => isOwner(to));
  let change = root;
  for (const problem of explained) {
    const isGraceOver = hasOwnerHeard && graceEnd(problem, context) <= now;
    const audiences: [Role, readonly Recipient[], boolean][] = [
      ["owner", owners, true],
      ["consumer", affectedContacts(problem, dependent, context), isGraceOver],
    ];
    for (const [role, recipients, isDue] of audiences) {
      for (const recipient of recipients.filter((each) => !isSubscribedTo(problem, dependent, each)))
        change = follow(change, { recipient, role, isDue }, dependent, problem);
    }
  }
  return change;
}

function isSubscribedTo({ check }: IncidentCheck, incident: Incident, recipient: Recipient): boolean {
  const subscriber = subscriberAt(incident, recipient);
  return subscriber !== undefined && knowsCheck(subscriber, check);
}

function follow(
  root: IncidentChange,
  { recipient, role, isDue }: { recipient: Recipient; role: Role; isDue: boolean },
  dependent: Incident,
  problem: IncidentCheck,
): IncidentChange {
  const key = affectedKey(dependent.id, problem.check);
  const subscriber = subscriberAt(root.incident, recipient);
  if (subscriber) {
    const { audience, downstream = { role: "consumer", checks: [] } } = subscriber;
    if (audience !== "consumer" || downstream.checks.includes(key)) return root;
    const checks = [...downstream.checks, key];
    return { ...subscribe(root, { ...subscriber, downstream: { ...downstream, checks } }), isEdited: true };
  }
  const { resolved, relieved = [] } = root.incident;
  const hasHeardEnd = resolved !== undefined && relieved.some((each) => isSameRecipient(each, recipient));
  // A consumer must learn that its data has gone bad since.
  const isNews = role === "consumer" && problem.since > (resolved?.at ?? Infinity);
  if (!isDue || (hasHeardEnd && !isNews)) return root;
  // The owner of a table downstream sees the root as a consumer does: with no samples, and no buttons.
  const to = { audience: "consumer", recipient, downstream: { role, checks: [key] } } as const;
  return notify(root, [{ to, reason: "opened" }]);
}

/**
 * Where a table's warning has turned into an error, the error goes on in the warning's thread. A program gets a new
 * one, since a pager would take a second alert in a thread for a repeat.
 */
export function shareThreads(changes: readonly IncidentChange[]): IncidentChange[] {
  const byId = new Map(changes.map((change) => [change.incident.id, change]));
  for (const { incident } of changes) {
    for (const subscriber of incident.listeners.filter(isOwner)) {
      const [warning, error] = [byId.get(incident.id), byId.get(incident.causedBy ?? "")];
      if (!warning || !error || !isSameTable(error.incident, incident) || incident.resolved) continue;
      const { recipient, shown } = subscriber;
      const opening = error.pending.find(
        ({ to, reason }) => reason === "opened" && isSameRecipient(to.recipient, recipient),
      );
      if (!opening || opening.to.shown || isProgram(recipient)) continue;
      const to = { ...opening.to, shown, thread: threadOf(incident, recipient) };
      const pending = error.pending.map((each) => (each === opening ? { ...each, to } : each));
      byId.set(error.incident.id, { ...subscribe(error, to), pending });
      const { listeners, relieved = [] } = warning.incident;
      const left = {
        listeners: listeners.filter((each) => each !== subscriber),
        relieved: [...relieved, recipient],
      };
      byId.set(incident.id, amend(warning, left));
    }
  }
  return [...byId.values()];
}

/**
 * Whether a person who follows a root has just been alerted of the same failure in another thread. The first
 * message is then only edited.
 */
export function hasMovedOn(
  subscriber: Subscriber,
  root: Incident,
  others: readonly Incident[],
  now: Instant,
): boolean {
  const { downstream, checks, recipient } = subscriber;
  if (!downstream || checks || isProgram(recipient)) return false;
  const stillFails = root.affected?.some(
    (entry) =>
      entry.ended?.at === now &&
      ["reclassified", "breached"].includes(entry.ended.how) &&
      downstream.checks.includes(affectedKey(entry.incidentId, entry.check)),
  );
  return (
    stillFails === true && others.some((other) => other.id !== root.id && subscriberAt(other, recipient))
  );
}
