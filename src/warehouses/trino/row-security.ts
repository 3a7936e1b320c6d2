import { z } from "zod";
import { type HttpReply, parseJson, statusFailure } from "../http.ts";

const queryInfo = z.object({
  referencedTables: z.array(
    z.object({
      schema: z.string(),
      table: z.string(),
      filters: z.array(z.string()).default([]),
      columns: z.array(z.object({ column: z.string(), mask: z.string().nullish() })).default([]),
    }),
  ),
});

/**
 * Why a query's result may not be of all the data, from the coordinator's record of it. That is the only place
 * where Trino shows a user the row filters and column masks that were applied, also beneath a view.
 */
export function rowSecurityProblem({ status, text }: HttpReply): string | undefined {
  if (status === 429 || status >= 500) throw statusFailure("Trino", status);
  const tables = parseJson(text, queryInfo)?.referencedTables;
  if (!tables)
    return `Trino did not say whether a row filter or a column mask applied (HTTP ${status} from /v1/query).`;
  for (const { schema, table, filters, columns } of tables) {
    if (filters.length > 0) return `A row filter may hide rows of ${schema}.${table} from the checks.`;
    const masked = columns.find(({ mask }) => mask);
    if (masked) return `A mask may hide the values of ${schema}.${table}.${masked.column} from the checks.`;
  }
  return undefined;
}
