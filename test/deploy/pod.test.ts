import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { freePort } from "../support/free-port.ts";
import { newDatabase } from "../support/postgres.ts";
import { contractText } from "../support/workspace.ts";
import { readMetrics } from "../support/metrics.ts";
import { until } from "../support/until.ts";
import { newPod } from "./pod.ts";

async function newWarehouse() {
  const warehouse = await newDatabase();
  await warehouse.query("CREATE TABLE orders AS SELECT 1 AS amount");
  return warehouse.url;
}

const secretsOf = (store: string, warehouse: string) => ({
  contractd: {
    "store-url": store,
    token: "let-me-in\n",
    "app-db-url": warehouse,
    "analytics-url": warehouse,
  },
});

it("checks an inline contract with the embedded store on its volume", async () => {
  const pod = await newPod({ contractd: { "app-db-url": await newWarehouse() } }, "embedded");
  const daemon = await pod.start();
  await until(async () => (await pod.probe("readiness")) === 200);
  expect(await pod.probe("liveness")).toBe(200);
  await until(async () =>
    /^contractd_runs_total.*"pass"\} 1$/m.test(await (await pod.get("/metrics")).text()),
  );

  // The owner is in the inline _defaults.yaml.
  expect(await pod.exec("status", "--format=json")).toMatchObject({
    exit: 0,
    stdout: expect.stringMatching(/orders.*checkout-team/s),
  });
  expect((await daemon.stop()).exit).toBe(0);
  expect(existsSync(join(pod.root, "state", "store"))).toBe(true);
  expect(existsSync(join(pod.root, "unmounted"))).toBe(false);
});

it("follows the swaps of a ConfigMap and of git-sync, and exposes what the alert rules name", async () => {
  const store = await newDatabase();
  const pod = await newPod(secretsOf(store.url, await newWarehouse()), "replicated");
  const contract = (id: string, version = "1.0.0") => contractText(id, { version, server: "app_db" });
  const rows = async (sql: string) => (await store.query(sql)).map((row) => Object.values(row).join(" "));
  const inForce = () => rows("SELECT contract_id, version FROM contractd.contracts ORDER BY 1");

  const waiting = pod.firstSync();
  pod.project("platform-contracts", { "a.yaml": contract("a"), "gone.yaml": contract("gone") });
  pod.commit("checkout", { "data/contracts/b.yaml": contract("b"), "compose.yaml": "services: {}" });
  pod.commit("finance", { "c.yaml": contractText("c", { server: "analytics" }) });
  expect(await waiting).toEqual({ stdout: "", stderr: "" });
  const daemon = await pod.start();
  await until(async () => (await pod.probe("readiness")) === 200);
  expect(await inForce()).toEqual(["a 1.0.0", "b 1.0.0", "c 1.0.0", "gone 1.0.0"]);

  pod.project("platform-contracts", { "a.yaml": contract("a", "1.0.1"), "new.yaml": contract("new") });
  pod.commit("checkout", { "data/contracts/b.yaml": contract("b", "1.0.1") });
  await expect.poll(inForce, { timeout: 60_000 }).toEqual(["a 1.0.1", "b 1.0.1", "c 1.0.0", "new 1.0.0"]);
  await expect
    .poll(() => rows("SELECT status FROM contractd.runs WHERE version = '1.0.1'"), { timeout: 60_000 })
    .toEqual(["pass", "pass"]);
  expect(await rows("SELECT audience FROM contractd.notifications")).toEqual([]);

  expect((await pod.get("/api/v1/status")).status).toBe(401);
  expect((await pod.get("/api/v1/status", "http", { Authorization: "Bearer let-me-in" })).status).toBe(200);

  const [{ path, port }] = pod.release.find("ServiceMonitor")!.spec.endpoints;
  const exposed = (await readMetrics(() => pod.get(path, port))).match(/(?<=^# TYPE )\w+/gm)!;
  const named = JSON.stringify(pod.release.find("PrometheusRule")!.spec).match(
    /\w+(?=\{\w+!?=)|contractd_\w+/g,
  )!;
  // That one is the sidecars' own.
  expect(new Set(named.filter((name) => !exposed.includes(name)))).toEqual(new Set(["git_sync_count_total"]));
  expect(named).toEqual(
    expect.arrayContaining(["contractd_schedule_lag_seconds", "contractd_outbox_pending"]),
  );
  expect((await daemon.stop()).exit).toBe(0);
});

it("starts without a repository that does not arrive, and is live but not ready without its store", async () => {
  const nowhere = `postgres://127.0.0.1:${await freePort()}/none`;
  const pod = await newPod(secretsOf(nowhere, nowhere), "replicated", { gitSync: { firstSyncSeconds: 0 } });
  pod.commit("checkout", { "data/contracts/b.yaml": contractText("b") });
  expect((await pod.firstSync()).stderr).toMatch(/^Starting without \S+git-finance\/current\n$/);

  const daemon = await pod.start();
  await until(() => daemon.stderr().includes("Waiting for the store"));
  expect([await pod.probe("liveness"), await pod.probe("readiness")]).toEqual([200, 503]);
  expect((await daemon.stop()).exit).toBe(0);
});
