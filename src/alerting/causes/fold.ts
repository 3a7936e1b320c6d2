import { isDeepStrictEqual } from "node:util";
import type { Result } from "../../checks/result.ts";
import { HOUR, type Instant, MINUTE } from "../../lib/time/units.ts";
import { amend, type IncidentChange } from "../incidents/change.ts";
import type { CheckOutcomes } from "../incidents/check-outcomes.ts";
import { confirmationDelay } from "../incidents/confirmation.ts";
import type { IncidentContext } from "../incidents/context.ts";
import {
  type Cause,
  type Incident,
  type IncidentCheck,
  isSerious,
  isWaiting,
} from "../incidents/incident.ts";
import { type Explainer, type Fault, isSameTable } from "./explain.ts";
import { findRoot, type Root, takesNewFailures } from "./roots.ts";
import type { Upstream } from "./upstream.ts";

/** How long a failure may outlast its root, if no load shows sooner that it is a fault of its own. */
const RELEASE_AFTER = HOUR;
/** A root that is found by measuring upstream starts this much after the failure that it explains, at most. */
const MAX_ROOT_DELAY = 2 * MINUTE;

export interface CauseSearch {
  readonly explainer: Explainer;
  /** The incidents upstream, and those of the target that were decided before this one. */
  readonly incidents: readonly Incident[];
  readonly outcomes: CheckOutcomes;
}

/** The order in which a target's incidents can explain each other: by urgency, and a table before the views of it. */
export function sourcesFirst(changes: readonly IncidentChange[], { lineage }: Upstream): IncidentChange[] {
  const rankOf = ({ incident }: IncidentChange): number[] => {
    const { target, object, kind } = incident;
    const views = lineage
      .edgesInto(target.contractId)
      .flatMap(({ upstream, view }) =>
        upstream === target.contractId && view?.major === target.major && view.upstreamMajor === target.major
          ? view
          : [],
      );
    const sources = new Set([object]);
    for (const each of sources)
      for (const view of views) if (view.object === each) sources.add(view.upstreamObject);
    return [Number(kind !== "violation"), Number(!isSerious(incident)), sources.size];
  };
  return changes.toSorted((a, b) => compareRanks(rankOf(a), rankOf(b)));
}

function compareRanks(a: readonly number[], b: readonly number[]): number {
  return a.map((rank, at) => rank - (b[at] ?? 0)).find(Boolean) ?? 0;
}

/** Gives a cause to each check that has just failed and that a root explains, and takes it from the others. */
export function withCauses(
  change: IncidentChange,
  search: CauseSearch,
  context: IncidentContext,
): IncidentChange {
  const { incident } = change;
  if (incident.resolved) return change;
  const byId = new Map(search.incidents.map((each) => [each.id, each]));
  const problems = incident.problems.map((problem): IncidentCheck => {
    const result = search.outcomes.get(problem.check)?.result;
    if (!result || problem.confirmedAt !== context.now || problem.passing || isWaiting(problem))
      return problem;
    const failure = { incident, problem };
    const faults = search.explainer(failure, search.incidents);
    const cause = causeOf(failure, result, faults, byId, context);
    if (cause) return { ...problem, cause, explainedAt: problem.explainedAt ?? context.now };
    return { ...problem, cause: undefined, waitingUntil: waitForRoot(problem, result, faults, context) };
  });
  const causedBy = soleCause({ ...incident, problems });
  const isReleased =
    incident.causedBy !== undefined && causedBy === undefined && incident.announcedAt === undefined;
  return amend(change, { problems, causedBy, releasedAt: isReleased ? context.now : incident.releasedAt });
}

function causeOf(
  failure: Fault,
  result: Result,
  faults: readonly Fault[],
  incidents: ReadonlyMap<string, Incident>,
  context: IncidentContext,
): Cause | undefined {
  const { incident, problem } = failure;
  const { cause: earlier } = problem;
  const shortfall =
    problem.symptom === "low" && result.window ? { until: result.window.to, rows: result.value } : undefined;
  if (earlier && isLeftByMissedLoad(earlier, shortfall, incident, incidents)) return earlier;
  const [best] = faults
    .flatMap((fault) => {
      const start = { incidentId: fault.incident.id, check: fault.problem.check };
      const root = findRoot(start, incident, incidents, context);
      return root && mayExplain(root, fault, failure, context) ? [root] : [];
    })
    .toSorted((a, b) => compareRoots(a, b, earlier));
  const root = best ?? (earlier && findRoot(earlier, incident, incidents, context));
  if (!root) return undefined;

  const { contractId } = root.incident.target;
  const cause = {
    contractId,
    incidentId: root.incident.id,
    check: root.check,
    ...(shortfall && { shortfall }),
  };
  // The time runs on if the root fails again, or a root that flaps could hide a lasting failure for ever.
  const before = earlier?.contractId === contractId ? earlier.repaired : undefined;
  const repairedAt = before?.at ?? root.repairedAt ?? (best ? undefined : context.now);
  if (repairedAt === undefined) return cause;
  const newestRowAt = newestRowIn(incident, context) ?? before?.newestRowAt;
  const hasNewRows = Date.parse(newestRowAt ?? "") > Date.parse(before?.newestRowAt ?? "");
  const isOwnFault =
    isSameTable(root.incident, incident) ||
    context.now >= repairedAt + RELEASE_AFTER ||
    (context.isAfterLoad === true && context.now > repairedAt) ||
    hasNewRows ||
    (before !== undefined && showsLoad(before.value, result, problem));
  return isOwnFault
    ? undefined
    : { ...cause, repaired: { at: repairedAt, value: result.value, newestRowAt } };
}

/**
 * The next load repairs a table's SLA, and leaves the window of the missed one as short as it was. Its owner has had
 * the alert for that, so only another window or another count is a fault of its own.
 */
function isLeftByMissedLoad(
  cause: Cause,
  shortfall: Cause["shortfall"],
  incident: Incident,
  incidents: ReadonlyMap<string, Incident>,
): boolean {
  const root = incidents.get(cause.incidentId);
  if (!root || !shortfall || !isSameTable(root, incident)) return false;
  const ending = root.endings.findLast(({ check }) => check === cause.check);
  return (
    ending?.how === "repaired" &&
    !root.problems.some(({ check }) => check === cause.check) &&
    isDeepStrictEqual(shortfall, cause.shortfall)
  );
}

function mayExplain(
  root: Root,
  fault: Fault,
  { incident, problem }: Fault,
  context: IncidentContext,
): boolean {
  if (problem.cause?.incidentId === root.incident.id) return true;
  if (!takesNewFailures(root, context)) return false;
  if (problem.cause) return true;
  const isFailing = root.repairedAt === undefined;
  if (!problem.owner) return isFailing || problem.explainedAt === undefined;
  // Its owner has been alerted. A fault upstream that began later is not what it was alerted for.
  const isOneFault =
    isSameTable(fault.incident, incident) ||
    (problem.explainedAt === undefined && fault.problem.since <= problem.since + MAX_ROOT_DELAY);
  return isFailing && isOneFault && incident.kind === "violation";
}

/** One that still fails comes first, then the more urgent, the one that it has, and the oldest. */
function compareRoots(a: Root, b: Root, earlier: Cause | undefined): number {
  const rankOf = ({ incident, repairedAt }: Root): number[] => [
    Number(repairedAt !== undefined),
    Number(incident.kind === "risk"),
    Number(!isSerious(incident)),
    Number(incident.id !== earlier?.incidentId),
    incident.openedAt,
  ];
  return (
    compareRanks(rankOf(a), rankOf(b)) ||
    a.incident.target.contractId.localeCompare(b.incident.target.contractId)
  );
}

/** The time of the table's newest row, if the run has measured an SLA of it. */
function newestRowIn({ object }: Incident, { run }: IncidentContext): string | undefined {
  const times = run.results.flatMap((result) => (result.object === object ? (result.newestRowAt ?? []) : []));
  return times.toSorted().at(-1);
}

/** Without a load an age only grows, a count in a moving window does not grow, and any other value stays. */
function showsLoad(before: number | null, { value, window }: Result, { symptom }: IncidentCheck): boolean {
  if (before === null || value === null) return before !== value;
  if (symptom === "late") return value < before;
  return window ? value > before : value !== before;
}

/** A failure whose own wait has just ended waits on for a root that began with it, and is confirmed a moment later. */
function waitForRoot(
  { owner, since, explainedAt }: IncidentCheck,
  result: Result,
  faults: readonly Fault[],
  context: IncidentContext,
): Instant | undefined {
  const delay = confirmationDelay(result, context);
  if (owner || explainedAt !== undefined || delay === 0 || !context.willRecheck || result.status === "pass")
    return undefined;
  const [confirmedAt] = faults
    .flatMap(({ problem }) => problem.waitingUntil ?? [])
    .filter((until) => until > context.now && until <= since + delay + MAX_ROOT_DELAY)
    .toSorted((a, b) => b - a);
  return context.now >= since + delay ? confirmedAt : undefined;
}

/** The first root, where all that has failed in the incident is explained. */
function soleCause({ problems, endings }: Incident): string | undefined {
  const confirmed = problems.filter((problem) => !isWaiting(problem) && !problem.covered);
  const isExplained =
    confirmed.every(({ cause }) => cause) &&
    endings.every(({ explained, unconfirmed }) => explained ?? unconfirmed);
  return isExplained ? confirmed[0]?.cause?.incidentId : undefined;
}

/** When a failure whose root no longer fails becomes a fault of its own. */
export function releaseTime({ cause }: IncidentCheck): Instant | undefined {
  return cause?.repaired && cause.repaired.at + RELEASE_AFTER;
}

/** Whether a run has found a failure, or alerted of one, that nothing upstream is known to explain. */
export function hasUnexplainedFailure(before: readonly Incident[], after: readonly Incident[]): boolean {
  return after.some(({ id, kind, problems }) => {
    const known = before.find((incident) => incident.id === id)?.problems ?? [];
    return problems.some(({ check, cause, covered, owner }) => {
      const earlier = known.find((each) => each.check === check);
      const isNew = !earlier || earlier.cause !== undefined || (owner !== undefined && !earlier.owner);
      return kind !== "error" && !cause && !covered && isNew;
    });
  });
}
