import type { Knex } from "knex";
import { toJson } from "../sql.ts";
import type { ContractKey } from "./keys.ts";

export interface NamedVersion extends ContractKey {
  readonly digest: string;
  readonly owners: readonly string[];
  /** The names by which a search finds it. */
  readonly searchText: string;
}

/** Joins `n`, the names of the row `c` of `monitored_contracts`. A version that only 0.1.0 has loaded has none. */
export const WITH_NAMES = "LEFT JOIN contract_names n USING (contract_id, major, digest)";

/** With that join. The column `owner` joins the owners with commas, which a name may hold too. */
export const OWNERS = "coalesce(n.owners, string_to_array(c.owner, ', '), '{}')";

const SAVE = `
  INSERT INTO contract_names
  SELECT contract_id, c.major, c.digest, owners, "searchText"
  FROM jsonb_to_recordset(?) AS g ("contractId" text, major integer, digest text, owners text[], "searchText" text)
    JOIN monitored_contracts c ON (contract_id, c.major, c.digest) = (g."contractId", g.major, g.digest)
  ON CONFLICT (contract_id, major) DO UPDATE
  SET digest = excluded.digest, owners = excluded.owners, search_text = excluded.search_text`;

/** Saves the names of these versions. One that is not the current version of its contract is left out. */
export async function saveNames(trx: Knex.Transaction, versions: readonly NamedVersion[]): Promise<void> {
  if (versions.length === 0) return;
  const rows = versions.map(({ contractId, major, digest, owners, searchText }) => ({
    contractId,
    major,
    digest,
    owners,
    searchText,
  }));
  await trx.raw(SAVE, [toJson(rows)]);
}
