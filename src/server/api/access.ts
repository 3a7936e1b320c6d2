import type { HonoRequest, MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import { parse as parseCookies } from "hono/utils/cookie";
import type { Knex } from "knex";
import { type AccessToken, isLoopback } from "../../config/access.ts";
import type { HttpSettings, Config } from "../../config/config.ts";
import { StoreOutageError } from "../../store/errors.ts";
import { findPerson, isRevoked } from "../../store/sessions.ts";
import { type Actor, UNLIMITED } from "../access/authorize.ts";
import { actorOf } from "../access/oidc.ts";
import type { FindOutline } from "../queries/consumer-status.ts";
import { type ApiEnv, USER_HEADER } from "./api.ts";
import { findSessionToken, findToken, OIDC_COOKIE, SESSION_COOKIE } from "./credentials.ts";

/** Identifies the caller, or throws an HTTP error. It asks for the store only to look up a session. */
export type Identify = (request: HonoRequest, now: Date, store: () => Knex) => Actor | Promise<Actor>;

/** For a command in this process, or on the embedded store's socket: it could open the store by itself. */
export const identifyLocally: Identify = (request) => ({
  name: decodeURIComponent(request.header(USER_HEADER) ?? "local"),
  authentication: "system",
  grants: UNLIMITED,
});

export function identifyOverNetwork(http: HttpSettings): Identify {
  return (request, now, store) => {
    if (http.tokens.length > 0 || http.oidc) return findCaller(request, http, now, store);
    if (!isLoopback(http.host)) {
      refuse(`contractd listens on ${http.host}, so it needs a token. Set "http.token" and send it.`);
    }
    refuseOtherHosts(request, http);
    refuseCrossSiteWrite(request, http);
    return { name: "local", authentication: "none", grants: UNLIMITED };
  };
}

async function findCaller(
  request: HonoRequest,
  http: HttpSettings,
  now: Date,
  store: () => Knex,
): Promise<Actor> {
  const bearer = /^Bearer +(.+)$/i.exec(request.header("authorization") ?? "")?.[1];
  const holder = bearer === undefined ? undefined : findToken(bearer, http.tokens);
  if (holder) return tokenActor(holder);
  const actor = bearer === undefined ? await findSessionActor(request, http, now, store) : undefined;
  if (!actor)
    throw new HTTPException(401, { message: 'Send a valid token, as "Authorization: Bearer TOKEN".' });
  // A browser sends the cookie even when another site caused the request.
  refuseCrossSiteWrite(request, http);
  return actor;
}

export function tokenActor({ name, scope, contracts }: AccessToken): Actor {
  return { name, authentication: "token", grants: [{ scope, contracts }] };
}

/** Whom the request's cookies have signed in, by the provider or with a token. */
export async function findSessionActor(
  request: HonoRequest,
  { oidc, tokens }: HttpSettings,
  now: Date,
  store: () => Knex,
): Promise<Actor | undefined> {
  const { [OIDC_COOKIE]: personal, [SESSION_COOKIE]: signed = "" } = parseCookies(
    request.header("cookie") ?? "",
  );
  if (oidc && personal !== undefined) {
    const person = await findPerson(store(), personal, now);
    const actor = person && actorOf(person, oidc);
    if (actor && actor.grants.length > 0) return actor;
  }
  const holder = findSessionToken(signed, tokens, now);
  return holder && !(await isRevoked(store(), signed)) ? tokenActor(holder) : undefined;
}

/** Guards against DNS rebinding: any site can point its own name at loopback. */
function refuseOtherHosts(request: HonoRequest, http: HttpSettings): void {
  const { host, hostname } = new URL(request.url);
  if (!isLoopback(hostname) && host !== hostOf(http.publicUrl)) {
    refuse(`Without "http.token", contractd answers only to localhost, not to ${host}.`);
  }
}

/** Browsers send Sec-Fetch-Site only to HTTPS and loopback, and Origin with every write. Programs send neither. */
export function refuseCrossSiteWrite(request: HonoRequest, http: HttpSettings): void {
  const [site, origin] = [request.header("sec-fetch-site"), request.header("origin")];
  if (isRead(request) || site === "same-origin") return;
  const isOwnOrigin =
    origin === undefined || [request.url, http.publicUrl ?? request.url].map(hostOf).includes(hostOf(origin));
  if (!isOwnOrigin || (site ?? "none") !== "none") refuse("Another site may not change anything.");
}

function hostOf(url: string | undefined): string | undefined {
  return url !== undefined && URL.canParse(url) ? new URL(url).host : undefined;
}

export function isRead(request: Pick<HonoRequest, "method">): boolean {
  return request.method === "GET" || request.method === "HEAD";
}

function refuse(message: string): never {
  throw new HTTPException(403, { message });
}

export interface Service {
  readonly config: Config;
  readonly identify: Identify;
  /** Undefined while the daemon waits for its store. */
  readonly db: () => Knex | undefined;
  readonly now: () => Date;
  readonly findOutline?: FindOutline;
}

export function requireStore({ db }: Service): Knex {
  const store = db();
  if (!store) throw new StoreOutageError("contractd is waiting for its store.");
  return store;
}

/** Authenticates the caller, and fills in `c.var` for the routes. Every caller may read. To act, a route calls `perform`. */
export function authenticate(service: Service): MiddlewareHandler<ApiEnv> {
  return async (c, next) => {
    const now = service.now();
    c.set("now", now);
    c.set("receivedAt", now);
    c.set("caller", await service.identify(c.req, now, () => requireStore(service)));
    c.set("db", requireStore(service));
    c.set("config", service.config);
    c.set("findOutline", service.findOutline);
    await next();
  };
}
