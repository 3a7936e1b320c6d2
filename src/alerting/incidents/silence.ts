import type { Incident, IncidentCheck, Silenced } from "./incident.ts";
import { type Instant, MINUTE, SECOND } from "../../lib/time/units.ts";

/** A whole contract, unless it names a server, an object or an incident. Or else a whole warehouse. */
export interface SilenceScope {
  /** Null for a warehouse's silence. */
  readonly contractId: string | null;
  readonly server: string | null;
  readonly object: string | null;
  readonly incidentId: string | null;
  readonly warehouse?: string;
  /** The contracts that were downstream of it when the silence was set, which it covers too. */
  readonly downstream?: readonly string[];
}

/** It is stored as JSON, so its keys can't be renamed. */
export interface Silence extends SilenceScope {
  readonly id: string;
  /** For an incident's silence: its checks when the silence was set. Version 0.1.0 stored none. */
  readonly checks?: readonly Pick<IncidentCheck, "check" | "since">[];
  readonly reason: string;
  readonly by: string;
  /** Version 0.1.0 stored none. */
  readonly createdAt?: Instant;
  readonly startsAt: Instant;
  /** Lifting a silence moves its end to that moment, even if that is before its start. */
  readonly endsAt: Instant;
  readonly liftedBy?: string;
  /** Set where it stands for an occurrence of a maintenance window. */
  readonly isRecurring?: true;
}

/** The ids of the contracts that the silence names. A warehouse's names none. */
export function contractsOf({
  contractId,
  downstream = [],
}: Pick<SilenceScope, "contractId" | "downstream">): string[] {
  return contractId === null ? [] : [contractId, ...downstream];
}

function identityOf(silence: Silence): string {
  const { contractId, server, object, incidentId, warehouse, downstream, checks, by, reason } = silence;
  return JSON.stringify([contractId, server, object, incidentId, warehouse, downstream, checks, by, reason]);
}

/** Whether two silences come from the same request, made twice: with the same end, or for as long from now. */
export function isSameRequest(a: Silence, b: Silence): boolean {
  if (identityOf(a) !== identityOf(b)) return false;
  const { startsAt, createdAt = startsAt } = a.startsAt > b.startsAt ? a : b;
  if (a.startsAt !== b.startsAt && createdAt < startsAt) return false;
  // A client that works out the end by its own clock is a few milliseconds off each time.
  return a.endsAt === b.endsAt || Math.abs(a.endsAt - a.startsAt - (b.endsAt - b.startsAt)) < SECOND;
}

/**
 * Whether a new silence would add nothing to one that is stored, as after a second press or a retried request. Of two
 * requests that race, the one with the later time may be stored first.
 */
export function isRepeatOf(stored: Silence, silence: Silence): boolean {
  return (
    stored.liftedBy === undefined &&
    isSameRequest(stored, silence) &&
    stored.startsAt - silence.startsAt < MINUTE &&
    silence.endsAt - stored.endsAt < MINUTE
  );
}

/**
 * Whether the incident is in the scope of a silence that was loaded for its target, as only the store knows the target's
 * warehouse. The silence may still leave out some of its checks.
 */
export function covers(silence: Silence, { id, target, object }: Incident): boolean {
  return (
    (silence.contractId === null || contractsOf(silence).includes(target.contractId)) &&
    (silence.server ?? target.server) === target.server &&
    (silence.object ?? object) === object &&
    (silence.incidentId ?? id) === id
  );
}

/** An incident's silence is for the failures that were known. A check that recovers and fails again is a new one. */
function coversCheck(silence: Silence, incident: Incident, problem: IncidentCheck): boolean {
  if (!covers(silence, incident)) return false;
  if (silence.incidentId === null) return true;
  return [problem, problem.windowed ?? problem].some(
    ({ check, since }) =>
      silence.checks?.some((known) => known.check === check && known.since === since) ??
      since <= silence.startsAt,
  );
}

export function coversAnyCheck(silence: Silence, incident: Incident): boolean {
  return incident.problems.some((problem) => coversCheck(silence, incident, problem));
}

/**
 * Marks each check with its longest silence that was active at any time from `from` to `to`, and the incident
 * too if that leaves no check out.
 */
export function withSilences(
  incident: Incident,
  silences: readonly Silence[],
  from: Instant,
  to: Instant = from,
): Incident {
  const active = silences
    .filter(({ startsAt, endsAt }) => startsAt <= to && from < endsAt)
    .sort((a, b) => b.endsAt - a.endsAt);
  const problems = incident.problems.map((problem): IncidentCheck => {
    const longest = active.find((silence) => coversCheck(silence, incident, problem));
    return {
      ...problem,
      silenced: longest && { until: longest.endsAt, by: longest.by, reason: longest.reason },
    };
  });
  const marks = problems.flatMap(({ silenced }): Silenced | [] => silenced ?? []);
  const [shortest] = marks.sort((a, b) => a.until - b.until);
  return { ...incident, problems, silenced: marks.length === problems.length ? shortest : undefined };
}

/**
 * When a silence on the check ended, if that was after the owner was last sent the whole incident. A maintenance window
 * doesn't count, or each occurrence would repeat an alert.
 */
export function unannouncedEnd(
  problem: IncidentCheck,
  incident: Incident,
  silences: readonly Silence[],
  now: Instant,
): Instant | undefined {
  const { announcedAt = incident.openedAt } = incident;
  return silences.find(
    (silence) =>
      !silence.isRecurring &&
      coversCheck(silence, incident, problem) &&
      announcedAt < silence.endsAt &&
      silence.endsAt <= now,
  )?.endsAt;
}

/** When the silences on the check that have not started will end. What still fails then is announced. */
export function plannedEnds(
  problem: IncidentCheck,
  incident: Incident,
  silences: readonly Silence[],
  now: Instant,
): Instant[] {
  return silences
    .filter((silence) => silence.startsAt > now && coversCheck(silence, incident, problem))
    .map(({ endsAt }) => endsAt);
}

/** The end of the silence that is active on the whole warehouse, if there is one. */
export function warehouseSilenceEnd(silences: readonly Silence[], now: Instant): Instant | undefined {
  const ends = silences
    .filter(({ warehouse, startsAt, endsAt }) => warehouse !== undefined && startsAt <= now && now < endsAt)
    .map(({ endsAt }) => endsAt);
  return ends.length > 0 ? Math.max(...ends) : undefined;
}
