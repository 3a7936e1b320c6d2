import { inFilter, type Source } from "../../../checks/plan/source.ts";
import { anyOf } from "../../../checks/plan/sql.ts";
import { escapeRegExp } from "../../../lib/text/escape-regexp.ts";
import { quoteName } from "../../../warehouses/duckdb/quote.ts";
import { byVariant, isMistyped, type TypedColumn } from "./typed-column.ts";

/** Whether a filter or an expression may refer to this column. A false positive does no harm. */
export function mentions(sql: string | undefined, name: string): boolean {
  if (sql === undefined || name === "") return false;
  const word = escapeRegExp(name.replaceAll('"', '""'));
  return new RegExp(`(?<![\\p{L}\\d_])${word}(?![\\p{L}\\d_])`, "iu").test(sql);
}

/** Selects the column's typed value under the name that a contract's own SQL knows. */
export function underOwnName(column: TypedColumn): string {
  const value = byVariant(column, ({ name, type }) =>
    type.kind === "json" && column.type.kind === "any"
      ? `json_extract_string(${quoteName(name)}, '$')`
      : quoteName(name),
  );
  return `${value} AS ${quoteName(column.property.physicalName)}`;
}

/** Whether the contract covers a row. */
export function planFilter(source: Source, columns: readonly TypedColumn[]): string {
  const [filter] = inFilter(source);
  if (filter === undefined) return "true";
  const used = columns.filter(({ property }) => mentions(filter, property.physicalName));
  // A row with a mistyped value stays covered, so that the filter can't hide it.
  return `coalesce(${anyOf([filter, ...used.map(isMistyped)])}, false)`;
}
