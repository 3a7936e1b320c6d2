import { runChecks } from "../../../checks/run/run-checks.ts";
import { countOf, listOf } from "../../../lib/text/format.ts";
import type { Key } from "../draft.ts";
import { MIN_ROWS } from "./column-rules.ts";
import { type ColumnStatistics, holdsText } from "./column-statistics.ts";
import { howItNames, isOwnKeyName, soundsLikeKey, soundsLikePosition } from "./names.ts";
import {
  comment,
  contractWith,
  holdsTime,
  leaveOut,
  ownChecksOf,
  type ProfiledTable,
} from "./profiled-table.ts";

/** What the decisions here need of a column's statistics. */
export type KeyStatistics = Pick<ColumnStatistics, "rows" | "present" | "distinct" | "range"> & {
  readonly field: Pick<ColumnStatistics["field"], "name" | "type" | "property">;
};

/** Values that were drawn independently would have this many repeats, so having none is no accident. */
const MIN_EXPECTED_REPEATS = 10;
/** For values whose number of possibilities is not known. */
const MIN_ROWS_BEYOND_CHANCE = 1000;
const MAX_KEY_PARTS = 10;
/** Each costs a scan. */
const MAX_COMPOSITE_KEYS = 5;
const MAX_WHOLE_ROW_COLUMNS = 30;
const MIN_WHOLE_ROWS = 100;

function isBeyondChance(rows: number, possibilities: number): boolean {
  return rows ** 2 / (2 * possibilities) >= MIN_EXPECTED_REPEATS;
}

/** The single columns that identify a row, the best first. An amount or a time that never repeats is not one. */
function singleKeysOf(table: string, columns: readonly KeyStatistics[]): string[] {
  const unique = columns.filter(({ rows, distinct }) => rows > 1 && distinct === rows);
  const own = unique.filter(({ field }) => isOwnKeyName(field.name, table));
  const others = unique.filter((column) => {
    const { field, rows, range } = column;
    if (own.includes(column) || (!soundsLikeKey(field.name) && field.type.kind !== "uuid")) return false;
    if (column === columns[0] && own.length === 0) return rows >= MIN_ROWS;
    const possibilities = range ? range[1].minus(range[0]).toNumber() + 1 : 0;
    return rows >= MIN_ROWS_BEYOND_CHANCE && isBeyondChance(rows, possibilities);
  });
  // A table with a row for each day.
  const dates = unique.filter(({ field, rows }) => field.type.kind === "date" && rows >= MIN_WHOLE_ROWS);
  const keys = [...own, ...others];
  return (keys.length > 0 ? keys : dates.filter((date) => date === columns[0])).map(
    ({ field }) => field.name,
  );
}

function combinationsOf<T>(items: readonly T[], size: number): T[][] {
  if (size === 0) return [[]];
  return items.flatMap((item, at) =>
    combinationsOf(items.slice(at + 1), size - 1).map((rest) => [item, ...rest]),
  );
}

/** Sets of columns that have enough combinations to identify a row, and too few to do so by chance. The likeliest first. */
function compositeKeysOf(columns: readonly KeyStatistics[]): Key[] {
  const rows = columns[0]?.rows ?? 0;
  const parts = columns.filter(({ field, present, distinct = 0 }) => {
    const { name, type } = field;
    const isPart = soundsLikeKey(name) || soundsLikePosition(name) || holdsTime(field) || holdsText(type);
    return isPart && present === rows && distinct > 1 && distinct <= 0.9 * rows;
  });
  const possibilitiesOf = (key: readonly KeyStatistics[]): number =>
    key.reduce((product, { distinct = 1 }) => product * distinct, 1);
  // A key's columns usually come first in a table.
  const endOf = (key: readonly KeyStatistics[]): number =>
    Math.max(...key.map((part) => parts.indexOf(part)));
  return [2, 3, 4]
    .flatMap((size) => combinationsOf(parts.slice(0, MAX_KEY_PARTS), size))
    .filter((key) => possibilitiesOf(key) >= rows && isBeyondChance(rows, possibilitiesOf(key)))
    .toSorted((a, b) => endOf(a) - endOf(b))
    .slice(0, MAX_COMPOSITE_KEYS)
    .map((key) => key.map(({ field }) => field.name));
}

async function isUnique(table: ProfiledTable, key: Key): Promise<boolean> {
  const contract = contractWith(table, { primaryKey: undefined, uniqueKeys: [key], quality: [] });
  const checks = ownChecksOf(table, contract).filter(({ rule }) => rule.kind === "duplicateValues");
  const { results } = await runChecks({ ...table.request, contract, checks });
  return results.every(({ status }) => status === "pass");
}

function refersToOther({ draft, source, tableNames }: ProfiledTable, column: string): boolean {
  if (isOwnKeyName(column, source.table.name)) return false;
  return (
    draft.foreignKeys.some(({ columns }) => columns.includes(column)) ||
    tableNames.some((name) => howItNames(column, name))
  );
}

/** Proposes the keys that the rows keep. Their backtest is the whole table, since a repeat would still be there. */
export async function proposeKeys(table: ProfiledTable, columns: readonly ColumnStatistics[]): Promise<void> {
  const { draft } = table;
  // Where a dbt test only warns of repeats or NULLs, a key would make an error of them.
  const lenient = (kind: string): string[] =>
    draft.columns
      .filter(({ quality }) => quality.some(({ metric }) => metric === kind))
      .map(({ name }) => name);
  const keys = [
    draft.primaryKey ?? [],
    ...draft.uniqueKeys,
    ...lenient("duplicateValues").map((name) => [name]),
  ];
  const hasKey = keys.some((key) => key.length > 0);
  const declared = keys.filter((key) => key.length === 1).flat();
  const unique = singleKeysOf(table.source.table.name, columns).filter((name) => !declared.includes(name));
  // One payment for each order so far is no promise, unless nothing else identifies a payment.
  const found = unique.filter((name, at) => !refersToOther(table, name) || (at === 0 && !hasKey));
  for (const name of found) {
    if (draft.primaryKey || lenient("nullValues").includes(name)) draft.uniqueKeys.push([name]);
    else draft.primaryKey = [name];
  }
  for (const name of found) comment(table, `No constraint says so, but ${name} never repeats.`);
  if (hasKey || found.length > 0) return;

  for (const key of compositeKeysOf(columns)) {
    if (!(await isUnique(table, key))) continue;
    draft.primaryKey = key;
    return comment(table, `No constraint says so, but ${listOf(key)} together never repeat.`);
  }
  for (const { field, present, distinct = present } of columns) {
    if (isOwnKeyName(field.name, table.source.table.name) && distinct < present)
      leaveOut(
        table,
        `the key ${field.name}`,
        `${countOf(present - distinct, "row repeats", "rows repeat")} it`,
      );
  }
}

/** Where there is no key, only whole rows that repeat show a doubled load at once, or a doubled table at all. */
export async function proposeDistinctRows(
  table: ProfiledTable,
  columns: readonly ColumnStatistics[],
): Promise<void> {
  const { draft } = table;
  if (draft.primaryKey || draft.uniqueKeys.length > 0 || table.source.span) return;
  const plain = columns.filter(
    ({ field, rows: all, present }) =>
      present === all && !["json", "struct", "array", "binary", "other"].includes(field.type.kind),
  );
  const properties = plain.map(({ column }) => column.name);
  const rows = columns[0]?.rows ?? 0;
  const isWorthTrying = rows >= MIN_WHOLE_ROWS && plain.length > 1 && plain.length <= MAX_WHOLE_ROW_COLUMNS;
  if (!isWorthTrying || !(await isUnique(table, properties))) return;
  draft.quality.push({
    metric: "duplicateValues",
    arguments: { properties },
    mustBe: 0,
    severity: rows < MIN_ROWS_BEYOND_CHANCE ? "warning" : undefined,
  });
  comment(table, "It has no key, but no whole row repeats, as it would after a doubled load.");
}
