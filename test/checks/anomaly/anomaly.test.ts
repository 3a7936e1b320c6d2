import { describe, expect, it } from "vitest";
import { DateTime } from "luxon";
import { anomalyOptionsOf, evaluateAnomaly } from "../../../src/checks/anomaly/evaluate/anomaly.ts";
import type { CountsByPeriod } from "../../../src/checks/anomaly/model/baseline.ts";
import { seriesOf, withSnapshot } from "../../../src/checks/anomaly/model/snapshots.ts";
import type { AnomalyRule } from "../../../src/checks/rules/anomaly.ts";
import { own, ownRules, tableOf } from "../../support/contract.ts";
import { warehouseWith } from "../../support/postgres-warehouse.ts";
import { withBaselineStore, loads } from "./tables.ts";

const counted = (window: string, rule = "", root = "") =>
  tableOf(["name: at"], {
    object: `${window && `${own(`window: { column: at, ${window} }`)}, `}${ownRules(`anomaly: rowCount${rule}`)}`,
    root,
  });
const DAILY = counted("last: 1d");

describe("with a window", () => {
  it("states the expected range, and fails only in its direction", async () => {
    const { check } = await warehouseWith(loads("CASE ago WHEN 0 THEN 50 ELSE 100 END"));
    expect((await check(DAILY)).result("anomaly")).toMatchObject({
      status: "fail",
      severity: "warning",
      message: "50 rows; expected between 90 and 110 for a Thursday",
      expectedLow: 90,
      expectedHigh: 110,
    });
    expect((await check(counted("last: 1d", ", direction: up"))).result("anomaly")).toMatchObject({
      status: "pass",
      expected: "at most 110",
      expectedLow: undefined,
    });
  });

  it.each([
    ["a load that makes up for a missed one", "WHEN 1 THEN 0 WHEN 0 THEN 200", "pass"],
    ["one that makes up for two", "WHEN 2 THEN 0 WHEN 1 THEN 0 WHEN 0 THEN 300", "pass"],
    ["more than was missing", "WHEN 1 THEN 50 WHEN 0 THEN 200", "fail"],
    ["a doubled load after an ordinary one", "WHEN 2 THEN 0 WHEN 0 THEN 200", "fail"],
    ["a missing load after a doubled one", "WHEN 1 THEN 200 WHEN 0 THEN 0", "fail"],
  ])("with allowCatchUp, %s", async (_, days, status) => {
    const { check } = await warehouseWith(loads(`CASE ago ${days} ELSE 100 END`));
    expect((await check(counted("last: 1d", ", allowCatchUp: true"))).result("anomaly").status).toBe(status);
    expect((await check(DAILY)).result("anomaly").status).toBe("fail");
  });

  it("allowCatchUp does not let an hour make up for the same hour of the day before", async () => {
    const { check } = await warehouseWith(loads("CASE ago WHEN 1 THEN 0 WHEN 0 THEN 200 ELSE 100 END"));
    const hourly = counted("last: 1h, align: hour", ", allowCatchUp: true");
    const run = await check(hourly, { now: new Date("2030-01-10T04:05Z") });
    expect(run.result("anomaly")).toMatchObject({ status: "fail", value: 200 });
  });

  it("allowCatchUp does not pass a missing load of a negative sum after a doubled one", async () => {
    const rows = "CASE ago WHEN 1 THEN 200 WHEN 0 THEN 0 ELSE 100 END";
    const { check } = await warehouseWith(loads(rows, "-1 AS refund"));
    const refunds = tableOf(["name: at", `name: refund, ${ownRules("anomaly: sum, allowCatchUp: true")}`], {
      object: own("window: { column: at, last: 1d }"),
    });
    expect((await check(refunds)).result("anomaly")).toMatchObject({ status: "fail", value: 0 });
  });

  it("says how much history it needs", async () => {
    const { check } = await warehouseWith(loads("CASE WHEN ago > 5 THEN 0 ELSE 10 END"));
    expect((await check(DAILY)).result("anomaly")).toMatchObject({
      status: "skipped",
      message: expect.stringMatching(/needs rows in 14 earlier windows.* has 5$/),
    });
    expect((await check(counted(""))).result("anomaly").message).toMatch(
      /two weeks of history.*Give t a window/,
    );
  });

  it("compares an hour with the same hour of other days, on the contract's clock", async () => {
    // New York's clocks went forward on 10 March.
    const database =
      await warehouseWith(`CREATE TABLE t AS SELECT (day + interval '9h 30m') AT TIME ZONE 'America/New_York' AS at
      FROM generate_series(timestamp '2030-02-10', '2030-03-11', '1d') day, generate_series(1, 50)`);
    const hourly = counted("last: 1h, align: hour", "", own("timezone: America/New_York"));
    const { run } = withBaselineStore(database);
    for (const [time, expected] of [
      ["11T14:05", { status: "pass", value: 50 }],
      ["11T15:05", { status: "skipped" }],
      ["12T14:05", { status: "fail", value: 0 }],
    ] as const) {
      const now = new Date(`2030-03-${time}Z`);
      expect((await database.check(hourly, { now })).result("anomaly")).toMatchObject(expected);
      expect((await run(hourly, now)).result("anomaly")).toMatchObject(expected);
    }
  });

  it.each(["last: 1d", "last: 1d, align: day", "last: 2d, align: day", "last: 25h, lag: 10m"])(
    "with %s reads the history once, and then agrees with a run without a stored baseline",
    async (window) => {
      const database = await warehouseWith(
        loads("100 + 2 * (ago % 3) + CASE WHEN extract(isodow FROM day) > 5 THEN 0 ELSE 80 END"),
      );
      const { run } = withBaselineStore(database);
      expect((await run(counted(window), "09T12:00")).sent.join()).toContain("'2029-1");
      for (const time of ["09T13:00", "10T02:00", "13T05:00"]) {
        const { sent, result } = await run(counted(window), time);
        const fresh = await database.check(counted(window), { now: new Date(`2030-01-${time}Z`) });
        expect(sent).toEqual([expect.not.stringMatching(/'2029-|'2030-01-0[1-6]/)]);
        expect(result("anomaly")).toMatchObject({ status: "pass", message: fresh.result("anomaly").message });
      }
    },
  );

  it("expects a month's end in the one rolling window that has its load", async () => {
    const { check } =
      await warehouseWith(`SET TimeZone = 'UTC'; CREATE TABLE t AS SELECT day + interval '3h' AS at
      FROM generate_series(timestamptz '2029-09-20Z', '2030-01-02Z', '24h') day,
        generate_series(1, CASE extract(day FROM day + interval '24h') WHEN 1 THEN 300 ELSE 100 END)`);
    const rangeAt = async (time: string) =>
      (await check(DAILY, { now: new Date(time) })).result("anomaly").expected;
    expect([await rangeAt("2029-12-31T12:00Z"), await rangeAt("2030-01-01T12:00Z")]).toEqual([
      "between 270 and 330",
      "between 90 and 110",
    ]);
  });

  it("sees a load that came just before a run at half past", async () => {
    const database = await warehouseWith(
      `${loads("CASE ago WHEN 0 THEN 50 ELSE 100 END")}; UPDATE t SET at = at + interval '20m'`,
    );
    const { result } = await withBaselineStore(database, 30 * 60_000).run(DAILY, "10T03:30:02");
    expect(result("anomaly")).toMatchObject({ status: "fail", value: 50 });
  });

  it("does not begin to fail on days that were fixed after it counted them", async () => {
    const database = await warehouseWith(loads("CASE WHEN ago BETWEEN 1 AND 8 THEN 50 ELSE 100 END"));
    const { run } = withBaselineStore(database);
    expect((await run(DAILY, "09T12:00")).result("anomaly").status).toBe("pass");
    await database.query("INSERT INTO t SELECT * FROM t WHERE at BETWEEN '2030-01-02Z' AND '2030-01-10Z'");
    const { result, queries } = await run(DAILY, "10T12:00");
    expect([result("anomaly").status, queries]).toEqual(["pass", 2]);

    await database.query("DELETE FROM t WHERE at > '2030-01-11Z'");
    const failures = [await run(DAILY, "11T12:00"), await run(DAILY, "11T13:00")];
    expect(failures.map((each) => `${each.result("anomaly").status} ${each.queries}`)).toEqual([
      "fail 2",
      "fail 1",
    ]);
  });
});

describe("without a window", () => {
  const rule: AnomalyRule = {
    kind: "anomaly",
    measure: "rowCount",
    sensitivity: "medium",
    direction: "both",
  };
  const START = DateTime.utc(2030, 1, 1);

  /** Runs at each of these hours since the start, and gives the evaluations from the 25th day on. */
  function evaluations(hours: number[], size: (hour: number) => number) {
    let snapshots: CountsByPeriod = {};
    return hours.flatMap((hour) => {
      const [now, counts, before] = [START.plus({ hours: hour }), { rows: size(hour) }, snapshots];
      snapshots = withSnapshot(snapshots, counts, now.toJSDate(), rule);
      if (hour < 24 * 24) return [];
      const baseline = { basis: "", readTo: 0, tallies: snapshots, legend: {} };
      return [
        evaluateAnomaly(
          rule,
          { ...seriesOf(before, counts, now, rule), kind: "series", baseline },
          anomalyOptionsOf(rule, { timezone: "UTC" }),
        ),
      ];
    });
  }
  const every = (step: number, days: number) =>
    Array.from({ length: (days * 24) / step }, (_, index) => index * step);
  const statuses = (...args: Parameters<typeof evaluations>) =>
    evaluations(...args).map(({ status }) => status);

  it("sees a missing load in a table a thousand times its size, and not the load that makes up for it", () => {
    const found = evaluations(every(24, 28), (hour) => 1e6 + 1000 * (hour / 24 - (hour === 25 * 24 ? 1 : 0)));
    expect(found.map(({ status }) => status)).toEqual(["pass", "fail", "pass", "pass"]);
    expect(found[1]!.message).toBe(
      "The row count has changed by 0; expected between 900 and 1,100 for a Friday",
    );
  });

  it("lets a table that never grew gain a few rows, and not lose half", () => {
    expect(statuses(every(24, 27), (hour) => ({ 25: 5020, 26: 2500 })[hour / 24] ?? 5000)).toEqual([
      "pass",
      "pass",
      "fail",
    ]);
  });

  it("allows a load that is an hour late", () => {
    const late = (hour: number) => 1000 * Math.floor((hour - (Math.floor(hour / 24) === 24 ? 4 : 3)) / 24);
    expect(new Set(statuses(every(1, 26), late))).toEqual(new Set(["pass"]));
  });

  it("does not take two days' growth for one's, nor evaluate at an hour that it never ran at", () => {
    const hours = [...every(24, 24), 25 * 24, 25 * 24 + 9, 26 * 24];
    expect(statuses(hours, (hour) => hour * 100)).toEqual(["skipped", "skipped", "pass"]);
  });
});
