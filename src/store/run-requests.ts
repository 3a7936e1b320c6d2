import type { Knex } from "knex";
import type { TargetKey } from "./catalog/keys.ts";
import { bindingsOf, IS_TARGET } from "./catalog/targets.ts";
import { iso, lock, selectRows } from "./sql.ts";
import { type Health, healthOf, worstOf } from "./history/health.ts";
import { type Counts, FINDINGS, type RecordedResult, RESULT_FIELDS } from "./history/results.ts";

export interface NewRunRequest {
  /** A UUID. */
  readonly id: string;
  readonly contractId: string;
  readonly server?: string;
  readonly by: string;
  readonly now: Date;
}

interface RequestedTarget extends TargetKey {
  readonly warehouse: string;
  readonly oldestRequest: string;
  readonly requestedAt: Date;
}

/** Requests a run of each monitored major on each server. Returns the request's id, or undefined if nothing matches. */
export async function requestRun(
  db: Knex,
  { server, ...request }: NewRunRequest,
): Promise<string | undefined> {
  const rows = await selectRows(
    db,
    `INSERT INTO run_requests (request_id, contract_id, major, server, requested_by, requested_at)
     SELECT :id, contract_id, major, server, :by, :now FROM targets
     WHERE contract_id = :contractId AND server = coalesce(:server, server) RETURNING 1`,
    { ...request, server: server ?? null },
  );
  return rows.length > 0 ? request.id : undefined;
}

/**
 * The id of the request that this one repeats: the one with its id or, with `joinsOpen`, this actor's for the same
 * contract and server, if that is open and under a minute old. The lock makes a concurrent request wait.
 */
export async function lockEarlierRequest(
  trx: Knex.Transaction,
  { server, ...request }: NewRunRequest,
  joinsOpen: boolean,
): Promise<string | undefined> {
  await lock(trx, `run requests ${request.contractId}`);
  const [row] = await selectRows<{ id: string }>(
    trx,
    `SELECT request_id AS id FROM run_requests WHERE request_id = :id
     UNION ALL
     SELECT request_id FROM run_requests
     WHERE :joinsOpen AND contract_id = :contractId AND server = :server AND run_id IS NULL AND requested_by = :by
       AND requested_at > CAST(:now AS timestamptz) - interval '1 minute'
     LIMIT 1`,
    { ...request, joinsOpen, server: server ?? null },
  );
  return row?.id;
}

/** The targets that have open requests. Polled every second. */
export function listRequestedTargets(db: Knex): Promise<RequestedTarget[]> {
  return selectRows(
    db,
    `SELECT DISTINCT ON (contract_id, major, server) contract_id AS "contractId", major, server, warehouse,
       request_id AS "oldestRequest", requested_at AS "requestedAt"
     FROM run_requests JOIN targets USING (contract_id, major, server)
     WHERE run_id IS NULL ORDER BY contract_id, major, server, requested_at, request_id`,
  );
}

export async function listOpenRequests(db: Knex, target: TargetKey): Promise<string[]> {
  const sql = `SELECT request_id AS id FROM run_requests WHERE ${IS_TARGET} AND run_id IS NULL`;
  return (await selectRows<{ id: string }>(db, sql, bindingsOf(target))).map(({ id }) => id);
}

export async function completeRequests(
  trx: Knex.Transaction,
  target: TargetKey,
  ids: readonly string[],
  runId: string,
): Promise<void> {
  await trx.raw(`UPDATE run_requests SET run_id = :runId WHERE ${IS_TARGET} AND request_id = ANY (:ids)`, {
    ...bindingsOf(target),
    ids: [...ids],
    runId,
  });
}

/** Deletes up to `limit` requests from before an instant, each with all its targets. Returns the number of rows. */
export function pruneRequests(db: Knex, before: Date, limit: number): Promise<number> {
  const old = db("run_requests").select("request_id").where("requested_at", "<", before);
  return db("run_requests").whereIn("request_id", old.orderBy("requested_at").limit(limit)).delete();
}

interface RequestedRun {
  readonly major: number;
  readonly server: string;
  /** `unknown` where the target stopped being monitored before it ran. */
  readonly status: Health | "pending";
  readonly run: string | null;
  readonly version: string | null;
  readonly startedAt: string | null;
  readonly finishedAt: string | null;
  readonly counts: Counts;
  /** The results that failed or could not be measured. */
  readonly results: readonly RecordedResult[];
}

export interface RequestOutcome {
  readonly request: string;
  readonly contract: string;
  readonly requestedBy: string;
  readonly requestedAt: string;
  /** The worst of its runs, once all have ended. */
  readonly status: Health | "pending";
  readonly runs: readonly RequestedRun[];
}

interface Row {
  readonly requested: Omit<RequestOutcome, "status" | "runs">;
  readonly run: Omit<RequestedRun, "status">;
  readonly isPending: boolean;
}

const OUTCOME = `
  SELECT to_json(requested) AS requested, to_json(made) AS run, q.run_id IS NULL AND t.major IS NOT NULL AS "isPending"
  FROM run_requests q
    LEFT JOIN targets t ON (t.contract_id, t.major, t.server) = (q.contract_id, q.major, q.server)
    LEFT JOIN run_log r ON r.run_id = q.run_id,
    LATERAL (
      SELECT request_id AS request, q.contract_id AS contract, requested_by AS "requestedBy",
        ${iso("requested_at")} AS "requestedAt"
    ) requested,
    LATERAL (
      SELECT q.major, q.server, q.run_id::text AS run, r.version, ${iso("started_at")} AS "startedAt",
        ${iso("finished_at")} AS "finishedAt", ${FINDINGS}
      FROM (SELECT ${RESULT_FIELDS} FROM result_log WHERE run_id = q.run_id) shown
    ) made
  WHERE request_id = :id ORDER BY q.major, q.server`;

/** The outcome of a run request. `id` must be a UUID. */
export async function loadRequestOutcome(db: Knex, id: string): Promise<RequestOutcome | undefined> {
  const rows = await selectRows<Row>(db, OUTCOME, { id });
  if (!rows[0]) return undefined;
  const evaluated = rows.map(({ run, isPending }) => ({ run, isPending, status: healthOf(run) }));
  return {
    ...rows[0].requested,
    status: rows.some(({ isPending }) => isPending) ? "pending" : worstOf(evaluated),
    runs: evaluated.map(({ run, isPending, status }) => ({ ...run, status: isPending ? "pending" : status })),
  };
}
