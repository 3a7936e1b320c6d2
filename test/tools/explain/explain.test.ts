import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { checkContracts } from "../../../src/tools/check/check-contracts.ts";
import { explainContracts, isIncomplete } from "../../../src/tools/explain/explain-contracts.ts";
import { explainText } from "../../../src/tools/explain/text.ts";
import { runCli } from "../../support/cli.ts";
import { NOON, own, tableOf } from "../../support/contract.ts";
import { type Database, newDatabase } from "../../support/postgres.ts";
import { tempDir } from "../../support/temp-dir.ts";

let database: Database;
beforeAll(async () => {
  database = await newDatabase();
  await database.query(`
    CREATE TABLE t AS SELECT n AS id, n AS code, at, at AS unindexed,
      to_char(at, 'YYYY-MM-DD HH24:MI') AS iso, extract(epoch FROM at)::bigint AS epoch, to_char(at, 'DD/MM/YYYY') AS day
    FROM generate_series(1, 30000) n, LATERAL (SELECT timestamptz '2030-01-10 12:00Z' - n * interval '1 hour' AS at) a;
    ALTER TABLE t ADD PRIMARY KEY (id); CREATE INDEX ON t (at);
    CREATE INDEX ON t (iso); CREATE INDEX ON t (epoch); CREATE INDEX ON t (day); ANALYZE t`);
});

function siteOf(properties: string[], more: Parameters<typeof tableOf>[1] = {}, budget?: object) {
  const dir = tempDir();
  const [file, config] = [join(dir, "t.yaml"), join(dir, "config.yaml")];
  const heading = "apiVersion: v3.1.0\nkind: DataContract\nid: t\nversion: 1.0.0\nstatus: active\n";
  writeFileSync(file, heading + tableOf(properties, more));
  const warehouses = { wh: { type: "postgres", url: database.url, budget } };
  writeFileSync(config, JSON.stringify({ contracts: "t.yaml", warehouses }));
  return { paths: [file], config, at: NOON };
}

const REQUIRED = "name: code, required: true";
const windowOf = (fields: string) => ({ object: own(`window: { last: 1d, ${fields} }`) });

it("prints the SQL, its estimate, what needs no query, and a warning", async () => {
  const { paths } = siteOf(["name: id, primaryKey: true", REQUIRED]);
  const { exit, stdout } = await runCli(["explain", ...paths, "--url", database.url]);
  expect(exit).toBe(0);
  expect(stdout).toMatch(/By constraints\n +t\.id\.nullValues and t\.id\.duplicateValues/);
  expect(stdout).toMatch(/Query 1 \(scan\): about 3(\.\d)? MB, 30,000 rows\n +t\.code\.nullValues\n +SELECT/);
  expect(stdout).toContain("The whole table t is read on each run. Add `window");
});

it.each(["name: iso", `name: epoch, ${own("timeFormat: epochSeconds")}`])(
  "uses an index for a window and an SLA on %s",
  async (property) => {
    const more = {
      ...windowOf(property.replace(/name: (\w+).*/, "column: $1")),
      root: "slaProperties: [{ property: latency, value: 4h }]",
    };
    const text = explainText(await explainContracts(siteOf([property, REQUIRED], more)));
    expect(text).not.toContain("The whole table");
    const queries = text.match(/^ +SELECT[^]*?(?=\n\n)/gm);
    expect(queries).toHaveLength(3);
    for (const sql of queries)
      expect(JSON.stringify(await database.query(`EXPLAIN ${sql}`))).not.toContain("Seq Scan");
  },
);

it("says that a window can't prune where its format doesn't sort by time", async () => {
  const site = siteOf([`name: day, ${own("timeFormat: dd/MM/yyyy")}`, REQUIRED], windowOf("column: day"));
  expect(explainText(await explainContracts(site))).toContain(
    "The window can't prune, because the values of day (dd/MM/yyyy)",
  );
});

it("lists what is upstream", async () => {
  const report = await explainContracts(siteOf([REQUIRED], { root: own("dependsOn: [payments]") }));
  expect(explainText(report)).toMatch(/Upstream: .*\n +payments/);
});

it("lists the maintenance windows", async () => {
  const root = own("maintenance: [{ schedule: '0 2 * * sun', duration: 3h }]");
  const report = await explainContracts(siteOf([REQUIRED], { root }));
  expect(explainText(report)).toMatch(/Maintenance: .*\n +3h from "0 2 \* \* sun" in UTC/);
});

it("says which checks the daemon measures incrementally", async () => {
  const properties = [`${REQUIRED}, unique: true`, "name: at"];
  const { stdout } = await runCli(["explain", ...siteOf(properties).paths, "--url", database.url]);
  expect(stdout).toMatch(/Incremental in the daemon.*\n +t\.code\.nullValues and t\.code\.duplicateValues/);
  for (const more of [windowOf("column: at"), { object: own(`filter: "at > now()"`) }]) {
    const { runs } = await explainContracts(siteOf(properties, more));
    expect(runs[0]?.checks.filter(({ incremental }) => incremental)).toEqual([]);
  }
});

it.each([
  ["a window on an index", [REQUIRED], windowOf("column: at"), []],
  ["a filter on an index", [REQUIRED], { object: own(`filter: "at > '2030-01-09'"`) }, []],
  [
    "a filter that does not reduce the scan",
    [REQUIRED],
    { object: own(`filter: "code > 5"`) },
    ["Add `window"],
  ],
  [
    "a window on no index",
    [REQUIRED],
    windowOf("column: unindexed"),
    ["The window does not reduce the data scanned"],
  ],
  ["keys with no bound", ["name: code, unique: true"], windowOf("column: at"), ["Add `keysWithin`"]],
  ["keys with a bound", ["name: code, unique: true"], windowOf("column: at, keysWithin: 2d"), []],
])("warns, or does not, of %s", async (_, properties, more, remedies) => {
  const { runs } = await explainContracts(siteOf([...properties, "name: at", "name: unindexed"], more));
  expect(runs[0]?.warnings.map(({ message }) => message)).toEqual(
    remedies.map((remedy) => expect.stringContaining(remedy)),
  );
});

it("plans custom SQL without running it, and reports SQL that can't be planned", async () => {
  const rules = ["SELECT 1 / (count(*) - 30000) FROM t", "SELECT absent FROM t"];
  const object = `quality: [${rules.map((query) => `{ type: sql, query: "${query}", mustBe: 0 }`).join()}]`;
  const report = await explainContracts(siteOf([], { object }));
  expect(report.runs[0]?.queries.map(({ error }) => error)).toEqual([
    undefined,
    expect.stringContaining("absent"),
  ]);
  expect(isIncomplete(report)).toBe(true);
});

it("predicts the queries that check sends, and the refusal that it meets", async () => {
  const properties = [`${REQUIRED}, unique: true`];
  const [free, capped] = [siteOf(properties), siteOf(properties, {}, { bytesPerQuery: "1MB" })];
  expect((await explainContracts(free)).runs[0]?.queries).toHaveLength(
    (await checkContracts(free)).runs[0]!.queries,
  );
  const refusal = (await explainContracts(capped)).runs[0]?.queries[0]?.error;
  expect((await checkContracts(capped)).runs[0]?.results).toContainEqual(
    expect.objectContaining({ metric: "nullValues", status: "error", message: refusal }),
  );
});

it("says what a window never sees, or else what its sweep reads", async () => {
  const runOf = async (window: string) =>
    (await explainContracts(siteOf(["name: id, primaryKey: true", REQUIRED, "name: at"], windowOf(window))))
      .runs[0];
  expect((await runOf("column: at"))?.notes).toMatchObject([
    { checks: ["t.code.nullValues"], message: expect.stringContaining("never see a row that is backfilled") },
  ]);
  expect(await runOf("column: at, sweep: 7d")).toMatchObject({
    warnings: [],
    notes: [{ checks: ["t.code.nullValues.sweep"], message: expect.stringContaining("every 7d") }],
  });
});

it.each([
  ["at least", ["lower", "lower"]],
  ["at most", ["upper", "upper"]],
  ["about", ["lower", "upper"]],
  ["about", ["upper", undefined]],
] as const)("gives the total as %s for estimates with the bounds %j", (qualifier, bounds) => {
  const queries = bounds.map((bound) => ({ sql: "SELECT 1", checks: [], estimate: { bytes: 100, bound } }));
  const run = { contract: "t", version: "1.0.0", server: "wh", file: "t.yaml", checks: [], queries };
  const advice = { warnings: [], notes: [], maintenance: [], diagnoses: [], upstream: [] };
  expect(explainText({ runs: [{ ...run, ...advice }], problems: [] })).toContain(
    `2 queries, ${qualifier} 200`,
  );
});
