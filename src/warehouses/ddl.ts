import type { ColumnType, TypeKind } from "./column-type.ts";

/** How an engine spells a CREATE TABLE, for `contractd export`. A feature that is left out is one that it lacks. */
export interface Ddl {
  readonly types: TypeNames;
  /** Whether it has CHECK constraints, and enforces its keys. */
  readonly enforcesConstraints?: boolean;
  readonly hasPrimaryKeys?: boolean;
  readonly hasUniqueKeys?: boolean;
  readonly hasPartialIndexes?: boolean;
  /** Whether an array column can be NOT NULL. */
  readonly hasRequiredArrays?: boolean;
  /** What a foreign key can do. */
  readonly foreignKeys?: {
    /** Be added with ALTER TABLE, which a cycle of keys needs. */
    readonly canBeAddedLater?: boolean;
    readonly canReferToOwnTable?: boolean;
    /** Join integers or texts of different sizes. */
    readonly canJoinSizes?: boolean;
  };
  /** What follows a primary, unique or foreign key. */
  readonly keySuffix?: string;
  /** Clauses that take a quoted text. Without them, a comment is a COMMENT ON statement. */
  readonly comments?: { column(text: string): string; table(text: string): string };
  /** Whether a table's name starts with its database. Elsewhere the database is the connection's, or a file. */
  readonly qualifiesWithDatabase?: boolean;
  /** A name as the catalog stores it, where that is not how users write it. */
  storedName?(name: string): string;
  /** A column's type as a CAST takes it, where that differs. */
  castType?(name: string): string;
}

export type ScalarKind = Exclude<TypeKind, "struct" | "array" | "other">;

export interface TypeNames {
  readonly scalars: Readonly<Record<ScalarKind, (type: ColumnType) => string>>;
  /** Its own spellings that say more than their `ColumnType` does, and so are written as they are. */
  readonly verbatim?: RegExp;
  /** Its built-in types of the kind `other`. With this, `export` names any other that it writes as one that may not exist. */
  readonly others?: RegExp;
  /** The table formats that refuse its JSON type, where some do. `export` warns of each such column. */
  readonly formatsWithoutJson?: string;
  /** Whether a decimal with no size holds any number. */
  readonly hasUnlimitedDecimals?: boolean;
  /** From fields such as `"id" INTEGER`. Without it, a struct is written as JSON. */
  struct?(fields: readonly string[]): string;
  /** Without it, or where it returns nothing, an array is written as JSON. */
  array?(items: ColumnType): string | undefined;
}

/** The name as the catalog will have it. */
export function storedName(ddl: Ddl, name: string): string {
  return ddl.storedName?.(name) ?? name;
}

/** `NAME(1, 2)`, or the bare name where a size is missing. */
export function sized(name: string, ...sizes: readonly (number | undefined)[]): string {
  return sizes.includes(undefined) ? name : `${name}(${sizes.join(", ")})`;
}

export function atMost(limit: number, size: number | undefined): number | undefined {
  return size === undefined ? undefined : Math.min(size, limit);
}

/** Counting the sign. An integer of no stated size has any size. */
export function signedBits({ bits = Infinity, unsigned }: ColumnType): number {
  return unsigned ? bits + 1 : bits;
}

/** For the engines where a decimal without sizes would drop the fraction, or most of it. */
export function boundedDecimal(
  name: string,
  maxDigits: number,
  { precision, scale = 9 }: ColumnType,
): string {
  const digits = Math.min(precision ?? Infinity, maxDigits);
  const whole = precision === undefined ? 0 : precision - scale;
  return sized(name, digits, Math.max(0, Math.min(scale, digits - whole)));
}
