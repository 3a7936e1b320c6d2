import type { Message } from "../../channels/notification.ts";
import { asSentence } from "../../lib/text/format.ts";
import { stillAffected } from "../causes/affected.ts";
import {
  type CheckEnding,
  type Incident,
  type IncidentKind,
  isGoodEnding,
  isSameTarget,
  type Subscriber,
  type Resolution,
} from "../incidents/incident.ts";
import {
  contractFacts,
  downstreamTablesOf,
  factsOf,
  lengthOf,
  spanOf,
  subjectOf,
  timeOf,
} from "./phrases.ts";

/** The resolution message for one subscriber. A consumer sees only the checks that it was notified of. */
export function endMessage(incident: Incident, subscriber: Subscriber): Message {
  const { kind } = incident;
  const endings = incident.endings.filter(
    ({ check, unconfirmed }) => !unconfirmed && (subscriber.checks?.includes(check) ?? true),
  );
  const beganAt = subscriber.checks ? Math.min(...endings.map(({ since }) => since)) : incident.openedAt;
  const endedAt = Math.max(...endings.map(({ at }) => at));
  const how = (subscriber.checks ? undefined : incident.resolved?.how) ?? worstEnding(endings);
  const tables = subscriber.audience === "consumer" ? undefined : downstreamTablesOf(incident);
  return {
    state: how === "breached" ? "info" : "resolved",
    ...(how !== "breached" && !isGoodEnding(how) && { unrepaired: how === "agedOut" ? how : "closed" }),
    severity: incident.severity,
    title: `${headlineOf(how, kind)}: ${subjectOf(incident)}`,
    summary: `It ended after ${lengthOf(endedAt - beganAt)}.`,
    facts: [
      ...contractFacts(incident),
      { label: "From", text: timeOf(beganAt) },
      { label: "Until", text: timeOf(endedAt) },
      ...factsOf({
        "Last seen failing": subscriber.audience === "consumer" ? undefined : leftInTable(incident),
        Downstream:
          tables &&
          `${tables}. What still fails there after its next load, or in an hour, gets its own alert.`,
      }),
    ],
    findings: endings.map((ending) => ({
      title: ending.title,
      text: explainEnding(ending, kind),
      facts: [],
    })),
    mentions: [],
    actionable: false,
  };
}

/** A missed load's empty window sends no alert of its own, so the end of the SLA's incident must not hide it. */
function leftInTable(incident: Incident): string {
  return stillAffected(incident)
    .filter(({ target, subject }) => isSameTarget(target, incident.target) && subject === subjectOf(incident))
    .map(({ title, text }) => `${title}: ${asSentence(text)}`)
    .join(" ");
}

export function worstEnding(endings: readonly Pick<CheckEnding, "how">[]): Resolution {
  return (endings.findLast(({ how }) => !isGoodEnding(how)) ?? endings.at(-1))?.how ?? "repaired";
}

export function headlineOf(how: Resolution, kind: IncidentKind): string {
  if (how === "agedOut") return "Aged out, not repaired";
  if (how === "waived") return "Waived, not repaired";
  if (how === "expected") return "Marked as expected";
  if (how === "breached") return "SLA breached";
  if (how !== "repaired") return "Closed";
  return { violation: "Resolved", risk: "No longer at risk", error: "Checked again" }[kind];
}

export function explainEnding(
  { how, agedOut, reason }: Pick<CheckEnding, "how" | "agedOut" | "reason">,
  kind: IncidentKind,
): string {
  switch (how) {
    case "repaired":
      return {
        violation: "The data passes again.",
        risk: "New data arrived in time.",
        error: "The error is gone.",
      }[kind];
    case "agedOut":
      return `The failure${agedOut ? ` of ${spanOf(agedOut)}` : ""} aged out, not repaired: the check has moved on to later data, and that time may still be wrong in the table.`;
    case "waived":
      return `The data is as it was, but the failure is ${reason}`;
    case "expected":
      return asSentence(`It was ${reason}`);
    case "removed":
      return reason
        ? `It ${kind === "risk" ? "is no longer at risk" : "passes"} because ${reason}. The data may be as it was.`
        : "The check was removed from the contract.";
    case "reclassified":
      return "The check was changed and still fails, so it continues in another incident.";
    case "breached":
      return "No new data arrived in time.";
    case "closed":
      return `It is no longer checked, because ${reason}. The data may still be wrong.`;
  }
}
