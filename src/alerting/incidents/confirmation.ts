import { DateTime } from "luxon";
import type { Check } from "../../checks/check.ts";
import type { Result } from "../../checks/result.ts";
import { allowsNoBadRows } from "../../checks/rules/registry.ts";
import { isOpenDay } from "../../lib/time/calendar.ts";
import { type Instant, MINUTE, SECOND } from "../../lib/time/units.ts";
import type { CheckOutcomes } from "./check-outcomes.ts";
import type { IncidentContext } from "./context.ts";
import { isFlapping } from "./flapping.ts";
import type { IncidentCheck } from "./incident.ts";
import type { AwaitedTable } from "./recheck-state.ts";

/** A tool such as dbt drops a table or a view for some seconds while it rebuilds it. */
const MISSING_TABLE_GRACE = MINUTE;

/** For how many milliseconds nobody is notified of this result. An early warning is no failure, and never waits. */
export function confirmationDelay(result: Result, { contract, willRecheck }: IncidentContext): number {
  const { confirmAfter } = contract.settings;
  if (result.status === "pass") return 0;
  if (confirmAfter !== undefined) return confirmAfter * SECOND;
  return willRecheck && lacksTable(result) ? MISSING_TABLE_GRACE : 0;
}

/** Until when a check that has just failed, and is not confirmed yet, must wait. Undefined once it is confirmed. */
export function waitingTime(
  { since, streak }: Pick<IncidentCheck, "since" | "streak">,
  check: Check,
  result: Result,
  context: IncidentContext,
): Instant | undefined {
  const delay = confirmationDelay(result, context);
  // Otherwise a check that fails most of the time, but never for long, would hide for ever.
  if (isFlapping(streak) && (streak.waitedFor ?? 0) >= delay) return undefined;
  const until = since + delay;
  return delay > 0 && until > context.now && mayRunAt(check, until, context) ? until : undefined;
}

/**
 * Whether a check that now passes confirms its waiting failure, because the window that failed still does. That window
 * is measured only this once, so bad rows can't wait. Any other failure must have lasted for the whole wait.
 */
export function isConfirmedByAgingOut(
  { waitingUntil }: IncidentCheck,
  check: Check,
  { agedOut }: Result,
  now: Instant,
): boolean {
  return (
    agedOut !== undefined && waitingUntil !== undefined && (now >= waitingUntil || allowsNoBadRows(check))
  );
}

/** A rule with its own schedule does not apply on closed days, so it waits for its next slot. */
export function mayRunAt(check: Check | undefined, at: Instant, { contract, now }: IncidentContext): boolean {
  if (check?.schedule === undefined) return true;
  const { calendar, timezone: zone } = contract.settings;
  return [at, Math.max(at, now)].every((moment) =>
    isOpenDay(calendar, DateTime.fromMillis(moment, { zone })),
  );
}

function lacksTable({ missingTable, metric, property, status }: Result): boolean {
  return missingTable === true || (metric === "exists" && property === null && status === "fail");
}

function missingSince(check: string, { recheckState, now }: IncidentContext): Instant {
  return recheckState.awaitedTables?.find((entry) => entry.check === check)?.since ?? now;
}

/** Whether the result is due to a missing table that still has time to come back. */
export function isAwaitingTable(result: Result, context: IncidentContext): boolean {
  return (
    lacksTable(result) &&
    context.now < missingSince(result.check, context) + confirmationDelay(result, context)
  );
}

/** The checks whose last result was due to a missing table. */
export function awaitedTablesAfter(outcomes: CheckOutcomes, context: IncidentContext): AwaitedTable[] {
  const earlier = new Map(context.recheckState.awaitedTables?.map((entry) => [entry.check, entry]));
  return [...outcomes.values()].flatMap(({ check, result, inconclusive }) => {
    const before = earlier.get(check.id);
    if (!result || inconclusive) return before ?? [];
    return lacksTable(result) ? (before ?? { check: check.id, since: context.now }) : [];
  });
}
