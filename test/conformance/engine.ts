import type { Server } from "../../src/contract/model.ts";
import type { Warehouse } from "../../src/warehouses/adapter.ts";

/**
 * A column's type, which each engine spells in its own way. `decimal` has 18 digits, 4 of them after the point.
 * `timestamp` has no zone. An engine without structs or arrays keeps them as JSON.
 */
export type SeedType =
  | "text"
  | "bigint"
  | "decimal"
  | "double"
  | "boolean"
  | "date"
  | "time"
  | "timestamp"
  | "instant"
  | "json"
  | { struct: Record<string, SeedType> }
  | { array: SeedType };

/**
 * Scalars are text, as `Dialect.literal` takes them: `9007199254740993`, `NaN`, `true`, `2030-01-10 09:00:00.000000`
 * (in UTC for an instant). JSON is its source text, so "null" is JSON null and null is SQL NULL.
 */
export type SeedValue = string | null | SeedValue[] | { [field: string]: SeedValue };

export interface SeedTable {
  /** To be kept exactly as spelled, like the columns' names. */
  name: string;
  columns: Record<string, SeedType>;
  rows: SeedValue[][];
}

export interface RunningEngine {
  warehouse: Warehouse;
  /** The schema that `seed` writes to. */
  server: Server;
  /** Creates the table, or replaces it. No session is open meanwhile. */
  seed(table: SeedTable): Promise<void>;
  stop(): Promise<void>;
}

/** What some cases need, and an engine or its stand-in may lack. */
export type Feature =
  /** Structs, arrays and JSON. */
  | "nested"
  /** Zones by their IANA names. */
  | "timeZones"
  /** NaN and the infinities. */
  | "nan"
  /** A percentile as an aggregate. */
  | "percentiles"
  /** Quotes, dots and question marks in a column's name. */
  | "punctuatedNames"
  /** Two columns whose names differ only in case. */
  | "caseSensitiveColumns";

/** Each file in `engines/` exports one as `engine`, and the suite finds it there. */
export interface Engine {
  name: string;
  lacks: Feature[];
  /** How many random tables a property is tried on, where each query is too slow for the usual number. */
  randomTables?: number;
  start(): Promise<RunningEngine>;
}
