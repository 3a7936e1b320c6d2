import type { Knex } from "knex";
import { OWNERS, WITH_NAMES } from "../catalog/contract-names.ts";
import {
  type SloPeriod,
  cutoffOf,
  type ReportPeriod,
  withUnrecordedTime,
} from "../../alerting/slo/period.ts";
import type { Silence } from "../../alerting/incidents/silence.ts";
import { plannedSilences } from "../../alerting/slo/planned.ts";
import { plannedSilencesSql } from "../incidents/silences.ts";
import { selectRows } from "../sql.ts";
import { type Counter, COUNTERS } from "../../alerting/slo/counters.ts";

/** A piece of SQL for each counter and its column in `slo_days`, joined by commas. */
export function eachCounter(piece: (column: string, counter: Counter) => string): string {
  const columnOf = (counter: Counter): string => counter.replace(/[A-Z]/g, "_$&").toLowerCase();
  return COUNTERS.map((counter) => piece(columnOf(counter), counter)).join(", ");
}

export interface SloPeriodFilter {
  readonly contract?: string | undefined;
  readonly server?: string | undefined;
  readonly owner?: string | undefined;
}

type Row = Omit<SloPeriod, "daily" | "secondsToDetect"> & {
  readonly daily: [
    day: string,
    compliantMs: number,
    violatedMs: number,
    unknownMs: number,
    plannedMs: number,
  ][];
  readonly silences: Silence[];
  readonly detections: number[][];
};

// The bounds on `day` are loose by the widest zones, and only there so that the key finds the rows.
const SLO_PERIODS = `
  SELECT contract_id AS contract, major, c.name, c.version, t.server, t.ledger AS state, d.*,
    ${OWNERS} AS owners,
    ${plannedSilencesSql("t", ":cutoff")} AS silences
  FROM monitored_contracts c ${WITH_NAMES} JOIN targets t USING (contract_id, major), LATERAL (
    SELECT json_build_object(${eachCounter((column, counter) => `'${counter}', coalesce(sum(${column}), 0)`)}) AS total,
      coalesce(json_agg(json_build_array(day, compliant_ms, violated_ms, unknown_ms, planned_ms) ORDER BY day), '[]') AS daily,
      coalesce(json_agg(seconds_to_detect) FILTER (WHERE seconds_to_detect <> '{}'), '[]') AS detections
    FROM slo_days
    WHERE (contract_id, major, server) = (t.contract_id, t.major, t.server)
      AND day BETWEEN CAST(CAST(:cutoff AS timestamptz) AS date) - 1 AND CAST(CAST(:now AS timestamptz) AS date) + 1
      AND starts_at > :cutoff AND starts_at <= :now
  ) d
  WHERE (CAST(:contract AS text) IS NULL OR contract_id = :contract)
    AND (CAST(:among AS text[]) IS NULL OR contract_id = ANY (:among))
    AND (CAST(:server AS text) IS NULL OR t.server = :server)
    AND (CAST(:owner AS text) IS NULL OR lower(:owner) IN (SELECT lower(unnest(${OWNERS}))))
  ORDER BY contract_id, major, t.server`;

/** The totals and the days of each monitored contract, in one query that reads the daily rows and no results. */
export async function listSloPeriods(
  db: Knex,
  period: ReportPeriod,
  filter: SloPeriodFilter,
  among?: string[],
): Promise<SloPeriod[]> {
  const { contract = null, server = null, owner = null } = filter;
  const bounds = { cutoff: new Date(cutoffOf(period)), now: new Date(period.now) };
  const rows = await selectRows<Row>(db, SLO_PERIODS, {
    contract,
    server,
    owner,
    among: among ?? null,
    ...bounds,
  });
  return rows.map(({ silences, ...row }) =>
    withUnrecordedTime(sloPeriodOf(row), period, plannedSilences(silences, row.server)),
  );
}

function sloPeriodOf({ daily, detections, ...row }: Omit<Row, "silences">): SloPeriod {
  return {
    ...row,
    daily: daily.map(([day, compliantMs, violatedMs, unknownMs, plannedMs]) => ({
      day,
      compliantMs,
      violatedMs,
      unknownMs,
      plannedMs,
    })),
    secondsToDetect: detections.flat(),
  };
}

/** The values that each filter can match. Owners are in lower case. */
export async function loadMonitoredNames(db: Knex): Promise<Record<keyof SloPeriodFilter, string[]>> {
  const rows = await selectRows<{ contract: string; server: string; owners: string[] }>(
    db,
    `SELECT contract_id AS contract, server, ARRAY(SELECT lower(unnest(${OWNERS}))) AS owners
     FROM monitored_contracts c ${WITH_NAMES} JOIN targets USING (contract_id, major)`,
  );
  return {
    contract: rows.map(({ contract }) => contract),
    server: rows.map(({ server }) => server),
    owner: rows.flatMap(({ owners }) => owners),
  };
}
