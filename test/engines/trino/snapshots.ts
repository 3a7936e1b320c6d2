import { expect, test } from "vitest";
import { checksOf } from "../../../src/checks/derive/checks-of.ts";
import { explain } from "../../../src/checks/run/explain.ts";
import { contractFrom, NOON, own, tableOf, verifyBody } from "../../support/contract.ts";
import { monitorOf } from "../../support/shortcuts.ts";
import { type Format, tableIn, type Trino } from "./fixture.ts";
import { writerOf } from "./writers.ts";

/** What the reuse of results, `onChange` and an SLA with no column each see of a table. */
function observerOf(trino: Trino, format: string, name: string) {
  const [warehouse, server] = [trino.warehouse(), trino.serverIn(format)];
  return async () => {
    const session = await warehouse.open({ contract: "test", server });
    const table = await tableIn(session, name);
    return {
      version: (await session.versionOf!(table))?.token,
      polled: (await warehouse.watcher!.poll([{ server, name }])).tables[0],
      loadedAt: await session.lastChangedAt!(table).catch((error: Error) => error.message),
    };
  };
}

/** Each call is a scheduled run, and gives the method and the count. */
function nullCounterOf(trino: Trino, format: Format, name: string) {
  const monitor = monitorOf(trino.target(format, name));
  return async () => {
    const { method, value } = (await monitor(tableOf(["name: v, required: true"]))).results.at(-1)!;
    return `${method} ${value}`;
  };
}

export function declareSnapshotTests(trino: Trino, format: Format) {
  const name = `trino (${format})`;
  const path = (table: string) => `${format}.${trino.schema}.${table}`;

  test(`${name}: a load and a rollback move the last change, and a compaction does not`, async () => {
    const [table, observe] = [path("loaded"), observerOf(trino, format, "loaded")];
    const writer = writerOf(trino, format, "loaded");
    await trino.admin(`CREATE TABLE ${table} AS SELECT 1 AS v`);
    const [first, start] = [await observe(), Date.now()];
    await writer.append("SELECT 2 AS v");
    const second = await observe();
    expect(second.polled).not.toEqual(first.polled);
    expect(Number(second.loadedAt)).toBeGreaterThanOrEqual(start);
    expect(Number(second.loadedAt)).toBeLessThanOrEqual(Date.now());

    await writer.compact();
    const compacted = await observe();
    expect(compacted).toMatchObject({ polled: second.polled, loadedAt: second.loadedAt });

    await writer.rollBack();
    const restored = await observe();
    expect(restored).toMatchObject({ polled: first.polled, loadedAt: first.loadedAt });

    await trino.admin(`DROP TABLE ${table}`, `CREATE TABLE ${table} (v INTEGER)`);
    const emptied = await observe();
    expect(emptied.loadedAt).toMatch(/shows no load/);
    expect(new Set([first, second, compacted, restored, emptied].map(({ version }) => version)).size).toBe(5);
  });

  test(`${name}: a commit of no rows doesn't make a table look fresh`, async () => {
    await trino.admin(
      `CREATE TABLE ${path("idle")} AS SELECT 1 AS v`,
      `CREATE TABLE ${path("unfilled")} (v INTEGER)`,
    );
    const observe = observerOf(trino, format, "idle");
    const { loadedAt } = await observe();
    expect(loadedAt).toBeInstanceOf(Date);
    for (const table of ["idle", "unfilled"]) await writerOf(trino, format, table).appendNothing();
    expect(await observe()).toMatchObject({ loadedAt });
    expect((await observerOf(trino, format, "unfilled")()).loadedAt).toMatch(/shows no load/);
  });

  test(`${name}: results are reused until the table changes`, async () => {
    await trino.admin(`CREATE TABLE ${path("reused")} AS SELECT 1 AS v`);
    const countNulls = nullCounterOf(trino, format, "reused");
    expect([await countNulls(), await countNulls()]).toEqual(["scan 0", "reused 0"]);
    await writerOf(trino, format, "reused").append("SELECT CAST(NULL AS INTEGER) AS v");
    expect(await countNulls()).toBe("scan 1");
  });

  test(`${name}: a size that the format doesn't keep is not compared`, async () => {
    await trino.admin(
      `CREATE TABLE ${path("sized")} (a VARCHAR(12), b TIMESTAMP(3) WITH TIME ZONE, c DECIMAL(9, 2))`,
    );
    const types = [
      "a, physicalType: varchar(12)",
      "b, physicalType: timestamptz(0)",
      'c, physicalType: "decimal(9, 3)"',
    ];
    const { results } = await verifyBody(
      tableOf(types.map((each) => `name: ${each}`)),
      trino.target(format, "sized"),
    );
    expect(results.filter(({ status }) => status !== "pass").map(({ check }) => check)).toEqual(["t.c.type"]);
  });

  test(`${name}: an SLA with no column goes by the last load`, async () => {
    await trino.admin(`CREATE TABLE ${path("timed")} AS SELECT 1 AS v`);
    const body = tableOf(["name: v"], { root: "slaProperties: [{ property: latency, value: 2, unit: h }]" });
    const after = async (hours: number) => {
      const now = new Date(Date.now() + hours * 3_600_000);
      const { results, queries } = await verifyBody(body, { ...trino.target(format, "timed"), now });
      return [results.at(-1)!.status, queries];
    };
    expect([await after(1), await after(3)]).toEqual([
      ["pass", 0],
      ["fail", 0],
    ]);
  });

  test(`${name}: a window prunes partitions, by the estimate and by what is read`, async () => {
    const [partitioning, window] =
      format === "iceberg"
        ? ["partitioning = ARRAY['day(at)']", "column: at, last: 1d"]
        : ["partitioned_by = ARRAY['day']", "column: at, last: 1d, partitionColumn: day"];
    await trino.admin(`CREATE TABLE ${path("events")} WITH (${partitioning}) AS
      SELECT random() AS v, at, CAST(at AS DATE) AS day FROM (
        SELECT TIMESTAMP '2030-01-10 09:00:00.000 UTC' - MOD(n, 8) * INTERVAL '3' DAY AS at FROM UNNEST(sequence(1, 8000)) AS t(n))`);
    const costOf = async (object?: string) => {
      const body = tableOf(["name: v, required: true", "name: at", "name: day"], { object });
      const [contract, target] = [contractFrom(body), trino.target(format, "events")];
      const checks = checksOf(contract).filter(({ property }) => property?.[0]?.name === "v");
      const request = { contract, checks, now: NOON, samples: "none", ...target } as const;
      const { queries } = await explain(request);
      return { ...queries[0]!.estimate, read: (await verifyBody(body, request)).bytesScanned! };
    };
    const [whole, windowed] = [await costOf(), await costOf(own(`window: { ${window} }`))];
    expect([whole.rows, windowed.rows]).toEqual([8000, 1000]);
    expect(windowed.bytes).toBeLessThan(whole.bytes! / 2);
    expect(windowed.read).toBeLessThan(whole.read / 4);
  });
}

export function declareOtherHistoryTests(trino: Trino) {
  test("trino (iceberg): a column that is dropped and added again is measured again", async () => {
    await trino.admin("CREATE TABLE altered AS SELECT 1 AS id, 1 AS v");
    const countNulls = nullCounterOf(trino, "iceberg", "altered");
    expect(await countNulls()).toBe("scan 0");
    await trino.admin("ALTER TABLE altered DROP COLUMN v", "ALTER TABLE altered ADD COLUMN v INTEGER");
    expect(await countNulls()).toBe("scan 1");
  });

  test("trino (iceberg): freshness on a partition's time reads only the recent partitions", async () => {
    await trino.admin(`CREATE TABLE monthly WITH (partitioning = ARRAY['month(at)']) AS
      SELECT TIMESTAMP '2030-01-10 11:00:00 UTC' - n * INTERVAL '1' MONTH AS at FROM UNNEST(sequence(0, 3)) AS t(n)`);
    const root = "slaProperties: [{ property: latency, value: 2, unit: h, element: t.at }]";
    const [body, target] = [tableOf(["name: at"], { root }), trino.target("iceberg", "monthly")];
    const contract = contractFrom(body);
    const { queries } = await explain({
      contract,
      checks: checksOf(contract),
      now: NOON,
      samples: "none",
      ...target,
    });
    expect(queries.map(({ estimate }) => estimate?.rows)).toEqual([1]);
    expect((await verifyBody(body, target)).results.at(-1)).toMatchObject({ status: "pass", value: 3600 });
  });

  test.each([
    ["a view", "iceberg", "VIEW", "a_view"],
    ["a materialized view", "iceberg", "MATERIALIZED VIEW", "a_materialized_view"],
    ["a view of Delta", "delta", "VIEW", "a_view"],
    ["a table of another connector", "pg", "TABLE", "a_table"],
  ])("trino: %s has no version and can't be watched", async (_, catalog, kind, name) => {
    await trino.admin(`CREATE ${kind} ${catalog}.${trino.schema}.${name} AS SELECT 1 AS v`);
    expect(await observerOf(trino, catalog, name)()).toEqual({
      version: undefined,
      polled: { unwatchable: expect.stringContaining("only of Iceberg and Delta tables") },
      loadedAt: undefined,
    });
  });

  test("trino: a table that is missing or may not be read doesn't end a poll", async () => {
    await trino.admin("CREATE TABLE closed (v INTEGER)");
    const tables = ["absent", "closed"].map((name) => ({ server: trino.serverIn("iceberg"), name }));
    expect((await trino.warehouse({ user: "restricted" }).watcher!.poll(tables)).tables).toEqual([
      { missing: expect.stringContaining("does not exist") },
      { unwatchable: expect.stringContaining("Access Denied") },
    ]);
  });
}
