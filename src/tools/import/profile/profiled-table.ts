import { type Aggregate, readValue, splitRow } from "../../../checks/aggregates/aggregate.ts";
import type { Check } from "../../../checks/check.ts";
import { checksOf } from "../../../checks/derive/checks-of.ts";
import { type Field, lookUp } from "../../../checks/plan/field.ts";
import type { Source } from "../../../checks/plan/source.ts";
import { isTemporal } from "../../../checks/plan/times.ts";
import type { RunRequest } from "../../../checks/run/run.ts";
import type { RunSession } from "../../../checks/run/session.ts";
import type { Contract } from "../../../contract/model.ts";
import { batchesOf } from "../../../lib/collections.ts";
import type { QueryResult } from "../../../warehouses/adapter.ts";
import { queryLimitsOf } from "../../../warehouses/dialect.ts";
import { WarehouseError } from "../../../warehouses/errors.ts";
import type { ColumnDraft, ContractDraft, Note, TableDraft } from "../draft.ts";
import { parseDraft } from "../odcs.ts";

/** A table that is being profiled: where to read it, and the draft that gains the proposals. */
export interface ProfiledTable {
  readonly contract: ContractDraft;
  readonly draft: TableDraft;
  readonly source: Source;
  readonly session: RunSession;
  /** For running checks on it. */
  readonly request: Omit<RunRequest, "contract" | "checks">;
  readonly note: Note;
  /** Of all the tables that are profiled with it. */
  readonly tableNames: readonly string[];
}

/** A table of this many rows is not scanned whole in each run. */
export const LARGE_ROWS = 1_000_000;

/** No aggregate of a profile selects more values. */
const MAX_SELECTS_EACH = 5;

/** Says in the contract why a rule is as it is. */
export function comment({ draft }: ProfiledTable, text: string): void {
  (draft.comments ??= []).push(text);
}

/** Says in the contract and in the notes why a rule is not there. `detail` may quote the warehouse, so it is only noted. */
export function leaveOut(table: ProfiledTable, rule: string, reason: string, detail?: string): void {
  comment(table, `Left out ${rule}: ${reason}.`);
  table.note(`${table.draft.name}: left out ${rule}: ${reason}.${detail ? ` ${detail}` : ""}`);
}

/** A contract of this table, with the given parts changed, and of no others but those that it points at. */
export function contractWith(
  { contract, draft }: ProfiledTable,
  changes: Partial<TableDraft> = {},
): Contract {
  const { id, server, timezone, calendar } = contract;
  const targets = contract.tables
    .filter((other) => other !== draft && draft.foreignKeys.some(({ target }) => target.name === other.name))
    .map((other) => ({ ...other, foreignKeys: [] }));
  return parseDraft({ id, server, timezone, calendar, tables: [{ ...draft, ...changes }, ...targets] });
}

/** The checks of this table in a contract that `contractWith` has made. */
export function ownChecksOf({ draft }: ProfiledTable, contract: Contract): Check[] {
  return checksOf(contract).filter(({ object }) => object === draft.name);
}

/** The draft's columns that the table has. One from dbt may list others. */
export function columnsOf({ source, draft }: ProfiledTable): { field: Field; column: ColumnDraft }[] {
  return source.object.properties.flatMap((property, at) => {
    const [found, column] = [lookUp(source, [property]), draft.columns[at]];
    return column && "field" in found ? [{ field: found.field, column }] : [];
  });
}

export function holdsTime({ type, property }: Pick<Field, "type" | "property">): boolean {
  return isTemporal(type) || property.timeFormat !== undefined;
}

export async function query({ session }: ProfiledTable, sql: string): Promise<QueryResult["rows"]> {
  const result = await session.query(sql);
  if (result instanceof WarehouseError) throw result;
  return result.rows;
}

/** The value of each aggregate, in as few scans as the engine allows. `from` is all that follows FROM. */
export async function readAggregates<Value>(
  table: ProfiledTable,
  aggregates: readonly Aggregate<Value>[],
  from: string,
): Promise<Value[]> {
  const { maxSelects } = queryLimitsOf(table.source.dialect);
  const values: Value[] = [];
  const perQuery = Math.max(1, Math.floor(maxSelects / MAX_SELECTS_EACH));
  for (const some of batchesOf(aggregates, perQuery)) {
    const selected = some.flatMap(({ selects }) => selects).map((select, at) => `${select} AS m${at}`);
    const [row = []] = await query(table, `SELECT ${selected.join(",\n")}\nFROM ${from}`);
    const parts = splitRow(some, row);
    values.push(...some.map((aggregate, at) => readValue(aggregate, parts[at] ?? [])));
  }
  return values;
}
