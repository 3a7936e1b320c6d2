import { Hono } from "hono";
import type { Knex } from "knex";
import { z } from "zod";
import { didYouMean } from "../../lib/text/suggest.ts";
import { type SloPeriodFilter, loadMonitoredNames } from "../../store/slo/periods.ts";
import { readReport } from "../../store/slo/read-report.ts";
import { pageIfLimited } from "../queries/paging.ts";
import type { ApiEnv } from "./api.ts";
import { instant, name, optionalPaging, parseInput, wholeNumber } from "./input.ts";
import { described } from "./openapi.ts";
import { NotFoundError } from "../../store/errors.ts";

const MAX_DAYS = 1000;

const reportQuery = z.strictObject({
  contract: name.optional(),
  server: name.optional(),
  owner: name.optional(),
  days: wholeNumber(1, MAX_DAYS).default(30),
  at: instant.optional(),
  ...optionalPaging,
});

/** For an empty report: a misspelt name must not look like a clean record. */
async function refuseUnknown(db: Knex, filter: SloPeriodFilter): Promise<void> {
  const known = await loadMonitoredNames(db);
  for (const kind of ["contract", "server", "owner"] as const) {
    const wanted = kind === "owner" ? filter.owner?.toLowerCase() : filter[kind];
    if (wanted === undefined || known[kind].includes(wanted)) continue;
    const message = `Nothing is monitored for the ${kind} "${wanted}".${didYouMean(wanted, known[kind])}`;
    throw new NotFoundError(message);
  }
}

export const reportRoutes = new Hono<ApiEnv>().get(
  "/report",
  described({
    id: "getReport",
    summary: "How well each contract kept its objectives",
    query: reportQuery,
    gives: "The SLO metrics of `contracts` and of `owners`.",
  }),
  async (c) => {
    const { days, limit, offset, ...filter } = parseInput(reportQuery, c.req.query());
    const report = await readReport(c.var.db, { days, now: c.var.now.getTime() }, filter);
    if (report.contracts.length === 0) await refuseUnknown(c.var.db, filter);
    const { items, ...page } = pageIfLimited(report.contracts, { limit, offset });
    return c.json({ ...report, contracts: items, ...page });
  },
);
