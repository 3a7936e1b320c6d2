import type { Knex } from "knex";
import type { AppliedWaiver, Method, Result, Status } from "../../checks/result.ts";
import { iso, selectRows } from "../sql.ts";
import type { Trigger } from "./record-run.ts";

/** Instants are ISO 8601 text, as the API gives them. */
export interface RecordedResult
  extends
    Pick<Result, "check" | "object" | "property" | "metric" | "status" | "severity">,
    Pick<Result, "value" | "expected" | "message"> {
  readonly contract: string;
  readonly version: string;
  readonly server: string;
  readonly method: Method | null;
  readonly expectedLow: number | null;
  readonly expectedHigh: number | null;
  readonly waiver: AppliedWaiver | null;
  readonly checkedAt: string;
}

export interface RecordedRun {
  readonly run: string;
  readonly contract: string;
  readonly version: string;
  readonly server: string;
  readonly trigger: Trigger | "gate";
  readonly status: Status;
  readonly scheduledFor: string;
  readonly startedAt: string;
  readonly finishedAt: string;
  readonly queries: number;
  readonly bytesScanned: number | null;
  readonly counts: Counts;
}

export type Counts = Readonly<Record<Status, number>>;

export interface HistoryFilter {
  readonly contract?: string;
  readonly server?: string;
  readonly since?: Date;
  readonly at?: Date;
  readonly limit: number;
  readonly offset?: number;
}

export const RESULT_FIELDS = `contract_id AS contract, version, server, check_id AS check, object, property, metric,
  status, severity, value, expected, expected_low AS "expectedLow", expected_high AS "expectedHigh", message,
  method, waiver, ${iso("checked_at")} AS "checkedAt"`;

/** An aggregate over results. */
export const COUNTS = `json_build_object(${["pass", "fail", "error", "skipped"]
  .map((status) => `'${status}', count(*) FILTER (WHERE status = '${status}')`)
  .join(", ")})`;

/** Aggregates over `shown`, which has the RESULT_FIELDS: the counts, and the results that failed or errored. */
export const FINDINGS = `${COUNTS} AS counts,
  coalesce(json_agg(shown ORDER BY "check") FILTER (WHERE status IN ('fail', 'error')), '[]') AS results`;

function within(time: string): string {
  return `(CAST(:contract AS text) IS NULL OR contract_id = :contract) AND (CAST(:server AS text) IS NULL OR server = :server)
    AND ${time} BETWEEN :since AND :at`;
}

function bindingsOf({ contract, server, since, at, limit, offset = 0 }: HistoryFilter): Knex.ValueDict {
  return {
    contract: contract ?? null,
    server: server ?? null,
    since: since ?? "-infinity",
    at: at ?? "infinity",
    limit,
    offset,
  };
}

/** Newest first. */
export function listRuns(db: Knex, filter: HistoryFilter): Promise<RecordedRun[]> {
  return selectRows(
    db,
    `SELECT run_id AS run, contract_id AS contract, version, server, trigger, status,
       ${iso("scheduled_for")} AS "scheduledFor", ${iso("started_at")} AS "startedAt",
       ${iso("finished_at")} AS "finishedAt", queries, bytes_scanned::float8 AS "bytesScanned",
       (SELECT ${COUNTS} FROM result_log WHERE run_id = r.run_id) AS counts
     FROM run_log r WHERE ${within("started_at")} ORDER BY started_at DESC, run_id DESC LIMIT :limit OFFSET :offset`,
    bindingsOf(filter),
  );
}

/** Newest first. */
export function listResults(
  db: Knex,
  filter: HistoryFilter,
  check: string | undefined,
): Promise<RecordedResult[]> {
  return selectRows(
    db,
    `SELECT ${RESULT_FIELDS} FROM result_log
     WHERE ${within("checked_at")} AND (CAST(:check AS text) IS NULL OR check_id = :check)
     ORDER BY checked_at DESC, run_id DESC, check_id LIMIT :limit OFFSET :offset`,
    { ...bindingsOf(filter), check: check ?? null },
  );
}
