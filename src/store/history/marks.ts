import type { Knex } from "knex";
import { EARLIER_YEARS_DAYS } from "../../checks/anomaly/model/history.ts";
import type { Anomaly, Mark } from "../../checks/anomaly/model/marks.ts";
import type { Check } from "../../checks/check.ts";
import { ruleTypeOf } from "../../checks/rules/registry.ts";
import { groupBy } from "../../lib/collections.ts";
import { DAY } from "../../lib/time/units.ts";
import type { TargetKey } from "../catalog/keys.ts";
import { bindingsOf, IS_TARGET } from "../catalog/targets.ts";
import { selectRows } from "../sql.ts";

/** By check id, the anomalies of these checks that were marked as expected, oldest first. */
export async function loadMarks(
  db: Knex,
  key: TargetKey,
  checks: readonly Check[],
): Promise<Map<string, Mark[]>> {
  const ids = checks.filter(({ rule }) => ruleTypeOf(rule).usesBaseline).map(({ id }) => id);
  if (ids.length === 0) return new Map();
  const rows = await selectRows<{ id: number; check: string; anomaly: Anomaly }>(
    db,
    `SELECT mark_id AS id, check_id AS "check", anomaly FROM expected_marks
     WHERE ${IS_TARGET} AND check_id = ANY (:ids) ORDER BY check_id, mark_id`,
    { ...bindingsOf(key), ids },
  );
  return new Map(
    [...groupBy(rows, ({ check }) => check)].map(([check, own]) => [
      check,
      own.map(({ id, anomaly }) => ({ id, ...anomaly })),
    ]),
  );
}

/** Marks the anomaly that each of these checks last found, and drops their marks that no history reaches back to. */
export async function insertMarks(
  trx: Knex.Transaction,
  key: TargetKey,
  ids: readonly string[],
  now: Date,
): Promise<void> {
  await trx.raw(
    `WITH dropped AS (
       DELETE FROM expected_marks WHERE ${IS_TARGET} AND check_id = ANY (:ids) AND marked_at < :oldest
     )
     INSERT INTO expected_marks (contract_id, major, server, check_id, marked_at, anomaly)
     SELECT contract_id, major, server, check_id, :now, memory -> 'anomaly' FROM check_state
     WHERE ${IS_TARGET} AND check_id = ANY (:ids) AND memory -> 'anomaly' IS NOT NULL`,
    { ...bindingsOf(key), ids: [...ids], now, oldest: new Date(now.getTime() - EARLIER_YEARS_DAYS * DAY) },
  );
}
