import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../lib/errors.ts";
import { truncate } from "../../lib/text/format.ts";
import { SECOND } from "../../lib/time/units.ts";
import type { QueryResult, QueryValue } from "../adapter.ts";
import type { CommonSettings } from "../common-settings.ts";
import type { Redact } from "../engine.ts";
import { WarehouseError } from "../errors.ts";
import { type HttpCall, HttpClient, type HttpReply, statusFailure, withDeadline } from "../http.ts";
import { ResultMeter } from "../result-limits.ts";
import { queryFailure } from "./failures.ts";
import { type Page, parsePage, valueOf } from "./reply.ts";
import type { TrinoSettings } from "./settings.ts";

export type Settings = TrinoSettings & CommonSettings;

export interface StatementContext {
  readonly contract: string;
  /** Where the statement's bare names are. */
  readonly catalog?: string;
  readonly schema?: string;
  readonly signal?: AbortSignal;
}

export interface StatementResult extends QueryResult {
  readonly id: string;
  readonly columns: NonNullable<Page["columns"]>;
}

/** Runs a statement of contractd's own in a session's context. */
export type RunSql = (sql: string) => Promise<StatementResult>;

const STATEMENT_PATH = "/v1/statement";
const CANCEL_TIMEOUT_MS = 5 * SECOND;
const RETRY_PAUSES_MS = [100, 400, 1600];
/** A load balancer gives these, and the protocol asks clients to try again. */
const RETRIED_STATUSES = new Set([429, 502, 503, 504]);

/** Speaks Trino's client protocol: a POST of the statement, and a GET of each `nextUri` until there is none. */
export class TrinoClient {
  readonly #settings: Settings;
  readonly #redact: Redact;
  #http: HttpClient | undefined;

  constructor(settings: Settings, redact: Redact) {
    this.#settings = settings;
    this.#redact = redact;
  }

  /** Cancels the statement on the server at the deadline, on the context's signal, and on any failure here. */
  run(sql: string, context: StatementContext): Promise<StatementResult> {
    return withDeadline(this.#settings, context.signal, async (signal) => {
      const headers = sessionHeaders(this.#settings, context);
      let page = this.#pageOf(
        await this.#send(STATEMENT_PATH, { method: "POST", headers, body: sql, signal }),
      );
      const meter = new ResultMeter();
      const rows: QueryValue[][] = [];
      let columns: StatementResult["columns"] = [];
      try {
        for (;;) {
          if (page.error) throw queryFailure(page.error);
          columns = page.columns ?? columns;
          for (const row of page.data ?? []) rows.push(meter.row(row.map(valueOf)));
          if (!page.nextUri)
            return { id: page.id, columns, rows, bytesScanned: page.stats.physicalInputBytes };
          page = this.#pageOf(await this.#get(pathOf(page.nextUri), signal));
        }
      } catch (error) {
        if (page.nextUri) await this.#cancel(page.nextUri);
        throw error;
      }
    });
  }

  /** The coordinator's own record of a statement that has run. */
  readQueryInfo(id: string, { signal }: StatementContext): Promise<HttpReply> {
    return withDeadline(this.#settings, signal, (deadline) =>
      this.#get(`/v1/query/${encodeURIComponent(id)}`, deadline),
    );
  }

  async close(): Promise<void> {
    await this.#http?.close();
  }

  /** A page can be fetched again, so one lost request need not cost a long query. */
  async #get(path: string, signal: AbortSignal): Promise<HttpReply> {
    for (const pause of RETRY_PAUSES_MS) {
      const reply = await this.#send(path, { method: "GET", signal }).catch((error: unknown) => {
        if (error instanceof WarehouseError && error.kind === "unreachable") return undefined;
        throw error;
      });
      if (reply && !RETRIED_STATUSES.has(reply.status)) return reply;
      await sleep(Number(reply?.headers["retry-after"]) * SECOND || pause, undefined, { signal });
    }
    return this.#send(path, { method: "GET", signal });
  }

  /** If this fails, Trino abandons the query once nobody has asked for its results for some minutes. */
  async #cancel(nextUri: string): Promise<void> {
    try {
      await this.#send(pathOf(nextUri), { method: "DELETE", signal: AbortSignal.timeout(CANCEL_TIMEOUT_MS) });
    } catch {
      // The caller reports the failure that led here.
    }
  }

  async #send(path: string, call: HttpCall): Promise<HttpReply> {
    this.#http ??= new HttpClient({ peer: "Trino", ca: readCa(this.#settings) });
    const headers = { ...call.headers, ...identityHeaders(this.#settings) };
    return this.#http.send(this.#settings.url.replace(/\/+$/, "") + path, { ...call, headers });
  }

  #pageOf({ status, headers, text }: HttpReply): Page {
    if (status === 200) return parsePage(text);
    const { kind, message } = statusFailure("Trino", status);
    // Trino gives its reason, such as a token that has expired, as plain text.
    const reason =
      headers["content-type"]?.startsWith("text/plain") && this.#redact(text).trim().split("\n")[0];
    throw new WarehouseError(kind, reason ? `${message} It says: ${truncate(reason, 300)}` : message);
  }
}

/**
 * Only the path of a `nextUri` is used, so every request goes to the configured address. Behind a load balancer
 * Trino may name its own host, or plain HTTP, and the credentials must go to neither.
 */
function pathOf(nextUri: string): string {
  const { pathname = "", search = "" } = URL.parse(nextUri) ?? {};
  const start = pathname.indexOf(`${STATEMENT_PATH}/`);
  if (start >= 0) return pathname.slice(start) + search;
  throw new WarehouseError(
    "unreachable",
    `Trino's answer points outside ${STATEMENT_PATH}, and was not followed.`,
  );
}

function readCa({ name, caFile, baseDir }: Settings): string | undefined {
  try {
    return caFile && readFileSync(resolve(baseDir, caFile), "utf8");
  } catch (error) {
    throw new WarehouseError("credentials", `Can't read warehouses.${name}.caFile: ${messageOf(error)}`);
  }
}

function identityHeaders({ user, password, token }: Settings): Record<string, string> {
  // Trino reads these as Latin-1. It may map the login to another name, so none is sent beside it.
  if (password !== undefined)
    return { authorization: `Basic ${Buffer.from(`${user}:${password}`, "latin1").toString("base64")}` };
  return { ...(user && { "x-trino-user": user }), ...(token && { authorization: `Bearer ${token}` }) };
}

function sessionHeaders(
  { tags = [] }: Settings,
  { contract, catalog, schema }: StatementContext,
): Record<string, string> {
  const id = truncate(contract, 200).replace(/[^!-~]|[,%]/gu, (character) =>
    Buffer.from(character).toString("hex").replace(/../g, "%$&"),
  );
  // A header can't hold every name. Only the bare names in a contract's own SQL need these two.
  const [sentCatalog, sentSchema] = [catalog, schema].map((name) => /^[ -~]+$/.exec(name ?? "")?.[0]);
  return {
    "content-type": "text/plain; charset=utf-8",
    "x-trino-source": "contractd",
    "x-trino-client-tags": ["contractd", `contract:${id}`, ...tags].join(","),
    "x-trino-time-zone": "UTC",
    // Without this, times are cut to milliseconds.
    "x-trino-client-capabilities": "PARAMETRIC_DATETIME",
    ...(sentCatalog && { "x-trino-catalog": sentCatalog }),
    ...(sentCatalog && sentSchema && { "x-trino-schema": sentSchema }),
  };
}
