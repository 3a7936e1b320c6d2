import { expect, it } from "vitest";
import { NEVER, newWorkspace } from "../../../support/workspace.ts";
import { readMetrics } from "../../../support/metrics.ts";
import { until } from "../../../support/until.ts";
import { watching } from "./harness.ts";

const WATCHED = { settings: { onChange: true } };

/** With its first poll and its first run done. */
async function started(...[contracts, settings]: Parameters<typeof watching>) {
  const site = await watching(contracts, settings);
  await site.poll(-20);
  for (const id of Object.keys(contracts)) await site.runAt(id, -19, "change");
  expect(await site.runsAt(-10)).toEqual([]);
  return site;
}

it("runs a contract once its table is still, afresh, and without the rules that have a schedule", async () => {
  const own = { id: "nightly", metric: "rowCount", mustBe: 1, scheduler: "cron", schedule: NEVER };
  const slow = { settings: { onChange: { settle: "2m" } } };
  const site = await started({ a: { ...WATCHED, quality: [own] }, slow, unwatched: {} });
  await site.load("INSERT INTO orders VALUES (NULL)");
  expect(await site.runsAt(0)).toEqual([]);
  await site.load();
  expect(await site.runsAt(4)).toEqual([]);
  expect(await site.runsAt(8)).toEqual([]);
  await site.poll(9);
  const [record, ...others] = await site.work();
  expect([record.contractId, record.trigger, others]).toEqual(["a", "load", []]);
  expect(record.run.results).toContainEqual(expect.objectContaining({ metric: "nullValues", value: 1 }));
  expect(
    record.run.results.filter(({ check, method }) => check === "nightly" || method === "reused"),
  ).toEqual([]);
  expect(await site.runsAt(123)).toEqual([]);
  expect(await site.runsAt(124)).toEqual(["slow"]);
  expect(await site.runsAt(1000)).toEqual([]);
});

it("starts one run for one load, across replicas and restarts", async () => {
  const site = await started({ a: WATCHED });
  const [one, other] = [site.newReplica(), site.newReplica()];
  await site.runsAt(-5, [other]);
  await site.load();
  expect(await site.runsAt(0, [one])).toEqual([]);
  expect(await site.runsAt(5, [one, other])).toEqual(["a"]);
  for (const replica of [one, other, site.newReplica()]) expect(await site.runsAt(20, [replica])).toEqual([]);
  // This load comes while no replica is up.
  await site.load();
  expect(await site.runsAt(500, [site.newReplica()])).toEqual([]);
  expect(await site.runsAt(505, [site.newReplica()])).toEqual(["a"]);
});

it("checks a load that came between a contract's first run and its first poll", async () => {
  const site = await watching({ a: WATCHED });
  await site.runAt("a", -1, "change");
  await site.poll(0);
  expect(await site.runsAt(5)).toEqual(["a"]);
});

it("checks a table that never settles every minute", async () => {
  const site = await started({ a: WATCHED });
  const ranAt = [];
  for (const seconds of [0, 30, 59, 60, 63, 122, 123]) {
    await site.load();
    if ((await site.runsAt(seconds)).length > 0) ranAt.push(seconds);
  }
  expect(ranAt).toEqual([60, 123]);
});

it("keeps all load runs on a table to a twentieth of the time, and queues none behind another", async () => {
  const site = await started({ a: WATCHED, b: WATCHED });
  await site.load();
  await site.poll(0);
  await site.poll(5);
  await site.load();
  await site.poll(6);
  await site.poll(11);
  // They are recorded as if each had begun before the second load was seen, and taken ten seconds.
  expect(await site.work()).toHaveLength(2);
  const times = { started_at: "2030-01-10T12:00:05Z", finished_at: "2030-01-10T12:00:15Z" };
  await site.db("run_log").where({ trigger: "load" }).update(times);
  await site.db("table_watches").update({ checked_change: null });
  expect(await site.runsAt(404)).toEqual([]);
  expect(await site.runsAt(405)).toEqual(["a", "b"]);
});

it("keeps to shortestInterval, and needs no run of its own where a request has checked the load", async () => {
  const site = await started({ a: WATCHED, b: WATCHED }, { budget: { shortestInterval: "15m" } });
  await site.load();
  await site.poll(0);
  expect(await site.runsAt(5)).toEqual(["a", "b"]);
  await site.load();
  await site.poll(10);
  await site.runAt("b", 11, "request");
  expect(await site.runsAt(904)).toEqual([]);
  expect(await site.runsAt(905)).toEqual(["a"]);
});

it("loses no load after a run by a replica whose clock is ahead", async () => {
  const site = await started({ a: WATCHED });
  await site.runAt("a", 20, "request");
  await site.load();
  await site.poll(0);
  expect(await site.runsAt(5)).toEqual(["a"]);
});

it("stops watching a contract that a 0.1.0 replica has replaced", async () => {
  const site = await started({ a: WATCHED });
  await site.db("targets").update({ digest: "another" });
  await site.load();
  await site.poll(0);
  expect(await site.runsAt(5)).toEqual([]);
});

it("watches by default in the daemon, unless the contract declines, and says what it can't watch", async () => {
  const site = await newWorkspace({
    contracts: { orders: {}, declines: { settings: { onChange: false } }, computed: { table: "computed" } },
    config: { defaults: { onChange: { settle: "1s" } } },
  });
  await site.warehouse.query("CREATE VIEW computed AS SELECT 1 AS amount");
  const daemon = await site.start();
  await until(async () => (await site.rows("SELECT FROM runs")).length >= 3);
  await site.warehouse.query("INSERT INTO orders VALUES (NULL)");
  // A load's run waits twenty times as long as the one before it took.
  await until(async () => (await site.rows("SELECT FROM incidents")).length > 0, { timeout: 180_000 });
  expect(await site.rows("SELECT contract_id, trigger FROM runs WHERE status = 'fail'")).toEqual([
    { contract_id: "orders", trigger: "load" },
  ]);
  const metrics = await readMetrics(() => daemon.get("/metrics"));
  expect(metrics).toMatch(/^contractd_load_runs_total{warehouse="wh"} [1-9]/m);
  expect(metrics).toMatch(/^contractd_watch_age_seconds{warehouse="wh"} \d/m);
  const warning = "onChange can't watch computed, so only the schedule checks it.";
  for (const command of ["doctor", "explain"])
    expect((await site.cli(command)).stdout.replace(/\s+/g, " ")).toContain(warning);
  expect(await (await daemon.get("/contracts/orders")).text()).toContain("Once still for 1");
});

it("measures only the rows of the load", async () => {
  const site = await watching({ a: WATCHED });
  await site.load("INSERT INTO orders SELECT generate_series(1, 100000)");
  await site.poll(-20);
  await site.runAt("a", -19, "change");
  await site.load("INSERT INTO orders VALUES (NULL)");
  await site.poll(0);
  await site.poll(5);
  const [{ run }] = await site.work();
  expect(run.results).toContainEqual(expect.objectContaining({ value: 1, method: "incremental" }));
});
