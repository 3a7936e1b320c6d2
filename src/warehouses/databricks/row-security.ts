import { WarehouseError } from "../errors.ts";
import type { Catalog } from "./catalog.ts";
import { nameOf, tableNamesIn, tokensOf } from "./sql-text.ts";
import { pathOf, sourcePathsOf, type TableInfo } from "./table-info.ts";

const ADVICE = "Exempt contractd's user, and then set `allowRowSecurity: true` on the warehouse.";
/** A view that calls one of these is a dynamic view, which shows each user other data. */
const USER_FUNCTIONS = new Set(["current_user", "session_user", "is_member", "is_account_group_member"]);
const COMPARES_ROWS = new Set(["distinct", "except", "intersect", "minus", "union"]);

function isSet(policy: unknown): boolean {
  return Object.keys(policy ?? {}).length > 0;
}

function hasRowFilter({ row_filter: own, effective_row_filters: inherited }: TableInfo): boolean {
  return isSet(own) || isSet(inherited);
}

function maskedColumnsOf({ columns }: TableInfo): string[] {
  return columns
    .filter((column) => isSet(column.mask) || isSet(column.effective_masks))
    .map(({ name }) => name);
}

export function hasRowSecurity(info: TableInfo): boolean {
  return hasRowFilter(info) || maskedColumnsOf(info).length > 0;
}

/** A `*` in a select list only passes the columns on, unless the rows are then compared or a view shows them. */
function usesAllColumns(tokens: readonly string[], isView: boolean): boolean {
  const isUsed = isView || tokens.some((token) => COMPARES_ROWS.has(token));
  return tokens.some((token, at) => {
    if (token === "natural" || token === "table") return true;
    if (token !== "*") return false;
    const before = tokens[at - 1] ?? "";
    if (before === "(") return tokens[at - 2] !== "count";
    return ["select", "distinct", "all", ",", "."].includes(before) && (isUsed || tokens[at + 1] === ")");
  });
}

/** Why the SQL may not see the table as it is. `isView` says that the SQL is a view's definition. */
function problemOf(info: TableInfo, tokens: readonly string[], isView: boolean): string | undefined {
  const table = pathOf(info).join(".");
  if (hasRowFilter(info)) return `${table} has a row filter, and hidden rows would pass every check.`;
  const masked = maskedColumnsOf(info).find(
    (column) =>
      tokens.some((token) => nameOf(token) === column.toLowerCase()) || usesAllColumns(tokens, isView),
  );
  return masked && `${table}.${masked} has a column mask, so the check may not see its real values.`;
}

async function findProblem(
  catalog: Catalog,
  paths: readonly string[][],
  tokens: readonly string[],
  views: readonly TableInfo[],
): Promise<string | undefined> {
  for (const path of paths) {
    const info = await catalog.find(path);
    if (!info || views.includes(info)) continue;
    const problem =
      problemOf(info, tokens, views.length > 0) ?? (await findProblemBeneath(catalog, info, views));
    if (problem !== undefined) return problem;
  }
  return undefined;
}

/** A materialized view stores its rows, and shows them alike to everyone. */
async function findProblemBeneath(
  catalog: Catalog,
  view: TableInfo,
  outer: readonly TableInfo[],
): Promise<string | undefined> {
  if (view.table_type !== "VIEW") return undefined;
  const tokens = tokensOf(view.view_definition ?? "SELECT *");
  const call = tokens.find((token) => USER_FUNCTIONS.has(token));
  if (call !== undefined) return `The view ${pathOf(view).join(".")} calls ${call}, so it may hide data.`;
  const sources = sourcePathsOf(view) ?? tableNamesIn(tokens).map((name) => catalog.qualify(name, view));
  return findProblem(catalog, sources, tokens, [...outer, view]);
}

/** Refuses a query that would meet a row filter or a column mask, in a table that it names or beneath a view. */
export async function assertNoRowSecurity(catalog: Catalog, sql: string): Promise<void> {
  const tokens = tokensOf(sql);
  const paths = tableNamesIn(tokens).map((name) => catalog.qualify(name));
  const problem = await findProblem(catalog, paths, tokens, []);
  if (problem !== undefined) throw new WarehouseError("permission", `${problem} ${ADVICE}`);
}
