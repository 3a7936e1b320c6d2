import type { Engine } from "../engine.ts";
import { databricksDdl } from "./ddl.ts";
import { databricksDialect, javaRegex } from "./dialect.ts";
import { type DatabricksSettings, databricksSettings, DEFAULT_SCHEMA, settingsOfUrl } from "./settings.ts";

export const databricks: Engine<"databricks", DatabricksSettings> = {
  name: "databricks",
  title: "Databricks",
  serverTypes: ["databricks"],
  defaultSchema: DEFAULT_SCHEMA,
  noByteBudget: "since Databricks bills by time and gives no estimate",
  billsQueries: true,
  keepsLastChange: true,
  dialect: databricksDialect,
  regexFlavor: javaRegex,
  ddl: databricksDdl,
  impliedSize: () => ({ precision: 10, scale: 0 }),
  url: {
    pattern: /^databricks:\/\//i,
    example: "databricks://token:TOKEN@host?http_path=/sql/1.0/warehouses/ID",
    settings: settingsOfUrl,
    database: (url) => settingsOfUrl(url).catalog,
  },
  dbt: {
    adapter: "databricks",
    serverEntry: ({ database, schema }) => ({ type: "databricks", catalog: database, schema }),
  },
  settings: databricksSettings,
  load: async (settings) => (await import("./warehouse.ts")).databricksWarehouse(settings),
};
