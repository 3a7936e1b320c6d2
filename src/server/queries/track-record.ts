import type { Knex } from "knex";
import type { Attainment } from "../../alerting/slo/attainment.ts";
import { type ContractReport, contractReport } from "../../alerting/slo/report.ts";
import { dayOf } from "../../alerting/slo/counters.ts";
import type { SloPeriod } from "../../alerting/slo/period.ts";
import type { Status } from "../../checks/result.ts";
import { type TargetKey, targetKeyOf } from "../../store/catalog/keys.ts";
import { type FailingCheck, listWorstFailingChecks } from "../../store/overview/failing-checks.ts";
import { listSloPeriods } from "../../store/slo/periods.ts";
import { type ContractSummary, targetOf } from "./summary.ts";

export const STRIP_DAYS = 30;

export interface ContractProblem extends Omit<FailingCheck, keyof TargetKey | "since" | "status"> {
  readonly status: Status | "unknown";
  readonly since: string | null;
}

export interface TrackRecord {
  /** The worst of its latest results, unless that is a pass. */
  readonly problem: ContractProblem | null;
  readonly compliance: Attainment | null;
  /** Each of the last 30 days in the contract's time zone, oldest first. */
  readonly days: ContractReport["days"];
}

/** Adds what is too expensive to load for every contract. It takes two queries, however many rows there are. */
export async function loadTrackRecords<Row extends ContractSummary>(
  db: Knex,
  rows: readonly Row[],
  now: Date,
): Promise<(Row & TrackRecord)[]> {
  const ids = rows.map(({ contract }) => contract);
  const period = { days: STRIP_DAYS, now: now.getTime() };
  const sloPeriods = new Map(
    (await listSloPeriods(db, period, {}, ids)).map((sloPeriod) => [
      targetKeyOf(targetOf(sloPeriod)),
      sloPeriod,
    ]),
  );
  const problems = new Map(
    (await listWorstFailingChecks(db, rows.map(targetOf))).map(
      ({ contractId, major, server, ...problem }) => [targetKeyOf({ contractId, major, server }), problem],
    ),
  );
  return rows.map((row) => {
    const key = targetKeyOf(targetOf(row));
    return { ...row, problem: problems.get(key) ?? null, ...sloHistoryOf(sloPeriods.get(key), now) };
  });
}

function sloHistoryOf(sloPeriod: SloPeriod | undefined, now: Date): Omit<TrackRecord, "problem"> {
  const report = sloPeriod && contractReport({ ...sloPeriod, incidents: [] });
  const known = new Map(report?.days.map((each) => [each.day, each]));
  const days = lastDays(now, sloPeriod?.state?.timezone ?? "UTC").map(
    (day) => known.get(day) ?? { day, compliantPercent: null, unknownPercent: null, plannedSeconds: 0 },
  );
  return { compliance: report?.compliance ?? null, days };
}

function lastDays(now: Date, zone: string): string[] {
  const days: string[] = [];
  for (let instant = now.getTime(); days.length < STRIP_DAYS;) {
    const { day, startsAt } = dayOf(instant, zone);
    days.unshift(day);
    instant = startsAt - 1;
  }
  return days;
}
