import type { ColumnType } from "../../warehouses/column-type.ts";
import { SMALL_BYTES } from "../../warehouses/parts.ts";
import { type Field, valueOf } from "./field.ts";
import { asGroupKey, isWhole, selectKey } from "./keys.ts";
import type { Incremental } from "./probe.ts";
import { rowsOf, type Source } from "./source.ts";
import { positionsOf } from "./sql.ts";

/** `=` may differ from the equality of GROUP BY for nested NULLs, and for an extension's type such as citext. */
function joinsAsItGroups({ kind, name }: ColumnType): boolean {
  if (kind === "text") return /^(text|varchar|character( varying)?)(\(\d+\))?$/i.test(name);
  return !["struct", "array", "other"].includes(kind);
}

/**
 * The `surplus` of rows that a load adds to each of its keys: all of the key's new rows, less the first where no
 * earlier row has that key. Nothing where that can't be counted exactly.
 */
export function newDuplicates(source: Source, fields: readonly Field[]): Incremental["compareWithWhole"] {
  if (source.span || !fields.every(({ type }) => joinsAsItGroups(type))) return undefined;
  const values = fields.map((field) => valueOf(source, field));
  const key = values.map((value) => asGroupKey(source, value));
  const names = key.map((_, index) => `k${index}`).join(", ");
  const hasKey = isWhole(source, fields);
  const [field] = fields;
  const single = key.length === 1 ? key[0] : undefined;
  const isIndexed = field?.column?.foundBy === "index" && single === valueOf(source, field).sql;

  return (added, whole) => {
    const newRows = rowsOf(source, hasKey, added);
    const newKeys = `(SELECT ${selectKey(key)}, COUNT(*) AS added, ROW_NUMBER() OVER () AS key_number
FROM ${newRows}
GROUP BY ${positionsOf(key)}) AS new_keys`;
    // With an index on each of many partitions, a scan is quicker than looking up each key in all of them.
    if (isIndexed && whole.parts === 1) {
      const total = `SELECT COUNT(*) FROM ${rowsOf(source, [`${single} = new_keys.k0`], whole.rows)}`;
      return `(SELECT LEAST((${total}) - 1, added) AS surplus FROM ${newKeys}) AS repeated_keys`;
    }
    const mayBeNew = whole.bytes > SMALL_BYTES && source.dialect.mayBeAmong?.(values, newRows, whole.bytes);
    const allKeys = `SELECT ${selectKey(key)} FROM ${rowsOf(source, mayBeNew ? [mayBeNew] : hasKey, whole.rows)}`;
    // Numbers sort much faster than text does under a collation.
    return `(SELECT LEAST(COUNT(*) - 1, MAX(added)) AS surplus FROM ${newKeys}
JOIN (${allKeys}) AS all_keys USING (${names})
GROUP BY key_number) AS repeated_keys`;
  };
}
