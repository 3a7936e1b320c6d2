import type { Message } from "../../channels/notification.ts";
import { describeWaiver } from "../../checks/waivers.ts";
import type { Contract, Waiver } from "../../contract/model.ts";
import { ownersOf } from "../../contract/owners.ts";
import { countOf, formatDuration, formatInstant, listOf } from "../../lib/text/format.ts";
import type { Difference } from "../../tools/diff/difference.ts";
import { hasMoved } from "../../tools/diff/policy/consumers.ts";
import type { Deprecation, ChangeEvent } from "./events.ts";
import { HOUR, SECOND } from "../../lib/time/units.ts";
import { factsOf } from "../messages/phrases.ts";

type Text = Pick<Message, "title" | "summary">;

function nameOf({ id, name = id }: Contract): string {
  return name;
}

function majorOf(contract: Contract): string {
  return `${nameOf(contract)} version ${contract.major}`;
}

function adviceOf({ consumer, successor, differences }: Deprecation): string {
  if (!successor) return "No version replaces it so far.";
  const next = `version ${successor.version}${differences.length === 0 ? ", in which nothing that you use has changed" : ""}`;
  return hasMoved(consumer, successor.version)
    ? `Your version range already admits ${next}, so you get no reminder.`
    : `Move to ${next}, and have the contract say so.`;
}

function deprecationText(event: Deprecation, now: Date): Text {
  const { kind, contract, consumer } = event;
  const { endOfLife } = contract;
  const left = endOfLife ? endOfLife.getTime() - now.getTime() : 0;
  const end = endOfLife
    ? `${left > 0 ? "ends" : "ended"} on ${formatInstant(endOfLife)}`
    : "has no end date yet";
  // A reminder goes out a moment after it falls due, and should still say "7d".
  const rounded = left > HOUR ? Math.round(left / HOUR) * HOUR : left;
  return {
    title:
      kind === "reminder"
        ? `Reminder: ${majorOf(contract)} ends in ${formatDuration(rounded / SECOND)}`
        : `${majorOf(contract)} is deprecated`,
    summary: `${consumer.name} uses ${majorOf(contract)}, which ${end}. ${adviceOf(event)}`,
  };
}

function textOf(event: ChangeEvent, now: Date): Text {
  const { contract } = event;
  switch (event.kind) {
    case "deprecated":
    case "reminder":
      return deprecationText(event, now);
    case "changed":
      return {
        title: `${nameOf(contract)} changed what ${event.consumer.name} uses`,
        summary: `Version ${contract.version} ${event.isUnannounced ? "is in force" : "describes this data differently"}. Make sure that your use of it still holds.`,
      };
    case "removed":
      return {
        title: `${event.consumer.name} was removed from ${nameOf(contract)}`,
        summary: `It is no longer listed as a consumer, so it won't be notified of violations or block a breaking change. If it still reads this data, tell the owner.`,
      };
    case "ended":
      return {
        title: `${majorOf(contract)} has ended`,
        summary: `${event.consumer.name} was still listed as using it. Nothing is promised or monitored for that version any more.`,
      };
    case "waiverEnding":
      return {
        title: `Reminder: ${countOf(event.waivers.length, "waiver")} of ${nameOf(contract)} will end within a week`,
        summary: 'A check that still fails then alerts again. Repair the data, or set a later "until".',
      };
    case "vacated":
      return {
        title: `The last consumer has moved off ${majorOf(contract)}`,
        summary: 'Nobody needs it any more. Set "status: retired", or delete its file.',
      };
  }
}

function unannounced({ title, summary }: Text): Text {
  return {
    title: `Breaking change: ${title}`,
    summary: `A breaking change has taken effect without notice. ${summary}`,
  };
}

function findingsOf(differences: readonly Difference[]): Message["findings"] {
  const isHarmless = ({ effect }: Difference): number => Number(effect !== "breaking");
  return differences
    .toSorted((a, b) => isHarmless(a) - isHarmless(b))
    .map(({ path, message }) => ({ title: path || "The contract", text: message, facts: [] }));
}

function waiverFinding(waiver: Waiver): Message["findings"][number] {
  const facts = [{ label: "Ends", text: formatInstant(waiver.endsAt) }];
  return { title: waiver.check, text: `Waived ${describeWaiver(waiver)}: ${waiver.reason}`, facts };
}

export function messageFor(event: ChangeEvent, now: Date): Message {
  const { contract } = event;
  const facts = factsOf({
    Contract: `${contract.id} ${contract.version}`,
    Owner: listOf(ownersOf(contract, now)),
  });
  const text = textOf(event, now);
  const findings =
    "differences" in event
      ? findingsOf(event.differences)
      : "waivers" in event
        ? event.waivers.map(waiverFinding)
        : [];
  return {
    state: "info",
    severity: "warning",
    ...("isUnannounced" in event && event.isUnannounced ? unannounced(text) : text),
    facts,
    findings,
    mentions: [],
    actionable: false,
  };
}
