import { randomUUID } from "node:crypto";
import pg from "pg";
import { describe, expect, it, onTestFinished } from "vitest";
import { deferringOnLock } from "../../../src/checks/run/session.ts";
import type { Warehouse } from "../../../src/warehouses/adapter.ts";
import { beginSql } from "../../../src/warehouses/postgres/transaction.ts";
import { tableOf } from "../../support/contract.ts";
import { freePort } from "../../support/free-port.ts";
import { hanging, hold } from "../../support/hold.ts";
import { behindPgBouncer } from "../../support/pgbouncer.ts";
import { warehouseOn, warehouseWith } from "../../support/postgres-warehouse.ts";
import { type Database, databaseAt, majorVersionOf } from "../../support/postgres.ts";
import { until } from "../../support/until.ts";

const TABLE = "CREATE TABLE t AS SELECT 1 AS a;";
const REQUIRED = tableOf(["name: a, required: true"]);
const asking = (sql: string) =>
  tableOf(["name: a, required: true"], { object: `quality: [{ type: sql, mustBe: 0, query: "${sql}" }]` });
const SLOW = asking("SELECT count(*) FROM t WHERE pg_sleep(600 * a) IS NULL");
const deferring = ({ warehouse }: { warehouse: Warehouse }) => ({ warehouse: deferringOnLock(warehouse) });

const backendsIn = async ({ query }: Database, state: string) =>
  query(`SELECT backend_type FROM pg_stat_activity WHERE datname = current_database() AND ${state}`);
const sleeping = (database: Database) => backendsIn(database, "wait_event = 'PgSleep'");

async function sessionOn({ url }: Database) {
  const client = new pg.Client(url).on("error", () => undefined);
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

const pooled = async (url: string) => (await behindPgBouncer(databaseAt(url))).url;

describe("a check that blocks another session", () => {
  it.each([
    ["with the least grants", "", false],
    ["with a parallel worker", "min_parallel_table_scan_size = 0", false],
    ["behind a transaction pooler", "", true],
  ])("gives way %s", async (_, parallel, isPooled) => {
    const role = `role_${randomUUID().slice(0, 8)}`;
    const defaults = parallel
      ? [parallel, "parallel_setup_cost = 0", "parallel_leader_participation = off"]
      : [];
    const admin = await warehouseWith(`${TABLE} CREATE ROLE ${role} LOGIN; GRANT SELECT ON t TO ${role};
      ${defaults.map((setting) => `ALTER ROLE ${role} SET ${setting};`).join("")}`);
    const url = admin.url.replace("postgres@", `${role}@`);
    const site = warehouseOn(databaseAt(isPooled ? await pooled(url) : url));
    const running = site.check(SLOW, deferring(site));
    await until(async () => (await sleeping(admin)).length > 0);
    expect(await sleeping(admin)).toEqual([
      { backend_type: parallel ? "parallel worker" : "client backend" },
    ]);
    await admin.query("SET lock_timeout = '30s'; TRUNCATE t");
    const run = await running;
    expect(run.outage).toBeUndefined();
    expect(run.result("sql")).toMatchObject({ status: "error", cause: "transient", locked: true });
    expect(run.result("sql").message).toContain("give way");
  });

  it("is measured afterwards by a run that has no later", async () => {
    const site = await warehouseWith(TABLE);
    const running = site.check(SLOW);
    await until(async () => (await sleeping(site)).length > 0);
    await site.query("TRUNCATE t");
    expect((await running).result("sql").status).toBe("pass");
  });

  it("goes on while sessions only wait for each other", async () => {
    const site = await warehouseWith(`${TABLE} CREATE TABLE gate ()`);
    await hold(site);
    (await sessionOn(site)).query("SELECT FROM gate").catch(() => undefined);
    const run = await site.check(
      asking("SELECT count(*) FROM t WHERE pg_sleep(1.5 * a) IS NULL"),
      deferring(site),
    );
    expect(run.result("sql").status).toBe("pass");
  });
});

it("keeps the plans of its catalog queries, except behind a pooler", async () => {
  const direct = await warehouseWith(TABLE);
  const contract = asking("SELECT count(*) FROM pg_prepared_statements");
  const kept = async ({ check }: Pick<typeof direct, "check">) => (await check(contract)).result("sql").value;
  expect(await kept(direct)).toBe(2);
  expect(await kept(warehouseOn(databaseAt(await pooled(direct.url))))).toBe(0);
});

describe("a locked table", () => {
  it("puts off only the checks that read it, with one query each", async () => {
    const site = await warehouseWith(`${TABLE} CREATE TABLE gate ()`);
    await hold(site);
    const run = await site.check(asking("SELECT count(*) FROM gate"), deferring(site));
    expect([run.outage, run.queries, run.result("nullValues").status]).toEqual([undefined, 2, "pass"]);
    expect(run.result("sql")).toMatchObject({ status: "error", cause: "transient", locked: true });
  });

  it("is an error, and no outage, once a run that has no later has waited for the timeout", async () => {
    const site = await warehouseWith(TABLE, { timeout: 2 });
    await hold(site, "t");
    const run = await site.check(REQUIRED, { reuseIfUnchanged: "likely" });
    expect(run.outage).toBeUndefined();
    expect(run.result("nullValues").message).toMatch(/has locked a table .* kept trying for 2s/);
  });

  it.each(["repeatable read", "serializable"])(
    "shows its reloaded rows under a default of %s",
    async (level) => {
      const site = await warehouseWith(TABLE);
      const name = new URL(site.url).pathname.slice(1);
      await site.query(`ALTER DATABASE ${name} SET default_transaction_isolation = '${level}'`);
      const loader = await sessionOn(site);
      await loader.query("BEGIN; TRUNCATE t; INSERT INTO t VALUES (NULL)");
      const running = site.check(REQUIRED);
      await until(() => hanging(site));
      await loader.query("COMMIT");
      expect((await running).result("nullValues")).toMatchObject({ status: "fail", value: 1 });
    },
  );
});

it("has the server free the locks of a client that is frozen, reads nothing more, or is gone", async () => {
  const site = await warehouseWith(TABLE);
  const begin = beginSql({ url: site.url, name: "wh", timeout: 600, concurrency: 1, baseDir: "." });
  const [idle, full, gone] = await Promise.all([sessionOn(site), sessionOn(site), sessionOn(site)]);
  for (const client of [idle, full, gone]) await client.query(`${begin}; SELECT FROM t`);
  full.connection.stream.pause();
  full.query("SELECT repeat('x', 1000) FROM generate_series(1, 100000)").catch(() => undefined);
  // Version 13 does not notice that a client is gone, and only the timeout stops its query.
  if ((await majorVersionOf(site)) < 14) await gone.query("SET LOCAL statement_timeout = '10s'");
  gone.query("SELECT pg_sleep(600)").catch(() => undefined);
  await until(async () => (await backendsIn(site, "wait_event IN ('ClientWrite', 'PgSleep')")).length === 2);
  gone.connection.stream.destroy();
  await site.query("SET lock_timeout = '40s'; TRUNCATE t");
  expect(await site.query("SELECT FROM t")).toEqual([]);
  full.connection.stream.destroy();
});

it("gives the same results under a database's unusual defaults", async () => {
  const site = await warehouseWith(
    "CREATE TABLE t AS SELECT 'x'::text AS a, '\\x41'::bytea AS b, interval '1 day' AS c",
  );
  const name = new URL(site.url).pathname.slice(1);
  const defaults = [
    "quote_all_identifiers = on",
    "bytea_output = escape",
    "IntervalStyle = iso_8601",
    "array_nulls = off",
  ];
  for (const setting of defaults) await site.query(`ALTER DATABASE ${name} SET ${setting}`);
  const session = await site.warehouse.open({ contract: "c", server: { name: "wh" } });
  expect(await session.describe({ name: "t" })).toMatchObject({
    columns: [{ type: { kind: "text", name: "text" } }, {}, {}],
  });
  expect((await session.query("SELECT b, c, ('{NULL}'::text[])[1] FROM t")).rows).toEqual([
    ["\\x41", "1 day", null],
  ]);
});

it("says to refresh a materialized view that is not populated", async () => {
  const { check } = await warehouseWith(`${TABLE} CREATE MATERIALIZED VIEW mv AS SELECT 1 WITH NO DATA`);
  expect((await check(asking("SELECT count(*) FROM mv"))).result("sql")).toMatchObject({
    status: "error",
    message: expect.stringContaining("REFRESH MATERIALIZED VIEW"),
  });
});

describe("a failure that looks like an outage", () => {
  const raising = (code: string) =>
    `CREATE FUNCTION f() RETURNS int LANGUAGE plpgsql AS $$BEGIN RAISE 'secret' USING ERRCODE = '${code}'; END$$`;
  const FOREIGN = `CREATE EXTENSION postgres_fdw;
    CREATE SERVER s FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '127.0.0.1', port 'PORT');
    CREATE USER MAPPING FOR postgres SERVER s; CREATE FOREIGN TABLE remote (v int) SERVER s`;

  it.each([
    ["a foreign table", FOREIGN, "SELECT count(*) FROM remote"],
    [
      "dblink",
      "CREATE EXTENSION dblink",
      "SELECT v FROM dblink('host=127.0.0.1 port=PORT', 'SELECT 0') AS r (v int)",
    ],
    ...["08006", "28P01", "57P01", "53300"].map((code) => [`SQLSTATE ${code}`, raising(code), "SELECT f()"]),
    ["a query that ends its backend", "", "SELECT pg_terminate_backend(pg_backend_pid()) FROM pg_sleep(0)"],
  ])("is one check's error: %s", async (_, setup, sql) => {
    const port = String(await freePort());
    const { check } = await warehouseWith(TABLE + setup.replace("PORT", port));
    const run = await check(asking(sql.replace("PORT", port)));
    expect([run.outage, run.result("sql").status, run.result("nullValues").status]).toEqual([
      undefined,
      "error",
      "pass",
    ]);
    expect(run.result("sql").message).not.toContain("secret");
  });
});
