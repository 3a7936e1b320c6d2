import { groupBy } from "../lib/collections.ts";
import type { Table } from "./adapter.ts";

/** What a warehouse's catalog says of its views. None of it reads a row. */
export interface ViewCatalog {
  /** What the view reads, and what those views read in turn. */
  listSources(view: Table): Promise<ViewDependency[]>;
  /** What reads the table, and what reads those views in turn. Absent where the catalog can't be asked that cheaply. */
  listDependents?(table: Table): Promise<ViewDependency[]>;
}

/** A table or a view, as the catalog spells it. */
export interface RelationName {
  /** Only where a view can read another database. */
  readonly database?: string;
  readonly schema: string;
  readonly name: string;
}

/** A view, or a materialized one, reads a table or another view. */
export interface ViewDependency {
  readonly view: RelationName;
  readonly source: RelationName;
  /** The source's columns that it uses in any clause. Absent where that is not known. */
  readonly columns?: readonly string[];
  /** For each of the view's columns that is an unchanged copy, the source's column. */
  readonly copies?: Readonly<Record<string, string>>;
}

/** Each view that reads the table, directly or through other views, with the table as its `source`. */
export function dependentsOf(table: RelationName, direct: readonly ViewDependency[]): ViewDependency[] {
  const views = new Map(direct.map(({ view }) => [keyOf(view), view]));
  const follow = sourceFinder(direct, (relation) => keyOf(relation) === keyOf(table));
  return [...views.values()].flatMap(follow);
}

/** The nearest relations beneath a view for which `isWanted` holds, through whatever views lie between. */
export function sourcesOf(
  view: RelationName,
  direct: readonly ViewDependency[],
  isWanted: (relation: RelationName) => boolean,
): ViewDependency[] {
  return sourceFinder(direct, isWanted)(view);
}

function sourceFinder(
  direct: readonly ViewDependency[],
  isWanted: (relation: RelationName) => boolean,
): (view: RelationName) => ViewDependency[] {
  const byView = groupBy(direct, ({ view }) => keyOf(view));
  const known = new Map<string, ViewDependency[]>();
  return function follow(view): ViewDependency[] {
    const key = keyOf(view);
    const before = known.get(key);
    if (before) return before;
    // Views can be redefined into a cycle.
    known.set(key, []);
    const paths = (byView.get(key) ?? []).flatMap((outer) =>
      isWanted(outer.source) ? [outer] : follow(outer.source).map((inner) => chained(outer, inner)),
    );
    const found = [...groupBy(paths, ({ source }) => keyOf(source)).values()].map((each) =>
      each.reduce(merged),
    );
    known.set(key, found);
    return found;
  };
}

/** The outer view breaks with the inner one, so it counts as reading all the columns that the inner one does. */
function chained(outer: ViewDependency, inner: ViewDependency): ViewDependency {
  const origins = new Map(Object.entries(inner.copies ?? {}));
  const copies = Object.entries(outer.copies ?? {}).flatMap(([column, between]): [string, string][] => {
    const origin = origins.get(between);
    return origin === undefined ? [] : [[column, origin]];
  });
  return { ...inner, view: outer.view, copies: Object.fromEntries(copies) };
}

function merged(a: ViewDependency, b: ViewDependency): ViewDependency {
  const columns = a.columns && b.columns && [...new Set([...a.columns, ...b.columns])];
  return { ...a, columns, copies: { ...a.copies, ...b.copies } };
}

function keyOf({ database, schema, name }: RelationName): string {
  return JSON.stringify([database, schema, name]);
}
