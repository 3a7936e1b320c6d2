import { isDeterministic } from "./deterministic-filter.ts";
import type { Probe } from "./probe.ts";
import type { Source } from "./source.ts";
import { enclosable, joinPieces, type Piece } from "./user-sql.ts";

/**
 * Plans a check that has a filter of its own as if its object had it too, so that no shortcut for a whole table is
 * taken. Checks with the same filter share a scan.
 */
export function planFiltered(source: Source, filter: string, planOn: (source: Source) => Probe): Probe {
  const piecesOf = (sql: string): Piece[] => enclosable(sql, source.dialect.syntax, "The filter");
  const enclosed = (sql: string): string => `(${joinPieces(piecesOf(sql)).trim()})`;
  const { object } = source;
  const both = object.filter === undefined ? filter : `${enclosed(object.filter)} AND ${enclosed(filter)}`;
  const probe = planOn({ ...source, object: { ...object, filter: both } });
  if (isDeterministic(source, piecesOf(filter))) return probe;
  return {
    ...uncached(probe),
    note: "The filter may read the clock or another table, so the result is never cached.",
  };
}

function uncached(probe: Probe): Probe {
  return {
    ...probe,
    queries: probe.queries.map((query) =>
      "lastChangeOf" in query ? query : { ...query, isReusable: false },
    ),
    read(values) {
      const next = probe.read(values);
      return "queries" in next ? uncached(next) : next;
    },
  };
}
