import type { Knex } from "knex";
import { errorsFirst, type Incident, type IncidentKind } from "../../alerting/incidents/incident.ts";
import { coversAnyCheck } from "../../alerting/incidents/silence.ts";
import { subjectOf } from "../../alerting/messages/phrases.ts";
import { groupBy } from "../../lib/collections.ts";
import { noSuchIncident } from "../services/incidents.ts";
import { findAnyIncident, findIncidents } from "../../store/incidents/incidents.ts";
import { type IncidentFilter, listViolations } from "../../store/incidents/list.ts";
import { listTargetSilences } from "../../store/incidents/silences.ts";
import { type NotificationRecord, listNotifications } from "../../store/outbox/sent.ts";
import { type IncidentChecks, readIncidentChecks } from "./incident-checks.ts";
import { type IncidentJson, incidentJson, type SilenceJson, silenceJson } from "./incident-json.ts";
import { readTimeline, type TimelineEvent } from "./incident-timeline.ts";
import { peekPage } from "./paging.ts";

interface RelatedIncident {
  readonly incident: string;
  readonly contract: string;
  /** The contract's name, with the object where that is another. */
  readonly table: string;
  readonly checks: readonly string[];
}

export interface UpstreamIncident extends RelatedIncident, Pick<IncidentJson, "severity" | "owners"> {
  readonly isResolved: boolean;
  /** None of its checks fails, and it is only open because they have been flapping. */
  readonly isHeldOpen: boolean;
}

export interface IncidentDetail extends Omit<IncidentJson, keyof IncidentChecks>, IncidentChecks {
  readonly kind: IncidentKind;
  readonly name: string;
  readonly major: number;
  /** Who uses what is failing. */
  readonly consumers: readonly string[];
  /** The discovered readers that it affects, beside those. */
  readonly readers: readonly string[];
  /** The violations upstream that were open at its last run. */
  readonly upstream: readonly UpstreamIncident[];
  /** The roots that explain any of its checks, or explained all of it to its end. */
  readonly causes: readonly UpstreamIncident[];
  /** The incidents that it explains, or has explained. */
  readonly affects: readonly (RelatedIncident & {
    readonly consumers: readonly string[];
    /** False once those checks have ended, or have become a fault of their own. */
    readonly isAffected: boolean;
  })[];
  readonly silences: readonly SilenceJson[];
  readonly timeline: readonly TimelineEvent[];
  readonly notifications: readonly NotificationRecord[];
}

export interface IncidentList {
  readonly incidents: readonly IncidentJson[];
  readonly more: boolean;
}

export async function readIncidents(db: Knex, filter: IncidentFilter, now: Date): Promise<IncidentList> {
  const { items, more } = await peekPage(filter, (page) => listViolations(db, { ...filter, ...page }));
  return { incidents: items.map((incident) => incidentJson(incident, now)), more };
}

/** Finds an incident of any kind, because an early warning links to its page too. */
export async function readIncident(db: Knex, id: string, now: Date): Promise<IncidentDetail> {
  const incident = await findAnyIncident(db, id);
  if (!incident) throw noSuchIncident(id);
  const { kind, contract, target, problems, upstream, causedBy, resolved } = incident;
  const causeIds = [causedBy, ...problems.map(({ cause }) => cause?.incidentId)].filter(
    (each) => each !== undefined,
  );
  const json = incidentJson(incident, now);
  const silences = resolved ? [] : await listTargetSilences(db, target, now);
  return {
    ...json,
    kind,
    name: contract.name,
    major: target.major,
    ...(await readIncidentChecks(db, incident, json)),
    consumers: [...new Set(problems.flatMap(({ consumers }) => consumers))],
    readers: [...new Set(problems.flatMap(({ readers }) => readers ?? []))],
    upstream: await readUpstream(
      db,
      upstream.map(({ incidentId }) => incidentId),
    ),
    causes: await readUpstream(db, causeIds),
    affects: affectedIncidents(incident),
    silences: silences.filter((silence) => coversAnyCheck(silence, incident)).map(silenceJson),
    timeline: await readTimeline(db, incident, now),
    notifications: await listNotifications(db, incident.id),
  };
}

async function readUpstream(db: Knex, ids: readonly string[]): Promise<UpstreamIncident[]> {
  return (await findIncidents(db, ids))
    .map((each) => ({
      incident: each.id,
      contract: each.target.contractId,
      table: subjectOf(each),
      checks: (each.resolved ? each.endings : each.problems).map(({ check }) => check),
      severity: each.severity,
      owners: each.contract.owners,
      isResolved: each.resolved !== undefined,
      isHeldOpen: !each.resolved && each.problems.every(({ passing }) => passing),
    }))
    .toSorted(errorsFirst);
}

function affectedIncidents({ affected = [] }: Incident): IncidentDetail["affects"] {
  return [...groupBy(affected, ({ incidentId }) => incidentId)].map(([incident, entries]) => ({
    incident,
    contract: entries[0]?.target.contractId ?? "",
    table: entries[0]?.subject ?? "",
    checks: entries.map(({ check }) => check),
    consumers: [...new Set(entries.flatMap(({ consumers }) => consumers))],
    isAffected: entries.some(({ ended }) => !ended),
  }));
}
