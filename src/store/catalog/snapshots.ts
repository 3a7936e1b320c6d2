import type { Knex } from "knex";
import { selectRows, toJson } from "../sql.ts";
import type { ContractText } from "./contracts.ts";

/** The schema calls a snapshot a `sighting`, and its notified keys `told`. */
export interface StoredSnapshot {
  readonly before: readonly ContractText[];
  readonly after: readonly ContractText[];
  /** The digest of `after`, or null if the contract is no longer monitored. */
  readonly digest: string | null;
  readonly notifiedKeys: readonly string[];
}

const DIGEST = "string_agg(digest, ' ' ORDER BY major)";

/** The contracts with consumers or waivers that have changed since their last snapshot, or that have a reminder due. */
export async function listContractsToNotify(db: Knex, now: Date): Promise<string[]> {
  const rows = await selectRows<{ id: string }>(
    db,
    `SELECT contract_id AS id
     FROM (
       SELECT contract_id, ${DIGEST} AS digest, bool_or(consumers <> '[]' OR waivers IS NOT NULL) AS is_followed
       FROM contractd.monitored_contracts LEFT JOIN contractd.contract_waivers USING (contract_id, major, digest)
       GROUP BY contract_id
     ) c FULL JOIN contractd.sightings s USING (contract_id)
     WHERE s.due_at <= ? OR (s.digest IS DISTINCT FROM c.digest AND (s.digest IS NOT NULL OR c.is_followed))
     ORDER BY contract_id`,
    [now],
  );
  return rows.map(({ id }) => id);
}

export async function loadSnapshot(trx: Knex.Transaction, id: string): Promise<StoredSnapshot> {
  const [current] = await selectRows<Pick<StoredSnapshot, "after" | "digest">>(
    trx,
    `SELECT ${DIGEST} AS digest, coalesce(jsonb_agg(jsonb_build_object('file', file, 'text', text) ORDER BY major), '[]') AS after
     FROM contractd.monitored_contracts WHERE contract_id = ?`,
    [id],
  );
  const [seen] = await selectRows<Pick<StoredSnapshot, "before" | "notifiedKeys">>(
    trx,
    `SELECT versions AS before, told AS "notifiedKeys" FROM contractd.sightings WHERE contract_id = ?`,
    [id],
  );
  return { before: [], after: [], digest: null, notifiedKeys: [], ...current, ...seen };
}

export async function saveSnapshot(
  trx: Knex.Transaction,
  id: string,
  { after, digest, notifiedKeys, dueAt }: Omit<StoredSnapshot, "before"> & { dueAt: Date | undefined },
): Promise<void> {
  await trx.raw("DELETE FROM contractd.sightings WHERE contract_id = ?", [id]);
  if (digest === null) return;
  await trx.raw(
    `INSERT INTO contractd.sightings (contract_id, digest, versions, told, due_at)
     VALUES (?, ?, CAST(CAST(? AS text) AS jsonb), CAST(CAST(? AS text) AS jsonb), ?)`,
    [id, digest, toJson(after), toJson(notifiedKeys), dueAt ?? null],
  );
}
