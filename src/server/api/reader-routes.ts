import { Hono } from "hono";
import { z } from "zod";
import type { LineageEdge } from "../../contract/lineage.ts";
import { loadLineage } from "../../store/catalog/lineage.ts";
import { listStoredReaders, type StoredReaders } from "../../store/readers.ts";
import type { ApiEnv } from "./api.ts";
import { name, parseInput } from "./input.ts";
import { described } from "./openapi.ts";

/** All that is known to depend on some contracts, beside their consumers. */
export interface ReadersJson {
  readonly tables: readonly StoredReaders[];
  readonly downstream: readonly LineageEdge[];
}

const readersQuery = z.strictObject({ contract: z.array(name).optional() });

export const readerRoutes = new Hono<ApiEnv>().get(
  "/readers",
  described({
    id: "listReaders",
    summary: "Who reads the contracts' tables",
    query: readersQuery,
    gives: "`tables` with their readers, and the lineage `downstream`.",
  }),
  async (c) => {
    const { contract: ids } = parseInput(readersQuery, c.req.queries());
    const { edges } = await loadLineage(c.var.db, ids && { downstreamOf: ids });
    return c.json({
      tables: await listStoredReaders(c.var.db, ids),
      downstream: edges,
    } satisfies ReadersJson);
  },
);
