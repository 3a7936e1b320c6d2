import type { SchemaObject } from "../../../contract/model.ts";
import { UserError } from "../../../lib/errors.ts";
import { listOf } from "../../../lib/text/format.ts";
import type { Session, Table } from "../../../warehouses/adapter.ts";
import { WarehouseError } from "../../../warehouses/errors.ts";
import { expressibleKeys } from "../references.ts";
import type { Note, TableDraft } from "../draft.ts";
import type { OpenSchema } from "./open-schema.ts";
import { draftTable } from "./draft-table.ts";

const MAX_NAMED = 20;

export interface LiveTable {
  readonly table: Table;
  readonly draft: TableDraft;
}

/** Whether a failure is about one table or query, so that the rest of an import can go on. */
export function isTableError(error: unknown): error is WarehouseError {
  return error instanceof WarehouseError && !["unreachable", "credentials"].includes(error.kind);
}

export async function describeTable(
  { session }: OpenSchema,
  name: string,
  object?: SchemaObject,
): Promise<Table> {
  const found = await session.describe({ name, object });
  if ("missing" in found) throw new UserError(found.missing);
  return found;
}

/** A table that can't be described counts as missing, with the reason. */
export function findTable(session: Session, name: string): Promise<Table | { missing: string }> {
  return session.describe({ name }).catch((error: unknown) => {
    if (isTableError(error)) return { missing: error.message };
    throw error;
  });
}

/** A table that can't be described is skipped, with a note. */
export async function describeAllTables({ session, server }: OpenSchema, note: Note): Promise<Table[]> {
  if (!session.inventory) throw new UserError("This warehouse's plug-in can't list its tables. Name them.");
  const tables: Table[] = [];
  for (const name of (await session.inventory.listTables()).toSorted()) {
    const found = await findTable(session, name);
    if ("missing" in found) note(`${name}: left out. ${found.missing}`);
    else tables.push(found);
  }
  const forbidden = ((await session.inventory.listForbiddenTables?.()) ?? []).toSorted();
  if (forbidden.length > 0) {
    note(
      `${listOf(forbidden, MAX_NAMED)}: left out, since the role lacks SELECT. Grant it to import a table.`,
    );
  }
  if (tables.length > 0) return tables;
  const schema = server.schema === undefined ? "the default schema" : `the schema ${server.schema}`;
  throw new UserError(
    `There is no table in ${schema} that may be read. Check --schema and the role's grants.`,
  );
}

/** Drafts tables that will share a contract. */
export async function draftTables(
  opened: OpenSchema,
  tables: readonly Table[],
  note: Note,
): Promise<LiveTable[]> {
  const distinct = [...new Map(tables.map((table) => [table.sql, table])).values()];
  const names = distinct.map(({ name }) => name);
  const drafted: LiveTable[] = [];
  for (const table of distinct) {
    for (const text of table.notes ?? []) note(text);
    const declared = (await opened.session.inventory?.declarationsOf(table)) ?? {};
    const draft = draftTable(table, declared, opened.warehouse.dialect);
    draft.foreignKeys = expressibleKeys(table, declared.foreignKeys ?? table.foreignKeys ?? [], names, note);
    drafted.push({ table, draft });
  }
  return drafted;
}
