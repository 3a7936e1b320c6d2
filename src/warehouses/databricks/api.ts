import { z } from "zod";
import { formatDuration } from "../../lib/text/format.ts";
import { pause } from "../../lib/time/pause.ts";
import { MINUTE, SECOND } from "../../lib/time/units.ts";
import { WarehouseError } from "../errors.ts";
import { type HttpCall, HttpClient, type HttpReply, parseJson, statusFailure } from "../http.ts";
import { PEER, requestFailure } from "./failures.ts";
import { type DatabricksSettings, workspaceUrlOf } from "./settings.ts";

export interface ApiRequest {
  /** After `/api/`. Each part is escaped. */
  readonly path: readonly string[];
  readonly parameters?: Readonly<Record<string, string>>;
  /** With this, the request is a POST. */
  readonly body?: object;
}

const REQUEST_LIMIT_MS = MINUTE;
/** How often a request is sent again that was told when to come back, and the longest that it waits for that. */
const MAX_RETRIES = 3;
const MAX_RETRY_AFTER_MS = MINUTE;
/** An OAuth token is renewed this long before it expires. */
const RENEWAL_MARGIN_MS = 5 * MINUTE;

const grant = z.object({ access_token: z.string(), expires_in: z.coerce.number() });

function parseReply<T>({ text }: HttpReply, shape: z.ZodType<T>): T {
  const parsed = parseJson(text || "{}", shape);
  if (parsed !== undefined) return parsed;
  throw new WarehouseError("unreachable", "The answer was not that of Databricks. Check host and any proxy.");
}

/** The workspace's REST API. Every address is made here from `host`, and no link in a reply is followed. */
export class Api {
  readonly #settings: DatabricksSettings;
  readonly #origin: string | undefined;
  readonly #http = new HttpClient({ peer: PEER });
  #grant: { readonly token: string; readonly renewAt: number } | undefined;

  constructor(settings: DatabricksSettings) {
    this.#settings = settings;
    this.#origin = workspaceUrlOf(settings.host)?.origin;
  }

  /** Rejects with a `WarehouseError`, or with the signal's reason. */
  async call<T>(request: ApiRequest, shape: z.ZodType<T>, signal: AbortSignal | undefined): Promise<T> {
    let mayRenew = this.#grant !== undefined;
    for (let retries = 0; ; retries += 1) {
      const reply = await this.#sendSignedIn(request, signal);
      if (reply.status === 200) return parseReply(reply, shape);
      const failure = requestFailure(reply);
      const pauseMs = Number(reply.headers["retry-after"]) * SECOND;
      if (failure.kind === "credentials" && mayRenew) {
        [this.#grant, mayRenew] = [undefined, false];
      } else if (
        [429, 503].includes(reply.status) &&
        pauseMs <= MAX_RETRY_AFTER_MS &&
        retries < MAX_RETRIES
      ) {
        await pause(pauseMs, signal);
      } else throw failure;
    }
  }

  close(): Promise<void> {
    return this.#http.close();
  }

  async #sendSignedIn({ path, parameters, body }: ApiRequest, signal?: AbortSignal): Promise<HttpReply> {
    const token = this.#settings.token ?? (await this.#oauthToken(signal));
    const query = parameters ? `?${new URLSearchParams(parameters).toString()}` : "";
    return this.#send(`/api/${path.map(encodeURIComponent).join("/")}${query}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: body && JSON.stringify(body),
      signal,
    });
  }

  async #oauthToken(signal: AbortSignal | undefined): Promise<string> {
    if (this.#grant && Date.now() < this.#grant.renewAt) return this.#grant.token;
    const { clientId, clientSecret } = this.#settings;
    const reply = await this.#send("/oidc/v1/token", {
      method: "POST",
      headers: {
        authorization: `Basic ${Buffer.from(`${clientId}:${clientSecret}`).toString("base64")}`,
        "content-type": "application/x-www-form-urlencoded",
      },
      body: "grant_type=client_credentials&scope=all-apis",
      signal,
    });
    if (reply.status === 400 || reply.status === 401) {
      const advice = "Check them, and that the secret has not expired.";
      throw new WarehouseError("credentials", `Databricks refused clientId and clientSecret. ${advice}`);
    }
    if (reply.status !== 200) throw statusFailure(PEER, reply.status);
    const { access_token: token, expires_in: seconds } = parseReply(reply, grant);
    this.#grant = { token, renewAt: Date.now() + seconds * SECOND - RENEWAL_MARGIN_MS };
    return token;
  }

  async #send(path: string, { signal, ...call }: HttpCall): Promise<HttpReply> {
    const limit = AbortSignal.timeout(REQUEST_LIMIT_MS);
    const either = signal ? AbortSignal.any([signal, limit]) : limit;
    return this.#http.send(`${this.#origin}${path}`, { ...call, signal: either }).catch((error: unknown) => {
      if (error !== limit.reason) throw error;
      const waited = formatDuration(REQUEST_LIMIT_MS / SECOND);
      throw new WarehouseError("unreachable", `Databricks did not answer within ${waited}.`);
    });
  }
}
