import type { Knex } from "knex";
import { acknowledged, affectedClosed, closed } from "../../alerting/incidents/actions.ts";
import type { Incident } from "../../alerting/incidents/incident.ts";
import type { Update } from "../../alerting/notifications/publish.ts";
import { applyUpdates, recheckDownstream } from "./apply-updates.ts";
import { timeOf } from "../../alerting/messages/phrases.ts";
import { UserError } from "../../lib/errors.ts";
import { findIncidents, findViolation, listTargetsWithIncidents } from "../../store/incidents/incidents.ts";
import { lockIncidents, lockState, lockWithRoots } from "../../store/incidents/state.ts";
import { NotFoundError } from "../../store/errors.ts";
import { contractBudgetKey } from "../../alerting/system-alerts/warehouse.ts";
import { deleteRecheckStates, isAnyOverBudget, type Targets } from "../../store/incidents/recheck-states.ts";
import { clearSystemAlert } from "./system-alerts.ts";

export function noSuchIncident(id: string): NotFoundError {
  return new NotFoundError(`There is no incident "${id}". "contractd incidents" lists them.`);
}

export async function findIncident(db: Knex, id: string): Promise<Incident> {
  const incident = await findViolation(db, id);
  if (!incident) throw noSuchIncident(id);
  return incident;
}

/** Locks and loads an incident. Throws if it is unknown or resolved. */
export async function lockOpenIncident(trx: Knex.Transaction, id: string): Promise<Incident> {
  const { target } = await findIncident(trx, id);
  await lockIncidents(trx, [target.contractId]);
  const incident = await findIncident(trx, id);
  requireOpen(incident);
  return incident;
}

export function requireOpen({ id, resolved }: Incident): void {
  if (resolved) throw new UserError(`The incident ${id} has been resolved since ${timeOf(resolved.at)}.`);
}

export interface Acknowledgement {
  readonly incidentId: string;
  readonly by: string;
  readonly note?: string | undefined;
  readonly now: Date;
}

/** Stops escalation and reminders. A second acknowledgement changes nothing, unless it brings a new note. */
export function acknowledge(
  db: Knex,
  { incidentId, by, note, now }: Acknowledgement,
): Promise<{ incident: Incident; isRepeat: boolean }> {
  return db.transaction(async (trx) => {
    const incident = await lockOpenIncident(trx, incidentId);
    const earlier = incident.acknowledged;
    if (earlier && (note === undefined || note === earlier.note?.text)) return { incident, isRepeat: true };
    const update = acknowledged(incident, by, now.getTime(), note);
    await applyUpdates(trx, [incident], [update], now);
    return { incident: update.incident, isRepeat: false };
  });
}

/** Writes updates that end checks outside a run, and what follows for their roots and downstream. Needs `lockWithRoots`. */
export async function applyEndings(
  trx: Knex.Transaction,
  incidents: readonly Incident[],
  updates: readonly Update[],
  now: Date,
): Promise<void> {
  await applyUpdates(trx, incidents, updates, now);
  await recheckDownstream(trx, incidents, updates, now);
  const ended = updates.map(({ incident }) => incident);
  const roots = await findIncidents(
    trx,
    incidents.flatMap(({ roots = [] }) => roots.map(({ incidentId }) => incidentId)),
  );
  await applyUpdates(
    trx,
    roots,
    roots.map((root) => affectedClosed(root, ended, now.getTime())),
    now,
  );
}

/** Ends the incidents of what is no longer monitored. `reason` is a clause: "the contract was retired". */
export async function closeIncidents(
  trx: Knex.Transaction,
  targets: Targets,
  reason: string,
  now: Date,
): Promise<void> {
  await lockWithRoots(trx, [targets.contractId]);
  const affected = (await listTargetsWithIncidents(trx, targets.contractId)).filter(
    ({ major, server }) => major === targets.major && server === (targets.server ?? server),
  );
  for (const target of affected) {
    const { incidents } = await lockState(trx, target, now);
    const updates = incidents.map((incident) => closed(incident, reason, now.getTime()));
    await applyEndings(trx, incidents, updates, now);
  }
  await deleteRecheckStates(trx, targets);
  const { contractId } = targets;
  if (!(await isAnyOverBudget(trx, { contractId })))
    await clearSystemAlert(trx, contractBudgetKey(contractId), now);
}
