import type { Knex } from "knex";
import type { Instant } from "../../lib/time/units.ts";
import type { TargetKey } from "../catalog/keys.ts";
import { bindingsOf, IS_TARGET } from "../catalog/targets.ts";
import { selectRows, toJson } from "../sql.ts";
import type { RecordedSegment } from "./segments.ts";

interface CheckPeriod {
  readonly check: string;
  readonly from: Instant;
  readonly to: Instant;
}

interface LastFailure {
  readonly property: string | null;
  readonly message: string | null;
  readonly segments: readonly RecordedSegment[] | null;
}

const LAST_FAILURES = `
  SELECT r.property, r.message, (
      SELECT json_agg(json_build_object(
        'key', segment, 'status', status, 'value', value, 'expected', expected, 'message', message) ORDER BY rank)
      FROM segment_log WHERE run_id = r.run_id AND check_id = p.check
    ) AS segments
  FROM ROWS FROM (json_to_recordset(:periods) AS ("check" text, "from" timestamptz, "to" timestamptz))
    WITH ORDINALITY AS p
  LEFT JOIN LATERAL (
    SELECT run_id, property, message FROM result_log
    WHERE ${IS_TARGET} AND check_id = p.check AND checked_at BETWEEN p.from AND p.to AND status = 'fail'
    ORDER BY checked_at DESC, run_id DESC LIMIT 1
  ) r ON true
  ORDER BY p.ordinality`;

/** For each period, its check's last failing result. That is all null where the history has none. */
export function loadLastFailures(
  db: Knex,
  target: TargetKey,
  periods: readonly CheckPeriod[],
): Promise<LastFailure[]> {
  const given = periods.map(({ check, from, to }) => ({ check, from: new Date(from), to: new Date(to) }));
  return selectRows(db, LAST_FAILURES, { ...bindingsOf(target), periods: toJson(given) });
}
