import { withAffected } from "../causes/affected.ts";
import { amend, type IncidentEvent, type PendingNotification, unchanged } from "./change.ts";
import type { Incident } from "./incident.ts";
import { withEndings } from "./lifecycle.ts";
import { withRechecks } from "./rechecks.ts";
import { endingOf } from "./incident-check.ts";
import { publish, type Update } from "../notifications/publish.ts";
import { type Silence, withSilences } from "./silence.ts";
import { isOverFor, knowsCheck, notify, notifyOfEnds } from "../notifications/subscribers.ts";
import type { Instant } from "../../lib/time/units.ts";
import type { RecheckState } from "./recheck-state.ts";
import { isProgram } from "../notifications/routing.ts";

/**
 * People see an acknowledgement as an edited message, and get a reply only where it has a note. A pager can't be edited,
 * so it gets a notification.
 */
export function acknowledged(incident: Incident, by: string, now: Instant, note?: string): Update {
  const first = incident.acknowledged ?? { at: now, by };
  const change = amend(
    unchanged(incident),
    { acknowledged: note === undefined ? first : { ...first, note: { by, text: note } } },
    { kind: "acknowledged", by, detail: note },
  );
  const pending = incident.listeners
    .filter(
      ({ audience, recipient }) => (note !== undefined || isProgram(recipient)) && audience !== "consumer",
    )
    .map((to): PendingNotification => ({ to, reason: "acknowledged" }));
  return publish(notify(change, pending), now);
}

/**
 * Ends these checks as expected. Each subscriber who knew of one hears of it once: as the resolution where nothing else
 * fails for it, and otherwise in a reply. A pager gets no such reply, which would ring again.
 */
export function markedAsExpected(
  incident: Incident,
  checks: readonly string[],
  by: string,
  now: Instant,
  note?: string,
): Update {
  const reason = `marked as expected by ${by}${note === undefined ? "" : `: ${note}`}`;
  const marked = incident.problems.filter(({ check }) => checks.includes(check));
  const problems = incident.problems.filter((problem) => !marked.includes(problem));
  const endings = marked.map((problem) => ({ ...endingOf(problem, "expected", now), reason }));
  const event = { kind: "expected", by, detail: note } as const;
  const change = withEndings(amend(unchanged(incident), { problems }, event), endings);
  const announced = marked.filter(({ owner }) => owner).map(({ check }) => check);
  const replies = incident.listeners.flatMap((to): PendingNotification[] => {
    const known = announced.filter((check) => knowsCheck(to, check));
    const getsReply = !isProgram(to.recipient) && known.length > 0 && !isOverFor(to, change.incident);
    return getsReply ? [{ to, reason: "expected", checks: known }] : [];
  });
  return publish(notifyOfEnds(notify(change, replies)), now);
}

/** Updates the incident after one of these silences was created or lifted. */
export function silencesChanged(
  incident: Incident,
  silences: readonly Silence[],
  event: IncidentEvent,
  now: Instant,
): Update {
  const marked = withSilences(incident, silences, now);
  const isStillMuted = event.kind === "unsilenced" && marked.problems.some(({ silenced }) => silenced);
  const detail = event.detail ?? (isStillMuted ? "another silence is still active" : undefined);
  return publish(amend(unchanged(incident), marked, { ...event, detail }), now);
}

/** Schedules a recheck for the end of each check's silence, to alert on what still fails then. */
export function recheckAfterSilences(
  recheckState: RecheckState,
  incidents: readonly Incident[],
  now: Instant,
): RecheckState {
  const rechecks = incidents.flatMap(({ problems }) =>
    problems.map(({ check, silenced }) => ({ check, at: silenced?.until ?? now })),
  );
  return withRechecks(recheckState, rechecks);
}

/** Ends an incident of a contract that is no longer monitored. */
export function closed(incident: Incident, reason: string, now: Instant): Update {
  const endings = incident.problems.map((problem) => ({ ...endingOf(problem, "closed", now), reason }));
  return publish(notifyOfEnds(withEndings(amend(unchanged(incident), { problems: [] }), endings)), now);
}

/** Updates a root, of a contract that may still be monitored, after these incidents were closed. */
export function affectedClosed(root: Incident, dependents: readonly Incident[], now: Instant): Update {
  return publish(notifyOfEnds(withAffected(unchanged(root), dependents, now)), now);
}
