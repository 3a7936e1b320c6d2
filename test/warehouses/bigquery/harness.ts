import { afterAll, afterEach, beforeAll } from "vitest";
import type { SessionContext, Table } from "../../../src/warehouses/adapter.ts";
import type { BigquerySettings } from "../../../src/warehouses/bigquery/settings.ts";
import { bigqueryWarehouse } from "../../../src/warehouses/bigquery/warehouse.ts";
import type { CommonSettings } from "../../../src/warehouses/common-settings.ts";
import { createDataset } from "../../stand-ins/bigquery/producer.ts";
import { startBigquery } from "../../stand-ins/bigquery/server.ts";

type Settings = Partial<BigquerySettings & CommonSettings>;

export const server = { name: "bigquery", database: "data-project", schema: "shop" };

/** A stand-in for one test file, with a dataset in a single region and outside the billing project. */
export async function useBigquery() {
  const standIn = await startBigquery();
  // The jobs that set up a file's tables are not those of its first test.
  beforeAll(() => standIn.reset());
  afterEach(() => standIn.reset());
  afterAll(() => standIn.stop());
  const account = { ...standIn.settings, project: server.database, location: "europe-west1" };
  const shop = await createDataset(account, server.schema);

  const warehouse = (settings: Settings = {}) =>
    bigqueryWarehouse({
      ...standIn.settings,
      name: "bigquery",
      timeout: 60,
      concurrency: 1,
      baseDir: "/",
      ...settings,
    });
  const open = (settings?: Settings, context?: Partial<SessionContext>) =>
    warehouse(settings).open({ contract: "orders", server, ...context });

  return {
    standIn,
    shop,
    warehouse,
    open,
    stored: (name: string) => standIn.catalog.table(server.database, server.schema, name),
    query: async (sql: string, settings?: Settings) => (await open(settings)).query(sql),
    describeTable: async (name: string) => (await (await open()).describe({ name })) as Table,
  };
}
