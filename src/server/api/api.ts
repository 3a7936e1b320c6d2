import type { Context } from "hono";
import type { Knex } from "knex";
import type { Config } from "../../config/config.ts";
import type { Actor } from "../access/authorize.ts";
import type { FindOutline } from "../queries/consumer-status.ts";
import type { ActorContext } from "../services/perform.ts";

/** What a route under `/api/v1` finds in `c.var`. A file of routes exports a `new Hono<ApiEnv>()`. */
export interface ApiEnv {
  Variables: {
    db: Knex;
    config: Config;
    caller: Actor;
    /** The present, whatever `at` says. */
    receivedAt: Date;
    /** The request's `at` parameter, else the present. */
    now: Date;
    /** Set in the daemon. A request that waits answers once this is aborted. */
    stopping?: AbortSignal;
    /** Set in the daemon. */
    findOutline?: FindOutline;
  };
}

/** Names the command line's user, for in-process calls and on the embedded store's socket. */
export const USER_HEADER = "x-contractd-user";

/** Ends a request's wait when the client leaves or the daemon stops. */
export function waitSignalOf(c: Context<ApiEnv>): AbortSignal {
  const { stopping } = c.var;
  return AbortSignal.any([c.req.raw.signal, ...(stopping ? [stopping] : [])]);
}

/** What a route passes to `perform`. */
export function actorContextOf(c: Context<ApiEnv>): ActorContext {
  const { db, config, caller: actor, now, receivedAt } = c.var;
  // Whoever runs a command can open the store, so their --at is trusted.
  if (actor.authentication === "system") return { db, config, actor, via: "cli", now, receivedAt: now };
  return { db, config, actor, via: c.req.path.startsWith("/api/") ? "api" : "page", now, receivedAt };
}
