import { digest } from "../../checks/derive/draft.ts";
import type { ForeignKey } from "../../warehouses/adapter.ts";
import type { ForeignKeyDraft, Note, TableDraft } from "./draft.ts";

const PLAIN_NAME = /^[A-Za-z_]\w*$/;

/** Whether ODCS lets `table.column` stand for a column. */
export function hasShorthand(table: string, column: string): boolean {
  return PLAIN_NAME.test(table) && PLAIN_NAME.test(column);
}

/** A reference may use any other name only through an id, which the table or column then carries. */
export function idOf(name: string): string | undefined {
  return PLAIN_NAME.test(name) ? undefined : `${name.replace(/\W+/g, "_")}-${digest(name)}`;
}

export function referenceTo(table: string, column: string): string {
  return hasShorthand(table, column)
    ? `${table}.${column}`
    : `schema/${idOf(table) ?? table}/properties/${idOf(column) ?? column}`;
}

/** For each table, the columns that a foreign key or an SLA points at. */
export function referredColumns(tables: readonly TableDraft[]): (table: string) => string[] {
  const keys = tables.flatMap(({ name, foreignKeys, freshness, deadline }) => [
    ...foreignKeys.flatMap(({ columns, target }) => [{ name, columns }, target]),
    { name, columns: [freshness, deadline].flatMap((sla) => sla?.column ?? []) },
  ]);
  return (table) => keys.flatMap(({ name, columns }) => (name === table ? columns : []));
}

/** Why a contract with these tables can't point at a key's target, if it can't. */
export function whyUnreachable(
  target: ForeignKey["target"],
  schema: string,
  tables: readonly string[],
): string | undefined {
  if (target.schema !== schema) return "it is in another schema";
  if (tables.includes(target.name) || target.columns.every((column) => hasShorthand(target.name, column)))
    return undefined;
  return "ODCS can point at such a name only within the contract. Import the two tables together";
}

/** Those of a table's foreign keys that a contract with `tables` can state. */
export function expressibleKeys(
  table: { readonly name: string; readonly schema: string },
  keys: readonly ForeignKey[],
  tables: readonly string[],
  note: Note,
): ForeignKeyDraft[] {
  return keys.filter(({ target }) => {
    const reason = whyUnreachable(target, table.schema, tables);
    if (reason)
      note(`${table.name}: left out the foreign key to ${target.schema}.${target.name}: ${reason}.`);
    return !reason;
  });
}
