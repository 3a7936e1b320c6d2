import { DuckDBInstance } from "@duckdb/node-api";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { runCli } from "../../support/cli.ts";
import { newDatabase } from "../../support/postgres.ts";
import { tempDir } from "../../support/temp-dir.ts";

const TABLES = `
  CREATE TABLE shops AS SELECT 1 AS id;
  CREATE TABLE orders AS SELECT 1 AS id, 5 AS amount, 1 AS shop, false AS is_test;
  CREATE SCHEMA staging;
  CREATE TABLE staging.next AS SELECT * FROM (VALUES
    (1, -1, 1, false), (1, 5, 1, false), (2, 5, 1, false), (2, 5, 1, false), (3, 5, 9, false), (NULL, 5, 1, false),
    (2, -1, 9, true), (4, NULL, NULL, false)) AS v (id, amount, shop, is_test)`;

const contract = (query: string) => `
apiVersion: v3.1.0
kind: DataContract
id: orders
version: 1.0.0
status: active
schema:
- name: orders
  customProperties: [{ property: contractd, value: { filter: NOT orders.is_test } }]
  quality: [{ id: counted, type: sql, mustBe: 1, query: "${query}" }]
  properties:
  - { name: id, primaryKey: true }
  - { name: amount, logicalTypeOptions: { minimum: 0 }, quality: [{ metric: nullValues, unit: percent, mustBeLessThan: 50 }] }
  - { name: shop, relationships: [{ to: shops.id }] }
- { name: shops, properties: [{ name: id }] }
`;

async function onPostgres() {
  const { url, query } = await newDatabase();
  return { url, execute: (sql: string) => query(sql) };
}

function onDuckDb() {
  const path = join(tempDir(), "shop.duckdb");
  async function execute(sql: string) {
    const instance = await DuckDBInstance.create(path);
    const connection = await instance.connect();
    const rows = (await connection.runAndReadAll(sql)).getRowObjectsJS();
    connection.closeSync();
    instance.closeSync();
    return rows;
  }
  return { url: `duckdb:${path}`, execute };
}

async function setUp(open: typeof onPostgres | typeof onDuckDb, query = "SELECT count(*) FROM {object}") {
  const { url, execute } = await open();
  await execute(TABLES);
  const cwd = tempDir({ "orders.yaml": contract(query) });
  const check = (...args: string[]) => runCli(["check", "orders.yaml", "--url", url, ...args], { cwd });
  const results = async (table: string) =>
    JSON.parse((await check("--table", table, "--format", "json")).stdout).runs[0].results;
  return { check, results, execute };
}

describe.each([
  ["PostgreSQL", onPostgres],
  ["DuckDB", onDuckDb],
])("a staging table on %s", (_, open) => {
  it("is checked in place of the live one, and split by the printed statements", async () => {
    const { check, results, execute } = await setUp(open);
    expect((await check()).exit).toBe(0);
    const { exit, stdout, stderr } = await check("--table", "orders=staging.next", "--quarantine-sql");
    expect([exit, stderr]).toEqual([1, expect.stringContaining("FAIL")]);
    expect(stdout).toContain("-- counted is not checked row by row");

    await execute(stdout);
    expect(await execute("SELECT id, amount, is_test FROM staging.next_good ORDER BY 1, 2")).toEqual([
      { id: 1, amount: 5, is_test: false },
      { id: 2, amount: -1, is_test: true },
      { id: 2, amount: 5, is_test: false },
      { id: 4, amount: null, is_test: false },
    ]);
    expect(await execute("SELECT id, contractd_reason AS reason FROM staging.next_bad ORDER BY 1")).toEqual([
      { id: 1, reason: "orders.amount.range" },
      { id: 2, reason: "orders.id.duplicateValues" },
      { id: 3, reason: expect.stringContaining("orders.shop.foreignKey") },
      { id: null, reason: "orders.id.nullValues" },
    ]);
    expect(
      (await results("orders=staging.next_good")).filter(({ status }) => status !== "pass"),
    ).toMatchObject([{ check: "counted" }]);
  });

  it.each([
    ["SELECT count(*) FROM orders", "fail", 8],
    ["WITH mine AS (SELECT * FROM {schema}.{table}) SELECT count(*) FROM mine", "fail", 8],
    ["SELECT count(*) FROM public.orders", "error", null],
  ])("is what custom SQL reads, or else an error: %s", async (query, status, value) => {
    const { results } = await setUp(open, query);
    expect((await results("orders=staging.next")).find(({ check }) => check === "counted")).toMatchObject({
      status,
      value,
    });
  });
});

it.each([
  [["--table", "order=staging.next"], 2, /no contract has an object "order". Did you mean "orders"/i],
  [["--table", "staging.next"], 2, /orders=staging/],
  [["--table", "orders=a.b.c"], 2, /schema\.table/],
  [["--table", "orders=staging.gone"], 1, /no table or view gone/],
  [["--quarantine-sql"], 2, /--table/],
  [
    ["--table", "orders=staging.next", "--quarantine-sql", "--format", "junit"],
    1,
    /leaves out the statements/,
  ],
])("never lets the live table pass for %j", async (args, status, says) => {
  const { exit, stdout, stderr } = await (await setUp(onPostgres)).check(...args);
  expect([exit, stdout + stderr]).toEqual([status, expect.stringMatching(says)]);
});
