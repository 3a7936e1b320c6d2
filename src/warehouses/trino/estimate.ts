import { z } from "zod";
import type { Estimate, QueryValue } from "../adapter.ts";
import { parseJson } from "../http.ts";

/** Trino writes "NaN" where a table has no statistics. */
const amount = z.number().optional().catch(undefined);

const ioPlan = z.object({
  inputTableColumnInfos: z.array(
    z.object({ estimate: z.object({ outputRowCount: amount, outputSizeInBytes: amount }) }),
  ),
});

export function estimateSql(sql: string): string {
  return `EXPLAIN (TYPE IO, FORMAT JSON) ${sql}`;
}

/** What the scans yield after pruning: the named columns, uncompressed. */
export function parseEstimate(json: QueryValue | undefined): Estimate {
  const scans = parseJson(json ?? "", ioPlan)?.inputTableColumnInfos.map(({ estimate }) => estimate);
  if (!scans) return {};
  const known = scans.filter(({ outputSizeInBytes }) => outputSizeInBytes !== undefined);
  if (known.length === 0 && scans.length > 0) return {};
  const total = (key: keyof (typeof known)[number]): number =>
    Math.round(known.reduce((sum, scan) => sum + (scan[key] ?? 0), 0));
  return {
    bytes: total("outputSizeInBytes"),
    rows: total("outputRowCount"),
    ...(known.length < scans.length && { bound: "lower" }),
  };
}
