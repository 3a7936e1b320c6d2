import { Hono } from "hono";
import { z } from "zod";
import { readAuditLog } from "../queries/audit-log.ts";
import type { ApiEnv } from "./api.ts";
import { name, paging, parseInput } from "./input.ts";
import { described } from "./openapi.ts";

const auditQuery = z.strictObject({ contract: name.optional(), ...paging(100, 1000) });

export const auditRoutes = new Hono<ApiEnv>().get(
  "/audit-log",
  described({
    id: "listAuditLog",
    summary: "Who did what",
    query: auditQuery,
    gives: "The entries, newest first, and `more`.",
  }),
  async (c) => {
    const { db, caller, now } = c.var;
    return c.json(await readAuditLog(db, parseInput(auditQuery, c.req.query()), caller, now));
  },
);
