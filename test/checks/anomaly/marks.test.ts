import { describe, expect, it } from "vitest";
import { DAY, HOUR } from "../../../src/lib/time/units.ts";
import { own, ownRules, tableOf } from "../../support/contract.ts";
import { warehouseWith } from "../../support/postgres-warehouse.ts";
import { withBaselineStore } from "./tables.ts";

/** Tuesday, the first unusual day. */
const START = Date.UTC(2030, 0, 8);
const DAILY = "last: 1d, align: day";

/** 100 rows a day, with `d` the days since START, `n` the row's number and `factors` its size from then on. */
function rows(factors: number[], { history = 35, columns = "n", weekend = 1 } = {}) {
  return `SELECT day + interval '3h' AS at, ${columns}
    FROM generate_series(-${history}, ${factors.length - 1}) d,
      LATERAL (SELECT timestamptz '2030-01-08Z' + d * interval '24h' AS day) x,
      generate_series(1, round(100 * coalesce((ARRAY[${factors.join()}])[d + 1], 1)
        * CASE WHEN extract(isodow FROM day) > 5 THEN ${weekend} ELSE 1 END)::int) n`;
}

async function monitor(select: string, body: string) {
  const table = await warehouseWith(`SET TimeZone = 'UTC'; CREATE TABLE t AS ${select}`);
  const { run, mark } = withBaselineStore(table);
  const resultAt = async (time: number, contract = body) =>
    (await run(contract, new Date(time))).results.find(
      ({ metric }) => metric === "anomaly" || metric === "drift",
    )!;
  const resultOf = (day: number) => resultAt(START + (day + 1) * DAY + 6 * HOUR);
  return {
    resultAt,
    resultOf,
    mark,
    /** Marks the first day, and gives the later ones that fail. */
    failingAfterMark: async (days: number) => {
      expect((await resultOf(0)).status).toBe("fail");
      mark();
      const failing: number[] = [];
      for (let day = 0; day < days; day += 1) if ((await resultOf(day)).status !== "pass") failing.push(day);
      return failing;
    },
  };
}

const ofTable = (rule: string, window = DAILY, properties = ["name: at"]) =>
  tableOf(properties, { object: `${own(`window: { column: at, ${window} }`)}, ${ownRules(rule)}` });
const ofProperty = (rule: string) =>
  tableOf(["name: at", `name: v, ${ownRules(rule)}`], { object: own(`window: { column: at, ${DAILY} }`) });

describe("a marked row count", () => {
  it.each([
    ["a shift becomes the new normal", [2, 2, 2, 2, 2, 2, 2, 2, 2, 1], [9]],
    ["faults at the new level still fail", [2, 2, 4, 0, 2, 2], [2, 3]],
    ["a drop becomes the new normal", [0.5, 0.5, 0.25, 0.5], [2]],
    ["a sale of one day allows no later one", [2, 1, 2, 0.5, 1, 1, 1, 2], [2, 3, 7]],
    ["a sale of some days ends without an alert", [3, 3, 3, 1, 1, 3], [5]],
    ["an empty day allows no second one", [0, 0, 1], [1]],
  ])("%s", async (_, factors, failing) => {
    const { failingAfterMark } = await monitor(rows(factors), ofTable("anomaly: rowCount"));
    expect(await failingAfterMark(factors.length)).toEqual(failing);
  });

  it("keeps its weekly pattern, and outlasts a weekend with no load", async () => {
    for (const weekend of [0, 0.4]) {
      const select = rows(Array(12).fill(2), { weekend });
      expect(await (await monitor(select, ofTable("anomaly: rowCount"))).failingAfterMark(12)).toEqual([]);
    }
  });

  it("ends at a return that no run has seen", async () => {
    const { resultOf, mark } = await monitor(rows([2, 1, 2]), ofTable("anomaly: rowCount"));
    await resultOf(0);
    mark();
    expect((await resultOf(2)).status).toBe("fail");
  });

  it("says why it passes, and applies neither to earlier windows nor to another measurement", async () => {
    const { resultOf, resultAt, mark } = await monitor(rows([2, 2, 2]), ofTable("anomaly: rowCount"));
    await resultOf(1);
    mark();
    expect((await resultOf(2)).message).toBe(
      "200 rows; expected between 180 and 220 since it was marked as expected",
    );
    expect((await resultOf(0)).status).toBe("fail");
    const lagged = ofTable("anomaly: rowCount", `${DAILY}, lag: 1h`);
    expect((await resultAt(START + 3.5 * DAY, lagged)).status).toBe("fail");
  });

  it("allows its date a year later, though the year before lacks it", async () => {
    const factors = Array.from({ length: 366 }, (_, day) => (day % 365 === 0 ? 0.9 : 0.3));
    const select = `SELECT * FROM (${rows(factors, { history: 420, columns: "n, d" })}) r WHERE d >= 0 OR n <= 30`;
    for (const isMarked of [false, true]) {
      const { resultOf, mark } = await monitor(select, ofTable("anomaly: rowCount"));
      await resultOf(0);
      if (isMarked) mark();
      await resultOf(1);
      expect((await resultOf(365)).status).toBe(isMarked ? "pass" : "fail");
    }
  });
});

it.each([
  ["a marked drop is no backlog", [0.5, 0.5, 0.5, 2], [3]],
  ["a marked day with no load is one", [0, 2], []],
])("with allowCatchUp, %s", async (_, factors, failing) => {
  const { failingAfterMark } = await monitor(rows(factors), ofTable("anomaly: rowCount, allowCatchUp: true"));
  expect(await failingAfterMark(factors.length)).toEqual(failing);
});

it("a rolling window that runs once a day allows the next load no more than the marked one", async () => {
  const { resultAt, mark } = await monitor(rows([2, 4]), ofTable("anomaly: rowCount", "last: 1d"));
  for (const hour of [6, 11]) await resultAt(START + hour * HOUR);
  mark();
  expect((await resultAt(START + 30 * HOUR)).status).toBe("fail");
});

describe("with no window", () => {
  it.each([
    ["a shift becomes the new normal", [2, 2, 2, 2, 2, 2, 2, 2], []],
    ["a sale allows no later one", [2, 1, 2], [2]],
    ["a sale excuses no missed load", [2, 0], [1]],
    ["nor does a shift", [2, 2, 2, 0], [3]],
    ["the next load may not double again", [2, 4], [1]],
    ["a missed load may be made up for", [0, 2, 1], []],
  ])("%s", async (_, factors, failing) => {
    const select = rows(factors, { history: 16 });
    const table = await warehouseWith(`SET TimeZone = 'UTC'; CREATE TABLE loads AS ${select};
      CREATE TABLE t AS SELECT * FROM loads LIMIT 0`);
    const { run, mark } = withBaselineStore(table);
    const body = tableOf(["name: at"], { object: ownRules("anomaly: rowCount") });
    // Each run starts a second earlier than that of the day before.
    const fails = async (day: number) => {
      const now = new Date(START + day * DAY + 6 * HOUR - day * 1000);
      await table.query(`TRUNCATE t; INSERT INTO t SELECT * FROM loads WHERE at < '${now.toISOString()}'`);
      return (await run(body, now)).results.some(({ status }) => status === "fail");
    };
    for (let day = -16; day < 0; day += 1) await fails(day);
    expect(await fails(0)).toBe(true);
    mark();
    const found: number[] = [];
    for (const day of factors.keys()) if (await fails(day)) found.push(day);
    expect(found).toEqual(failing);
  });
});

describe("with a load each hour", () => {
  const hourly = (size: string) =>
    `SELECT timestamptz '2030-01-08 00:30Z' + h * interval '1h' AS at
     FROM generate_series(-24 * 20, 72) h, generate_series(1, ${size}) n`;

  async function statuses(size: string, window: string, markedAt: number, hours: number[]) {
    const { resultAt, mark } = await monitor(hourly(size), ofTable("anomaly: rowCount", window));
    expect((await resultAt(START + markedAt * HOUR)).status).toBe("fail");
    mark();
    const found: string[] = [];
    for (const hour of hours) found.push((await resultAt(START + hour * HOUR)).status);
    return found.join(" ");
  }

  it("a rolling window may go on moving, and move back", async () => {
    const sale = "CASE WHEN h BETWEEN 0 AND 11 THEN 30 ELSE 10 END";
    expect(await statuses(sale, "last: 1d", 6, [7, 12, 24, 29, 40])).toBe("pass pass pass pass pass");
  });

  it("a short window's mark holds at other times of day, until one is back", async () => {
    const size = "(20 + 2 * ((h + 480) % 24)) * CASE WHEN h IN (0, 1, 8, 10) THEN 2 ELSE 1 END";
    expect(await statuses(size, "last: 1h", 1, [2, 9, 10, 11])).toBe("pass pass pass fail");
  });
});

describe("a marked segment", () => {
  const bySegment = ofTable("anomaly: rowCount, by: [country]", DAILY, ["name: at", "name: country"]);
  const countries = (mx: number[], us: number[]) =>
    `${rows(mx, { columns: "'MX' AS country" })} UNION ALL ${rows(us, { columns: "'US'" })}`;

  it.each([
    ["allows nothing in another", [3, 3, 3, 1, 3], [1, 1, 3, 1, 1], [2, 4]],
    ["may be gone for good, but the whole table may not", [0, 0, 0, 0, 1, 0], [1, 1, 0, 1, 1, 1], [2, 5]],
    ["of an empty table allows that day alone", [0, 0, 1], [0, 0, 1], [1]],
  ])("%s", async (_, mx, us, failing) => {
    expect(await (await monitor(countries(mx, us), bySegment)).failingAfterMark(mx.length)).toEqual(failing);
  });
});

it.each([
  ["anomaly: mean", "n * CASE WHEN d IN (0, 1, 3, 5) THEN 100 WHEN d = 2 THEN 7 ELSE 1 END"],
  [
    "anomaly: nullRate",
    "CASE WHEN n > CASE WHEN d IN (0, 1, 3, 5) THEN 30 WHEN d = 2 THEN 90 ELSE 0 END THEN n END",
  ],
  ["drift: distribution", "CASE WHEN d IN (0, 1, 3, 5) THEN 'b' WHEN d = 2 THEN 'c' ELSE 'a' END || n % 3"],
  ["drift: distribution", "n * CASE WHEN d IN (0, 1, 3, 5) THEN 100 WHEN d = 2 THEN 7 ELSE 1 END"],
])("%s allows the marked values until the old ones are back, and no others: %s", async (rule, value) => {
  const select = rows([1, 1, 1, 1, 1, 1], { columns: `${value} AS v` });
  expect(await (await monitor(select, ofProperty(rule))).failingAfterMark(6)).toEqual([2, 5]);
});
