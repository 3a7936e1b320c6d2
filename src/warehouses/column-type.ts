import type { Column } from "./adapter.ts";

export type TypeKind =
  | "text"
  | "uuid"
  | "enum"
  | "integer"
  | "decimal"
  | "float"
  | "boolean"
  | "date"
  /** A date and a time on some wall clock. */
  | "timestamp"
  /** A moment, whatever the zone. */
  | "instant"
  | "time"
  | "binary"
  | "json"
  | "struct"
  | "array"
  | "other";

/** A type by its meaning. A size that is left out is unlimited in a table, and any size in a contract. */
export interface ColumnType {
  readonly kind: TypeKind;
  /** As the engine or the contract spells it. */
  readonly name: string;
  /** Of an integer or a float. */
  readonly bits?: number;
  readonly unsigned?: boolean;
  /** Of text or binary. */
  readonly length?: number;
  /** A decimal's digits, or a time's digits after the second. */
  readonly precision?: number;
  readonly scale?: number;
  /** Whether a contract's length or precision is not compared, since the table may have been unable to keep it. */
  readonly matchesAnySize?: boolean;
  /** Of JSON, where the engine allows only one kind of value at its top. */
  readonly holds?: "object" | "array";
  readonly fields?: readonly Column[];
  readonly items?: ColumnType;
  /** In a text file, where the first value of another type than the declared one is, and its likely cause. */
  readonly mismatch?: string;
}

export type TypeMeaning = Omit<ColumnType, "name">;

export const TEXT: ColumnType = { kind: "text", name: "text" };

const SPELLINGS: readonly (readonly [TypeMeaning, string])[] = [
  [{ kind: "text" }, "text,string,varchar,varchar2,nvarchar,character varying,char,character,nchar,bpchar"],
  [{ kind: "uuid" }, "uuid"],
  [{ kind: "enum" }, "enum"],
  [{ kind: "integer", bits: 8 }, "tinyint,int1"],
  [{ kind: "integer", bits: 16 }, "smallint,int2,int16,short,smallserial,serial2"],
  [{ kind: "integer", bits: 32 }, "integer,int,int4,int32,serial,serial4"],
  [{ kind: "integer", bits: 64 }, "bigint,int8,int64,long,bigserial,serial8"],
  [{ kind: "decimal" }, "decimal,dec,numeric,number"],
  [{ kind: "float", bits: 32 }, "real,float4,float32"],
  [{ kind: "float", bits: 64 }, "double precision,double,float,float8,float64"],
  [{ kind: "boolean" }, "boolean,bool"],
  [{ kind: "date" }, "date"],
  [{ kind: "timestamp" }, "timestamp,timestamp without time zone,timestamp_ntz,datetime"],
  [{ kind: "instant" }, "timestamptz,timestamp with time zone,timestamp_tz,timestamp_ltz"],
  [{ kind: "time" }, "time,time without time zone"],
  [{ kind: "binary" }, "binary,varbinary,bytea,bytes,blob"],
  [{ kind: "json" }, "json,jsonb,variant"],
  [{ kind: "struct" }, "struct,record"],
  [{ kind: "array" }, "array,list"],
];

const COMMON_TYPES = new Map(
  SPELLINGS.flatMap(([meaning, names]) => names.split(",").map((name) => [name, meaning])),
);

function sizesOf(kind: TypeKind, [first, second]: readonly number[]): Partial<ColumnType> {
  if (first === undefined) return {};
  if (kind === "text" || kind === "binary") return { length: first };
  if (kind === "decimal") return { precision: first, scale: second ?? 0 };
  if (kind === "timestamp" || kind === "instant" || kind === "time") return { precision: first };
  return {};
}

/**
 * Reads the spellings that engines share, such as `VARCHAR(12)`, `int8[]` and `ARRAY<STRING>`.
 * `own` holds the lower-case names that an engine adds, or means otherwise. A struct's fields are not read.
 */
export function parseColumnType(
  spelling: string,
  own: Readonly<Record<string, TypeMeaning>> = {},
): ColumnType {
  const name = spelling.trim();
  const items = /^(?:array|list)\s*[<(](.+)[>)]$/is.exec(name) ?? /^(.+?)\s*(?:\[\d*\]| array)$/is.exec(name);
  if (items?.[1]) return { kind: "array", name, items: parseColumnType(items[1], own) };
  const base = name
    .replace(/[(<].*[)>]/s, " ")
    .replace(/\s+/g, " ")
    .trim()
    .toLowerCase();
  const meaning = (Object.hasOwn(own, base) ? own[base] : COMMON_TYPES.get(base)) ?? { kind: "other" };
  const sizes = /\((\s*\d+\s*(?:,\s*-?\d+\s*)?)\)/.exec(name)?.[1]?.split(",").map(Number) ?? [];
  return { ...meaning, ...sizesOf(meaning.kind, sizes), name };
}
