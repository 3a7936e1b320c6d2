import { type Dialect, type QueryLimits, queryLimitsOf } from "../../warehouses/dialect.ts";
import type { Selection } from "./probe.ts";

/** The selections of one query, none of them twice. */
export type QueryBatch = readonly Selection[];

/** The selections that share a FROM, and so a scan. */
export function scansOf<S extends Selection>(selections: readonly S[]): S[][] {
  const byFrom = new Map<string, Map<string, S>>();
  for (const each of selections) {
    byFrom.set(each.from, (byFrom.get(each.from) ?? new Map<string, S>()).set(each.select, each));
  }
  return [...byFrom.values()].map((bySelect) => [...bySelect.values()]);
}

/** The fewest queries that cover every selection. */
export function queryBatchesOf(selections: readonly Selection[], dialect: Dialect): QueryBatch[] {
  const scans = scansOf(selections);
  const limits = queryLimitsOf(dialect);
  if (!dialect.billsByColumn) return scans.flatMap((scan) => withinLimits(scan, limits));
  // A contract's own query may give any number of rows, so it is joined to no other.
  const isOwnQuery = (scan: QueryBatch): boolean => scan[0]?.select === "*";
  const joined = scans.filter((scan) => !isOwnQuery(scan)).flat();
  return [...(joined.length > 0 ? withinLimits(joined, limits) : []), ...scans.filter(isOwnQuery)];
}

function withinLimits(batch: QueryBatch, limits: QueryLimits): QueryBatch[] {
  const fits =
    batch.length <= limits.maxSelects &&
    scansOf(batch).length <= limits.maxScans &&
    Buffer.byteLength(sqlOf(batch)) <= limits.maxQueryBytes;
  return fits || batch.length === 1 ? [batch] : halvesOf(batch).flatMap((half) => withinLimits(half, limits));
}

export function halvesOf(batch: QueryBatch): QueryBatch[] {
  const middle = Math.ceil(batch.length / 2);
  return [batch.slice(0, middle), batch.slice(middle)];
}

/** It gives one row, with the batch's values in their order. */
export function sqlOf(batch: QueryBatch): string {
  const scans = scansOf(batch);
  const queries = scans.map((scan) => {
    const named = scan.map((each) =>
      each.select === "*" ? "*" : `${each.select} AS m${batch.indexOf(each)}`,
    );
    return `SELECT ${named.join(",\n  ")}\nFROM ${scan[0]?.from}`;
  });
  if (queries.length === 1) return queries.join("");
  return `SELECT * FROM ${queries.map((query, index) => `(${query}) AS scan_${index}`).join("\nCROSS JOIN ")}`;
}
