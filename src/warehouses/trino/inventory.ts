import type { Inventory } from "../inventory.ts";
import type { SchemaPath } from "./catalog.ts";
import type { RunSql, Settings } from "./client.ts";
import { quoteName, quoteText } from "./quote.ts";

/** Trino has no keys, so a table declares only comments and NOT NULL. */
export function trinoInventory(run: RunSql, { url }: Settings, schemaPath: () => SchemaPath): Inventory {
  const informationSchema = (view: string): string =>
    quoteName(schemaPath().catalog, "information_schema", view);
  return {
    async listTables() {
      const { rows } = await run(
        `SELECT table_name FROM ${informationSchema("tables")} WHERE table_schema = ${quoteText(schemaPath().schema)} ORDER BY 1`,
      );
      return rows.flatMap(([name]) => name ?? []);
    },
    async declarationsOf(table) {
      const [catalog, schema, name] = [schemaPath().catalog, table.schema, table.name].map(quoteText);
      const comments = await run(
        `SELECT comment FROM system.metadata.table_comments WHERE catalog_name = ${catalog} AND schema_name = ${schema} AND table_name = ${name}`,
      );
      const columns = await run(
        `SELECT column_name, is_nullable, comment FROM ${informationSchema("columns")} WHERE table_schema = ${schema} AND table_name = ${name}`,
      );
      return {
        comment: comments.rows[0]?.[0] ?? undefined,
        columns: columns.rows.map(([column, nullable, comment]) => ({
          name: column ?? "",
          comment: comment ?? undefined,
          isRequired: nullable === "NO",
        })),
      };
    },
    async serverEntry() {
      const { hostname, port, protocol } = new URL(url);
      return {
        type: "trino",
        host: hostname,
        port: Number(port || (protocol === "https:" ? 443 : 80)),
        ...schemaPath(),
      };
    },
  };
}
