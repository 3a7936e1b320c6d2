import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { replayText } from "../../../src/cli/text/replay.ts";
import { explainContracts } from "../../../src/tools/explain/explain-contracts.ts";
import { replayContract } from "../../../src/tools/replay/replay.ts";
import { isIncomplete } from "../../../src/tools/replay/report.ts";
import { loads } from "../../checks/anomaly/tables.ts";
import { NOON, own, ownRules, tableOf } from "../../support/contract.ts";
import { newDatabase } from "../../support/postgres.ts";
import { tempDir } from "../../support/temp-dir.ts";

const DAY = 86_400;
const WINDOW = own("window: { column: at, last: 1d }");
const ANOMALY = tableOf(["name: at"], { object: `${WINDOW}, ${ownRules("anomaly: rowCount")}` });

async function workspace(body: string, sql = loads("CASE WHEN ago IN (0, 4, 5) THEN 50 ELSE 100 END")) {
  const database = await newDatabase();
  await database.query(sql);
  const dir = tempDir();
  const [contract, config] = [join(dir, "t.yaml"), join(dir, "config.json")];
  writeFileSync(
    contract,
    `apiVersion: v3.1.0\nkind: DataContract\nid: loads\nversion: 1.0.0\nstatus: active\n${body}`,
  );
  writeFileSync(
    config,
    JSON.stringify({ contracts: "t.yaml", warehouses: { wh: { type: "postgres", url: database.url } } }),
  );
  return { contract, config, at: NOON, since: 10 * DAY };
}

it("lists each alert once, with its end, and reads the past only once", async () => {
  const report = await replayContract({ ...(await workspace(ANOMALY)), contract: "loads" });
  expect(report.runs).toMatchObject([
    {
      queries: 10,
      alerts: [
        { openedAt: "2030-01-05T12:00:00.000Z", resolvedAt: "2030-01-07T12:00:00.000Z", value: 50 },
        { openedAt: "2030-01-10T12:00:00.000Z", resolvedAt: null },
      ],
      checks: [{ check: "t.anomaly.rowCount.warning", alerts: 2, pass: 7, fail: 3 }],
      notReplayed: ["t.exists", "t.at.exists"],
    },
  ]);
  expect(isIncomplete(report)).toBe(false);
  expect(replayText(report)).toMatch(
    /2030-01-05 12:00 UTC +2d +warning .* 50 rows; expected between 90 and 110/,
  );
});

it("misses a segment that has stopped, as the daemon would", async () => {
  const rule = "quality: [{ metric: rowCount, mustBeGreaterThan: 0, arguments: { by: [g] } }]";
  const sql = `CREATE TABLE t AS SELECT at, g FROM unnest('{a,b}'::text[]) g,
    generate_series(timestamptz '2029-12-20 02:00Z', '2030-01-11Z', '1 day') at WHERE g = 'a' OR at < '2030-01-08Z'`;
  const body = tableOf(["name: at", "name: g"], { object: `${WINDOW}, ${rule}` });
  const { runs } = await replayContract(await workspace(body, sql));
  expect(runs[0]?.alerts).toMatchObject([
    {
      openedAt: "2030-01-08T12:00:00.000Z",
      resolvedAt: null,
      message: expect.stringContaining("g = b: 0 rows"),
    },
  ]);
});

it("runs a fixed rule on its own schedule, and not on closed days", async () => {
  const rule = "quality: [{ metric: rowCount, mustBe: 100, scheduler: cron, schedule: 0 6 * * * }]";
  const root = own("calendar: { days: [mon, tue, wed, thu, fri] }");
  const { runs } = await replayContract(
    await workspace(tableOf(["name: at"], { object: `${WINDOW}, ${rule}`, root })),
  );
  expect(runs[0]).toMatchObject({
    alerts: [{ openedAt: "2030-01-10T06:00:00.000Z" }],
    checks: [{ pass: 7, fail: 1 }],
  });
});

it("reports a duplicate on the day that it arrived", async () => {
  const sql =
    "CREATE TABLE t (id int, at timestamptz); INSERT INTO t VALUES (1, '2030-01-03Z'), (1, '2030-01-08Z')";
  const { runs } = await replayContract(
    await workspace(tableOf(["name: id, unique: true", "name: at"], { object: WINDOW }), sql),
  );
  expect(runs[0]!.alerts.map(({ openedAt }) => openedAt)).toEqual(["2030-01-08T12:00:00.000Z"]);
});

it.each([
  [tableOf(["name: at, required: true"]), {}, /no check is limited by a window/],
  [ANOMALY.replace("rowCount", "rowCuont"), {}, /Did you mean \\"rowCount/],
  [ANOMALY, { every: 1 }, /864,000 runs/],
  [ANOMALY, { url: "duckdb:/nowhere/at/all.duckdb" }, /all.duckdb/],
])("says what it could not replay: %#", async (body, more, says) => {
  const report = await replayContract({ ...(await workspace(body, "CREATE TABLE t (at date)")), ...more });
  expect([isIncomplete(report), JSON.stringify(report)]).toEqual([true, expect.stringMatching(says)]);
});

it("names the broken files when it finds no such id", async () => {
  await expect(replayContract({ ...(await workspace("schema: [")), contract: "loads" })).rejects.toThrow(
    /a file that has errors: .*\.yaml/,
  );
});

it("suggests the id that was meant", async () => {
  await expect(replayContract({ ...(await workspace(ANOMALY)), contract: "loadz" })).rejects.toThrow(
    'Did you mean "loads"',
  );
});

it("explain shows the query that reads the history", async () => {
  const { runs } = await explainContracts(await workspace(ANOMALY));
  expect(runs[0]!.queries).toMatchObject([
    {
      checks: ["t.anomaly.rowCount.warning"],
      sql: expect.stringMatching(/2029-10-03[^]*GROUP BY 1/),
      estimate: {},
    },
  ]);
});
