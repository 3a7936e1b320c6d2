import type { SchemaObject } from "../../contract/model.ts";
import type { Span } from "../../contract/window.ts";
import type { Table } from "../../warehouses/adapter.ts";
import type { Dialect } from "../../warehouses/dialect.ts";
import type { TypeTarget } from "../../warehouses/type-target.ts";
import type { StandIn } from "../segments/stand-in.ts";
import { PlanError } from "./plan-error.ts";
import { allOf } from "./sql.ts";
import { enclosable, joinPieces } from "./user-sql.ts";

/** An object of the contract, as it was found in a warehouse. */
export interface Source {
  readonly object: SchemaObject;
  readonly table: Table;
  readonly dialect: Dialect;
  /** Picks among the types that a contract gives for each type of server. */
  readonly serverType?: string;
  /** Translates the types that the engine lacks. */
  readonly typeTarget?: TypeTarget;
  /** The contract's. */
  readonly timezone: string;
  readonly now: Date;
  /** What the object's window covers. */
  readonly span: Span | undefined;
  /** SQL that all rows must meet, besides the object's filter. */
  readonly condition?: string;
  /** SQL for the rows that can count as duplicates. They are still compared with all the others. */
  readonly counted?: string;
  /** Whether to treat the rows after the window as not loaded yet. */
  readonly isReplay?: boolean;
  /** Whether the rule is measured for each segment. A shortcut that finds one row of the whole table won't do then. */
  readonly isSegmented?: boolean;
  /** For the values of classified properties in a segment's key. Absent where they may be shown. */
  readonly standIn?: StandIn;
  /** The staging tables of this run, its own among them where it is one. */
  readonly staged?: readonly StagedTable[];
}

/** A table that is checked in place of an object's own. */
export interface StagedTable {
  readonly table: Table;
  /** The name of the table that it stands for, by which the contract's own SQL knows it. */
  readonly liveName: string;
}

/** The table's name, or that of the one that it stands for. */
export function nameOf({ table, staged }: Source): string {
  return staged?.find((each) => each.table === table)?.liveName ?? table.name;
}

/** The table's own name, so that a `filter` can qualify its columns as its author would. */
export function aliasOf(source: Source): string {
  return source.dialect.identifier(nameOf(source));
}

/** The object's `filter` and the source's own condition, where it has them. */
export function inFilter({ object, dialect, condition }: Source): string[] {
  const pieces = object.filter === undefined ? [] : enclosable(object.filter, dialect.syntax, "The filter");
  const filter = joinPieces(pieces);
  return [...(pieces.length === 0 ? [] : [`(${filter.trim()})`]), ...(condition ? [condition] : [])];
}

/** The rows that the contract covers and that meet `conditions`, as all that follows FROM. */
export function rowsOf(
  source: Source,
  conditions: readonly string[] = [],
  among: string = source.table.sql,
): string {
  const where = [...inFilter(source), ...conditions];
  return `${among} AS ${aliasOf(source)}${where.length > 0 ? `\nWHERE ${allOf(where)}` : ""}`;
}

/**
 * Refuses a check that would read all of a table that forbids it, rather than narrow it silently.
 * Whether a `filter` bounds the partitions is for the warehouse to say.
 */
export function requireWholeTable({ object, table }: Source, remedy: string): void {
  const column = table.requiredPartitionColumn;
  if (column === undefined || object.filter !== undefined) return;
  throw new PlanError(
    "error",
    `${table.name} requires a partition filter on ${column}, and this check would read the whole table. ` +
      `In the object's contractd property, ${remedy.replace("{column}", () => column)}.`,
  );
}

export const ADD_FILTER = "add a `filter` on {column}";
