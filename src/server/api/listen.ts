import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { Hono } from "hono";
import type { HttpSettings } from "../../config/config.ts";
import { messageOf, UserError } from "../../lib/errors.ts";
import type { ApiEnv } from "./api.ts";

/** How long the responses that are under way may take once the server stops. */
const CLOSE_GRACE_MS = 500;

export interface Listening {
  readonly url: string;
  stop(): Promise<void>;
}

/** The adapter's lightweight Request can't be cloned, which the body limit does when no length is stated. */
function toNativeRequest({ url, method, headers, body, signal }: Request): Request {
  return new Request(url, { method, headers, body, signal, duplex: "half" });
}

export function listenerOf(app: Hono<ApiEnv>): RequestListener {
  // By default the adapter replaces the global Request and Response, which the SDKs use too.
  const listener = getRequestListener((request) => app.fetch(toNativeRequest(request)), {
    overrideGlobalObjects: false,
  });
  return (request, response) => void listener(request, response);
}

export function urlOf({ host, port }: Pick<HttpSettings, "host" | "port">): string {
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

export async function listen(app: Hono<ApiEnv>, { host, port }: HttpSettings): Promise<Listening> {
  const server = createServer(listenerOf(app));
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw new UserError(
      (error as NodeJS.ErrnoException).code === "EADDRINUSE"
        ? `Port ${port} on ${host} is in use, perhaps by another contractd. Stop that, or set "http.port".`
        : `Can't listen on ${host}, port ${port}: ${messageOf(error)}. Check "http.host" and "http.port".`,
    );
  }
  return {
    url: urlOf({ host, port: (server.address() as AddressInfo).port }),
    async stop() {
      const timer = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
      await once(server.close(), "close");
      clearTimeout(timer);
    },
  };
}
