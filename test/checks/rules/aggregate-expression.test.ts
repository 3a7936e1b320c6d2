import { DuckDBInstance } from "@duckdb/node-api";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { checksOf } from "../../../src/checks/derive/checks-of.ts";
import { parseContract } from "../../../src/contract/parse.ts";
import { duckdbDialect } from "../../../src/warehouses/duckdb/dialect.ts";
import { plan } from "../../../src/checks/plan/plan.ts";
import { aggregateRule } from "../../../src/checks/rules/aggregate/rule.ts";
import { bigqueryDialect } from "../../../src/warehouses/bigquery/dialect.ts";
import { sqlProblems } from "../../../src/tools/lint/sql-problems.ts";
import { contractFrom, ownRules, tableOf } from "../../support/contract.ts";
import { newDatabase } from "../../support/postgres.ts";
import { changeCounted, warehouseWith } from "../../support/postgres-warehouse.ts";
import { levelsOf } from "../../tools/diff/versions.ts";
import { contractWith, exported, settings } from "../../tools/export/support.ts";

const onA = (...rules: string[]) => tableOf([`name: a, ${ownRules(...rules)}`]);
const onTable = (...rules: string[]) => tableOf(["name: a", "name: b"], { object: ownRules(...rules) });
const lastCheck = (body: string) => checksOf(contractFrom(body)).at(-1);

describe("parsing", () => {
  it.each([
    [onA("aggregate: avg"), /no threshold/],
    [onA("aggregate: p100, mustBe: 1"), /p1 to p99/],
    [onA("aggregate: p0, mustBe: 1"), /p1 to p99/],
    [onA("aggregate: medain, mustBe: 1"), /median/],
    [onA("aggregate: avg, mustBeLesThan: 1"), /mustBeLessThan/],
    [onTable("aggregate: avg, mustBe: 1"), /measures a property/],
    [onTable("expression: true"), /a condition in SQL/],
    [onTable("expression: '-- later'"), /a condition in SQL/],
    [onTable("expression: a > b, unit: euros"), /rows or percent/],
  ])("refuses %s", (body, reason) => {
    expect(lastCheck(body).rule).toMatchObject({ status: "error", reason: expect.stringMatching(reason) });
  });

  it("gives an expression an id that its layout and its threshold don't change", () => {
    const { id } = lastCheck(onTable("expression: a <= b"));
    expect(id).toMatch(/^t\.expression\.\w{8}$/);
    expect(lastCheck(onTable("expression: A<=b, mustBeLessThan: 5")).id).toBe(id);
  });

  it.each([
    ["expression: a < 1", "percent", false],
    ["expression: a < 1, unit: rows", "rows", true],
    ["aggregate: avg", "rows", true],
  ])("calls a unit beside { %s } ignored only where it is", (settings, unit, isIgnored) => {
    const rule = `type: custom, engine: contractd, unit: percent, implementation: { ${settings}, mustBe: 5 }`;
    const body = tableOf([`name: a, quality: [{ ${rule} }]`]);
    const { problems } = parseContract(`apiVersion: v3.1.0\nid: t\nversion: 1.0.0\n${body}`, "t.yaml");
    expect(lastCheck(body).rule).toMatchObject({ threshold: { unit } });
    expect(problems.some(({ message }) => message.startsWith('"unit" is ignored'))).toBe(isIgnored);
  });

  it("has lint report an expression that would never be sent", () => {
    const contract = contractFrom(onTable("expression: 'a > 0; DROP TABLE t'"));
    expect(sqlProblems(contract, checksOf(contract))).toMatchObject([{ level: "error" }]);
  });
});

it.each([
  [onA("aggregate: avg, mustBeLessThan: 5"), onA("aggregate: avg, mustBeLessThan: 9"), "t.a breaking"],
  [onA("aggregate: avg, mustBeLessThan: 5"), onA("aggregate: avg, mustBeLessThan: 4"), "t.a compatible"],
  [onA("aggregate: avg, mustBe: 5"), onA("aggregate: max, mustBe: 5"), "t.a breaking, t.a compatible"],
  [onA("aggregate: median, mustBe: 5"), onA("aggregate: p50, mustBe: 5"), ""],
  [onTable("expression: a <= b"), onTable("expression: A<=B"), ""],
  [onTable("expression: a <= b"), onTable("expression: a < b"), "t review"],
  [onTable("expression: a <= b"), onTable("expression: a <= b, mustBeLessThan: 5"), "t breaking"],
])("diff: case %#", (before, after, levels) => {
  expect(levelsOf(before, after)).toBe(levels);
});

describe("export", () => {
  const custom = (expression: string) => ({
    type: "custom",
    engine: "contractd",
    implementation: { expression },
  });
  const contract = contractWith([
    {
      name: "t",
      ...settings({ filter: "a > 0" }),
      properties: ["a", "b"].map((name) => ({ name, logicalType: "integer" })),
      quality: [custom("a <= abs(b) -- in order"), custom("a IN (SELECT 1)")],
    },
  ]);

  it("writes a CHECK for an expression that reads only its row", async () => {
    const { text, notes } = await exported("sql", contract, { dialect: "postgres" });
    expect(notes).toEqual([expect.stringContaining("reads more than declared columns")]);
    const database = await newDatabase();
    await database.query(`${text} INSERT INTO t VALUES (1, 2), (5, NULL), (-1, 0)`);
    await expect(database.query("INSERT INTO t VALUES (3, 2)")).rejects.toThrow(/t\.expression/);
  });

  it("writes a dbt test for each", async () => {
    const [model] = parse((await exported("dbt", contract, { dialect: "postgres" })).text).models;
    const tests = model.data_tests.map((each) => each["dbt_utils.expression_is_true"]);
    expect(tests.map((each) => each.arguments.expression)).toEqual(["a <= abs(b)", "a IN (SELECT 1)"]);
  });
});

it("caches and updates only what stays exact, and stores no classified value", async () => {
  const warehouse = await warehouseWith("SELECT 1");
  await changeCounted(
    warehouse,
    `CREATE TABLE t (a bigint, secret int, r real) WITH (autovacuum_enabled = off); CREATE TABLE u (a int);
     INSERT INTO t SELECT n, 424242, 0.1 FROM generate_series(1, 99) AS n`,
  );
  const contract = tableOf(
    [
      `name: a, ${ownRules("aggregate: avg, mustBe: 50", "aggregate: median, mustBe: 50")}`,
      `name: secret, classification: restricted, ${ownRules("aggregate: max, mustBe: 0")}`,
      `name: r, ${ownRules("aggregate: max, mustBeLessOrEqualTo: 0.1")}`,
    ],
    { object: ownRules("expression: abs(a) < 100", "expression: a NOT IN (SELECT a FROM u)") },
  );
  const checkStates = new Map();
  async function run() {
    const { results } = await warehouse.check(contract, { checkStates, reuseIfUnchanged: "certain" });
    for (const { check, state } of results) if (state) checkStates.set(check, state);
    expect(JSON.stringify(results)).not.toMatch(/424,?242/);
    return results.filter(({ metric }) => metric !== "exists").map((each) => `${each.method} ${each.value}`);
  }
  await run();
  await changeCounted(warehouse, "INSERT INTO u VALUES (1)");
  expect(await run()).toEqual(["reused 50", "reused 50", "scan null", "reused 0.1", "reused 0", "scan 1"]);
  await changeCounted(warehouse, "INSERT INTO t VALUES (1050, 1, 0)");
  expect(await run()).toEqual([
    "incremental 60",
    "scan 50.5",
    "scan null",
    "incremental 0.1",
    "incremental 1",
    "scan 1",
  ]);
});

it("misses a segment that is gone in a sum, and not in an average", async () => {
  const warehouse = await warehouseWith(
    "CREATE TABLE t AS VALUES (1, 'x'), (2, 'y'); ALTER TABLE t RENAME column1 TO a",
  );
  const rules = ["sum", "avg"].map((name) => `aggregate: ${name}, mustBeGreaterThan: 0, by: [column2]`);
  const contract = tableOf([`name: a, ${ownRules(...rules)}`, "name: column2"]);
  const { results } = await warehouse.check(contract, { checkStates: new Map() });
  await changeCounted(warehouse, "DELETE FROM t WHERE a = 2");
  const checkStates = new Map(results.map(({ check, state }) => [check, state ?? {}]));
  const later = await warehouse.check(contract, { checkStates });
  expect(later.results.filter(({ metric }) => metric === "aggregate")).toMatchObject([
    { status: "fail", segments: [{ key: { column2: "y" }, value: 0 }] },
    { status: "pass" },
  ]);
});

it.each([
  ["3.333333333333333333333333", "mustBeLessThan: 1", "3.33333"],
  ["123456789.6666666666666666", "mustBeLessThan: 1", "123,456,789.67"],
  ["200.000000033333333333333", "mustBeLessOrEqualTo: 200", "200.00000003"],
  ["0.3333333333333333333333", "mustBeGreaterThan: 0.33333333", "0.333333333"],
])("shows the average %s against %s as %s", (value, operator, shown) => {
  const { rule } = lastCheck(onA(`aggregate: avg, ${operator}`));
  const { message } = aggregateRule.evaluate(rule, { value, count: 3, nonFinite: 0 }, { showsValues: true });
  expect(message).toContain(`The average is ${shown};`);
});

it("keeps the other results when an expression makes the shared scan time out", async () => {
  const { check } = await warehouseWith("CREATE TABLE t AS SELECT 1 AS a, 2 AS b", { timeout: 1 });
  const { results } = await check(onTable("expression: a < b", "expression: pg_sleep(a * 60) IS NULL"));
  expect(results.slice(-2)).toMatchObject([{ status: "pass" }, { status: "error", cause: "timeout" }]);
});

it("adds DuckDB's widest unsigned integers without rounding", async () => {
  const summand = duckdbDialect.summand({
    sql: "9007199254740993::UHUGEINT",
    type: duckdbDialect.parseType("UHUGEINT"),
  });
  const connection = await (await DuckDBInstance.create()).connect();
  expect((await connection.runAndReadAll(`SELECT SUM(${summand})`)).getRows()).toEqual([[9007199254740993n]]);
  connection.closeSync();
});

it.each([
  ["100000", undefined, "The median is 7;"],
  ["100001", true, "The median is approximately 7;"],
])("says whether BigQuery's percentile of %s values is approximate", (count, approximate, message) => {
  const contract = contractFrom(onA("aggregate: median, mustBe: 7"));
  const check = checksOf(contract).at(-1);
  const table = { name: "t", sql: "t", columns: [{ name: "a", type: bigqueryDialect.parseType("INT64") }] };
  const probe = plan(check, () => ({ object: contract.objects[0], table, dialect: bigqueryDialect }));
  expect(probe.note).toContain("more than 100,000 values is approximate");
  const evaluation = aggregateRule.evaluate(check.rule, probe.read(["7", count]), { showsValues: true });
  expect(evaluation).toMatchObject({
    status: "pass",
    approximate,
    message: expect.stringContaining(message),
  });
});
