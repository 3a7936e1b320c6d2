import type { Knex } from "knex";
import type { TargetKey } from "../catalog/keys.ts";
import { bindingsOf, IS_TARGET } from "../catalog/targets.ts";
import { iso, selectRows } from "../sql.ts";
import type { Trigger } from "./record-run.ts";
import { type RecordedResult, RESULT_FIELDS } from "./results.ts";
import { LATEST } from "./status.ts";

export interface TargetResults extends TargetKey {
  readonly owner: string | null;
  /** The contract's schedule, or else the configured default. */
  readonly schedule: string;
  /** The warehouse's minimum interval between runs, as of the last run. */
  readonly shortestInterval: number | null;
  readonly results: readonly LatestResult[];
}

interface LatestResult extends RecordedResult {
  readonly finishedAt: string;
  /** On an SLA that has measured it. */
  readonly newestRowAt: string | null;
}

// A target's latest results come from a few runs, so the history is read once for each run and not for each check.
const LATEST_WITH_RUNS = `
  WITH latest AS (${LATEST}), runs AS MATERIALIZED (
    SELECT run_id, checked_at,
      ${iso("coalesce((SELECT finished_at FROM run_log WHERE run_id = r.run_id), checked_at)")} AS finished,
      (SELECT jsonb_object_agg(check_id, ${iso("newest_row_at")}) FROM result_log
       WHERE (contract_id, checked_at, run_id) = (c.contract_id, r.checked_at, r.run_id)
         AND newest_row_at IS NOT NULL) AS newest_rows
    FROM (SELECT DISTINCT run_id, checked_at FROM latest) r
  )
  SELECT ${RESULT_FIELDS}, finished AS "finishedAt", newest_rows ->> check_id AS "newestRowAt"
  FROM latest JOIN runs USING (run_id, checked_at)`;

/** Each target of these contracts, with the latest result of every check as of an instant. */
export function listLatestResults(
  db: Knex,
  contractIds: readonly string[],
  at: Date,
): Promise<TargetResults[]> {
  return selectRows(
    db,
    `SELECT contract_id AS "contractId", major, server, owner, schedule, (
       SELECT coalesce(json_agg(shown), '[]') FROM (${LATEST_WITH_RUNS}) shown
     ) AS results, (
       SELECT ledger -> 'shortestInterval' FROM targets
       WHERE (contract_id, major, server) = (c.contract_id, c.major, c.server)
     ) AS "shortestInterval"
     FROM contracts c WHERE contract_id = ANY (:contractIds) ORDER BY contract_id, major, server`,
    { contractIds: [...contractIds], at },
  );
}

export function listTargetResults(db: Knex, target: TargetKey): Promise<RecordedResult[]> {
  return selectRows(db, `SELECT ${RESULT_FIELDS} FROM check_state WHERE ${IS_TARGET}`, bindingsOf(target));
}

export async function hasRunSince(
  db: Knex,
  target: TargetKey,
  trigger: Trigger,
  since: Date,
): Promise<boolean> {
  const sql = `SELECT FROM run_log WHERE ${IS_TARGET} AND trigger = :trigger AND started_at >= :since LIMIT 1`;
  return (await selectRows(db, sql, { ...bindingsOf(target), trigger, since })).length > 0;
}
