import type { Baseline } from "../../../src/checks/anomaly/model/baseline.ts";
import type { Mark } from "../../../src/checks/anomaly/model/marks.ts";
import type { CheckState } from "../../../src/checks/result.ts";
import type { RunRequest } from "../../../src/checks/run/run.ts";
import type { warehouseWith } from "../../support/postgres-warehouse.ts";

/**
 * The table `t`, with a load at 03:00 on each of the 35 days up to 13 January 2030. Both arguments are SQL over
 * `day` and `ago`, the days before Thursday the 10th; `columns` also has the row's number `n` and a hash `h`.
 */
export const loads = (rows: string, columns = "n") =>
  `SET TimeZone = 'UTC'; CREATE TABLE t AS SELECT day + interval '3h' AS at, ${columns}
   FROM generate_series(-3, 31) ago, LATERAL (SELECT timestamptz '2030-01-10Z' - ago * interval '24h' AS day) d,
     generate_series(1, (${rows})::int) n, abs(hashtext(ago || ' ' || n)::bigint) h`;

/** Runs that store their baselines for the next run, as the daemon's do. */
export function withBaselineStore(
  { check, warehouse }: Awaited<ReturnType<typeof warehouseWith>>,
  pastTheHour = 0,
) {
  const baselines = new Map<string, Baseline>();
  const checkStates = new Map<string, CheckState>();
  const marks = new Map<string, Mark[]>();
  const run = async (body: string, time: string | Date, more: Partial<RunRequest> = {}) => {
    const sent: string[] = [];
    const open: typeof warehouse.open = async (context) => {
      const session = await warehouse.open(context);
      const query = (sql: string) => (sent.push(sql), session.query(sql));
      return { describe: (table) => session.describe(table), query, close: () => session.close() };
    };
    const now = time instanceof Date ? time : new Date(`2030-01-${time}Z`);
    const baselineStore = { baselines, marks, pastTheHour: () => pastTheHour };
    const ran = await check(body, {
      now,
      baselineStore,
      checkStates,
      warehouse: { ...warehouse, open },
      ...more,
    });
    for (const [id, baseline] of ran.baselines!) baselines.set(id, JSON.parse(JSON.stringify(baseline)));
    for (const { check: id, state } of ran.results) if (state) checkStates.set(id, state);
    return { ...ran, sent };
  };
  /** Marks what the last run found as expected. */
  const mark = () => {
    for (const [check, { anomaly }] of checkStates) {
      const earlier = marks.get(check) ?? [];
      if (anomaly)
        marks.set(check, [...earlier, { ...JSON.parse(JSON.stringify(anomaly)), id: earlier.length + 1 }]);
    }
  };
  return { run, mark, stored: () => JSON.stringify([...baselines, ...checkStates]) };
}
