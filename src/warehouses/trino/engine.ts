import type { Engine } from "../engine.ts";
import { trinoDdl } from "./ddl.ts";
import { trinoDialect } from "./dialect.ts";
import { trinoRegex } from "./regex.ts";
import { type TrinoSettings, trinoSettings } from "./settings.ts";
import { parseTrinoUrl, URL_EXAMPLE } from "./url.ts";

export const trino: Engine<"trino", TrinoSettings> = {
  name: "trino",
  title: "Trino",
  serverTypes: ["trino"],
  billsQueries: false,
  keepsLastChange: true,
  dialect: trinoDialect,
  regexFlavor: trinoRegex,
  ddl: trinoDdl,
  url: {
    pattern: /^trino:\/\//,
    example: URL_EXAMPLE,
    settings: parseTrinoUrl,
    database: (url) => parseTrinoUrl(url).catalog,
  },
  dbt: {
    adapter: "trino",
    serverEntry: ({ database, schema }, unknown) => ({
      type: "trino",
      host: unknown,
      port: 443,
      catalog: database,
      schema,
    }),
  },
  settings: trinoSettings,
  load: async (settings, redact) => (await import("./warehouse.ts")).trinoWarehouse(settings, redact),
};
