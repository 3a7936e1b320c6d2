import type { Knex } from "knex";
import type { IncidentEvent } from "../../alerting/incidents/change.ts";
import { type Incident, isFinished, type Target } from "../../alerting/incidents/incident.ts";
import type { Instant } from "../../lib/time/units.ts";
import { selectRows, storable, toJson } from "../sql.ts";

/** Ids are random, so a new one that is taken must fail the transaction rather than overwrite a row. */
export async function insertIncident(trx: Knex.Transaction, incident: Incident): Promise<void> {
  const { id, kind, target, object, severity, openedAt } = incident;
  await trx("incident_log").insert({
    incident_id: id,
    kind,
    contract_id: target.contractId,
    major: target.major,
    server: target.server,
    object: object && storable(object),
    severity,
    opened_at: new Date(openedAt),
    ...changingColumns(incident),
  });
}

export async function updateIncident(trx: Knex.Transaction, incident: Incident): Promise<void> {
  await trx("incident_log").where({ incident_id: incident.id }).update(changingColumns(incident));
}

function changingColumns(incident: Incident): Record<string, Knex.Value> {
  const { contract, acknowledged, resolved } = incident;
  const dateOf = (instant: Instant | undefined): Date | null =>
    instant === undefined ? null : new Date(instant);
  return {
    version: contract.version,
    owner: storable(contract.owners.join(", ")) || null,
    acknowledged_at: dateOf(acknowledged?.at),
    acknowledged_by: acknowledged ? storable(acknowledged.by) : null,
    resolved_at: dateOf(resolved?.at),
    resolution: resolved?.how ?? null,
    caused_by: incident.causedBy ?? null,
    finished: isFinished(incident),
    body: toJson(incident),
  };
}

export async function insertEvents(
  trx: Knex.Transaction,
  incidentId: string,
  events: readonly IncidentEvent[],
  now: Date,
): Promise<void> {
  if (events.length === 0) return;
  await trx("incident_events").insert(
    events.map(({ kind, by, detail }) => ({
      incident_id: incidentId,
      happened_at: now,
      kind,
      actor: by === undefined ? null : storable(by),
      detail: detail === undefined ? null : storable(detail),
    })),
  );
}

/** Also finds early warnings, and incidents of rules that could not be measured. */
export async function findAnyIncident(db: Knex, incidentId: string): Promise<Incident | undefined> {
  const rows = await selectRows<{ body: Incident }>(
    db,
    "SELECT body FROM incident_log WHERE incident_id = ?",
    [storable(incidentId).toLowerCase()],
  );
  return rows[0]?.body;
}

export async function findViolation(db: Knex, incidentId: string): Promise<Incident | undefined> {
  const incident = await findAnyIncident(db, incidentId);
  return incident?.kind === "violation" ? incident : undefined;
}

/** Those of these contracts that have an unfinished incident. */
export function listContractsWithIncidents(db: Knex, ids: readonly string[]): Promise<string[]> {
  return db("incident_log")
    .whereRaw("NOT finished AND contract_id = ANY (?)", [[...ids]])
    .distinct()
    .orderBy("contract_id")
    .pluck<string[]>("contract_id");
}

/** A contract's targets that have an unfinished incident. */
export function listTargetsWithIncidents(db: Knex, contractId: string): Promise<Target[]> {
  return selectRows<Target>(
    db,
    `SELECT DISTINCT contract_id AS "contractId", major, server FROM incident_log
     WHERE NOT finished AND contract_id = ? ORDER BY major, server`,
    [contractId],
  );
}

export async function findIncidents(db: Knex, ids: readonly string[]): Promise<Incident[]> {
  if (ids.length === 0) return [];
  return db("incident_log")
    .whereRaw("incident_id = ANY (:ids)", { ids: [...ids] })
    .orderBy(["opened_at", "incident_id"])
    .pluck<Incident[]>("body");
}

/** Those of these incidents that have been resolved. */
export async function findResolvedIncidents(db: Knex, ids: readonly string[]): Promise<Incident[]> {
  if (ids.length === 0) return [];
  return db("incident_log")
    .whereRaw("incident_id = ANY (:ids)", { ids: [...ids] })
    .whereNotNull("resolved_at")
    .pluck<Incident[]>("body");
}
