import { setMaxListeners } from "node:events";
import { messageOf } from "../lib/errors.ts";
import { SECOND } from "../lib/time/units.ts";
import { DeliveryError } from "./notifier.ts";

export const TIMEOUT_MS: number = 10 * SECOND;

const NEVER_CONNECTED = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|EHOSTUNREACH/;
/** undici gives a proxy's status only in its message. */
const PROXY_REFUSED = /^Proxy (?:response|Authentication Required) \((\d+)\)/;

/**
 * A signal that aborts with the first of these short-lived ones. On Node 20, `AbortSignal.any` lets the garbage
 * collector take a timeout that it was given, which then never fires.
 */
export function anySignal(...signals: readonly (AbortSignal | undefined)[]): AbortSignal {
  const controller = new AbortController();
  for (const signal of signals) {
    if (!signal) continue;
    if (signal.aborted) controller.abort(signal.reason);
    setMaxListeners(0, signal);
    signal.addEventListener("abort", () => controller.abort(signal.reason), { once: true });
  }
  return controller.signal;
}

export function isTransientStatus(status: number): boolean {
  return status >= 500 || status === 408 || status === 429;
}

/** Classifies what `fetch` threw, by whether the request can have reached `peer`. */
export function networkFailure(peer: string, error: unknown): DeliveryError {
  if (error instanceof DeliveryError) return error;
  if (error instanceof Error && error.name === "TimeoutError") {
    return new DeliveryError("timeout", `${peer} did not answer in ${TIMEOUT_MS / SECOND} seconds.`);
  }
  const reason = messageOf(rootCause(error));
  const proxyStatus = PROXY_REFUSED.exec(reason)?.[1];
  if (proxyStatus) return proxyFailure(peer, Number(proxyStatus));
  const kind = NEVER_CONNECTED.test(reason) ? "transient" : "uncertain";
  return new DeliveryError(kind, `${peer} could not be reached: ${reason}`);
}

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}

/** The request has not left the proxy. A 4xx is its policy or its login, which the operators must fix. */
function proxyFailure(peer: string, status: number): DeliveryError {
  const reason = `${peer} could not be reached: the proxy answered HTTP ${status}.`;
  if (isTransientStatus(status)) return new DeliveryError("transient", reason);
  return new DeliveryError("setup", `${reason} Check HTTPS_PROXY, HTTP_PROXY and NO_PROXY.`);
}
