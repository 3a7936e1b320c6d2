import { truncate } from "../../lib/text/format.ts";
import { pause } from "../../lib/time/pause.ts";
import type {
  QueryResult,
  QueryValue,
  Estimate,
  MissingTable,
  Session,
  SessionContext,
  Table,
  TableRequest,
  TableVersion,
} from "../adapter.ts";
import { type FailureKind, SharedBudgetError, WarehouseError } from "../errors.ts";
import type { Inventory } from "../inventory.ts";
import type { QueryLog } from "../query-log/query-log.ts";
import { Catalog } from "./catalog.ts";
import type { CallContext, Connection, ResultSet } from "./connection.ts";
import { LostSessionError, NoWarehouseError, ObjectNotFoundError } from "./failures.ts";
import { runWithExactFloats } from "./floats.ts";
import { snowflakeInventory } from "./inventory.ts";
import { lastChangeSql, parseLastChange } from "./last-change.ts";
import { explainSql, parsePlan, type QueryPlan } from "./plan.ts";
import { assertNoRowAccessPolicy, MaskingPolicies } from "./policies.ts";
import type { Pool } from "./pool.ts";
import { readAccessHistory } from "./query-log.ts";
import { assertReadOnly } from "./read-only.ts";
import type { Settings } from "./sign-in.ts";

/** Time for a build tool to grant a table again, which it does in a statement after the one that replaced it. */
const REGRANT_MS = 2000;

/** Snowflake refused the statement, and the connection is as good as before. */
const REFUSALS: readonly FailureKind[] = ["query", "permission", "budget"];

/** A tag holds 2,000 characters, and JSON may spell one with six. */
function tagOf(contract: string): string {
  return JSON.stringify({ app: "contractd", contract: truncate(contract, 300) });
}

export class SnowflakeSession implements Session {
  readonly inventory: Inventory;
  readonly queryLog: QueryLog = {
    read: async (request) => readAccessHistory(await this.#catalog.database(), request),
  };
  readonly #pool: Pool;
  readonly #settings: Settings;
  readonly #context: CallContext;
  readonly #masking = new MaskingPolicies((sql) => this.#run(sql));
  readonly #catalog: Catalog;
  /** The messages about objects that were not found. Each object is waited for once in a run. */
  readonly #waitedFor = new Set<string>();
  #connection: Connection | undefined;
  /** Whether the connection's current schema is this run's. */
  #isInOwnSchema = false;
  /** Why no warehouse will run this run's queries. The rest of them are not sent. */
  #computeFailure: WarehouseError | undefined;
  /** A query is often explained twice in a row: for the budget, and for its policies. */
  #lastPlan: { readonly sql: string; readonly plan: QueryPlan } | undefined;

  constructor(pool: Pool, settings: Settings, { contract, server, signal }: SessionContext) {
    this.#pool = pool;
    this.#settings = settings;
    this.#context = { tag: tagOf(contract), signal };
    this.#catalog = new Catalog((sql) => this.#run(sql), server, settings);
    this.inventory = snowflakeInventory((sql) => this.#run(sql), this.#catalog, settings.account);
  }

  async describe(request: TableRequest): Promise<Table | MissingTable> {
    try {
      const table = await this.#withRegrantRetry(() => this.#catalog.table(request));
      this.#masking.add(table);
      return table;
    } catch (error) {
      if (error instanceof ObjectNotFoundError) return { missing: error.message };
      throw error;
    }
  }

  async query(sql: string): Promise<QueryResult> {
    assertReadOnly(sql);
    if (this.#computeFailure) throw this.#computeFailure;
    try {
      return await this.#withRegrantRetry(async () => {
        if (!this.#settings.allowRowSecurity) await this.#assertNoPolicy(sql);
        return {
          rows: await this.#inSchema((connection) => runWithExactFloats(connection, sql, this.#context)),
        };
      });
    } catch (error) {
      if (error instanceof NoWarehouseError || error instanceof SharedBudgetError)
        this.#computeFailure = error;
      throw error;
    } finally {
      this.#lastPlan = undefined;
    }
  }

  async estimate(sql: string): Promise<Estimate> {
    assertReadOnly(sql);
    const { bytes } = await this.#withRegrantRetry(() => this.#explain(sql));
    return { bytes };
  }

  async checkCompute(): Promise<void> {
    const { rows } = await this.#run("SELECT CURRENT_WAREHOUSE()");
    if (!rows[0]?.[0]) throw new NoWarehouseError(this.#settings);
  }

  async lastChangedAt(table: Table): Promise<Date | undefined> {
    // The time moves with DML, and an external table's files change without any.
    if (this.#catalog.isExternal(table)) return undefined;
    return parseLastChange(await this.#readLastChange(table));
  }

  async versionOf(table: Table): Promise<TableVersion | undefined> {
    // What a policy lets through can change while the table does not.
    if (this.#settings.allowRowSecurity) return undefined;
    const definition = this.#catalog.definitionOf(table);
    const lastChange = definition && (await this.#readLastChange(table));
    // The last word sets these apart from the results of 0.1.0, which may have been measured under a policy.
    return lastChange ? { token: `${lastChange} ${definition} unfiltered`, mayLag: false } : undefined;
  }

  /** Runs a statement of contractd's own that needs no warehouse. */
  runOnCatalog(sql: string): Promise<ResultSet> {
    return this.#run(sql);
  }

  async close(): Promise<void> {
    const connection = this.#detach();
    if (connection) await this.#pool.release(connection);
  }

  async #assertNoPolicy(sql: string): Promise<void> {
    await this.#masking.assertNoneIn(sql);
    assertNoRowAccessPolicy(await this.#explain(sql));
  }

  async #explain(sql: string): Promise<QueryPlan> {
    if (this.#lastPlan?.sql === sql) return this.#lastPlan.plan;
    const { rows } = await this.#inSchema((connection) => connection.run(explainSql(sql), this.#context));
    const plan = parsePlan(rows[0]?.[0]);
    this.#lastPlan = { sql, plan };
    return plan;
  }

  async #readLastChange(table: Table): Promise<QueryValue | undefined> {
    return (await this.#withRegrantRetry(() => this.#run(lastChangeSql(table.sql)))).rows[0]?.[0];
  }

  async #withRegrantRetry<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof ObjectNotFoundError) || this.#waitedFor.has(error.message)) throw error;
      this.#waitedFor.add(error.message);
      const { signal } = this.#context;
      await pause(REGRANT_MS, signal);
      return work();
    }
  }

  #run(sql: string): Promise<ResultSet> {
    return this.#withConnection((connection) => connection.run(sql, this.#context));
  }

  async #inSchema<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    const schema = await this.#catalog.serverSchema();
    return this.#withConnection(async (held) => {
      const connection = this.#isInOwnSchema ? held : await this.#enter(held, schema);
      this.#isInOwnSchema = true;
      return work(connection);
    });
  }

  /** A bare name must never be found in the schema of the run that had the connection before. */
  async #enter(connection: Connection, schema: string | undefined): Promise<Connection> {
    if (schema === undefined) return connection.isInSchema ? this.#reconnect() : connection;
    await connection.run(`USE SCHEMA ${schema}`, this.#context);
    connection.isInSchema = true;
    return connection;
  }

  /** An idle session expires as a matter of course, and all statements only read, so that case is retried at once. */
  async #withConnection<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    try {
      this.#connection ??= await this.#pool.acquire(this.#context);
      return await work(this.#connection).catch(async (error: unknown) => {
        if (!(error instanceof LostSessionError)) throw error;
        return work(await this.#reconnect());
      });
    } catch (error) {
      // A session gets its warehouse at sign-in, so one that has none must not be kept for a later run.
      const isConnectionUsable =
        error instanceof WarehouseError &&
        REFUSALS.includes(error.kind) &&
        !(error instanceof NoWarehouseError);
      if (!isConnectionUsable) await this.#detach()?.close();
      throw error;
    }
  }

  async #reconnect(): Promise<Connection> {
    await this.#detach()?.close();
    this.#connection = await this.#pool.open(this.#context);
    return this.#connection;
  }

  #detach(): Connection | undefined {
    const connection = this.#connection;
    this.#connection = undefined;
    this.#isInOwnSchema = false;
    return connection;
  }
}
