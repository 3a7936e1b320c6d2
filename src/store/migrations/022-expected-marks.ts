import type { Knex } from "knex";

const MARKS = `
  CREATE TABLE expected_marks (
    mark_id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    contract_id text NOT NULL,
    major integer NOT NULL,
    server text NOT NULL,
    check_id text NOT NULL,
    marked_at timestamptz NOT NULL,
    anomaly jsonb NOT NULL,
    FOREIGN KEY (contract_id, major, server, check_id) REFERENCES check_state ON DELETE CASCADE
  );
  CREATE INDEX ON expected_marks (contract_id, major, server, check_id)`;

export async function up(db: Knex): Promise<void> {
  await db.raw(MARKS);
}
