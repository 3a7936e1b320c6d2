import type { Knex } from "knex";
import { selectRows } from "../sql.ts";
import { didYouMean } from "../../lib/text/suggest.ts";

/** The monitored contracts, and the servers and objects of one of them. */
export interface KnownNames {
  readonly contract: readonly string[];
  readonly server: readonly string[];
  readonly object: readonly string[];
}

export async function loadKnownNames(db: Knex, contractId: string): Promise<KnownNames> {
  const [names = { contract: [], server: [], object: [] }] = await selectRows<KnownNames>(
    db,
    `SELECT
       ARRAY(SELECT DISTINCT contract_id FROM monitored_contracts) AS contract,
       ARRAY(SELECT DISTINCT server FROM targets WHERE contract_id = :contractId) AS server,
       ARRAY(SELECT DISTINCT object FROM latest_results WHERE contract_id = :contractId AND object IS NOT NULL) AS object`,
    { contractId },
  );
  return names;
}

/**
 * An error message for a contract or check that the store doesn't know, with the nearest name. Undefined if both are
 * known.
 */
export async function explainUnknownName(
  db: Knex,
  contract: string,
  check?: string,
): Promise<string | undefined> {
  const ofContract = (table: string): Knex.QueryBuilder => db(table).where({ contract_id: contract });
  const finds = async (rows: Knex.QueryBuilder): Promise<boolean> =>
    (await rows.first("major")) !== undefined;
  if (!(await finds(ofContract("monitored_contracts"))) && !(await finds(ofContract("run_log")))) {
    const known = await db("monitored_contracts").pluck<string[]>("contract_id");
    return `The history knows no contract "${contract}".${didYouMean(contract, known)}`;
  }
  if (check === undefined || (await finds(ofContract("result_log").where({ check_id: check }))))
    return undefined;
  const known = await ofContract("check_state").pluck<string[]>("check_id");
  return `"${contract}" has no result for a check "${check}".${didYouMean(check, known)}`;
}

/** An error message for a contract that has no target: either it is unknown, or only its history is left. */
export async function explainUnmonitored(db: Knex, contract: string): Promise<string> {
  return (await explainUnknownName(db, contract)) ?? `"${contract}" is no longer monitored.`;
}

/** By id, what these contracts are called: the `name` of the highest monitored major, else the id. */
export async function loadContractNames(db: Knex, ids: readonly string[]): Promise<Map<string, string>> {
  const rows = await selectRows<{ id: string; name: string }>(
    db,
    `SELECT contract_id AS id, coalesce(name, contract_id) AS name FROM monitored_contracts
     WHERE contract_id = ANY (:ids) ORDER BY major`,
    { ids: [...ids] },
  );
  return new Map(rows.map(({ id, name }) => [id, name]));
}
