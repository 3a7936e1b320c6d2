import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { checkContracts } from "../../../src/tools/check/check-contracts.ts";
import { ENGINE_NAMES } from "../../../src/warehouses/registry.ts";
import { failures, imported, saved } from "../import/support.ts";
import { startEvaluator } from "../../stand-ins/bigquery/evaluator.ts";
import { newDatabase } from "../../support/postgres.ts";
import { tempDir } from "../../support/temp-dir.ts";
import { write } from "../../warehouses/duckdb/support.ts";
import {
  contractWith,
  CUSTOMERS,
  exported,
  GOOD,
  ORDERS,
  physicalTypes,
  ROWS,
  settings,
  SHOP,
  statementsOf,
  TYPES,
} from "./support.ts";

const postgres = await newDatabase();
const file = join(tempDir(), "warehouse.duckdb");

function insert(change: object): string {
  const values = Object.values({ ...GOOD, ...change }).map((value: unknown) =>
    typeof value === "string" ? `'${value.replaceAll("'", "''")}'` : String(value),
  );
  return `INSERT INTO orders VALUES (${values.join()})`;
}

async function typeResults(contract: string, url: string): Promise<string[]> {
  const { runs } = await checkContracts({ paths: [saved(contract)], url });
  return runs[0]!.results
    .filter(({ metric }) => metric === "type")
    .map(({ status, message }) => `${status}: ${message}`);
}

describe.each([
  ["postgres", postgres.url, (sql: string) => postgres.query(sql)],
  ["duckdb", `duckdb:${file}`, (sql: string) => write(file, sql)],
] as const)("on %s", (dialect, url, run) => {
  const create = async (text: string) => run((await exported("sql", text, { dialect })).text);

  test("the tables meet the contract, and refuse just the rows that would break it", async () => {
    await create(SHOP);
    await run(`INSERT INTO customers VALUES (1); ${insert({ id: 1, Code: "A" })}`);
    expect(await failures(SHOP, { url })).toEqual([]);
    const keys = [{ id: 1 }, { Code: "A" }, { customer: 9 }].map((change) => [change, true] as const);
    for (const [change, breaks] of [...ROWS, ...keys]) {
      const refusal = await run(`BEGIN; ${insert(change)}; ROLLBACK`).then(() => "", String);
      expect(refusal, JSON.stringify(change)).toMatch(breaks ? /constraint/i : /^$/);
    }
    expect((await imported({ url, names: ["orders"] })).tables.orders.description).toBe(ORDERS.description);
  });

  test("every logical type gets a type that check accepts", async () => {
    await create(TYPES);
    expect(await failures(TYPES, { url })).toEqual([]);
  });

  test.each([undefined, ...ENGINE_NAMES])("a table with the types of %s keeps its contract", async (type) => {
    const contract = physicalTypes(`types_of_${type}`, type);
    await create(contract);
    const results = await typeResults(contract, url);
    expect(results.length).toBeGreaterThan(20);
    // DuckDB has structs, so its own contracts must declare their fields.
    const fieldless = ["STRUCT", "STRUCT<a INT64>", "ARRAY<STRUCT<a INT64>>"];
    expect(
      results.filter((result) => !result.startsWith("pass")).map((result) => result.split("expected ")[1]),
    ).toEqual(type === "duckdb" && url.startsWith("duckdb") ? fieldless : []);
  });

  test("rows outside the filter are not constrained", async () => {
    const properties = [
      { name: "id", logicalType: "integer", required: true, unique: true },
      { name: "is_test", logicalType: "boolean" },
    ];
    await create(
      contractWith([{ name: "filtered", properties, ...settings({ filter: "NOT is_test -- why" }) }]),
    );
    await run("INSERT INTO filtered VALUES (NULL, true), (1, true), (1, false), (NULL, NULL)");
    await expect(run("INSERT INTO filtered VALUES (NULL, false)")).rejects.toThrow(/constraint/i);
  });

  test("a cycle of foreign keys can be created", async () => {
    const pointing = (name: string, other: string) => ({
      name,
      properties: [
        ...CUSTOMERS.properties,
        { name: "other", logicalType: "integer", relationships: [{ to: `${other}.id` }] },
      ],
    });
    await create(contractWith([pointing("a", "b"), pointing("b", "a")]));
    await expect(run("INSERT INTO a VALUES (1, 9)")).rejects.toThrow(/constraint/i);
  });
});

test("a type of PostgreSQL's own is kept there, and replaced elsewhere", async () => {
  await postgres.query(
    "CREATE TYPE address AS (city text); CREATE SCHEMA copy; CREATE TABLE own (home address, ip inet, code varchar(3), n numeric)",
  );
  const { text } = await imported({ url: postgres.url, names: ["own"] });
  const copy = await exported("sql", text, { schema: "copy" });
  await postgres.query(copy.text);
  expect(copy.notes).toEqual([
    "own.home is address, which is not built into PostgreSQL. Create that type first, or change the physicalType.",
  ]);
  expect((await imported({ url: postgres.url, names: ["copy.own"] })).text).toBe(
    text.replace("schema: public", "schema: copy"),
  );
  const moved = await exported("sql", text, { dialect: "duckdb" });
  await write(file, moved.text);
  expect(moved.notes).toEqual([
    expect.stringMatching(/^Left out the type of own.home and the type of own.ip/),
    "own.code is character varying(3), and is written as VARCHAR.",
    "own.n is numeric, and is written as DECIMAL(38, 9).",
  ]);
});

test("only the type that export writes can take the place of one that the engine lacks", async () => {
  const properties = ["TINYINT", "TINYINT", "INT", "STRUCT", "mood"].map((physicalType, at) => ({
    name: `c${at}`,
    physicalType,
  }));
  const contract = contractWith([{ name: "lacking", properties }]);
  await postgres.query("CREATE TABLE lacking (c0 smallint, c1 integer, c2 bigint, c3 text, c4 text)");
  expect(await typeResults(contract, postgres.url)).toEqual([
    "pass: The type is smallint; expected TINYINT, or SMALLINT in its place",
    "fail: The type is integer; expected TINYINT, or SMALLINT in its place",
    "fail: The type is bigint; expected INT",
    "fail: The type is text; expected STRUCT, or JSONB in its place",
    "fail: The type is text; expected mood",
  ]);
  const { tables } = await imported({ url: postgres.url, update: saved(contract) });
  expect(tables.lacking.columns).toMatchObject({
    c0: { physicalType: "TINYINT" },
    c1: { physicalType: "integer" },
  });
});

test.each([
  ["postgres", "ARRAY", "jsonb", "fail"],
  ["postgres", "ENUM", "varchar(3)", "fail"],
  ["bigquery", "BIGNUMERIC", "numeric(3)", "fail"],
  ["snowflake", "GEOGRAPHY", "text", "skipped"],
  ["snowflake", "GEOGRAPHY", "integer", "fail"],
])("on PostgreSQL, a %s server's %s is no %s: %s", async (type, physicalType, actual, status) => {
  const contract = contractWith([{ name: "changed", properties: [{ name: "a", physicalType }] }], {
    servers: [{ server: "own", type }],
  });
  await postgres.query(`DROP TABLE IF EXISTS changed; CREATE TABLE changed (a ${actual})`);
  expect(await typeResults(contract, postgres.url)).toEqual([expect.stringMatching(`^${status}`)]);
});

test("a struct with no fields on its own engine is named as one that will fail", async () => {
  const objects = [{ name: "t", properties: [{ name: "a", physicalType: "STRUCT" }] }];
  const { notes } = await exported(
    "sql",
    contractWith(objects, { servers: [{ server: "own", type: "duckdb" }] }),
  );
  expect(notes).toContain("t.a will fail its type check. Declare its fields under properties.");
});

test.each([
  ["postgres", "ARRAY", ["t.a declares no items, so they are written as JSON."]],
  ["postgres", "TINYINT", ["t.a is TINYINT, and is written as SMALLINT."]],
  ["postgres", "ARRAY<TINYINT>", ["t.a[] is TINYINT, and is written as SMALLINT."]],
  ["postgres", "MAP<STRING, INT>", ["t.a is MAP<STRING, INT>, and is written as JSONB."]],
  ["snowflake", "STRUCT", ["t.a is STRUCT, and is written as OBJECT."]],
  ["bigquery", "UUID", ["t.a is UUID, and is written as STRING."]],
  ["duckdb", "GEOGRAPHY", [expect.stringMatching(/^t.a is GEOGRAPHY, which is not built into DuckDB/)]],
  ["databricks", "INET", [expect.stringMatching(/^t.a is INET, which is not built into Databricks/)]],
  ["databricks", "MAP<INT, INT>", []],
  ["trino", "INTERVAL", [expect.stringMatching(/^t.a is INTERVAL, which is not built into Trino/)]],
  ["trino", "MAP(DATE, INT)", []],
  ["trino", "JSON", [expect.stringMatching(/^Iceberg, Delta and Hive can't store t.a as JSON/)]],
  ["bigquery", "GEOGRAPHY", []],
  ["snowflake", "INT", []],
  ["postgres", "STRING", []],
] as const)("a type that the engine lacks is named: %s, %s", async (dialect, physicalType, notes) => {
  const contract = contractWith([{ name: "t", properties: [{ name: "a", physicalType }] }]);
  expect((await exported("sql", contract, { dialect })).notes).toEqual(notes);
});

test("what is left out is named, at the head of the text too", async () => {
  const { text, notes } = await exported("sql", SHOP, { dialect: "postgres" });
  expect(notes).toEqual([
    "Left out soft: a warning refuses no row.",
    "Left out some: the threshold lets some rows break the rule.",
    "Left out orders.rowCount: only contractd measures that.",
  ]);
  for (const note of notes) expect(text).toContain(`-- ${note}\n`);
});

test("GoogleSQL's analyser accepts BigQuery's tables", async () => {
  const evaluator = await startEvaluator();
  onTestFinished(() => evaluator.stop());
  const languageOptions = {
    ...evaluator.language,
    supportedStatementKinds: ["RESOLVED_CREATE_TABLE_STMT"],
  };
  const table = [{ name: "customers", column: [{ name: "id", type: { typeKind: "TYPE_INT64" } }] }];
  for (const contract of [SHOP, TYPES, physicalTypes("t")]) {
    for (const sqlStatement of statementsOf(
      (await exported("sql", contract, { dialect: "bigquery" })).text,
    )) {
      const tree = await evaluator.call("Analyze", {
        sqlStatement,
        options: { languageOptions },
        simpleCatalog: { table },
      });
      expect(JSON.stringify(tree)).toContain("resolvedCreateTableStmtNode");
    }
  }
});

const servers = ["a", "b"].map((schema) => ({ server: schema, type: "postgres", schema }));

test.each([
  [SHOP, {}, /Add --dialect/],
  [contractWith([CUSTOMERS], { servers }), {}, /Choose one of a and b with --server/],
  [contractWith([CUSTOMERS], { servers }), { server: "c" }, /no server named "c"/],
  [SHOP, { object: "order" }, /no object named "order".*orders/],
  [SHOP, { old: "old.yaml" }, /are for a view/],
  [contractWith([{ name: "t" }]), { dialect: "duckdb" }, /no properties/],
] as const)("a request that can't be met is explained: %#", async (text, options, message) => {
  await expect(exported("sql", text, options)).rejects.toThrow(message);
});

test.each([
  ["postgres", "guid", "postgres", '"a" guid'],
  ["postgres", "guid", "duckdb", "Left out the type of t.a"],
  ["duckdb", "guid", "postgres", '"a" UUID'],
  ["duckdb", "varchar(8)", "postgres", '"a" VARCHAR(8)'],
])("on %s, %s is exported to %s with %s", async (type, physicalType, dialect, expected) => {
  const contract = contractWith([{ name: "t", properties: [{ name: "a", physicalType }] }], {
    servers: [{ server: "own", type }],
  });
  expect((await exported("sql", contract, { dialect })).text).toContain(expected);
});
