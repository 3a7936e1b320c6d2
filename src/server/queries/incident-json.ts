import type { Severity } from "../../checks/check.ts";
import {
  type Incident,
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
  /** The id of the incident that explains all of it. */
  readonly causedBy: string | null;
  readonly resolvedAt: string | null;
  readonly resolution: Resolution | null;
  readonly failing: readonly {
    check: string;
    since: string;
    message: string;
    sql: string | null;
    silencedUntil: string | null;
    waitingUntil: string | null;
    causedBy: string | null;
    /** Whether it can be marked as expected. */
    markable: boolean;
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
    causedBy: incident.causedBy ?? null,
    resolvedAt: resolved ? iso(resolved.at) : null,
    resolution: resolved?.how ?? null,
    failing: incident.problems.map(({ check, since, evidence, silenced: own, waitingUntil, cause }) => ({
      check,
      since: iso(since),
      message: evidence.text,
      sql: evidence.sql ?? null,
      // Version 0.1.0 marks only the incident.
      silencedUntil: endOf(own ?? silenced),
      waitingUntil: waitingUntil === undefined ? null : iso(waitingUntil),
      causedBy: cause?.incidentId ?? null,
      markable: markable.has(check),
    })),
  };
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
