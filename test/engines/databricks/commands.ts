import { join } from "node:path";
import { expect, it } from "vitest";
import { checkTables, checkWarehouse } from "../../../src/cli/doctor/warehouse.ts";
import { checkContracts } from "../../../src/tools/check/check-contracts.ts";
import { contractFrom, ownRules, tableOf, verifyBody } from "../../support/contract.ts";
import { monitorOf } from "../../support/shortcuts.ts";
import { tempDir } from "../../support/temp-dir.ts";
import { configWith, failures, imported } from "../../tools/import/support.ts";
import { write } from "../../warehouses/duckdb/support.ts";
import type { Databricks } from "./engine.ts";

export function testCommands(running: () => Databricks) {
  const settings = () => ({ type: "databricks", ...running().settings });

  it("databricks: import profiles a table into a contract that passes", async () => {
    await running().createTable(
      "orders",
      `SELECT id, IF(id % 2 = 0, 'new', 'paid') AS status, CAST(id / 4 AS DECIMAL(12, 2)) AS total,
        TIMESTAMP '2030-01-10 11:00:00Z' - INTERVAL 1 HOUR * id AS created_at, DATE '2030-01-10' AS day,
        NAMED_STRUCT('city', 'Oslo') AS home, ARRAY('a') AS tags, MAP('k', 1) AS extra FROM RANGE(300)`,
    );
    const where = configWith(settings());
    const { text, tables, notes } = await imported({
      ...where,
      schema: running().server.schema,
      names: ["orders"],
      profile: true,
    });
    expect(tables.orders.columns).toMatchObject({
      id: { logicalType: "integer", required: true },
      status: { quality: [{ arguments: { validValues: ["new", "paid"] } }] },
      total: { physicalType: "DECIMAL(12,2)" },
      created_at: { logicalType: "timestamp" },
      home: { properties: [{ name: "city" }] },
      tags: { items: { logicalType: "string" } },
    });
    expect(notes.filter((note) => note.includes("could not"))).toEqual([]);
    expect(await failures(text, where)).toEqual([]);
  });

  it("databricks: doctor tries the warehouse and the contract's tables", async () => {
    await running().createTable("t", "SELECT 1 AS v");
    const { warehouse, server } = running();
    expect(await checkWarehouse("wh", { get: async () => warehouse })).toMatchObject({ status: "ok" });
    const contract = contractFrom(tableOf(["name: v", "name: w"]));
    expect(await checkTables({ contract, server }, warehouse)).toMatchObject([
      { status: "warning", message: expect.stringMatching(/^t lacks w/) },
    ]);
  });

  it("databricks: reconcile sees the last digit of a sum that another engine holds", async () => {
    await running().createTable("t", "SELECT 9007199254740993 AS v");
    const rules = ["sum", "distinctCount"].map(
      (of) => `reconcile: ${of}, with: { server: app, schema: main }`,
    );
    const heading = "apiVersion: v3.1.0\nkind: DataContract\nid: t\nversion: 1.0.0\nstatus: active\n";
    const root = `servers: [{ server: wh, type: databricks, catalog: ${running().settings.catalog}, schema: ${running().server.schema} }]`;
    const warehouses = { wh: settings(), app: { type: "duckdb", path: "app.duckdb" } };
    const dir = tempDir({
      "t.yaml": heading + tableOf([`name: v, ${ownRules(...rules)}`], { root }),
      "config.json": JSON.stringify({ contracts: "t.yaml", warehouses }),
    });
    await write(join(dir, "app.duckdb"), "CREATE TABLE t AS SELECT 9007199254740992 AS v");
    const { runs } = await checkContracts({ config: join(dir, "config.json") });
    const results = runs[0]!.results.filter(({ metric }) => metric === "reconcile");
    expect(results.map(({ status }) => status)).toEqual(["fail", "pass"]);
  });

  it("databricks: results are reused until the table has a new commit", async () => {
    const monitor = monitorOf(running());
    const nulls = async (hours: number) =>
      (await monitor(tableOf(["name: v, required: true"]), hours)).results.find(
        ({ metric }) => metric === "nullValues",
      );
    await running().createTable("t", "SELECT 1 AS v");
    expect(await nulls(0)).toMatchObject({ status: "pass", method: "scan" });
    expect(await nulls(1)).toMatchObject({ status: "pass", method: "reused" });
    await running().createTable("t", "SELECT CAST(NULL AS INT) AS v");
    expect(await nulls(2)).toMatchObject({ status: "fail", method: "scan" });
  });

  it("databricks: an SLA with no column uses the last load", async () => {
    await running().createTable("t", "SELECT 1 AS v");
    const body = tableOf(["name: v"], { root: "slaProperties: [{ property: latency, value: 1, unit: h }]" });
    const freshnessAfter = async (minutes: number) => {
      const { results } = await verifyBody(body, {
        ...running(),
        now: new Date(Date.now() + minutes * 60_000),
      });
      return results.find(({ metric }) => metric === "freshness")?.status;
    };
    expect([await freshnessAfter(30), await freshnessAfter(90)]).toEqual(["pass", "fail"]);
  });
}
