import { Hono } from "hono";
import { z } from "zod";
import { chartChecks, readCheckSummaries } from "../queries/checks.ts";
import { readContract } from "../queries/contract.ts";
import { findContract } from "../queries/find-contract.ts";
import { readOverview } from "../queries/overview.ts";
import { HEALTHS } from "../../store/history/health.ts";
import type { ApiEnv } from "./api.ts";
import { name, paging, parseInput, wholeNumber } from "./input.ts";
import { described } from "./openapi.ts";

export const overviewQuery = z.strictObject({
  q: name.max(200).optional(),
  owner: name.optional(),
  consumer: name.optional(),
  warehouse: name.optional(),
  status: z.enum(HEALTHS).optional(),
  ...paging(50, 500),
});

const choiceQuery = z.strictObject({ major: wholeNumber(0).optional(), server: name.optional() });

export const checksQuery = choiceQuery.extend({ days: wholeNumber(1, 400).default(30), ...paging(100, 500) });

export const contractRoutes = new Hono<ApiEnv>()
  .get(
    "/contracts",
    described({
      id: "listContracts",
      summary: "Search the monitored contracts",
      query: overviewQuery,
      gives: "`contracts`, worst first, with the count of each status.",
    }),
    async (c) => c.json(await readOverview(c.var.db, parseInput(overviewQuery, c.req.query()), c.var.now)),
  )
  .get(
    "/contracts/:id",
    described({
      id: "getContract",
      summary: "One contract",
      query: choiceQuery,
      gives: "Its status, terms, incidents and silences.",
    }),
    async (c) => {
      const { db, now } = c.var;
      const contract = parseInput(name, c.req.param("id"));
      const found = await findContract(db, { contract, ...parseInput(choiceQuery, c.req.query()) }, now);
      return c.json(await readContract(db, found, await readCheckSummaries(db, found), now));
    },
  )
  .get(
    "/contracts/:id/checks",
    described({
      id: "listChecks",
      summary: "A contract's checks",
      query: checksQuery,
      gives: "`checks`, each with its latest result and its history.",
    }),
    async (c) => {
      const { db, now } = c.var;
      const query = parseInput(checksQuery, c.req.query());
      const found = await findContract(db, { contract: parseInput(name, c.req.param("id")), ...query }, now);
      return c.json(await chartChecks(db, found, await readCheckSummaries(db, found), query, now));
    },
  );
