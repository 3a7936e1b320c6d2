import { expect, it } from "vitest";
import { dailyBudget } from "../../../src/server/scheduler/daily-budget.ts";
import { parseConfig } from "../../../src/config/load.ts";
import { closeIncidents } from "../../../src/server/services/incidents.ts";
import { readConsumerGate } from "../../../src/server/queries/consumer-gate.ts";
import type { Run } from "../../../src/checks/run/run.ts";
import { runsOn } from "../../server/in-process.ts";
import { newDatabase } from "../../support/postgres.ts";
import type { ContractOptions } from "../../support/workspace.ts";
import { newStore } from "../../support/store.ts";

// PostgreSQL estimates a scan at the table's size: one page of 8,192 bytes for `orders`, and 45 for `events`.
const TABLES = `CREATE TABLE orders AS SELECT 1 AS amount;
  CREATE TABLE events AS SELECT generate_series(1, 10000) AS amount`;

async function monitor(budget: object, contracts: Record<string, ContractOptions>) {
  const warehouse = await newDatabase();
  await warehouse.query(TABLES);
  return runsOn({ type: "postgres", url: warehouse.url, budget }, contracts);
}

const scanOf = ({ results }: Run) => results.find(({ metric }) => metric === "nullValues");

it("does not send a query that is too large, and tells only the operators, once", async () => {
  const { run, notified, db } = await monitor(
    { bytesPerQuery: "100kB" },
    { big: { table: "events" }, small: {} },
  );
  const refused = await run("big", "10T00:00");
  expect(refused.queries).toBe(0);
  expect(scanOf(refused)).toMatchObject({
    status: "error",
    message: expect.stringContaining("budget.bytesPerQuery is 100 kB"),
  });
  expect(await run("small", "10T00:30")).toMatchObject({ queries: 1, bytesScanned: 8192 });
  await run("big", "10T01:00");
  expect(await notified()).toEqual(["operators opened"]);

  const removed = new Date("2030-01-10T02:00Z");
  await db.transaction((trx) =>
    closeIncidents(trx, { contractId: "big", major: 1 }, "it was removed", removed),
  );
  expect(await notified()).toEqual(["operators opened", "operators resolved"]);
});

it("stops one contract at its own limit, and leaves the rest to the others", async () => {
  const { run } = await monitor(
    { bytesPerDay: "25kB", eachContract: { bytesPerDay: "10kB" } },
    { a: {}, b: {} },
  );
  await run("a", "10T00:00", "once");
  expect(scanOf(await run("a", "10T01:00", "once"))?.message).toContain("budget.eachContract.bytesPerDay");
  expect(scanOf(await run("b", "10T01:00", "once"))?.status).toBe("pass");
});

it("makes one trouble of a shared budget, which lasts until every check has its answer", async () => {
  const { run, notified } = await monitor({ bytesPerDay: "20kB" }, { a: {}, b: {}, free: { required: [] } });
  for (const time of ["10T00:00", "10T01:00", "10T02:00"]) {
    for (const id of ["a", "b", "free"]) await run(id, time, "once");
  }
  expect(scanOf(await run("a", "11T00:00", "once"))?.status).toBe("pass");
  expect(await notified()).toEqual(["operators opened"]);
  await run("b", "11T00:00", "once");
  expect(await notified()).toEqual(["operators opened", "operators resolved"]);
});

it("counts the time of queries", async () => {
  const slow = { id: "slow", type: "sql", query: "SELECT 0 FROM pg_sleep(1)", mustBe: 0 };
  const { run } = await monitor({ timePerDay: "1s" }, { a: { required: [], quality: [slow] } });
  expect((await run("a", "10T00:00")).queries).toBe(1);
  expect((await run("a", "10T01:00")).results.at(-1)?.message).toContain("used up budget.timePerDay");
});

it("slows rechecks to the shortest interval, and does not count the gap as unknown", async () => {
  const often = {
    settings: {
      schedule: "*/5 * * * *",
      consumers: [{ name: "finance", contacts: ["#finance"] }],
      notifyConsumersAfter: "1d",
    },
    required: ["absent"],
  };
  const { run, db } = await monitor({ shortestInterval: "2h" }, { a: often });
  await run("a", "10T00:00");
  expect(await db("watches").pluck("next_look_at")).toEqual([new Date("2030-01-10T02:00Z")]);
  expect((await readConsumerGate(db, "finance", new Date("2030-01-10T01:59Z"), {})).status).toBe("fail");
  await run("a", "10T02:00");
  expect(await db("slo_daily").select("violated_seconds", "unknown_seconds")).toEqual([
    { violated_seconds: 7200, unknown_seconds: 0 },
  ]);
});

it("lets runs that overlap share no more than the budget, and gives back what was not read", async () => {
  const { db } = await newStore();
  const budgetOf = (contractId: string) =>
    dailyBudget(db, { bytesPerDay: 300 }, { warehouse: "wh", contractId, at: new Date(0) })!;
  const refusals = await Promise.all(["a", "b", "c", "d", "e", "f"].map((id) => budgetOf(id).reserve(100)));
  expect(refusals.filter((refusal) => !refusal)).toHaveLength(3);
  await budgetOf("a").charge({ bytes: -100, seconds: 0 });
  expect(await budgetOf("g").reserve(100)).toBeUndefined();
});

it.each([
  ["{ bytesPerDay: lots }", "must be a size above zero"],
  ["{ bytesPerQuery: 0 }", "must be a size above zero"],
  ["{ timePerDay: 600 }", "with its unit"],
  ["{ bytesPerday: 1GB }", 'Did you mean "bytesPerDay"'],
  ["{ eachContract: { bytesPerDay: 1GB } }", "DuckDB does not count"],
])("refuses the budget %s", (budget, complaint) => {
  const text = `warehouses: { wh: { type: duckdb, path: x, budget: ${budget} } }`;
  expect(() => parseConfig(text, "config.yaml", {})).toThrow(complaint);
});
