import { randomBytes } from "node:crypto";
import { type Context, Hono } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import type { CookieOptions } from "hono/utils/cookie";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { z } from "zod";
import type { OidcSettings } from "../../config/access.ts";
import { SECOND, SECONDS_PER_MINUTE } from "../../lib/time/units.ts";
import { explainWriteFailure, isStoreOutage, NotFoundError } from "../../store/errors.ts";
import { deleteSession, insertSession, type Person, revokeSession } from "../../store/sessions.ts";
import type { Actor } from "../access/authorize.ts";
import {
  actorOf,
  beginSignIn,
  finishSignIn,
  noAccessMessage,
  providerProblemOf,
  redirectUriOf,
} from "../access/oidc.ts";
import {
  findSessionActor,
  refuseCrossSiteWrite,
  requireStore,
  type Service,
  tokenActor,
} from "../api/access.ts";
import type { ApiEnv } from "../api/api.ts";
import {
  findSessionToken,
  findToken,
  newSession,
  OIDC_COOKIE,
  SESSION_COOKIE,
  SESSION_SECONDS,
} from "../api/credentials.ts";
import { parseInput } from "../api/input.ts";
import { type ActorContext, audit } from "../services/perform.ts";
import { goTo, type PageResponse, show } from "./respond.tsx";
import { returnPathOf } from "./return-path.ts";
import { SignInView } from "./views/sign-in.tsx";

const PENDING_COOKIE = "contractd_sign_in";
const PENDING_SECONDS = 15 * SECONDS_PER_MINUTE;

const signInForm = z.object({ token: z.string(), next: z.string().default("") });
const pendingCookie = z.object({
  state: z.string(),
  nonce: z.string(),
  verifier: z.string(),
  next: z.string(),
});

/** The routes that need no identity. None writes to the store until it has established one. */
export function sessionRoutes(service: Service): Hono<ApiEnv> {
  const contextOf = ({ var: { config, now } }: Context<ApiEnv>, actor: Actor): Omit<ActorContext, "now"> => ({
    db: requireStore(service),
    config,
    actor,
    via: "page",
    receivedAt: now,
  });
  return new Hono<ApiEnv>()
    .get("/sign-in", (c) => goTo(c, ""))
    .post("/sign-in", async (c) => {
      const { http } = c.var.config;
      refuseCrossSiteWrite(c.req, http);
      const { token, next } = parseInput(signInForm, await c.req.parseBody());
      const holder = findToken(token.trim(), http.tokens);
      if (!holder) return refuse(c, "That token isn’t valid.", next, 401);
      await evenWithoutStore(() => audit(contextOf(c, tokenActor(holder)), "sign_in", "done"));
      setCookie(c, SESSION_COOKIE, newSession(holder, c.var.now), {
        httpOnly: true,
        // Strict would ask for the token again on each link from an alert.
        sameSite: "Lax",
        // Behind a proxy, only the browser knows whether it uses TLS.
        secure: c.req.header("origin")?.startsWith("https:") ?? false,
        path: pagePathOf(c),
        maxAge: SESSION_SECONDS,
      });
      return goTo(c, returnPathOf(next));
    })
    .get("/sign-in/oidc", async (c) => {
      const { oidc, callback, cookie } = oidcOf(c);
      const next = returnPathOf(c.req.query("next") ?? "");
      try {
        const { url, pending } = await beginSignIn(oidc, callback);
        const value = new URLSearchParams({ ...pending, next }).toString();
        setCookie(c, PENDING_COOKIE, value, { ...cookie, maxAge: PENDING_SECONDS });
        return c.redirect(url, 303);
      } catch (error) {
        return refuse(c, `The sign-in provider can’t be used: ${providerProblemOf(error)}.`, next, 502);
      }
    })
    .get("/sign-in/callback", async (c) => {
      const { oidc, callback, cookie } = oidcOf(c);
      const saved = new URLSearchParams(getCookie(c, PENDING_COOKIE));
      const { data: pending } = pendingCookie.safeParse(Object.fromEntries(saved));
      if (!pending || pending.state !== c.req.query("state"))
        return refuse(c, "This sign-in has expired, or was not started in this browser. Try again.", "", 400);
      // Only now, so that a stale answer in another tab does not end this sign-in.
      deleteCookie(c, PENDING_COOKIE, cookie);
      let person: Person;
      try {
        person = await finishSignIn(oidc, new URL(callback + new URL(c.req.url).search), pending);
      } catch (error) {
        return refuse(c, `The provider did not sign you in: ${providerProblemOf(error)}.`, pending.next, 400);
      }
      const session = await startSession(contextOf(c, actorOf(person, oidc)), person, oidc);
      if (session === undefined) return refuse(c, noAccessMessage(person, oidc), pending.next, 403);
      setCookie(c, OIDC_COOKIE, session, { ...cookie, maxAge: Math.ceil(oidc.sessionLength) });
      return goTo(c, pending.next);
    })
    .post("/sign-out", async (c) => {
      const { config, now } = c.var;
      refuseCrossSiteWrite(c.req, config.http);
      // First, so that this browser is signed out even if the store fails.
      for (const path of new Set([pagePathOf(c), "/"])) deleteCookie(c, SESSION_COOKIE, { path });
      if (config.http.oidc) deleteCookie(c, OIDC_COOKIE, oidcOf(c).cookie);
      const actor = await findSessionActor(c.req, config.http, now, () => requireStore(service));
      if (actor) await endSessions(contextOf(c, actor), getCookie(c));
      return goTo(c, "");
    });
}

/** Under a proxy's path, a token's cookie is kept from the host's other applications. The page may be reached directly too. */
function pagePathOf(c: Context<ApiEnv>): string {
  const { publicUrl } = c.var.config.http;
  const isProxied =
    publicUrl !== undefined && c.req.header("referer")?.startsWith(new URL(`${publicUrl}/`).href);
  return isProxied ? new URL(publicUrl).pathname : "/";
}

/** Everything comes from `http.publicUrl`, so no header of a proxy has to be trusted. */
function oidcOf(c: Context<ApiEnv>): { oidc: OidcSettings; callback: string; cookie: CookieOptions } {
  const { oidc, publicUrl } = c.var.config.http;
  if (!oidc || publicUrl === undefined)
    throw new NotFoundError('Single sign-on is off. "http.oidc" turns it on.');
  const { protocol, pathname } = new URL(publicUrl);
  const cookie = { httpOnly: true, sameSite: "Lax", secure: protocol === "https:", path: pathname } as const;
  return { oidc, callback: redirectUriOf(publicUrl), cookie };
}

/** Gives the cookie, or nothing for a person without a grant. */
async function startSession(
  context: Omit<ActorContext, "now">,
  person: Person,
  { sessionLength }: OidcSettings,
): Promise<string | undefined> {
  const details = { groups: person.groups };
  if (context.actor.grants.length === 0) {
    await audit(context, "sign_in", "refused", details);
    return undefined;
  }
  const cookie = randomBytes(32).toString("base64url");
  await context.db.transaction(async (db) => {
    await insertSession(db, cookie, person, new Date(context.receivedAt.getTime() + sessionLength * SECOND));
    await audit({ ...context, db }, "sign_in", "done", details);
  });
  return cookie;
}

/** A copy of either cookie stops working too, on every replica. */
function endSessions(context: Omit<ActorContext, "now">, cookies: Record<string, string>): Promise<void> {
  const { config, receivedAt } = context;
  const { [OIDC_COOKIE]: personal, [SESSION_COOKIE]: signed = "" } = cookies;
  return context.db.transaction(async (db) => {
    if (personal !== undefined) await deleteSession(db, personal);
    if (findSessionToken(signed, config.http.tokens, receivedAt))
      await revokeSession(db, signed, new Date(receivedAt.getTime() + SESSION_SECONDS * SECOND));
    await audit({ ...context, db }, "sign_out", "done");
  });
}

/** A token must still open the page when the store takes no writes, because the page says why. */
async function evenWithoutStore(write: () => Promise<void>): Promise<void> {
  try {
    await write();
  } catch (error) {
    if (!isStoreOutage(error) && explainWriteFailure(error) === undefined) throw error;
  }
}

function refuse(
  c: Context<ApiEnv>,
  problem: string,
  next: string,
  status: ContentfulStatusCode,
): PageResponse {
  const { http, redact } = c.var.config;
  if (status === 401) c.header("WWW-Authenticate", "Bearer");
  return show(c, <SignInView http={http} next={next} problem={redact(problem)} />, status);
}
