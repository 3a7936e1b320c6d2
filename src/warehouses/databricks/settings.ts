import { unescape } from "node:querystring";
import type { z } from "zod";
import { UserError } from "../../lib/errors.ts";
import type { Zod } from "../engine.ts";

export interface DatabricksSettings {
  /** The workspace's host name, with or without `https://`. */
  readonly host: string;
  readonly warehouseId: string;
  /** For contracts whose server names none. */
  readonly catalog?: string;
  readonly token?: string;
  /** With `clientSecret`, a service principal's OAuth credentials. */
  readonly clientId?: string;
  readonly clientSecret?: string;
  /** Accepts that row filters and column masks may hide data from the checks. */
  readonly allowRowSecurity?: boolean;
}

export const DEFAULT_SCHEMA = "default";

export function workspaceUrlOf(host: string): URL | null {
  return URL.parse(host.includes("://") ? host : `https://${host}`);
}

/** Every request carries a secret, so plain HTTP may not leave the machine. */
function isWorkspace(host: string): boolean {
  const url = workspaceUrlOf(host);
  if (!url || url.href !== `${url.origin}/`) return false;
  return url.protocol === "https:" || /^http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:|$)/.test(url.origin);
}

function hasOneSignIn({ token, clientId, clientSecret }: DatabricksSettings): boolean {
  return [clientId, clientSecret].every((value) => (value === undefined) !== (token === undefined));
}

export function databricksSettings(z: Zod): z.ZodType<DatabricksSettings> {
  const text = z.string().min(1);
  return z
    .strictObject({
      host: text.refine(
        isWorkspace,
        "must be the workspace's HTTPS host with no path, such as dbc-a1b2c3d4-e5f6.cloud.databricks.com",
      ),
      warehouseId: z.string().regex(/^\w+$/, "must be the last part of the SQL warehouse's HTTP path"),
      catalog: text.optional(),
      token: text.optional(),
      clientId: text.optional(),
      clientSecret: text.optional(),
      allowRowSecurity: z.boolean().optional(),
    })
    .refine(hasOneSignIn, "needs either token, or clientId and clientSecret");
}

/** The form that Databricks gives for SQLAlchemy. Any user but `token` is a service principal's client id. */
export function settingsOfUrl(text: string): DatabricksSettings {
  const url = URL.parse(text);
  const { http_path: path = "", catalog, ...others } = Object.fromEntries(url?.searchParams ?? []);
  const warehouseId = /^\/?sql\/1\.0\/(?:warehouses|endpoints)\/(\w+)$/.exec(path)?.[1];
  if (!url?.username || !url.password || url.pathname.length > 1 || warehouseId === undefined) {
    throw new UserError(
      "Write the URL as databricks://token:TOKEN@host?http_path=/sql/1.0/warehouses/ID, with a SQL warehouse's path.",
    );
  }
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) {
    const advice = unknown === "schema" ? "Name the schema in the contract, or with --schema." : "Remove it.";
    throw new UserError(`A Databricks URL takes http_path and catalog, and no ${unknown}. ${advice}`);
  }
  const [user, secret] = [unescape(url.username), unescape(url.password)];
  const signIn = user === "token" ? { token: secret } : { clientId: user, clientSecret: secret };
  return { host: url.host, warehouseId, catalog, ...signIn };
}
