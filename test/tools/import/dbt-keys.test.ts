import { expect, test } from "vitest";
import { newDatabase } from "../../support/postgres.ts";
import { columns, dataTest, manifestOf, model, source } from "./manifest.ts";
import { failures, imported, saved } from "./support.ts";

const ORDERS = "model.shop.orders";
const FRESH = { error_after: { count: 1, period: "day" } };

async function effectOf(...nodes: { unique_id: string }[]) {
  const { text, notes } = await imported({ dbt: manifestOf(nodes) });
  return [text, ...notes].join("\n");
}

const onTest = (name: string, args: object, config: object) => [
  model("orders"),
  { ...dataTest(ORDERS, name, { column_name: "id", ...args }, config), name: "t" },
];

/** For each place: its nodes with some keys set, a value for each key that may promise something, and the other keys. */
const PLACES: Record<string, [(keys: object) => { unique_id: string }[], object, string]> = {
  model: [
    (keys) => [model("orders", keys)],
    {
      alias: "x",
      database: "x",
      schema: "x",
      description: "x",
      version: 2,
      deprecation_date: "2031-01-01",
      meta: { owner: "x" },
      columns: columns({ name: "a" }),
      constraints: [{ type: "custom" }],
    },
    `access build_path checksum compiled compiled_code compiled_path created_at defer_relation doc_blocks docs extra_ctes
    extra_ctes_injected fqn language metrics original_file_path patch_path path primary_key raw_code refs sources tags
    time_spine unrendered_config`,
  ],
  source: [
    (keys) => [source("feed", { loaded_at_field: "at", freshness: FRESH, ...keys })],
    { identifier: "x", loaded_at_field: "x", loaded_at_query: "SELECT now()", source_meta: { owner: "x" } },
    "external loader quoting source_description unrendered_database unrendered_schema",
  ],
  freshness: [
    (keys) => [source("feed", { loaded_at_field: "at", freshness: { ...FRESH, ...keys } })],
    { error_after: { count: 0, period: "day" }, warn_after: { count: 1, period: "hour" }, filter: "a > 0" },
    "build_after",
  ],
  column: [
    (keys) => [model("orders", { columns: columns({ name: "a.b", ...keys }) })],
    { name: "x", quote: true },
    "config doc_blocks granularity meta tags",
  ],
  constraint: [
    (keys) => [model("orders", { constraints: [{ type: "unique", columns: ["a"], ...keys }] })],
    { type: "not_null", columns: ["b"], expression: "NULLS NOT DISTINCT" },
    "name warn_unenforced warn_unsupported",
  ],
  "test's config": [
    (keys) => onTest("not_null", {}, keys),
    {
      enabled: false,
      severity: "warn",
      where: "a > 0",
      error_if: "> 5",
      warn_if: "= 0",
      fail_calc: "sum(n)",
      limit: 0,
      sql_header: "SET x = 1",
    },
    "alias database group materialized schema store_failures store_failures_as tags",
  ],
  not_null: [(keys) => onTest("not_null", keys, {}), { column_name: "x", row_condition: "a > 0" }, ""],
  accepted_values: [
    (keys) => onTest("accepted_values", { values: ["a"], ...keys }, {}),
    { values: ["b"], quote: false },
    "",
  ],
  accepted_range: [
    (keys) => onTest("dbt_utils.accepted_range", { min_value: 0, ...keys }, {}),
    { min_value: 1, max_value: 9, inclusive: false, strictly: true },
    "",
  ],
  expect_column_values_to_be_between: [
    (keys) => onTest("dbt_expectations.expect_column_values_to_be_between", { min_value: 0, ...keys }, {}),
    { max_value: 9, strictly: true, group_by: ["a"] },
    "",
  ],
  not_null_proportion: [
    (keys) => onTest("dbt_utils.not_null_proportion", { at_least: 0.5, ...keys }, {}),
    { at_least: 0.6, at_most: 0.9, group_by_columns: ["a"] },
    "",
  ],
  expression_is_true: [
    (keys) => onTest("dbt_utils.expression_is_true", { expression: "> 0", ...keys }, {}),
    { expression: "> 1", condition: "a > 0" },
    "",
  ],
};

test.each(Object.entries(PLACES))(
  "each key of %s is used, descriptive or reported",
  async (_, [nodes, keys, descriptive]) => {
    const plain = await effectOf(...nodes({}));
    for (const [key, value] of Object.entries(keys))
      expect(await effectOf(...nodes({ [key]: value })), key).not.toBe(plain);
    const described = Object.fromEntries(
      descriptive
        .split(/\s+/)
        .filter(Boolean)
        .map((key) => [key, "x"]),
    );
    expect(await effectOf(...nodes(described))).toBe(plain);
    expect(await effectOf(...nodes({ guaranteed_colour: "red" }))).toContain("guaranteed_colour");
  },
);

test("a freshness filter narrows the freshness, and no other rule", async () => {
  const database = await newDatabase();
  await database.query(`CREATE TABLE feed (id int, at timestamptz, kind text);
    INSERT INTO feed VALUES (1, '2030-01-01Z', 'real'), (NULL, '2030-01-10 11:00Z', 'heartbeat')`);
  const feed = source("feed", { loaded_at_field: "at", freshness: { ...FRESH, filter: "kind = 'real'" } });
  const dbt = manifestOf([feed, dataTest(feed.unique_id, "not_null", { column_name: "id" })]);
  const { text, notes } = await imported({ dbt });
  expect(notes).toEqual([]);
  expect(await failures(text, { url: database.url })).toEqual([
    "feed.id.nullValues",
    "feed_freshness.at.freshness",
  ]);
  expect((await imported({ dbt, update: saved(text) })).text).toBe(text);
});

const loads = await newDatabase();
await loads.query(
  `CREATE TABLE feed AS SELECT now() - hours * interval '1 hour' AS at, hours FROM unnest('{18, 30}'::int[]) hours`,
);

test.each([
  [{ loaded_at_field: "at::timestamp" }, ["feed.at.freshness.warning"]],
  [{ loaded_at_field: "CAST(at AS timestamp with time zone)" }, ["feed.at.freshness.warning"]],
  [{ loaded_at_field: "at + interval '9 hours'" }, []],
  [{ loaded_at_field: "at - interval '9 hours'" }, ["freshness_feed", "freshness_feed_warning"]],
  [
    { loaded_at_query: "select max(at) as last from {{ this }} where hours > 20;" },
    ["feed_freshness.at.freshness", "feed_freshness.at.freshness.warning"],
  ],
  [
    { loaded_at_query: "select at from {{this}} order by 1 desc limit 1 -- last" },
    ["freshness_feed_warning"],
  ],
  [
    { loaded_at_query: "select min(at) from {{ this }} where false" },
    ["freshness_feed", "freshness_feed_warning"],
  ],
])("a freshness by %j fails %j", async (keys, failed) => {
  const freshness = { ...FRESH, warn_after: { count: 12, period: "hour" } };
  const { text, notes } = await imported({ dbt: manifestOf([source("feed", { freshness, ...keys })]) });
  expect(notes).toEqual([]);
  expect(await failures(text, { url: loads.url }, new Date())).toEqual(failed);
});

test("a freshness with no column is the table's, where the warehouse knows it", async () => {
  const nodes = [source("feed", { freshness: { warn_after: FRESH.error_after } })];
  const metadata = { dbt_schema_version: "/manifest/v12.json", adapter_type: "snowflake" };
  expect((await imported({ dbt: manifestOf(nodes, { metadata }) })).odcs.slaProperties).toEqual([
    { property: "latency", value: 1, unit: "d", element: "feed", severity: "warning" },
  ]);
  expect(await effectOf(...nodes)).toContain("left out the freshness, as it has no loaded_at_field");
});
