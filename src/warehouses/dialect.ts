import type { ColumnType } from "./column-type.ts";

/** A piece of SQL that is safe to use as an operand, and its type. */
export interface Expression {
  readonly sql: string;
  readonly type: ColumnType;
}

/**
 * How an engine spells what standard SQL leaves open. Every member is pure, and throws an
 * `UnsupportedError` for what the engine can't express.
 */
export interface Dialect {
  readonly syntax: Syntax;
  identifier(name: string): string;
  /**
   * A constant of `type`, from a value that the type can hold: text, plain digits, `true`, `2030-01-10`,
   * `09:00:00.000000`, or `2030-01-10 09:00:00.000000`, which for an instant is in UTC.
   * A float may have an exponent, or be `Infinity` or `-Infinity`.
   */
  literal(value: string, type: ColumnType): string;
  /** What a `physicalType` means here, without any size that the engine doesn't keep. */
  parseType(spelling: string): ColumnType;
  /** Any value as text. Dates and times are ISO 8601, and an instant is in UTC or has its offset. */
  asText(value: Expression): string;
  /** A form that can be compared and grouped, for the types where the value itself can't be. */
  comparable?(value: Expression): string;
  /** The same value in a form that hides its column, where the optimizer would trust a key that is not enforced. */
  opaque?(value: string): string;
  /** A text that is grouped by its exact characters, where `comparable` leaves it a collation. */
  exactText?(text: string): string;
  /** Whether an ECMA-262 pattern is found anywhere in a text. `type` is that of the value that it came from. */
  matches(text: string, pattern: string, type?: ColumnType): string;
  /** The characters of a text, or the items of an array or a JSON array. */
  length(value: Expression): string;
  /** Whether a number is NaN. Nothing, where its type has no NaN. */
  isNaN(value: Expression): string | undefined;
  /** A double without its fraction, rounded down, where `FLOOR` gives an integer type that may not hold it. */
  floor?(double: string): string;
  /** A timestamp or an instant in seconds since 1970. One without a zone counts as if it were in UTC. */
  epochSeconds?(value: Expression): string;
  /** An aggregate of doubles: their percentile, from 1 to 99, as `PERCENTILE_CONT` defines it. It ignores NULLs. */
  percentile?(value: string, percent: number): string;
  /** The same, from 0 to 100, as `PERCENTILE_DISC` defines it. It is exact. */
  discretePercentile?(value: string, percent: number): string;
  /** Of more values than this, `percentile` is approximate. Absent where it is always exact. */
  readonly exactPercentileLimit?: number;
  /** An integer or a decimal in a type that holds its sum, where `SUM` does not widen it. */
  summand?(value: Expression): string;
  /** A text's MD5 digest in hexadecimal, where `MD5(text)` is not that. */
  md5?(text: string): string;
  /** A number from 0 to 1, drawn anew for each row. Without it a diagnosis groups all rows instead of a sample. */
  readonly random?: string;
  /** A quicker way than `COUNT(CASE WHEN …)` to count the rows that meet a condition. */
  countWhere?(condition: string): string;
  /** The bytes of a text, where they are quicker to count than its characters. */
  byteLength?(text: string): string;
  /** A quicker way than grouping to find the rows whose key may be repeated. `rows` is all that follows FROM. */
  suspects?(key: readonly Expression[], rows: string): Suspects | undefined;
  /** A quick condition that holds for each row of a table whose key is also that of one of the `rows`, and for few others. */
  mayBeAmong?(key: readonly Expression[], rows: string, tableBytes: number): string | undefined;
  /** The same rows as `query` gives, but a failure on the server in place of one that is too large to fetch. */
  refuseLargeRows?(query: string): string;
  /** Whether each query pays for the columns that it names, so that one query should do the work of several. */
  readonly billsByColumn?: boolean;
  /** Whether a table's version may have parts, and costs nothing to read. `explain` then says what is incremental. */
  readonly hasTableParts?: boolean;
  /** Whether one NaN makes `MIN` NaN. Otherwise NaN counts as above every number. */
  readonly minPropagatesNaN?: boolean;
  /** Those that are left out are as in `DEFAULT_LIMITS`. */
  readonly limits?: Partial<QueryLimits>;
  /** Absent where the engine has no structs, arrays or JSON. */
  readonly nested?: NestedDialect;
  /** Without it, a check is skipped that reads a time from text or from a number. */
  readonly times?: TimeDialect;
}

/** The planner splits a query that would exceed one of the maximums. */
export interface QueryLimits {
  /** Values in a select list. */
  readonly maxSelects: number;
  /** Bytes of SQL. */
  readonly maxQueryBytes: number;
  /** Subqueries that are joined into one query, where the dialect `billsByColumn`. */
  readonly maxScans: number;
  /** Items in one `IN (…)`. */
  readonly maxListItems: number;
  /** What any query of a table is billed at least, where the dialect `billsByColumn`. */
  readonly minBilledBytes: number;
}

/** Cautious values, which suit every engine that has been tried. */
const DEFAULT_LIMITS: QueryLimits = {
  maxSelects: 1600,
  maxQueryBytes: 800_000,
  maxScans: 16,
  maxListItems: 10_000,
  minBilledBytes: 10 * 2 ** 20,
};

export function queryLimitsOf({ limits }: Pick<Dialect, "limits">): QueryLimits {
  return { ...DEFAULT_LIMITS, ...limits };
}

/** A filter for the rows that may be duplicates. */
export interface Suspects {
  /** A WITH clause that the condition needs. */
  readonly prelude: string;
  /** True of every row whose key is repeated, and of few others. */
  readonly condition: string;
}

export interface NestedDialect {
  /** A value of the kind `json` in the type that the other members take, where it may have another, as a map has. */
  asJson?(value: Expression): string;
  /** A struct's field, or what a JSON value holds under a key, as JSON. NULL where there is none. */
  member(parent: Expression, name: string): string;
  /** Whether a struct or a JSON value is NULL. JSON null is, and a struct of NULLs is not. Never NULL itself. */
  isNull(value: Expression): string;
  /** Whether a JSON value is of this kind. */
  isJsonKind(json: string, kind: JsonKind): string;
  /**
   * A JSON scalar as a SQL value, or NULL where it isn't one. Any scalar has a `text`, without quotes,
   * and that of an object or an array is its JSON, by which it is grouped.
   * A `date` or an `instant` comes from an ISO 8601 string, which is in UTC unless it has an offset.
   */
  fromJson(json: string, as: "text" | "number" | "date" | "instant"): Expression;
  /** Whether some item of an array or a JSON array passes `test`. `alias` is free to name the item. */
  someItem(array: Expression, alias: string, test: (item: string) => string): string;
}

/**
 * Makes times of text and of numbers. Each result is used only for values that are valid and in the years 1 to 9999,
 * inside a `CASE`. An engine that may evaluate a branch for other rows too needs its `TRY` functions here.
 */
export interface TimeDialect {
  /**
   * From ISO 8601. A `date` is `2030-01-10`. A `timestamp` may go on with a T or a space and `09:00`, `09:00:00` or up
   * to nine more digits. An `instant` may then end in `Z`, `+01`, `+0100` or `+01:00`, and is in UTC if it doesn't.
   */
  fromText(text: string, as: "date" | "timestamp" | "instant"): Expression;
  /** The instant of a count since 1970: a number of any type, or a text of digits. Either may have a minus and a fraction. */
  fromEpoch(count: Expression, unit: "seconds" | "milliseconds"): Expression;
  /** The instant at which the clocks of an IANA zone show a timestamp. It has the type of the other instants. */
  inZone(timestamp: string, zone: string): string;
}

export type JsonKind = "string" | "number" | "boolean" | "object" | "array";

/** Enough of the engine's lexical rules to tell code from quotes and comments in a contract's own SQL. */
export interface Syntax {
  /** The characters that open and close a string or a quoted name. */
  readonly quotes: string;
  /** Those among them inside which a backslash escapes the next character. */
  readonly backslashIn: string;
  readonly lineComments: readonly string[];
  readonly extras: readonly ("nestedComments" | "dollarQuotes" | "escapeStrings" | "tripleQuotes")[];
}

/** `Dialect.discretePercentile` in standard SQL. */
export function percentileDisc(value: string, percent: number): string {
  return `PERCENTILE_DISC(${Number(`${percent.toFixed(10)}e-2`)}) WITHIN GROUP (ORDER BY ${value})`;
}

/** `Dialect.percentile` in standard SQL. */
export function percentileCont(value: string, percent: number): string {
  return `PERCENTILE_CONT(${percent / 100}) WITHIN GROUP (ORDER BY ${value})`;
}
