import { fileURLToPath } from "node:url";
import { escape, escapeId } from "mysql2";
import { parseConfig } from "../../../src/config/load.ts";
import { openWarehouses } from "../../../src/config/open-warehouses.ts";
import { startMariaDb } from "../../support/mariadb.ts";
import type { Engine, SeedTable, SeedType, SeedValue } from "../engine.ts";

const MODULE = fileURLToPath(new URL("../../../examples/mysql/index.js", import.meta.url));

const TYPES = {
  text: "TEXT",
  bigint: "BIGINT",
  decimal: "DECIMAL(18, 4)",
  double: "DOUBLE",
  boolean: "BOOLEAN",
  date: "DATE",
  time: "TIME(6)",
  timestamp: "DATETIME(6)",
  instant: "TIMESTAMP(6) NULL",
  json: "JSON",
};

function valueSql(value: SeedValue, type: SeedType | undefined): string {
  if (value === null) return "NULL";
  if (typeof value !== "string") return escape(JSON.stringify(value));
  return type === "boolean" ? value : escape(value);
}

function seedSql({ name, columns, rows }: SeedTable): string {
  const table = `shop.${escapeId(name, true)}`;
  const types = Object.values(columns);
  const definitions = Object.entries(columns).map(
    ([column, type]) => `${escapeId(column, true)} ${typeof type === "string" ? TYPES[type] : "JSON"}`,
  );
  const tuples = rows.map(
    (row) => `(${row.map((value, index) => valueSql(value, types[index])).join(", ")})`,
  );
  const insert = tuples.length > 0 ? `INSERT INTO ${table} VALUES ${tuples.join(", ")}` : "";
  return `SET time_zone = '+00:00'; CREATE OR REPLACE TABLE ${table} (${definitions.join(", ")}); ${insert}`;
}

/** The example plug-in, loaded as a user's configuration would load it. */
export const engine: Engine = {
  name: "mariadb",
  lacks: ["percentiles", "nested", "timeZones", "nan", "caseSensitiveColumns"],
  async start() {
    const server = await startMariaDb();
    await server.query("CREATE DATABASE shop");
    const mariadb = { type: "plugin", module: MODULE, options: { url: server.url } };
    const warehouses = openWarehouses(
      parseConfig(JSON.stringify({ warehouses: { mariadb } }), "config.json", {}),
    );
    return {
      warehouse: await warehouses.get("mariadb"),
      server: { name: "mariadb", schema: "shop" },
      async seed(table) {
        await server.query(seedSql(table));
      },
      stop: () => warehouses.close().finally(server.stop),
    };
  },
};
