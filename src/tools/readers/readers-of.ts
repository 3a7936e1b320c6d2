import type { SchemaObject } from "../../contract/model.ts";
import type { ObservedReader } from "../../contract/readers.ts";
import { groupBy } from "../../lib/collections.ts";
import { compareText } from "../../lib/text/compare.ts";
import type { Table } from "../../warehouses/adapter.ts";
import type { LoggedRead } from "../../warehouses/query-log/query-log.ts";
import { resolveName } from "../../warehouses/resolve-name.ts";
import type { ViewDependency } from "../../warehouses/views.ts";

interface TableRead extends Omit<LoggedRead, "relation"> {
  /** Set where it is a read of this view, and so of all that the view reads: it breaks when the view does. */
  readonly through?: ViewDependency;
}

function nameOfView({ view: { database, schema, name } }: ViewDependency): string {
  return [database, schema, name].filter((part) => part !== undefined).join(".");
}

/** A table's views, and then one reader for each role or user. */
export function readersOf(
  object: SchemaObject,
  table: Table,
  views: readonly ViewDependency[],
  reads: readonly TableRead[],
): ObservedReader[] {
  const declared = new Map(
    object.properties.map(({ name, physicalName }) => [resolveName(physicalName, table.columns)?.name, name]),
  );
  // In the table's order, and without those that it no longer has.
  const columnsOf = (lists: readonly (readonly string[] | undefined)[]): string[] | null => {
    if (lists.includes(undefined)) return null;
    const read = new Set(lists.flat());
    return table.columns.filter(({ name }) => read.has(name)).map(({ name }) => declared.get(name) ?? name);
  };
  const viewReaders = views.map((view): ObservedReader => ({
    object: object.name,
    name: nameOfView(view),
    kind: "view",
    columns: columnsOf([view.columns]),
    through: [],
    lastReadAt: null,
  }));
  const logged = [...groupBy(reads, ({ kind, name }) => `${kind} ${name}`).values()].flatMap(
    (own): ObservedReader[] => {
      const [latest] = own.toSorted((a, b) => (b.at?.getTime() ?? 0) - (a.at?.getTime() ?? 0));
      if (!latest) return [];
      return [
        {
          object: object.name,
          name: latest.name,
          kind: latest.kind,
          columns: columnsOf(own.map((read) => (read.through ?? read).columns)),
          through: [
            ...new Set(own.flatMap(({ through }) => (through ? nameOfView(through) : []))),
          ].toSorted(),
          lastReadAt: latest.at?.toISOString() ?? null,
        },
      ];
    },
  );
  return [viewReaders, logged].flatMap((readers) => readers.toSorted((a, b) => compareText(a.name, b.name)));
}
