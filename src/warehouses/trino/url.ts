import { unescape } from "node:querystring";
import { UserError } from "../../lib/errors.ts";
import { listOf } from "../../lib/text/format.ts";
import type { TrinoSettings } from "./settings.ts";

export const URL_EXAMPLE = "trino://user@host/catalog";

const PARAMETERS = ["ssl", "token", "caFile"];
const HTTPS_PORTS = ["", "443", "8443"];

/** The settings of `--url`. No message quotes the URL, which may hold a password. */
export function parseTrinoUrl(text: string): TrinoSettings {
  const url = URL.parse(text);
  const [catalog, schema, ...more] =
    url?.pathname
      .split("/")
      .filter(Boolean)
      .map((name) => unescape(name)) ?? [];
  if (!url?.hostname || url.hash || more.length > 0)
    throw new UserError(
      "Write the URL as trino://USER:PASSWORD@HOST:PORT/CATALOG/SCHEMA, and percent-encode each part.",
    );
  if ([...url.searchParams.keys()].some((key) => !PARAMETERS.includes(key)))
    throw new UserError(`A Trino URL takes only ${listOf(PARAMETERS)}. Other settings need a configuration.`);
  const { ssl, token, caFile } = Object.fromEntries(url.searchParams);
  const [user, password] = [url.username, url.password].map((part) => unescape(part) || undefined);
  if (user === undefined && token === undefined)
    throw new UserError(`Add a user to the URL, as in ${URL_EXAMPLE}.`);
  if (password !== undefined && token !== undefined)
    throw new UserError("Give the URL a password or a token, not both.");
  if (ssl !== undefined && ssl !== "true" && ssl !== "false")
    throw new UserError("The URL's ssl must be true or false.");
  const needsTls = (password ?? token ?? caFile) !== undefined;
  if (needsTls && ssl === "false")
    throw new UserError("A password, a token or a caFile needs TLS. Remove ssl=false.");
  const hasTls = ssl === undefined ? needsTls || HTTPS_PORTS.includes(url.port) : ssl === "true";
  return {
    url: `${hasTls ? "https" : "http"}://${url.host}`,
    user,
    password,
    token,
    caFile,
    catalog,
    schema,
  };
}
