import { Hono } from "hono";
import { z } from "zod";
import { ForbiddenError, refusalOf } from "../access/authorize.ts";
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
    const query = parseInput(auditQuery, c.req.query());
    // A contract's entries are on its page. The others have who signed in, and in which groups they are.
    if (query.contract === undefined) {
      const refusal = refusalOf(caller, { operation: "read_audit_log", contracts: "all" }, now.getTime());
      if (refusal !== undefined) throw new ForbiddenError(refusal);
    }
    return c.json(await readAuditLog(db, query));
  },
);
