import type { Knex } from "knex";
import { selectRows } from "../sql.ts";

export interface Backlog {
  /** Notifications that are still being tried. */
  readonly pending: number;
  /** When the oldest of them was created. */
  readonly oldest: Date | null;
}

export async function backlog(db: Knex): Promise<Backlog> {
  const [row] = await selectRows<Backlog>(
    db,
    `SELECT count(*)::int AS pending, min(created_at) AS oldest
     FROM contractd.outbox WHERE state IN ('pending', 'held') AND NOT is_edit`,
  );
  return row ?? { pending: 0, oldest: null };
}

/**
 * Deletes up to `limit` threads in which nothing was created since `before` and nothing is left to deliver.
 * An incident or a system alert that goes on keeps its threads, for its end. Gives the number of rows deleted: call
 * it again until that is 0.
 */
export async function pruneOutbox(db: Knex, before: Date, limit: number): Promise<number> {
  const deleted = await selectRows(
    db,
    `DELETE FROM contractd.outbox WHERE thread IN (
       SELECT thread FROM contractd.outbox GROUP BY thread
       HAVING max(created_at) < :before AND NOT bool_or(state IN ('pending', 'held'))
         AND NOT bool_or(coalesce(incident_id, thread) IN (SELECT incident_id FROM incident_log WHERE NOT finished))
         AND thread NOT IN (SELECT body->>'thread' FROM troubles WHERE NOT cleared)
       LIMIT :limit
     ) RETURNING 1`,
    { before, limit },
  );
  return deleted.length;
}
