import { type Aggregate, combine, readValue } from "../../../checks/aggregates/aggregate.ts";
import { countNotNull, countRows, countRowsWhere } from "../../../checks/aggregates/counts.ts";
import { extremeTime } from "../../../checks/aggregates/extremes.ts";
import { isNonFinite } from "../../../checks/aggregates/numbers.ts";
import type { Field } from "../../../checks/plan/field.ts";
import { groupedSql } from "../../../checks/plan/grouping.ts";
import { CLOCK_SKEW_MS } from "../../../checks/plan/newest-row.ts";
import { inWindow, isWindowColumn } from "../../../checks/plan/scope.ts";
import { rowsOf, type Source } from "../../../checks/plan/source.ts";
import { asTime, compareTime, exactly, type TimeValue } from "../../../checks/plan/times.ts";
import { DAY, SECONDS_PER_HOUR } from "../../../lib/time/units.ts";
import { isMarkedPrivate } from "./enumerations.ts";
import { TIME_ROLES, type TimeRole, timeRoleOf } from "./names.ts";
import { columnsOf, holdsTime, type ProfiledTable, query, readAggregates } from "./profiled-table.ts";
import { type Arrival, type Cadence, cadenceOf } from "./cadence.ts";

/** Long enough to hold each holiday once. */
const HISTORY = 371 * DAY;
/** Each costs a scan. */
const MAX_HISTORIES = 3;
const MIN_PRESENT_SHARE = 0.9;
/** A few rows from the future are mistakes. More of them are plans. */
const MAX_FUTURE_SHARE = 0.001;

interface TimeCandidate {
  readonly field: Field;
  readonly role: TimeRole;
  readonly time: TimeValue;
}

/** What the times in a table say of its loads. */
export interface TableLoads {
  /** In the table, or in its window where it can't be read whole. */
  readonly rows: number;
  readonly cadence?: Cadence;
  /** A load time that a full reload overwrites. It says when the table was loaded, and `cadence` on which days. */
  readonly reload?: Cadence;
  /** A column that would serve, but has no time from the last year. */
  readonly staleColumn?: string;
}

function candidatesOf(table: ProfiledTable): TimeCandidate[] {
  const { source } = table;
  const candidates = columnsOf(table).flatMap(({ field, column }) => {
    if (!holdsTime(field) || isMarkedPrivate(field, column)) return [];
    // Only the column of the window can bound a table that must not be read whole.
    if (source.span && !isWindowColumn(source, field.path)) return [];
    const role = timeRoleOf(field.name);
    return role ? [{ field, role, time: asTime(source, field) }] : [];
  });
  const rankOf = ({ role, time }: TimeCandidate): number =>
    2 * TIME_ROLES.indexOf(role) + Number(time.type.kind === "date");
  return candidates.toSorted((a, b) => rankOf(a) - rankOf(b));
}

/** Any key will do that is the same within an hour, since the times themselves come from the aggregates. */
function hourKey({ dialect }: Source, time: TimeValue): string {
  if (time.type.kind === "date") return time.sql;
  const seconds = dialect.epochSeconds?.(time);
  return seconds ? `FLOOR(${seconds} / ${SECONDS_PER_HOUR})` : `SUBSTR(${dialect.asText(time)}, 1, 13)`;
}

function compareWithNow(source: Source, time: TimeValue, operator: ">" | "<=", offset: number): string {
  return compareTime(source, time, operator, exactly(new Date(source.now.getTime() + offset)));
}

async function readArrivals(table: ProfiledTable, time: TimeValue): Promise<Arrival[]> {
  const { source } = table;
  const aggregate = combine({
    first: extremeTime(source, "min", time),
    last: extremeTime(source, "max", time),
    rows: countRows(),
  });
  const from = rowsOf(source, [
    compareWithNow(source, time, ">", -HISTORY),
    compareWithNow(source, time, "<=", CLOCK_SKEW_MS),
  ]);
  const grouping = { by: [hourKey(source, time)], aggregates: aggregate.selects, from, isReusable: false };
  const arrivals = (await query(table, groupedSql([grouping]))).flatMap(([, ...values]) => {
    const { first, last, rows } = readValue(aggregate, values);
    if (!first || !last || isNonFinite(first) || isNonFinite(last)) return [];
    return [{ first: first.time.toMillis(), last: last.time.toMillis(), rows }];
  });
  return arrivals.toSorted((a, b) => a.first - b.first);
}

function isReload({ role, days }: Cadence): boolean {
  return role === "load" && days.length === 1;
}

/** Finds the column that says when rows arrive. One whose cadence `isLive` ends the search. */
export async function readLoads(
  table: ProfiledTable,
  isLive: (cadence: Cadence) => boolean,
): Promise<TableLoads> {
  const { source } = table;
  const candidates = candidatesOf(table);
  const counts: Aggregate<number>[] = candidates.flatMap(({ time }) => [
    countNotNull(time.sql),
    countRowsWhere(source, compareWithNow(source, time, ">", DAY)),
  ]);
  const [rows = 0, ...counted] = await readAggregates(
    table,
    [countRows(), ...counts],
    rowsOf(source, inWindow(source)),
  );
  const usable = candidates.filter(({ role }, at) => {
    const [present = 0, future = 0] = counted.slice(2 * at);
    const isPlanned = role === "event" ? future > rows * MAX_FUTURE_SHARE : future === present;
    // A load time that was added to the table later is NULL in all older rows.
    const isPresent = role === "load" || role === "creation" || present >= rows * MIN_PRESENT_SHARE;
    return source.span !== undefined || (isPresent && !isPlanned);
  });
  if (rows === 0 && !source.span) return { rows };

  const found: Cadence[] = [];
  for (const { field, role, time } of usable.slice(0, MAX_HISTORIES)) {
    const arrivals = await readArrivals(table, time);
    const history = { column: field.property.name, role, isDate: time.type.kind === "date", arrivals };
    const cadence = cadenceOf(history, source.timezone);
    if (cadence && isLive(cadence)) return { rows, cadence, reload: found.find(isReload) };
    if (cadence) found.push(cadence);
  }
  return { rows, cadence: found[0], staleColumn: found[0] ? undefined : usable[0]?.field.property.name };
}
