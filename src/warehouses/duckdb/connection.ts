import type { DuckDBConnection, DuckDBResultReader, DuckDBValue } from "@duckdb/node-api";
import { formatDuration } from "../../lib/text/format.ts";
import { SECOND } from "../../lib/time/units.ts";
import type { QueryValue, Column } from "../adapter.ts";
import { WarehouseError } from "../errors.ts";
import { MAX_RESULT_BYTES, ResultMeter, TOO_LARGE_MARKER } from "../result-limits.ts";
import { classifyQueryFailure } from "./failures.ts";
import { type Lease, leaseInstance } from "./instances.ts";
import type { Location } from "./location.ts";
import { quoteText } from "./quote.ts";
import { numberAsText } from "./text-forms.ts";
import { parseCatalogType } from "./types.ts";

const POLL_INTERVAL_MS = 25;

const AS_TEXT =
  `CASE WHEN regexp_full_match(typeof(COLUMNS(*)), 'FLOAT|DOUBLE|DECIMAL[(0-9,)]+') ` +
  `THEN ${numberAsText("COLUMNS(*)")} ELSE CAST(COLUMNS(*) AS VARCHAR) END`;

// A longer value must not become a string of JavaScript, which could end the process.
const WITHIN_LIMIT = `CASE WHEN strlen(COLUMNS(*)) > ${MAX_RESULT_BYTES} THEN error('${TOO_LARGE_MARKER}') ELSE COLUMNS(*) END`;

const textOf = (value: DuckDBValue): QueryValue => (typeof value === "string" ? value : null);

export interface Limits {
  /** Seconds for one statement. */
  readonly timeout: number;
  readonly signal?: AbortSignal;
}

/** A confined connection whose statements stop on time, and whose failures are classified. */
export class Connection {
  readonly #lease: Lease;
  readonly #connection: DuckDBConnection;
  readonly #limits: Limits;

  private constructor(lease: Lease, connection: DuckDBConnection, limits: Limits) {
    this.#lease = lease;
    this.#connection = connection;
    this.#limits = limits;
  }

  static async open(location: Location, limits: Limits): Promise<Connection> {
    const lease = await leaseInstance(location);
    try {
      return new Connection(lease, await lease.instance.connect(), limits);
    } catch (error) {
      lease.release();
      throw classifyQueryFailure(error);
    }
  }

  get openedAs(): Lease["stamp"] {
    return this.#lease.stamp;
  }

  /** A second connection to the same tables, for a statement that runs alongside. Close it before this one. */
  async another(): Promise<Connection> {
    return new Connection(
      { ...this.#lease, release: () => {} },
      await this.#lease.instance.connect(),
      this.#limits,
    );
  }

  /** For any SQL: `query()` takes one SELECT and no more, not even one with a COPY in its WITH clause. */
  async select(sql: string): Promise<QueryValue[][]> {
    const result = await this.#execute(
      `SELECT ${WITHIN_LIMIT} FROM (SELECT ${AS_TEXT} FROM query(${quoteText(sql)}))`,
    );
    const meter = new ResultMeter();
    return Array.from({ length: result.currentRowCount }, (_row, row) =>
      Array.from({ length: result.columnCount }, (_column, column) =>
        meter.value(textOf(result.value(column, row))),
      ),
    );
  }

  async readColumns(table: string): Promise<Column[]> {
    const rows = await this.run(`DESCRIBE SELECT * FROM ${table}`);
    return rows.map(([name, type]) => ({ name: name ?? "", type: parseCatalogType(type ?? "") }));
  }

  /** For the adapter's own statements only. Values that aren't text come back as NULL. */
  async run(sql: string): Promise<QueryValue[][]> {
    return (await this.#execute(sql)).getRows().map((row) => row.map(textOf));
  }

  async #execute(sql: string): Promise<DuckDBResultReader> {
    const { timeout, signal } = this.#limits;
    signal?.throwIfAborted();
    const deadline = performance.now() + timeout * SECOND;
    let isInterrupted = false;
    // Repeated, because DuckDB forgets an interrupt that comes before the statement has started.
    const poll = setInterval(() => {
      isInterrupted = signal?.aborted === true || performance.now() > deadline;
      if (isInterrupted) this.#connection.interrupt();
    }, POLL_INTERVAL_MS);
    try {
      return await this.#connection.runAndReadAll(sql);
    } catch (error) {
      signal?.throwIfAborted();
      if (!isInterrupted) throw classifyQueryFailure(error);
      const limit = formatDuration(timeout);
      throw new WarehouseError(
        "timeout",
        `The query was cancelled after the warehouse's timeout of ${limit}. Narrow the check with a window, or raise that timeout.`,
      );
    } finally {
      clearInterval(poll);
    }
  }

  close(): void {
    this.#connection.closeSync();
    this.#lease.release();
  }
}
