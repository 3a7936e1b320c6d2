import type { Table } from "../adapter.ts";
import { MissingTableError, WarehouseError } from "../errors.ts";
import { type TablePath, tableSql } from "./catalog.ts";
import type { RunSql } from "./client.ts";
import { readDeltaHistory, readNewestDeltaFile } from "./delta.ts";
import { readIcebergDefinition, readIcebergHistory } from "./iceberg.ts";

/** What a table's own metadata says of its commits. */
export interface History {
  /** It changes with every commit and rollback. Absent where the metadata shows none. */
  readonly version: string | undefined;
  /** The last commit that wrote the present rows. Absent where there was none, or it has expired. */
  readonly lastLoad: { readonly id: string; readonly at: Date } | undefined;
}

export interface TableFormat {
  /** A column that only this format's `$history` has. */
  readonly marker: string;
  readHistory(run: RunSql, path: TablePath, before?: History): Promise<History>;
  /** For a format in which a table's definition can change without a commit. */
  readDefinition?(run: RunSql, table: Table): Promise<string>;
  /** For a format whose history takes a commit of no rows for a load. Nothing where the table has no rows. */
  readNewestFile?(run: RunSql, path: TablePath): Promise<Date | undefined>;
}

export interface TableHistory extends History {
  readonly format: TableFormat;
}

const FORMATS: readonly TableFormat[] = [
  { marker: "is_current_ancestor", readHistory: readIcebergHistory, readDefinition: readIcebergDefinition },
  { marker: "operation_parameters", readHistory: readDeltaHistory, readNewestFile: readNewestDeltaFile },
];

/** A catalog's connector doesn't say: a Hive catalog may redirect some of its tables to either format. */
async function findFormat(run: RunSql, path: TablePath): Promise<TableFormat | undefined> {
  try {
    const { columns } = await run(`SELECT * FROM ${tableSql(path, "$history")} LIMIT 0`);
    return FORMATS.find(({ marker }) => columns.some(({ name }) => name === marker));
  } catch (error) {
    if (error instanceof MissingTableError) return undefined;
    throw error;
  }
}

/** Reads the histories of a warehouse's tables. What it read before only saves work. */
export class Histories {
  readonly #last = new Map<string, TableHistory>();
  readonly #newestFiles = new Map<string, { readonly version?: string; readonly at?: Date }>();

  /** Nothing for a view, or for a table that is neither Iceberg nor Delta. */
  async read(run: RunSql, path: TablePath): Promise<TableHistory | undefined> {
    const key = tableSql(path);
    const before = this.#last.get(key);
    const format = before?.format ?? (await findFormat(run, path));
    if (!format) return undefined;
    try {
      const history = { ...(await format.readHistory(run, path, before)), format };
      this.#last.set(key, history);
      return history;
    } catch (error) {
      if (!before || !(error instanceof WarehouseError) || error.kind !== "query") throw error;
      // The name may have passed to a view, or to another table.
      this.#last.delete(key);
      return this.read(run, path);
    }
  }

  /** When the table's present rows were last loaded. Nothing where its history shows no such load. */
  async readLoadTime(run: RunSql, path: TablePath, history: TableHistory): Promise<Date | undefined> {
    const { format, version, lastLoad } = history;
    if (!lastLoad || !format.readNewestFile) return lastLoad?.at;
    const key = tableSql(path);
    let file = this.#newestFiles.get(key);
    if (!file || file.version !== version) file = { version, at: await format.readNewestFile(run, path) };
    this.#newestFiles.set(key, file);
    // A commit of no rows moves only the last load, and a compaction only the newest file.
    return file.at && new Date(Math.min(file.at.getTime(), lastLoad.at.getTime()));
  }
}
