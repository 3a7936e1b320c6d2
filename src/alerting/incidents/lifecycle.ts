import { amend, type IncidentChange, type IncidentEvent, unchanged } from "./change.ts";
import {
  type CheckEnding,
  type Incident,
  isGoodEnding,
  isHeld,
  isSameTopic,
  isWaiting,
  type IncidentCheck,
  type Topic,
} from "./incident.ts";
import { ownersOf } from "../../contract/owners.ts";
import { nextStateOf, newIncidentCheck } from "./incident-check.ts";
import type { CheckOutcomes } from "./check-outcomes.ts";
import type { IncidentContext } from "./context.ts";
import { coverSweeps } from "./sweeps.ts";

/** Opens, updates and resolves the target's incidents. It creates no notifications. */
export function trackIncidents(outcomes: CheckOutcomes, context: IncidentContext): IncidentChange[] {
  const unresolved = context.incidents.filter((incident) => !incident.resolved);
  const topics: Topic[] = [...unresolved];
  for (const { topic } of outcomes.values()) {
    if (topic && !topics.some((known) => isSameTopic(known, topic))) topics.push(topic);
  }
  return [
    ...context.incidents.filter((incident) => incident.resolved).map(unchanged),
    ...unresolved.map((incident) => update(incident, outcomes, context)),
    ...topics.slice(unresolved.length).map((topic) => open(topic, outcomes, context)),
  ];
}

function open(topic: Topic, outcomes: CheckOutcomes, context: IncidentContext): IncidentChange {
  const { contract, server, now } = context;
  const problems = newChecks(topic, [], outcomes, context);
  const incident: Incident = {
    ...topic,
    id: context.newId(),
    target: { contractId: contract.id, major: contract.major, server },
    contract: contractSummary(context),
    openedAt: now,
    problems,
    endings: [],
    listeners: [],
    upstream: [],
  };
  const opened = amend(unchanged(incident), {}, { kind: "opened", detail: checkList(problems) });
  return coverSweeps(opened, [], outcomes, context);
}

function update(incident: Incident, outcomes: CheckOutcomes, context: IncidentContext): IncidentChange {
  const next = incident.problems.map((problem) =>
    nextStateOf(problem, incident, outcomes.get(problem.check), context),
  );
  const problems = next.filter((each) => "streak" in each);
  const endings = next.filter((each) => "how" in each);
  const updated = amend(unchanged(incident), { problems, contract: contractSummary(context) });
  const joined = join(updated, newChecks(incident, incident.problems, outcomes, context));
  return coverSweeps(withEndings(joined, endings), incident.problems, outcomes, context);
}

function newChecks(
  topic: Topic,
  known: readonly IncidentCheck[],
  outcomes: CheckOutcomes,
  context: IncidentContext,
): IncidentCheck[] {
  const knownChecks = new Set(known.map(({ check }) => check));
  return [...outcomes.values()].flatMap(({ check, result, topic: found }) =>
    result && found && isSameTopic(found, topic) && !knownChecks.has(check.id)
      ? [newIncidentCheck(topic, check, result, context)]
      : [],
  );
}

/** Adds checks to an incident. How a check ended earlier is kept until its new failure is confirmed. */
function join(change: IncidentChange, joining: readonly IncidentCheck[]): IncidentChange {
  const problems = [...change.incident.problems, ...joining];
  const endings = change.incident.endings.filter((ending) => {
    const again = problems.find(({ check }) => check === ending.check);
    return !again || (isWaiting(again) && !ending.unconfirmed);
  });
  const events: IncidentEvent[] = joining.length > 0 ? [{ kind: "joined", detail: checkList(joining) }] : [];
  return amend(change, { problems, endings }, ...events);
}

/** An acknowledgement does not cover a check that failed after it. It is undone once that check may alert. */
export function unacknowledge(change: IncidentChange, before: readonly IncidentCheck[]): IncidentChange {
  const { problems, acknowledged } = change.incident;
  if (!acknowledged) return change;
  const isNew = (problem: IncidentCheck): boolean => {
    if (isHeld(problem) || problem.owner) return false;
    const earlier = before.find(({ check }) => check === problem.check);
    return !earlier || (isHeld(earlier) && problem.since >= acknowledged.at);
  };
  if (!problems.some(isNew)) return change;
  return amend(
    change,
    { acknowledged: undefined },
    { kind: "unacknowledged", detail: "another check failed" },
  );
}

/** Records the checks that have left, and resolves an incident that has none left. */
export function withEndings(change: IncidentChange, leaving: readonly CheckEnding[]): IncidentChange {
  if (leaving.length === 0) return change;
  const { problems, openedAt } = change.incident;
  const endings = [...change.incident.endings, ...leaving];
  if (problems.length > 0) {
    const detail = leaving.map(({ check, how }) => `${check} (${how})`).join(", ");
    return amend(change, { endings }, { kind: "left", detail });
  }
  // A failure that was never confirmed does not say how the confirmed ones ended.
  const confirmed = endings.filter(({ unconfirmed }) => !unconfirmed);
  const latest = confirmed.filter((ending) => leaving.includes(ending) || ending === confirmed.at(-1));
  const deciding = latest.length > 0 ? latest : leaving;
  const last = deciding.find(({ how }) => how !== "repaired") ?? deciding[0];
  if (!last) return change;
  // Bad rows that aged out or were waived are still in the table, even if the other checks were repaired.
  const unrepaired = confirmed.find((ending) => ending.how === "agedOut" || ending.how === "waived");
  const { how } = isGoodEnding(last.how) ? (unrepaired ?? last) : last;
  const at = Math.max(openedAt, ...endings.map((ending) => ending.at));
  const detail = isGoodEnding(last.how) ? how : (last.reason ?? how);
  return amend(change, { endings, resolved: { at, how } }, { kind: "resolved", detail });
}

function contractSummary({ contract, now }: IncidentContext): Incident["contract"] {
  const { name = contract.id, version } = contract;
  return { name, version, owners: ownersOf(contract, new Date(now)) };
}

function checkList(problems: readonly IncidentCheck[]): string {
  return problems.map(({ check }) => check).join(", ");
}
