import pg from "pg";
import { shortDigest } from "../../lib/hash.ts";
import { SECOND } from "../../lib/time/units.ts";
import type { QueryValue } from "../adapter.ts";
import type { CommonSettings } from "../common-settings.ts";
import { LockError, timedOut, WarehouseError } from "../errors.ts";
import { MAX_RESULT_BYTES, resultTooLarge } from "../result-limits.ts";
import { type Backend, BackendMonitor } from "./backends.ts";
import { clientConfig } from "./client-config.ts";
import {
  classifyConnectionFailure,
  classifyQueryFailure,
  connectionLost,
  gaveWay,
  unsupportedServer,
} from "./failures.ts";
import type { PostgresSettings } from "./settings.ts";
import { beginSql } from "./transaction.ts";
import { plannerSettingsFor } from "./written-rows.ts";

export interface Statement {
  readonly sql: string;
  readonly values?: readonly unknown[];
  /** Settings for this statement alone. */
  readonly settings?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
  /** For the few fixed queries of the catalog, which take longer to plan than to run. */
  readonly keepsPlan?: boolean;
}

interface Connections {
  readonly pool: pg.Pool;
  readonly monitor: BackendMonitor;
}

/** How long past its own timeout a server may take to respond before the connection is dropped. */
const GRACE_MS = 5000;
const BOOLEAN_OID: number = pg.types.builtins.BOOL;
const AS_TEXT: pg.CustomTypesConfig = {
  getTypeParser: (oid: number) => (value: string) => (oid === BOOLEAN_OID ? String(value === "t") : value),
};

const ignore = (): void => undefined;

/** Runs each statement in a read-only transaction of its own, and leaves nothing behind for a pooler to mix up. */
export class Reader {
  readonly #settings: PostgresSettings & CommonSettings;
  #connections: Connections | undefined;

  constructor(settings: PostgresSettings & CommonSettings) {
    this.#settings = settings;
  }

  /** A reader for one run. After it has met a lock, it waits in full only when it tries that statement again. */
  forRun(): Pick<Reader, "read"> {
    let locked: string | undefined;
    return {
      read: async (statement) => {
        const isBrief = locked !== undefined && locked !== statement.sql;
        const settings = { ...statement.settings, ...(isBrief && { lock_timeout: "20" }) };
        try {
          return await this.read({ ...statement, settings });
        } catch (error) {
          if (error instanceof LockError) locked = statement.sql;
          throw error;
        }
      },
    };
  }

  async read(statement: Statement): Promise<QueryValue[][]> {
    try {
      const { pool, monitor } = (this.#connections ??= this.#open());
      const client = await pool.connect();
      let isReusable = false;
      try {
        const outcome = await this.#withLimits(client, statement.signal, (onStart) =>
          this.#transact(client, statement, (pid) => onStart(monitor.watch(pid))),
        );
        isReusable = outcome.isRolledBack;
        if (outcome.result instanceof WarehouseError) throw outcome.result;
        return outcome.result;
      } finally {
        client.release(!isReusable);
      }
    } catch (error) {
      throw classifyConnectionFailure(error, this.#settings.name);
    }
  }

  async close(): Promise<void> {
    const connections = this.#connections;
    this.#connections = undefined;
    await connections?.pool.end();
    await connections?.monitor.close();
  }

  #open(): Connections {
    const config = clientConfig(this.#settings);
    // The callers keep to the warehouse's concurrency, and a wait here would count as a failure to connect.
    const pool = new pg.Pool({ ...config, max: Infinity, allowExitOnIdle: true })
      // A lost connection also fails the query that is using it, and is reported from there.
      .on("error", ignore)
      .on("connect", (client) => client.on("error", ignore));
    return { pool, monitor: new BackendMonitor(config) };
  }

  /** Rejects only if the transaction can't begin, which is a failure of the warehouse and not of the statement. */
  async #transact(
    client: pg.PoolClient,
    { sql, values, settings, signal, keepsPlan }: Statement,
    onStart: (pid: number) => Backend,
  ): Promise<{ result: QueryValue[][] | WarehouseError; isRolledBack: boolean }> {
    const planning = keepsPlan ? { plan_cache_mode: "force_generic_plan" } : plannerSettingsFor(sql);
    const begun: unknown = await client
      .query(beginSql(this.#settings, { ...planning, ...settings }))
      .catch((error: unknown) => this.#explainRefusal(client, error));
    signal?.throwIfAborted();
    const pid = Number((begun as pg.QueryResult<{ pid: number }>[])[1]?.rows[0]?.pid);
    const backend = onStart(pid);
    // A pooler greets its client with a process id of its own making.
    const isDirect = "processID" in client && client.processID === pid;
    // The extended protocol takes one statement only.
    const query = {
      name: keepsPlan && isDirect ? `contractd_${shortDigest(sql)}` : undefined,
      text: sql,
      values: [...(values ?? [])],
      rowMode: "array",
      types: AS_TEXT,
      queryMode: "extended",
    } as const;
    const [reply] = await Promise.allSettled([client.query<QueryValue[]>(query)]);
    await backend.release();
    const [rollback] = await Promise.allSettled([client.query("ROLLBACK")]);
    const isRolledBack = rollback.status === "fulfilled";
    if (reply.status === "fulfilled") return { result: reply.value.rows, isRolledBack };
    if (backend.gaveWay) return { result: gaveWay(this.#settings), isRolledBack };
    // A SQLSTATE doesn't say whose connection failed: it may be that of a foreign table. The rollback does.
    const classify = isRolledBack ? classifyQueryFailure : connectionLost;
    return { result: classify(reply.reason, this.#settings), isRolledBack };
  }

  /** A server that refuses the transaction's settings may be another engine, and its own error would not say so. */
  async #explainRefusal(client: pg.PoolClient, error: unknown): Promise<never> {
    const reply = await client
      .query("ROLLBACK")
      .then(() => client.query<{ version: string }>("SELECT version() AS version"))
      .catch(ignore);
    const version = reply?.rows[0]?.version;
    throw (version && unsupportedServer(version, this.#settings.name)) || error;
  }

  /** Stops waiting for `work` when the run is cancelled, the server doesn't respond, or it sends too much. */
  async #withLimits<T>(
    { connection: { stream } }: pg.PoolClient,
    signal: AbortSignal | undefined,
    work: (onStart: (backend: Backend) => Backend) => Promise<T>,
  ): Promise<T> {
    const { name, timeout } = this.#settings;
    let backend: Backend | undefined;
    let stop: (reason: unknown) => void = ignore;
    const stopped = new Promise<never>((_, reject) => (stop = reject));
    const cancel = async (): Promise<boolean> => (await backend?.cancel()) ?? false;

    const onDeadline = async (): Promise<void> => {
      // If another connection gets an answer, only this query hangs, as it may on a remote server.
      if (await cancel()) stop(timedOut(this.#settings));
      else stop(new WarehouseError("unreachable", `${name} stopped answering, even to cancel the query.`));
    };
    const timer = setTimeout(() => void onDeadline(), timeout * SECOND + GRACE_MS);
    const onAbort = (): void => void cancel().then(() => stop(signal?.reason));
    // Counted on the socket, because the driver would hold a whole value or error message before it showed any.
    let received = 0;
    const onData = ({ length }: Buffer): void => {
      received += length;
      if (received <= MAX_RESULT_BYTES) return;
      stop(resultTooLarge());
      stream.destroy();
    };

    signal?.addEventListener("abort", onAbort);
    stream.on("data", onData);
    try {
      return await Promise.race([stopped, work((started) => (backend = started))]);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", onAbort);
      stream.off("data", onData);
      await backend?.release();
    }
  }
}
