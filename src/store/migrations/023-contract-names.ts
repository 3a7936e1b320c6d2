import type { Knex } from "knex";

const NAMES = `
  -- A row counts only while its digest is the contract's, since 0.1.0 publishes a version without touching this table.
  CREATE TABLE contract_names (
    contract_id text NOT NULL,
    major integer NOT NULL,
    digest text NOT NULL,
    owners text[] NOT NULL,
    search_text text NOT NULL,
    PRIMARY KEY (contract_id, major),
    FOREIGN KEY (contract_id, major) REFERENCES monitored_contracts ON DELETE CASCADE
  )`;

export async function up(db: Knex): Promise<void> {
  await db.raw(NAMES);
}
