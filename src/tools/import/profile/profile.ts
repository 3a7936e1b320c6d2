import { type Field, fieldAt } from "../../../checks/plan/field.ts";
import { PlanError } from "../../../checks/plan/plan-error.ts";
import type { Source } from "../../../checks/plan/source.ts";
import { DAY, SECOND } from "../../../lib/time/units.ts";
import { spanOf } from "../../../contract/window.ts";
import { parseDraft } from "../odcs.ts";
import {
  type ColumnDraft,
  type ContractDraft,
  type Note,
  type TableDraft,
  validValuesRule,
} from "../draft.ts";
import { hasFewValues, isEnumeration, soundsPrivate, wordsOf } from "./enumerations.ts";
import { latencyFor, nullRateRule, rangeAround, rowCountRule } from "./thresholds.ts";
import { type ColumnStatistics, countValues, readColumnStatistics } from "./column-statistics.ts";
import type { OpenSchema } from "../live/open-schema.ts";
import { isTableError } from "../live/read-tables.ts";

/** Words in a column's name that suggest the time of a row's arrival, the likeliest first. */
const ARRIVAL_WORDS = [/^(load|ingest|sync|insert)/, /^(updat|modif)/, /^creat/];

/** Fewer rows say little about the next ones, and a range would all but give their values away. */
const MIN_ROWS = 20;

/** An identifier grows without bound, and its values are no enumeration. */
function isIdentifier({ primaryKey = [], uniqueKeys, foreignKeys }: TableDraft, field: Field): boolean {
  const keys = [primaryKey, ...uniqueKeys, ...foreignKeys.map(({ columns }) => columns)];
  const isKey = keys.some((key) => key.length === 1 && key[0] === field.name);
  return isKey || wordsOf(field.name).at(-1) === "id";
}

function proposeLimits(column: ColumnDraft, { rows, present, range }: ColumnStatistics): void {
  if (rows < MIN_ROWS) return;
  if (present === rows) column.isRequired = true;
  const nullRate = present < rows && nullRateRule(rows - present, rows);
  if (nullRate) column.quality.push(nullRate);
  if (range && present >= MIN_ROWS) column.options = rangeAround(...range);
}

function proposeFreshness(statistics: readonly ColumnStatistics[], now: Date): TableDraft["freshness"] {
  const candidates = statistics.flatMap(({ field, newest }) => {
    // Today's date ends in the future. Any other time in the future is a planned one, and not an arrival.
    const leeway = field.type.kind === "date" ? DAY : 0;
    const age = now.getTime() - (newest?.getTime() ?? Infinity);
    const latency = age >= -leeway && latencyFor(age / SECOND);
    const rank = ARRIVAL_WORDS.findIndex((start) => wordsOf(field.name).some((word) => start.test(word)));
    if (!latency) return [];
    return {
      freshness: { column: field.name, ...latency },
      age,
      rank: rank < 0 ? ARRIVAL_WORDS.length : rank,
    };
  });
  return candidates.sort((a, b) => a.rank - b.rank || a.age - b.age)[0]?.freshness;
}

async function propose(opened: OpenSchema, source: Source, draft: TableDraft, note: Note): Promise<void> {
  const requests = source.object.properties
    .map((property) => fieldAt(source, [property]))
    .map((field) => ({ field, withValues: !isIdentifier(draft, field) }));
  const statistics = await readColumnStatistics(opened, source, requests);
  const rows = statistics[0]?.rows;
  if (!rows) return note(`${draft.name}: nothing is proposed, as the table has no rows.`);
  if (rows < MIN_ROWS) note(`${draft.name}: no rule on a column is proposed, as there are too few rows.`);
  for (const [at, own] of statistics.entries()) {
    const { field, distinct = 0, present } = own;
    const column = draft.columns[at];
    if (!column) continue;
    proposeLimits(column, own);
    if (!hasFewValues(distinct, present) || soundsPrivate(field.name)) continue;
    const counts = await countValues(opened, source, field);
    if (isEnumeration(counts)) column.quality.push(validValuesRule([...counts.keys()].sort()));
  }
  draft.quality.push(rowCountRule(rows));
  draft.freshness ??= proposeFreshness(statistics, source.now);
  if (!draft.freshness)
    note(`${draft.name}: no freshness is proposed, as no column has a recent newest time.`);
}

export interface ProfileOptions {
  readonly now: Date;
}

/** Profiles the tables of one schema, and adds to their drafts the rules that the rows pass with a margin. */
export async function profileContracts(
  opened: OpenSchema,
  drafts: readonly ContractDraft[],
  { now }: ProfileOptions,
  note: Note,
): Promise<void> {
  for (const contract of drafts) {
    const { objects, settings } = parseDraft(contract);
    const { timezone } = settings;
    for (const [at, object] of objects.entries()) {
      const draft = contract.tables[at];
      if (!draft || draft.filter !== undefined) continue;
      try {
        const table = await opened.session.describe({ name: object.physicalName });
        if ("missing" in table) throw new PlanError("error", table.missing);
        const span = object.window && spanOf(object.window, timezone, now);
        const source = { object, table, dialect: opened.warehouse.dialect, timezone, now, span };
        await propose(opened, source, draft, note);
      } catch (error) {
        if (!isTableError(error) && !(error instanceof PlanError)) throw error;
        note(`${draft.name}: could not be profiled. ${error.message}`);
      }
    }
  }
}
