import { mkdirSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { findConfiguredDependents, findDependentsAt } from "../../../src/cli/diff-dependents.ts";
import type { LineageEdge } from "../../../src/contract/lineage.ts";
import type { ObservedReader } from "../../../src/contract/readers.ts";
import { diffSides } from "../../../src/tools/diff/diff-sides.ts";
import { diffJunit, diffMarkdown, diffText } from "../../../src/tools/diff/report/formats.ts";
import { ENGINES } from "../../../src/warehouses/registry.ts";
import { NOON } from "../../support/contract.ts";
import { freePort } from "../../support/free-port.ts";
import { inProcess } from "../../support/in-process.ts";
import { tempDir } from "../../support/temp-dir.ts";
import { contractText, newWorkspace } from "../../support/workspace.ts";
import { parsed } from "./versions.ts";

const v1 = (settings = {}) => contractText("orders", { required: ["amount", "coupon"], settings });
const V2 = contractText("orders", { version: "2.0.0", required: ["amount"] });
const child = (id: string, ...dependsOn: string[]) => contractText(id, { settings: { dependsOn } });
const reader = (name: string, columns: string[] | null, kind: ObservedReader["kind"] = "role") =>
  ({ object: "orders", name, kind, columns, through: [], lastReadAt: null }) satisfies ObservedReader;

function diff(
  before: string[],
  after: string[],
  {
    readers = [] as ObservedReader[],
    edges = [] as LineageEdge[],
    strict = false,
    reason = undefined as string | undefined,
  } = {},
) {
  const side = (texts: string[]) =>
    texts.map((text, at) => ({
      file: `${at}.yaml`,
      name: `${at}.yaml`,
      text,
      contract: parsed(text),
      problems: [],
    }));
  const tables = [
    { contract: "orders", major: 1, server: "wh", object: "orders", readers, log: null, gaps: [] },
  ];
  const found = { edges, tables, notes: ["The log is young."], problems: [] };
  return diffSides(
    { before: side(before), after: side(after), isHistory: false },
    NOON,
    strict,
    reason,
    found,
  );
}

it("names the contracts downstream, but not one whose view leaves the column out", () => {
  const others = [child("daily", "orders"), child("board", "daily"), child("unrelated")];
  const view = {
    object: "v",
    major: 1,
    server: "wh",
    upstreamObject: "orders",
    upstreamMajor: 1,
    upstreamServer: "wh",
  };
  const edges = [
    { upstream: "orders", downstream: "sums", view: { ...view, columns: ["amount"] } },
    { upstream: "orders", downstream: "promos", view: { ...view, columns: ["coupon"] } },
  ];
  const report = diff([v1(), ...others], [V2, ...others], { edges, strict: true });
  expect(report).toMatchObject({ status: "pass" });
  expect(report.contracts[0]!.changes).toMatchObject([
    { path: "orders.coupon", downstream: ["daily", "promos", "board"] },
  ]);
});

it("names dependents, and what was not seen, in every format", () => {
  const readers = [
    reader("public.promo", ["coupon"], "view"),
    reader("churn", ["coupon"]),
    reader("bystander", ["amount"]),
  ];
  const report = diff([v1(), child("daily", "orders")], [V2, child("daily", "orders")], { readers });
  expect(report.status).toBe("pass");
  for (const text of [
    diffText(report),
    diffMarkdown(report),
    diffJunit(report, false),
    JSON.stringify(report),
  ]) {
    for (const part of ["daily", "public.promo", "churn", "The log is young"])
      expect(text.replaceAll("\\", "")).toContain(part);
    expect(text).not.toContain("bystander");
  }
});

describe("--strict", () => {
  const registered = (more: object) =>
    v1({ consumers: [{ name: "ml", identities: ["churn"], uses: ["orders.amount"], ...more }] });
  const kept = JSON.stringify({
    ...JSON.parse(v1()),
    status: "deprecated",
    slaProperties: [{ property: "endOfLife", value: "2031-01-01" }],
  });
  it.each([
    ["a reader of the column", v1(), [V2], ["coupon"], "fail"],
    ["a reader whose columns are not known", v1(), [V2], null, "fail"],
    ["a reader of another column", v1(), [V2], ["amount"], "pass"],
    ["a reader that only counts rows", v1(), [V2], [], "pass"],
    [
      "a reader that only counts the rows of an object that goes",
      v1(),
      [contractText("orders", { version: "2.0.0", table: "other" })],
      [],
      "fail",
    ],
    ["a consumer that reads outside its uses", registered({}), [V2], ["coupon"], "fail"],
    [
      "a consumer that accepts the new version",
      registered({ version: "^1 || ^2" }),
      [V2],
      ["coupon"],
      "pass",
    ],
    ["a reader that gets the notice period", v1(), [kept, V2], ["coupon"], "pass"],
  ])("with %s", (_, before, after, columns, status) => {
    const { contracts } = diff([before], after, { readers: [reader("churn", columns)], strict: true });
    const blockers = contracts
      .flatMap((each) => each.blockers)
      .filter((blocker) => blocker.includes("churn"));
    expect(blockers).toHaveLength(status === "fail" ? 1 : 0);
  });

  it("is overridden by --allow-breaking", () => {
    const options = { readers: [reader("churn", ["coupon"])], strict: true };
    expect(diff([v1()], [V2], options).status).toBe("fail");
    expect(diff([v1()], [V2], { ...options, reason: "agreed" }).status).toBe("pass");
  });
});

it("asks a warehouse that is named or configured, or else the store", async () => {
  const site = await newWorkspace({
    contracts: { orders: { required: ["amount", "coupon"] }, daily: { settings: { dependsOn: ["orders"] } } },
  });
  await site.warehouse.query("CREATE VIEW promo AS SELECT coupon FROM orders");
  mkdirSync(join(site.dir, "next"));
  writeFileSync(join(site.dir, "next/orders.yaml"), V2);
  const run = (...flags: string[]) =>
    site.cli("diff", "contracts/orders.yaml", "next/orders.yaml", "--strict", ...flags);
  expect(await Promise.all([run(), run("--no-readers")])).toMatchObject([
    {
      exit: 1,
      stdout: expect.stringMatching(
        /Read by the view public.promo.*Downstream: daily.*Not seen: pg_stat_statements/s,
      ),
    },
    { exit: 0 },
  ]);

  const changed = [parsed(v1())];
  const promo = { tables: [{ readers: [{ name: "public.promo" }] }], problems: [] };
  const down = `postgres://nobody@127.0.0.1:${await freePort()}/none`;
  const configured = (wh: object, now = new Date()) => {
    site.configure({ warehouses: { wh: { type: "postgres", ...wh } } });
    return findConfiguredDependents(join(site.dir, "config.yaml"), changed, { now });
  };
  expect(await findDependentsAt(site.warehouse.url, changed)).toMatchObject(promo);
  expect((await findDependentsAt(down, changed)).problems).toMatchObject([{ level: "error" }]);
  expect(await configured({ url: down })).toMatchObject({
    problems: [],
    notes: [expect.stringContaining("Could not connect")],
  });
  expect((await configured({ url: down, discoverReaders: true })).problems).toMatchObject([
    { level: "warning" },
  ]);

  await configured({ url: site.warehouse.url, discoverReaders: true });
  await (await inProcess(site)).runOnce();
  expect(await configured({ url: down, discoverReaders: true })).toMatchObject(promo);
  const withoutCredentials = await configured(
    { url: "${UNSET_WAREHOUSE_URL}" },
    new Date(Date.now() + 3 * 86_400_000),
  );
  expect(withoutCredentials).toMatchObject({ ...promo, edges: [{ downstream: "daily" }] });
  expect(withoutCredentials.notes.join()).toContain("may be out of date");
});

function configWith(wh: object, files: Record<string, string> = {}): string {
  const dir = tempDir();
  const all = { ...files, "config.yaml": JSON.stringify({ contracts: ["."], warehouses: { wh } }) };
  for (const [name, text] of Object.entries(all)) writeFileSync(join(dir, name), text);
  return join(dir, "config.yaml");
}

it("tries only once a warehouse that never answers", async () => {
  let connections = 0;
  const silent = createServer((socket) => ((connections += 1), socket.resume()));
  await new Promise<void>((resolve) => silent.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void silent.close());
  const url = `postgres://nobody@127.0.0.1:${(silent.address() as AddressInfo).port}/none`;
  const found = await findConfiguredDependents(configWith({ type: "postgres", url }), [parsed(v1())], {
    now: NOON,
  });
  expect([found.problems, found.notes.join(), connections]).toEqual([
    [],
    expect.stringContaining("Could not connect"),
    1,
  ]);
});

it("asks a warehouse that may cost money only on request, and a plug-in says what it can't list", async () => {
  const plugin = `import { postgresDialect as dialect } from ${JSON.stringify(join(import.meta.dirname, "../../../dist/warehouses/postgres/dialect.js"))};
    const close = async () => {};
    const describe = async ({ name }) => ({ name, schema: "public", sql: name, columns: [] });
    export default () => ({ dialect, close, open: async () => ({ describe, query: async () => ({ rows: [] }), close }) });`;
  const changed = [parsed(JSON.stringify({ ...JSON.parse(v1()), servers: [{ server: "wh" }] }))];
  const find = (more: object, isRequested?: boolean) =>
    findConfiguredDependents(
      configWith({ type: "plugin", module: "./plugin.mjs", ...more }, { "plugin.mjs": plugin }),
      changed,
      { now: NOON, isRequested },
    );
  expect(await find({})).toMatchObject({ problems: [], notes: [expect.stringContaining("Add --readers")] });
  expect((await find({ discoverReaders: true })).problems).toMatchObject([{ level: "warning" }]);
  expect(await find({}, true)).toMatchObject({
    problems: [],
    notes: [expect.stringContaining("can't list the views"), expect.stringContaining("has no query log")],
  });
  expect((await find({ module: "./absent.mjs" }, true)).problems).toMatchObject([{ level: "error" }]);
  expect(ENGINES.filter(({ billsQueries }) => billsQueries).map(({ name }) => name)).toEqual([
    "snowflake",
    "bigquery",
    "databricks",
  ]);
});
