import { UserError } from "./errors.ts";

/** As undici's `EnvHttpProxyAgent` takes them. A proxy that is not set is an empty text. */
export interface ProxyOptions {
  readonly httpProxy: string;
  readonly httpsProxy: string;
  readonly noProxy: string;
  readonly proxyTunnel: false;
}

/** Reads HTTPS_PROXY, HTTP_PROXY and NO_PROXY. Throws a `UserError` where one is no proxy's URL. */
export function readProxyOptions(): ProxyOptions {
  return {
    httpProxy: proxyUrlIn("HTTP_PROXY"),
    httpsProxy: proxyUrlIn("HTTPS_PROXY"),
    noProxy: variable("NO_PROXY"),
    // Plain HTTP is forwarded and not tunnelled, because many proxies allow CONNECT only to port 443.
    proxyTunnel: false,
  };
}

function variable(name: string): string {
  return process.env[name.toLowerCase()] || process.env[name] || "";
}

function proxyUrlIn(name: string): string {
  const written = variable(name);
  // curl and most other programs accept a proxy with no scheme.
  const url = written === "" || written.includes("://") ? written : `http://${written}`;
  if (url === "" || (/^(https?|socks5?):\/\//i.test(url) && URL.canParse(url))) return url;
  // The value may hold a password, so it is not shown.
  throw new UserError(`${name} is not a proxy's URL. Write it as http://HOST:PORT.`);
}
