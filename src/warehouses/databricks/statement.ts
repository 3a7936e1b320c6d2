import { z } from "zod";
import { formatDuration, formatNumber, truncate } from "../../lib/text/format.ts";
import { pause } from "../../lib/time/pause.ts";
import { clamp, MINUTE, SECOND } from "../../lib/time/units.ts";
import type { QueryValue } from "../adapter.ts";
import type { CommonSettings } from "../common-settings.ts";
import { WarehouseError } from "../errors.ts";
import { withDeadline } from "../http.ts";
import { MAX_RESULT_ROWS, ResultMeter, resultTooLarge } from "../result-limits.ts";
import type { Api, ApiRequest } from "./api.ts";
import { readComputeState } from "./compute.ts";
import { statementFailure } from "./failures.ts";
import type { DatabricksSettings } from "./settings.ts";

export type Settings = DatabricksSettings & CommonSettings;

export interface StatementContext {
  /** For the warehouse's query history. */
  readonly contract: string;
  /** Where bare names are looked for. */
  readonly catalog?: string;
  readonly schema?: string;
  readonly signal?: AbortSignal;
}

export interface ResultSet {
  readonly columns: readonly { readonly name: string; readonly type_text: string }[];
  readonly rows: readonly (readonly QueryValue[])[];
}

const chunk = z.object({
  data_array: z.array(z.array(z.string().nullable())).default([]),
  next_chunk_index: z.number().optional(),
});

const statementReply = z.object({
  statement_id: z.string(),
  status: z.object({
    state: z.string(),
    sql_state: z.string().optional(),
    error: z.object({ error_code: z.string().optional(), message: z.string().optional() }).optional(),
  }),
  manifest: z
    .object({
      schema: z.object({
        columns: z.array(z.object({ name: z.string(), type_text: z.string() })).default([]),
      }),
      total_row_count: z.number().default(0),
      truncated: z.boolean().optional(),
    })
    .optional(),
  result: chunk.optional(),
});

type StatementReply = z.output<typeof statementReply>;

const STATEMENTS = ["2.0", "sql", "statements"];
/** The shortest wait that the API takes. Until it is over the statement has no id, and can't be cancelled. */
const FIRST_WAIT_SECONDS = 5;
/** How long a statement that is no longer wanted may take to give its id, and then to be cancelled. */
const CANCEL_MS = 10 * SECOND;
/** A classic warehouse takes some minutes to start. */
const START_LIMIT_MS = 15 * MINUTE;
/** Before each new try of a poll or a chunk. Giving up would mean running the whole query again. */
const RETRY_PAUSES_MS = [100, SECOND, 5 * SECOND];
const MAX_TAG_LENGTH = 128;

const isUnfinished = ({ status }: StatementReply): boolean => ["PENDING", "RUNNING"].includes(status.state);

/** One run of one statement, on the Statement Execution API. */
export class Statement {
  readonly #api: Api;
  readonly #settings: Settings;
  readonly #context: StatementContext;
  readonly #started = performance.now();
  #last: StatementReply | undefined;

  constructor(api: Api, settings: Settings, context: StatementContext) {
    this.#api = api;
    this.#settings = settings;
    this.#context = context;
  }

  /** Submitting starts a warehouse that is stopped. The wait for that doesn't count towards `timeout`. */
  async run(sql: string): Promise<ResultSet> {
    const { signal } = this.#context;
    const { isRunning } = await readComputeState(this.#api, this.#settings.warehouseId, signal);
    try {
      const admitted = isRunning ? undefined : await this.#awaitStart(await this.#submit(sql, signal));
      return await withDeadline(this.#settings, signal, async (limited) => {
        let reply = admitted ?? (await this.#submit(sql, limited));
        while (isUnfinished(reply)) reply = await this.#poll(reply, limited);
        return this.#fetch(reply, limited);
      });
    } finally {
      if (this.#last && isUnfinished(this.#last)) await this.#cancel(this.#last);
    }
  }

  async #submit(sql: string, signal: AbortSignal | undefined): Promise<StatementReply> {
    const { contract, catalog, schema } = this.#context;
    const body = {
      statement: sql,
      warehouse_id: this.#settings.warehouseId,
      catalog,
      schema,
      // The other disposition gives links to cloud storage, an address that nobody configured.
      disposition: "INLINE",
      format: "JSON_ARRAY",
      row_limit: MAX_RESULT_ROWS,
      wait_timeout: `${this.#settings.timeout > FIRST_WAIT_SECONDS ? FIRST_WAIT_SECONDS : 0}s`,
      on_wait_timeout: "CONTINUE",
      query_tags: [
        { key: "application", value: "contractd" },
        { key: "contract", value: truncate(contract, MAX_TAG_LENGTH) },
      ],
    };
    signal?.throwIfAborted();
    const late = new AbortController();
    const abortLate = (): void => void setTimeout(() => late.abort(signal?.reason), CANCEL_MS).unref();
    signal?.addEventListener("abort", abortLate, { once: true });
    try {
      this.#last = await this.#api.call({ path: STATEMENTS, body }, statementReply, late.signal);
      return this.#last;
    } finally {
      signal?.removeEventListener("abort", abortLate);
    }
  }

  /** A statement is also pending in the queue of a warehouse that runs, and that time does count. */
  async #awaitStart(submitted: StatementReply): Promise<StatementReply> {
    const { signal } = this.#context;
    const { warehouseId } = this.#settings;
    let reply = submitted;
    while (reply.status.state === "PENDING") {
      if ((await this.#retrying(() => readComputeState(this.#api, warehouseId, signal), signal)).isRunning)
        break;
      if (performance.now() - this.#started > START_LIMIT_MS) {
        const limit = formatDuration(START_LIMIT_MS / SECOND);
        throw new WarehouseError(
          "unreachable",
          `The SQL warehouse ${warehouseId} did not start within ${limit}.`,
        );
      }
      reply = await this.#poll(reply, signal);
    }
    return reply;
  }

  async #poll(
    { statement_id: id }: StatementReply,
    signal: AbortSignal | undefined,
  ): Promise<StatementReply> {
    await pause(clamp((performance.now() - this.#started) / 10, 50, 5 * SECOND), signal);
    this.#last = await this.#get({ path: [...STATEMENTS, id] }, statementReply, signal);
    return this.#last;
  }

  async #fetch(reply: StatementReply, signal: AbortSignal): Promise<ResultSet> {
    const { statement_id: id, status, manifest } = reply;
    if (status.state !== "SUCCEEDED" || !manifest) throw failureOf(status);
    if (manifest.truncated) throw resultTooLarge();
    const meter = new ResultMeter();
    const rows: QueryValue[][] = [];
    let part = reply.result;
    while (part) {
      for (const row of part.data_array) rows.push(meter.row(row));
      const next = part.next_chunk_index;
      const path = [...STATEMENTS, id, "result", "chunks", String(next)];
      part = next === undefined ? undefined : await this.#get({ path }, chunk, signal);
    }
    if (rows.length === manifest.total_row_count) return { columns: manifest.schema.columns, rows };
    const counts = `${formatNumber(rows.length)} of the result's ${formatNumber(manifest.total_row_count)} rows`;
    throw new WarehouseError("transient", `Databricks sent ${counts}.`);
  }

  #get<T>(request: ApiRequest, shape: z.ZodType<T>, signal: AbortSignal | undefined): Promise<T> {
    return this.#retrying(() => this.#api.call(request, shape, signal), signal);
  }

  async #retrying<T>(work: () => Promise<T>, signal: AbortSignal | undefined): Promise<T> {
    for (const ms of RETRY_PAUSES_MS) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof WarehouseError) || !["unreachable", "transient"].includes(error.kind))
          throw error;
        await pause(ms, signal);
      }
    }
    return work();
  }

  /** A failure to cancel must not hide the reason for cancelling. */
  async #cancel({ statement_id: id }: StatementReply): Promise<void> {
    const request = { path: [...STATEMENTS, id, "cancel"], body: {} };
    await this.#api.call(request, z.unknown(), AbortSignal.timeout(CANCEL_MS)).catch(() => undefined);
  }
}

function failureOf({ state, error, sql_state: sqlState }: StatementReply["status"]): WarehouseError {
  if (state === "FAILED")
    return statementFailure(error?.error_code ?? "UNKNOWN", error?.message ?? "", sqlState);
  if (state === "CANCELED")
    return new WarehouseError(
      "timeout",
      "The query was cancelled in Databricks. Its query history says why.",
    );
  return new WarehouseError("transient", `The statement is ${state} in Databricks, and has no result.`);
}
