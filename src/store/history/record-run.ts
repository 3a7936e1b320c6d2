import type { Knex } from "knex";
import type { Result, Status } from "../../checks/result.ts";
import type { Run } from "../../checks/run/run.ts";
import type { TargetKey } from "../catalog/keys.ts";
import { selectRows, toJson } from "../sql.ts";

/** What caused a run: a schedule's slot, a load, a new or changed contract, a recheck, a request, a new failure downstream, or `run --once`. */
export type Trigger = "schedule" | "load" | "change" | "recheck" | "request" | "upstream" | "once";

export interface RunRecord extends TargetKey {
  readonly version: string;
  readonly warehouse: string;
  readonly trigger: Trigger;
  readonly scheduledFor: Date;
  readonly startedAt: Date;
  readonly finishedAt: Date;
  readonly run: Run;
}

const KEY = ["contract_id", "major", "server", "check_id"];
const FINDINGS = [
  "object",
  "property",
  "metric",
  "status",
  "severity",
  "value",
  "expected",
  "message",
  "waiver",
];
const REPLACED = ["run_id", "version", "checked_at", "method", ...FINDINGS, "expected_low", "expected_high"];
const COLUMNS = [...KEY, ...REPLACED].join(", ");

// A backfill leaves the latest result alone. A result that `--at` dated in the future is replaced by a current one, or
// its check would seem frozen until that day. The column `memory` holds the check's state.
const RECORD = `
  WITH run AS (
    INSERT INTO run_log (contract_id, major, version, server, warehouse, trigger, scheduled_for, started_at,
      finished_at, status, queries, bytes_scanned, query_seconds)
    VALUES (:contractId, :major, :version, :server, :warehouse, :trigger, :scheduledFor, :startedAt,
      :finishedAt, :status, :queries, :bytesScanned, :querySeconds)
    ON CONFLICT DO NOTHING
    RETURNING run_id, contract_id, major, version, server, started_at AS checked_at
  ), results AS (
    SELECT run.*, r."check" AS check_id, r."expectedLow" AS expected_low, r."expectedHigh" AS expected_high, r.*
    FROM run, jsonb_to_recordset(:results) AS r (
      "check" text, object text, property text, metric text, status text, severity text,
      value double precision, expected text, message text, method text, state jsonb, waiver jsonb,
      "expectedLow" double precision, "expectedHigh" double precision, "newestRowAt" timestamptz, segments jsonb)
  ), segments AS (
    INSERT INTO segment_log (run_id, check_id, rank, segment, status, value, expected, expected_low, expected_high, message)
    SELECT run_id, check_id, s.ordinality, s.key, s.status, s.value, s.expected, s."expectedLow", s."expectedHigh", s.message
    FROM results, ROWS FROM (jsonb_to_recordset(segments) AS (
      key jsonb, status text, value double precision, expected text,
      "expectedLow" double precision, "expectedHigh" double precision, message text)) WITH ORDINALITY AS s
  ), logged AS (
    INSERT INTO result_log (${COLUMNS}, newest_row_at) SELECT ${COLUMNS}, "newestRowAt" FROM results
  ), latest AS (
    INSERT INTO check_state AS old (${COLUMNS}, memory) SELECT ${COLUMNS}, state FROM results
    ON CONFLICT (${KEY.join(", ")}) DO UPDATE
    SET ${REPLACED.map((column) => `${column} = excluded.${column}`).join(", ")},
      memory = coalesce(excluded.memory, old.memory)
    WHERE excluded.checked_at >= old.checked_at
      OR now() + interval '1 hour' BETWEEN excluded.checked_at AND old.checked_at
  )
  SELECT run_id AS id FROM run`;

/** The worst of a run's results. */
export function statusOf(results: readonly Result[]): Status {
  const worstFirst: Status[] = ["fail", "error", "pass"];
  return worstFirst.find((status) => results.some((result) => result.status === status)) ?? "skipped";
}

/** Writes a run and its results in one statement. Returns its id, or undefined if its slot is already recorded. */
export async function recordRun(
  trx: Knex.Transaction,
  { run, ...record }: RunRecord,
): Promise<string | undefined> {
  const [inserted] = await selectRows<{ id: string }>(trx, RECORD, {
    ...record,
    status: statusOf(run.results),
    queries: run.queries,
    bytesScanned: run.bytesScanned === undefined ? null : Math.round(run.bytesScanned),
    querySeconds: run.querySeconds ?? null,
    results: toJson(
      run.results.map(({ unlistedSegments: _unlisted, skippedSegments: _skipped, ...result }) => result),
    ),
  });
  return inserted?.id;
}
