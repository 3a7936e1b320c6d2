import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { makeCertificate } from "../../support/certificate.ts";
import { tableOf } from "../../support/contract.ts";
import { freePort } from "../../support/free-port.ts";
import { changeCounted, warehouseOn, warehouseWith } from "../../support/postgres-warehouse.ts";
import { databaseAt, type PostgresServer, startPostgres } from "../../support/postgres.ts";
import { monitorOf } from "../../support/shortcuts.ts";
import { tempDir } from "../../support/temp-dir.ts";
import { until } from "../../support/until.ts";

const TABLE = "CREATE TABLE t AS SELECT NULL::int AS a, 1 AS b;";
const REQUIRED = tableOf(["name: a, required: true", "name: b, required: true"]);
const asking = (sql: string) =>
  tableOf(["name: b, required: true"], { object: `quality: [{ type: sql, mustBe: 0, query: "${sql}" }]` });
const SLEEP = asking("SELECT count(*) FROM pg_sleep(600)");
const SLEEPERS =
  "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()";

describe("a slow query", () => {
  it("is cancelled on the server at the timeout, and the other checks keep their results", async () => {
    const { check, query } = await warehouseWith(TABLE, { timeout: 2 });
    const run = await check(SLEEP);
    expect([run.result("sql").cause, run.result("nullValues").status, run.outage]).toEqual([
      "timeout",
      "pass",
      undefined,
    ]);
    expect(await query(SLEEPERS)).toEqual([]);
  });

  it("is cancelled on the server when the run is", async () => {
    const { check, query } = await warehouseWith(TABLE);
    const abort = new AbortController();
    const outcome = check(SLEEP, { signal: abort.signal }).catch((error) => error);
    await until(async () => (await query(SLEEPERS)).length === 1);
    abort.abort(new Error("stop"));
    expect(await outcome).toBe(abort.signal.reason);
    await until(async () => (await query(SLEEPERS)).length === 0);
  });
});

it("writes nothing, even through a function", async () => {
  const { check, query } = await warehouseWith(
    `${TABLE} CREATE FUNCTION purge() RETURNS int LANGUAGE sql AS 'DELETE FROM t RETURNING 0'`,
  );
  expect((await check(asking("SELECT purge()"))).result("sql").message).toContain("read-only");
  expect(await query("SELECT b FROM t")).toEqual([{ b: 1 }]);
});

it("makes a new connection when the server ends one", async () => {
  const { check, query } = await warehouseWith(TABLE);
  await check(REQUIRED);
  await query(
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()",
  );
  expect((await check(REQUIRED)).result("nullValues", "a").status).toBe("fail");
});

it("reports a server that is down as one outage, without the password", async () => {
  const run = await warehouseOn(databaseAt(`postgres://me:hunter2@127.0.0.1:${await freePort()}/db`)).check(
    REQUIRED,
  );
  expect(run.outage?.kind).toBe("unreachable");
  expect(new Set(run.results.map(({ status, cause }) => `${status} ${cause}`))).toEqual(
    new Set(["error unreachable"]),
  );
  expect(JSON.stringify(run)).not.toContain("hunter2");
});

describe("a role with few rights", () => {
  async function asRole(grants: string, settings = {}) {
    const role = `role_${randomUUID().slice(0, 8)}`;
    const { url } = await warehouseWith(
      `${TABLE} CREATE ROLE ${role} LOGIN; ${grants.replaceAll("ROLE", role)}`,
    );
    return warehouseOn(databaseAt(url.replace("postgres@", `${role}@`)), settings).check(REQUIRED);
  }

  it("gets a permission error for a table that it may not read, not a missing table", async () => {
    const run = await asRole("");
    expect([run.result("exists").status, run.result("nullValues").cause]).toEqual(["pass", "permission"]);
  });

  it("checks the columns that it may read", async () => {
    const run = await asRole("GRANT SELECT (a) ON t TO ROLE");
    expect([run.result("nullValues", "a").status, run.result("nullValues", "b").cause]).toEqual([
      "fail",
      "permission",
    ]);
  });

  it("passes nothing that row-level security hides, unless that is accepted", async () => {
    const hidden = "GRANT SELECT ON t TO ROLE; ALTER TABLE t ENABLE ROW LEVEL SECURITY";
    expect((await asRole(hidden)).result("nullValues")).toMatchObject({
      status: "error",
      message: expect.stringContaining("BYPASSRLS"),
    });
    expect((await asRole(hidden, { allowRowSecurity: true })).result("nullValues").status).toBe("pass");
  });
});

it("needs no more than the documented grants, also for a table that is made later", async () => {
  const [reader, loader] = ["reader", "loader"].map((name) => `${name}_${randomUUID().slice(0, 8)}`);
  const page = readFileSync(new URL("../../../docs/postgresql.md", import.meta.url), "utf8");
  const grants = /```sql\n(.*?)```/s
    .exec(page)![1]!
    .replaceAll("contractd", reader)
    .replace("loader", loader);
  const admin = await warehouseWith(
    `CREATE ROLE ${loader}; CREATE SCHEMA marts AUTHORIZATION ${loader}; ${grants}`,
  );
  await changeCounted(admin, `SET ROLE ${loader}; SET search_path = marts; ${TABLE} SELECT 1`);
  const { warehouse } = warehouseOn(databaseAt(admin.url.replace("postgres@", `${reader}@`)));
  const monitor = monitorOf({ warehouse, server: { name: "wh", schema: "marts" } });
  expect([
    (await monitor(REQUIRED)).methods.nullValues,
    (await monitor(REQUIRED)).methods.nullValues,
  ]).toEqual(["scan", "reused"]);
});

describe("a server that demands TLS, and its standby", () => {
  const baseDir = tempDir();
  let server: PostgresServer;
  beforeAll(async () => {
    const { key, cert } = makeCertificate(baseDir);
    const access = ["host replication all", "host all postgres"].map((who) => `${who} 127.0.0.1/32 trust`);
    const hba = [...access, "hostssl all reader 127.0.0.1/32 scram-sha-256"].join("\n");
    server = await startPostgres({
      settings: { ssl: "on" },
      files: { "server.key": key, "server.crt": cert, "pg_hba.conf": hba },
    });
    await server.query(`${TABLE} CREATE ROLE reader LOGIN PASSWORD 'right'; GRANT SELECT ON t TO reader`);
    return () => server.stop();
  });

  it.each([
    ["a trusted certificate", "right", "", { tls: { ca: "cert.pem" } }, undefined],
    ["sslmode=require, as psql reads it", "right", "?sslmode=require", {}, undefined],
    ["a certificate that nobody vouches for", "right", "?sslmode=verify-full", {}, "unreachable"],
    ["no TLS", "right", "", {}, "credentials"],
    ["a wrong password", "wrong", "?sslmode=require", {}, "credentials"],
    ["a CA file that isn't there", "right", "", { tls: { ca: "gone.pem" } }, "credentials"],
  ])("with %s", async (_, password, parameters, settings, outage) => {
    const url = server.url.replace("postgres@", `reader:${password}@`) + parameters;
    const run = await warehouseOn(databaseAt(url), { baseDir, ...settings }).check(REQUIRED);
    expect([run.outage?.kind, run.result("nullValues").status]).toEqual([outage, outage ? "error" : "fail"]);
  });

  it("blames replay lag only for the staleness that it can explain, and reuses nothing there", async () => {
    await server.query("CREATE TABLE loads AS SELECT timestamptz '2030-01-10 11:00Z' AS at");
    const standby = await startPostgres({ standbyOf: server });
    const { check, warehouse } = warehouseOn(standby);
    const contract =
      "schema: [{ name: loads, properties: [{ name: at }] }]\nslaProperties: [{ property: latency, value: 1, unit: h, element: loads.at }]";
    const causeAt = async (now: string) =>
      (await check(contract, { now: new Date(now) })).result("freshness").cause;
    try {
      await standby.query("SELECT pg_wal_replay_pause()");
      await server.query("INSERT INTO loads VALUES ('2030-01-10 12:00Z')");
      await until(async () => (await causeAt("2030-01-10T12:00:00.100Z")) === "replicaLag");
      expect(await causeAt("2030-01-10T15:00Z")).toBeUndefined();
      const monitor = monitorOf({ warehouse, server: { name: "wh" } });
      await monitor(REQUIRED);
      expect((await monitor(REQUIRED)).methods.nullValues).toBe("scan");
    } finally {
      await standby.stop();
    }
  });
});
