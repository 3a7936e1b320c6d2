import type { IncomingHttpHeaders } from "node:http";
import { text } from "node:stream/consumers";
import { type Dispatcher, EnvHttpProxyAgent, errors, request } from "undici";
import type { z } from "zod";
import { messageOf } from "../lib/errors.ts";
import { readProxyOptions } from "../lib/proxy.ts";
import { SECOND } from "../lib/time/units.ts";
import type { CommonSettings } from "./common-settings.ts";
import { timedOut, WarehouseError } from "./errors.ts";
import { MAX_RESULT_BYTES, resultTooLarge } from "./result-limits.ts";

export interface HttpCall {
  readonly method: "GET" | "POST" | "DELETE";
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string;
  readonly signal?: AbortSignal;
}

export interface HttpReply {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly text: string;
}

/**
 * For the engines whose API is plain HTTP. It obeys HTTPS_PROXY and NO_PROXY, and follows no redirect, which would
 * take the credentials to an address that nobody configured.
 */
export class HttpClient {
  readonly #peer: string;
  readonly #ca: string | undefined;
  #agent: Dispatcher | undefined;

  /** `peer` names the service in messages. `ca` holds the certificates to trust in place of the usual ones. */
  constructor({ peer, ca }: { readonly peer: string; readonly ca?: string }) {
    this.#peer = peer;
    this.#ca = ca;
  }

  /** Resolves with a reply of any status. Rejects with the signal's reason, or else with a `WarehouseError`. */
  async send(url: string | URL, call: HttpCall): Promise<HttpReply> {
    try {
      this.#agent ??= this.#newAgent();
      const { statusCode, headers, body } = await request(url, {
        ...call,
        headers: { "user-agent": "contractd", ...call.headers },
        dispatcher: this.#agent,
      });
      return { status: statusCode, headers, text: await text(body) };
    } catch (error) {
      call.signal?.throwIfAborted();
      if (error instanceof errors.ResponseExceededMaxSizeError) throw resultTooLarge();
      throw new WarehouseError("unreachable", `Can't reach ${this.#peer}: ${messageOf(error)}`);
    }
  }

  async close(): Promise<void> {
    const agent = this.#agent;
    this.#agent = undefined;
    await agent?.destroy();
  }

  #newAgent(): Dispatcher {
    const tls = { ca: this.#ca };
    // JSON may spell a value in more bytes than it has.
    const maxResponseSize = 2 * MAX_RESULT_BYTES;
    return new EnvHttpProxyAgent({ ...readProxyOptions(), connect: tls, requestTls: tls, maxResponseSize });
  }
}

/** Nothing, where the text is not JSON of this shape. */
export function parseJson<T>(text: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** What a status means where the engine's own reply says no more. */
export function statusFailure(peer: string, status: number): WarehouseError {
  const answered = `${peer} answered with HTTP ${status}.`;
  if (status === 401) return new WarehouseError("credentials", `${answered} Check the credentials.`);
  if (status === 403) return new WarehouseError("credentials", `${answered} Check what the user may do.`);
  if (status === 429) return new WarehouseError("transient", `${answered} It asks for fewer requests.`);
  if (status >= 500 || status === 408) return new WarehouseError("unreachable", answered);
  const advice = status < 400 ? "Redirects are not followed: set the final address." : "Check its address.";
  return new WarehouseError("unreachable", `${answered} ${advice}`);
}

/** Gives `work` a signal that aborts with `signal`, or with a `WarehouseError` after the warehouse's `timeout`. */
export async function withDeadline<T>(
  settings: Pick<CommonSettings, "name" | "timeout">,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  signal?.throwIfAborted();
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(timedOut(settings)), settings.timeout * SECOND);
  const abort = (): void => controller.abort(signal?.reason);
  signal?.addEventListener("abort", abort, { once: true });
  try {
    return await work(controller.signal);
  } catch (error) {
    controller.signal.throwIfAborted();
    throw error;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}
