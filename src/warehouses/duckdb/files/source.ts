import { groupBy } from "../../../lib/collections.ts";
import { escapeGlob, quoteName, quoteText } from "../quote.ts";
import { type RowsByFile, WITH_FILE_COLUMN } from "./parts.ts";
import type { NumberStyle } from "./reader/number-style.ts";

/** The rows of CSV or JSON files, before their columns have types. */
export interface TextSource {
  readonly format: "csv" | "json";
  /** As it stands after FROM. It may read copies that last only as long as the session. */
  readonly sql: string;
  /** The same rows from the files themselves, for a person to run. */
  readonly portableSql: string;
  /** Absent where no file has a row. */
  readonly byFile?: Omit<RowsByFile, "selectList">;
  /** In the order of their rows. */
  readonly files: readonly ScannedFile[];
  readonly numbers?: NumberStyle;
  readonly missingColumnCause?: string;
}

/** One file, all of whose rows can be parsed. */
export interface ScannedFile {
  readonly path: string;
  readonly rows: number;
  readonly assumedEncoding: string | undefined;
  /** Of CSV, the lines of text above the header. */
  readonly titleLines?: number;
  /** Reads the file again. Nothing where it no longer has the row. */
  findLine(row: number): Promise<number | undefined>;
}

/** A path, and the options with which DuckDB reads it. */
export interface FileRead {
  readonly path: string;
  readonly options: string;
}

export interface ReadableFile extends ScannedFile {
  /** Of the file, or of its temporary copy. */
  readonly read: FileRead;
  /** Always of the file itself. */
  readonly portableRead: FileRead;
}

export function fileList(files: readonly string[]): string {
  return `[${files.map((file) => quoteText(escapeGlob(file))).join(", ")}]`;
}

export function columnsOption(names: readonly string[], type: string): string {
  return `columns = {${names.map((name) => `${quoteText(name)}: '${type}'`).join(", ")}}`;
}

/** Files with the same options are read together, and the groups are matched by column name. */
export function unionOf<File>(
  files: readonly File[],
  readOf: (file: File) => FileRead,
  select: (list: string, options: string, first: File) => string,
): { sql: string; ordered: File[] } {
  const groups = groupBy(files, (file) => readOf(file).options);
  const reads = [...groups].map(([options, group]) =>
    select(fileList(group.map((file) => readOf(file).path)), options, group[0] as File),
  );
  return { sql: `(${reads.join(" UNION ALL BY NAME ")})`, ordered: [...groups.values()].flat() };
}

/** The same rows as `unionOf` gives from what is read of the files, with the name of each row's file. */
export function unionByFile<File extends ReadableFile>(
  files: readonly File[],
  select: (list: string, options: string, first: File) => string,
): Pick<RowsByFile, "from" | "copies"> {
  const named = ({ read }: File): FileRead => ({ ...read, options: `${WITH_FILE_COLUMN}, ${read.options}` });
  return {
    from: `${unionOf(files, named, select).sql} AS raw`,
    copies: new Map(files.map(({ path, read }) => [path, read.path])),
  };
}

/** A query for no rows, since a file with nothing in it has the contract's columns. */
export function noRows(names: readonly string[], type: string): string {
  const columns = names.map((name) => `CAST(NULL AS ${type}) AS ${quoteName(name)}`);
  return `(SELECT ${columns.join(", ") || `CAST(NULL AS ${type})`} LIMIT 0)`;
}
