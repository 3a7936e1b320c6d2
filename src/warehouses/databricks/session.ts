import type {
  Column,
  MissingTable,
  QueryResult,
  Session,
  SessionContext,
  Table,
  TableRequest,
  TableVersion,
} from "../adapter.ts";
import { noLoadInHistory } from "../errors.ts";
import type { Inventory } from "../inventory.ts";
import type { ViewCatalog } from "../views.ts";
import type { PolledTable } from "../watcher.ts";
import type { Api } from "./api.ts";
import { Catalog } from "./catalog.ts";
import { readLastLoad, readNewestCommit } from "./history.ts";
import { quoteName } from "./quote.ts";
import { assertNoRowSecurity, hasRowSecurity } from "./row-security.ts";
import { workspaceUrlOf } from "./settings.ts";
import { assertReadOnly } from "./sql-text.ts";
import { type ResultSet, type Settings, Statement } from "./statement.ts";
import {
  columnsOf,
  declarationsOf,
  hasHistory,
  mayBeOutOfDate,
  pathOf,
  type TableInfo,
} from "./table-info.ts";
import { parseType } from "./types.ts";

export class DatabricksSession implements Session {
  readonly inventory: Inventory = {
    listTables: () => this.#catalog.listTables(),
    declarationsOf: async (table) => {
      const info = await this.#infoOf(table);
      return info ? declarationsOf(info) : {};
    },
    serverEntry: async () => ({
      type: "databricks",
      host: workspaceUrlOf(this.#settings.host)?.host,
      catalog: this.#catalog.name,
      schema: this.#catalog.schema,
    }),
  };
  readonly views: ViewCatalog = {
    listSources: async (view) => {
      const info = await this.#infoOf(view);
      return info ? this.#catalog.listSources(info) : [];
    },
  };
  readonly #api: Api;
  readonly #settings: Settings;
  readonly #context: SessionContext;
  readonly #catalog: Catalog;

  constructor(api: Api, settings: Settings, context: SessionContext) {
    this.#api = api;
    this.#settings = settings;
    this.#context = context;
    this.#catalog = new Catalog(api, context.server, settings.catalog, context.signal);
  }

  async describe({ name, schema = this.#catalog.schema }: TableRequest): Promise<Table | MissingTable> {
    const path = this.#catalog.qualify([schema, name]);
    const info = await this.#catalog.read(path);
    if (!info) return missing(path);
    const sql = quoteName(...pathOf(info));
    return {
      name: info.name,
      schema: info.schema_name,
      sql,
      columns: mayBeOutOfDate(info) ? await this.#readColumns(sql) : columnsOf(info),
      isView: info.table_type.endsWith("VIEW"),
    };
  }

  async query(sql: string): Promise<QueryResult> {
    assertReadOnly(sql);
    if (!this.#settings.allowRowSecurity) await assertNoRowSecurity(this.#catalog, sql);
    return { rows: (await this.#run(sql)).rows };
  }

  async lastChangedAt(table: Table): Promise<Date | undefined> {
    const info = await this.#infoOf(table);
    if (!info || !hasHistory(info)) return undefined;
    const loadedAt = await readLastLoad((sql) => this.#run(sql), table.sql);
    if (!loadedAt) throw noLoadInHistory(table.name);
    return loadedAt;
  }

  async versionOf(table: Table): Promise<TableVersion | undefined> {
    const info = await this.#infoOf(table);
    // What a policy lets through can change while the table does not, and adding one need not be a commit.
    if (this.#settings.allowRowSecurity || !info || hasRowSecurity(info)) return undefined;
    const token = await this.#readToken(info);
    return token === undefined ? undefined : { token, mayLag: false };
  }

  /** For the watcher. */
  async poll(name: string): Promise<PolledTable> {
    const path = this.#catalog.qualify([name]);
    const info = await this.#catalog.read(path);
    if (!info) return missing(path);
    const token = await this.#readToken(info);
    return token === undefined
      ? { unwatchable: "On Databricks only a Delta table can be watched." }
      : { token };
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  #infoOf({ schema, name }: Table): Promise<TableInfo | undefined> {
    return this.#catalog.find(this.#catalog.qualify([schema, name]));
  }

  /** A table that is dropped and created again counts its versions from 0, but has another id. */
  async #readToken(info: TableInfo): Promise<string | undefined> {
    if (!hasHistory(info)) return undefined;
    const commit = await readNewestCommit((sql) => this.#run(sql), quoteName(...pathOf(info)));
    return commit && `${info.table_id} ${commit}`;
  }

  async #readColumns(table: string): Promise<Column[]> {
    const { columns } = await this.#run(`SELECT * FROM ${table} LIMIT 0`);
    return columns.map(({ name, type_text: type }) => ({ name, type: parseType(type) }));
  }

  #run(sql: string): Promise<ResultSet> {
    const { contract, server, signal } = this.#context;
    const catalog = this.#catalog.name;
    const context = { contract, catalog, schema: catalog && server.schema, signal };
    return new Statement(this.#api, this.#settings, context).run(sql);
  }
}

function missing(path: readonly string[]): MissingTable {
  return { missing: `Unity Catalog has no table or view ${path.join(".")}.` };
}
