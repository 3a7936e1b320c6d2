import { expect, it } from "vitest";
import { measureUpstream } from "../../../src/server/scheduler/upstream-runs.ts";
import { loadLineage } from "../../../src/store/catalog/lineage.ts";
import { readMetrics } from "../../support/metrics.ts";
import { newDatabase } from "../../support/postgres.ts";
import { newStore } from "../../support/store.ts";
import { until } from "../../support/until.ts";
import { contractText, EVERY_SECOND, newWorkspace } from "../../support/workspace.ts";
import { runsOn } from "../in-process.ts";
import { Pipeline } from "../services/pipeline.ts";

const CAUSES = `SELECT i.contract_id AS id, root.contract_id AS root
  FROM incidents i LEFT JOIN incidents root ON root.incident_id = i.caused_by WHERE i.resolved_at IS NULL ORDER BY 1`;
const VIEWS = `CREATE VIEW hidden AS SELECT amount AS total FROM orders;
  CREATE VIEW report AS SELECT total AS revenue FROM hidden`;
const SETTLED_ON_NEW_VERSION = `SELECT FROM runs WHERE version = '1.0.1'
  AND NOT EXISTS (SELECT FROM targets WHERE changed) AND NOT EXISTS (SELECT FROM job WHERE state <= 'active')`;

it("finds the root through views, though it has no run due, and checks them again after its repair", async () => {
  const report = { table: "report", required: ["revenue"], channel: "#others" };
  const site = await newWorkspace({
    contracts: { orders: {}, report: { ...report, settings: { schedule: EVERY_SECOND } } },
  });
  site.configure({ warehouses: { wh: { type: "postgres", url: site.warehouse.url, concurrency: 1 } } });
  await site.warehouse.query(VIEWS);
  const { get, port } = await site.start();
  await until(async () => (await site.rows("SELECT DISTINCT contract_id FROM runs")).length === 2);
  expect(await site.rows("SELECT contract_id, upstream_id, source, columns FROM lineage")).toEqual([
    { contract_id: "report", upstream_id: "orders", source: "view", columns: ["amount"] },
  ]);

  await site.warehouse.query("INSERT INTO orders VALUES (NULL)");
  await until(async () => (await site.rows(CAUSES)).length === 2);
  expect(await site.rows(CAUSES)).toEqual([
    { id: "orders", root: null },
    { id: "report", root: "orders" },
  ]);
  expect(await site.rows("SELECT contract_id FROM runs WHERE trigger = 'upstream'")).toEqual([
    { contract_id: "orders" },
  ]);

  const { incidents } = await (await get("/api/v1/incidents")).json();
  const explained = incidents.find(({ causedBy }) => causedBy);
  const root = explained.causedBy;
  expect(await (await get(`/api/v1/incidents/${root}`)).json()).toMatchObject({
    causes: [],
    affects: [
      { incident: explained.id, contract: "report", checks: ["report.revenue.nullValues"], isAffected: true },
    ],
  });
  expect(await (await get(`/incidents/${root}`)).text()).toMatch(
    new RegExp(`What it affects.*${explained.id}`, "s"),
  );
  expect(await (await get(`/incidents/${explained.id}`)).text()).toMatch(
    new RegExp(`Caused by.*${root}`, "s"),
  );
  expect(await readMetrics(() => get("/metrics"))).toContain("contractd_incidents_explained 1");
  expect((await site.cli("incidents", explained.id)).stdout).toContain(`Cause: orders (${root})`);

  // A scheduled run that is waiting may check the new version, in place of a run for the change.
  site.write("report", { ...report, version: "1.0.1" });
  await until(async () => (await site.rows(SETTLED_ON_NEW_VERSION)).length > 0);
  await site.warehouse.query("DELETE FROM orders WHERE amount IS NULL");
  await fetch(`http://127.0.0.1:${port}/api/v1/contracts/orders/runs`, { method: "POST" });
  await until(async () => (await site.rows(CAUSES)).length === 0);
  expect(await site.rows("SELECT recipient, reason FROM notifications ORDER BY notification_id")).toEqual(
    ["opened", "resolved"].flatMap((reason) =>
      ["#owners", "#others"].map((recipient) => ({ recipient, reason })),
    ),
  );
});

/** The source `orders` and the views `a` and `b`. Each run of the slot starts a second after the one before. */
async function inOneSlot(query: string) {
  const warehouse = await newDatabase();
  await warehouse.query(`CREATE TABLE orders AS SELECT 1 AS amount;
    CREATE VIEW a AS ${query}; CREATE VIEW b AS ${query}`);
  const view = (table: string) => ({ table, settings: { dependsOn: ["orders"] } });
  const contracts = { orders: {}, a: view("a"), b: view("b") };
  const { db, run } = await runsOn({ type: "postgres", url: warehouse.url }, contracts);
  let second = 0;
  return {
    warehouse,
    causes: async () => (await db.raw(CAUSES)).rows,
    upstreamRuns: () => db("runs").where({ trigger: "upstream" }).pluck("contract_id"),
    async run(...ids: string[]) {
      for (const id of ids) await run(id, `10T09:00:0${++second}`, "schedule", "10T09:00");
    },
  };
}

it("finds a root that passed earlier in the same slot, before the bad load", async () => {
  const slot = await inOneSlot("SELECT amount FROM orders");
  await slot.run("orders");
  await slot.warehouse.query("INSERT INTO orders VALUES (NULL)");
  await slot.run("a", "b");
  expect(await slot.causes()).toEqual([
    { id: "a", root: "orders" },
    { id: "b", root: "orders" },
    { id: "orders", root: null },
  ]);
  expect(await slot.upstreamRuns()).toEqual(["orders"]);
});

it("measures a healthy source once for all the failures of a slot", async () => {
  const slot = await inOneSlot("SELECT nullif(amount, 1) AS amount FROM orders");
  await slot.run("orders", "a", "b");
  expect(await slot.causes()).toEqual([
    { id: "a", root: null },
    { id: "b", root: null },
  ]);
  expect(await slot.upstreamRuns()).toEqual(["orders"]);
});

it("explains a view that was dropped with its table, and forgets one that has become a table", async () => {
  // The views' contracts sort first, and the lineage of each is not known before its first run.
  const site = await newWorkspace({
    contracts: {
      a: { table: "report", required: ["revenue"] },
      b: { table: "hidden", required: ["total"] },
      orders: {},
    },
  });
  site.configure({ warehouses: { wh: { type: "postgres", url: site.warehouse.url, concurrency: 1 } } });
  const runAfter = async (sql: string) => {
    await site.warehouse.query(sql);
    expect((await site.cli("run", "--once")).exit).toBe(0);
    return site.rows(CAUSES);
  };
  const folded = [
    { id: "a", root: "orders" },
    { id: "b", root: "orders" },
    { id: "orders", root: null },
  ];
  expect(await runAfter(`${VIEWS}; INSERT INTO orders VALUES (NULL)`)).toEqual(folded);
  expect(await runAfter("DROP TABLE orders CASCADE")).toEqual(folded);
  // As after a 0.1.0 replica has published them.
  await site.rows("DELETE FROM contract_tables; UPDATE monitored_contracts SET lineage_digest = NULL");
  expect(
    await runAfter(
      "CREATE TABLE orders (amount int); CREATE TABLE report (revenue int); CREATE TABLE hidden (total int)",
    ),
  ).toEqual([]);
  expect(await site.rows("SELECT FROM lineage")).toEqual([]);
  expect(await site.rows("SELECT FROM contract_tables")).toHaveLength(3);
});

it("lets go, within one pass, of a root whose alert could not be delivered", async () => {
  const site = await newWorkspace({ contracts: { report: { settings: { dependsOn: ["orders"] } } } });
  site.write(
    "orders",
    contractText("orders").replace('"#owners","tool":"slack"', '"webhook:gone","tool":"other"'),
  );
  await site.warehouse.query("INSERT INTO orders VALUES (NULL)");
  const { stdout } = await site.cli("run", "--once");
  expect(stdout).toContain("Contract broken: report");
  expect((await site.rows(CAUSES)).map(({ root }) => root)).toEqual([null, null]);
});

it("gives up on a run that hangs, goes on with the next, and shares runs among those who ask at once", async () => {
  const { db } = await newStore();
  const p = await Pipeline.of(db, {
    raw: {},
    staged: { dependsOn: ["raw"] },
    report: { dependsOn: ["staged"] },
  });
  const warnings: unknown[] = [];
  const runner = {
    db,
    config: { warehouses: new Map([["wh", {}]]) },
    now: () => new Date(),
    logger: { warn: ({ contract }) => warnings.push(contract) },
  };
  const task = { target: p.target("report"), trigger: "schedule", scheduledFor: new Date() };
  const request = {
    targets: ["staged", "raw"].map((name) => p.target(name)),
    lineage: await loadLineage(db),
    task,
    failedAt: new Date(),
  };
  const started: [string, AbortSignal][] = [];
  const hang = ({ target, signal }) => new Promise(() => started.push([target.contractId, signal]));
  const measure = () => measureUpstream(runner, request, hang, { each: 3000, all: 60_000 });
  // Opens two connections, so that neither caller is delayed by a new one.
  await Promise.all([1, 2].map(() => db.raw("SELECT pg_sleep(0.1)")));
  await Promise.all([measure(), measure()]);
  expect(started.map(([id, { aborted }]) => [id, aborted])).toEqual([
    ["raw", true],
    ["staged", true],
  ]);
  expect(warnings).toEqual(["raw", "staged"]);
});
