import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, onTestFinished } from "vitest";
import { startSlack } from "../stand-ins/slack/server.ts";
import { hanging, hold } from "../support/hold.ts";
import { startPostgres } from "../support/postgres.ts";
import { contractText, EVERY_SECOND, HELD_RULE, newWorkspace } from "../support/workspace.ts";
import { readMetrics } from "../support/metrics.ts";
import { until } from "../support/until.ts";
import { startWebhook } from "../support/webhook.ts";

it("checks a contract at once, notifies its owner, and follows its file", async () => {
  const slack = await startSlack();
  onTestFinished(() => slack.close());
  const own = { id: "volume", metric: "rowCount", mustBe: 1, scheduler: "cron", schedule: "0 0 29 2 *" };
  const contracts = {
    orders: { required: ["amount", "coupon"], quality: [own] },
    other: { table: "gate", required: [] },
  };
  const site = await newWorkspace({ contracts, config: { slack: slack.settings } });
  await site.warehouse.query("UPDATE orders SET coupon = NULL");
  const daemon = await site.start();
  const latest = async () =>
    (await site.rows("SELECT check_id FROM latest_results WHERE contract_id = 'orders'")).map(
      (row) => row.check_id,
    );
  const states = async () =>
    (await site.rows("SELECT state FROM incidents ORDER BY opened_at")).map((row) => row.state);

  await until(() => slack.posts.length === 1);
  expect(await latest()).toContain("orders.coupon.nullValues");
  expect(await latest()).not.toContain("volume");

  site.write("orders", { version: "1.1.0" });
  await until(() => slack.posts.length === 2);
  expect(await states()).toEqual(["resolved"]);
  expect(await latest()).not.toContain("orders.coupon.nullValues");

  site.write("other", { table: "missing", settings: { confirmAfter: "0s" } });
  await until(() => slack.posts.length === 3);
  site.remove("other");
  await until(() => slack.posts.length === 4);
  expect(await states()).toEqual(["resolved", "resolved"]);
  expect(JSON.stringify(slack.posts[3])).toContain("removed");

  const { exit, stdout, stderr } = await daemon.stop();
  expect([exit, stdout]).toEqual([0, ""]);
  const logs = stderr
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(logs).toContainEqual(expect.objectContaining({ level: "info", contract: "orders", status: "fail" }));
  expect(logs.filter(({ level }) => level !== "info")).toEqual([]);
});

it("runs the slot that spring's clock change moves, and a deadline at its minute", async () => {
  const settings = { schedule: "5 0 2 * * *", timezone: "America/New_York" };
  const site = await newWorkspace({ contracts: { orders: { settings } } });
  await site.warehouse.query("CREATE TABLE loads AS SELECT timestamptz '2030-03-09 12:00Z' AS at");
  const loads = JSON.parse(contractText("loads", { table: "loads", required: ["at"] }));
  const deadline = { property: "timeOfAvailability", value: "07:00Z", element: "loads.at" };
  site.write("loads", JSON.stringify({ ...loads, slaProperties: [deadline] }));
  await (await site.start("--at", "2030-03-10T06:59:00Z")).settled(2);

  await site.start("--at", "2030-03-10T07:00:03Z");
  const slots = () => site.rows("SELECT scheduled_for FROM runs WHERE trigger = 'schedule'");
  await until(async () => (await slots()).length > 0);
  expect(await slots()).toEqual([{ scheduled_for: new Date("2030-03-10T07:00:05Z") }]);
  await until(async () => (await site.rows("SELECT FROM incidents WHERE contract_id = 'loads'")).length > 0);
});

it("catches up downtime with one run", async () => {
  const site = await newWorkspace({ contracts: { orders: { settings: { schedule: "0 * * * *" } } } });
  await (await site.start("--at", "2030-01-10T09:10:00Z")).settled(1);
  await (await site.start("--at", "2030-01-13T17:10:00Z")).settled(2);
  expect(await site.rows("SELECT trigger, scheduled_for FROM runs ORDER BY run_id")).toMatchObject([
    { trigger: "change" },
    { trigger: "schedule", scheduled_for: new Date("2030-01-13T17:00:00Z") },
  ]);
});

it("lets a run finish and its alert go out on SIGTERM, and is not ready meanwhile", async () => {
  const site = await newWorkspace({ contracts: { orders: { quality: [HELD_RULE] } } });
  await site.warehouse.query("UPDATE orders SET amount = NULL");
  const release = await hold(site.warehouse);
  const daemon = await site.start();
  await until(() => hanging(site.warehouse));
  daemon.child.kill("SIGTERM");
  await until(async () => (await daemon.get("/readyz")).status === 503);
  expect((await daemon.get("/healthz")).status).toBe(200);
  await release();
  expect(await daemon.ended).toMatchObject({ exit: 0, stdout: expect.stringContaining("amount") });
  expect(await site.rows("SELECT status FROM runs")).toEqual([{ status: "fail" }]);
});

it("cancels a run on a second signal, and leaves it for the next start", async () => {
  const site = await newWorkspace({ contracts: { orders: { quality: [HELD_RULE] } } });
  const release = await hold(site.warehouse);
  const daemon = await site.start();
  await until(() => hanging(site.warehouse));
  daemon.child.kill("SIGINT");
  await until(() => daemon.stderr().includes("Stopping"));
  // One that comes within a second is taken for a duplicate of the first.
  await sleep(1100);
  expect(await daemon.stop("SIGINT")).toMatchObject({ exit: 0 });
  await until(async () => (await hanging(site.warehouse)) === 0);
  await release();
  await (await site.start()).settled(1);
  expect(await site.rows("SELECT status FROM runs")).toEqual([{ status: "pass" }]);
});

it("outlives its store, and pings the heartbeat only while runs are recorded", async () => {
  const [server, heartbeat] = await Promise.all([startPostgres(), startWebhook()]);
  onTestFinished(async () => {
    await Promise.all([server.crash(), heartbeat.close()]);
  });
  const site = await newWorkspace({
    contracts: { orders: { settings: { schedule: EVERY_SECOND } } },
    config: { store: server.url.replace("@", ":hunter2@"), heartbeat: { url: heartbeat.url } },
    store: server,
  });
  await server.stop();
  const daemon = await site.spawn();
  const scrape = () => daemon.get("/metrics");
  const probes = () =>
    Promise.all(["/healthz", "/readyz"].map(async (path) => (await daemon.get(path)).status));
  await until(() => daemon.stderr().includes("Waiting for the store"));
  expect([await probes(), heartbeat.requests]).toEqual([[200, 503], []]);

  await server.start();
  await until(() => heartbeat.requests.length > 0);
  const metrics = await readMetrics(scrape);
  expect(metrics).toMatch(/^contractd_runs_total\{warehouse="wh",status="pass"\} [1-9]/m);
  expect(metrics).toMatch(/^contractd_schedule_lag_seconds \d/m);
  expect(metrics).not.toMatch(/orders|^(?!contractd_|#|$)/m);

  await server.crash();
  expect(await probes()).toEqual([200, 503]);
  expect(await (await scrape()).text()).toMatch(/^contractd_store_up 0$/m);
  await server.start();
  await daemon.ready();
  expect(await daemon.stop()).toMatchObject({ exit: 0, stderr: expect.not.stringContaining("hunter2") });
});

it("names a port that is in use", async () => {
  const taken = createServer().listen(0, "127.0.0.1");
  await once(taken, "listening");
  onTestFinished(() => void taken.close());
  const site = await newWorkspace({ config: { http: { port: taken.address().port } } });
  expect(await site.cli("run")).toMatchObject({
    exit: 2,
    stderr: expect.stringMatching(/in use.*"http.port"/),
  });
});

it("shares the embedded store with commands, whatever its token, and reopens it after SIGKILL", async () => {
  const http = { port: "${PORT:-1}", token: "0123456789abcdef" };
  const site = await newWorkspace({ contracts: { orders: {} }, config: { store: undefined, http } });
  await site.warehouse.query("UPDATE orders SET amount = NULL");
  const daemon = await site.start();
  await until(() => daemon.stdout().includes("amount"));
  expect((await daemon.get("/api/v1/status")).status).toBe(401);
  const violation = { exit: 1, stdout: expect.stringContaining("orders.amount.nullValues") };
  expect(await site.cli("status")).toMatchObject(violation);
  expect(await site.cli("report")).toMatchObject({ exit: 0, stdout: expect.stringContaining("shop-team") });
  expect(await site.cli("run", "--once")).toMatchObject({
    exit: 2,
    stderr: expect.stringMatching(/holds the embedded/),
  });
  await daemon.stop("SIGKILL");
  expect(await site.cli("status")).toMatchObject(violation);
  // Users have folders of this format. A PGlite that writes another can't read them, and must carry their rows over.
  expect(readFileSync(`${site.dir}/state/store/PG_VERSION`, "utf8")).toBe("19\n");
});
