import { type Context, Hono } from "hono";
import { z } from "zod";
import { acknowledgeAction, expectAction, silenceAction, unsilenceAction } from "../services/actions.ts";
import { perform } from "../services/perform.ts";
import { UserError } from "../../lib/errors.ts";
import { incidentJson, silenceJson } from "../queries/incident-json.ts";
import { readIncident, readIncidents } from "../queries/incident.ts";
import { pageIfLimited } from "../queries/paging.ts";
import { listSilences } from "../../store/incidents/silences.ts";
import { actorContextOf, type ApiEnv } from "./api.ts";
import { atQuery, flag, instant, name, note, optionalPaging, paging, parseInput, reason } from "./input.ts";
import { described } from "./openapi.ts";

export const incidentSearch = z.object({
  contract: name.optional(),
  q: name.max(200).optional(),
  state: z.enum(["unresolved", "open", "acknowledged", "resolved"]).optional(),
  severity: z.enum(["error", "warning"]).optional(),
  owner: name.optional(),
});

const listQuery = incidentSearch.extend({
  all: flag.default(false),
  ...atQuery.shape,
  ...paging(100, 1000),
});

const silencesQuery = atQuery.extend(optionalPaging);

/** Version 0.1.0 ignored this body, so other keys stay allowed. */
const ackBody = z.object({ note: note.optional() });

const expectBody = z.strictObject({
  checks: z.array(name).min(1).max(100).optional(),
  note: note.optional(),
});

const silenceBody = z.strictObject({
  /** A contract's id, or an incident's. */
  subject: name.min(1).optional(),
  warehouse: name.optional(),
  downstream: z.boolean().optional(),
  server: name.optional(),
  object: name.optional(),
  reason,
  from: instant.optional(),
  until: instant,
});

async function readBody<Schema extends z.ZodType>(
  c: Context<ApiEnv>,
  schema: Schema,
): Promise<z.output<Schema>> {
  if ((await c.req.text()).trim() === "") return parseInput(schema, {});
  return parseInput(schema, await c.req.json<unknown>().catch(refuseBody));
}

function refuseBody(): never {
  throw new UserError("The request's body must be JSON.");
}

export const incidentRoutes: Hono<ApiEnv> = new Hono<ApiEnv>()
  .get(
    "/incidents",
    described({
      id: "listIncidents",
      summary: "Search the incidents",
      query: listQuery,
      gives: "`incidents`, and `more`.",
    }),
    async (c) => c.json(await readIncidents(c.var.db, parseInput(listQuery, c.req.query()), c.var.now)),
  )
  .get(
    "/incidents/:id",
    described({
      id: "getIncident",
      summary: "One incident",
      query: atQuery,
      gives: "The incident, with its timeline.",
    }),
    async (c) => c.json(await readIncident(c.var.db, c.req.param("id"), c.var.now)),
  )
  .post(
    "/incidents/:id/ack",
    described({
      id: "acknowledgeIncident",
      summary: "Acknowledge an incident. Needs the scope `operate`",
      body: ackBody,
      gives: "The incident.",
    }),
    async (c) => {
      const incident = await perform(actorContextOf(c), acknowledgeAction, async () => ({
        ...(await readBody(c, ackBody)),
        incidentId: c.req.param("id"),
      }));
      return c.json(incidentJson(incident, c.var.now));
    },
  )
  .post(
    "/incidents/:id/expect",
    described({
      id: "markIncidentExpected",
      summary: "Mark an incident's anomalies as expected. Needs the scope `operate`",
      body: expectBody,
      gives: "The incident.",
    }),
    async (c) => {
      const incident = await perform(actorContextOf(c), expectAction, async () => ({
        ...(await readBody(c, expectBody)),
        incidentId: c.req.param("id"),
      }));
      return c.json(incidentJson(incident, c.var.now));
    },
  )
  .get(
    "/silences",
    described({
      id: "listSilences",
      summary: "The silences that have not ended",
      query: silencesQuery,
      gives: "`silences`, the first to end first.",
    }),
    async (c) => {
      const query = parseInput(silencesQuery, c.req.query());
      const { items, ...page } = pageIfLimited(await listSilences(c.var.db, c.var.now), query);
      return c.json({ silences: items.map(silenceJson), ...page });
    },
  )
  .post(
    "/silences",
    described({
      id: "createSilence",
      summary: "Silence alerts. Needs the scope `operate`",
      body: silenceBody,
      gives: { 201: "The silence." },
    }),
    async (c) => {
      const silence = await perform(actorContextOf(c), silenceAction, () => readBody(c, silenceBody));
      return c.json(silenceJson(silence), 201);
    },
  )
  .delete(
    "/silences/:id",
    described({
      id: "endSilence",
      summary: "End a silence. Needs the scope `operate`",
      gives: "The silence.",
    }),
    async (c) => {
      const silence = await perform(actorContextOf(c), unsilenceAction, () => ({
        silenceId: c.req.param("id"),
      }));
      return c.json(silenceJson(silence));
    },
  );
