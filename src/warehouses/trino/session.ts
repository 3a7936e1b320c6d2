import type {
  Estimate,
  MissingTable,
  QueryResult,
  Session,
  SessionContext,
  Table,
  TableRequest,
  TableVersion,
} from "../adapter.ts";
import { noLoadInHistory, UnusableResultError } from "../errors.ts";
import type { Inventory } from "../inventory.ts";
import { describeTable, placeOf, schemaPathOf, type TablePath } from "./catalog.ts";
import type { RunSql, Settings, StatementContext, TrinoClient } from "./client.ts";
import { estimateSql, parseEstimate } from "./estimate.ts";
import type { Histories } from "./history.ts";
import { trinoInventory } from "./inventory.ts";
import { assertReadOnly } from "./read-only.ts";
import { rowSecurityProblem } from "./row-security.ts";

/** What a warehouse's sessions and its watcher share. */
export interface Cluster {
  readonly settings: Settings;
  readonly client: TrinoClient;
  readonly histories: Histories;
}

/** Trino keeps no session: each statement carries its own context. */
export class TrinoSession implements Session {
  readonly inventory: Inventory;
  readonly #cluster: Cluster;
  readonly #server: SessionContext["server"];
  readonly #context: StatementContext;
  readonly #run: RunSql = (sql) => this.#cluster.client.run(sql, this.#context);

  constructor(cluster: Cluster, { contract, server, signal }: SessionContext) {
    const { settings } = cluster;
    this.#cluster = cluster;
    this.#server = server;
    this.#context = { contract, signal, ...placeOf(server, settings) };
    this.inventory = trinoInventory(this.#run, settings, () => schemaPathOf(server, settings));
  }

  async describe(request: TableRequest): Promise<Table | MissingTable> {
    return describeTable(this.#run, this.#pathOf(request));
  }

  async query(sql: string): Promise<QueryResult> {
    assertReadOnly(sql);
    const { client, settings } = this.#cluster;
    const { id, rows, bytesScanned } = await this.#run(sql);
    const problem = settings.allowRowSecurity
      ? undefined
      : rowSecurityProblem(await client.readQueryInfo(id, this.#context));
    if (problem === undefined) return { rows, bytesScanned };
    const advice = `Use a user who sees all the data, or set warehouses.${settings.name}.allowRowSecurity.`;
    throw new UnusableResultError(`${problem} ${advice}`, bytesScanned);
  }

  async estimate(sql: string): Promise<Estimate> {
    assertReadOnly(sql);
    return parseEstimate((await this.#run(estimateSql(sql))).rows[0]?.[0]);
  }

  async lastChangedAt(table: Table): Promise<Date | undefined> {
    const [{ histories }, path] = [this.#cluster, this.#pathOf(table)];
    const history = await histories.read(this.#run, path);
    if (!history) return undefined;
    const loadedAt = await histories.readLoadTime(this.#run, path, history);
    if (!loadedAt) throw noLoadInHistory(table.name);
    return loadedAt;
  }

  async versionOf(table: Table): Promise<TableVersion | undefined> {
    // What a filter lets through can change while the table does not.
    if (this.#cluster.settings.allowRowSecurity) return undefined;
    const history = await this.#cluster.histories.read(this.#run, this.#pathOf(table));
    if (history?.version === undefined) return undefined;
    const definition = await history.format.readDefinition?.(this.#run, table);
    return { token: [table.sql, history.version, definition].join(" "), mayLag: false };
  }

  async close(): Promise<void> {}

  #pathOf({ name, schema = this.#server.schema }: Pick<TableRequest, "name" | "schema">): TablePath {
    return { ...schemaPathOf({ ...this.#server, schema }, this.#cluster.settings), name: name.toLowerCase() };
  }
}
