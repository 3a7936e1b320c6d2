import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { CLI } from "../support/cli.ts";
import { readMetrics } from "../support/metrics.ts";
import { until } from "../support/until.ts";
import { fillDisk, makeReadOnly, revokeGrant } from "../support/unwritable.ts";
import { newWorkspace } from "../support/workspace.ts";

const ORDERS = { settings: { consumers: [{ name: "finance" }] } };

async function withRole(site, grants: string) {
  const role = `role_${randomUUID().slice(0, 8)}`;
  await site.store.query(`CREATE ROLE ${role} LOGIN; ${grants.replaceAll("ROLE_NAME", role)}`);
  site.configure({ store: site.store.url.replace("postgres@", `${role}@`) });
  return role;
}

it.each([
  ["a full disk", fillDisk, /disk is full.*keep the store's files/],
  ["a read-only server", makeReadOnly, /is read-only/],
  ["a revoked grant", revokeGrant, /lacks INSERT on result_log/],
])("shows %s everywhere, and catches up when it ends", async (_, breakStore, reason) => {
  const site = await newWorkspace({ contracts: { orders: ORDERS } });
  const role = await withRole(site, "CREATE SCHEMA contractd AUTHORIZATION ROLE_NAME");
  const daemon = await site.start();
  const text = async (path: string) => (await daemon.get(path)).text();
  const metrics = () => readMetrics(() => daemon.get("/metrics"));
  await until(async () => (await site.rows("SELECT FROM runs")).length === 1);
  expect(await metrics()).toMatch(/^contractd_store_writable 1$/m);

  const repair = await breakStore(site.store, role);
  await site.warehouse.query("UPDATE orders SET amount = NULL");
  site.write("orders", { ...ORDERS, version: "1.0.1" });
  await until(async () => (await text("/readyz")) === "the store can't be written\n");
  await until(async () => reason.test(await text("/api/v1/status")));
  expect(await metrics()).toMatch(/^contractd_store_writable 0$/m);
  expect(JSON.parse(await text("/api/v1/contracts"))).toMatchObject({
    contracts: [{ status: "unknown" }],
    monitor: { behind: true, storeFailure: expect.stringMatching(reason) },
  });
  expect(await text("/")).toContain("Results are not being recorded.");
  const commands = [["status"], ["status", "--consumer", "finance"], ["doctor"]];
  const [plain, consumer, doctor] = await Promise.all(commands.map((args) => site.cli(...args)));
  for (const { exit, stdout } of [plain, consumer]) {
    expect([exit, stdout]).toEqual([2, expect.stringMatching(/^unknown +orders/m)]);
    expect(stdout).toMatch(reason);
  }
  expect(doctor.stdout.replace(/\s+/g, " ")).toMatch(reason);
  // The queue gives up on the run, and the contract has no next slot.
  if (breakStore === fillDisk)
    await until(async () => (await site.rows("SELECT FROM job WHERE state = 'failed'")).length);

  await repair();
  await daemon.ready();
  await until(async () => JSON.parse(await text("/api/v1/status")).contracts[0].status === "fail");
  expect(await site.rows("SELECT FROM runs WHERE contract_id <> 'orders'")).toEqual([]);
  expect((await daemon.stop()).exit).toBe(0);
});

it("waits for a store that is read-only at start, where a single pass says so and exits", async () => {
  const site = await newWorkspace({ contracts: { orders: {} } });
  await site.cli("run", "--once");
  const repair = await makeReadOnly(site.store);
  const daemon = await site.spawn();
  expect(await site.cli("run", "--once")).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining("The store is read-only"),
  });
  await until(() => daemon.stderr().includes("Waiting for the store"));
  await repair();
  await daemon.ready();
});

it("names the grant that the read-only role lacks", async () => {
  const site = await newWorkspace({ contracts: { orders: {} } });
  await site.cli("run", "--once");
  await withRole(
    site,
    "GRANT USAGE ON SCHEMA contractd TO ROLE_NAME; GRANT SELECT ON contractd.runs TO ROLE_NAME",
  );
  const { exit, stderr } = await site.cli("status");
  expect([exit, stderr]).toEqual([
    2,
    expect.stringMatching(/lacks a grant: permission denied.*SELECT, INSERT/),
  ]);
  expect(stderr).not.toContain("server");
});

it("says to make room, and to keep the history, where the embedded store's files can't grow", async () => {
  const site = await newWorkspace({ contracts: { orders: {} }, config: { store: undefined } });
  const limited = [
    "-c",
    'ulimit -f 64; exec "$@"',
    "sh",
    process.execPath,
    CLI,
    "status",
    "--config",
    "config.yaml",
  ];
  const { code, stderr } = await promisify(execFile)("sh", limited, { cwd: site.dir }).catch(
    (error) => error,
  );
  expect([code, stderr]).toEqual([2, expect.stringMatching(/disk is full.*keep the store's files/)]);
});
