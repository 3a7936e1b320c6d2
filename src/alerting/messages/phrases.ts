import type { Fact } from "../../channels/notification.ts";
import type { Interval } from "../../checks/result.ts";
import { formatDuration, formatInstant, listOf } from "../../lib/text/format.ts";
import type { AffectedCheck, Incident } from "../incidents/incident.ts";
import type { Silence } from "../incidents/silence.ts";
import { type Instant, SECOND } from "../../lib/time/units.ts";

/** The facts that have a text, in the order given. */
export function factsOf(texts: Readonly<Record<string, string | undefined>>): Fact[] {
  return Object.entries(texts).flatMap(([label, text]) => (text ? [{ label, text }] : []));
}

export function timeOf(instant: Instant): string {
  return formatInstant(new Date(instant));
}

/** "until …", or "from … until …" for a silence that was set ahead. */
export function periodOf({ startsAt, endsAt, createdAt = startsAt }: Silence): string {
  return `${createdAt < startsAt ? `from ${timeOf(startsAt)} ` : ""}until ${timeOf(endsAt)}`;
}

export function spanOf({ from, to }: Interval): string {
  return `${timeOf(Date.parse(from))} to ${timeOf(Date.parse(to))}`;
}

export function lengthOf(milliseconds: number): string {
  return formatDuration(Math.max(0, milliseconds) / SECOND);
}

/** "orders", or "shop / orders" where the contract is not named after the object. */
export function subjectOf({ contract, object }: Incident): string {
  const isNamedAfterIt = object === null || object.toLowerCase() === contract.name.toLowerCase();
  return isNamedAfterIt ? contract.name : `${contract.name} / ${object}`;
}

export function contractFacts({ contract, target }: Incident): Fact[] {
  return factsOf({
    Contract: `${target.contractId} ${contract.version} on ${target.server}`,
    Owner: contract.owners.join(", "),
  });
}

const MAX_TABLES = 20;

export function tablesOf(entries: readonly AffectedCheck[], most: number = MAX_TABLES): string {
  return listOf([...new Set(entries.map(({ subject }) => subject))], most);
}

/** The tables that a root still affects, other than its own. */
export function downstreamTablesOf(root: Incident): string {
  const { affected = [] } = root;
  return tablesOf(affected.filter(({ subject, ended }) => !ended && subject !== subjectOf(root)));
}
