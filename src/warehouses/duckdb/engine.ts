import type { Engine } from "../engine.ts";
import { RE2 } from "../pattern/flavors.ts";
import { duckdbDdl } from "./ddl.ts";
import { duckdbDialect } from "./dialect.ts";
import { type DuckdbSettings, duckdbSettings } from "./settings.ts";

export const duckdb: Engine<"duckdb", DuckdbSettings> = {
  name: "duckdb",
  title: "DuckDB",
  serverTypes: ["duckdb", "local"],
  billsQueries: false,
  // Of files, and not of the tables in a database.
  keepsLastChange: true,
  dialect: duckdbDialect,
  regexFlavor: RE2,
  ddl: duckdbDdl,
  defaultSchema: "main",
  noByteBudget: "which DuckDB does not count",
  url: {
    pattern: /^duckdb:./,
    example: "duckdb:PATH",
    settings: (url) => ({ path: url.replace(/^duckdb:(\/\/)?/, "") }),
  },
  dbt: {
    adapter: "duckdb",
    serverEntry: (model) => ({ type: "duckdb", ...model }),
  },
  settings: duckdbSettings,
  load: async (settings) => (await import("./warehouse.ts")).duckdbWarehouse(settings),
};
