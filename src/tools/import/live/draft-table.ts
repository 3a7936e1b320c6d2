import { hasType } from "../../../checks/evaluate/types.ts";
import { isTemporal } from "../../../checks/plan/times.ts";
import type { Column, Table } from "../../../warehouses/adapter.ts";
import type { ColumnType } from "../../../warehouses/column-type.ts";
import type { Dialect } from "../../../warehouses/dialect.ts";
import type { Declarations, DeclaredColumn } from "../../../warehouses/inventory.ts";
import type { ColumnDraft, TableDraft } from "../draft.ts";
import { logicalTypeOf } from "../logical-type.ts";

type PhysicalTypeOf = (type: ColumnType) => string | undefined;

/** The catalog's own spelling, where `check` would read it as that type again. */
function spellingOf(dialect: Dialect, actual: ColumnType): string | undefined {
  const declared = dialect.parseType(actual.name);
  return hasType({ kind: "type", dateAcceptsTimestamp: false }, { kind: "type", actual, declared })
    ? actual.name
    : undefined;
}

function draftColumn(
  { name, type }: Column,
  declared: DeclaredColumn | undefined,
  physicalTypeOf: PhysicalTypeOf,
): ColumnDraft {
  const { fields, items } = type;
  return {
    name,
    description: declared?.comment?.trim() || undefined,
    type,
    logicalType: logicalTypeOf(type),
    physicalType: physicalTypeOf(type),
    isRequired: declared?.isRequired,
    fields: fields && draftColumns(fields, declared?.fields, physicalTypeOf),
    items: items && draftColumn({ name, type: items }, { name, fields: declared?.fields }, physicalTypeOf),
    quality: [],
  };
}

function draftColumns(
  columns: readonly Column[],
  declared: readonly DeclaredColumn[] | undefined,
  physicalTypeOf: PhysicalTypeOf,
): ColumnDraft[] {
  const byName = new Map(declared?.map((column) => [column.name, column]));
  // A contract has no way to name a column whose name is blank.
  return columns
    .filter(({ name }) => name.trim() !== "")
    .map((column) => draftColumn(column, byName.get(column.name), physicalTypeOf));
}

/** A draft from a table's definition, without its foreign keys. */
export function draftTable(table: Table, declared: Declarations, dialect: Dialect): TableDraft {
  const windowColumn = table.columns.find(
    ({ name, type }) => name === table.requiredPartitionColumn && isTemporal(type),
  )?.name;
  const columns = table.columns.filter(({ name, truncatedTo }) => !truncatedTo || name === windowColumn);
  // A file's physical types are guessed from today's values, so the contract doesn't require them.
  const physicalTypeOf: PhysicalTypeOf = (type) =>
    table.setupSql === undefined ? spellingOf(dialect, type) : undefined;
  return {
    name: table.name,
    description: declared.comment?.trim() || undefined,
    window: windowColumn === undefined ? undefined : { column: windowColumn, last: "1d", keysWithin: "1d" },
    columns: draftColumns(columns, declared.columns, physicalTypeOf),
    primaryKey: declared.primaryKey,
    uniqueKeys: [...(declared.uniqueKeys ?? []), ...(table.uniqueKeys ?? [])],
    foreignKeys: [],
    quality: [],
  };
}
