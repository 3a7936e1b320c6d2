import { mentionsAmong } from "../../channels/contact.ts";
import type { Fact, Finding, Message } from "../../channels/notification.ts";
import { countOf, listOf } from "../../lib/text/format.ts";
import { diagnosisFacts, evidenceSql } from "../incidents/evidence.ts";
import { recoveryPeriodOf, isFlapping } from "../incidents/flapping.ts";
import {
  type Incident,
  type IncidentCheck,
  isWaiting,
  markableChecks,
  type Silenced,
  type Subscriber,
} from "../incidents/incident.ts";
import {
  contractFacts,
  downstreamTablesOf,
  factsOf,
  lengthOf,
  subjectOf,
  tablesOf,
  timeOf,
} from "./phrases.ts";
import { stillAffected } from "../causes/affected.ts";
import { followedBy } from "../notifications/subscribers.ts";

/** The message of an open incident. A consumer sees only the checks that it was notified of, and no samples or diagnosis. */
export function openMessage(whole: Incident, subscriber: Subscriber): Message {
  const isConsumer = subscriber.audience === "consumer";
  const own = whole.problems.filter(({ check }) => subscriber.checks?.includes(check) ?? true);
  // Failures that wait to be confirmed are named only where they alone keep the incident open.
  const problems = own.every(isWaiting) ? own : own.filter((problem) => !isWaiting(problem));
  const incident = { ...whole, problems, endings: whole.endings.filter(({ unconfirmed }) => !unconfirmed) };
  const since = Math.min(...problems.map((problem) => problem.since));
  return {
    state: stateOf(incident),
    severity: incident.severity,
    title: `${headlineOf(incident)}: ${subjectOf(incident)}`,
    summary: isConsumer ? consumerSummary(incident, problems) : ownerSummary(incident),
    facts: [
      ...contractFacts(incident),
      { label: "Since", text: timeOf(isConsumer ? since : incident.openedAt) },
      ...progressFacts(incident),
      ...factsOf({
        "Tables affected downstream": isConsumer
          ? tablesOf(followedBy(subscriber, whole).filter(({ ended }) => !ended))
          : downstreamTablesOf(whole),
      }),
      ...(isConsumer ? [] : ownerFacts(incident)),
    ],
    findings: problems.map((problem) => findingOf(problem, incident, isConsumer)),
    mentions: subscriber.audience === "owner" ? mentionsAmong(incident.contract.owners) : [],
    actionable: incident.kind === "violation" && !isConsumer,
    ...(!isConsumer && markableChecks(incident).length > 0 && { hasAnomalies: true }),
  };
}

function stateOf({ kind, acknowledged }: Incident): Message["state"] {
  if (kind === "risk") return "info";
  return acknowledged ? "acknowledged" : "open";
}

function headlineOf({ kind, severity }: Incident): string {
  if (kind === "risk") return "SLA at risk";
  if (kind === "error") return "Can't be checked";
  return severity === "error" ? "Contract broken" : "Contract warning";
}

function ownerSummary({ kind, problems, upstream }: Incident): string {
  const count = problems.length;
  const what = {
    violation: `${countOf(count, "check is", "checks are")} failing.`,
    risk: `${countOf(count, "SLA")} will be breached unless new data arrives.`,
    error: `${countOf(count, "rule")} could not be measured, so a violation there would go unnoticed.`,
  }[kind];
  const causes = [...new Set(upstream.map(({ contractId }) => contractId))];
  return causes.length === 0 ? what : `${what} The cause may be upstream, in ${listOf(causes, 5)}.`;
}

function consumerSummary({ acknowledged }: Incident, problems: readonly IncidentCheck[]): string {
  const owner = acknowledged ? "Its owner is working on it" : "Its owner has been alerted";
  return `Data that you use is failing ${countOf(problems.length, "check")}. ${owner}, and you will be notified when it is resolved.`;
}

function progressFacts({ upstream, acknowledged }: Incident): Fact[] {
  const causes = upstream.map(
    ({ contractId, incidentId, severity }) =>
      `${contractId} (${severity === "warning" ? "warning" : "incident"} ${incidentId})`,
  );
  return factsOf({
    "Open upstream": listOf(causes, 5),
    Acknowledged: acknowledged && `by ${acknowledged.by} at ${timeOf(acknowledged.at)}`,
  });
}

function ownerFacts(incident: Incident): Fact[] {
  const { id, kind, problems, endings, listeners, silenced, acknowledged } = incident;
  const failing = [...problems, ...stillAffected(incident)];
  const affected = [...new Set(failing.flatMap(({ consumers }) => consumers))];
  const notified = (audience: Subscriber["audience"] | "downstreamOwner"): string =>
    listOf(
      listeners
        .filter(
          (subscriber) =>
            (subscriber.downstream?.role === "owner" ? "downstreamOwner" : subscriber.audience) === audience,
        )
        .map(({ recipient }) => recipient.address),
      10,
    );
  const unsilenced = problems.filter((problem) => !problem.silenced).map(({ evidence }) => evidence.title);
  const ended = endings.map(({ title }) => title);
  return factsOf({
    "Consumers affected": kind === "error" ? undefined : listOf(affected, 20),
    "Also read by":
      kind === "error"
        ? undefined
        : listOf([...new Set(failing.flatMap(({ readers }) => readers ?? []))], 10),
    "Consumers notified": notified("consumer"),
    "Owners notified downstream": notified("downstreamOwner"),
    "Escalated to": notified("escalation"),
    "No longer part of it": listOf(ended, 5),
    Note: acknowledged?.note && `${acknowledged.note.text} (${acknowledged.note.by})`,
    Silenced: silenced && silenceText(silenced),
    "Not silenced": unsilenced.length < problems.length ? listOf(unsilenced, 5) : undefined,
    "To acknowledge": kind === "violation" && !acknowledged ? `contractd ack ${id}` : undefined,
    "If the anomaly is expected": markableChecks(incident).length > 0 ? `contractd expect ${id}` : undefined,
  });
}

function silenceText({ until, by, reason }: Silenced): string {
  return `until ${timeOf(until)} by ${by}: ${reason}`;
}

function findingOf(problem: IncidentCheck, incident: Incident, isConsumer: boolean): Finding {
  const { evidence, since, streak, passing, unmeasured, cause, explainedAt } = problem;
  const shared = factsOf({
    Since: since === incident.openedAt ? undefined : timeOf(since),
    "Not confirmed until": problem.waitingUntil === undefined ? undefined : timeOf(problem.waitingUntil),
    Cause: cause && `${cause.contractId} (incident ${cause.incidentId})`,
    "No longer explained upstream":
      !cause && explainedAt !== undefined ? "It needs a repair of its own." : undefined,
    "Passing since": passing && timeOf(passing.since),
    Flapping: isFlapping(streak)
      ? `It keeps failing again, so it counts as resolved only after passing for ${lengthOf(recoveryPeriodOf(streak))}.`
      : undefined,
  });
  const finding = { title: evidence.title, text: evidence.text, facts: [...evidence.facts, ...shared] };
  if (isConsumer) return finding;
  const details = factsOf({
    Examples: evidence.samples.join(", "),
    "No longer measured": unmeasured,
    Silenced: problem.silenced && !incident.silenced ? silenceText(problem.silenced) : undefined,
  });
  const facts = [...diagnosisFacts(evidence), ...finding.facts, ...details];
  return { ...finding, facts, sql: evidenceSql(evidence) };
}
