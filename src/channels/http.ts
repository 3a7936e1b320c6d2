import { unescape } from "node:querystring";
import { type Dispatcher, EnvHttpProxyAgent, fetch, type RequestInit, type Response } from "undici";
import { messageOf } from "../lib/errors.ts";
import { type ProxyOptions, readProxyOptions } from "../lib/proxy.ts";
import { SECOND } from "../lib/time/units.ts";
import { oneLine } from "./excerpt.ts";
import { anySignal, isTransientStatus, networkFailure, TIMEOUT_MS } from "./network.ts";
import { DeliveryError } from "./notifier.ts";

let cached: { readonly key: string; readonly agent: Dispatcher } | undefined;

/** Routes by HTTPS_PROXY, HTTP_PROXY and NO_PROXY. Undefined where no proxy is set. */
export function proxyDispatcher(): Dispatcher | undefined {
  const options = proxyOptions();
  if (!options.httpProxy && !options.httpsProxy) return undefined;
  const key = JSON.stringify(options);
  if (cached?.key !== key) cached = { key, agent: new EnvHttpProxyAgent(options) };
  return cached.agent;
}

function proxyOptions(): ProxyOptions {
  try {
    return readProxyOptions();
  } catch (error) {
    throw new DeliveryError("setup", messageOf(error));
  }
}

/** The `fetch` for all HTTP requests of the channels and the heartbeat. */
export async function proxiedFetch(url: string | URL, init: RequestInit): Promise<Response> {
  return fetch(url, { ...init, dispatcher: proxyDispatcher() });
}

export interface HttpRequest {
  /** Starts each error message, as in "The webhook". */
  readonly peer: string;
  readonly method: "GET" | "POST" | "OPTIONS";
  readonly url: string;
  readonly body?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
}

export interface HttpReply {
  readonly ok: boolean;
  readonly status: number;
  readonly retryAfter: string | null;
  /** The start of the body, on one line. */
  readonly text: string;
}

/** Sends one request. Throws a DeliveryError if there is no answer. */
export async function sendRequest({
  peer,
  method,
  url,
  body,
  headers,
  signal,
}: HttpRequest): Promise<HttpReply> {
  const target = new URL(url);
  // fetch refuses a URL with a login in it.
  const login = Buffer.from(unescape(`${target.username}:${target.password}`)).toString("base64");
  const authorization = (target.username || target.password) && { authorization: `Basic ${login}` };
  target.username = target.password = "";
  const response = await proxiedFetch(target, {
    method,
    headers: { "user-agent": "contractd", ...authorization, ...headers },
    body,
    // A redirect would take the alert, or a routing key, to an address that nobody configured.
    redirect: "manual",
    signal: anySignal(signal, AbortSignal.timeout(TIMEOUT_MS)),
  }).catch((error: unknown) => {
    throw networkFailure(peer, error);
  });
  const { ok, status } = response;
  return {
    ok,
    status,
    retryAfter: response.headers.get("retry-after"),
    text: await readFirstChunk(response),
  };
}

/** Posts once. The body is already serialised, so that it can be signed. Anything but a 2xx is a DeliveryError. */
export async function postJson(request: Omit<HttpRequest, "method">): Promise<void> {
  const headers = { "content-type": "application/json", ...request.headers };
  const reply = await sendRequest({ ...request, method: "POST", headers });
  if (!reply.ok) throw httpFailure(request.peer, reply);
}

/** The body may be of any size, and is wanted only for an error message. */
async function readFirstChunk(response: Response): Promise<string> {
  const reader = response.body?.getReader();
  const chunk: unknown = await reader?.read().then(
    ({ value }) => value as unknown,
    () => undefined,
  );
  await reader?.cancel().catch(() => undefined);
  return chunk instanceof Uint8Array ? oneLine(Buffer.from(chunk).toString()) : "";
}

function httpFailure(peer: string, { status, retryAfter, text: body }: HttpReply): DeliveryError {
  const reason = `${peer} answered HTTP ${status}`;
  if (status < 400)
    return new DeliveryError("setup", `${reason}. Redirects are not followed: set the final URL.`);
  const text = body ? `${reason}: ${body}` : `${reason}.`;
  if (isTransientStatus(status)) {
    return new DeliveryError("transient", text, parseRetryAfter(retryAfter));
  }
  return new DeliveryError([401, 403, 404, 405, 407].includes(status) ? "setup" : "refused", text);
}

/** Gives seconds. The header holds a number of seconds, or a date. */
function parseRetryAfter(header: string | null): number | undefined {
  if (header === null) return undefined;
  const seconds = /^\d+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / SECOND;
  return Number.isNaN(seconds) ? undefined : seconds;
}
