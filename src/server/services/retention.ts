import { setTimeout as sleep } from "node:timers/promises";
import { pruneColumns } from "../../store/history/columns.ts";
import { pruneRuns, pruneIncidents } from "../../store/prune.ts";
import { pruneOutbox } from "../../store/outbox/upkeep.ts";
import { pruneRequests } from "../../store/run-requests.ts";
import { pruneAuditLog } from "../../store/audit-log.ts";
import { pruneSessions } from "../../store/sessions.ts";
import { pruneSpending } from "../../store/spending.ts";
import type { DaemonContext } from "../context.ts";
import { SECOND } from "../../lib/time/units.ts";

const BATCH = 200;
const PAUSE_MS = 20;

/** Deletes what is older than `history` says to keep, in batches that keep each transaction short. */
export async function pruneHistory(
  { db, config, logger, now }: DaemonContext,
  stop?: AbortSignal,
): Promise<void> {
  const ago = (seconds: number): Date => new Date(Math.max(0, now().getTime() - seconds * SECOND));
  const { keep, keepAuditLog } = config.history;
  // The keys are the field names in the log line.
  const pruners = {
    requests: pruneRequests,
    runs: pruneRuns,
    notices: pruneOutbox,
    incidents: pruneIncidents,
    spending: pruneSpending,
    sessions: pruneSessions,
    auditEntries: pruneAuditLog,
    columns: pruneColumns,
  };
  const keptSeconds: Record<string, number> = { sessions: 0, auditEntries: keepAuditLog };
  for (const [kind, prune] of Object.entries(pruners)) {
    const before = ago(keptSeconds[kind] ?? keep);
    let deleted = 0;
    for (let batch = await prune(db, before, BATCH); batch > 0; batch = await prune(db, before, BATCH)) {
      deleted += batch;
      await sleep(PAUSE_MS, undefined, { signal: stop });
    }
    if (deleted > 0) logger.info({ [kind]: deleted, before }, "Pruned the history");
  }
  // PGlite has no background processes, so its dead rows and its log would only ever grow.
  if (config.store === undefined) for (const upkeep of ["VACUUM ANALYZE", "CHECKPOINT"]) await db.raw(upkeep);
}
