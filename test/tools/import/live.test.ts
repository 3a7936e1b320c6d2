import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { exported, physicalTypes, SHOP as SHOP_CONTRACT, statementsOf, TYPES } from "../export/support.ts";
import { newDatabase } from "../../support/postgres.ts";
import { tempDir } from "../../support/temp-dir.ts";
import { useBigquery } from "../../warehouses/bigquery/harness.ts";
import { write } from "../../warehouses/duckdb/support.ts";
import { useSnowflake } from "../../warehouses/snowflake/fixture.ts";
import { configWith, failures, imported } from "./support.ts";

const SHOP = `
  CREATE SCHEMA shop;
  CREATE TABLE shop.orders (id bigint PRIMARY KEY, code text NOT NULL UNIQUE, total decimal(12, 2), tags text[]);
  CREATE TABLE shop."Order Lines" (
    "order id" bigint REFERENCES shop.orders (id), "Line.No" int, sku text, size text,
    PRIMARY KEY ("Line.No", "order id"), UNIQUE (sku, size));
  CREATE VIEW shop.large AS SELECT id FROM shop.orders WHERE total > 100;
  COMMENT ON TABLE shop.orders IS 'One row for each "order": paid\nor not';
  COMMENT ON COLUMN shop.orders.code IS 'no';
  INSERT INTO shop.orders VALUES (1, 'a', 5, ARRAY['x']);
  INSERT INTO shop."Order Lines" VALUES (1, 1, 's', 'm')`;

const postgres = await newDatabase();
const duckdb = join(tempDir(), "warehouse.duckdb");
await Promise.all([postgres.query(SHOP), write(duckdb, SHOP)]);

describe.each([
  ["PostgreSQL", configWith({ type: "postgres", url: postgres.url })],
  ["DuckDB", { url: `duckdb:${duckdb}` }],
])("%s", (_, where) => {
  test("a schema becomes one contract with its comments and keys, which passes", async () => {
    const { text, odcs, tables, notes } = await imported({ ...where, schema: "shop" });
    expect(odcs).toMatchObject({ id: "shop", servers: [{ schema: "shop" }] });
    expect(Object.keys(tables)).toEqual(["Order Lines", "large", "orders"]);
    expect(tables.orders).toMatchObject({
      description: 'One row for each "order": paid\nor not',
      columns: {
        id: { logicalType: "integer", primaryKey: true },
        code: { description: "no", required: true, unique: true },
        total: { logicalType: "number", physicalType: expect.stringMatching(/\(12,2\)/) },
        tags: { logicalType: "array", items: { logicalType: "string" } },
      },
    });
    expect(tables["Order Lines"]).toMatchObject({
      columns: { "order id": { primaryKeyPosition: 2 }, "Line.No": { primaryKeyPosition: 1 } },
      relationships: [{ to: "orders.id" }],
      quality: [{ metric: "duplicateValues", arguments: { properties: ["sku", "size"] } }],
    });
    expect(notes).toEqual([]);
    expect(await failures(text, where)).toEqual([]);
  });

  test("one table keeps its foreign key to another", async () => {
    const { text, odcs } = await imported({ ...where, names: ["shop.Order Lines"] });
    expect(odcs.schema).toMatchObject([{ relationships: [{ to: "orders.id" }] }]);
    expect(await failures(text, where)).toEqual([]);
  });

  test.each([
    [["shop.nope"], /nope/],
    [["shop.orders", "other.orders"], /covers one schema/],
    [[], /no table in the default schema/],
  ])("%j is refused", async (names, message) => {
    await expect(imported({ ...where, names })).rejects.toThrow(message);
  });
});

test("what PostgreSQL declares and the rows violate is left out, and named", async () => {
  await postgres.query(`
    CREATE SCHEMA loose;
    CREATE TYPE loose.address AS (city text);
    CREATE TABLE loose.parents (id int PRIMARY KEY);
    CREATE TABLE loose.t (parent int, far bigint REFERENCES shop.orders, doc jsonb NOT NULL, home loose.address, ip inet);
    INSERT INTO loose.t VALUES (7, 1, 'null', ROW('Oslo'), '10.0.0.1');
    ALTER TABLE loose.t ADD FOREIGN KEY (parent) REFERENCES loose.parents NOT VALID`);
  const where = { url: postgres.url.replace("postgres@", "postgres:hunter2@") };
  const { text, tables, notes } = await imported({ ...where, names: ["loose.t"] });
  expect(notes).toEqual([
    "t: left out the foreign key to shop.orders: it is in another schema.",
    expect.stringMatching(/^t.doc: left out a nullValues rule that fails/),
    expect.stringMatching(/^t.parent: left out a foreignKey rule that fails/),
  ]);
  expect(tables.t.columns.home.properties).toMatchObject([{ name: "city" }]);
  expect(text).not.toContain("hunter2");
  expect(await failures(text, where)).toEqual([]);
});

test("a file's guessed types are stated only as logical types", async () => {
  const where = { url: `duckdb:${tempDir({ "rides.csv": "id,day\n1,2030-01-10\n" })}` };
  const { text, odcs } = await imported(where);
  expect(odcs.schema[0].properties).toEqual([
    { name: "id", logicalType: "integer" },
    { name: "day", logicalType: "date" },
  ]);
  expect(await failures(text, where)).toEqual([]);
});

describe("Snowflake", () => {
  const snowflake = useSnowflake();

  test("comments and keys are read, and a key that the rows violate is left out", async () => {
    await snowflake.seed(
      `CREATE TABLE CUSTOMERS (ID NUMBER, REGION VARCHAR(2) NOT NULL COMMENT 'Where', DOC VARIANT,
         PRIMARY KEY (REGION, ID)) COMMENT = 'Buyers'`,
      `CREATE TABLE ORDERS (ID NUMBER, R VARCHAR(2), C NUMBER, STATUS VARCHAR, LOADED_AT TIMESTAMP_NTZ,
         UNIQUE (ID), FOREIGN KEY (R, C) REFERENCES CUSTOMERS (REGION, ID))`,
      "CREATE VIEW IDS AS SELECT ID FROM ORDERS",
      "INSERT INTO CUSTOMERS VALUES (1, 'EU', NULL)",
      `INSERT INTO ORDERS VALUES ${Array.from({ length: 30 }, (_, at) => `(1, 'EU', 1, '${at % 2 ? "new" : "paid"}', '2030-01-10 11:00:00')`).join()}`,
    );
    const where = configWith({ type: "snowflake", ...snowflake.standIn.settings });
    const { text, odcs, tables, notes } = await imported({ ...where, profile: true });
    expect(odcs.servers).toMatchObject([
      { server: "wh", type: "snowflake", database: "SHOP", schema: "PUBLIC" },
    ]);
    expect(tables.CUSTOMERS).toMatchObject({
      description: "Buyers",
      columns: { ID: { primaryKeyPosition: 2 }, REGION: { description: "Where", required: true } },
    });
    expect(tables.ORDERS).toMatchObject({
      relationships: [{ from: ["ORDERS.R", "ORDERS.C"], to: ["CUSTOMERS.REGION", "CUSTOMERS.ID"] }],
      columns: { STATUS: { quality: [{ arguments: { validValues: ["new", "paid"] } }] } },
    });
    expect(odcs.slaProperties).toMatchObject([{ element: "ORDERS.LOADED_AT" }]);
    expect(notes).toContainEqual(
      expect.stringMatching(/^ORDERS.ID: left out a duplicateValues rule that fails/),
    );
    expect(await failures(text, where)).toEqual([]);
  });

  test("exported tables meet their contract, and give its keys and comments back", async () => {
    const where = configWith({ type: "snowflake", ...snowflake.standIn.settings });
    await snowflake.seed(
      "DROP VIEW IF EXISTS IDS",
      "DROP TABLE IF EXISTS ORDERS",
      "DROP TABLE IF EXISTS CUSTOMERS",
    );
    for (const contract of [SHOP_CONTRACT, TYPES, physicalTypes("lacking")]) {
      await snowflake.seed(...statementsOf((await exported("sql", contract, { dialect: "snowflake" })).text));
      expect(await failures(contract, where)).toEqual([]);
    }
    expect((await imported({ ...where, names: ["orders"] })).tables.ORDERS).toMatchObject({
      columns: {
        ID: { primaryKey: true },
        STATUS: { required: true, description: "Now" },
        Code: { unique: true },
      },
      relationships: [{ to: "CUSTOMERS.ID" }],
    });
  });
});

describe("BigQuery", async () => {
  const { standIn, shop } = await useBigquery();
  const settings = { type: "bigquery", ...standIn.settings };
  const place = { database: "data-project", schema: "shop" };
  await shop.createTable(
    "events",
    {
      description: "Clicks",
      schema: [
        { name: "id", type: "INT64", mode: "REQUIRED" },
        { name: "kind", type: "STRING" },
        { name: "at", type: "TIMESTAMP" },
        {
          name: "pages",
          type: "STRUCT",
          mode: "REPEATED",
          fields: [{ name: "url", type: "STRING", description: "Full" }],
        },
      ],
      tableConstraints: { primaryKey: { columns: ["id"] } },
      timePartitioning: { type: "DAY", field: "at" },
      requirePartitionFilter: true,
    },
    `VALUES ${Array.from({ length: 30 }, (_, id) => `(${id}, '${"ab"[id % 2]}', '2030-01-10 11:00:00Z', [])`).join()}`,
  );

  test("a table that requires a partition filter gets a window, and is profiled within it", async () => {
    const where = configWith(settings);
    const { text, odcs, tables } = await imported({ ...where, ...place, profile: true });
    expect(odcs.servers).toEqual([
      { server: "wh", type: "bigquery", project: "data-project", dataset: "shop" },
    ]);
    expect(tables.events).toMatchObject({
      description: "Clicks",
      customProperties: [{ value: { window: { column: "at", last: "1d" } } }],
      columns: {
        id: { primaryKey: true },
        kind: { quality: [{ arguments: { validValues: ["a", "b"] } }] },
        pages: { items: { properties: [{ name: "url", description: "Full" }] } },
      },
    });
    expect(await failures(text, where)).toEqual([]);
  });

  test("no query goes beyond the warehouse's budget", async () => {
    const where = configWith({ ...settings, budget: { bytesPerQuery: "1B" } });
    const { notes } = await imported({ ...where, ...place, profile: true });
    expect(notes).toContainEqual(expect.stringMatching(/could not be profiled.*bytesPerQuery/));
    expect(standIn.jobs.all.filter(({ configuration }) => !configuration.dryRun)).toEqual([]);
  });
});

test("names the tables that the role may not read, and imports the rest", async () => {
  const database = await newDatabase();
  const url = new URL(database.url);
  url.username = `reader_${url.pathname.slice(1)}`;
  await database.query(`CREATE TABLE orders (id int); CREATE TABLE salaries (id int);
    CREATE ROLE ${url.username} LOGIN; GRANT SELECT ON orders TO ${url.username}`);
  const { tables, notes } = await imported({ url: url.href });
  expect(Object.keys(tables)).toEqual(["orders"]);
  expect(notes).toEqual([expect.stringMatching(/^salaries: left out, since the role lacks SELECT/)]);
});
