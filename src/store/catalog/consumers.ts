import type { Knex } from "knex";
import type { Consumer } from "../../contract/model.ts";
import { selectRows, toJson } from "../sql.ts";
import type { ContractText } from "./contracts.ts";

/** A retired contract or a draft. */
export interface Unmonitored {
  readonly contractId: string;
  readonly consumers: readonly Consumer[];
  readonly file: string;
  readonly text: string;
}

const KNOWN = `known AS NOT MATERIALIZED (
  SELECT contract_id, consumers, file, text FROM monitored_contracts
  UNION ALL SELECT contract_id, consumers, file, text FROM unmonitored_contracts
)`;

export async function replaceUnmonitored(trx: Knex.Transaction, all: readonly Unmonitored[]): Promise<void> {
  await trx.raw(
    `WITH replaced AS (DELETE FROM unmonitored_contracts)
     INSERT INTO unmonitored_contracts (contract_id, consumers, file, text)
     SELECT * FROM jsonb_to_recordset(?) AS u ("contractId" text, consumers jsonb, file text, text text)`,
    [toJson(all)],
  );
}

/** The text of every version of each contract that lists the consumer in any version. */
export function listTextsWithConsumer(db: Knex, consumer: string): Promise<ContractText[]> {
  return selectRows(
    db,
    `WITH ${KNOWN} SELECT file, text FROM known
     WHERE contract_id IN (SELECT contract_id FROM known WHERE consumers @> ?) ORDER BY contract_id, file`,
    [toJson([{ name: consumer }])],
  );
}

/** The text of every version of these contracts, also of those that are not monitored. */
export function listKnownTexts(db: Knex, ids: readonly string[]): Promise<ContractText[]> {
  const sql = `WITH ${KNOWN} SELECT file, text FROM known WHERE contract_id = ANY (:ids)`;
  return selectRows(db, sql, { ids: [...ids] });
}

/** The consumers by name, each with the ids of the contracts that list it. */
export function listConsumers(db: Knex): Promise<{ consumer: string; contracts: string[] }[]> {
  return selectRows(
    db,
    `WITH ${KNOWN} SELECT u.name AS consumer, array_agg(DISTINCT contract_id) AS contracts
     FROM known, jsonb_to_recordset(consumers) AS u (name text) GROUP BY u.name ORDER BY lower(u.name), u.name`,
  );
}

export async function listConsumerNames(db: Knex): Promise<string[]> {
  return (await listConsumers(db)).map(({ consumer }) => consumer);
}
