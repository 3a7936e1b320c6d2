import type { Knex } from "knex";
import type { Interval } from "../../checks/result.ts";
import { iso, selectRows } from "../sql.ts";

/** A check that passes again only because its window has moved on. */
export interface AgedOutCheck {
  readonly contract: string;
  readonly major: number;
  readonly server: string;
  readonly check: string;
  readonly incident: string;
  readonly agedOutAt: string;
  /** The rows that failed, where that is known. */
  readonly window: Interval | null;
}

/** The checks of these contracts that aged out between two instants, the newest first. */
export function listAgedOut(
  db: Knex,
  contractIds: readonly string[],
  from: Date,
  to: Date,
): Promise<AgedOutCheck[]> {
  return selectRows(
    db,
    `SELECT contract_id AS contract, major, server, e."check", incident_id AS incident,
       ${iso("to_timestamp(e.at / 1000)")} AS "agedOutAt", e."agedOut" AS window
     FROM incident_log, json_to_recordset(body -> 'endings') AS e ("check" text, at float8, how text, "agedOut" json)
     WHERE contract_id = ANY (:contractIds) AND kind = 'violation' AND (resolved_at IS NULL OR resolved_at >= :from)
       AND e.how = 'agedOut' AND to_timestamp(e.at / 1000) BETWEEN :from AND :to
     ORDER BY e.at DESC, contract_id, e."check"`,
    { contractIds: [...contractIds], from, to },
  );
}
