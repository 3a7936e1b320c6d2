import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";

export interface Submission {
  statement: string;
  warehouse_id: string;
  catalog?: string;
  schema?: string;
  row_limit?: number;
  wait_timeout: string;
  disposition: string;
  query_tags: { key: string; value: string }[];
}

export interface Outcome {
  columns?: { name: string; type_text: string }[];
  rows?: (string | null)[][];
  error?: { error_code: string; message: string };
}

export interface Reply {
  status?: number;
  headers?: Record<string, string>;
  body?: unknown;
}

interface Statement extends Submission {
  id: string;
  state: string;
  outcome?: Outcome;
}

export const SECRETS = { token: "dapi0123456789", clientId: "principal", clientSecret: "dose0123456789" };
export const WAREHOUSE_ID = "a1b2c3d4e5f6a7b8";

const refusal = (status: number, error_code: string | number, message: string): Reply => ({
  status,
  body: { error_code, message },
});

/** A workspace's OAuth endpoint and its Statement Execution, SQL Warehouses and Tables APIs, on loopback. */
export class Workspace {
  /** Each request as `METHOD path`. */
  readonly requests: string[] = [];
  readonly statements: Statement[] = [];
  /** Unity Catalog's records, by full name. */
  readonly tables = new Map<string, Record<string, unknown>>();
  readonly warehouse = { state: "RUNNING", auto_stop_mins: 10 };
  readonly tokens = new Set([SECRETS.token]);
  tokenSeconds = 3600;
  rowsPerChunk = 1000;
  execute: (submission: Submission) => Outcome | Promise<Outcome> = () => ({ rows: [["1"]] });
  /** May answer a request in place of the workspace, or change the answer that `usual` gives. */
  intercept?: (request: string, usual: () => Promise<Reply>) => Reply | Promise<Reply> | undefined;
  host = "";

  readonly #server = createServer((request, response) => void this.#answer(request, response));

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.host = `http://127.0.0.1:${this.#server.address().port}`;
    return this;
  }

  get settings() {
    return { host: this.host, warehouseId: WAREHOUSE_ID, catalog: "main", token: SECRETS.token };
  }

  stop() {
    this.#server.close().closeAllConnections();
  }

  /** A managed Delta table, unless `info` says otherwise. */
  addTable(fullName: string, info: Record<string, unknown>) {
    const [catalog_name, schema_name, name] = fullName.toLowerCase().split(".");
    const usual = { table_id: randomUUID(), table_type: "MANAGED", data_source_format: "DELTA" };
    this.tables.set(fullName.toLowerCase(), { catalog_name, schema_name, name, ...usual, ...info });
  }

  async #answer(request: IncomingMessage, response: ServerResponse) {
    const line = `${request.method} ${request.url}`;
    this.requests.push(line);
    const sent = await text(request);
    const usual = () => this.#route(request, sent);
    const { status = 200, headers, body = {} } = await (this.intercept?.(line, usual) ?? usual());
    response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
  }

  async #route({ method, url, headers }: IncomingMessage, sent: string): Promise<Reply> {
    const { pathname, searchParams } = new URL(url!, this.host);
    const route = `${method} ${decodeURIComponent(pathname)}`;
    const after = (prefix: string) => (route.startsWith(prefix) ? route.slice(prefix.length) : undefined);
    if (route === "POST /oidc/v1/token") return this.#grant(headers.authorization, sent);
    if (!this.tokens.has(headers.authorization?.replace("Bearer ", "") ?? ""))
      return refusal(403, 403, "Invalid access token.");
    if (route === `GET /api/2.0/sql/warehouses/${WAREHOUSE_ID}`) return { body: this.warehouse };
    if (after("GET /api/2.0/sql/warehouses/"))
      return refusal(404, "RESOURCE_DOES_NOT_EXIST", "The SQL warehouse does not exist.");
    if (route === "POST /api/2.0/sql/statements") return this.#submit(JSON.parse(sent));
    if (route === "GET /api/2.1/unity-catalog/tables") return this.#list(searchParams);
    const table = after("GET /api/2.1/unity-catalog/tables/")?.toLowerCase();
    if (table && this.tables.has(table)) return { body: this.tables.get(table) };
    if (table) return refusal(404, "TABLE_DOES_NOT_EXIST", `Table '${table}' does not exist.`);
    const [id, action, , index] = after(`${method} /api/2.0/sql/statements/`)?.split("/") ?? [];
    const statement = this.statements.find((each) => each.id === id);
    if (!statement) return refusal(404, "ENDPOINT_NOT_FOUND", `No API found for '${route}'`);
    if (action === "result") return { body: this.#chunk(statement, Number(index)) };
    if (action === "cancel") {
      statement.state = "CANCELED";
      return {};
    }
    await this.#advance(statement, 0);
    return this.#status(statement);
  }

  #grant(authorization: string | undefined, sent: string): Reply {
    const isKnown = authorization === `Basic ${btoa(`${SECRETS.clientId}:${SECRETS.clientSecret}`)}`;
    if (!isKnown || sent !== "grant_type=client_credentials&scope=all-apis")
      return { status: 401, body: { error: "invalid_client" } };
    const token = randomUUID();
    this.tokens.add(token);
    return { body: { access_token: token, token_type: "Bearer", expires_in: this.tokenSeconds } };
  }

  /** Two tables on each page. */
  #list(parameters: URLSearchParams): Reply {
    const prefix = `${parameters.get("catalog_name")}.${parameters.get("schema_name")}.`.toLowerCase();
    const all = [...this.tables].filter(([name]) => name.startsWith(prefix)).map(([, info]) => info);
    const end = Number(parameters.get("page_token")) + 2;
    return {
      body: { tables: all.slice(end - 2, end), next_page_token: end < all.length ? `${end}` : undefined },
    };
  }

  async #submit(submission: Submission): Promise<Reply> {
    if (!/^(0|[5-9]|[1-4]\d|50)s$/.test(submission.wait_timeout))
      return refusal(400, "INVALID_PARAMETER_VALUE", "wait_timeout must be 0, or between 5 and 50 seconds.");
    const statement = { ...submission, id: randomUUID(), state: "PENDING" };
    this.statements.push(statement);
    if (this.warehouse.state === "STOPPED") this.warehouse.state = "STARTING";
    await this.#advance(statement, parseInt(submission.wait_timeout));
    return this.#status(statement);
  }

  /** A second of waiting lasts 50 ms here. */
  async #advance(statement: Statement, waitSeconds: number) {
    if (statement.state !== "PENDING" || this.warehouse.state !== "RUNNING") return;
    statement.state = "RUNNING";
    const ended = Promise.resolve(this.execute(statement)).then((outcome) => {
      if (statement.state === "RUNNING")
        Object.assign(statement, { outcome, state: outcome.error ? "FAILED" : "SUCCEEDED" });
    });
    await Promise.race([ended, once(AbortSignal.timeout(waitSeconds * 50), "abort")]);
  }

  #status(statement: Statement): Reply {
    const {
      id,
      state,
      outcome: { columns = [], rows = [], error } = {},
      row_limit: limit = Infinity,
    } = statement;
    const body = { statement_id: id, status: { state, error } };
    if (state !== "SUCCEEDED") return { body };
    const manifest = {
      schema: { columns },
      total_row_count: Math.min(rows.length, limit),
      truncated: rows.length > limit,
    };
    return { body: { ...body, manifest, result: this.#chunk(statement, 0) } };
  }

  /** Its link leads nowhere, so a client that follows links fails. */
  #chunk({ outcome, row_limit: limit }: Statement, index: number) {
    const rows = outcome?.rows?.slice(0, limit) ?? [];
    const end = (index + 1) * this.rowsPerChunk;
    if (rows.length === 0) return {};
    return {
      data_array: rows.slice(end - this.rowsPerChunk, end),
      ...(end < rows.length && { next_chunk_index: index + 1, next_chunk_internal_link: "/elsewhere" }),
    };
  }
}
