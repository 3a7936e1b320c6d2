import type Big from "big.js";
import {
  type Aggregate,
  combine,
  mapValue,
  readValue,
  splitRow,
} from "../../../checks/aggregates/aggregate.ts";
import { countDistinct, countRows, countRowsWhere } from "../../../checks/aggregates/counts.ts";
import { extremeNumber, extremeTime } from "../../../checks/aggregates/extremes.ts";
import { isNonFinite } from "../../../checks/aggregates/numbers.ts";
import { comparable, type Field, isPresent, valueOf } from "../../../checks/plan/field.ts";
import { asTextKey } from "../../../checks/plan/keys.ts";
import { isNumeric } from "../../../checks/plan/numbers.ts";
import { inWindow } from "../../../checks/plan/scope.ts";
import { rowsOf, type Source } from "../../../checks/plan/source.ts";
import { asTime, isTemporal } from "../../../checks/plan/times.ts";
import { type OpenSchema, queryWithinBudget } from "../live/open-schema.ts";

/** PostgreSQL selects at most 1,664 values, and a column takes up to three. */
const COLUMNS_PER_QUERY = 500;

export interface ColumnRequest {
  readonly field: Field;
  /** Whether to read statistics of the values, beyond counting them. */
  readonly withValues: boolean;
}

interface ValueStatistics {
  readonly distinct?: number;
  /** Absent where NaN or an infinity is among the values. */
  readonly range?: readonly [lowest: Big, highest: Big];
  /** For a date, the end of that day. Absent where it is infinite. */
  readonly newest?: Date;
}

export interface ColumnStatistics extends ValueStatistics {
  readonly field: Field;
  readonly rows: number;
  /** The rows that are not NULL. */
  readonly present: number;
}

function valueStatistics(source: Source, { field, withValues }: ColumnRequest): Aggregate<ValueStatistics> {
  const { type } = field;
  const value = valueOf(source, field);
  if (withValues && isTemporal(type)) {
    return mapValue(extremeTime(source, "max", asTime(source, field)), (max): ValueStatistics => {
      if (max === null || isNonFinite(max)) return {};
      return {
        newest: (type.kind === "date" ? max.time.plus({ days: 1 }).startOf("day") : max.time).toJSDate(),
      };
    });
  }
  if (withValues && isNumeric(type)) {
    const number = comparable(source, value);
    const extremes = combine({
      min: extremeNumber(source, "min", number),
      max: extremeNumber(source, "max", number),
    });
    return mapValue(extremes, ({ min, max }): ValueStatistics =>
      min && max && !isNonFinite(min) && !isNonFinite(max) ? { range: [min, max] } : {},
    );
  }
  const isText = type.kind === "text" || type.kind === "enum";
  return withValues && isText ? combine({ distinct: countDistinct(asTextKey(source, value)) }) : combine({});
}

/** One scan of the table, or of its window. */
export async function readColumnStatistics(
  opened: OpenSchema,
  source: Source,
  requests: readonly ColumnRequest[],
): Promise<ColumnStatistics[]> {
  const statistics: ColumnStatistics[] = [];
  const rowCount = countRows();
  for (let start = 0; start < requests.length; start += COLUMNS_PER_QUERY) {
    const columns = requests.slice(start, start + COLUMNS_PER_QUERY).map((request) => ({
      field: request.field,
      aggregate: combine({
        present: countRowsWhere(source, isPresent(source, valueOf(source, request.field))),
        values: valueStatistics(source, request),
      }),
    }));
    const aggregates = [rowCount, ...columns.map(({ aggregate }) => aggregate)];
    const selected = aggregates.flatMap(({ selects }) => selects).join(",\n");
    const result = await queryWithinBudget(
      opened,
      `SELECT ${selected}\nFROM ${rowsOf(source, inWindow(source))}`,
    );
    const [counted = [], ...byColumn] = splitRow(aggregates, result.rows[0] ?? []);
    const rows = readValue(rowCount, counted);
    for (const [index, { field, aggregate }] of columns.entries()) {
      const { present, values } = readValue(aggregate, byColumn[index] ?? []);
      statistics.push({ field, rows, present, ...values });
    }
  }
  return statistics;
}

/** How often each value occurs, for a column that is known to have few. */
export async function countValues(
  opened: OpenSchema,
  source: Source,
  field: Field,
): Promise<Map<string, number>> {
  const value = valueOf(source, field);
  const rowCount = countRows();
  const selected = [asTextKey(source, value), ...rowCount.selects].join(", ");
  const from = rowsOf(source, [...inWindow(source), isPresent(source, value)]);
  const { rows } = await queryWithinBudget(opened, `SELECT ${selected} FROM ${from} GROUP BY 1`);
  return new Map(rows.map(([text, ...counted]) => [text ?? "", readValue(rowCount, counted)]));
}
