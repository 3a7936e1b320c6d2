import { groupBy } from "../../lib/collections.ts";
import type { QueryValue } from "../../warehouses/adapter.ts";
import type { Source } from "../plan/source.ts";
import { NEVER, positionsOf } from "../plan/sql.ts";
import type { TimeValue } from "../plan/times.ts";
import type { Cell } from "./search.ts";

/** What to group rows by, and the value that a cell gets from it. */
export interface CellColumn {
  readonly sql: string;
  read(value: QueryValue | undefined): Cell["values"][number];
}

/** Some rows of the table, and what to add up for each cell of them. Those with the same rows share a scan. */
export interface Part {
  /** All that follows FROM, for those of its rows that also meet `conditions`. */
  from(conditions: readonly string[]): string;
  /** Aggregates that add up, such as `COUNT(*)`. */
  readonly sums: readonly string[];
  /** The condition for the rows of which the earliest and the latest time are wanted. */
  readonly timesWhere?: string;
  /** SQL for the number of its rows, where only a sample of them is wanted. */
  readonly sampledFrom?: string;
}

/** A part's rows that have the same value in every column. */
export interface PartCell {
  readonly values: Cell["values"];
  /** From a sample, they are estimates for all the rows. */
  readonly sums: readonly number[];
  /** The earliest and the latest, as the warehouse spells them. */
  readonly times: readonly string[];
}

export interface PartResult {
  readonly cells: readonly PartCell[];
  readonly isSample: boolean;
}

export interface CellQuery {
  readonly sql: string;
  /** Undefined where there are more cells than `MAX_CELLS`. */
  read(rows: readonly (readonly QueryValue[])[]): Map<Part, PartResult> | undefined;
}

export interface CellRequest {
  readonly source: Source;
  readonly columns: readonly CellColumn[];
  readonly parts: readonly Part[];
  readonly time: TimeValue | undefined;
  /** Given, a column that has many values in the first of these rows is NULL in every cell. */
  readonly fewValuesIn?: string;
}

/** Enough to find a slice that has a hundredth of the bad rows, and to tell its size within a tenth. */
export const SAMPLE_ROWS = 10_000;
export const MAX_CELLS = 100_000;

/** So an id, a name or free text stays in the warehouse. */
const FEW_VALUES = { inFirstRows: 5000, most: 1000 };

/** The parts that one SELECT reads. */
interface Scan {
  readonly parts: readonly Part[];
  readonly from: string;
  /** SQL for how many rows each one that is read stands for. */
  readonly weight: string;
  readonly sums: readonly string[];
  readonly timed: readonly string[];
}

function scansOf({ source: { dialect }, parts }: CellRequest): Scan[] {
  const rowsOf = ({ sampledFrom: rows, ...part }: Part): Pick<Scan, "from" | "weight"> =>
    rows === undefined || dialect.random === undefined || Number(rows) <= SAMPLE_ROWS
      ? { from: part.from([]), weight: "1" }
      : {
          from: part.from([`${dialect.random} * ${rows} < ${SAMPLE_ROWS}`]),
          // Some engines round a quotient of decimals to the scale of its operands.
          weight: `${rows} * ${1 / SAMPLE_ROWS}`,
        };
  const planned = parts.map((part) => ({ part, ...rowsOf(part) }));
  return [...groupBy(planned, ({ from }) => from)].map(([from, sharing]) => ({
    parts: sharing.map(({ part }) => part),
    from,
    weight: sharing[0]?.weight ?? "1",
    sums: [...new Set(sharing.flatMap(({ part }) => part.sums))],
    timed: [...new Set(sharing.flatMap(({ part }) => part.timesWhere ?? []))],
  }));
}

function valueCountsSql(columns: readonly CellColumn[], from: string): string {
  const keys = columns.map(({ sql }, i) => `${sql} AS k${i}`).join(", ");
  const counts = columns.map((_, i) => `COUNT(DISTINCT k${i}) AS d${i}`).join(", ");
  return `SELECT COUNT(*) AS n, ${counts} FROM (SELECT ${keys} FROM ${from} LIMIT ${FEW_VALUES.inFirstRows}) AS first_rows`;
}

/** One query that groups each part by all the columns. */
export function cellQuery(request: CellRequest): CellQuery {
  const { source, columns, time, fewValuesIn } = request;
  const scans = scansOf(request);
  const slots = (count: (scan: Scan) => number): number[] =>
    Array.from({ length: Math.max(...scans.map(count)) }, (_, i) => i);
  const [sums, timed] = [slots((scan) => scan.sums.length), slots((scan) => (time ? scan.timed.length : 0))];
  const extremes = timed.flatMap((i) =>
    ["MIN", "MAX"].map((extreme) => ({ extreme, i, name: `${extreme.toLowerCase()}${i}` })),
  );

  const selects = scans.map((scan, number) => {
    const selected = [
      ...columns.map(({ sql }, i) => `${sql} AS k${i}`),
      `${number} AS scan_number`,
      `${scan.weight} AS row_weight`,
      ...sums.map((i) => `${scan.sums[i] ?? 0} AS s${i}`),
      ...extremes.map(
        ({ extreme, i, name }) =>
          `${extreme}(CASE WHEN ${scan.timed[i] ?? NEVER} THEN ${time?.sql} END) AS ${name}`,
      ),
    ];
    return `SELECT ${selected.join(",\n  ")}\nFROM ${scan.from}\nGROUP BY ${positionsOf(columns)}`;
  });
  const hasFewValues = (i: number): string => `d${i} <= ${FEW_VALUES.most} AND 2 * d${i} <= n`;
  const selected = [
    ...columns.map((_, i) => (fewValuesIn ? `CASE WHEN ${hasFewValues(i)} THEN k${i} END` : `k${i}`)),
    "scan_number",
    "MAX(row_weight)",
    ...sums.map((i) => `SUM(s${i})`),
    ...(time
      ? extremes.map(({ extreme, name }) =>
          source.dialect.asText({ sql: `${extreme}(${name})`, type: time.type }),
        )
      : []),
  ];
  const valueCounts = fewValuesIn
    ? `\nCROSS JOIN (${valueCountsSql(columns, fewValuesIn)}) AS value_counts`
    : "";
  return {
    sql:
      `SELECT ${selected.map((sql, i) => `${sql} AS c${i}`).join(", ")}\n` +
      `FROM (${selects.join("\nUNION ALL\n")}) AS cells${valueCounts}\n` +
      `GROUP BY ${positionsOf(selected.slice(0, columns.length + 1))}\nLIMIT ${MAX_CELLS + 1}`,
    read: (rows) => (rows.length > MAX_CELLS ? undefined : readCells(rows, scans, columns, sums.length)),
  };
}

function readCells(
  rows: readonly (readonly QueryValue[])[],
  scans: readonly Scan[],
  columns: readonly CellColumn[],
  sumCount: number,
): Map<Part, PartResult> {
  const [weightAt, sumsAt] = [columns.length + 1, columns.length + 2];
  const byScan = groupBy(rows, (row) => Number(row[columns.length]));
  const results = new Map<Part, PartResult>();
  for (const [number, scan] of scans.entries()) {
    const own = byScan.get(number) ?? [];
    const weight = Math.max(1, Number(own[0]?.[weightAt] ?? 1));
    const keyed = own.map((row) => ({ row, values: columns.map((column, i) => column.read(row[i])) }));
    for (const part of scan.parts) {
      const sums = part.sums.map((sum) => sumsAt + scan.sums.indexOf(sum));
      const timesAt = part.timesWhere && sumsAt + sumCount + 2 * scan.timed.indexOf(part.timesWhere);
      const cells = keyed.map(({ row, values }) => ({
        values,
        sums: sums.map((at) => weight * Number(row[at] ?? 0)),
        times: timesAt ? row.slice(timesAt, timesAt + 2).filter((each) => each !== null) : [],
      }));
      results.set(part, { cells: cells.filter((cell) => cell.sums.some(Boolean)), isSample: weight > 1 });
    }
  }
  return results;
}
