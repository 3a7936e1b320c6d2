import type { Knex } from "knex";
import { type ColumnChange, columnChanges, type ColumnList } from "../../checks/columns/changes.ts";
import type { TargetKey } from "../catalog/keys.ts";
import { bindingsOf, IS_TARGET } from "../catalog/targets.ts";
import { iso, selectRows, toJson } from "../sql.ts";
import type { RunRecord } from "./record-run.ts";

export interface RecordedColumnChange extends ColumnChange {
  readonly object: string;
  /** The start of the first run that saw it, in ISO 8601. */
  readonly seenAt: string;
}

// A backfill is no check's latest run, and so records nothing.
const COLUMNS_TO_COMPARE = `
  SELECT object, memory -> 'columns' AS columns,
    (SELECT jsonb_agg(jsonb_build_array(column_name, data_type) ORDER BY entry_id) FROM column_log
     WHERE ${IS_TARGET} AND object = state.object AND is_current) AS logged
  FROM check_state AS state WHERE ${IS_TARGET} AND check_id = ANY (:ids) AND run_id = :runId`;

const RECORD = `
  WITH changes AS (
    SELECT * FROM jsonb_to_recordset(:changes)
      AS c (object text, "column" text, change text, type text, "previousType" text)
  ), replaced AS (
    UPDATE column_log SET is_current = false
    WHERE ${IS_TARGET} AND is_current AND (object, column_name) IN (SELECT object, "column" FROM changes)
  )
  INSERT INTO column_log (contract_id, major, server, seen_at, object, column_name, change, data_type, previous_type,
    is_current)
  SELECT :contractId, :major, :server, :seenAt, object, "column", change, type, "previousType", type IS NOT NULL
  FROM changes`;

/** Logs how the columns of a recorded run differ from the logged ones. A result has its state only if that changed. */
export async function recordColumns(trx: Knex.Transaction, record: RunRecord, runId: string): Promise<void> {
  const ids = record.run.results.filter(({ state }) => state?.columns).map(({ check }) => check);
  if (ids.length === 0) return;
  const tables = await selectRows<{ object: string; columns: ColumnList; logged: ColumnList | null }>(
    trx,
    COLUMNS_TO_COMPARE,
    { ...bindingsOf(record), ids, runId },
  );
  const changes = tables.flatMap(({ object, columns, logged }) =>
    columnChanges(logged ?? [], columns).map((each) => ({
      ...each,
      object,
      change: logged ? each.change : "initial",
    })),
  );
  if (changes.length > 0)
    await trx.raw(RECORD, { ...bindingsOf(record), seenAt: record.startedAt, changes: toJson(changes) });
}

/** Newest first. */
export function listColumnChanges(db: Knex, key: TargetKey, limit: number): Promise<RecordedColumnChange[]> {
  return selectRows(
    db,
    `SELECT object, column_name AS "column", change, data_type AS type, previous_type AS "previousType",
       ${iso("seen_at")} AS "seenAt"
     FROM column_log WHERE ${IS_TARGET} AND change <> 'initial' ORDER BY seen_at DESC, entry_id LIMIT :limit`,
    { ...bindingsOf(key), limit },
  );
}

/** Deletes up to `limit` entries from before an instant, and returns how many. A monitored table's columns stay. */
export async function pruneColumns(db: Knex, before: Date, limit: number): Promise<number> {
  const pruned = await selectRows(
    db,
    `DELETE FROM column_log WHERE entry_id IN (
       SELECT entry_id FROM column_log AS c
       WHERE seen_at < :before AND NOT (is_current AND EXISTS (
         SELECT FROM check_state AS s
         WHERE (s.contract_id, s.major, s.server, s.check_id) = (c.contract_id, c.major, c.server, c.object || '.exists')))
       LIMIT :limit FOR UPDATE SKIP LOCKED
     ) RETURNING 1`,
    { before, limit },
  );
  return pruned.length;
}
