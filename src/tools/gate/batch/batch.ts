import type { Column } from "../../../warehouses/adapter.ts";
import type { Format } from "../../../warehouses/duckdb/files/formats.ts";
import type { NumberStyle } from "../../../warehouses/duckdb/files/reader/number-style.ts";
import type { TextFile } from "../../../warehouses/duckdb/files/reader/text.ts";
import { quoteName } from "../../../warehouses/duckdb/quote.ts";
import type { Output } from "./output.ts";

/** The column with a row's number. */
export const ROW: string = quoteName("#row");

/** What a file of rejected rows adds to each. */
export const ROW_COLUMN = "contractd_row";
export const REASONS_COLUMN = "contractd_reasons";

export function rawName(index: number): string {
  return `#raw${index}`;
}

/** DuckDB's errors suggest columns. Those that start with `#` are the gate's own, and mean nothing to a user. */
export function withoutInternalColumns(message: string): string {
  return message.replace(/"#[^"]*",? ?/g, "");
}

/** Some of a batch's rows, at least one, in files that DuckDB can read. */
export interface Part {
  /** Also those that can't be parsed. */
  readonly rows: number;
  /** A query for the rows that can: `ROW`, and each of these columns under its `rawName`. */
  select(columns: readonly Column[]): string;
  /** JSON Lines of `{ row, fault }`. */
  readonly unparsedFile?: string;
}

/** A rejected row, as a line of the file that lists them in their order. */
export interface Rejection {
  readonly row: number;
  readonly reasons: readonly string[];
}

export interface Outputs {
  readonly out?: Output;
  readonly rejects?: Output;
  /** In a CSV of rejects, also keeps the rows' own fields and the header from starting a formula. */
  readonly escapesFormulas?: boolean;
}

/** The rows of one file or stream. They are read once, into a scratch folder, and written from there. */
export interface Batch {
  readonly format: Format;
  readonly columns: readonly Column[];
  readonly missingColumnCause?: string;
  readonly numbers?: NumberStyle;
  /** Of CSV, the lines of text above the header. */
  readonly titleLines?: number;
  /** Of CSV and JSON, once all parts are read. */
  readonly decoding?: TextFile["decoding"];
  readonly parts: AsyncIterable<Part>;
  /** Once all parts are read. `rejections` is a file of JSON Lines. */
  write(outputs: Outputs, rejections: string): Promise<void>;
}
