import { expect, test } from "vitest";
import { parse } from "yaml";
import { newDatabase } from "../../support/postgres.ts";
import { columns, dataTest, manifestOf, model, source } from "./manifest.ts";
import { failures, imported, saved } from "./support.ts";

const ORDERS = "model.shop.orders";
const CUSTOMERS = "model.shop.customers";
const database = await newDatabase();
const where = { url: database.url };
await database.query(`
  CREATE TABLE customers AS SELECT 1 AS id;
  CREATE TABLE orders (id int, customer int, status text, amount numeric);
  INSERT INTO orders VALUES (1, 1, 'new', 5), (2, 1, 'it''s', NULL), (2, 9, 'test', -1), (NULL, NULL, 'test', NULL);
  CREATE SCHEMA other;
  CREATE TABLE other.people AS SELECT * FROM (VALUES (1, 'new'), (9, 'old')) AS people (id, status)`);

const real = { where: "status <> 'test'" };
const realRows = { row_condition: "status <> 'test' -- not ours" };
const toPeople = { column_name: "customer", to: "ref('people')", field: "id" };
const people = model("people", { schema: "other", relation_name: '"shop"."other"."people"' });
const expects = (name: string) => `dbt_expectations.expect_${name}`;
const toCustomers = { column_name: "customer", to: "ref('customers')", field: "id" };

test.each([
  ["not_null", { column_name: "status" }, {}, true],
  ["not_null", { column_name: "id" }, {}, false],
  ["not_null", { column_name: "id" }, { severity: "warn" }, false],
  ["not_null", { column_name: "id" }, real, true],
  ["not_null", { column_name: "amount" }, { error_if: "> 2" }, true],
  ["not_null", { column_name: "amount" }, { error_if: ">= 2" }, false],
  ["unique", { column_name: "id" }, {}, false],
  ["unique", { column_name: "id" }, real, true],
  ["unique", { column_name: "id || status" }, {}, true],
  ["accepted_values", { column_name: "status", values: ["new", "test"] }, {}, false],
  ["accepted_values", { column_name: "status", values: ["new", "test", "it''s"] }, {}, true],
  ["accepted_values", { column_name: "id", values: [1, 2], quote: false }, {}, true],
  ["relationships", toCustomers, {}, false],
  ["relationships", toCustomers, real, true],
  ["relationships", toCustomers, { severity: "warn" }, false],
  ["dbt_utils.unique_combination_of_columns", { combination_of_columns: ["id", "status"] }, {}, true],
  ["dbt_utils.accepted_range", { column_name: "amount", min_value: -1 }, {}, true],
  ["dbt_utils.accepted_range", { column_name: "amount", min_value: -1, inclusive: false }, {}, false],
  ["dbt_utils.accepted_range", { column_name: "amount", min_value: 0, max_value: 4 }, real, false],
  ["dbt_utils.not_null_proportion", { column_name: "amount", at_least: 0.5 }, {}, true],
  ["dbt_utils.not_null_proportion", { column_name: "amount", at_least: 0.51 }, {}, false],
  ["dbt_utils.expression_is_true", { column_name: "amount", expression: "> 0" }, {}, false],
  ["dbt_utils.expression_is_true", { expression: "amount > id" }, real, true],
  ["dbt_utils.expression_is_true", { expression: "amount > id" }, { error_if: "> 9" }, true],
  ["relationships", toPeople, {}, true],
  ["relationships", { ...toPeople, column_name: "id" }, {}, false],
  ["dbt_utils.relationships_where", { ...toPeople, to_condition: "status = 'new'" }, {}, false],
  ["dbt_utils.relationships_where", { ...toCustomers, from_condition: "status = 'new'" }, {}, true],
  ["dbt_utils.not_accepted_values", { column_name: "status", values: ["test"] }, {}, false],
  ["dbt_utils.not_null_proportion", { column_name: "amount", at_least: 0.5 }, real, true],
  [
    "dbt_utils.not_null_proportion",
    { column_name: "id", at_least: 0.6, group_by_columns: ["status"] },
    {},
    false,
  ],
  ["dbt_utils.unique_combination_of_columns", { combination_of_columns: ["amount"] }, {}, false],
  [expects("compound_columns_to_be_unique"), { column_list: ["amount"] }, {}, true],
  [expects("column_values_to_be_between"), { column_name: "amount", min_value: 0, ...realRows }, {}, true],
  [expects("column_values_to_be_between"), { column_name: "amount", min_value: 6, ...realRows }, {}, false],
  [
    expects("column_values_to_be_between"),
    { column_name: "amount", min_value: 6, ...realRows },
    { where: "id = 2" },
    true,
  ],
  [expects("column_values_to_not_be_null"), { column_name: "id", ...realRows }, {}, true],
  [expects("column_values_to_be_null"), { column_name: "id", ...realRows }, {}, false],
  // Its SQL has no brackets, so the rows of the first alternative count even where they are NULL.
  [
    expects("column_values_to_be_unique"),
    { column_name: "amount", row_condition: "amount IS NULL OR id = 1" },
    {},
    false,
  ],
  [expects("column_values_to_be_unique"), { column_name: "id", ...realRows }, {}, true],
  [
    expects("column_values_to_be_in_set"),
    { column_name: "id", value_set: [1, 2], quote_values: false },
    {},
    false,
  ],
  [
    expects("column_values_to_not_be_in_set"),
    { column_name: "status", value_set: ["test"], ...realRows },
    {},
    true,
  ],
  [expects("column_value_lengths_to_equal"), { column_name: "status", value: 4 }, {}, false],
  [expects("table_row_count_to_be_between"), { max_value: 2, ...realRows }, {}, true],
  ["dbt_utils.not_empty_string", { column_name: "status" }, {}, true],
  [
    "dbt_expectations.expect_column_pair_values_to_be_equal",
    { column_A: "id", column_B: "amount" },
    {},
    false,
  ],
  [
    "dbt_expectations.expect_column_pair_values_A_to_be_greater_than_B",
    { column_A: "id", column_B: "id" },
    {},
    false,
  ],
  [
    "dbt_expectations.expect_column_pair_values_A_to_be_greater_than_B",
    { column_A: "id", column_B: "id", or_equal: true },
    {},
    true,
  ],
  [
    "dbt_expectations.expect_column_values_to_be_between",
    { column_name: "amount", max_value: 5, strictly: true },
    {},
    false,
  ],
])("%s %j with %j passes: %s", async (name, args, config, passes) => {
  const dbt = manifestOf([
    model("orders"),
    model("customers"),
    people,
    dataTest(ORDERS, name, args, config, [CUSTOMERS, people.unique_id]),
  ]);
  const { text, notes } = await imported({ dbt, names: ["orders"] });
  expect(notes).toEqual([]);
  const failed = await failures(text, where);
  const warnings = failed.filter((id) => !("severity" in config) && /[._]warning$/.test(id));
  // dbt warns of the first failure that a raised error_if lets pass.
  expect(warnings).toHaveLength("error_if" in config ? 1 : 0);
  expect(text.includes("severity: warning")).toBe("severity" in config || "error_if" in config);
  expect(failed).toHaveLength(warnings.length + (passes ? 0 : 1));
});

const ORDERS_SQL = '"shop"."public"."orders"';
const compiled = (sql: string | undefined, config: object = {}, more: object = {}) => ({
  ...dataTest(ORDERS, "x", {}, config, [people.unique_id]),
  name: "mine",
  test_metadata: undefined,
  attached_node: null,
  depends_on: { nodes: [ORDERS, people.unique_id] },
  compiled_code: sql,
  ...more,
});
const withTest = (node: { unique_id: string }) =>
  imported({
    dbt: manifestOf([model("orders", { relation_name: ORDERS_SQL }), people, node]),
    names: ["orders"],
  });
const TWO_ROWS = `with orders as (select 0 as id) select o.* from ${ORDERS_SQL} o
  join "shop"."other"."people" p on p.id = o.customer where o.id = 2 -- both`;

test.each([
  [{}, ["mine"]],
  [{ error_if: "> 2" }, ["mine_warning"]],
  [{ error_if: "> 1", warn_if: "> 1", limit: 1 }, []],
  [{ error_if: "= 2", warn_if: "between 3 and 9" }, ["mine"]],
  [{ fail_calc: "sum(customer)", error_if: ">= 10", warn_if: "< 0" }, ["mine"]],
  [{ severity: "warn", warn_if: "> 2" }, []],
])("a compiled test with %j fails %j", async (config, failed) => {
  const { text, notes } = await withTest(compiled(TWO_ROWS, config));
  expect(notes).toEqual([]);
  expect(await failures(text, where)).toEqual(failed);
});

test("compiled SQL is written in lines, without those that Jinja left blank", async () => {
  const sql = `select id  \r\n   \n\tfrom ${ORDERS_SQL} -- it's all \n\n  where 'a\n\nb' <> 'a\nb'`;
  const { text } = await withTest(compiled(sql));
  expect(text.replace(/^ {10}/gm, "")).toContain(
    "query: |-\nSELECT COUNT(*) FROM (\nselect id\n  from {schema}.{object} -- it's all\n  where 'a\n\nb' <> 'a\nb'\n) AS failures\n",
  );
  expect(await failures(text, where)).toEqual(["mine"]);
});

test("compiled SQL with a quote that is never closed is kept as it is", async () => {
  const { text } = await withTest(compiled(`select * from ${ORDERS_SQL} \n where status = 'o'pen'`));
  expect(text).toContain(String.raw`{object}\ \n where status = 'o'pen'`);
});

test.each([
  ["date", undefined, 1],
  ["date", "kind = 'a'", 1],
  ["timestamp", undefined, 0],
])(
  "a freshness on a %s with the filter %s gets %i notes that it alerts later",
  async (type, filter, count) => {
    const feed = source("feed", {
      columns: columns({ name: "at", data_type: type }),
      loaded_at_field: "at::timestamp",
      freshness: { error_after: { count: 36, period: "hour" }, filter },
    });
    const { notes } = await imported({ dbt: manifestOf([feed]) });
    expect(notes.filter((note) => /^feed\.at: .* a day later than dbt's/.test(note))).toHaveLength(count);
  },
);

const COMPILE = ", and the manifest lacks its compiled SQL. Run dbt compile";
const onId = (name: string, args: object, config: object = {}) =>
  dataTest(ORDERS, name, { column_name: "id", ...args }, config);

test.each([
  [onId("mine.not_null", {}), `contractd has no such rule${COMPILE}`],
  [
    { ...onId("unique", {}), depends_on: { nodes: [ORDERS], macros: ["macro.shop.test_unique"] } },
    `contractd has no such rule${COMPILE}`,
  ],
  [onId("not_null", {}, { where: "d > {{ var('d') }}" }), `it has Jinja in it${COMPILE}`],
  [onId("dbt_utils.accepted_range", { max_value: "var('most')" }), `it has Jinja in it${COMPILE}`],
  [onId("unique", {}, { fail_calc: "sum(n)" }), `it has a fail_calc of its own${COMPILE}`],
  [onId("unique", {}, { error_if: "% 2 = 1" }), "its error_if is no comparison with a number"],
  [compiled(undefined), `it is a file of SQL${COMPILE}`],
  [compiled("select 1 where false"), "its compiled SQL reads none of the tables that it refers to"],
  [compiled(`${TWO_ROWS} '{model}'`), "a SQL rule would take the {model} in it for a placeholder"],
  [
    compiled(TWO_ROWS, {}, { raw_code: "{{ run_started_at }}" }),
    "it uses run_started_at, so its SQL holds only for the moment at which it was compiled",
  ],
])("a test that has no rule is named: %#", async (node, reason) => {
  expect((await withTest(node)).notes).toEqual([`orders: left out the test ${node.name}: ${reason}.`]);
});

test("a test of no imported table is named", async () => {
  const step = model("step", { config: { materialized: "ephemeral" } });
  const { notes } = await imported({
    dbt: manifestOf([people, step, dataTest(step.unique_id, "unique", {})]),
  });
  expect(notes).toEqual([
    expect.stringMatching(/^Left out the test unique_\d+: it is on an ephemeral model/),
  ]);
});

test.each([
  [{ to: "ref('people')", to_columns: ["id"] }, ["customer"], 0],
  [{ to: "ref('people')", to_columns: ["id", "status"] }, ["customer", "status"], 1],
  [{ expression: "other.people (id)" }, ["id"], 1],
])("a foreign key %j into another schema is checked", async (target, key, count) => {
  const child = model("orders", { constraints: [{ type: "foreign_key", columns: key, ...target }] });
  const { text, notes } = await imported({ dbt: manifestOf([child, people]) });
  expect(notes).toEqual([]);
  expect(text).toContain("other");
  expect(await failures(text, where)).toHaveLength(count);
});

const orders = model("orders", {
  description: "Sales",
  group: "finance",
  contract: { enforced: true },
  depends_on: { nodes: ["model.shop.step", CUSTOMERS] },
  columns: columns(
    { name: "id", data_type: "int", description: "Key", constraints: [{ type: "primary_key" }] },
    {
      name: "customer",
      data_type: "int",
      constraints: [{ type: "foreign_key", to: "ref('customers')", to_columns: ["id"] }],
    },
    { name: "status", data_type: "text", constraints: [{ type: "not_null" }, { type: "custom" }] },
  ),
  constraints: [{ type: "check", expression: "id < 2" }],
});
const project = manifestOf(
  [
    orders,
    model("customers", { config: { meta: { owner: "ann@example.com" } } }),
    model("step", { config: { materialized: "ephemeral" }, depends_on: { nodes: ["source.shop.app.raw"] } }),
    model("theirs", { package_name: "other" }),
    model("dim", { version: 1, latest_version: 2, deprecation_date: "2031-01-01T00:00:00+00:00" }),
    model("dim", { version: 2, latest_version: 2 }),
    source("raw", { loaded_at_field: "at", freshness: { error_after: { count: 90, period: "minute" } } }),
    dataTest("source.shop.app.raw", "not_null", { column_name: "at", model: "{{ source('app', 'raw') }}" }),
  ],
  {
    groups: {
      g: {
        name: "finance",
        owner: { name: "Finance", email: "fin@example.com" },
        config: { meta: { slack: "fin-data" } },
      },
    },
    exposures: {
      e: { name: "board", owner: { name: null, email: "bi@example.com" }, depends_on: { nodes: [ORDERS] } },
    },
  },
);

test("a model brings its constraints, owners, exposures and dependencies", async () => {
  const { text, odcs, tables, notes } = await imported({ dbt: project, names: ["orders"] });
  expect(odcs).toMatchObject({
    team: { members: [{ username: "fin@example.com", name: "Finance", role: "owner" }] },
    support: [{ channel: "#fin-data", tool: "slack" }],
    customProperties: [
      {
        value: {
          onChange: true,
          dependsOn: ["app.raw", "customers"],
          consumers: [{ name: "board", contacts: ["bi@example.com"] }],
        },
      },
      { property: "dbtImport", value: { nodes: [ORDERS] } },
    ],
  });
  expect(tables.orders.columns).toMatchObject({
    id: { description: "Key", physicalType: "int" },
    status: { required: true },
  });
  expect(notes).toEqual(["orders: left out a custom constraint that a contract has no form for."]);
  expect(await failures(text, where)).toEqual([
    "orders.id.nullValues",
    "orders.id.duplicateValues",
    expect.stringMatching(/^check_/),
    "orders.customer.foreignKey.customers.id",
  ]);
});

test("each table of the project is a contract, and each version of a model a major", async () => {
  const { contracts } = await imported({ dbt: project });
  const [, customers, old, , raw] = contracts.map(({ text }) => parse(text));
  expect(contracts.map(({ contract, version }) => `${contract} ${version}`)).toEqual([
    "orders 1.0.0",
    "customers 1.0.0",
    "dim 1.0.0",
    "dim 2.0.0",
    "app.raw 1.0.0",
  ]);
  expect(customers.team.members).toEqual([{ username: "ann@example.com", role: "owner" }]);
  expect(old).toMatchObject({
    status: "deprecated",
    schema: [{ physicalName: "dim_v1" }],
    slaProperties: [{ property: "endOfLife" }],
  });
  expect(raw).toMatchObject({
    schema: [{ properties: [{ name: "at", required: true }] }],
    slaProperties: [{ property: "latency", value: 90, unit: "m", element: "raw.at" }],
  });
});

test("an update removes a column only where dbt lists them all", async () => {
  const update = saved(`
    { apiVersion: v3.1.0, kind: DataContract, id: a, version: 1.0.0, status: active,
      schema: [{ name: orders, properties: [{ name: gone }] }, { name: customers, properties: [{ name: kept }] }] }`);
  const { tables } = await imported({ dbt: project, update });
  expect(Object.keys(tables.orders.columns)).toEqual(["id", "customer", "status"]);
  expect(Object.keys(tables.customers.columns)).toEqual(["kept"]);
});

test.each([
  [{ dbt: project, names: ["ordres"] }, /no table named "ordres".*orders/],
  [{ dbt: saved("name: shop") }, /not a dbt manifest/],
  [{ dbt: saved('{"metadata": {"dbt_schema_version": "/dbt/catalog/v1.json"}}') }, /another of dbt's files/],
  [{ dbt: "nowhere.json" }, /Run dbt parse/],
])("bad input is explained: %#", async (options, message) => {
  await expect(imported(options)).rejects.toThrow(message);
});
