import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { applyEdits } from "../../../src/tools/import/update/edits.ts";
import { replaceText } from "../../../src/tools/import/files.ts";
import { importContracts } from "../../../src/tools/import/import-contracts.ts";
import { runCli } from "../../support/cli.ts";
import { NOON } from "../../support/contract.ts";
import { newDatabase } from "../../support/postgres.ts";
import { tempDir } from "../../support/temp-dir.ts";
import { columns, dataTest, manifestOf, model, source } from "./manifest.ts";
import { failures, imported, saved } from "./support.ts";

const ORDERS = "model.shop.orders";

function tested(test: string, column: string, args: object = {}, config: object = {}) {
  const name = `${test.replace(".", "_")}_orders_${column}`;
  return {
    ...dataTest(ORDERS, test, { column_name: column, ...args }, config),
    name,
    unique_id: `test.shop.${name}.1`,
  };
}

const statuses = (...values: string[]) => tested("accepted_values", "status", { values });
const documented = columns({ name: "id" }, { name: "status" });
const orders = (owner?: unknown) => model("orders", { columns: documented, meta: { owner } });
const textOf = async (...nodes: { unique_id: string }[]) => (await imported({ dbt: manifestOf(nodes) })).text;
const update = (text: string, ...nodes: { unique_id: string }[]) =>
  imported({ dbt: manifestOf(nodes), update: saved(text) });
const withoutRecord = (text: string) => text.slice(0, text.indexOf("  - property: dbtImport"));

const BEFORE = [
  orders("ann@example.com"),
  statuses("new", "paid"),
  tested("not_null", "id"),
  tested("unique", "id", {}, { where: "id > 0" }),
];
const AFTER = [orders("bob@example.com"), statuses("paid", "sent"), tested("unique", "id")];

const edit = (text: string) =>
  text
    .replace("      role: owner\n", "$&    - { username: cy@example.com }   # on call\n")
    .replace("required: true", "$& # since May")
    .replace("      - name: status\n", "      # Ask Ann.\n$&        required: true\n")
    .replace("[ new, paid ]", "[new, paid, lost]")
    .replace("            mustBe: 0\n", "$&            severity: warning\n");

test("follows changed and removed tests and owners, and keeps what a person added", async () => {
  const { text, contracts } = await update(edit(await textOf(...BEFORE)), ...AFTER);
  expect(contracts[0]!.status).toBe("updated");
  expect(text.slice(text.indexOf("team:"), text.indexOf("customProperties:"))).toBe(`team:
  members:
    - { username: cy@example.com }   # on call
    - username: bob@example.com
      role: owner
schema:
  - name: orders
    properties:
      - name: id
        unique: true
        # since May
      # Ask Ann.
      - name: status
        required: true
        quality:
          - metric: invalidValues
            arguments:
              validValues: [paid, lost, sent]
            mustBe: 0
            severity: warning
`);
  expect((await update(text, ...AFTER)).contracts).toMatchObject([{ text, status: "unchanged" }]);
});

test("a file with no record follows what is surely dbt's, and names what may be", async () => {
  const { text, tables, odcs, notes } = await update(edit(withoutRecord(await textOf(...BEFORE))), ...AFTER);
  expect(tables.orders.columns).toMatchObject({
    id: { required: true, unique: true },
    status: { required: true },
  });
  expect(tables.orders.quality).toBeFalsy();
  expect(odcs.team.members).toHaveLength(3);
  expect(text).toContain("# since May");
  expect(notes).toContain("orders.id: kept required, which dbt doesn't have. Delete it if it came from dbt.");
  expect(await failures(text, { url: (await database).url })).toEqual([]);
});

test("a file with no record gains one from the manifest that it was made of", async () => {
  const text = await textOf(...BEFORE);
  expect((await update(withoutRecord(text), ...BEFORE)).contracts).toMatchObject([
    { text, status: "recorded" },
  ]);
});

test("a deleted rule is restored, and a deleted owner is not", async () => {
  const text = (await textOf(...BEFORE))
    .replace(/ +required: true\n/, "")
    .replace(/team:[^]*?role: owner\n/, "");
  const { odcs, notes } = await update(text, ...BEFORE);
  expect(notes).toEqual(["orders.id: set required to true."]);
  expect(odcs.team).toBeUndefined();
});

test("a rule that a person wrote first outlives dbt's", async () => {
  const own = (await textOf(orders())).replace("      - name: id\n", "$&        required: true\n");
  const { text } = await update(own, orders(), tested("not_null", "id"));
  expect((await update(text, orders())).text).toBe(own);
});

test.each([
  ["a list of values", "quality: [{ metric: invalidValues, arguments: { validValues: [new] }, mustBe: 0 }]"],
  ["a range", "logicalType: number\n        logicalTypeOptions: { minimum: 0, maximum: 7 }"],
])("%s that a person wrote is kept while dbt's comes, changes and goes", async (_, rule) => {
  const own = (await textOf(orders())).replace("      - name: status\n", `$&        ${rule}\n`);
  const dbts = (last: number) =>
    rule.startsWith("quality")
      ? statuses("new", `s${last}`)
      : tested("dbt_utils.accepted_range", "status", { min_value: 0, max_value: last });
  let text = own;
  for (const last of [20, 30]) {
    ({ text } = await update(text, orders(), dbts(last)));
    expect(withoutRecord(text)).toMatch(new RegExp(`(s|> )${last}\\b`));
    expect((await update(text, orders(), dbts(last))).contracts).toMatchObject([{ status: "unchanged" }]);
  }
  expect((await update(text, orders())).text).toBe(own);
});

test("a person's rule beside two of dbt's is not taken for one of them", async () => {
  const feed = (error: number, warn: number) =>
    source("feed", {
      loaded_at_field: "at",
      freshness: {
        error_after: { count: error, period: "hour" },
        warn_after: { count: warn, period: "hour" },
      },
    });
  const withOwn = (text: string) =>
    text.replace("slaProperties:\n", "$&  - { property: latency, value: 9, unit: d, element: feed.at }\n");
  const { text } = await update(withOwn(await textOf(feed(4, 2))), feed(2, 1));
  expect(text).toBe(withOwn(await textOf(feed(2, 1))));
});

test("a person's operator does not get dbt's beside it", async () => {
  const text = (await textOf(orders(), statuses("new"))).replace("mustBe: 0", "mustBeLessThan: 10");
  expect(await update(text, orders(), statuses("new"))).toMatchObject({
    text,
    notes: [expect.stringContaining("kept mustBeLessThan 10, where dbt has mustBe 0")],
  });
});

test("an object that a person renamed still follows dbt", async () => {
  const rename = (text: string) =>
    text.replace("  - name: orders\n", "  - name: Sales\n    physicalName: orders\n");
  const { text } = await update(rename(await textOf(...BEFORE)), ...AFTER);
  expect(withoutRecord(text)).toBe(withoutRecord(rename(await textOf(...AFTER))));
});

test.each(["utf8", "utf16le"] as const)("a file in %s keeps its byte-order mark", async (encoding) => {
  const file = saved("");
  writeFileSync(file, "\ufeffid: é\r\n", encoding);
  await replaceText(file, "id: è\r\n");
  expect(readFileSync(file, encoding)).toBe("\ufeffid: è\r\n");
});

test("an edited limit stays until dbt changes it", async () => {
  const feed = (count: number) =>
    source("feed", { loaded_at_field: "at", freshness: { error_after: { count, period: "hour" } } });
  const text = (await textOf(feed(4))).replace("value: 4", "value: 6");
  expect(await update(text, feed(4))).toMatchObject({
    text,
    notes: [expect.stringMatching(/kept value 6, where dbt has 4/)],
  });
  expect((await update(text, feed(8))).text).toBe(await textOf(feed(8)));
});

test("a manifest that is not compiled removes no compiled test", async () => {
  const custom = tested("even", "id");
  const text = await textOf(orders(), { ...custom, compiled_code: 'select * from "public"."orders"' });
  expect((await update(text, orders(), custom)).text).toBe(text);
  expect((await update(text, orders())).text).toBe(await textOf(orders()));
});

test("a changed query stays in lines, and the summary shows where it differs", async () => {
  const above = (limit: number) => ({
    ...tested("even", "id"),
    compiled_code: `-- ${"long ".repeat(20)}\nselect * from "public"."orders"\nwhere id > ${limit}`,
  });
  const { text, notes } = await update(await textOf(orders(), above(5)), orders(), above(6));
  expect(text).toBe(await textOf(orders(), above(6)));
  expect(notes).toEqual([
    expect.stringContaining("change query from … 5 ) AS failures to … 6 ) AS failures"),
  ]);
});

test.each(["select 1\nfrom orders", "select 1 "])(
  "a comment after | stays when its text becomes %j",
  (query) => {
    const edit = { kind: "set", path: [], key: "query", value: query, summary: "" } as const;
    const text = applyEdits("query: | # Ask Ann.\n  select 0\n# Below.\nmustBe: 0\n", [edit])!;
    expect(parse(text)).toEqual({ query, mustBe: 0 });
    expect(text.match(/#.*/g)).toEqual(["# Ask Ann.", "# Below."]);
  },
);

test.each([
  ["nothing", "", true],
  ["a comment", "  # Below.\n", true],
  ["an indented comment", "\n        # Below.\n", false],
  ["a line of spaces", "          \n", false],
  ["a line with a tab", "\t\n", false],
])("a new query above %s reads as it was given", (_, below, isBlock) => {
  const value = { query: "select 1\n\n  from orders" };
  const edit = { kind: "append", path: [], key: "quality", value, summary: "" } as const;
  const text = applyEdits(`quality:\n  - metric: rowCount\n${below}name: orders\n`, [edit])!;
  expect(parse(text)).toEqual({ quality: [{ metric: "rowCount" }, value], name: "orders" });
  expect(text).toContain(`${below}name: orders`);
  expect(text.includes("query: |-\n      select 1\n\n        from orders\n")).toBe(isBlock);
});

test("a column that dbt no longer mentions stays where a person's setting names it", async () => {
  const text = (await textOf(orders(), tested("not_null", "region"))).replace(
    "onChange: true",
    "consumers: [{ name: a, uses: [orders.region] }]",
  );
  expect((await update(text, orders())).tables.orders.columns.region).toEqual({ name: "region" });
});

const projects = fc
  .record({
    owner: fc.constantFrom(undefined, "ann@example.com", { email: "bob@example.com", slack: "#bob" }),
    column: fc.constantFrom(
      {},
      { description: "Key" },
      { description: "Key\n\n# of an order" },
      { data_type: "int" },
      { data_type: "numeric", description: "Id" },
    ),
    parents: fc.subarray(["model.shop.a", "model.shop.b"]),
    tests: fc.subarray([
      ["not_null", "id", {}],
      ["unique", "code", {}],
      ["accepted_values", "status", { values: ["a", "b"] }],
      ["accepted_values", "status", { values: ["b", "c"] }],
      ["relationships", "id", { to: "ref('a')", field: "id" }],
      ["dbt_utils.accepted_range", "total", { min_value: 0 }],
      ["dbt_utils.accepted_range", "total", { min_value: 1, inclusive: false }],
      ["dbt_utils.expression_is_true", "id", { expression: "> 0" }],
      ["even", "id", {}],
    ] as const),
    configs: fc.array(
      fc.constantFrom({}, {}, { severity: "warn" }, { where: "id > 1" }, { error_if: "> 3" }),
      { minLength: 8 },
    ),
    freshness: fc.constantFrom(
      undefined,
      { error_after: { count: 1, period: "day" } },
      { error_after: { count: 2, period: "day" }, warn_after: { count: 1, period: "day" } },
      { warn_after: { count: 1, period: "hour" }, filter: "id > 1" },
    ),
  })
  .map(({ owner, column, parents, tests, configs, freshness }) => [
    model("orders", {
      meta: { owner },
      columns: columns({ name: "id", ...column }),
      depends_on: { nodes: parents },
      loaded_at_field: "at",
      freshness,
    }),
    model("a"),
    model("b"),
    ...tests.map(([name, on, args], at) => ({
      ...tested(name, on, args, configs[at]),
      unique_id: `test.shop.t.${at}`,
      depends_on: { nodes: ["model.shop.a"] },
      compiled_code: `select id\n\n  from "public"."a"\n  limit ${at + 1}`,
    })),
  ]);

const STYLES = [
  (text: string) => text,
  (text: string) => JSON.stringify(parse(text), null, 2),
  (text: string) => stringify(parse(text), { collectionStyle: "flow" }),
  (text: string) => stringify(parse(text), { indentSeq: false }).replaceAll("\n", "\r\n"),
];

function unordered(value: unknown): unknown {
  if (Array.isArray(value))
    return value
      .map((item) => JSON.stringify(unordered(item)))
      .sort()
      .map((item) => JSON.parse(item));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value)
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([key, item]) => [key, unordered(item)]),
  );
}

test("in any style, an update gives what a new import would, and a second one changes nothing", async () => {
  const holds = fc.asyncProperty(
    projects,
    projects,
    fc.constantFrom(...STYLES),
    async (before, after, style) => {
      const { text, odcs } = await update(style(await textOf(...before)), ...after);
      expect(unordered(odcs)).toEqual(unordered(parse(await textOf(...after))));
      expect((await update(text, ...after)).text).toBe(text);
    },
  );
  await fc.assert(holds, { seed: 19, numRuns: 30 });
});

const DEFAULTS = `team: { members: [{ username: team@example.com, role: owner }] }
servers: [{ server: wh, type: postgres, host: h, port: 1, database: shop, schema: public }]
contractd: { onChange: false, dependsOn: [mine] }`;

test("a folder gains new models, and its contracts go on inheriting", async () => {
  const dir = tempDir({ "_defaults.yaml": DEFAULTS, "orders.yaml": await textOf(orders()) });
  const dbt = manifestOf([
    { ...orders("team@example.com"), depends_on: { nodes: ["model.shop.lines"] } },
    model("lines"),
  ]);
  const { contracts } = await importContracts({ dbt, update: dir, names: [], now: NOON });
  expect(contracts).toMatchObject([
    { status: "updated" },
    { status: "added", file: join(dir, "lines.odcs.yaml") },
  ]);
  const [old, added] = contracts.map(({ text }) => parse(text));
  expect(old.team).toBeUndefined();
  expect(old.customProperties[0].value.dependsOn).toEqual(["mine", "lines"]);
  expect(Object.keys(added)).toEqual([
    "apiVersion",
    "kind",
    "id",
    "version",
    "status",
    "schema",
    "customProperties",
  ]);
  expect(added.customProperties).toMatchObject([{ property: "dbtImport" }]);
});

test("--check fails on drift and writes nothing, and --update ends the drift", async () => {
  const other = (await textOf(model("theirs"))).replace("model.shop", "model.finance");
  const dir = tempDir({
    "sales/orders.yaml": await textOf(...BEFORE),
    "theirs.yaml": other,
    "gone.yaml": await textOf(model("gone")),
  });
  const files = () =>
    readdirSync(dir, { recursive: true })
      .map(String)
      .filter((name) => name.endsWith("yaml"))
      .map((name) => readFileSync(join(dir, name), "utf8"));
  const args = ["import", "--dbt", manifestOf([...AFTER, model("lines")]), "--update", dir];
  const before = files();
  const drifted = await runCli([...args, "--check"]);
  expect(drifted.exit).toBe(1);
  expect(drifted.stderr).toMatch(
    /gone.yaml has lost its model[^]*orders.yaml is out of date[^]*lines.odcs.yaml is missing/,
  );
  expect(files()).toEqual(before);
  expect((await runCli(args)).exit).toBe(0);
  writeFileSync(join(dir, "gone.yaml"), (await textOf(model("gone"))).replace("active", "retired"));
  expect(await runCli([...args, "--check"])).toMatchObject({
    exit: 0,
    stderr: expect.stringContaining("No drift in 4 contracts"),
  });
});

test("a file that can't be updated stops no other, and is not added again", async () => {
  const older =
    "dataContractSpecification: 1.1.0\nid: orders\ninfo: { title: a, version: 1.0.0 }\nmodels: { orders: {} }";
  const options = { dbt: manifestOf([orders(), model("lines")]), update: tempDir({ "a.yaml": older }) };
  expect(await importContracts({ ...options, names: [], now: NOON })).toMatchObject({
    contracts: [{ contract: "lines" }],
    errors: [expect.stringMatching(/a.yaml is in the older/)],
  });
});

const database = newDatabase().then(async (created) => {
  await created.query(`CREATE SCHEMA marts;
    CREATE TABLE orders (id int, status text);
    CREATE TABLE marts.sales (id int PRIMARY KEY, status text, amount numeric(9,2));
    INSERT INTO marts.sales SELECT n, 'new', n % 7 FROM generate_series(1, 50) n;
    CREATE TABLE marts.refunds AS SELECT * FROM marts.sales`);
  return created;
});

test("with a warehouse, a contract has the table's columns and keys, and dbt's tests even where they fail", async () => {
  const { url } = await database;
  const sales = model("orders", {
    schema: "marts",
    alias: "sales",
    columns: columns({ name: "status", data_type: "varchar(3)" }, { name: "stale", description: "Gone" }),
  });
  const dbt = manifestOf([sales, statuses("paid"), tested("not_null", "lost"), model("unbuilt")]);
  const { text, tables, notes, contracts } = await imported({ dbt, url, profile: true });
  expect(Object.keys(tables.orders.columns)).toEqual(["id", "status", "amount", "lost"]);
  expect(tables.orders.columns).toMatchObject({
    id: { primaryKey: true },
    status: { physicalType: "text", quality: [{ arguments: { validValues: ["paid"] } }] },
    amount: { physicalType: "numeric(9,2)" },
  });
  expect(contracts).toHaveLength(2);
  const profiled = await imported({ dbt: manifestOf([sales]), url, profile: true });
  expect(profiled.tables.orders.columns.amount.logicalTypeOptions).toMatchObject({ minimum: 0 });
  expect(notes).toContainEqual(expect.stringMatching(/^unbuilt: has only what dbt says/));
  expect(await failures(text, { url })).toEqual(
    expect.arrayContaining(["orders.lost.exists", expect.stringContaining("status.invalidValues")]),
  );
  for (const where of [{}, { url }])
    expect((await imported({ dbt, update: saved(text), ...where })).contracts).toMatchObject([
      { status: "unchanged" },
    ]);
});

test("a profile of several schemas counts its tables as one, and its proposals outlive an update", async () => {
  const { url } = await database;
  const inMarts = (name: string) => model(name, { schema: "marts", columns: documented });
  const dbt = manifestOf([orders(), inMarts("sales"), inMarts("refunds")]);
  const progress: string[] = [];
  const onProgress = (done: number, total: number) => void progress.push(`${done}/${total}`);
  const options = { dbt, url, names: [], now: NOON };
  const { contracts, defaults } = await importContracts({
    ...options,
    profile: true,
    split: true,
    onProgress,
  });
  expect(progress).toEqual(["1/3", "2/3", "3/3"]);
  expect(parse(defaults!).servers).toMatchObject([{ schema: "marts" }]);
  expect(contracts.map(({ text }) => parse(text).servers?.[0].schema)).toEqual([
    "public",
    undefined,
    undefined,
  ]);
  expect(contracts[1]!.text).toContain("metric: rowCount");
  const files = Object.fromEntries(contracts.map(({ contract, text }) => [`${contract}.yaml`, text]));
  const updated = await importContracts({
    ...options,
    update: tempDir({ ...files, "_defaults.yaml": defaults! }),
  });
  expect(updated.contracts.map(({ status }) => status)).toEqual(["unchanged", "unchanged", "unchanged"]);
});

test("no proposal makes a dbt test stricter", async () => {
  const { url, query } = await database;
  await query(`CREATE TABLE events AS SELECT n AS id, 'new' AS status,
    timestamptz '${NOON.toISOString()}' - n * interval '1 hour' AS created_at FROM generate_series(0, 24 * 30) n`);
  const events = model("orders", { alias: "events", columns: documented });
  const warned = tested("unique", "id", {}, { severity: "warn" });
  const mostlySet = tested("dbt_utils.not_null_proportion", "status", { at_least: 0.9 });
  const { text, tables, notes } = await imported({
    dbt: manifestOf([events, warned, mostlySet]),
    url,
    profile: true,
  });
  expect(tables.orders.columns.id.quality).toEqual([
    { metric: "duplicateValues", mustBe: 0, severity: "warning" },
  ]);
  expect(text).not.toMatch(/primaryKey|unique:|window:/);
  expect(notes).toContainEqual(expect.stringContaining("left out a window"));
});
