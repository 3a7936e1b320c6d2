import type { Context } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { z } from "zod";
import { SECOND, SECONDS_PER_MINUTE } from "../../lib/time/units.ts";
import { loadRequestOutcome, type RequestOutcome } from "../../store/run-requests.ts";
import type { ApiEnv } from "../api/api.ts";

/** After this, the address is a bookmark or someone else's link, and the outcome is no news. */
const NEWS_SECONDS = 10 * SECONDS_PER_MINUTE;

/** The outcome of "Run now", for the page that it returns to. Once the run has ended, a browser gets it only once. */
export async function takeRunOutcome(c: Context<ApiEnv>): Promise<RequestOutcome | undefined> {
  const { data: id } = z.guid().safeParse(c.req.query("request"));
  const cookie = `contractd_seen_${id}`;
  if (id === undefined || getCookie(c, cookie) !== undefined) return undefined;
  const outcome = await loadRequestOutcome(c.var.db, id);
  if (!outcome || outcome.status === "pending") return outcome;
  if (c.var.now.getTime() - Date.parse(endOf(outcome)) > NEWS_SECONDS * SECOND) return undefined;
  setCookie(c, cookie, "1", { httpOnly: true, sameSite: "Lax", maxAge: NEWS_SECONDS });
  return outcome;
}

/** When the last of its runs ended. */
export function endOf({ runs, requestedAt }: RequestOutcome): string {
  return (
    runs
      .flatMap(({ finishedAt }) => finishedAt ?? [])
      .toSorted()
      .at(-1) ?? requestedAt
  );
}
