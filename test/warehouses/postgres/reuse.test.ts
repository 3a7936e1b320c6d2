import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import type { CheckState } from "../../../src/checks/result.ts";
import { own, tableOf } from "../../support/contract.ts";
import { connectLoader, interrupted, LAYOUTS, playInterleavings } from "../../support/interleavings.ts";
import { lagging, warehouseOn } from "../../support/postgres-warehouse.ts";
import { databaseAt, type PostgresServer, skipWithoutIcu, startPostgres } from "../../support/postgres.ts";
import { findBinDir } from "../../support/postgres-server.ts";
import { SERVER_USER } from "../../support/server-process.ts";
import { monitorOf } from "../../support/shortcuts.ts";
import { until } from "../../support/until.ts";

const SERVER = { name: "wh" };
const TABLE = "CREATE TABLE t (id int, n int); INSERT INTO t VALUES (1, 1), (2, 2)";
const REQUIRED = tableOf(["name: n, required: true"]);
const PADDING = "INSERT INTO t SELECT key, 1 FROM generate_series(10, 30000) AS key";
const COMMIT_ELSEWHERE = "SELECT pg_current_xact_id()";

// Nothing else commits on this server, so the tests decide when the watermark moves.
let server: PostgresServer;
beforeAll(async () => {
  server = await startPostgres({ settings: { autovacuum: "off", max_prepared_transactions: 2 } });
  return () => server.stop();
});

async function monitored(sql = TABLE, contract = REQUIRED) {
  const database = warehouseOn(await server.newDatabase());
  const loader = await connectLoader(database);
  onTestFinished(() => loader.end());
  await loader.query(sql);
  const hooks = { between: async (_sql: string): Promise<unknown> => undefined };
  const warehouse = interrupted(database.warehouse, (text) => hooks.between(text));
  const monitor = monitorOf({ warehouse, server: SERVER });
  /** The check of NULLs, as "status method queries". */
  const run = async () => {
    const { results, queries } = await monitor(contract);
    const { status, method } = results.find(({ metric }) => metric === "nullValues")!;
    return `${status} ${method} ${queries}`;
  };
  /** By the metric of each check that counts rows, "value method". */
  const found = async (hours = 0) => {
    const { results, queries } = await monitor(contract, hours);
    const counted = results.filter(({ method }) => method !== "catalog");
    return {
      queries,
      ...Object.fromEntries(counted.map((each) => [each.metric, `${each.value} ${each.method}`])),
    };
  };
  return { ...database, loader, hooks, monitor, run, found };
}

it("reads no row while nothing is committed, and scans once for all checks when something else was", async () => {
  const { run, loader } = await monitored(
    TABLE,
    tableOf(["name: n, required: true", "name: id, unique: true"]),
  );
  expect([await run(), await run()]).toEqual(["pass scan 2", "pass reused 0"]);
  await loader.query("VACUUM FREEZE t");
  await loader.query("BEGIN; UPDATE t SET n = NULL; ROLLBACK; SELECT FROM t FOR UPDATE");
  expect([await run(), await run()]).toEqual(["pass reused 1", "pass reused 0"]);
});

it("does not look for proof where the counters show a change", async () => {
  const { run, loader, query } = await monitored();
  await run();
  await query("UPDATE t SET n = NULL");
  await until(
    async () => (await loader.query("SELECT FROM pg_stat_user_tables WHERE n_tup_upd > 0")).rowCount,
  );
  expect(await run()).toBe("fail scan 1");
});

it("sees the commit of a session that goes on to sit in a transaction", async () => {
  const { run, loader } = await monitored();
  await run();
  await loader.query("SET track_counts = on; BEGIN; UPDATE t SET n = NULL WHERE id = 1; COMMIT; BEGIN");
  expect(await run()).toBe("fail scan 2");
});

it.each([
  ["a transaction", "BEGIN; UPDATE t SET n = NULL", "COMMIT"],
  ["a subtransaction", "BEGIN; SAVEPOINT s; UPDATE t SET n = NULL; RELEASE s", "COMMIT"],
  ["a prepared transaction", "BEGIN; UPDATE t SET n = NULL; PREPARE TRANSACTION 'p'", "COMMIT PREPARED 'p'"],
])("reuses while %s is open, and sees its commit", async (_, begin, commit) => {
  const { run, loader, query } = await monitored();
  await loader.query(begin);
  await query(COMMIT_ELSEWHERE);
  await run();
  await query(COMMIT_ELSEWHERE);
  expect(await run()).toBe("pass reused 1");
  await loader.query(commit);
  expect(await run()).toBe("fail scan 2");
});

it("does not keep a measurement of a row that came just before it and went just after", async () => {
  const { run, loader, hooks } = await monitored();
  const steps = ["INSERT INTO t VALUES (3, NULL)", "DELETE FROM t WHERE id = 3"];
  hooks.between = async () => steps.length > 0 && loader.query(steps.shift()!);
  expect([await run(), await run()]).toEqual(["fail scan 1", "pass scan 2"]);
});

describe("measures only what was written", () => {
  const KEYED = tableOf(
    ["name: id, unique: true", "name: n, required: true, relationships: [{ to: p.id }]"],
    {
      root: "- { name: p, properties: [{ name: id }] }",
    },
  );
  const TARGET = "CREATE TABLE p AS SELECT generate_series(1, 2) AS id";
  const PARTITIONED = `CREATE TABLE t (id int, n int) PARTITION BY LIST (id); CREATE TABLE one PARTITION OF t FOR VALUES IN (1);
    CREATE TABLE two PARTITION OF t FOR VALUES IN (2); CREATE TABLE three AS SELECT 3 AS id, NULL::int AS n FROM generate_series(1, 2);
    INSERT INTO t VALUES (1, NULL), (2, 2)`;

  it("in one statement for all checks, with new keys compared with the whole table", async () => {
    const { found, loader } = await monitored(`${TABLE}; ${TARGET}`, KEYED);
    await found();
    await loader.query("INSERT INTO t VALUES (1, NULL), (3, 1), (3, 7), (NULL, 1), (NULL, 1)");
    expect(await found()).toEqual({
      queries: 1,
      duplicateValues: "2 incremental",
      nullValues: "1 incremental",
      foreignKey: "1 incremental",
    });
    await loader.query("INSERT INTO t VALUES (3, 7)");
    expect(await found()).toEqual({
      queries: 1,
      duplicateValues: "3 incremental",
      nullValues: "1 incremental",
      foreignKey: "2 incremental",
    });
  });

  it("unless a foreign key's target has lost rows, or gained some that an orphan may match", async () => {
    const { found, loader } = await monitored(`${TABLE}; ${TARGET}`, KEYED);
    const after = async (sql: string) => (await loader.query(sql), (await found()).foreignKey);
    await found();
    expect(await after("INSERT INTO p VALUES (3); INSERT INTO t VALUES (3, 3), (4, 4)")).toBe(
      "1 incremental",
    );
    expect(await after("INSERT INTO p VALUES (4)")).toBe("0 scan");
    expect(await after("DELETE FROM p WHERE id = 1")).toBe("1 scan");
  });

  it("also by a transaction that was open during the last run", async () => {
    const { found, loader, query } = await monitored();
    await loader.query("BEGIN; INSERT INTO t VALUES (3, NULL)");
    await query("INSERT INTO t VALUES (4, NULL)");
    expect((await found()).nullValues).toBe("1 scan");
    await query("INSERT INTO t VALUES (5, NULL)");
    expect((await found()).nullValues).toBe("2 incremental");
    await loader.query("COMMIT");
    expect((await found()).nullValues).toBe("3 incremental");
  });

  it("unless a subtransaction's row takes the place of a deleted one", async () => {
    const { found, loader, query } = await monitored();
    await loader.query("BEGIN; SAVEPOINT s; INSERT INTO t VALUES (3, NULL); RELEASE s");
    await query(COMMIT_ELSEWHERE);
    await found();
    await loader.query("DELETE FROM t WHERE id = 1; COMMIT");
    expect((await found()).nullValues).toBe("1 scan");
  });

  it("also into the space that a vacuum freed, and after the row was frozen", async () => {
    const { found, loader } = await monitored(`${TABLE}; DELETE FROM t WHERE id = 1`);
    await found();
    for (const sql of ["VACUUM t", "INSERT INTO t VALUES (1, NULL)", "VACUUM FREEZE t"])
      await loader.query(sql);
    expect((await found()).nullValues).toBe("1 incremental");
  });

  it.each([
    ["an update", "UPDATE t SET n = 1 WHERE id = 1", "0 incremental", "0 scan"],
    ["a reload", "TRUNCATE two; INSERT INTO t VALUES (2, NULL), (2, 1)", "2 incremental", "1 scan"],
    ["a detached partition", "ALTER TABLE t DETACH PARTITION one", "0 incremental", "0 scan"],
    [
      "an attached partition",
      "ALTER TABLE t ATTACH PARTITION three FOR VALUES IN (3)",
      "3 incremental",
      "1 incremental",
    ],
  ])("and keeps the other partitions' values after %s", async (_, sql, nullValues, duplicateValues) => {
    const { found, loader } = await monitored(`${PARTITIONED}; ${TARGET}`, KEYED);
    await found();
    await loader.query(sql);
    expect(await found()).toMatchObject({ nullValues, duplicateValues });
  });

  it("also after more transactions than it lists, before the run or during it", async () => {
    const { found, loader, hooks } = await monitored(`${TABLE}; ${PADDING}`);
    const load = (transactions: number) =>
      loader.query(`DO $$BEGIN FOR i IN 1..${transactions} LOOP PERFORM pg_current_xact_id(); COMMIT; END LOOP;
        INSERT INTO t VALUES (3, NULL); END$$`);
    await loader.query("SET synchronous_commit = off");
    await found();
    await load(10_001);
    expect((await found()).nullValues).toBe("1 incremental");
    await load(1);
    hooks.between = () => ((hooks.between = async () => undefined), load(200));
    expect((await found()).nullValues).toBe("3 incremental");
  });

  it("but all of the table once a day", async () => {
    const { found, loader } = await monitored();
    const methods: unknown[] = [];
    for (const hours of [0, 12, 23, 24, 25]) {
      await loader.query("INSERT INTO t VALUES (3, NULL)");
      methods.push((await found(hours)).nullValues);
    }
    expect(methods).toEqual(["1 scan", "2 incremental", "3 incremental", "4 scan", "5 incremental"]);
  });

  it("and stores no partition's newest value of a classified column", async () => {
    const contract = tableOf(["name: born, classification: restricted"], {
      root: "slaProperties: [{ property: latency, value: 1, unit: d, element: t.born }]",
    });
    const { monitor, loader } = await monitored(
      `${PARTITIONED}; ALTER TABLE t ADD born date; UPDATE t SET born = date '1980-01-01' + id`,
    );
    expect(JSON.stringify((await monitor(contract)).results)).not.toContain("1980-01-02");
    await loader.query("INSERT INTO t VALUES (1, 1, '1980-01-02')");
    const run = await monitor(contract);
    expect(run.methods.freshness).toBe("incremental");
    expect(JSON.stringify(run.results)).not.toContain("1980-01-02");
  });
});

describe("measures again after", () => {
  const TYPES = `CREATE TYPE mood AS ENUM ('ok'); CREATE TYPE pair AS (a int, m mood); CREATE DOMAIN pairs AS pair[];
    CREATE TYPE nest AS (pairs pairs); CREATE TYPE level AS ENUM ('low'); CREATE TYPE levels AS RANGE (subtype = level);
    CREATE COLLATION mine FROM "C"; CREATE TYPE unused AS ENUM ('a');
    CREATE TABLE t (n int, nests nest[], levels levels, s text COLLATE mine) PARTITION BY LIST (n);
    CREATE TABLE one PARTITION OF t FOR VALUES IN (1); CREATE TABLE two (LIKE t)`;
  it.each([
    ["a renamed attribute deep in a type", "ALTER TYPE pair RENAME ATTRIBUTE a TO b"],
    ["a dropped attribute", "ALTER TYPE pair DROP ATTRIBUTE a"],
    ["a renamed label deep in a type", "ALTER TYPE mood RENAME VALUE 'ok' TO 'fine'"],
    ["a renamed label of a range's subtype", "ALTER TYPE level RENAME VALUE 'low' TO 'high'"],
    ["another collation", `ALTER TABLE t ALTER s TYPE text COLLATE "POSIX"`],
    ["a change that was undone", "ALTER TABLE t RENAME n TO x; ALTER TABLE t RENAME x TO n"],
  ])("%s", async (_, sql) => {
    const { run, loader } = await monitored(TYPES);
    await run();
    await loader.query("ALTER TYPE unused ADD VALUE 'b'");
    expect(await run()).toBe("pass reused 1");
    await loader.query(sql);
    expect(await run()).toBe("pass scan 1");
  });

  it("a backend's crash, which empties an unlogged table and commits nothing", async () => {
    const { run, loader, query } = await monitored("CREATE UNLOGGED TABLE t AS SELECT NULL::int AS n");
    expect(await run()).toBe("fail scan 1");
    const [{ pid }] = (await loader.query("SELECT pg_backend_pid() AS pid")).rows;
    process.kill(pid, "SIGKILL");
    await until(async () => (await query("TABLE t")).length === 0);
    expect(await run()).toMatch(/^pass scan/);
  });
});

describe("on a large table", () => {
  const ANY_CASE =
    "CREATE COLLATION anycase (provider = icu, locale = 'und-u-ks-level2', deterministic = false)";
  const LARGE = `CREATE TABLE t AS SELECT n, timestamptz '2030-01-10Z' - n * interval '1h' AS at FROM generate_series(1, 30000) n;
    CREATE INDEX ON t (at); ANALYZE t`;

  it("proves a whole scan's result", async () => {
    const { run, query } = await monitored(LARGE);
    await run();
    await query(COMMIT_ELSEWHERE);
    expect(await run()).toBe("pass reused 1");
  });

  it("scans after a load of more than a quarter of it", async () => {
    const { run, query } = await monitored(LARGE);
    await run();
    await query("INSERT INTO t SELECT * FROM t LIMIT 1000");
    expect(await run()).toBe("pass incremental 1");
    await query("INSERT INTO t SELECT * FROM t");
    expect(await run()).toBe("pass scan 1");
  });

  it.for([
    ["text", "'key ' || n"],
    ["varchar(40) COLLATE anycase", "CASE WHEN load = 0 THEN 'key ' ELSE 'KEY ' END || n"],
    ["smallint", "n"],
    ["uuid", "md5(n::text)::uuid"],
    ["numeric", "round(n, load)"],
    ["jsonb", "to_jsonb(n)"],
    ["char(12)", "n || repeat(' ', load)"],
    ["float8", "(n - 30000)::float8 * CASE WHEN load = 1 AND n = 30000 THEN -1 ELSE 1 END"],
  ])("finds each new key of %s that repeats another", async ([type, key], { skip }) => {
    const collation = type.includes("anycase") ? ANY_CASE : "";
    await skipWithoutIcu({ skip }, collation);
    const insert = (load: number, from: number, to: number) =>
      `INSERT INTO t SELECT ${key}, n % 7 FROM generate_series(${from}, ${to}) AS n, (VALUES (${load})) AS loads (load)`;
    const { monitor, loader } = await monitored(
      `${collation}; CREATE TABLE t (id ${type}, n int); ${insert(0, 1, 30_000)}`,
    );
    const contract = tableOf(["name: id, unique: true", "name: n"], {
      object: "quality: [{ metric: duplicateValues, arguments: { properties: [id, n] }, mustBe: 0 }]",
    });
    await monitor(contract);
    await loader.query(`${insert(1, 29_001, 31_000)}; INSERT INTO t VALUES (NULL, 1), (NULL, 1)`);
    const keys = (await monitor(contract)).results.filter(({ metric }) => metric === "duplicateValues");
    expect(keys.map(({ value, method }) => `${value} ${method}`)).toEqual(Array(2).fill("1000 incremental"));
  });

  it("measures an indexed window again, and never scans for proof", async () => {
    const object = own("window: { column: at, last: 1d }");
    const { run, query, hooks } = await monitored(
      LARGE,
      tableOf(["name: n, required: true", "name: at"], { object }),
    );
    hooks.between = async (sql) => expect(sql).not.toContain("xmin");
    await run();
    expect(await run()).toBe("pass reused 0");
    await query(COMMIT_ELSEWHERE);
    expect(await run()).toBe("pass scan 1");
  });
});

it("finds new rows on a server whose transaction ids have wrapped", async () => {
  const aged = await startPostgres();
  onTestFinished(() => aged.stop());
  const [{ data_directory: data }] = await aged.query("SHOW data_directory");
  await aged.stop();
  execFileSync(join(await findBinDir(), "pg_resetwal"), ["--epoch=3", data], { ...SERVER_USER, cwd: data });
  await aged.start();
  const monitor = monitorOf({ warehouse: warehouseOn(aged).warehouse, server: SERVER });
  for (const table of [TABLE, `DROP TABLE t; ${TABLE}; ${PADDING}`]) {
    await aged.query(table);
    await monitor(REQUIRED);
    await aged.query("INSERT INTO t VALUES (3, NULL)");
    expect((await monitor(REQUIRED)).results).toContainEqual(
      expect.objectContaining({ value: 1, method: "incremental" }),
    );
  }
});

it("measures with a grant on some columns, which gives no fingerprint", async () => {
  const { url, query } = await monitored(
    `${TABLE}; CREATE ROLE narrow LOGIN; GRANT SELECT (n) ON t TO narrow`,
  );
  const { warehouse } = warehouseOn(databaseAt(url.replace("postgres@", "narrow@")));
  const monitor = monitorOf({ warehouse, server: SERVER });
  const method = async () => (await monitor(REQUIRED)).methods.nullValues;
  expect([await method(), await method()]).toEqual(["scan", "reused"]);
  await query(COMMIT_ELSEWHERE);
  expect(await method()).toBe("scan");
});

it("does not trust a result that was cached by the counters alone", async () => {
  const { check, warehouse, loader } = await monitored();
  const first = await check(REQUIRED, { warehouse: lagging(warehouse), checkStates: new Map() });
  const checkStates = new Map<string, CheckState>(
    first.results.map((each) => [each.check, each.state ?? {}]),
  );
  expect(first.result("nullValues").state?.reusable).toMatchObject({ status: "pass" });
  await loader.query("UPDATE t SET n = NULL");
  const run = await check(REQUIRED, { checkStates, reuseIfUnchanged: "likely" });
  expect(run.result("nullValues")).toMatchObject({ status: "fail", method: "scan" });
});

it.each(Object.entries(LAYOUTS))(
  "finds what plain queries find in a %s table, among busy sessions",
  async (_, layout) => {
    const database = warehouseOn(await server.newDatabase());
    const methods = await playInterleavings(database, layout, { seed: 20_300_110, numRuns: 8 });
    expect(Math.min(methods.reused!, methods.scan!, methods.incremental!)).toBeGreaterThan(30);
    for (const metric of ["nullValues", "rowCount", "duplicateValues", "foreignKey", "freshness"])
      expect(methods[`${metric} incremental`], metric).toBeGreaterThan(5);
  },
);
