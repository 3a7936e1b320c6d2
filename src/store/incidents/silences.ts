import type { Knex } from "knex";
import { contractsOf, type Silence } from "../../alerting/incidents/silence.ts";
import type { TargetKey } from "../catalog/keys.ts";
import { selectRows, storable, toJson } from "../sql.ts";

// Version 0.1.0 reads the table `silences`. What it would misread is in `planned_silences`.
const ALL = `(
  SELECT silence_id, ends_at, body FROM silences
  UNION ALL SELECT silence_id, ends_at, body FROM planned_silences) silence`;

/** The planned silences on a contract or its warehouse, without those that were lifted before their start. */
function plannedOn(contractId: string, warehouse: string, endingAfter: string): string {
  return `SELECT silence_id, ends_at, body FROM planned_silences p
    WHERE ends_at > ${endingAfter} AND starts_at <= ends_at
      AND (${contractId} = ANY (contract_ids) OR p.warehouse = ${warehouse})`;
}

function asJsonArray(rows: string): string {
  return `(SELECT coalesce(json_agg(body ORDER BY ends_at, silence_id), '[]') FROM (${rows}) silence)`;
}

/** SQL for a JSON array of the planned silences that reach a row of `targets` and end after an instant. */
export function plannedSilencesSql(target: string, endingAfter: string): string {
  return asJsonArray(plannedOn(`${target}.contract_id`, `${target}.warehouse`, endingAfter));
}

/** The same for all silences, and for the target in the statement's bindings. */
export function silencesSql(endingAfter: string): string {
  const warehouse =
    "(SELECT warehouse FROM targets WHERE (contract_id, major, server) = (:contractId, :major, :server))";
  return asJsonArray(`
    SELECT silence_id, ends_at, body FROM silences WHERE contract_id = :contractId AND ends_at > ${endingAfter}
    UNION ALL ${plannedOn(":contractId", warehouse, endingAfter)}`);
}

export async function insertSilence(trx: Knex.Transaction, silence: Silence): Promise<void> {
  const { id, contractId, warehouse, startsAt } = silence;
  const scope = isPlanned(silence)
    ? { contract_ids: contractsOf(silence), warehouse, starts_at: new Date(startsAt) }
    : { contract_id: contractId };
  await trx(tableOf(silence)).insert({ silence_id: id, ...scope, ...columnsOf(silence) });
}

export async function updateSilence(trx: Knex.Transaction, silence: Silence): Promise<void> {
  await trx(tableOf(silence)).where({ silence_id: silence.id }).update(columnsOf(silence));
}

/** Planned work, which is all that version 0.1.0 has no way to say. */
function isPlanned({ warehouse, downstream, startsAt, createdAt = startsAt }: Silence): boolean {
  return warehouse !== undefined || downstream !== undefined || createdAt < startsAt;
}

function tableOf(silence: Silence): string {
  return isPlanned(silence) ? "planned_silences" : "silences";
}

function columnsOf(silence: Silence): Record<string, Knex.Value> {
  return { ends_at: new Date(silence.endsAt), body: toJson(silence) };
}

export async function findSilence(db: Knex, id: string): Promise<Silence | undefined> {
  const rows = await selectRows<{ body: Silence }>(db, `SELECT body FROM ${ALL} WHERE silence_id = ?`, [
    storable(id).toLowerCase(),
  ]);
  return rows[0]?.body;
}

/** The silences that have not ended, ordered by their end. Some may not have started. */
export async function listSilences(db: Knex, now: Date): Promise<Silence[]> {
  const rows = await selectRows<{ body: Silence }>(
    db,
    `SELECT body FROM ${ALL} WHERE ends_at > ? ORDER BY ends_at, silence_id`,
    [now],
  );
  return rows.map(({ body }) => body);
}

/** Those of them that reach a target. */
export async function listTargetSilences(
  db: Knex,
  { contractId, major, server }: TargetKey,
  now: Date,
): Promise<Silence[]> {
  const bindings = { contractId, major, server, now };
  const [row] = await selectRows<{ all: Silence[] }>(db, `SELECT ${silencesSql(":now")} AS all`, bindings);
  return row?.all.filter((silence) => (silence.server ?? server) === server) ?? [];
}

/** The ids of the monitored contracts that a silence reaches at present. */
export async function listSilencedContracts(
  db: Knex,
  silence: Pick<Silence, "contractId" | "downstream" | "warehouse">,
): Promise<string[]> {
  const { warehouse } = silence;
  if (warehouse === undefined) return contractsOf(silence);
  return db("targets").where({ warehouse }).distinct().orderBy("contract_id").pluck<string[]>("contract_id");
}
