import type Big from "big.js";
import { type Aggregate, combine, mapValue, readValue } from "../../../checks/aggregates/aggregate.ts";
import { countDistinct, countRows, countRowsWhere } from "../../../checks/aggregates/counts.ts";
import { extremeNumber } from "../../../checks/aggregates/extremes.ts";
import { isNonFinite } from "../../../checks/aggregates/numbers.ts";
import { comparable, type Field, isPresent, valueOf } from "../../../checks/plan/field.ts";
import { asGroupKey, asTextKey } from "../../../checks/plan/keys.ts";
import { isNumeric } from "../../../checks/plan/numbers.ts";
import { inWindow } from "../../../checks/plan/scope.ts";
import { rowsOf, type Source } from "../../../checks/plan/source.ts";
import type { ColumnType } from "../../../warehouses/column-type.ts";
import type { ColumnDraft } from "../draft.ts";
import { soundsLikeKey, soundsLikePosition } from "./names.ts";
import { columnsOf, holdsTime, type ProfiledTable, query, readAggregates } from "./profiled-table.ts";

interface ValueStatistics {
  /** Only of text, times, and numbers that may be part of a key. */
  readonly distinct?: number;
  /** Absent where NaN or an infinity is among the values. */
  readonly range?: readonly [lowest: Big, highest: Big];
}

export interface ColumnStatistics extends ValueStatistics {
  readonly field: Field;
  readonly column: ColumnDraft;
  readonly rows: number;
  /** The rows that are not NULL. */
  readonly present: number;
}

export function holdsText({ kind }: ColumnType): boolean {
  return kind === "text" || kind === "enum";
}

/** Snowflake has no integers but its decimals, and PostgreSQL's `numeric` may state no scale. */
export function mayBeWhole({ kind, scale }: ColumnType): boolean {
  return kind === "integer" || (kind === "decimal" && !scale);
}

function distinctOf(source: Source, field: Field): Aggregate<ValueStatistics> {
  const { type, name } = field;
  const value = valueOf(source, field);
  if (holdsText(type)) return combine({ distinct: countDistinct(asTextKey(source, value)) });
  const isKeyNumber = mayBeWhole(type) && (soundsLikeKey(name) || soundsLikePosition(name));
  return isKeyNumber || type.kind === "uuid" || holdsTime(field)
    ? combine({ distinct: countDistinct(asGroupKey(source, value)) })
    : combine({});
}

function rangeOf(source: Source, field: Field): Aggregate<ValueStatistics> {
  if (!isNumeric(field.type)) return combine({});
  const number = comparable(source, valueOf(source, field));
  const extremes = combine({
    min: extremeNumber(source, "min", number),
    max: extremeNumber(source, "max", number),
  });
  return mapValue(extremes, ({ min, max }): ValueStatistics =>
    min && max && !isNonFinite(min) && !isNonFinite(max) ? { range: [min, max] } : {},
  );
}

/** One scan of the rows that meet `conditions`. */
export async function readColumnStatistics(
  table: ProfiledTable,
  conditions: readonly string[],
): Promise<ColumnStatistics[]> {
  const { source } = table;
  const aggregates = columnsOf(table).map(({ field, column }) => {
    const parts = combine({
      rows: countRows(),
      present: countRowsWhere(source, isPresent(source, valueOf(source, field))),
      distinct: distinctOf(source, field),
      range: rangeOf(source, field),
    });
    return mapValue(parts, ({ distinct, range, ...counts }) => ({
      field,
      column,
      ...counts,
      ...distinct,
      ...range,
    }));
  });
  return readAggregates(table, aggregates, rowsOf(source, [...inWindow(source), ...conditions]));
}

/** How often each value occurs, for a column that is known to have few. */
export async function countValues(
  table: ProfiledTable,
  field: Field,
  conditions: readonly string[],
): Promise<Map<string, number>> {
  const { source } = table;
  const value = valueOf(source, field);
  const rowCount = countRows();
  const selected = [asTextKey(source, value), ...rowCount.selects].join(", ");
  const from = rowsOf(source, [...inWindow(source), ...conditions, isPresent(source, value)]);
  const rows = await query(table, `SELECT ${selected} FROM ${from} GROUP BY 1`);
  return new Map(rows.map(([text, ...counted]) => [text ?? "", readValue(rowCount, counted)]));
}
