import type { Knex } from "knex";
import type { Status } from "../../checks/result.ts";
import { SECOND } from "../../lib/time/units.ts";
import type { TargetKey } from "../catalog/keys.ts";
import { IS_TARGET } from "../catalog/targets.ts";
import { iso, selectRows } from "../sql.ts";

/** One recorded result. */
export interface SeriesPoint {
  readonly at: string;
  readonly status: Status;
  readonly value: number | null;
  /** The range that an anomaly, drift or reconciliation check expected. */
  readonly expectedLow: number | null;
  readonly expectedHigh: number | null;
}

export interface Series {
  /** Oldest first. Each time bucket gives its first failure, its last error, its extremes and its last result. */
  readonly history: readonly SeriesPoint[];
  /** How many results the period has, and how many of them failed. `history` may have fewer. */
  readonly totals: { readonly results: number; readonly failures: number };
}

const BUCKETS = 120;
const EPOCH = "date_part('epoch', checked_at)";

// Aggregates find the instants, since they need no sort however often a check runs. The greatest [value, time] is the
// latest of the highest values, so a bucket whose value never changes gives one point.
const SERIES = `
  WITH buckets AS (
    SELECT check_id, count(*) AS results, count(*) FILTER (WHERE status = 'fail') AS failures, ARRAY[
      min(checked_at) FILTER (WHERE status = 'fail'),
      max(checked_at) FILTER (WHERE status = 'error'),
      to_timestamp((max(ARRAY[value, ${EPOCH}]) FILTER (WHERE value IS NOT NULL))[2]),
      to_timestamp((max(ARRAY[-value, ${EPOCH}]) FILTER (WHERE value IS NOT NULL))[2]),
      max(checked_at)] AS instants
    FROM result_log
    WHERE ${IS_TARGET} AND check_id = ANY (:checks) AND checked_at > :from AND checked_at <= :to
    GROUP BY check_id, floor(${EPOCH} / :step)
  ), totals AS (
    SELECT check_id, json_build_object('results', sum(results), 'failures', sum(failures)) AS totals
    FROM buckets GROUP BY check_id
  ), points AS (
    SELECT check_id, json_agg(json_build_object('at', ${iso("checked_at")}, 'status', status, 'value', value,
      'expectedLow', expected_low, 'expectedHigh', expected_high) ORDER BY checked_at, run_id) AS history
    FROM (SELECT DISTINCT check_id, unnest(instants) AS checked_at FROM buckets) kept, LATERAL (
      -- OFFSET makes this an index look-up. As a join, it may read the whole period again.
      SELECT run_id, status, value, expected_low, expected_high FROM result_log
      WHERE ${IS_TARGET} AND (check_id, checked_at) = (kept.check_id, kept.checked_at) OFFSET 0
    ) result
    GROUP BY check_id
  )
  SELECT check_id AS check, history, totals FROM points JOIN totals USING (check_id)`;

/** Each check's results in a period, downsampled for a chart. A check with none is left out. */
export async function loadSeries(
  db: Knex,
  { contractId, major, server }: TargetKey,
  checks: string[],
  { from, to }: { from: Date; to: Date },
): Promise<Map<string, Series>> {
  const step = (to.getTime() - from.getTime()) / SECOND / BUCKETS;
  const bindings = { contractId, major, server, checks, from, to, step };
  const rows = await selectRows<Series & { check: string }>(db, SERIES, bindings);
  return new Map(rows.map(({ check, ...series }) => [check, series]));
}
