import { deadlines } from "../../checks/rules/deadline.ts";
import { waiversInForce } from "../../checks/waivers.ts";
import { compareText } from "../../lib/text/compare.ts";
import { confirmationDelay, mayRunAt } from "./confirmation.ts";
import { stableAt } from "./flapping.ts";
import { type Incident, type IncidentCheck, isHeld } from "./incident.ts";
import { type CheckOutcome, type CheckOutcomes, warningTime } from "./check-outcomes.ts";
import { plannedEnds, unannouncedEnd, warehouseSilenceEnd } from "./silence.ts";
import type { IncidentContext } from "./context.ts";
import { releaseTime } from "../causes/fold.ts";
import { affectedContacts, consumersTime, graceEnd } from "../notifications/consumers.ts";
import { remainingSteps } from "../notifications/escalation.ts";
import { reminderTime } from "../notifications/owner.ts";
import { clamp, DAY, HOUR, type Instant, MINUTE, SECOND } from "../../lib/time/units.ts";
import type { AwaitedTable, Recheck, RecheckState } from "./recheck-state.ts";
import { joiningTimes } from "./segments.ts";
import { dueSweeps, windowedRechecks } from "./sweeps.ts";

type Instants = readonly (Instant | undefined)[];

/** The next recheck of each check that needs a run outside its schedule. */
export function rechecksAfter(
  outcomes: CheckOutcomes,
  incidents: readonly Incident[],
  { unanswered, awaitedTables, sweeps }: Required<Omit<RecheckState, "looks" | "recoveries">>,
  context: IncidentContext,
): Recheck[] {
  const silenceEnd = warehouseSilenceEnd(context.silences, context.now);
  const wanted = [
    ...[...outcomes.values()].flatMap((outcome) => slaRechecks(outcome, context)),
    ...[...outcomes.values()].flatMap((outcome) => waiverRechecks(outcome, context)),
    ...incidents.flatMap((incident) => incidentRechecks(incident, outcomes, context)),
    ...unanswered.map(({ check, since, triedAt, locked }) => ({
      check,
      at: locked ? lockRetryTime(locked.since, triedAt) : recheckTime(since, triedAt),
    })),
    // An outage that outlasts the warehouse's silence is announced when that ends.
    ...unanswered.flatMap(({ check }) => rechecksAt(check, [silenceEnd], context.now)),
    ...awaitedTables.flatMap((awaited) => tableRechecks(awaited, outcomes, context)),
    ...dueSweeps(sweeps, context),
  ]
    .filter(({ check, at }) => mayRunAt(outcomes.get(check)?.check, at, context))
    .map(({ check, at }) => ({ check, at: at > context.now ? at : context.now + SECOND }));
  const outstanding = context.recheckState.looks.filter(({ check }) => {
    const outcome = outcomes.get(check);
    return outcome !== undefined && outcome.result === undefined;
  });
  const rechecks = [...outstanding, ...wanted];
  return earliestRechecks([...rechecks, ...windowedRechecks(rechecks, outcomes)]);
}

/** Adds rechecks. A check that has an earlier one keeps that. */
export function withRechecks(state: RecheckState, rechecks: readonly Recheck[]): RecheckState {
  return { ...state, looks: earliestRechecks([...state.looks, ...rechecks]) };
}

/** One recheck for each check, in a fixed order, so that an unchanged plan compares equal. */
function earliestRechecks(rechecks: readonly Recheck[]): Recheck[] {
  const earliest = new Map<string, Instant>();
  for (const { check, at } of rechecks) earliest.set(check, Math.min(at, earliest.get(check) ?? at));
  return [...earliest].map(([check, at]) => ({ check, at })).sort((a, b) => compareText(a.check, b.check));
}

function slaRechecks({ check, result }: CheckOutcome, context: IncidentContext): Recheck[] {
  const { now, contract } = context;
  const instants: (Instant | undefined)[] = [];
  if (check.rule.kind === "deadline") {
    const [next] = deadlines(check.rule, contract.settings.calendar, new Date(now), 1);
    instants.push(next?.dueAt.toMillis());
  }
  const warnAt = result && warningTime(result, context);
  // At the very moment of `breachesAt` an age equals its limit, and still passes.
  if (warnAt !== undefined && result?.breachesAt)
    instants.push(warnAt, Date.parse(result.breachesAt) + SECOND);
  return rechecksAt(check.id, instants, now);
}

/** A waived failure alerts when its waiver ends, however far off the next scheduled run is. */
function waiverRechecks(
  { check, result }: CheckOutcome,
  { contract, recheckState, now }: IncidentContext,
): Recheck[] {
  if (result) return result.waiver ? [{ check: check.id, at: Date.parse(result.waiver.endsAt) }] : [];
  // An edit that shortens a waiver runs neither a sweep nor a rule with its own schedule, so their rechecks move here.
  const waivers = waiversInForce(check, contract, new Date(now));
  const isWaiting = waivers.length > 0 && recheckState.looks.some((recheck) => recheck.check === check.id);
  return isWaiting ? waivers.map(({ endsAt }) => ({ check: check.id, at: endsAt.getTime() })) : [];
}

function incidentRechecks(incident: Incident, outcomes: CheckOutcomes, context: IncidentContext): Recheck[] {
  const isSweep = ({ check }: IncidentCheck): boolean => outcomes.get(check)?.check.sweep !== undefined;
  const rechecked = incident.problems.filter(
    (problem) => !problem.passing && !isSweep(problem) && needsRecheck(incident, outcomes.get(problem.check)),
  );
  const pause = (context.shortestInterval ?? 0) * SECOND;
  const recheckOf = ({ since, triedAt, cause }: IncidentCheck): Instant => {
    // A repair of the root restarts the backoff. An explained check must also notice one that it was not woken for.
    const backoff = recheckTime(Math.max(since, cause?.repaired?.at ?? since), triedAt);
    return Math.max(cause ? Math.min(backoff, triedAt + HOUR) : backoff, triedAt + pause);
  };
  // All of them run at the earliest recheck, so that the checks of one table share a scan.
  const recheck = Math.min(...rechecked.map(recheckOf));
  return incident.problems.flatMap((problem) => {
    const { check, triedAt } = problem;
    const rechecks = rechecked.includes(problem) ? [recheck, recheckOf(problem)] : [];
    const others = problem.passing ? [stableAt(problem)] : notificationTimes(problem, incident, context);
    const sweeps = isSweep(problem) ? sweepRecheckTimes(problem, incident, context) : [];
    return rechecksAt(check, [...rechecks, ...sweeps, problem.waitingUntil, ...others], triedAt);
  });
}

/** A sweep reads the whole table, so its backoff runs from an hour to a day. A repair of the window can't wait for that. */
function sweepRecheckTimes(
  problem: IncidentCheck,
  { problems }: Incident,
  context: IncidentContext,
): Instants {
  const { since, triedAt, covered, windowed } = problem;
  if (covered && problems.some(({ check }) => check === windowed?.check)) return [];
  const pause = Math.max(clamp(triedAt - since, HOUR, DAY), (context.shortestInterval ?? 0) * SECOND);
  return [covered ? context.now : undefined, triedAt + pause];
}

/** Only the catalog is read until the table is back. A rebuild takes seconds, so the first tries come soon. */
function tableRechecks(
  { check, since }: AwaitedTable,
  outcomes: CheckOutcomes,
  context: IncidentContext,
): Recheck[] {
  const { result, inconclusive } = outcomes.get(check) ?? {};
  if (!result || inconclusive) return [];
  const { now, shortestInterval = 0 } = context;
  const graceEnd = since + confirmationDelay(result, context);
  const at =
    now < graceEnd
      ? Math.min(lockRetryTime(since, now), graceEnd)
      : Math.max(recheckTime(since, now), now + shortestInterval * SECOND);
  return [{ check, at }];
}

/** A rule that errors may be the one that times out, so it waits for the contract's schedule if it can. */
function needsRecheck({ kind }: Incident, outcome: CheckOutcome | undefined): boolean {
  if (kind !== "error") return kind === "violation";
  if (!outcome || outcome.check.rule.kind === "unenforced") return false;
  const { check, result } = outcome;
  return check.schedule !== undefined || check.rule.kind === "deadline" || result?.cause === "transient";
}

/** Exponential backoff: waits as long as the check has been failing, up to an hour, or six after the first day. */
function recheckTime(since: Instant, triedAt: Instant, shortest: number = MINUTE): Instant {
  const age = triedAt - since;
  return triedAt + clamp(age, shortest, age < DAY ? HOUR : 6 * HOUR);
}

/** Most locks last seconds, so the backoff starts lower. */
export function lockRetryTime(since: Instant, triedAt: Instant): Instant {
  return recheckTime(since, triedAt, 5 * SECOND);
}

/** When notifications about the check fall due. Each needs a run that confirms the failure. */
function notificationTimes(problem: IncidentCheck, incident: Incident, context: IncidentContext): Instants {
  const { sendAlerts, contract, silences, now } = context;
  if (!sendAlerts || contract.settings.alerts === "shadow") return [];
  if (problem.cause) {
    const hasConsumers = affectedContacts(problem, incident, context).length > 0;
    const root = context.upstream?.incidents.find(({ id }) => id === problem.cause?.incidentId);
    return [
      ...(root?.borrowsSteps ? remainingSteps(root, context).map(({ dueAt }) => dueAt) : []),
      releaseTime(problem),
      problem.silenced?.until,
      hasConsumers ? graceEnd(problem, context) : undefined,
    ];
  }
  if (isHeld(problem)) return [];
  if (problem.silenced) return [problem.silenced.until];
  const wasHeldBack = !problem.owner && problem.confirmedAt === problem.triedAt;
  return [
    wasHeldBack ? now : undefined,
    unannouncedEnd(problem, incident, silences, now),
    ...plannedEnds(problem, incident, silences, now),
    ...joiningTimes(problem.segments, contract.settings).map(({ at }) => at),
    reminderTime(incident),
    consumersTime(problem, incident, context),
    ...remainingSteps(incident, context).map(({ dueAt }) => dueAt),
  ];
}

/** Drops the times up to the check's last attempt, even if that attempt failed. This prevents a busy loop. */
function rechecksAt(check: string, instants: Instants, triedAt: Instant): Recheck[] {
  return instants.flatMap((at) => (at !== undefined && at > triedAt ? [{ check, at }] : []));
}
