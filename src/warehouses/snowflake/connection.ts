import type { Column, Connection as SdkConnection, RowStatement } from "snowflake-sdk";
import { formatDuration } from "../../lib/text/format.ts";
import { SECOND, SECONDS_PER_DAY } from "../../lib/time/units.ts";
import type { QueryValue } from "../adapter.ts";
import { ResultMeter } from "../result-limits.ts";
import { timedOut, WarehouseError } from "../errors.ts";
import { isServerError, signInFailure, statementFailure } from "./failures.ts";
import { callSdk, loadSdk } from "./sdk.ts";
import { loadConnectionOptions, type Settings } from "./sign-in.ts";

const SIGN_IN_SECONDS = 30;
const CANCEL_SECONDS = 5;
const SIGN_OUT_SECONDS = 2;
/** The most that STATEMENT_TIMEOUT_IN_SECONDS takes. */
const MAX_STATEMENT_SECONDS = 7 * SECONDS_PER_DAY;

export interface CallContext {
  /** What Snowflake's query history shows. */
  readonly tag: string;
  readonly signal: AbortSignal | undefined;
}

export interface ResultSet {
  readonly columns: readonly string[];
  readonly rows: readonly (readonly QueryValue[])[];
}

function after(seconds: number): AbortSignal {
  return AbortSignal.timeout(Math.ceil(seconds * SECOND));
}

function either(deadline: AbortSignal, signal: AbortSignal | undefined): AbortSignal {
  return signal ? AbortSignal.any([deadline, signal]) : deadline;
}

function noResponse(seconds: number): WarehouseError {
  return new WarehouseError("unreachable", `Snowflake gave no answer within ${formatDuration(seconds)}.`);
}

/** The promise of a call that takes a callback. */
function settled(start: (done: (error: Error | undefined) => void) => unknown): Promise<void> {
  return new Promise((resolve, reject) => void start((error) => (error ? reject(error) : resolve())));
}

function queryValueOf(value: unknown, column: Column | undefined): QueryValue {
  if (value === null || value === undefined) return null;
  if (typeof value !== "string") return JSON.stringify(value);
  return column?.isNumber() ? value.replace(/inf$/, "Infinity") : value;
}

async function readResult(statement: RowStatement): Promise<ResultSet> {
  const columns = statement.getColumns() ?? [];
  const rows: QueryValue[][] = [];
  const meter = new ResultMeter();
  for await (const row of statement.streamRows() as AsyncIterable<readonly unknown[]>) {
    rows.push(meter.row(row.map((value, at) => queryValueOf(value, columns[at]))));
  }
  return { columns: columns.map((column) => column.getName()), rows };
}

/** A signed-in session of Snowflake, on which every wait has a deadline. */
export class Connection {
  /** Whether a run has chosen a current schema, which no statement can unset. */
  isInSchema = false;
  readonly #sdk: SdkConnection;
  readonly #settings: Settings;
  readonly #timeout: number;

  private constructor(sdk: SdkConnection, settings: Settings) {
    this.#sdk = sdk;
    this.#settings = settings;
    this.#timeout = Math.min(settings.timeout, MAX_STATEMENT_SECONDS);
  }

  static async open(settings: Settings, context: CallContext): Promise<Connection> {
    const options = await loadConnectionOptions(settings);
    const connection = new Connection((await loadSdk()).createConnection(options), settings);
    try {
      await connection.#signIn(context.signal);
      await connection.run(connection.#sessionSql(), context);
      return connection;
    } catch (error) {
      await connection.close();
      throw error;
    }
  }

  run(sqlText: string, context: CallContext): Promise<ResultSet> {
    return this.#execute({ sqlText }, context, readResult);
  }

  /** Compiles a query without running it. */
  columnTypes(sqlText: string, context: CallContext): Promise<string[]> {
    return this.#execute({ sqlText, describeOnly: true }, context, (statement) =>
      (statement.getColumns() ?? []).map((column) => column.getType()),
    );
  }

  async #execute<T>(
    request: { readonly sqlText: string; readonly describeOnly?: boolean },
    { tag, signal }: CallContext,
    read: (statement: RowStatement) => T | Promise<T>,
  ): Promise<T> {
    const deadline = after(this.#timeout);
    const parameters = { QUERY_TAG: tag, MULTI_STATEMENT_COUNT: 1 };
    let statement: RowStatement | undefined;
    try {
      return await callSdk(either(deadline, signal), async () => {
        const finished = await new Promise<RowStatement>((resolve, reject) => {
          statement = this.#sdk.execute({
            ...request,
            parameters,
            complete: (error, done) => (error ? reject(error) : resolve(done)),
          });
        });
        return read(finished);
      });
    } catch (error) {
      const isLate = deadline.aborted;
      // Unless Snowflake itself reported the failure, the statement may still be running, and billed.
      const hasAnswered = isServerError(error) || (await this.#cancel(statement));
      signal?.throwIfAborted();
      if (!isLate) throw statementFailure(error, this.#settings);
      throw hasAnswered ? timedOut(this.#settings) : noResponse(this.#timeout);
    }
  }

  /** Never fails: a session that can't be ended expires by itself. */
  async close(): Promise<void> {
    await callSdk(after(SIGN_OUT_SECONDS), () => settled((done) => this.#sdk.destroy(done))).catch(() => {});
  }

  async #signIn(signal: AbortSignal | undefined): Promise<void> {
    const seconds = Math.min(this.#timeout, SIGN_IN_SECONDS);
    const deadline = after(seconds);
    try {
      await callSdk(either(deadline, signal), () => settled((done) => this.#sdk.connect(done)));
    } catch (error) {
      signal?.throwIfAborted();
      throw deadline.aborted ? noResponse(seconds) : signInFailure(error, this.#settings);
    }
  }

  /** Overrides what an account may have set, and has the server end a query that this process no longer can. */
  #sessionSql(): string {
    return (
      "ALTER SESSION SET TIMEZONE = 'UTC', QUOTED_IDENTIFIERS_IGNORE_CASE = FALSE, ROWS_PER_RESULTSET = 0, " +
      `ABORT_DETACHED_QUERY = TRUE, STATEMENT_TIMEOUT_IN_SECONDS = ${Math.ceil(this.#timeout)}`
    );
  }

  /** Whether Snowflake responded, even if only to say that the statement had ended. */
  async #cancel(statement: RowStatement | undefined): Promise<boolean> {
    if (!statement) return true;
    const cancelling = callSdk(after(CANCEL_SECONDS), () => settled((done) => statement.cancel(done)));
    return cancelling.then(() => true, isServerError);
  }
}
