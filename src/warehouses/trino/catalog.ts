import type { Server } from "../../contract/model.ts";
import type { Column, MissingTable, Table } from "../adapter.ts";
import { MissingTableError, WarehouseError } from "../errors.ts";
import type { RunSql, Settings, StatementResult } from "./client.ts";
import { isRefusal } from "../watch-failure.ts";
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

/** A query's types quote the names of fields that need it, and those in the catalog's own tables don't. */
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

/** Iceberg names a partition's field after its column and its transform, as in `placed_at_day`. */
const TIME_TRANSFORMS = ["", "_year", "_month", "_day", "_hour"];

/** Marks the times by which the table is partitioned, so that its recent partitions are searched first. */
async function withPartitions(run: RunSql, path: TablePath, columns: Column[]): Promise<Column[]> {
  const times = columns.filter(({ type }) => ["date", "timestamp", "instant"].includes(type.kind));
  if (times.length === 0) return columns;
  const metadata = await run(`SELECT partition FROM ${tableSql(path, "$partitions")} LIMIT 0`).catch(
    // The table has no partitions, or its connector or the user's grants don't show them.
    (error: unknown) => (isRefusal(error) ? undefined : Promise.reject(error)),
  );
  const fields = parseType(metadata?.columns[0]?.type ?? "").fields?.map(({ name }) => name.toLowerCase());
  return columns.map((column) =>
    times.includes(column) && TIME_TRANSFORMS.some((suffix) => fields?.includes(column.name + suffix))
      ? { ...column, foundBy: "partition" }
      : column,
  );
}

export async function describeTable(run: RunSql, path: TablePath): Promise<Table | MissingTable> {
  const sql = tableSql(path);
  try {
    const columns = (await readColumns(run, sql)).map(({ name, type }) => ({ name, type: parseType(type) }));
    return { name: path.name, schema: path.schema, sql, columns: await withPartitions(run, path, columns) };
  } catch (error) {
    if (error instanceof MissingTableError) return { missing: `${error.message}.` };
    throw error;
  }
}
