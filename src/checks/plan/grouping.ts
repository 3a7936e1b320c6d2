import { groupBy } from "../../lib/collections.ts";
import type { QueryValue } from "../../warehouses/adapter.ts";
import { MAX_RESULT_ROWS } from "../../warehouses/result-limits.ts";
import { positionsOf } from "./sql.ts";

/** Aggregates for each group of rows. Those with the same `by` and `from` share a query. */
export interface Grouping {
  readonly by: readonly string[];
  /** The SQL of each. */
  readonly aggregates: readonly string[];
  /** All that follows FROM. */
  readonly from: string;
  /** Whether its result may be cached while the table is unchanged. These keys are in a stored digest, so they keep their names. */
  readonly isReusable: boolean;
  /** Where its reader refuses more groups than this, the query stops at one more. */
  readonly maxGroups?: number;
  /** It holds a contract's own SQL, as a `Selection` may. */
  readonly mayBeSlow?: boolean;
}

type Rows = readonly (readonly QueryValue[])[];

/** Sorts groupings into those that share a query. */
export function sharingQueries(groupings: readonly Grouping[]): Grouping[][] {
  return [...groupBy(groupings, ({ by, from }) => JSON.stringify([by, from])).values()];
}

function aggregatesOf(sharing: readonly Grouping[]): string[] {
  return [...new Set(sharing.flatMap(({ aggregates }) => aggregates))];
}

export function groupedSql(sharing: readonly Grouping[]): string {
  const { by = [], from } = sharing[0] ?? {};
  const selected = [
    ...by.map((key, index) => `${key} AS k${index}`),
    ...aggregatesOf(sharing).map((aggregate, index) => `${aggregate} AS m${index}`),
  ];
  const most = Math.max(...sharing.map(({ maxGroups = Infinity }) => maxGroups));
  // One row past the limit gets the result refused, so no group is dropped without a word.
  return `SELECT ${selected.join(",\n  ")}\nFROM ${from}\nGROUP BY ${positionsOf(by)}\nLIMIT ${Math.min(most, MAX_RESULT_ROWS) + 1}`;
}

/** One grouping's columns of a shared result, encoded as one value, like the result of any other metric query. */
export function encodeGroups(
  { by, aggregates }: Grouping,
  sharing: readonly Grouping[],
  rows: Rows,
): QueryValue {
  const all = aggregatesOf(sharing);
  const columns = [...by.keys(), ...aggregates.map((aggregate) => by.length + all.indexOf(aggregate))];
  return JSON.stringify(rows.map((row) => columns.map((column) => row[column] ?? null)));
}

export function decodeGroups(encoded: QueryValue | undefined): Rows {
  return JSON.parse(encoded ?? "[]") as Rows;
}
