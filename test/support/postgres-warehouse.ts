import { onTestFinished } from "vitest";
import type { RunRequest } from "../../src/checks/run/run.ts";
import type { Warehouse } from "../../src/warehouses/adapter.ts";
import { postgresWarehouse } from "../../src/warehouses/postgres/warehouse.ts";
import { verifyBody } from "./contract.ts";
import { type Database, newDatabase } from "./postgres.ts";
import { until } from "./until.ts";

type Settings = Partial<Parameters<typeof postgresWarehouse>[0]>;

/** The adapter on a database, for the length of one test. */
export function warehouseOn(database: Database, settings: Settings = {}) {
  const warehouse = postgresWarehouse({
    url: database.url,
    name: "wh",
    timeout: 60,
    concurrency: 1,
    baseDir: ".",
    ...settings,
  });
  onTestFinished(() => warehouse.close());
  const check = async (body: string, more: Partial<RunRequest> = {}) => {
    const run = await verifyBody(body, { warehouse, server: { name: "wh" }, ...more });
    const result = (metric: string, property?: string) =>
      run.results.find(
        (each) => each.metric === metric && (property === undefined || each.property === property),
      )!;
    return { ...run, result };
  };
  return { ...database, warehouse, check };
}

/** The adapter on a new database that `sql` has filled. */
export async function warehouseWith(sql: string, settings: Settings = {}) {
  const database = await newDatabase();
  await database.query(sql);
  return warehouseOn(database, settings);
}

/** The same database, known by its counters alone, as a plug-in whose versions may lag would know it. */
export function lagging(warehouse: Warehouse): Warehouse {
  return {
    ...warehouse,
    async open(context) {
      const session = await warehouse.open(context);
      const versionOf: typeof session.versionOf = async (table) => {
        const version = await session.versionOf!(table);
        return version && { token: version.token, mayLag: true };
      };
      return { ...session, versionOf };
    },
  };
}

/** Runs statements and waits until PostgreSQL's counters show them, which is by the time that the backend has gone. */
export async function changeCounted(database: Pick<Database, "query">, statements: string) {
  const [{ pid }] = (await database.query(`${statements}; SELECT pg_backend_pid() AS pid`)) as [
    { pid: number },
  ];
  await until(
    async () => (await database.query("SELECT FROM pg_stat_activity WHERE pid = $1", [pid])).length === 0,
  );
  // Before version 15 a collector passes the counters on, in a file that may be half a second old.
  await database.query("SELECT pg_sleep(0.6) WHERE current_setting('server_version_num')::int < 150000");
}
