import { expect, it } from "vitest";
import { loadLatestSegments } from "../../../src/store/history/segments.ts";
import { pruneRuns } from "../../../src/store/prune.ts";
import { own, tableOf } from "../../support/contract.ts";
import { changeCounted } from "../../support/postgres-warehouse.ts";
import { newDatabase } from "../../support/postgres.ts";
import { runsOn } from "../in-process.ts";

const HEADING = `apiVersion: v3.1.0
kind: DataContract
id: t
version: 1.0.0
status: active
support: [{ channel: "#owners", tool: slack }]
`;

const custom = (fields: string) =>
  `{ type: custom, engine: contractd, implementation: { ${fields}, by: [g] } }`;
const ROW_COUNT = "{ metric: rowCount, mustBeGreaterThan: 0, arguments: { by: [g] } }";
const NO_NULLS = "name: v, quality: [{ metric: nullValues, mustBe: 0, arguments: { by: [g] } }]";
const AVERAGE = custom("aggregate: avg, mustBeLessThan: 5");
const DAILY = own("window: { column: at, last: 1d, align: day }");
const LOADS = `CREATE TABLE t AS SELECT day + interval '2h' AS at, g, 1 AS v
  FROM generate_series(timestamptz '2029-12-10Z', '2030-01-28Z', '1 day') day,
    unnest(ARRAY['Germany', 'Mexico', 'France']) g, generate_series(1, 40)`;

async function monitor(sql: string, properties: string[], object?: string) {
  const warehouse = await newDatabase();
  await changeCounted(warehouse, `${sql}; ALTER TABLE t SET (autovacuum_enabled = off)`);
  const runs = await runsOn(
    { type: "postgres", url: warehouse.url },
    { t: HEADING + tableOf(properties, { object }) },
  );
  const segmented = async (time: string, trigger?) =>
    (await runs.run("t", time, trigger)).results.filter(({ check }) => check.includes(".by."));
  return { ...runs, segmented, change: (statements: string) => changeCounted(warehouse, statements) };
}

it("records a segment that vanishes, threads the next one, and prunes them with their run", async () => {
  const object = `${DAILY}, quality: [${custom("anomaly: rowCount")}]`;
  const { segmented, change, db, notified } = await monitor(LOADS, ["name: g"], object);
  expect(await segmented("09T06:00")).toMatchObject([{ status: "pass", value: 0 }]);
  await change("DELETE FROM t WHERE g = 'Mexico' AND at > '2030-01-09Z'");
  await segmented("10T06:00");
  expect(await segmented("10T07:00")).toMatchObject([{ status: "fail", value: 1 }]);
  expect(await db("segment_results").orderBy("checked_at")).toMatchObject(
    [1, 2].map(() => ({
      check_id: "t.anomaly.rowCount.by.g.warning",
      segment: { g: "Mexico" },
      value: 0,
      rank: 1,
    })),
  );

  const target = { contractId: "t", major: 1, server: "wh" };
  expect([...(await loadLatestSegments(db, target)).values()]).toMatchObject([[{ key: { g: "Mexico" } }]]);

  await change("DELETE FROM t WHERE g = 'France' AND at > '2030-01-10Z'");
  await segmented("11T06:00");
  await segmented("11T07:00");
  expect(await notified()).toEqual(["#owners opened", "#owners joined"]);
  await pruneRuns(db, new Date("2030-01-11T06:30Z"), 100);
  expect(await db("segment_log")).toHaveLength(2);
});

it("keeps classified values out of every table of the store, and their stand-ins the same", async () => {
  const rules = [
    custom("anomaly: rowCount"),
    ROW_COUNT,
    custom("reconcile: rowCount, with: { server: wh, object: u }"),
  ];
  const { segmented, db, notified } = await monitor(
    `${LOADS}; CREATE TABLE u AS TABLE t; DELETE FROM t WHERE g = 'Mexico' AND at > '2030-01-09Z';
     UPDATE t SET v = NULL WHERE g = 'France'`,
    ["name: g, classification: confidential", NO_NULLS, `name: at, quality: [${custom("freshness: 1d")}]`],
    `${DAILY}, quality: [${rules.join(", ")}]`,
  );
  for (const day of ["06", "08", "09"]) await segmented(`${day}T06:00`);
  const results = await segmented("10T06:00");
  const [nulls, ...others] = results.map(({ segments }) => segments!.map(({ key }) => key.g).join());
  expect(nulls).toMatch(/^#[0-9a-f]{12}$/);
  expect(others).toEqual(Array(4).fill(expect.stringMatching(/^#[0-9a-f]{12}$/)));
  expect(new Set(others).size).toBe(1);
  expect(await db("segment_results").distinct("segment")).toHaveLength(2);
  expect(await notified()).toContain("#owners opened");

  const tables = await db("pg_catalog.pg_tables").whereLike("schemaname", "contractd%");
  const rows = await Promise.all(tables.map(({ schemaname, tablename }) => db(`${schemaname}.${tablename}`)));
  expect(JSON.stringify([rows, results])).toContain(nulls);
  expect(JSON.stringify([rows, results])).not.toMatch(/Germany|Mexico|France/);
});

it("counts a known segment with no rows as 0, until it is taken to have stopped for good", async () => {
  const { segmented, change } = await monitor(LOADS, ["name: g"], `${DAILY}, quality: [${ROW_COUNT}]`);
  await change("INSERT INTO t VALUES ('2030-01-06 02:00Z', 'one-off')");
  for (const day of ["05", "07", "08"])
    expect(await segmented(`${day}T06:00`)).toMatchObject([{ status: "pass" }]);
  await change("DELETE FROM t WHERE g = 'Mexico' AND at > '2030-01-08Z'");
  const missed = [{ status: "fail", segments: [{ key: { g: "Mexico" }, value: 0 }] }];
  expect(await segmented("09T06:00")).toMatchObject(missed);
  expect(await segmented("21T06:00")).toMatchObject(missed);
  const message = expect.stringContaining("stopped for good: g = Mexico");
  expect(await segmented("23T06:00")).toMatchObject([
    { status: "pass", agedOut: expect.anything(), message },
  ]);
});

it("takes the table's newest row from its newest segment", async () => {
  const { segmented, db } = await monitor(
    "CREATE TABLE t (g text, at timestamptz); INSERT INTO t VALUES ('a', '2030-01-09 05:00Z'), ('b', '2030-01-01Z'), ('c', NULL)",
    ["name: g", `name: at, quality: [${custom("freshness: 4h")}]`],
  );
  expect(await segmented("09T06:00")).toMatchObject([{ status: "fail", value: 2 }]);
  const times = await db("result_log").whereNotNull("newest_row_at").pluck("newest_row_at");
  expect(times).toEqual([new Date("2030-01-09T05:00Z")]);
});

it("reuses the groups of an unchanged table, and measures a changed one again", async () => {
  const { segmented, change } = await monitor(LOADS, ["name: g", NO_NULLS]);
  await segmented("09T06:00");
  expect(await segmented("09T07:00")).toMatchObject([{ status: "pass", method: "reused" }]);
  await change("INSERT INTO t VALUES (now(), 'Peru', NULL)");
  expect(await segmented("09T08:00")).toMatchObject([{ status: "fail", segments: [{ key: { g: "Peru" } }] }]);
});

it("tells a bad segment that has left the window from one that was repaired", async () => {
  const percent =
    "name: v, quality: [{ metric: nullValues, mustBeLessThan: 50, unit: percent, arguments: { by: [g] } }]";
  const { segmented, change } = await monitor(LOADS, ["name: g", percent], DAILY);
  const spoil = (day: string) =>
    change(`UPDATE t SET v = NULL WHERE g = 'Mexico' AND at = '2030-01-${day} 02:00Z'`);
  await spoil("08");
  expect(await segmented("09T06:00")).toMatchObject([{ status: "fail" }]);
  expect(await segmented("10T06:00")).toMatchObject([{ status: "pass", agedOut: expect.anything() }]);
  await spoil("10");
  await segmented("11T06:00");
  await change("UPDATE t SET v = 1");
  expect((await segmented("12T06:00"))[0]).not.toHaveProperty("agedOut");
});

it("learns each segment's growth where the table has no window", async () => {
  const { segmented, change } = await monitor(
    "CREATE TABLE t (g text)",
    ["name: g"],
    `quality: [${custom("anomaly: rowCount")}]`,
  );
  const load = async (day: number, segments: string) => {
    await change(`INSERT INTO t SELECT unnest('{${segments}}'::text[]) FROM generate_series(1, 50)`);
    return segmented(`${String(day).padStart(2, "0")}T06:00`, "once");
  };
  for (let day = 1; day <= 16; day += 1) await load(day, "a,b");
  expect(await load(17, "a,b,new")).toMatchObject([{ status: "pass" }]);
  expect(await load(18, "a,new")).toMatchObject([
    { status: "fail", segments: [{ key: { g: "b" }, value: 0 }] },
  ]);
});

it.each([
  ["with no window", undefined],
  ["with a window", DAILY],
])("keeps an incident open while its failing segment is skipped, %s", async (_name, window) => {
  const { segmented, change, db } = await monitor(
    LOADS,
    ["name: g", `name: v, quality: [${AVERAGE}]`],
    window,
  );
  const resolutions = () => db("incidents").pluck("resolution");
  await change("UPDATE t SET v = 9 WHERE g <> 'Germany'");
  expect(await segmented("09T06:00")).toMatchObject([{ status: "fail", value: 2 }]);
  await change("UPDATE t SET v = NULL WHERE g = 'Mexico'");
  expect(await segmented("09T07:00")).toMatchObject([{ status: "fail", value: 1 }]);

  await change("UPDATE t SET v = 1 WHERE g = 'France'");
  const message = "1 segment that failed is skipped. g = Mexico: No row has a value, so there is no average";
  for (const time of ["09T08:00", "09T12:00"])
    expect(await segmented(time)).toMatchObject([{ status: "skipped", value: null, message }]);
  expect(await resolutions()).toEqual([null]);

  // One that never failed holds nothing back.
  await change("UPDATE t SET v = CASE WHEN g <> 'Germany' THEN 1 END");
  expect(await segmented("09T13:00")).toMatchObject([{ status: "pass" }]);
  expect(await resolutions()).toEqual(["repaired"]);
});

it("takes a failure for aged out where its segment is skipped in the window that failed", async () => {
  const { segmented, change } = await monitor(LOADS, ["name: g", `name: v, quality: [${AVERAGE}]`], DAILY);
  await change("UPDATE t SET v = 9 WHERE g = 'Mexico' AND at < '2030-01-09Z'");
  expect(await segmented("09T06:00")).toMatchObject([{ status: "fail" }]);
  await change("UPDATE t SET v = NULL WHERE v = 9");
  expect(await segmented("10T06:00")).toMatchObject([{ status: "pass", agedOut: expect.anything() }]);
});
