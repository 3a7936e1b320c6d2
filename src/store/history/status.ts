import type { Knex } from "knex";
import { iso, selectRows } from "../sql.ts";
import { type Health, healthOf, worstFirst } from "./health.ts";
import { type Counts, FINDINGS, type RecordedResult, RESULT_FIELDS } from "./results.ts";

/** One contract on one server, by the latest result of each of its checks. */
export interface ContractStatus {
  readonly contract: string;
  readonly name: string | null;
  readonly version: string;
  readonly server: string;
  readonly owner: string | null;
  readonly status: Health;
  readonly checkedAt: string | null;
  readonly nextRunAt: string | null;
  readonly counts: Counts;
  /** The results that failed or could not be measured. */
  readonly results: readonly RecordedResult[];
}

const SHOWN = `run_id, contract_id, version, server, check_id, object, property, metric, status, severity, value,
  expected, expected_low, expected_high, message, method, waiver, checked_at`;

// For the row `c` of `contracts`. Only a check whose latest result is after the instant is looked up in the history.
export const LATEST = `
  WITH state AS (
    SELECT * FROM check_state WHERE (contract_id, major, server) = (c.contract_id, c.major, c.server)
  )
  SELECT ${SHOWN} FROM state WHERE checked_at <= :at
  UNION ALL
  SELECT earlier.* FROM state s, LATERAL (
    SELECT ${SHOWN} FROM result_log
    WHERE (check_id, contract_id, major, server) = (s.check_id, s.contract_id, s.major, s.server)
      AND checked_at <= :at
    ORDER BY checked_at DESC, run_id DESC LIMIT 1
  ) earlier WHERE s.checked_at > :at`;

const STATUS = `
  SELECT c.contract_id AS contract, c.name, c.version, c.server, c.owner, ${iso("c.next_run_at")} AS "nextRunAt", r.*
  FROM contracts c, LATERAL (
    SELECT max("checkedAt") AS "checkedAt", ${FINDINGS} FROM (SELECT ${RESULT_FIELDS} FROM (${LATEST}) latest) shown
  ) r
  WHERE CAST(:contract AS text) IS NULL OR c.contract_id = :contract
  ORDER BY c.contract_id, c.major, c.server`;

/** Failing contracts first. With `at`, their status at that instant. */
export async function listStatuses(
  db: Knex,
  filter: { contract?: string; at?: Date },
): Promise<ContractStatus[]> {
  const bindings = { contract: filter.contract ?? null, at: filter.at ?? "infinity" };
  const rows = await selectRows<Omit<ContractStatus, "status">>(db, STATUS, bindings);
  return worstFirst(rows.map((row) => ({ ...row, status: healthOf(row) })));
}
