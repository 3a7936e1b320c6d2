import { type Check, sweepInterval } from "../../checks/check.ts";
import type { ContractHeader } from "../../checks/outline.ts";
import type { Result } from "../../checks/result.ts";
import { clamp, HOUR, type Instant, MINUTE } from "../../lib/time/units.ts";
import { nextSlot } from "../../lib/time/slots.ts";
import type { Contract } from "../../contract/model.ts";
import type { Run } from "../../checks/run/run.ts";
import type { PlannedWork } from "./planned.ts";

/** A run, with everything that SLO accounting needs. */
export interface ObservedRun {
  readonly contract: Contract;
  /** All of the contract's checks, though the run may have covered only some. */
  readonly checks: readonly Check[];
  /** The cron schedule of the checks that have none of their own. */
  readonly schedule: string;
  /** The warehouse's minimum interval between runs, in seconds. It slows every schedule. */
  readonly shortestInterval?: number;
  readonly run: Run;
  /** The instant at which the run measured. */
  readonly now: Instant;
  readonly finishedAt: Instant;
  /** The silences since the last run that are planned work. */
  readonly planned?: readonly PlannedWork[];
}

/** An `idle` check doesn't count: it was skipped, or has not run yet. */
type State = "good" | "bad" | "unknown" | "idle";

interface Validity {
  /** The check's next slot. */
  readonly dueAt: Instant;
  /** Until then, the slot's run may still be waiting in the queue. */
  readonly overdueAt: Instant;
}

/** What a check's last result says, and for how long. */
export interface SloStatus extends Validity {
  readonly check: string;
  readonly state: State;
  /** When it last passed, unless it has failed since. */
  readonly passedAt?: Instant;
  /** When it began to fail, unless it has passed since. Version 0.1.0 stored none. */
  readonly failingSince?: Instant;
}

export interface SloStatuses {
  readonly compliance: readonly SloStatus[];
  readonly availability: readonly SloStatus[];
}

const STATES = { pass: "good", fail: "bad", error: "unknown", skipped: "idle" } as const;

/** A failure caused by replication lag says nothing about the producer. A waived one is no violation. */
export function complianceOf({ status, cause, waiver }: Result): State {
  if (waiver) return "good";
  return cause === "replicaLag" ? "unknown" : STATES[status];
}

/** An unreachable warehouse affects consumers too. A refused password affects only the monitor. */
function availabilityOf({ status, cause }: Result): State {
  return cause === "unreachable" ? "bad" : STATES[status];
}

/** A failure whose start was not stored counts as older than any planned work. */
export function startOfFailure(status: SloStatus | undefined): Instant | undefined {
  return status?.failingSince ?? (status?.state === "bad" ? 0 : undefined);
}

/** `starts` has the start of each failure that is known to be older than the run. */
export function statusesAfter(
  before: SloStatuses | undefined,
  observed: ObservedRun,
  starts: ReadonlyMap<string, Instant | undefined>,
): SloStatuses {
  const { checks, run, now } = observed;
  const results = new Map(run.results.map((result) => [result.check, result]));
  const validityOf = validityFinder(observed);

  function follow(
    followed: readonly Check[],
    stateOf: (result: Result) => State,
    known: readonly SloStatus[] = [],
  ): SloStatus[] {
    const earlier = new Map(known.map((status) => [status.check, status]));
    return followed.map((check) => {
      const [last, result] = [earlier.get(check.id), results.get(check.id)];
      if (last && !result) return last;
      const state = result ? stateOf(result) : "idle";
      const passedAt = state === "bad" ? undefined : state === "good" ? now : last?.passedAt;
      const start = state === "bad" ? (starts.get(check.id) ?? now) : undefined;
      const failingSince = state === "good" || state === "idle" ? undefined : (startOfFailure(last) ?? start);
      return { check: check.id, state, passedAt, failingSince, ...validityOf(check) };
    });
  }

  const errorChecks = checks.filter(({ severity }) => severity === "error");
  const tables = checks.filter(({ rule, property }) => rule.kind === "exists" && !property);
  return {
    compliance: follow(errorChecks, complianceOf, before?.compliance),
    availability: follow(tables, availabilityOf, before?.availability),
  };
}

/**
 * How long each check's result is valid. It counts from the run's end, because slots that pass during a run get no run
 * of their own.
 */
export function validityFinder({
  contract,
  schedule,
  shortestInterval,
  finishedAt,
}: Pick<ObservedRun, "schedule" | "shortestInterval" | "finishedAt"> & {
  readonly contract: ContractHeader;
}): (check: Pick<Check, "schedule" | "sweep">) => Validity {
  const { timezone, calendar } = contract.settings;
  const validities = new Map<string | undefined, Validity>();
  function validityOf(ruleSchedule: string | undefined): Validity {
    const slots =
      ruleSchedule === undefined ? { cron: schedule, timezone } : { cron: ruleSchedule, timezone, calendar };
    const dueAt = nextSlot({ ...slots, shortestInterval }, new Date(finishedAt))?.getTime() ?? finishedAt;
    return validUntil(dueAt);
  }
  function validUntil(dueAt: Instant): Validity {
    return { dueAt, overdueAt: dueAt + clamp((dueAt - finishedAt) / 2, 5 * MINUTE, HOUR) };
  }
  return ({ schedule: ruleSchedule, sweep }) => {
    if (sweep) return validUntil(finishedAt + sweepInterval(sweep, shortestInterval));
    const validity = validities.get(ruleSchedule) ?? validityOf(ruleSchedule);
    validities.set(ruleSchedule, validity);
    return validity;
  };
}

/**
 * Projects statuses over the time from `from` to `to`, in which no run came. That time is good or bad until some
 * instant, and unknown after it. One bad check makes it bad, and it is good only if every check is.
 */
export function projectStatuses(
  statuses: readonly SloStatus[],
  from: Instant,
  to: Instant,
): { isGood: boolean; until: Instant } {
  const endOf = ({ dueAt, overdueAt }: SloStatus): Instant => (to > overdueAt ? Math.max(from, dueAt) : to);
  const bad = statuses.filter(({ state }) => state === "bad");
  if (bad.length > 0) return { isGood: false, until: Math.max(...bad.map(endOf)) };
  const states = new Set(statuses.map(({ state }) => state));
  const isKnownGood = states.has("good") && !states.has("unknown");
  return { isGood: true, until: isKnownGood ? Math.min(...statuses.map(endOf)) : from };
}
