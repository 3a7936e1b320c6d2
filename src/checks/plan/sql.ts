import { batchesOf } from "../../lib/collections.ts";
import { type Dialect, queryLimitsOf } from "../../warehouses/dialect.ts";

export const ALWAYS = "1 = 1";
export const NEVER = "1 = 0";

export function allOf(conditions: readonly string[]): string {
  return conditions.length === 0 ? ALWAYS : conditions.join(" AND ");
}

/** In brackets where needed, so that every condition can stand beside AND. */
export function anyOf(conditions: readonly string[]): string {
  return conditions.length > 1 ? `(${conditions.join(" OR ")})` : (conditions[0] ?? NEVER);
}

export function not(condition: string): string {
  return `NOT (${condition})`;
}

/** By default in the one spelling that every engine has, and that gives 0 rather than NULL on no rows. */
export function countWhere({ dialect }: { readonly dialect: Dialect }, condition: string): string {
  return dialect.countWhere?.(condition) ?? `COUNT(CASE WHEN ${condition} THEN 1 END)`;
}

/** A double of any size, rounded down. */
export function floor(dialect: Dialect, double: string): string {
  return dialect.floor?.(double) ?? `FLOOR(${double})`;
}

export function isIn(dialect: Dialect, value: string, literals: readonly string[]): string {
  const { maxListItems } = queryLimitsOf(dialect);
  return anyOf(batchesOf(literals, maxListItems).map((list) => `${value} IN (${list.join(", ")})`));
}

/** `1, 2, 3`, to group or order by these first columns of a select list. */
export function positionsOf(columns: readonly unknown[]): string {
  return columns.map((_, index) => index + 1).join(", ");
}

/** Up to five distinct rows of `texts`. The inner limit lets the engine stop early. */
export function samplesSql(texts: readonly string[], from: string): string {
  const names = texts.map((_, index) => `v${index}`).join(", ");
  const values = texts.map((text, index) => `SUBSTR(${text}, 1, 200) AS v${index}`).join(", ");
  return `SELECT ${names} FROM (SELECT ${values} FROM ${from} LIMIT 1000) AS offending GROUP BY ${names} ORDER BY ${names} LIMIT 5`;
}
