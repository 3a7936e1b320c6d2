import { join } from "node:path";
import { expect, test } from "vitest";
import { checksOf } from "../../src/checks/derive/checks-of.ts";
import { termsOf } from "../../src/server/queries/terms.ts";
import { Fields } from "../../src/server/ui/views/contract/fields.tsx";
import { checkContracts } from "../../src/tools/check/check-contracts.ts";
import { exportContract } from "../../src/tools/export/export-contract.ts";
import { lint } from "../../src/tools/lint/lint.ts";
import { load, odcs, table } from "../contract/samples.ts";
import { newDatabase } from "../support/postgres.ts";
import { tempDir } from "../support/temp-dir.ts";
import { levelsOf } from "../tools/diff/versions.ts";

const database = await newDatabase();
await database.query(`
  CREATE TABLE pay (n int); CREATE TABLE pay_v2 AS SELECT -1::smallint AS n;
  CREATE TABLE t (naive timestamp, zoned timestamptz)`);
const files = `duckdb:${tempDir({ "pay.csv": "n\n1\n", "t.csv": "naive,zoned,blank\n2030-01-10 09:00,2030-01-10T09:00:00Z,\n" })}`;

const legacy = (body: string) =>
  `dataContractSpecification: 1.1.0\nid: shop\ninfo: { version: 1.0.0 }\n${body}`;
const saved = (text: string) => join(tempDir({ "c.yaml": text }), "c.yaml");
const pay = (model: string, field = "", root = "") =>
  legacy(
    `models: { pay: { config: { ${model} }, fields: { n: { type: integer, minimum: 0, config: { ${field} } } } } }\n${root}`,
  );

async function failures(text: string, url = database.url) {
  const { runs, problems } = await checkContracts({ paths: [saved(text)], url });
  expect(problems).toEqual([]);
  return runs[0]!.results
    .filter(({ status }) => status !== "pass")
    .map(({ check, status }) => `${check} ${status}`);
}

test.each([
  [pay("postgresTable: pay_v2"), ["pay.n.range fail"]],
  [pay("postgresTable: pay_v2", "", "servers: { wh: { type: postgresql } }"), ["pay.n.range fail"]],
  [pay("snowflakeTable: pay_v2", "snowflakeType: text"), []],
  [pay("", "postgresType: int4"), []],
  [pay("", "postgresType: bigint"), ["pay.n.type fail"]],
  [legacy("models: { pay: { fields: { n: { config: { glueType: int } } } } }"), ["pay.n.type skipped"]],
])("an override holds on its own type of server alone: %#", async (text, expected) => {
  expect(await failures(text)).toEqual(expected);
});

test("PostgreSQL's overrides leave files alone", async () => {
  expect(await failures(pay("postgresTable: pay_v2", "postgresType: text"), files)).toEqual([]);
});

test("the other side of a reconciliation has its own server's name", async () => {
  const rule =
    "{ type: custom, engine: contractd, implementation: { reconcile: rowCount, with: { server: app } } }";
  const text = legacy(
    `servers: { lake: { type: local } }\nmodels: { pay: { config: { postgresTable: pay_v2 }, quality: [${rule}] } }`,
  );
  const warehouses = {
    lake: { type: "duckdb", path: files.replace("duckdb:", "") },
    app: { type: "postgres", url: database.url },
  };
  const { runs } = await checkContracts({
    paths: [saved(text)],
    config: saved(JSON.stringify({ warehouses })),
  });
  expect(runs[0]!.results.at(-1)).toMatchObject({ metric: "reconcile", status: "pass" });
});

test("export writes the server's name and type", async () => {
  const file = saved(
    pay("postgresTable: pay_v2", "postgresType: smallint", "servers: { wh: { type: postgres } }"),
  );
  expect((await exportContract({ kind: "ddl", file, now: new Date() })).text).toMatch(
    /"pay_v2"[^]*"n" smallint/i,
  );
});

test("the page has the server's name and type, or each name where the server has no type", async () => {
  const contract = load(
    pay("postgresTable: pay_v2", "postgresType: smallint", "servers: { wh: { type: postgresql } }"),
  );
  const on = (server: string) => termsOf(contract, server, checksOf(contract), new Date()).objects[0]!;
  expect(on("wh")).toMatchObject({ physicalName: "pay_v2", fields: [{ type: "smallint" }] });
  expect(String(await Fields({ ...on("wh"), states: [] }))).toContain(
    "<dt>Table</dt><dd><code>pay_v2</code>",
  );
  expect(String(await Fields({ ...on("other"), states: [] }))).toContain(
    "<dt>Table on postgres</dt><dd><code>pay_v2</code>",
  );
});

test("lint reports a misspelt type of server", async () => {
  const [linted] = await lint([saved(pay("postgressTable: pay_v2, databricksTable: x"))], undefined, false);
  expect(linted!.problems.map(({ message }) => message)).toEqual([
    expect.stringContaining('Did you mean "postgres"'),
  ]);
});

test("diff compares what holds on the contract's servers", () => {
  const server = "servers: { wh: { type: postgres } }";
  expect(levelsOf(pay("", "", server), pay("snowflakeTable: x", "", server))).toBe("");
  expect(levelsOf(pay("postgresTable: x", "", server), pay("physicalName: x", "", server))).toBe("");
  expect(levelsOf(pay("", "", server), pay("postgresTable: x", "", server))).toBe("pay breaking");
});

test.each([
  ["timestamp_tz", ["t.naive.type fail"]],
  ["timestamp_ntz", ["t.zoned.type fail"]],
  ["timestamp", []],
])("%s is checked with its zone", async (type, expected) => {
  const text = legacy(`models: { t: { fields: { naive: { type: ${type} }, zoned: { type: ${type} } } } }`);
  expect(await failures(text)).toEqual(expected);
});

test.each([
  ["naive", "timestamp", ["t.naive.timezone skipped"]],
  ["zoned", "timestamptz", []],
])(
  "a zone that the physicalType of %s overrides is reported as not checked",
  async (name, type, expected) => {
    const column = `name: ${name}, logicalType: timestamp, physicalType: ${type}, logicalTypeOptions: { timezone: true }`;
    expect(await failures(odcs(table([column])))).toEqual(expected);
  },
);

test("the timezone option of ODCS is checked, and text is read as it says", async () => {
  const column = (name: string, timezone: boolean) =>
    `name: ${name}, logicalType: timestamp, logicalTypeOptions: { timezone: ${timezone} }`;
  expect(await failures(odcs(table([column("naive", true), column("zoned", true)])))).toEqual([
    "t.naive.type fail",
  ]);
  expect(
    await failures(
      odcs(table([column("naive", false), column("zoned", true), column("blank", true)])),
      files,
    ),
  ).toEqual([]);
});
