import type { Fact, Finding, Message } from "../../channels/notification.ts";
import { listOf } from "../../lib/text/format.ts";
import { type AffectedCheck, type Incident, isGoodEnding, type Subscriber } from "../incidents/incident.ts";
import { followedBy, isOwner } from "../notifications/subscribers.ts";
import { explainEnding, headlineOf, worstEnding } from "./end-message.ts";
import { factsOf, lengthOf, subjectOf, tablesOf, timeOf } from "./phrases.ts";
import { isProgram } from "../notifications/routing.ts";

function affectedFinding({ subject, title, text }: AffectedCheck): Finding {
  return { title, text, facts: [{ label: "Table", text: subject }] };
}

/** What a root says to the owner or a consumer of tables downstream. It does not page an owner. */
export function downstreamMessage(root: Incident, subscriber: Subscriber): Message {
  const followed = followedBy(subscriber, root);
  const failing = followed.filter(({ ended }) => !ended);
  const isTableOwner = subscriber.downstream?.role === "owner";
  const isAtRisk = failing.every(({ kind }) => kind === "risk");
  const what = isTableOwner
    ? `Checks of yours are ${isAtRisk ? "at risk" : "failing"}, and the cause is upstream, in ${subjectOf(root)}.`
    : `Data that you use is failing checks, and the cause is upstream, in ${subjectOf(root)}.`;
  return {
    state: isTableOwner ? "info" : "open",
    severity: severityOf(followed),
    title: `Affected by ${subjectOf(root)}: ${tablesOf(failing, 3)}`,
    summary: `${what} ${progressOf(root)} You will get no alert for other tables that it affects.`,
    facts: [
      ...causeFacts(root),
      ...factsOf({
        "Failing there": listOf(
          root.problems.map(({ evidence }) => evidence.title),
          5,
        ),
        "Tables affected": tablesOf(failing),
        Since: timeOf(Math.min(...followed.map(({ since }) => since))),
      }),
    ],
    findings: failing.map(affectedFinding),
    mentions: [],
    actionable: false,
  };
}

function progressOf(root: Incident): string {
  const { resolved, acknowledged } = root;
  if (resolved)
    return "That incident has ended. What still fails after its next load, or in an hour, gets its own alert.";
  return `Its owner, ${ownerOf(root)}, ${acknowledged ? "is working on it" : "has been alerted"}.`;
}

/** A contract that names no owner has only the place where its alerts go. */
function ownerOf({ contract, listeners }: Incident): string {
  const addresses = listeners.filter(isOwner).map(({ recipient }) => recipient.address);
  return listOf(contract.owners.length > 0 ? contract.owners : addresses, 3);
}

/** The end of all that the subscriber follows downstream of a root. */
export function downstreamEndMessage(root: Incident, subscriber: Subscriber): Message {
  const followed = followedBy(subscriber, root);
  const how = worstEnding(followed.flatMap(({ ended }) => ended ?? []));
  const beganAt = Math.min(...followed.map(({ since }) => since));
  const endedAt = Math.max(...followed.map(({ ended }) => ended?.at ?? beganAt));
  // No page was triggered for an owner, so there is none to resolve.
  const isQuiet =
    subscriber.downstream?.role === "owner" && !subscriber.checks && isProgram(subscriber.recipient);
  return {
    state: isQuiet ? "info" : "resolved",
    ...(!isGoodEnding(how) && { unrepaired: how === "agedOut" ? how : "closed" }),
    severity: severityOf(followed),
    title: `${headlineOf(how, "violation")}: ${tablesOf(followed, 3)}`,
    summary: `It ended after ${lengthOf(endedAt - beganAt)}. The cause was upstream, in ${subjectOf(root)}.`,
    facts: [
      ...causeFacts(root),
      { label: "From", text: timeOf(beganAt) },
      { label: "Until", text: timeOf(endedAt) },
    ],
    findings: followed.map((entry) => ({ ...affectedFinding(entry), text: endingText(entry) })),
    mentions: [],
    actionable: false,
  };
}

function endingText({ ended, kind }: AffectedCheck): string {
  if (!ended || ended.how === "reclassified") return "It still fails, and continues in another incident.";
  return explainEnding(ended, kind);
}

function causeFacts({ id, target, contract }: Incident): Fact[] {
  return factsOf({
    Cause: `${target.contractId} ${contract.version} on ${target.server} (incident ${id})`,
    "Its owner": contract.owners.join(", "),
  });
}

function severityOf(entries: readonly AffectedCheck[]): Message["severity"] {
  return entries.some(({ severity }) => severity === "error") ? "error" : "warning";
}
