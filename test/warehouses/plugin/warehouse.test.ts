import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { queryBatchesOf } from "../../../src/checks/plan/batch.ts";
import { isIn } from "../../../src/checks/plan/sql.ts";
import { parseConfig } from "../../../src/config/load.ts";
import { TEXT } from "../../../src/warehouses/column-type.ts";
import { UnsupportedError, WarehouseError } from "../../../src/warehouses/errors.ts";
import { postgresDdl } from "../../../src/warehouses/postgres/ddl.ts";
import { openWarehouses } from "../../../src/config/open-warehouses.ts";
import { tempDir } from "../../support/temp-dir.ts";
import { exported, SHOP } from "../../tools/export/support.ts";

/** A plug-in with its own copy of the error class, whose `query` evaluates its argument. */
const PLUGIN = `(settings) => {
  class WarehouseError extends Error {
    name = "WarehouseError";
    constructor(kind, message, engineText) { super(message); Object.assign(this, { kind, engineText }); }
  }
  const same = (text) => text;
  return {
    dialect: Object.freeze({
      syntax: { quotes: "'", backslashIn: "", lineComments: [], extras: [] },
      identifier: same, parseType: same, asText: same, length: same, isNaN: same,
      literal(value) { return this.identifier(value) + "!"; },
      matches() { throw new Error("No patterns for " + settings.options.password); },
    }),
    async open({ contract }) {
      if (contract === "refused") throw new Error("No entry with " + settings.options.password);
      return { describe: async () => undefined, query: async (code) => eval(code), close: async () => {},
        estimate: async (code) => eval(code), versionOf: async ({ sql }) => eval(sql) };
    },
    close: async () => {},
  };
}`;

function warehousesWith(files: Record<string, string>, module = "./plugin.mjs") {
  const text = `warehouses: { own: { type: plugin, module: "${module}", timeout: 1m, options: { password: hunter2, empty: "" } } }`;
  return openWarehouses(parseConfig(text, join(tempDir(files), "config.yaml"), {}));
}

const load = (...args: Parameters<typeof warehousesWith>) => warehousesWith(...args).get("own");
const working = () => load({ "plugin.mjs": `export default ${PLUGIN}` });
const open = async (contract = "orders") => (await working()).open({ contract, server: { name: "own" } });
const failureOf = async (code: string) => (await open()).query(code).catch((error: unknown) => error);

describe("loading", () => {
  test.each(["discretePercentile", "refuseLargeRows"])(
    "refuses a dialect whose %s is no function",
    async (name) => {
      const plugin = PLUGIN.replace("identifier: same,", `${name}: true, identifier: same,`);
      await expect(load({ "plugin.mjs": `export default ${plugin}` })).rejects.toThrow(
        `dialect.${name}: must be a function`,
      );
    },
  );

  test("the default export gets its options and the common settings", async () => {
    const { rows } = await (await open()).query("({ rows: [[JSON.stringify(settings)]] })");
    expect(JSON.parse(rows[0]![0]!)).toMatchObject({
      name: "own",
      timeout: 60,
      concurrency: 4,
      options: { password: "hunter2", empty: "" },
    });
  });

  test.each([
    ["plugin.cjs", { "plugin.cjs": `module.exports = ${PLUGIN}` }],
    ["./compiled.cjs", { "compiled.cjs": `exports.default = ${PLUGIN}` }],
    ["adapter", { "node_modules/adapter/index.js": `module.exports = ${PLUGIN}` }],
  ])("the module may be %s", async (module, files) => {
    expect((await load(files, module)).dialect.literal("a", TEXT)).toBe("a!");
  });

  test("a warehouse is made once", async () => {
    const warehouses = warehousesWith({ "plugin.mjs": `export default ${PLUGIN}` });
    expect(await warehouses.get("own")).toBe(await warehouses.get("own"));
    await expect(warehouses.get("owm")).rejects.toThrow('Did you mean "own"');
  });

  test.each([
    [{}, /plug-in .\/plugin.mjs of the warehouse own.*plugin.mjs does not exist/],
    [{ "plugin.mjs": "export const a = 1" }, /default export must be a function/],
    [
      { "plugin.mjs": "export default () => ({ close() {} })" },
      /Warehouse.dialect: .*Warehouse.open: must be a function/,
    ],
    [
      { "plugin.mjs": "export default ({ options }) => { throw new Error('Bad ' + options.password) }" },
      /Bad \*\*\*$/,
    ],
  ])("one that doesn't fit is explained: %j", async (files, wanted) => {
    await expect(load(files)).rejects.toMatchObject({
      name: "UserError",
      message: expect.stringMatching(wanted),
    });
  });
});

describe("failures", () => {
  afterEach(() => vi.useRealTimers());

  test("one of the plug-in's own class keeps its kind, and loses its secrets", async () => {
    const failure = await failureOf("throw new WarehouseError('budget', 'Not for hunter2', 'hunter2 said')");
    expect(failure).toBeInstanceOf(WarehouseError);
    expect(failure).toMatchObject({ kind: "budget", message: "Not for ***", engineText: "*** said" });
  });

  test("an unclassified one may quote data, so its text is the engine's", async () => {
    expect(await failureOf("throw new Error('ada@example.com')")).toMatchObject({
      kind: "query",
      message: expect.not.stringContaining("ada"),
      engineText: "ada@example.com",
    });
  });

  test("a lost socket, or a failure to open, is an unreachable warehouse", async () => {
    expect(await failureOf("throw Object.assign(new Error(), { code: 'ECONNRESET' })")).toMatchObject({
      kind: "unreachable",
    });
    await expect(open("refused")).rejects.toMatchObject({
      kind: "unreachable",
      message: expect.stringContaining("with ***"),
    });
  });

  test("a result of the wrong shape is never evaluated", async () => {
    expect(await failureOf("({ rows: [[1]] })")).toMatchObject({
      message: expect.stringContaining("QueryResult.rows.0.0: expected string"),
    });
    await expect((await open()).describe({ name: "t" })).rejects.toThrow("Table: expected object");
  });

  test("a version or an estimate is passed on only where it has its shape", async () => {
    const session = await open();
    const versionOf = (sql: string) => session.versionOf!({ name: "t", schema: "s", columns: [], sql });
    expect(await versionOf("({ token: '7', mayLag: false })")).toEqual({ token: "7", mayLag: false });
    expect(await versionOf("undefined")).toBeUndefined();
    await expect(versionOf("({ token: undefined, mayLag: false })")).rejects.toThrow("TableVersion.token");
    expect(await session.estimate!("({ bytes: 5 })")).toEqual({ bytes: 5 });
    await expect(session.estimate!("({ bytes: '5' })")).rejects.toThrow("Estimate.bytes");
  });

  test("what the dialect throws is unsupported", async () => {
    const { dialect } = await working();
    expect(() => dialect.matches("a", "b")).toThrow(new UnsupportedError("No patterns for ***"));
  });

  test("silence ends in a timeout", async () => {
    const session = await open();
    vi.useFakeTimers();
    const failure = session.query("new Promise(() => {})").catch((error: unknown) => error);
    await vi.runAllTimersAsync();
    expect(await failure).toMatchObject({ kind: "timeout" });
  });
});

describe("its optional members", () => {
  const extended = (change: string) => ({
    "plugin.mjs": `export default (settings) => { const base = (${PLUGIN})(settings); return { ...base, ${change} }; }`,
  });

  function exportWith(change: string) {
    const config =
      "warehouses: { own: { type: plugin, module: ./plugin.mjs, options: { password: hunter2 } } }";
    const folder = tempDir({ ...extended(change), "config.yaml": config });
    return exported("sql", SHOP, { warehouse: "own", config: join(folder, "config.yaml") });
  }

  test("its limits split queries and lists", async () => {
    const limits = "{ maxSelects: 2, maxListItems: 2 }";
    const { dialect } = await load(extended(`dialect: { ...base.dialect, limits: ${limits} }`));
    const selections = ["a", "b", "c"].map((select) => ({ from: "t", select }));
    expect(queryBatchesOf(selections, dialect).map((batch) => batch.length)).toEqual([2, 1]);
    expect(isIn(dialect, "a", ["1", "2", "3"])).toContain("a IN (1, 2) OR a IN (3)");
  });

  test.each([
    ["dialect: { ...base.dialect, limits: { maxListItems: 0 } }", "Warehouse.dialect.limits.maxListItems"],
    ["dialect: { ...base.dialect, limits: { maxSelect: 5 } }", "maxSelect"],
    ["ddl: { types: { scalars: {} } }", "Warehouse.ddl.types.scalars.text: must be a function"],
  ])("%s is refused", async (change, message) => {
    await expect(load(extended(change))).rejects.toThrow(message);
  });

  test("export says so where there is no ddl", async () => {
    await expect(exportWith("")).rejects.toThrow("The plug-in of the warehouse own has no ddl");
  });

  test("an error in its ddl is shown without secrets", async () => {
    const members = Object.keys(postgresDdl.types.scalars).map((kind) => `${kind}: base.dialect.matches`);
    const scalars = `{ ${members.join()} }`;
    await expect(exportWith(`ddl: { types: { scalars: ${scalars} } }`)).rejects.toThrow(
      /^No patterns for (?!hunter2)/,
    );
  });
});

describe("watching", () => {
  const pollWith = async (members: string, ...names: string[]) => {
    const plugin = `export default (settings) => ({ ...(${PLUGIN})(settings), ${members} })`;
    const { watcher } = await load({ "plugin.mjs": plugin });
    return watcher!.poll(names.map((name) => ({ name, server: { name: "own" } })));
  };

  test("it goes by versionOf, and one table's failure leaves the others watched", async () => {
    const session = `open: async () => ({ query() {}, async close() {}, versionOf: async ({ sql }) => eval(sql),
      describe: async ({ name }) => ({ name, schema: "s", sql: name, columns: [] }) })`;
    const versions = ["a", "b"].map((token) => `({ token: "${token}", mayLag: false })`);
    const { tables } = await pollWith(session, ...versions, "undefined", "fails()");
    expect(tables.flatMap((table) => Object.keys(table))).toEqual([
      "token",
      "token",
      "unwatchable",
      "unwatchable",
    ]);
    expect(tables[0]).not.toEqual(tables[1]);
  });

  test("its own watcher is used, and must answer for each table", async () => {
    const own = `watcher: { interval: 5, poll: async () => ({ tables: [{ token: "1" }] }) }`;
    expect(await pollWith(own, "a")).toEqual({ tables: [{ token: "1" }] });
    await expect(pollWith(own, "a", "b")).rejects.toThrow("one answer for each table");
  });
});
