import { createRequire } from "node:module";
import type { Knex } from "knex";
import type { Client } from "pg";
import { sqlStateOf } from "./errors.ts";
import { PreparedStatements } from "./prepared.ts";
import { storable } from "./sql.ts";

interface Statement {
  readonly sql: string;
  bindings?: readonly unknown[];
  /** Passed on to the driver. */
  options?: object;
}

/** What knex's PostgreSQL client has beyond its declared type. */
interface PostgresClient extends Knex.Client {
  readonly transacting?: boolean;
  _query(connection: Client, statement: Statement): Promise<unknown>;
}

const PostgresClient = createRequire(import.meta.url)("knex/lib/dialects/postgres") as Omit<
  typeof Knex.Client,
  "prototype"
> &
  (new (config: Knex.Config) => PostgresClient);

/** For each connection that goes through a pooler, the statements that set up a transaction. */
const localSettings = new WeakMap<Client, string>();

/** For each connection that has a session of its own on a server. */
const prepared = new WeakMap<Client, PreparedStatements>();

const BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED;";
const KNEX_BEGIN = /^BEGIN[^;]*;$/;
const REFUSES_TRANSACTION = /^\s*(VACUUM|(REINDEX|CREATE|DROP)[A-Z ]* CONCURRENTLY)\b/;

/**
 * Errors that a session would repeat, and a new one would not. It stays read-only after its database is writable again,
 * or after a failover has demoted its server. Its prepared statements may no longer fit a table that was restored or
 * altered, or may have been lost or mixed up by a proxy that passed for the server.
 */
const STALE_SESSION = new Set(["25006", "0A000", "26000", "42P05"]);

/**
 * Applies the settings to a new connection. A pooler such as PgBouncer may run each transaction in another session,
 * and share that with other programs, so behind one they are applied to each transaction instead.
 */
export async function setUpConnection(connection: Client, settings: readonly string[]): Promise<void> {
  const { rows } = await connection.query<{ pid: number }>("SELECT pg_backend_pid() AS pid");
  // A pooler greets its client with a process id of its own making.
  const isPooled = "processID" in connection && connection.processID !== rows[0]?.pid;
  if (isPooled) localSettings.set(connection, settings.map((each) => `SET LOCAL ${each};`).join(""));
  else {
    await setUpSession(connection, settings);
    prepared.set(connection, new PreparedStatements(connection));
  }
}

export async function setUpSession(connection: Client, settings: readonly string[]): Promise<void> {
  await connection.query(settings.map((each) => `SET ${each};`).join(""));
}

/** knex's client, made to work behind a pooler and to send only text that PostgreSQL accepts. */
export class StoreClient extends PostgresClient {
  // knex makes a transaction's client without the constructor, so this class can have no fields.
  override async _query(connection: Client, statement: Statement): Promise<unknown> {
    statement.bindings = statement.bindings?.map(storableBinding);
    const send = (): Promise<unknown> => super._query(connection, statement);
    const settings = localSettings.get(connection);
    try {
      // A text without values may hold several statements, which can't be prepared.
      const name = statement.bindings?.length
        ? await prepared.get(connection)?.prepare(statement.sql)
        : undefined;
      statement.options = { ...statement.options, name };
      if (settings === undefined || REFUSES_TRANSACTION.test(statement.sql)) return await send();
      if (!this.transacting) return await inTransaction(connection, settings, send);
      if (!KNEX_BEGIN.test(statement.sql)) return await send();
      const begin = statement.sql === "BEGIN;" ? BEGIN : statement.sql;
      return await super._query(connection, Object.assign(statement, { sql: begin + settings }));
    } catch (error) {
      if (STALE_SESSION.has(sqlStateOf(error))) discard(connection, error);
      throw error;
    }
  }
}

async function inTransaction(
  connection: Client,
  settings: string,
  send: () => Promise<unknown>,
): Promise<unknown> {
  try {
    await connection.query(BEGIN + settings);
    const response = await send();
    await connection.query("COMMIT");
    return response;
  } catch (error) {
    await connection.query("ROLLBACK").catch(() => discard(connection, error));
    throw error;
  }
}

/** knex's pool closes a connection that has this mark, rather than use it again. */
function discard(connection: Client, reason: unknown): void {
  Object.assign(connection, { __knex__disposed: reason });
}

function storableBinding(value: unknown): unknown {
  if (typeof value === "string") return storable(value);
  return Array.isArray(value) ? value.map(storableBinding) : value;
}
