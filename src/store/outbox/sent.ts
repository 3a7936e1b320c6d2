import type { Knex } from "knex";
import type { Audience, Finding } from "../../channels/notification.ts";
import { iso, selectRows } from "../sql.ts";

/** One alert to one recipient, as the view `notifications` has it. */
export interface NotificationRecord {
  readonly audience: Audience;
  readonly reason: string;
  /** A name in the registry of channels. */
  readonly channel: string;
  readonly recipient: string;
  readonly state: "pending" | "sent" | "failed";
  /** It has failed on the channel's setup, such as a wrong token, and is sent once that is fixed. */
  readonly isHeld: boolean;
  readonly attempts: number;
  readonly createdAt: string;
  readonly sentAt: string | null;
  readonly error: string | null;
}

/** Oldest first. Only a violation's notifications name their incident. The others have its id as their thread. */
export function listNotifications(db: Knex, incidentId: string): Promise<NotificationRecord[]> {
  return selectRows(
    db,
    `SELECT audience, reason, channel, recipient, state, "isHeld", attempts, ${iso("created_at")} AS "createdAt",
       ${iso("sent_at")} AS "sentAt", error
     FROM notifications JOIN (
       SELECT notice_id AS notification_id, state = 'held' AS "isHeld" FROM outbox
       WHERE incident_id = :incidentId OR (thread = :incidentId AND incident_id IS NULL)
     ) own USING (notification_id)
     ORDER BY notification_id`,
    { incidentId },
  );
}

/** What an incident's alerts said of its checks, oldest first. */
export async function notifiedFindings(db: Knex, incidentId: string): Promise<Finding[]> {
  const rows = await selectRows<{ findings: Finding[] }>(
    db,
    `SELECT message -> 'findings' AS findings FROM outbox
     WHERE incident_id = ? AND reason IN ('opened', 'joined') AND audience <> 'consumer' ORDER BY notice_id`,
    [incidentId],
  );
  return rows.flatMap(({ findings }) => findings);
}
