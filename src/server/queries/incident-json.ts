import type { Severity } from "../../checks/check.ts";
import { recoveryPeriodOf } from "../../alerting/incidents/flapping.ts";
import {
  type Incident,
  type IncidentCheck,
  markableChecks,
  type Resolution,
  type Silenced,
} from "../../alerting/incidents/incident.ts";
import type { Silence } from "../../alerting/incidents/silence.ts";
import { listOf } from "../../lib/text/format.ts";
import type { Instant } from "../../lib/time/units.ts";

/** The public form of an incident. It holds no offending values. */
export interface IncidentJson {
  readonly id: string;
  readonly contract: string;
  readonly version: string;
  readonly server: string;
  readonly object: string | null;
  readonly severity: Severity;
  readonly state: "open" | "acknowledged" | "resolved";
  readonly owners: readonly string[];
  readonly openedAt: string;
  readonly acknowledgedAt: string | null;
  readonly acknowledgedBy: string | null;
  /** The latest note of an acknowledgement. */
  readonly note: { readonly by: string; readonly text: string } | null;
  /** Null unless all of its checks are silenced. */
  readonly silencedUntil: string | null;
  /** Set while none of its failures is confirmed, and so nobody is notified: when the first can be. */
  readonly waitingUntil: string | null;
  /** Set while none of its checks fails, and it is only held open because they have been flapping. */
  readonly passingSince: string | null;
  /** The id of the incident that explains all of it. */
  readonly causedBy: string | null;
  readonly resolvedAt: string | null;
  readonly resolution: Resolution | null;
  readonly failing: readonly {
    check: string;
    property: string | null;
    since: string;
    /** The time of the result that `message` is from. */
    lastFailedAt: string;
    message: string;
    /** Set while it no longer fails, and stays in the incident because it has been flapping. */
    passing: { since: string; resolvesAt: string; how: Resolution } | null;
    /** Why it can no longer be measured. */
    unmeasured: string | null;
    sql: string | null;
    silencedUntil: string | null;
    waitingUntil: string | null;
    causedBy: string | null;
    /** Whether it can be marked as expected. */
    markable: boolean;
  }[];
  /** The checks that have left it. */
  readonly ended: readonly {
    check: string;
    property: string | null;
    since: string;
    at: string;
    how: Resolution;
    /** Of its last failure. It may be null where version 0.1.0 saw the end. */
    message: string | null;
  }[];
}

export interface SilenceJson {
  readonly id: string;
  /** `*` for a warehouse's silence, because version 0.1.0 released this key as a string. */
  readonly contract: string;
  readonly warehouse: string | null;
  /** The other contracts that it covers, where it was set for all that is downstream. */
  readonly downstream: readonly string[] | null;
  readonly server: string | null;
  readonly object: string | null;
  readonly incident: string | null;
  /** The checks that an incident's silence covers. Null for a contract's, and for one that 0.1.0 stored. */
  readonly checks: readonly string[] | null;
  readonly reason: string;
  readonly by: string;
  readonly createdAt: string;
  readonly startsAt: string;
  readonly endsAt: string;
  readonly liftedBy: string | null;
}

export function incidentJson(incident: Incident, now: Date): IncidentJson {
  const { id, target, contract, object, severity, acknowledged, silenced, resolved } = incident;
  const endOf = (mark: Silenced | undefined): string | null =>
    !resolved && mark && mark.until > now.getTime() ? iso(mark.until) : null;
  const waits = incident.problems.flatMap(({ waitingUntil }) => waitingUntil ?? []);
  const isWaiting = waits.length > 0 && waits.length === incident.problems.length;
  const markable = new Set(markableChecks(incident).map(({ check }) => check));
  const passes = incident.problems.flatMap(({ passing }) => passing?.since ?? []);
  const isPassing = passes.length > 0 && passes.length === incident.problems.length;
  const openState = acknowledged ? "acknowledged" : "open";
  return {
    id,
    contract: target.contractId,
    version: contract.version,
    server: target.server,
    object,
    severity,
    state: resolved ? "resolved" : openState,
    owners: contract.owners,
    openedAt: iso(incident.openedAt),
    acknowledgedAt: acknowledged ? iso(acknowledged.at) : null,
    acknowledgedBy: acknowledged?.by ?? null,
    note: acknowledged?.note ?? null,
    silencedUntil: endOf(silenced),
    waitingUntil: isWaiting ? iso(Math.min(...waits)) : null,
    passingSince: isPassing ? iso(Math.max(...passes)) : null,
    causedBy: incident.causedBy ?? null,
    resolvedAt: resolved ? iso(resolved.at) : null,
    resolution: resolved?.how ?? null,
    failing: incident.problems.map((problem) => ({
      check: problem.check,
      property: problem.property ?? null,
      since: iso(problem.since),
      lastFailedAt: iso(problem.confirmedAt),
      message: problem.evidence.text,
      passing: passingJson(problem),
      unmeasured: problem.unmeasured ?? null,
      sql: problem.evidence.sql ?? null,
      // Version 0.1.0 marks only the incident.
      silencedUntil: endOf(problem.silenced ?? silenced),
      waitingUntil: problem.waitingUntil === undefined ? null : iso(problem.waitingUntil),
      causedBy: problem.cause?.incidentId ?? null,
      markable: markable.has(problem.check),
    })),
    ended: incident.endings.map(({ check, property = null, since, at, how, evidence }) => ({
      check,
      property,
      since: iso(since),
      at: iso(at),
      how,
      message: evidence?.text ?? null,
    })),
  };
}

function passingJson({ passing, streak }: IncidentCheck): IncidentJson["failing"][number]["passing"] {
  if (!passing) return null;
  const { since, waived, redefined, agedOut } = passing;
  const how = waived ? "waived" : redefined ? "removed" : agedOut ? "agedOut" : "repaired";
  return { since: iso(since), resolvesAt: iso(since + recoveryPeriodOf(streak)), how };
}

export function silenceJson(silence: Silence): SilenceJson {
  const { id, contractId, server, object, incidentId, reason, by, startsAt, endsAt, liftedBy } = silence;
  return {
    id,
    contract: contractId ?? "*",
    warehouse: silence.warehouse ?? null,
    downstream: silence.downstream ?? null,
    server,
    object,
    incident: incidentId,
    checks: silence.checks?.map(({ check }) => check) ?? null,
    reason,
    by,
    createdAt: iso(silence.createdAt ?? startsAt),
    startsAt: iso(startsAt),
    endsAt: iso(endsAt),
    liftedBy: liftedBy ?? null,
  };
}

function iso(instant: Instant): string {
  return new Date(instant).toISOString();
}

/** "silenced", "partly silenced", or undefined where no check is. */
export function silenceLabel({ silencedUntil, failing }: IncidentJson): string | undefined {
  if (silencedUntil !== null) return "silenced";
  return failing.some((check) => check.silencedUntil !== null) ? "partly silenced" : undefined;
}

/** What an incident's silence covers, in words. */
export function silencedChecks({ checks }: SilenceJson): string {
  return checks ? listOf(checks, 5) : "the checks that were failing";
}
