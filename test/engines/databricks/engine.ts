import { randomBytes } from "node:crypto";
import { z } from "zod";
import { Api } from "../../../src/warehouses/databricks/api.ts";
import { quoteName } from "../../../src/warehouses/databricks/quote.ts";
import { databricksSettings } from "../../../src/warehouses/databricks/settings.ts";
import { Statement } from "../../../src/warehouses/databricks/statement.ts";
import { databricksWarehouse } from "../../../src/warehouses/databricks/warehouse.ts";
import type { SeedTable, SeedType, SeedValue } from "../../conformance/engine.ts";
import { startWorkspaceOnSpark } from "../../stand-ins/databricks/on-spark.ts";

/** A warehouse's settings as JSON. Without them the tests run on the stand-in. */
export const REAL_SETTINGS = process.env.CONTRACTD_TEST_DATABRICKS;

const SCALARS = {
  text: "STRING",
  bigint: "BIGINT",
  decimal: "DECIMAL(18,4)",
  double: "DOUBLE",
  boolean: "BOOLEAN",
  date: "DATE",
  time: "TIME",
  timestamp: "TIMESTAMP_NTZ",
  instant: "TIMESTAMP",
  json: "VARIANT",
};

/** The type as it is sent, with text for every scalar. */
function sentType(type: SeedType): string {
  if (typeof type === "string") return "STRING";
  if ("array" in type) return `ARRAY<${sentType(type.array)}>`;
  const fields = Object.entries(type.struct).map(([name, each]) => `${quoteName(name)}: ${sentType(each)}`);
  return `STRUCT<${fields.join()}>`;
}

function converted(sql: string, type: SeedType): string {
  if (type === "json") return `PARSE_JSON(${sql})`;
  if (typeof type === "string")
    return `CAST(${sql}${type === "instant" ? " || 'Z'" : ""} AS ${SCALARS[type]})`;
  if ("array" in type) return `TRANSFORM(${sql}, item -> ${converted("item", type.array)})`;
  const fields = Object.entries(type.struct).map(
    ([name, each]) => `${converted(`${sql}.${quoteName(name)}`, each)} AS ${quoteName(name)}`,
  );
  return `IF(${sql} IS NULL, NULL, STRUCT(${fields.join()}))`;
}

/** The rows travel as one JSON text in hex, which is quick to parse and doesn't depend on the escaping under test. */
function selectOf({ columns, rows }: SeedTable): string {
  const types = Object.values(columns);
  const asObject = (row: SeedValue[]) => Object.fromEntries(row.map((value, at) => [`c${at}`, value]));
  const hex = Buffer.from(JSON.stringify(rows.map(asObject))).toString("hex");
  const sent = sentType({ array: { struct: Object.fromEntries(types.map((type, at) => [`c${at}`, type])) } });
  const selects = Object.keys(columns).map(
    (name, at) => `${converted(`c${at}`, types[at]!)} AS ${quoteName(name)}`,
  );
  return `SELECT ${selects.join()} FROM INLINE(FROM_JSON(CAST(X'${hex}' AS STRING), '${sent}'))`;
}

export type Databricks = Awaited<ReturnType<typeof startDatabricks>>;

export async function startDatabricks() {
  const standIn = REAL_SETTINGS ? undefined : await startWorkspaceOnSpark();
  const own = databricksSettings(z).parse(standIn?.workspace.settings ?? JSON.parse(REAL_SETTINGS!));
  const { catalog } = own;
  if (!catalog) throw new Error("CONTRACTD_TEST_DATABRICKS needs a catalog to create a schema in.");
  const settings = { ...own, name: "wh", timeout: 120, concurrency: 1, baseDir: "." };
  const schema = `contractd_${randomBytes(4).toString("hex")}`;
  const api = new Api(settings);
  const write = (sql: string) => new Statement(api, settings, { contract: "conformance" }).run(sql);
  // Without column mapping, Delta refuses punctuation in a column's name.
  const properties = "TBLPROPERTIES ('delta.columnMapping.mode' = 'name')";
  async function createTable(name: string, select: string) {
    await write(
      `CREATE OR REPLACE TABLE ${quoteName(catalog!, schema, name)} ${properties} AS ${select}`,
    ).catch((error) => Promise.reject(new Error(`${error.message} ${error.engineText}`)));
  }
  await write(`CREATE SCHEMA ${quoteName(catalog, schema)}`);
  const warehouse = databricksWarehouse(settings);
  const server = { name: "wh", type: "databricks", schema };
  return {
    warehouse,
    server,
    session: await warehouse.open({ contract: "test", server }),
    settings: own,
    standIn,
    createTable,
    seed: (table: SeedTable) => createTable(table.name, selectOf(table)),
    async stop() {
      await write(`DROP SCHEMA ${quoteName(catalog, schema)} CASCADE`);
      await Promise.all([warehouse.close(), api.close(), standIn?.stop()]);
    },
  };
}
