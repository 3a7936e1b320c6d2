import type { Knex } from "knex";
import type { Target } from "../../alerting/incidents/incident.ts";
import type { RecheckState } from "../../alerting/incidents/recheck-state.ts";
import { withRechecks } from "../../alerting/incidents/rechecks.ts";
import { groupBy } from "../../lib/collections.ts";
import { targetKeyOf } from "../catalog/keys.ts";
import { selectRows, toJson } from "../sql.ts";

export interface DueRecheck extends Target {
  readonly checkIds: string[];
  /** Stays the same until a run that covers the checks is recorded. */
  readonly dueAt: Date;
}

/** A contract's major version, on one server or on all. */
export type Targets = Omit<Target, "server"> & { readonly server?: string };

/**
 * Saves to the table `watches`. `laggingOn` is the warehouse whose replication lag hides the target's freshness. If it
 * is omitted, the stored value stays.
 */
export async function saveRecheckState(
  trx: Knex.Transaction,
  target: Target,
  recheckState: RecheckState,
  laggingOn?: string | null,
): Promise<void> {
  const nextRecheck = Math.min(...recheckState.looks.map(({ at }) => at));
  const changes = {
    next_look_at: recheckState.looks.length > 0 ? new Date(nextRecheck) : null,
    body: toJson(recheckState),
    ...(laggingOn === undefined ? {} : { lagging_on: laggingOn }),
  };
  await trx("watches")
    .insert({ ...columnsOf(target), ...changes })
    .onConflict(["contract_id", "major", "server"])
    .merge();
}

export async function deleteRecheckStates(trx: Knex.Transaction, targets: Targets): Promise<void> {
  await trx("watches").where(columnsOf(targets)).delete();
}

/** The runs that are needed now, beyond the schedules: at most one for each target, or for the one given. */
export async function listDueRechecks(db: Knex, now: Date, target?: Target): Promise<DueRecheck[]> {
  const rows = await db("watches")
    .select<(Target & { dueAt: Date; body: RecheckState })[]>(
      "contract_id as contractId",
      "major",
      "server",
      "next_look_at as dueAt",
      "body",
    )
    .where("next_look_at", "<=", now)
    .where(target ? columnsOf(target) : {})
    .orderBy("next_look_at");
  return rows.map(({ body, ...recheck }) => ({
    ...recheck,
    checkIds: body.looks.filter(({ at }) => at <= now.getTime()).map(({ check }) => check),
  }));
}

/** Makes the rechecks due of a warehouse's targets that have an unanswered check. One that is being recorded is skipped. */
export async function recheckUnanswered(trx: Knex.Transaction, warehouse: string, now: Date): Promise<void> {
  await trx.raw(
    `UPDATE watches SET next_look_at = :now, body = CAST(jsonb_set(CAST(body AS jsonb), '{looks}', (
       SELECT jsonb_agg(jsonb_set(look, '{at}', to_jsonb(CAST(:at AS bigint))))
       FROM jsonb_array_elements(CAST(body -> 'looks' AS jsonb)) look)) AS json)
     WHERE (contract_id, major, server) IN (
       SELECT contract_id, major, server FROM watches w JOIN targets USING (contract_id, major, server)
       WHERE warehouse = :warehouse AND next_look_at > :now AND json_array_length(body -> 'unanswered') > 0
       FOR UPDATE OF w SKIP LOCKED)`,
    { warehouse, now, at: now.getTime() },
  );
}

export async function isAnyLagging(db: Knex, warehouse: string): Promise<boolean> {
  return (await selectRows(db, "SELECT FROM watches WHERE lagging_on = ? LIMIT 1", [warehouse])).length > 0;
}

/** Whether a check still waits on a contract's own budget, or on the one that a warehouse's contracts share. */
export async function isAnyOverBudget(
  db: Knex,
  of: { contractId: string } | { warehouse: string },
): Promise<boolean> {
  const [overBudget, column, value] =
    "warehouse" in of ? ["shared", "warehouse", of.warehouse] : ["own", "contract_id", of.contractId];
  const waiting = await selectRows(
    db,
    `SELECT FROM watches JOIN targets USING (contract_id, major, server)
     WHERE ?? = ? AND (body -> 'unanswered')::jsonb @> ?::jsonb LIMIT 1`,
    [column, value, toJson([{ overBudget }])],
  );
  return waiting.length > 0;
}

function columnsOf({ contractId, major, server }: Targets): Record<string, string | number> {
  return { contract_id: contractId, major, ...(server === undefined ? {} : { server }) };
}

/**
 * Makes these checks due for a recheck. It holds no lock of their contracts, so it must not wait for one: a target that
 * is being written is left to its backoff.
 */
export async function requestRechecks(
  trx: Knex.Transaction,
  wanted: readonly { readonly target: Target; readonly check: string }[],
  now: Date,
): Promise<void> {
  for (const checks of groupBy(wanted, ({ target }) => targetKeyOf(target)).values()) {
    const target = checks[0]?.target;
    if (!target) continue;
    const [state] = await trx("watches")
      .where(columnsOf(target))
      .forUpdate()
      .skipLocked()
      .pluck<RecheckState[]>("body");
    if (!state) continue;
    const rechecks = checks.map(({ check }) => ({ check, at: now.getTime() }));
    await saveRecheckState(trx, target, withRechecks(state, rechecks));
  }
}
