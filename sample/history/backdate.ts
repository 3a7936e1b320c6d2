import type { Knex } from "knex";
import type { IncidentEvent } from "../../src/alerting/incidents/change.ts";
import type { Incident } from "../../src/alerting/incidents/incident.ts";
import type { Contract } from "../../src/contract/model.ts";
import { SECOND } from "../../src/lib/time/units.ts";
import { insertEvents, updateIncident } from "../../src/store/incidents/incidents.ts";
import { loadTimeline } from "../../src/store/incidents/list.ts";

export interface PastIncident {
  readonly incident: Incident;
  readonly timeline: readonly { readonly events: readonly IncidentEvent[]; readonly at: Date }[];
}

/** Makes an incident of the first live run begin where the one that the backfill left open did. */
export async function backdate(
  trx: Knex.Transaction,
  contract: Contract,
  live: Incident,
  { incident: past, timeline }: PastIncident,
): Promise<void> {
  const starts = new Map(past.problems.map(({ check, since }) => [check, since]));
  // The past sends no alerts, so the steps that fell due in it count as taken.
  const steps = contract.settings.escalation
    .map(({ after }) => after)
    .filter((after) => past.openedAt + after * SECOND < live.openedAt);
  await updateIncident(trx, {
    ...live,
    openedAt: past.openedAt,
    escalatedAfter: steps.length > 0 ? Math.max(...steps) : live.escalatedAfter,
    problems: live.problems.map((problem) => ({
      ...problem,
      since: starts.get(problem.check) ?? problem.since,
    })),
  });
  await trx("incident_log")
    .where({ incident_id: live.id })
    .update({ opened_at: new Date(past.openedAt) });

  // A timeline is in the order in which it was written.
  const later = (await loadTimeline(trx, live.id)).filter(({ kind }) => kind !== "opened");
  await trx("incident_events").where({ incident_id: live.id }).delete();
  for (const { events, at } of timeline) await insertEvents(trx, live.id, events, at);
  const joined = live.problems.filter(({ check, since }) => !starts.has(check) && since === live.openedAt);
  if (joined.length > 0) {
    const detail = joined.map(({ check }) => check).join(", ");
    await insertEvents(trx, live.id, [{ kind: "joined", detail }], new Date(live.openedAt));
  }
  for (const { kind, by, detail, at } of later) {
    await insertEvents(trx, live.id, [{ kind, by: by ?? undefined, detail: detail ?? undefined }], at);
  }
}
