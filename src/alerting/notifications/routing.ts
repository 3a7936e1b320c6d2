import { parseContact, parseSupportEntry, personalRecipients } from "../../channels/contact.ts";
import type { Audience, Recipient } from "../../channels/notification.ts";
import { distinct, isRoutable } from "../../channels/recipients.ts";
import { channelOf, type ChannelSettings, consoleRecipient, printsAlerts } from "../../channels/registry.ts";
import type { Config } from "../../config/config.ts";
import type { Contract, SupportChannel } from "../../contract/model.ts";
import { ownersOf } from "../../contract/owners.ts";

/** The part of the configuration that decides who can be reached. */
export type Channels = ChannelSettings & Pick<Config, "operators">;

export interface Route {
  readonly audience: Audience;
  readonly recipients: readonly Recipient[];
}

/** Whether it is a webhook or a pager, and not something that people read. */
export function isProgram(recipient: Recipient): boolean {
  return channelOf(recipient).traits.reaches === "programs";
}

/** Where the owner's alerts go. There is always a recipient. */
export function ownerRoute(contract: Contract, channels: Channels, now: Date): Route {
  const owners = ownersOf(contract, now);
  const recipients = printsAlerts(channels)
    ? printedOwnerRecipients(contract, owners, channels)
    : ownerRecipients(contract, owners, channels);
  if (recipients.length > 0) return { audience: "owner", recipients };
  return { audience: "operator", recipients: operatorRecipients(channels) };
}

/** There is always a recipient. `include` leaves out those who are known to be cut off. */
export function operatorRecipients(
  channels: Channels,
  include: (recipient: Recipient) => boolean = () => true,
): Recipient[] {
  const named = channels.operators.flatMap((contact) => parseContact(contact) ?? []);
  const reachable = distinct(named.filter((each) => isRoutable(each, channels) && include(each)));
  return reachable.length > 0 ? reachable : [consoleRecipient("operators")];
}

/** A contact whose channel is not configured stays, so that the operators learn what it has missed. */
export function contactRecipients(contacts: readonly string[], channels: Channels): Recipient[] {
  const named = contacts.flatMap((contact) => parseContact(contact) ?? []);
  if (!printsAlerts(channels)) return distinct(named);
  return distinct(named.map((each) => (isRoutable(each, channels) ? each : printedFor([each]))));
}

function ownerRecipients(contract: Contract, owners: readonly string[], channels: Channels): Recipient[] {
  const support = supportRecipients(contract.support, (each) => isRoutable(each, channels));
  const personal = personalRecipients(
    owners,
    ({ name, personal }) => !personal?.isFallback || !support.some(({ channel }) => channel === name),
  );
  return distinct([...support, ...personal.filter((each) => isRoutable(each, channels))]);
}

/** The alert is printed once, for all the people that the contract names. Programs get it as usual. */
function printedOwnerRecipients(
  contract: Contract,
  owners: readonly string[],
  channels: Channels,
): Recipient[] {
  const named = distinct([
    ...supportRecipients(contract.support, () => true),
    ...personalRecipients(owners, ({ personal }) => !personal?.isFallback),
  ]);
  const people = named.filter((each) => !isRoutable(each, channels));
  const programs = named.filter((each) => isRoutable(each, channels));
  return people.length > 0 ? [printedFor(people), ...programs] : programs;
}

function printedFor(recipients: readonly Recipient[]): Recipient {
  return consoleRecipient(recipients.map(({ address }) => address).join(", "));
}

/** The usable entries with the scope `notifications`, else those with `issues`, else all. */
function supportRecipients(
  support: readonly SupportChannel[],
  isUsable: (recipient: Recipient) => boolean,
): Recipient[] {
  const recipientsOf = (entries: readonly SupportChannel[]): Recipient[] =>
    entries.flatMap((entry) => parseSupportEntry(entry) ?? []).filter(isUsable);
  const preferred = ["notifications", "issues"]
    .map((wanted) => recipientsOf(support.filter(({ scope }) => scope?.toLowerCase() === wanted)))
    .find((recipients) => recipients.length > 0);
  return preferred ?? recipientsOf(support);
}
