import { HOUR, type Instant, MINUTE } from "../../lib/time/units.ts";
import type { IncidentContext } from "../incidents/context.ts";
import {
  type Cause,
  type Incident,
  type IncidentCheck,
  isSameTarget,
  isSerious,
  isWaiting,
} from "../incidents/incident.ts";
import { ownerRoute } from "../notifications/routing.ts";

/** A check whose alert can stand in for those of the failures that it explains. */
export interface Root {
  readonly incident: Incident;
  readonly check: string;
  /** Absent once it has left its incident. */
  readonly problem?: IncidentCheck;
  /** Since when it no longer fails. */
  readonly repairedAt?: Instant;
}

/** An older failure upstream is measured again before it explains a new one. */
const RECENT = 5 * MINUTE;

/**
 * The root at the end of a chain of causes, if it may keep `dependent` quiet. That takes an alert at least as urgent,
 * which someone has been sent and which is still followed up.
 */
export function findRoot(
  start: Pick<Cause, "incidentId" | "check">,
  dependent: Incident,
  incidents: ReadonlyMap<string, Incident>,
  context: IncidentContext,
): Root | undefined {
  const visited = new Set([dependent.id]);
  for (let { incidentId, check } = start; !visited.has(incidentId);) {
    visited.add(incidentId);
    const incident = incidents.get(incidentId);
    if (!incident) return undefined;
    const problem = incident.problems.find((each) => each.check === check);
    if (!problem?.cause)
      return mayStandIn(incident, dependent, context) ? rootOf(incident, check, problem, context) : undefined;
    ({ incidentId, check } = problem.cause);
  }
  return undefined;
}

function mayStandIn(root: Incident, dependent: Incident, { upstream }: IncidentContext): boolean {
  if (root.shadow || upstream?.undelivered.get(root.id) === "failed") return false;
  // In a cycle a table's own earlier fault comes back to it.
  if (isSameTarget(root.target, dependent.target) && root.resolved) return false;
  if (root.kind === "risk") return dependent.kind === "risk";
  return isSerious(root) || !isSerious(dependent);
}

function rootOf(
  incident: Incident,
  check: string,
  problem: IncidentCheck | undefined,
  context: IncidentContext,
): Root | undefined {
  if (!problem || isWaiting(problem)) {
    const ending = incident.endings.findLast((each) => each.check === check && !each.unconfirmed);
    // A root that was deleted, changed or waived is not going to be repaired, so nothing waits for that.
    const mayHaveHelped = ending && ["repaired", "agedOut", "breached"].includes(ending.how);
    return mayHaveHelped ? { incident, check, repairedAt: ending.at } : undefined;
  }
  if (!problem.owner || !hasReachedOwner(incident, context)) return undefined;
  if (problem.passing?.waived !== undefined || problem.passing?.redefined) return undefined;
  if (problem.passing) return { incident, check, problem, repairedAt: problem.passing.since };
  const isUnmeasurable = problem.triedAt > problem.confirmedAt && context.now - problem.confirmedAt > HOUR;
  return isUnmeasurable ? undefined : { incident, check, problem };
}

/** An alert that fell back on the operators stands in only for another that would. */
function hasReachedOwner({ listeners }: Incident, { contract, channels, now }: IncidentContext): boolean {
  return (
    listeners.some(({ audience }) => audience === "owner") ||
    ownerRoute(contract, channels, new Date(now)).audience === "operator"
  );
}

/** Whether a root may take on a failure that it does not explain yet. A silence is for what was known when it was set. */
export function takesNewFailures({ problem, repairedAt }: Root, { upstream, now }: IncidentContext): boolean {
  if (repairedAt !== undefined) return true;
  if (!problem || (problem.silenced && problem.silenced.until > now)) return false;
  return (
    problem.triedAt === problem.confirmedAt &&
    now - problem.confirmedAt <= (upstream?.isMeasured ? HOUR : RECENT)
  );
}
