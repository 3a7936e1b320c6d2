import { PlanError } from "../../../checks/plan/plan-error.ts";
import { RunSession, deferringOnLock } from "../../../checks/run/session.ts";
import type { SchemaObject } from "../../../contract/model.ts";
import { listOf } from "../../../lib/text/format.ts";
import { DAY } from "../../../lib/time/units.ts";
import { UnsupportedError, WarehouseError } from "../../../warehouses/errors.ts";
import type { ContractDraft, Note, TableDraft } from "../draft.ts";
import type { OpenSchema } from "../live/open-schema.ts";
import { isTableError } from "../live/read-tables.ts";
import { parseDraft } from "../odcs.ts";
import { hasShorthand } from "../references.ts";
import { ProfileBudget } from "./budget.ts";
import { calendarFor } from "./calendar.ts";
import { type KeyedTable, likelyForeignKeys } from "./foreign-keys.ts";
import { readLoads, type TableLoads } from "./load-history.ts";
import { columnsOf, comment, type ProfiledTable } from "./profiled-table.ts";
import { hasStopped } from "./service-level.ts";
import { proposeServiceLevel, proposeTableRules, validateProposals } from "./table-rules.ts";
import { withTimeFormats } from "./time-formats.ts";

export interface ProfileOptions {
  readonly now: Date;
  /** Shared by all the schemas of one import. */
  readonly budget?: ProfileBudget;
  /** The IANA zone of the loads' days and deadlines. */
  readonly timezone?: string;
  /** The region whose holidays are closed, in place of a guess. */
  readonly holidays?: string;
  /** Called when a table has been profiled, or given up. */
  readonly onProgress?: (done: number, total: number, table: string) => void;
}

/** How much is profiled of a table that must not be read whole. */
const PARTITIONED_SPAN = 14 * DAY;

type SchemaProfile = Pick<ProfiledTable, "session" | "request" | "note" | "tableNames">;

interface LoadedTable extends ProfiledTable {
  readonly loads: TableLoads;
}

/** Runs one step on a table. A failure that is about that table alone is noted, and the others go on. */
async function attempt<T>(draft: TableDraft, note: Note, step: () => Promise<T>): Promise<T | undefined> {
  try {
    return await step();
  } catch (error) {
    if (!isTableError(error) && !(error instanceof PlanError) && !(error instanceof UnsupportedError))
      throw error;
    const isBudget = error instanceof WarehouseError && error.kind === "budget";
    (draft.comments ??= []).push(`It could not be profiled in full${isBudget ? " within the budget" : ""}.`);
    note(`${draft.name}: could not be profiled. ${error.message}`);
    return undefined;
  }
}

async function openTable(
  schema: SchemaProfile,
  contract: ContractDraft,
  draft: TableDraft,
  object: SchemaObject,
): Promise<LoadedTable> {
  const { session, request } = schema;
  const table = await session.describe({ name: object.physicalName });
  if (table instanceof WarehouseError) throw table;
  if ("missing" in table) throw new PlanError("error", table.missing);
  const { now } = request;
  const { timezone = "UTC" } = contract;
  const span = object.window && { from: new Date(now.getTime() - PARTITIONED_SPAN), to: now };
  const source = { object, table, dialect: session.dialect, timezone, now, span };
  const untyped = { ...schema, contract, draft, source };
  const profiled = { ...untyped, source: await withTimeFormats(untyped) };
  const loads = await readLoads(
    profiled,
    (cadence) => cadence.kind === "regular" && !hasStopped(cadence, { timezone }, now),
  );
  for (const { column, field } of columnsOf(profiled)) {
    if ([loads.cadence?.column, loads.reload?.column].includes(column.name))
      column.timeFormat = field.property.timeFormat;
  }
  return { ...profiled, loads };
}

function proposeCalendar(
  contract: ContractDraft,
  tables: readonly LoadedTable[],
  options: ProfileOptions,
): void {
  const clock = { timezone: contract.timezone ?? "UTC" };
  const live = tables.flatMap((table) => {
    const { cadence } = table.loads;
    const isKnown = cadence && (cadence.kind === "regular" || cadence.weekdays !== undefined);
    return isKnown && !hasStopped(cadence, clock, options.now) ? [{ table, cadence }] : [];
  });
  const timed = tables.filter(({ loads }) => loads.cadence);
  const { calendar, alsoFitting } = calendarFor(
    live.map(({ cadence }) => cadence),
    timed.length > 0 ? options.holidays : undefined,
    timed.length === 1,
  );
  if (!calendar) return;
  contract.calendar = calendar;
  if (calendar.holidays !== undefined && options.holidays === undefined) {
    const others = alsoFitting.length > 0 ? `, as do those of ${listOf(alsoFitting, 5)}` : "";
    (contract.comments ??= []).push(
      `The public holidays of ${calendar.holidays} fit the days with few or no rows${others}. Correct the region if it is wrong.`,
    );
  }
  for (const { table, cadence } of live) {
    if (
      cadence.weekdays?.some((day) => !calendar.days.includes(day)) &&
      cadence.weekdays.length > calendar.days.length
    )
      comment(
        table,
        "It is also loaded on days that the calendar closes for other tables. With --split it gets its own.",
      );
  }
}

/** A table of another contract can be pointed at only by a plain name. */
function targetsFor(own: ProfiledTable, tables: readonly ProfiledTable[]): KeyedTable[] {
  return tables.map(({ contract, draft, source }) => ({
    name: contract === own.contract ? draft.name : source.table.name,
    draft,
    isView: source.table.isView === true,
  }));
}

async function proposeForeignKeys(table: ProfiledTable, tables: readonly ProfiledTable[]): Promise<void> {
  const { contract, draft } = table;
  const targets = targetsFor(table, tables);
  const own = targets.find((target) => target.draft === draft);
  const likely = (own ? likelyForeignKeys(own, targets) : []).filter(
    ({ target }) =>
      contract.tables.some(({ name }) => name === target.name) ||
      target.columns.every((column) => hasShorthand(target.name, column)),
  );
  if (likely.length === 0) return;
  try {
    await validateProposals(table, () => draft.foreignKeys.push(...likely));
  } catch (error) {
    // Only their names speak for them.
    draft.foreignKeys = draft.foreignKeys.filter((key) => !likely.includes(key));
    throw error;
  }
  const kept = likely.filter((key) => draft.foreignKeys.includes(key)).flatMap(({ columns }) => columns);
  if (kept.length > 0)
    comment(
      table,
      `No constraint says so, but each ${listOf(kept)} is found in the table that it is named after.`,
    );
}

/** Profiles the tables of one schema, and adds to their drafts the rules that their past and present rows pass. */
export async function profileContracts(
  opened: OpenSchema,
  contracts: readonly ContractDraft[],
  options: ProfileOptions,
  note: Note,
): Promise<void> {
  const { server, signal } = opened;
  const { now, budget: limit = new ProfileBudget(), onProgress } = options;
  // A table that is locked is passed over, and not waited for.
  const warehouse = deferringOnLock(opened.warehouse);
  const budget = limit.within(opened.budget);
  const session = new RunSession(warehouse, { contract: "import", server, signal }, budget);
  const schema = {
    session,
    note,
    tableNames: contracts.flatMap(({ tables }) => tables.map(({ name }) => name)),
    request: { warehouse, server, now, samples: "none", budget, signal },
  } as const;
  const total = schema.tableNames.length;
  const profiled: LoadedTable[] = [];
  let done = 0;
  try {
    for (const contract of contracts) {
      contract.timezone ??= options.timezone;
      const tables: LoadedTable[] = [];
      for (const [at, object] of parseDraft(contract).objects.entries()) {
        const draft = contract.tables[at];
        if (!draft) continue;
        const open = (): Promise<LoadedTable> => openTable(schema, contract, draft, object);
        const table = draft.filter === undefined ? await attempt(draft, note, open) : undefined;
        if (table) tables.push(table);
        else onProgress?.((done += 1), total, draft.name);
      }
      // A freshness that is there already, as from dbt, stays as it is. A calendar would loosen it.
      if (!contract.serviceLevels?.length && !contract.tables.some(({ freshness }) => freshness)) {
        proposeCalendar(contract, tables, options);
        for (const table of tables) proposeServiceLevel(table, table.loads);
      }
      for (const table of tables) {
        await attempt(table.draft, note, () => proposeTableRules(table, table.loads));
        onProgress?.((done += 1), total, table.draft.name);
      }
      profiled.push(...tables);
    }
    for (const table of profiled.filter(({ loads }) => loads.rows > 0))
      await attempt(table.draft, note, () => proposeForeignKeys(table, profiled));
  } finally {
    await session.close();
  }
  if (limit.hasUnusedByteLimit)
    note("This warehouse counts no bytes, so --budget had no effect. Give it a time.");
}
