import type { Knex } from "knex";
import type { Recipient } from "../../channels/notification.ts";
import { selectRows } from "../sql.ts";

// A lane is all the traffic for one recipient. One replica at a time holds its lease.
// Each step here is one statement, so a replica that freezes between two of them holds no lock.

/** How long a replica that has died keeps the others from a recipient. */
export const LEASE_SECONDS = 35;

/** A storm is more than `STORM_BURST` notifications beyond one every `NORMAL_INTERVAL_SECONDS`. */
const NORMAL_INTERVAL_SECONDS = 3;
const STORM_BURST = 10;
const STORM_THRESHOLD = `now() + interval '${NORMAL_INTERVAL_SECONDS * STORM_BURST} seconds'`;
const GATHER_TIME = "interval '10 seconds'";
/** A storm can fall below its threshold during the wait for a digest. What was held back is still sent as one. */
const IN_STORM = `busy_until > ${STORM_THRESHOLD} OR gather_until > now() - ${GATHER_TIME}`;

export interface WaitingLane {
  readonly recipient: Recipient;
  /** Milliseconds until it has something due and is free. */
  readonly dueIn: number;
}

export interface LaneLease {
  readonly id: string;
  readonly recipient: Recipient;
  readonly inStorm: boolean;
}

/** The recipients for whom something is undelivered, the soonest due first. */
export function listWaitingLanes(db: Knex): Promise<WaitingLane[]> {
  return selectRows(
    db,
    `WITH heads AS (
       SELECT DISTINCT ON (channel, address, thread) channel, address, retry_at, notice_id
       FROM contractd.outbox WHERE state IN ('pending', 'held')
       ORDER BY channel, address, thread, is_edit, notice_id
     ), waiting AS (
       SELECT channel, address, min(retry_at) AS retry_at, min(notice_id) AS first FROM heads GROUP BY 1, 2
     )
     SELECT json_build_object('channel', channel, 'address', address) AS recipient,
            CAST(1000 * extract(epoch FROM
              greatest(now(), retry_at, leased_until, paused_until, gather_until) - now()) AS float8) AS "dueIn"
     FROM waiting LEFT JOIN contractd.outbox_lanes USING (channel, address)
     ORDER BY 2, retry_at, first`,
  );
}

/**
 * Takes the right to send one message to a recipient, if nobody has it and the recipient is not paused.
 * A caller that gives `maxWait` (seconds) can't come back later, so it ignores any pause that ends after that.
 */
export async function claimLane(
  db: Knex,
  recipient: Recipient,
  maxWait?: number,
): Promise<LaneLease | undefined> {
  const isUnpaused =
    maxWait === undefined
      ? "greatest(lane.paused_until, lane.gather_until) <= now()"
      : "lane.paused_until NOT BETWEEN now() AND now() + make_interval(secs => :maxWait)";
  const [lease] = await selectRows<Omit<LaneLease, "recipient">>(
    db,
    `INSERT INTO contractd.outbox_lanes AS lane (channel, address, lease_id, leased_until)
     VALUES (:channel, :address, gen_random_uuid(), now() + interval '${LEASE_SECONDS} seconds')
     ON CONFLICT (channel, address) DO UPDATE SET lease_id = excluded.lease_id, leased_until = excluded.leased_until
     WHERE lane.leased_until <= now() AND ${isUnpaused}
     RETURNING lease_id AS id, ${IN_STORM} AS "inStorm"`,
    { ...recipient, maxWait: maxWait ?? null },
  );
  return lease && { ...lease, recipient };
}

/** `pause` is the seconds until the next message. `load` is how many notifications count towards a storm. */
export async function releaseLane(db: Knex, lease: LaneLease, pause: number, load: number): Promise<void> {
  const busyUntil = `least(greatest(busy_until, now()) + make_interval(secs => :busy), ${STORM_THRESHOLD} + interval '30 seconds')`;
  await selectRows(
    db,
    `UPDATE contractd.outbox_lanes
     SET lease_id = NULL, leased_until = '-infinity',
         paused_until = now() + make_interval(secs => :pause),
         busy_until = ${busyUntil},
         gather_until = CASE WHEN :loaded AND ${busyUntil} > ${STORM_THRESHOLD}
                             THEN now() + ${GATHER_TIME} ELSE gather_until END
     WHERE channel = :channel AND address = :address AND lease_id = :id`,
    { ...lease.recipient, id: lease.id, pause, busy: load * NORMAL_INTERVAL_SECONDS, loaded: load > 0 },
  );
}
