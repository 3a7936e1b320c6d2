import type { ForeignKeyDraft, TableDraft } from "../draft.ts";
import { howItNames, isOwnKeyName, soundsLikeParent } from "./names.ts";

/** A table that a foreign key may point at. */
export interface KeyedTable {
  /** As the contract that points at it must name it. */
  readonly name: string;
  readonly draft: Pick<TableDraft, "name" | "columns" | "primaryKey" | "uniqueKeys" | "foreignKeys">;
  readonly isView: boolean;
}

function singleKeysIn({ draft }: KeyedTable): string[] {
  return [draft.primaryKey ?? [], ...draft.uniqueKeys].filter((key) => key.length === 1).flat();
}

/** `country_code` points at a code, and `country_id` at an id. */
function keyNamedBy(column: string, target: KeyedTable): string | undefined {
  const lower = column.toLowerCase();
  const keys = singleKeysIn(target).filter((key) => lower.endsWith(key.toLowerCase()));
  return keys.toSorted((a, b) => b.length - a.length)[0];
}

function targetOf(
  column: string,
  own: KeyedTable,
  tables: readonly KeyedTable[],
): ForeignKeyDraft["target"] | undefined {
  const [ownKey] = singleKeysIn(own);
  if (soundsLikeParent(column))
    return ownKey && ownKey !== column ? { name: own.name, columns: [ownKey] } : undefined;
  if (isOwnKeyName(column, own.draft.name)) return undefined;
  const matches = tables.flatMap((target) => {
    const [how, key] = [howItNames(column, target.draft.name), keyNamedBy(column, target)];
    if (!how || !key || (target.name === own.name && key === column)) return [];
    // A table comes before a view of it, and a whole name before its end.
    return [{ name: target.name, columns: [key], rank: 2 * Number(target.isView) + Number(how === "end") }];
  });
  const [best] = matches.toSorted((a, b) => a.rank - b.rank || a.name.length - b.name.length);
  return best && { name: best.name, columns: best.columns };
}

/**
 * The foreign keys that a table's names suggest. Small integers are contained in one another by chance,
 * so the values only ever confirm a key.
 */
export function likelyForeignKeys(own: KeyedTable, tables: readonly KeyedTable[]): ForeignKeyDraft[] {
  const declared = own.draft.foreignKeys.flatMap(({ columns }) => columns);
  return own.draft.columns.flatMap(({ name }) => {
    const target = declared.includes(name) ? undefined : targetOf(name, own, tables);
    return target ? [{ columns: [name], target }] : [];
  });
}
