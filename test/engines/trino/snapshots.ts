import { expect, test } from "vitest";
import { checksOf } from "../../../src/checks/derive/checks-of.ts";
import { explain } from "../../../src/checks/run/explain.ts";
import { contractFrom, NOON, own, tableOf, verifyBody } from "../../support/contract.ts";
import { monitorOf } from "../../support/shortcuts.ts";
import { type Format, tableIn, type Trino } from "./fixture.ts";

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

export function declareSnapshotTests(trino: Trino, format: Format) {
  const name = `trino (${format})`;
  const path = (table: string) => `${format}.${trino.schema}.${table}`;

  test(`${name}: a load moves the last change, and a compaction does not`, async () => {
    const [table, observe] = [path("loaded"), observerOf(trino, format, "loaded")];
    await trino.admin(`CREATE TABLE ${table} (v INTEGER)`);
    expect((await observe()).loadedAt).toMatch(/shows no load/);

    await trino.admin(`INSERT INTO ${table} VALUES 1`);
    const [first, start] = [await observe(), Date.now()];
    await trino.admin(`INSERT INTO ${table} VALUES 2`);
    const second = await observe();
    expect(second.version).not.toBe(first.version);
    expect(second.polled).not.toEqual(first.polled);
    expect(Number(second.loadedAt)).toBeGreaterThanOrEqual(start);
    expect(Number(second.loadedAt)).toBeLessThanOrEqual(Date.now());

    await trino.admin(`ALTER TABLE ${table} EXECUTE optimize`);
    const compacted = await observe();
    expect(compacted.version).not.toBe(second.version);
    expect(compacted).toMatchObject({ polled: second.polled, loadedAt: second.loadedAt });

    await trino.admin(`DROP TABLE ${table}`, `CREATE TABLE ${table} AS SELECT 1 AS v`);
    const rebuilt = await observe();
    expect([first, second, compacted].map(({ version }) => version)).not.toContain(rebuilt.version);
    expect(Number(rebuilt.loadedAt)).toBeGreaterThan(Number(second.loadedAt));
  });

  test(`${name}: results are reused until the rows or the columns change`, async () => {
    const table = path("reused");
    const mapping = format === "delta" ? "WITH (column_mapping_mode = 'name')" : "";
    await trino.admin(`CREATE TABLE ${table} ${mapping} AS SELECT 1 AS id, 1 AS v`);
    const monitor = monitorOf(trino.target(format, "reused"));
    const nulls = async () => {
      const { method, value } = (await monitor(tableOf(["name: v, required: true"]))).results.at(-1)!;
      return `${method} ${value}`;
    };
    expect([await nulls(), await nulls()]).toEqual(["scan 0", "reused 0"]);
    await trino.admin(`INSERT INTO ${table} VALUES (2, NULL)`);
    expect(await nulls()).toBe("scan 1");
    await trino.admin(`ALTER TABLE ${table} DROP COLUMN v`, `ALTER TABLE ${table} ADD COLUMN v INTEGER`);
    expect(await nulls()).toBe("scan 2");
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
  test("trino (iceberg): a rollback takes the last change back", async () => {
    const observe = observerOf(trino, "iceberg", "undone");
    await trino.admin("CREATE TABLE undone AS SELECT 1 AS v");
    const [before, [[snapshot]]] = [
      await observe(),
      await trino.admin('SELECT snapshot_id FROM "undone$refs"'),
    ];
    await trino.admin(
      "INSERT INTO undone VALUES 2",
      `CALL iceberg.system.rollback_to_snapshot('${trino.schema}', 'undone', ${snapshot})`,
    );
    const after = await observe();
    expect(after).toMatchObject({ polled: before.polled, loadedAt: before.loadedAt });
    expect(after.version).not.toBe(before.version);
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
