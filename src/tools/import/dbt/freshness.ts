import { SECONDS_PER_DAY, SECONDS_PER_HOUR, SECONDS_PER_MINUTE } from "../../../lib/time/units.ts";
import type { ContractDraft, Note, TableDraft } from "../draft.ts";
import { referenceTo } from "../references.ts";
import { mentionedColumn, plainName } from "./columns.ts";
import { type DbtNode, JINJA } from "./manifest.ts";
import type { Project } from "./project.ts";
import { sqlOf } from "./test-queries.ts";

const PERIOD_SECONDS: Readonly<Record<string, number>> = {
  minute: SECONDS_PER_MINUTE,
  hour: SECONDS_PER_HOUR,
  day: SECONDS_PER_DAY,
};

/** `error_after` or `warn_after`. */
interface AgeLimit {
  readonly value: number;
  readonly period: string;
  readonly severity?: "warning";
}

/** What a freshness adds to a contract beside the table itself. */
interface FreshnessParts extends Pick<ContractDraft, "serviceLevels"> {
  /** A second object on the table. dbt's filter applies to freshness alone, and must not hide rows from other rules. */
  readonly view?: TableDraft;
}

/** How dbt finds the time of the last load. */
interface LoadTime {
  /** Where it is the newest value of a column. */
  readonly column?: string;
  readonly filter?: string;
  /** Absent where dbt asks the catalog. */
  readonly query?: string;
}

const TIMESTAMP = String.raw`(?:timestamp(?:_?[ln]?tz)?|datetime)(?:\s*\(\d\))?(?:\s+with(?:out)?\s+time\s+zone)?`;
const CASTS = [
  new RegExp(String.raw`^(.+?)\s*::\s*${TIMESTAMP}$`, "is"),
  new RegExp(String.raw`^cast\s*\(\s*(.+?)\s+as\s+${TIMESTAMP}\s*\)$`, "is"),
  /^timestamp\s*\(\s*(.+?)\s*\)$/is,
];

/** The column in `loaded_at` or `loaded_at::timestamp`. A contract reads dates and ISO text without the cast. */
function columnIn(sql: string): string | undefined {
  if (plainName(sql) !== undefined) return /^(current_|local)(time|date)/i.test(sql) ? undefined : sql;
  const inner = CASTS.map((cast) => cast.exec(sql)?.[1]).find(Boolean);
  return inner && columnIn(inner);
}

const NEWEST_ROW = /^select\s+max\s*\((.+)\)(?:\s+(?:as\s+)?\w+)?\s+from\s+\{object\}(?:\s+where\s+(.+))?$/is;
const BEYOND_WHERE = /\b(group|having|order|limit|union|qualify)\b|\{object\}/i;

function loadTimeOf({ loaded_at_field: field, loaded_at_query: written, freshness }: DbtNode): LoadTime {
  // dbt doesn't apply the filter to a query.
  if (written?.trim()) {
    const query = written
      .replace(/\{\{\s*this\s*\}\}/g, "{object}")
      .replace(/[\s;]+$/, "")
      .trim();
    const [, newest, filter] = NEWEST_ROW.exec(query) ?? [];
    const isPlain = newest !== undefined && !BEYOND_WHERE.test(filter ?? "");
    return { query, filter, column: isPlain ? columnIn(newest.trim()) : undefined };
  }
  if (!field?.trim()) return {};
  const filter = freshness?.filter?.trim() || undefined;
  const query = `SELECT MAX(${sqlOf(field)}) FROM {object}${filter ? ` WHERE ${filter}` : ""}`;
  return { query, filter, column: columnIn(field.trim()) };
}

function limitsOf({ freshness }: DbtNode): AgeLimit[] {
  const levels = [[freshness?.error_after], [freshness?.warn_after, "warning"]] as const;
  return levels.flatMap(([limit, severity]) =>
    limit?.count === undefined ? [] : { value: limit.count, period: limit.period ?? "", severity },
  );
}

function latencyOf({
  value,
  period,
  severity,
}: AgeLimit): Omit<NonNullable<TableDraft["freshness"]>, "column"> {
  return { value, unit: period.charAt(0), severity };
}

function slaOf(limit: AgeLimit, element: string): Record<string, unknown> {
  const { value, unit, severity } = latencyOf(limit);
  return { property: "latency", value, unit, element, severity };
}

function addOnColumn(
  table: TableDraft,
  column: string,
  filter: string | undefined,
  [first, ...others]: readonly AgeLimit[],
): FreshnessParts {
  const view: TableDraft | undefined =
    filter === undefined
      ? undefined
      : {
          name: `${table.name}_freshness`,
          physicalName: table.physicalName,
          description: `The rows of ${table.name} that count for its freshness.`,
          filter,
          isPartial: true,
          columns: [{ name: column, quality: [] }],
          uniqueKeys: [],
          foreignKeys: [],
          quality: [],
        };
  const measured = view ?? table;
  measured.freshness = first && { column, ...latencyOf(first) };
  return { view, serviceLevels: others.map((limit) => slaOf(limit, referenceTo(measured.name, column))) };
}

/** Adds SQL rules on the age in seconds, by the warehouse's clock. Says whether its dialect can tell that. */
function addAsQuery(
  { engine }: Project,
  table: TableDraft,
  loadTime: string,
  limits: readonly AgeLimit[],
): boolean {
  const seconds = (sql: string): string | undefined =>
    engine?.dialect.epochSeconds?.({ sql, type: { kind: "instant", name: "timestamp" } });
  const [now, loaded] = [seconds("CURRENT_TIMESTAMP"), seconds(`(${sqlOf(loadTime)})`)];
  if (!now || !loaded) return false;
  // As in dbt, a table with no time at all is stale.
  const query = `SELECT ROUND(${now} - COALESCE(${loaded}, 0))`;
  for (const { value, period, severity } of limits) {
    table.quality.push({
      id: `freshness_${table.name.replace(/[^\w-]/g, "_")}${severity ? "_warning" : ""}`,
      description: "The seconds since the last load.",
      type: "sql",
      query,
      mustBeLessOrEqualTo: value * (PERIOD_SECONDS[period] ?? 0),
      severity,
    });
  }
  return true;
}

/** Gives a source's table its freshness: as an SLA where that is the age of a column or of the table, else as SQL. */
export function addFreshness(project: Project, node: DbtNode, table: TableDraft, note: Note): FreshnessParts {
  const limits = limitsOf(node);
  if (limits.length === 0) return {};
  const leftOut = (reason: string): FreshnessParts => {
    note(`${table.name}: left out the freshness, as ${reason}.`);
    return {};
  };
  if (limits.some(({ period }) => !Object.hasOwn(PERIOD_SECONDS, period)))
    return leftOut("its period is none of minute, hour and day");
  const { column: written, filter, query } = loadTimeOf(node);
  if (query === undefined) {
    if (!project.engine?.keepsLastChange)
      return leftOut(
        "it has no loaded_at_field, and contractd can't ask this warehouse when a table last changed",
      );
    return { serviceLevels: limits.map((limit) => slaOf(limit, table.name)) };
  }
  if (JINJA.test(query)) return leftOut("its SQL has Jinja in it");
  const column = mentionedColumn(table, written);
  if (column) return addOnColumn(table, column.name, filter, limits);
  if (addAsQuery(project, table, query, limits)) return {};
  return leftOut("it needs a query, and contractd doesn't know this warehouse's SQL");
}

/**
 * dbt counts a date's age from the start of its day, and a contract from the end. The limit is left as dbt states it,
 * since an import with no warehouse may not know the type, and the two imports must agree.
 */
export function noteFreshnessOnDate(stated: ContractDraft, typed: ContractDraft, note: Note): void {
  const name = stated.tables.find(({ freshness }) => freshness)?.freshness?.column;
  const [table] = typed.tables;
  if (table?.columns.some((column) => column.name === name && column.logicalType === "date"))
    note(
      `${table.name}.${name}: a date counts until the end of its day, so the same limit alerts a day later than dbt's. To match, keep the latency a day shorter than in dbt.`,
    );
}
