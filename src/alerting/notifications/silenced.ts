import type { Audience, Message, Notification, Recipient } from "../../channels/notification.ts";
import { isSameRecipient, keyOf } from "../../channels/recipients.ts";
import { channelOf } from "../../channels/registry.ts";
import type { Contract } from "../../contract/model.ts";
import { ownersOf } from "../../contract/owners.ts";
import { groupBy } from "../../lib/collections.ts";
import { countOf, listOf } from "../../lib/text/format.ts";
import { DAY } from "../../lib/time/units.ts";
import type { Incident } from "../incidents/incident.ts";
import type { Silence } from "../incidents/silence.ts";
import { factsOf, periodOf } from "../messages/phrases.ts";
import { type Channels, isProgram, ownerRoute } from "./routing.ts";
import { followedBy, subscriberAt } from "./subscribers.ts";

export interface NewSilence {
  readonly silence: Silence;
  /** The name, email address and groups of whoever set it. */
  readonly names: readonly string[];
  /** Whether a token or a person who has signed in set it, and not a command or the alert's own button. */
  readonly isSignedIn: boolean;
  readonly contracts: readonly Contract[];
  /** The open incidents that it covers. */
  readonly incidents: readonly Incident[];
}

/** One reason to notify a recipient. */
interface Interest {
  readonly audience: Audience;
  readonly recipient: Recipient;
  /** The name of a silenced contract. */
  readonly contract: string;
  /** The recipient's own table, where that is not silenced but fails because of the contract. */
  readonly folded?: string;
}

/** Notifies the owners of a silence that someone else has set: one message for each recipient, however wide it is. */
export function silenceNotifications(set: NewSilence, channels: Channels, now: Date): Notification[] {
  const owners = ownerInterests(set, channels, now);
  const followers = followerInterests(set).filter(
    ({ recipient }) => !owners.some((owner) => isSameRecipient(owner.recipient, recipient)),
  );
  const people = [...owners, ...followers].filter(({ recipient }) => !isProgram(recipient));
  const byRecipient = groupBy(people, ({ recipient }) => keyOf(recipient));
  return [...byRecipient.values()].flatMap((own) =>
    own.slice(0, 1).map(({ audience, recipient }) => ({
      thread: `silence:${set.silence.id}`,
      incidentId: null,
      audience,
      recipient,
      reason: "silenced",
      message: messageOf(set.silence, own),
    })),
  );
}

function ownerInterests(
  { silence, names, isSignedIn, contracts, incidents }: NewSilence,
  channels: Channels,
  now: Date,
): Interest[] {
  const incident = incidents.find(({ id }) => id === silence.incidentId);
  // A snooze or a command may well be the owner's, so the edit of the alert is enough.
  const seesEdit = (recipient: Recipient): boolean =>
    !isSignedIn &&
    channelOf(recipient).traits.editable &&
    incident !== undefined &&
    subscriberAt(incident, recipient) !== undefined;
  return contracts
    .filter(({ major }) => major === (incident?.target.major ?? major))
    .filter((contract) => contract.settings.alerts !== "shadow" && !isOwnedBy(contract, names, now))
    .flatMap((contract) => {
      const { audience, recipients } = ownerRoute(contract, channels, now);
      return recipients.map((recipient) => ({ audience, recipient, contract: contract.name ?? contract.id }));
    })
    .filter(({ recipient }) => !seesEdit(recipient));
}

/**
 * A folded failure has no reminders or escalation but its root's, so silencing the root reaches its owner too. Up to a
 * day, as for a snooze, that is not worth a message.
 */
function followerInterests({ silence, contracts, incidents }: NewSilence): Interest[] {
  if (silence.endsAt - silence.startsAt <= DAY) return [];
  const silenced = new Map(contracts.map(({ id, name }) => [id, name ?? id]));
  return incidents.flatMap((root) =>
    root.listeners
      .filter(({ downstream }) => downstream?.role === "owner")
      .flatMap((subscriber) =>
        followedBy(subscriber, root)
          .filter(({ ended, target }) => !ended && !silenced.has(target.contractId))
          .map(({ subject }) => ({
            audience: subscriber.audience,
            recipient: subscriber.recipient,
            contract: silenced.get(root.target.contractId) ?? root.target.contractId,
            folded: subject,
          })),
      ),
  );
}

/** Whether one of the names is that of an owner, or of the contract's team. */
function isOwnedBy(contract: Contract, names: readonly string[], now: Date): boolean {
  const owners = [...ownersOf(contract, now), contract.labels?.team].map((owner) => owner?.toLowerCase());
  return names.some((name) => owners.includes(name.toLowerCase()));
}

function messageOf(silence: Silence, interests: readonly Interest[]): Message {
  const { id, by, reason, contractId, server, object, incidentId, warehouse, downstream } = silence;
  const contracts = [...new Set(interests.map(({ contract }) => contract))];
  const folded = [...new Set(interests.flatMap((interest) => interest.folded ?? []))];
  const subject = contracts.length > 3 ? countOf(contracts.length, "contract") : listOf(contracts);
  return {
    state: "info",
    severity: "warning",
    title: `Alerts silenced${folded.length > 0 ? " upstream" : ""}: ${subject}`,
    summary: `${by} has silenced the alerts ${periodOf(silence)}. The checks keep running, and what still fails at the end will alert.`,
    facts: factsOf({
      Reason: reason,
      "Failing because of it, with no reminders meanwhile": listOf(folded, 10),
      Contracts: contracts.length > 3 ? listOf(contracts, 50) : undefined,
      Incident: incidentId ?? undefined,
      Server: server ?? undefined,
      Object: object ?? undefined,
      Warehouse: warehouse,
      "With all that is downstream of": downstream && (contractId ?? undefined),
      "To end it": `contractd silence --lift ${id}`,
    }),
    findings: [],
    mentions: [],
    actionable: false,
  };
}
