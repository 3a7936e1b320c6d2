import { type Context, Hono } from "hono";
import { z } from "zod";
import { runAction } from "../services/actions.ts";
import { perform } from "../services/perform.ts";
import { waitForOutcome } from "../services/request-run.ts";
import { UserError } from "../../lib/errors.ts";
import { actorContextOf, type ApiEnv, waitSignalOf } from "./api.ts";
import { name, parseInput } from "./input.ts";
import { described } from "./openapi.ts";

const MAX_WAIT_SECONDS = 600;
const WAIT_ERROR = `must be a number of seconds from 0 to ${MAX_WAIT_SECONDS}`;

const outcomeQuery = z.strictObject({
  wait: z.coerce.number(WAIT_ERROR).min(0, WAIT_ERROR).max(MAX_WAIT_SECONDS, WAIT_ERROR).default(0),
});
const requestQuery = outcomeQuery.extend({ server: name.optional() });

const OUTCOME = {
  200: "The runs have ended, and `status` is the worst of theirs.",
  202: "A run is pending.",
};

/** Responds with 202 while a run is pending. */
async function respond(c: Context<ApiEnv>, id: string, wait: number): Promise<Response> {
  const outcome = await waitForOutcome(c.var.db, id, wait, waitSignalOf(c));
  return c.json(outcome, outcome.status === "pending" ? 202 : 200);
}

export const requestRoutes = new Hono<ApiEnv>()
  .post(
    "/contracts/:id/runs",
    described({
      id: "requestRun",
      summary: "Check a contract now. Needs the scope `run`",
      query: requestQuery,
      headers: z.object({ "Idempotency-Key": z.string().optional() }),
      gives: OUTCOME,
    }),
    async (c) => {
      const id = await perform(actorContextOf(c), runAction, async () => {
        const { server } = parseInput(requestQuery, c.req.query());
        if (!/^\s*(\{\s*\})?\s*$/.test(await c.req.text()))
          throw new UserError('This takes no body. Put "server" and "wait" in the query.');
        return {
          contractId: parseInput(name, c.req.param("id")),
          server,
          key: c.req.header("idempotency-key"),
        };
      });
      c.header("Location", `/api/v1/run-requests/${id}`);
      return respond(c, id, parseInput(requestQuery, c.req.query()).wait);
    },
  )
  .get(
    "/run-requests/:id",
    described({
      id: "getRunRequest",
      summary: "The outcome of a requested run",
      query: outcomeQuery,
      gives: OUTCOME,
    }),
    (c) => respond(c, c.req.param("id"), parseInput(outcomeQuery, c.req.query()).wait),
  );
