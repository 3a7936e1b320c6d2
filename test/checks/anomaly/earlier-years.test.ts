import { DateTime } from "luxon";
import { describe, expect, it } from "vitest";
import { daysFrom, seeded } from "../../../bench/workload/table-years.ts";
import type { CalendarFeatures } from "../../../src/checks/anomaly/model/calendar-features.ts";
import { expectedRange } from "../../../src/checks/anomaly/model/expected-range.ts";
import { toleranceOf } from "../../../src/checks/anomaly/model/tolerance.ts";
import { DAY } from "../../../src/lib/time/units.ts";
import { own, ownRules, tableOf } from "../../support/contract.ts";
import { warehouseWith } from "../../support/postgres-warehouse.ts";
import { withBaselineStore } from "./tables.ts";

const DAYS = daysFrom(DateTime.utc(2027, 6, 1), 1320, {
  days: [1, 2, 3, 4, 5, 6, 7],
  holidays: "DE",
  closed: [],
});
const dateOf = ({ day }: CalendarFeatures) => new Date(day * DAY).toISOString().slice(0, 10);

/** Which values pass on a date, where a day has 1,000 rows times `factor`. */
function accepts(date: string, factor: (date: string, day: CalendarFeatures) => number, days = 770) {
  const { normal } = seeded(1);
  const index = DAYS.findIndex((day) => dateOf(day) === date);
  const points = DAYS.slice(index - days, index).map((day) => ({
    ...day,
    value: Math.round(1000 * factor(dateOf(day), day) * (1 + 0.02 * normal())),
  }));
  const tolerance = toleranceOf({ measure: "rowCount", sensitivity: "medium" });
  const { low, high } = expectedRange(points.slice(-98), DAYS[index]!, tolerance, points.slice(0, -98))!;
  return (...values: number[]) => values.filter((value) => value >= low && value <= high);
}

const on = (dates: string[], factor: number) => (date: string) =>
  dates.some((each) => date.endsWith(each)) ? factor : 1;

describe("earlier years", () => {
  it("allow what the same date did, on that date alone", () => {
    const sale = on(["07-15"], 3);
    expect(accepts("2030-07-15", sale)(500, 1000, 3000, 6000)).toEqual([1000, 3000]);
    expect(accepts("2030-07-15", sale, 400)(3000)).toEqual([3000]);
    expect(accepts("2030-07-15", sale, 98)(3000)).toEqual([]);
    expect(accepts("2030-07-25", sale)(3000)).toEqual([]);
  });

  it("allow what the same weekday of that week did", () => {
    expect(accepts("2030-11-22", on(["2028-11-24", "2029-11-23"], 3))(3000)).toEqual([3000]);
  });

  it("follow a holiday that moves", () => {
    const daysAfterEasterMonday = on(["2028-04-19", "2029-04-04"], 2);
    expect(accepts("2030-04-24", daysAfterEasterMonday)(2000)).toEqual([2000]);
    expect(accepts("2030-04-04", daysAfterEasterMonday)(2000)).toEqual([]);
  });

  it("allow a quiet day beside any holiday", () => {
    const bridging = (date: string, day: CalendarFeatures) =>
      day.isBesideHoliday && !date.endsWith("10-04") ? 0.7 : 1;
    expect(accepts("2030-10-04", bridging)(400, 700, 1000)).toEqual([700, 1000]);
  });

  it("do not take one of two years' incidents for a season", () => {
    expect(accepts("2030-07-15", on(["2029-07-15"], 2))(1000, 2000)).toEqual([1000]);
  });

  it("allow an empty day only where both years had one", () => {
    expect(accepts("2030-07-15", on(["07-15"], 0))(0)).toEqual([0]);
    expect(accepts("2030-07-15", on(["07-15"], 0), 400)(0)).toEqual([]);
    expect(accepts("2030-10-04", on(["2029-10-04"], 0))(0)).toEqual([]);
  });

  it("widen the side on which the series has a heavy tail, short of half", () => {
    const { chance, between } = seeded(2);
    const dips = () => (chance(0.1) ? between(0.7, 1) : 1);
    expect(accepts("2030-07-15", dips)(500, 750, 1000, 1250)).toEqual([750, 1000]);
  });

  it("do not add a noisy day of an earlier year to the series' own noise", () => {
    const { normal } = seeded(4);
    const noisy = (date: string) => (date === "2029-07-15" ? 1.35 : Math.exp(0.12 * normal()));
    expect(accepts("2030-07-15", noisy, 400)(1000, 1350, 2000)).toEqual([1000, 1350]);
  });

  it("are not widened by frequent faults", () => {
    const faults = (_: string, { day }: CalendarFeatures) => (day % 40 === 0 ? [0.5, 2][(day / 40) % 2]! : 1);
    expect(accepts("2030-07-15", faults)(800, 1000, 1250)).toEqual([1000]);
  });
});

it("catches a doubled load in a noisy series whose noise is all downward", () => {
  const { between } = seeded(3);
  const rain = () => Math.exp(-(between(0, 1) ** 3));
  expect(accepts("2030-07-15", rain, 98)(600, 1000, 2000)).toEqual([600, 1000]);
});

it("catches a halved or doubled load in a series that varies by a fifth", () => {
  const { normal } = seeded(5);
  expect(accepts("2030-07-15", () => Math.exp(0.2 * normal()), 98)(480, 700, 1400, 2100)).toEqual([
    700, 1400,
  ]);
});

it("allows the return to work after a quiet holiday season", () => {
  const quiet = (date: string) => (date >= "2029-12-21" && date <= "2030-01-06" ? 0.75 : 1);
  expect(accepts("2030-01-07", quiet, 98)(375, 750, 1000, 1500)).toEqual([750, 1000]);
});

describe("reading earlier years", () => {
  const rules = ownRules("anomaly: rowCount");
  const contract = (window: string) =>
    tableOf(["name: at"], { object: `${own(`window: { column: at, ${window} }`)}, ${rules}` });
  const DAILY = contract("last: 1d, align: day");
  const table = () =>
    warehouseWith(`SET TimeZone = 'UTC'; CREATE TABLE t AS SELECT day + interval '3h' AS at
      FROM generate_series(timestamptz '2027-12-01Z', '2030-01-20Z', '1 day') day,
        generate_series(1, CASE WHEN to_char(day, 'MMDD') = '0109' OR day = '2030-01-15Z' THEN 150 ELSE 50 END)`);
  const statusOf = ({ results }) => results.find(({ metric }) => metric === "anomaly").status;
  const readsYears = ({ sent }) => sent.some((sql) => sql.includes("2028-"));

  it("happens once, when the check would first fail", async () => {
    const { run } = withBaselineStore(await table());
    const runs = [];
    for (const time of ["09T06:00", "10T06:00", "10T07:00", "16T06:00"]) runs.push(await run(DAILY, time));

    expect(runs.map(statusOf)).toEqual(["pass", "pass", "pass", "fail"]);
    expect(runs.map(readsYears)).toEqual([false, true, false, false]);
  });

  it("keeps a doubled load from passing as a catch-up on a day that is quiet in every year", async () => {
    const database =
      await warehouseWith(`SET TimeZone = 'UTC'; CREATE TABLE t AS SELECT day + interval '3h' AS at
      FROM generate_series(timestamptz '2027-12-01Z', '2030-01-20Z', '1 day') day,
        generate_series(1, CASE WHEN to_char(day, 'MMDD') = '0109' THEN 10 WHEN day = '2030-01-10Z' THEN 100 ELSE 50 END)`);
    const { run } = withBaselineStore(database);
    const lenient = DAILY.replace("anomaly: rowCount", "$&, allowCatchUp: true");
    expect(statusOf(await run(lenient, "10T06:00"))).toBe("pass");
    expect(statusOf(await run(lenient, "11T06:00"))).toBe("fail");
  });

  it("happens without a store too, and leaves the failure standing where it can't", async () => {
    const { check, warehouse } = await table();
    const now = new Date("2030-01-10T06:00Z");
    const open: typeof warehouse.open = async (context) => {
      const session = await warehouse.open(context);
      const query = (sql: string) => session.query(sql.includes("2028-") ? "SELECT 1 / 0" : sql);
      return { describe: (name) => session.describe(name), query, close: () => session.close() };
    };

    expect(statusOf(await check(DAILY, { now }))).toBe("pass");
    expect(statusOf(await check(DAILY, { now, warehouse: { ...warehouse, open } }))).toBe("fail");
    expect(statusOf(await check(contract("last: 1d"), { now: new Date("2030-01-09T06:00Z") }))).toBe("fail");
  });
});
