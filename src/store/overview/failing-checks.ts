import type { Knex } from "knex";
import type { TargetKey } from "../catalog/keys.ts";
import type { RecordedResult } from "../history/results.ts";
import { iso, selectRows, toJson } from "../sql.ts";

/** A check whose latest result is a failure or an error. */
export interface FailingCheck
  extends TargetKey, Pick<RecordedResult, "check" | "object" | "property" | "status" | "message"> {
  /** As its incident has it. Without one, the first result with this status since it last passed. */
  readonly since: string;
  /** The unresolved incident that it is part of. */
  readonly incident: string | null;
  readonly acknowledgedBy: string | null;
}

const GIVEN = `given AS (
  SELECT "contractId" AS contract_id, * FROM jsonb_to_recordset(:targets)
    AS g ("contractId" text, major integer, server text, "from" timestamptz, "to" timestamptz, day text)
)`;

const OF_CHECK = "(check_id, contract_id, major, server) = (s.check_id, s.contract_id, s.major, s.server)";

// An error doesn't interrupt a failure, but any measured result ends an error.
const SINCE_IN_HISTORY = `(
  SELECT min(checked_at) FROM result_log WHERE ${OF_CHECK} AND status = s.status AND checked_at > coalesce((
    SELECT max(checked_at) FROM result_log
    WHERE ${OF_CHECK} AND checked_at < s.checked_at AND status NOT IN (s.status, 'error')), '-infinity'))`;

const failingSql = (distinct: string): string => `
  WITH ${GIVEN}, in_incident AS MATERIALIZED (
    SELECT contract_id, major, server, p."check" AS check_id, kind, incident_id, acknowledged_by,
      CASE kind WHEN 'violation' THEN 'fail' ELSE 'error' END AS status, to_timestamp(p.since / 1000) AS since
    FROM given JOIN incident_log USING (contract_id, major, server),
      json_to_recordset(body -> 'problems') AS p ("check" text, since float8)
    WHERE resolved_at IS NULL AND kind IN ('violation', 'error')
  )
  SELECT contract_id AS "contractId", major, server, check_id AS check, object, property, status, message,
    ${iso(`coalesce(since, least(${SINCE_IN_HISTORY}, checked_at))`)} AS since,
    CASE kind WHEN 'violation' THEN incident_id END AS incident, acknowledged_by AS "acknowledgedBy"
  FROM (
    SELECT ${distinct} * FROM given JOIN check_state USING (contract_id, major, server)
      LEFT JOIN in_incident USING (contract_id, major, server, check_id, status)
    -- The planner cannot count what is given, and without the ids it reads the checks of every contract.
    WHERE contract_id = ANY (:ids) AND status IN ('fail', 'error')
    ORDER BY contract_id, major, server, status = 'fail' AND severity = 'error' DESC, status = 'error' DESC,
      status = 'error' AND since IS NULL DESC, since, check_id
  ) s`;

const bindingsOf = (targets: readonly TargetKey[]): Knex.ValueDict => ({
  targets: toJson(targets),
  ids: targets.map(({ contractId }) => contractId),
});

export function listFailingChecks(db: Knex, targets: readonly TargetKey[]): Promise<FailingCheck[]> {
  return selectRows(db, failingSql(""), bindingsOf(targets));
}

/**
 * The worst of each target. Of equals it is the one that has failed the longest, but an outage, which has no
 * incident, comes before a rule that was broken already.
 */
export function listWorstFailingChecks(db: Knex, targets: readonly TargetKey[]): Promise<FailingCheck[]> {
  return selectRows(db, failingSql("DISTINCT ON (contract_id, major, server)"), bindingsOf(targets));
}

export interface TargetDay extends TargetKey {
  readonly day: string;
  readonly from: Date;
  readonly to: Date;
}

const BREAKS = "status = 'fail' AND severity = 'error'";

const VIOLATIONS = `
  WITH ${GIVEN}
  SELECT "contractId", major, server, day, ARRAY(
    SELECT check_id FROM result_log
    WHERE (contract_id, major, server) = (g.contract_id, g.major, g.server) AND ${BREAKS}
      AND checked_at >= g."from" AND checked_at < g."to"
    UNION
    SELECT check_id FROM check_state s
    WHERE (contract_id, major, server) = (g.contract_id, g.major, g.server) AND (
      SELECT ${BREAKS} FROM result_log WHERE ${OF_CHECK} AND checked_at < g."from" ORDER BY checked_at DESC LIMIT 1)
  ) AS checks
  FROM given g`;

/** The checks that broke a target on each of these days: in one of its runs, or still from before it began. */
export function listDailyViolations(
  db: Knex,
  days: readonly TargetDay[],
): Promise<(TargetKey & { day: string; checks: string[] })[]> {
  return selectRows(db, VIOLATIONS, bindingsOf(days));
}
