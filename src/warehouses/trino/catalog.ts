import type { Server } from "../../contract/model.ts";
import type { MissingTable, Table } from "../adapter.ts";
import { MissingTableError, WarehouseError } from "../errors.ts";
import type { RunSql, Settings, StatementResult } from "./client.ts";
import { quoteName } from "./quote.ts";
import { parseType } from "./types.ts";

/** In lower case, as Trino has all its names. */
export interface SchemaPath {
  readonly catalog: string;
  readonly schema: string;
}

export interface TablePath extends SchemaPath {
  readonly name: string;
}

/** Where a server's bare names are, as far as the contract or the settings say. */
export function placeOf(server: Server, settings: Settings): Partial<SchemaPath> {
  return {
    catalog: (server.database ?? settings.catalog)?.toLowerCase(),
    schema: (server.schema ?? settings.schema)?.toLowerCase(),
  };
}

export function schemaPathOf(server: Server, settings: Settings): SchemaPath {
  const { catalog, schema } = placeOf(server, settings);
  if (catalog !== undefined && schema !== undefined) return { catalog, schema };
  const key = catalog === undefined ? "catalog" : "schema";
  throw new WarehouseError(
    "query",
    `Trino needs a ${key}. Name it in the contract's server, or in warehouses.${settings.name}.${key}.`,
  );
}

/** A table's quoted name, or that of one of its metadata tables, such as `$history`. */
export function tableSql({ catalog, schema, name }: TablePath, suffix: string = ""): string {
  return quoteName(catalog, schema, name + suffix);
}

/** A query gives its types with their fields' names in quotes, which the catalog's own tables don't. */
async function readColumns(run: RunSql, sql: string): Promise<StatementResult["columns"]> {
  const select = async (list: string): Promise<StatementResult["columns"]> =>
    (await run(`SELECT ${list} FROM ${sql} LIMIT 0`)).columns;
  try {
    return await select("*");
  } catch (error) {
    if (!(error instanceof WarehouseError) || error.kind !== "permission") throw error;
    // A user who may read only some of the columns is shown those.
    const { rows } = await run(`SHOW COLUMNS FROM ${sql}`).catch(() => Promise.reject(error));
    if (rows.length === 0) throw error;
    return select(rows.map(([name]) => quoteName(name ?? "")).join(", "));
  }
}

export async function describeTable(run: RunSql, path: TablePath): Promise<Table | MissingTable> {
  const sql = tableSql(path);
  try {
    const columns = (await readColumns(run, sql)).map(({ name, type }) => ({ name, type: parseType(type) }));
    return { name: path.name, schema: path.schema, sql, columns };
  } catch (error) {
    if (error instanceof MissingTableError) return { missing: `${error.message}.` };
    throw error;
  }
}
