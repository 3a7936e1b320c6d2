import { onTestFinished } from "vitest";
import type { SessionContext, Table } from "../../../src/warehouses/adapter.ts";
import type { Settings } from "../../../src/warehouses/databricks/statement.ts";
import { databricksWarehouse } from "../../../src/warehouses/databricks/warehouse.ts";
import { Workspace } from "../../stand-ins/databricks/workspace.ts";

export const server = { name: "lake", type: "databricks", schema: "shop" };

/** Unity Catalog's columns, each from a text such as `id bigint`. */
export const columnsOf = (...columns: string[]) =>
  columns.map((column) => ({ name: column.split(" ")[0], type_text: column.replace(/^\S+ /, "") }));

/** A workspace without Spark, for one test. It answers each statement with `workspace.execute`. */
export async function connect(changes: Partial<Settings> = {}, context: Partial<SessionContext> = {}) {
  const workspace = await new Workspace().start();
  const common = { name: "lake", timeout: 60, concurrency: 1, baseDir: "." };
  const warehouse = databricksWarehouse({ ...workspace.settings, ...common, ...changes });
  onTestFinished(() => warehouse.close().finally(() => workspace.stop()));
  const session = await warehouse.open({ contract: "orders", server, ...context });
  const table = async (name: string) => (await session.describe({ name })) as Table;
  return { workspace, warehouse, session, table };
}
