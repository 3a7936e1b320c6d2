import { join } from "node:path";
import { afterAll, expect, it, vi } from "vitest";
import { loadConfig } from "../../../src/config/load.ts";
import { identifyLocally } from "../../../src/server/api/access.ts";
import { createApp } from "../../../src/server/api/app.ts";
import { claimDiscovery } from "../../../src/store/readers.ts";
import { createPage } from "../../../src/server/ui/app.tsx";
import { inProcess } from "../../support/in-process.ts";
import { startPostgres } from "../../support/postgres.ts";
import { until } from "../../support/until.ts";
import { newWorkspace } from "../../support/workspace.ts";

const postgres = await startPostgres({ settings: { shared_preload_libraries: "pg_stat_statements" } });
afterAll(() => postgres.stop());
await postgres.query("CREATE ROLE churn IN ROLE pg_read_all_data; CREATE ROLE bi IN ROLE pg_read_all_data");

const at = (day: string, time = "09:00") => `2030-${day}T${time}:00Z`;
const consumers = [{ name: "finance", identities: ["BI", "board"], uses: ["orders.coupon"] }];

async function discovering(more: object = {}) {
  const warehouse = await postgres.newDatabase();
  const warehouses = { wh: { type: "postgres", url: warehouse.url, discoverReaders: true, ...more } };
  const orders = { required: ["amount", "coupon"], settings: { consumers } };
  const site = await newWorkspace({ warehouse, config: { warehouses }, contracts: { orders } });
  await warehouse.query(`CREATE EXTENSION pg_stat_statements; CREATE VIEW board AS SELECT coupon FROM orders;
    SET ROLE churn; SELECT amount FROM orders /* a secret */; SET ROLE bi; SELECT amount, coupon FROM orders`);
  const names = async () =>
    (await site.rows("SELECT name FROM readers ORDER BY name")).map(({ name }) => name);
  return { site, warehouse, names };
}

it("keeps the readers, and names them on the page and in an incident", async () => {
  const { site, warehouse } = await discovering();
  const { runOnce, api, db } = await inProcess(site);
  await warehouse.query("UPDATE orders SET amount = NULL");
  // Without Slack, alerts are printed.
  vi.spyOn(process.stdout, "write").mockImplementation((_, done) => ((done as () => void)(), true));
  await runOnce(at("01-10"), true).finally(() => vi.restoreAllMocks());

  expect(await site.rows("SELECT name, kind, columns, consumer FROM readers ORDER BY name")).toEqual([
    { name: "bi", kind: "role", columns: ["amount", "coupon"], consumer: "finance" },
    { name: "churn", kind: "role", columns: ["amount"], consumer: null },
    { name: "public.board", kind: "view", columns: ["coupon"], consumer: "finance" },
  ]);
  const stored = await api("/readers?contract=orders&contract=other");
  expect(stored).toMatchObject({ tables: [{ object: "orders", discoveredAt: "2030-01-10T09:00:00.000Z" }] });
  expect(JSON.stringify(stored)).not.toMatch(/secret|SELECT/);

  expect(JSON.stringify(await db("outbox"))).toContain("bi (finance) and churn");
  const [{ incident_id: id }] = await site.rows("SELECT incident_id FROM incidents");
  const config = await loadConfig(join(site.dir, "config.yaml"));
  const app = createApp({
    config,
    identify: identifyLocally,
    db: () => db,
    now: () => new Date(),
    page: createPage,
  });
  const page = async (path: string) => (await app.request(path)).text();
  expect(await page(`/incidents/${id}`)).toContain("bi (finance), churn");
  expect(await page("/contracts/orders")).toMatch(
    /Readers.*churn.*Not registered.*finance reads amount outside its uses/s,
  );
});

it("discovers once a day, and remembers a role that a reset log has lost", async () => {
  const { site, warehouse, names } = await discovering();
  const { runOnce } = await inProcess(site);
  await runOnce(at("01-10"));
  await warehouse.query("DROP VIEW board; SELECT pg_stat_statements_reset()");
  await runOnce(at("01-11", "08:59"));
  expect(await names()).toEqual(["bi", "churn", "public.board"]);
  await runOnce(at("01-11"));
  expect(await names()).toEqual(["bi", "churn"]);
  await runOnce(at("02-14"));
  expect(await names()).toEqual([]);
});

it("keeps to the budget, and says so", async () => {
  const { site, names } = await discovering({ budget: { timePerDay: "1m" } });
  const { runOnce, api, db } = await inProcess(site);
  await db("spending").insert({
    warehouse: "wh",
    day: "2030-01-10",
    contract_id: "orders",
    bytes: 0,
    seconds: 60,
  });
  await runOnce(at("01-10"));
  expect([await names(), (await api("/readers")).tables]).toMatchObject([
    ["public.board"],
    [{ failure: "budget" }],
  ]);
  await runOnce(at("01-11"));
  expect(await names()).toEqual(["bi", "churn", "public.board"]);
  expect(await db("spending").where({ contract_id: "(readers)" })).toHaveLength(1);
});

it("is done by the daemon, and by only one replica", async () => {
  const { site, names } = await discovering();
  await site.start();
  await until(async () => (await names()).length === 3);

  const { db } = await inProcess(site);
  const claim = (day: string) =>
    claimDiscovery(db, "other", {
      now: new Date(at(day)),
      retryAt: new Date(at(day, "10:00")),
      latest: new Date(at(day, "23:00")),
    });
  for (const day of ["01-10", "01-11", "01-01"])
    expect((await Promise.all([claim(day), claim(day), claim(day)])).filter(Boolean)).toHaveLength(1);
});
