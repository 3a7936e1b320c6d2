import { DateTime } from "luxon";
import type { PropertyPath } from "../../contract/model.ts";
import { pathName } from "../../contract/property-path.ts";
import type { Column } from "../../warehouses/adapter.ts";
import { periodAround, type Span } from "../../contract/window.ts";
import { resolveName } from "../../warehouses/resolve-name.ts";
import { unlessEarlier } from "./encoded-time.ts";
import { fieldAt } from "./field.ts";
import { PlanError } from "./plan-error.ts";
import { aliasOf, requireWholeTable, type Source } from "./source.ts";
import { anyOf, not } from "./sql.ts";
import { asTime, compareTime, exactly, isTemporal, type TimeValue } from "./times.ts";

export function isWindowColumn({ object }: Source, path: PropertyPath): boolean {
  return object.window !== undefined && pathName(object.window.column) === pathName(path);
}

/** Whether a bound on this column satisfies a table that requires a partition filter. */
export function boundsPartitions(source: Source, path: PropertyPath): boolean {
  const required = source.table.requiredPartitionColumn?.toLowerCase();
  const partitionColumn = isWindowColumn(source, path) ? source.object.window?.partitionColumn : undefined;
  return [fieldAt(source, path).name, partitionColumn].some((name) => name?.toLowerCase() === required);
}

/** The conditions for the rows in the object's window, of which the last is its end. None where it has no window. */
export function inWindow(source: Source): string[] {
  const { object, span } = source;
  if (!object.window || !span) {
    requireWholeTable(source, "add a `window` or a `filter` on {column}");
    return [];
  }
  const column = asTime(source, fieldAt(source, object.window.column));
  const endOfDayBefore = new Date(
    DateTime.fromJSDate(span.to, { zone: source.timezone }).startOf("day").toMillis() - 1,
  );
  const days = column.encoding?.split?.days;
  // A window of dates always holds its last day, or a short one would be empty, and pass.
  const startAt = (operator: ">" | ">="): string[] => {
    if (endOfDayBefore >= span.from || object.window?.align === "day")
      return since(source, span.from, operator);
    if (column.type.kind === "date") return since(source, endOfDayBefore, ">");
    if (!days) return since(source, span.from, operator);
    const isLater = compareTime(source, column, operator, exactly(span.from));
    return [...since(source, endOfDayBefore, ">"), anyOf([`${days.sql} IS NOT NULL`, isLater])];
  };
  if (object.window.align && (column.type.kind !== "date" || object.window.align === "day")) {
    // An aligned window includes its start and excludes its end. One with its tail includes that end.
    const hasTail = alignedEnd(source, span) < span.to;
    const end = compareTime(source, column, hasTail ? "<=" : "<", exactly(span.to));
    return [...startAt(">="), end];
  }
  return [...startAt(">"), compareTime(source, column, "<=", exactly(span.to))];
}

/** The conditions for the rows that the window might hold if their time could be read. They prune as it does. */
export function mayBeInWindow(source: Source): string[] {
  const { object, span } = source;
  const encoding = object.window && asTime(source, fieldAt(source, object.window.column)).encoding;
  if (!span || !encoding) return [];
  // A whole day keeps the SQL the same from run to run, so that its result can be cached.
  const start = DateTime.fromJSDate(span.from, { zone: source.timezone }).startOf("day");
  return [...unlessEarlier(encoding, start), ...partitionsSince(source, start.toJSDate())];
}

/** Where the window itself ends, also in a span that was recorded with its tail. */
export function alignedEnd({ object, timezone }: Source, { to }: Span): Date {
  const align = object.window?.align;
  return align ? periodAround(align, timezone, to).from : to;
}

/** The conditions for the rows whose window column is past `from`, which let the warehouse prune partitions. */
export function since(source: Source, from: Date, operator: ">" | ">="): string[] {
  const { window } = source.object;
  if (!window) return [];
  if (!boundsPartitions(source, window.column))
    requireWholeTable(source, "add `partitionColumn: {column}` to the `window`");
  const column = asTime(source, fieldAt(source, window.column));
  return [compareTime(source, column, operator, exactly(from)), ...partitionsSince(source, from)];
}

const DAY_SUFFIX = "^(19|20)[0-9]{2}(0[1-9]|1[0-2])[0-3][0-9]$";

/** A shard is left out only if its suffix is an earlier day in every zone. One with another kind of name is read. */
function shardsSince(source: Source, { name, type }: Column, from: Date): string {
  const { dialect } = source;
  const suffix = `${aliasOf(source)}.${dialect.identifier(name)}`;
  const first = DateTime.fromJSDate(from, { zone: "utc" }).minus({ hours: 12 }).toFormat("yyyyMMdd");
  return anyOf([`${suffix} >= ${dialect.literal(first, type)}`, not(dialect.matches(suffix, DAY_SUFFIX))]);
}

/** The partitions that can hold a row from `from` on. There is no upper bound, since a row may arrive late. */
export function partitionsSince(source: Source, from: Date): string[] {
  const name = source.object.window?.partitionColumn;
  if (name === undefined) return [];
  const column = resolveName(name, source.table.columns);
  if (column?.truncatedTo && column.type.kind === "text") return [shardsSince(source, column, from)];
  const property = source.object.properties.find(
    ({ physicalName, timeFormat }) =>
      timeFormat && resolveName(physicalName, source.table.columns) === column,
  );
  if (!column || !(property || isTemporal(column.type))) {
    throw new PlanError(
      "error",
      `The window's partitionColumn, ${name}, is not a date or timestamp column of ${source.table.name}, ` +
        "nor a property with a timeFormat.",
    );
  }
  const value: TimeValue = {
    sql: `${aliasOf(source)}.${source.dialect.identifier(column.name)}`,
    type: column.type,
    zone: "UTC",
  };
  // An ordinary column may hold the day in any zone, and the last of those is 12 hours behind UTC.
  const start = DateTime.fromJSDate(from, { zone: "utc" }).minus({ hours: column.truncatedTo ? 0 : 12 });
  const first = exactly(start.startOf(column.truncatedTo ?? "day").toJSDate());
  const encoding = property && asTime({ ...source, timezone: "UTC" }, fieldAt(source, [property])).encoding;
  const isLater = encoding ? unlessEarlier(encoding, first.time) : [compareTime(source, value, ">=", first)];
  // Rows that are still being streamed have no partition yet.
  return isLater.map((condition) => anyOf([condition, `${value.sql} IS NULL`]));
}
