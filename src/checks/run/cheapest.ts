import { type QueryBatch, queryBatchesOf, scansOf, sqlOf } from "../plan/batch.ts";
import type { Selection } from "../plan/probe.ts";
import { queryLimitsOf } from "../../warehouses/dialect.ts";
import { WarehouseError } from "../../warehouses/errors.ts";
import type { RunSession } from "./session.ts";

/** The cheapest queries that cover every selection. */
export async function cheapestBatches(
  selections: readonly Selection[],
  session: RunSession,
): Promise<QueryBatch[]> {
  const batches: QueryBatch[] = [];
  for (const batch of queryBatchesOf(selections, session.dialect))
    batches.push(...((await isBetterApart(batch, session)) ? scansOf(batch) : [batch]));
  return batches;
}

/**
 * Joined scans pay once for the columns that they share. But if they prune differently, one scan's columns may
 * be billed over another's partitions. Only an estimate can tell, and estimates are free.
 */
async function isBetterApart(batch: QueryBatch, session: RunSession): Promise<boolean> {
  const bytesOf = async (selections: QueryBatch): Promise<number | undefined> => {
    const estimate = await session.estimate(sqlOf(selections));
    return estimate instanceof WarehouseError ? undefined : estimate?.bytes;
  };
  const scans = scansOf(batch);
  const joined = scans.length > 1 ? await bytesOf(batch) : undefined;
  if (joined === undefined) return false;
  if (joined > (session.budget?.bytesPerQuery ?? Infinity)) return true;
  const { minBilledBytes } = queryLimitsOf(session.dialect);
  let apart = 0;
  for (const scan of scans) {
    if (apart + minBilledBytes >= joined) return false;
    apart += Math.max(minBilledBytes, (await bytesOf(scan)) ?? Infinity);
  }
  return apart < joined;
}
