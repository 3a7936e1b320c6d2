import type { Knex } from "knex";
import type { TargetKey } from "../catalog/keys.ts";
import { bindingsOf, IS_TARGET } from "../catalog/targets.ts";
import { iso, selectRows } from "../sql.ts";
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

/** Each target of these contracts, with the latest result of every check as of an instant. */
export function listLatestResults(
  db: Knex,
  contractIds: readonly string[],
  at: Date,
): Promise<TargetResults[]> {
  return selectRows(
    db,
    `SELECT contract_id AS "contractId", major, server, owner, schedule, (
       SELECT coalesce(json_agg(shown), '[]') FROM (
         SELECT ${RESULT_FIELDS},
           ${iso("coalesce((SELECT finished_at FROM run_log WHERE run_id = latest.run_id), checked_at)")} AS "finishedAt",
           (SELECT ${iso("max(newest_row_at)")} FROM result_log
            WHERE (check_id, contract_id, checked_at, run_id)
              = (latest.check_id, latest.contract_id, latest.checked_at, latest.run_id)) AS "newestRowAt"
         FROM (${LATEST}) latest
       ) shown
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
