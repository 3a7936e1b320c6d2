import { Hono } from "hono";
import type { Knex } from "knex";
import { z } from "zod";
import { pageIfLimited, peekPage } from "../queries/paging.ts";
import { listResults, listRuns } from "../../store/history/results.ts";
import { listStatuses } from "../../store/history/status.ts";
import { explainUnknownName, explainUnmonitored } from "../../store/catalog/names.ts";
import { withStoreFailure } from "../../store/history/health.ts";
import { findWriteFailure } from "../../store/writable.ts";
import type { ApiEnv } from "./api.ts";
import { instant, name, optionalPaging, paging, parseInput } from "./input.ts";
import { described } from "./openapi.ts";
import { NotFoundError } from "../../store/errors.ts";

const statusQuery = z.strictObject({ contract: name.optional(), at: instant.optional(), ...optionalPaging });
const runsQuery = statusQuery.extend({
  server: name.optional(),
  since: instant.optional(),
  ...paging(50, 10_000),
});
const resultsQuery = runsQuery.extend({ check: name.optional() });

/** For an empty result: a misspelt id must not look like an empty history. */
async function refuseUnknown(db: Knex, contract: string, check?: string): Promise<void> {
  const message = await explainUnknownName(db, contract, check);
  if (message !== undefined) throw new NotFoundError(message);
}

export const historyRoutes = new Hono<ApiEnv>()
  .get(
    "/status",
    described({
      id: "listStatuses",
      summary: "The status of each contract on each server",
      query: statusQuery,
      gives: "`contracts`, failing ones first.",
    }),
    async (c) => {
      const query = parseInput(statusQuery, c.req.query());
      const contracts = await listStatuses(c.var.db, query);
      if (contracts.length === 0 && query.contract)
        throw new NotFoundError(await explainUnmonitored(c.var.db, query.contract));
      const storeFailure = await findWriteFailure(c.var.db);
      const { items, ...page } = pageIfLimited(withStoreFailure(contracts, storeFailure), query);
      return c.json({ contracts: items, storeFailure, ...page });
    },
  )
  .get(
    "/runs",
    described({
      id: "listRuns",
      summary: "The history of runs",
      query: runsQuery,
      gives: "`runs`, newest first, and `more`.",
    }),
    async (c) => {
      const query = parseInput(runsQuery, c.req.query());
      const { items: runs, more } = await peekPage(query, (page) =>
        listRuns(c.var.db, { ...query, ...page }),
      );
      if (runs.length === 0 && query.contract) await refuseUnknown(c.var.db, query.contract);
      return c.json({ runs, more });
    },
  )
  .get(
    "/results",
    described({
      id: "listResults",
      summary: "The history of results",
      query: resultsQuery,
      gives: "`results`, newest first, and `more`.",
    }),
    async (c) => {
      const query = parseInput(resultsQuery, c.req.query());
      const { items: results, more } = await peekPage(query, (page) =>
        listResults(c.var.db, { ...query, ...page }, query.check),
      );
      if (results.length === 0 && query.contract) await refuseUnknown(c.var.db, query.contract, query.check);
      return c.json({ results, more });
    },
  );
