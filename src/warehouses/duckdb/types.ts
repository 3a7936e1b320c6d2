import type { Column } from "../adapter.ts";
import { type ColumnType, parseColumnType, type TypeMeaning } from "../column-type.ts";
import { splitList } from "../split-list.ts";

const unsigned = (bits: number): TypeMeaning => ({ kind: "integer", bits, unsigned: true });

const OWN_TYPES: Readonly<Record<string, TypeMeaning>> = {
  hugeint: { kind: "integer", bits: 128 },
  int128: { kind: "integer", bits: 128 },
  bignum: { kind: "integer" },
  varint: { kind: "integer" },
  utinyint: unsigned(8),
  uint8: unsigned(8),
  usmallint: unsigned(16),
  uint16: unsigned(16),
  uinteger: unsigned(32),
  uint32: unsigned(32),
  ubigint: unsigned(64),
  uint64: unsigned(64),
  uhugeint: unsigned(128),
  uint128: unsigned(128),
  float: { kind: "float", bits: 32 },
  guid: { kind: "uuid" },
  timestamp_s: { kind: "timestamp", precision: 0 },
  timestamp_ms: { kind: "timestamp", precision: 3 },
  timestamp_us: { kind: "timestamp", precision: 6 },
  timestamp_ns: { kind: "timestamp", precision: 9 },
  timestamptz_ns: { kind: "instant", precision: 9 },
  time_ns: { kind: "time", precision: 9 },
  // Like JSON, and unlike a struct, a map's keys differ from row to row.
  map: { kind: "json" },
};

/** DuckDB keeps no length, and of a time only seconds, milliseconds, microseconds or nanoseconds. */
function keptSizesOf({ length: _length, ...type }: ColumnType): ColumnType {
  if (type.items) return { ...type, items: keptSizesOf(type.items) };
  if (type.precision === undefined || type.kind === "decimal") return type;
  const precision = Math.ceil(type.precision / 3) * 3;
  return { ...type, precision: type.kind === "timestamp" ? precision : Math.max(6, precision) };
}

/** What a contract's `physicalType` means. */
export function parseType(spelling: string): ColumnType {
  return keptSizesOf(parseColumnType(spelling, OWN_TYPES));
}

function parseField(field: string): Column {
  const [, quoted, bare = "", type = ""] = /^\s*(?:"((?:[^"]|"")*)"|(\S+)) (.*)$/s.exec(field) ?? [];
  return { name: quoted?.replaceAll('""', '"') ?? bare, type: parseCatalogType(type) };
}

/** A column's type as DESCRIBE spells it, with a struct's fields. */
export function parseCatalogType(name: string): ColumnType {
  const items = /^(.+)\[\d*\]$/s.exec(name)?.[1];
  if (items) return { kind: "array", name, items: parseCatalogType(items) };
  const fields = /^STRUCT\((.+)\)$/s.exec(name)?.[1];
  if (fields) return { kind: "struct", name, fields: splitList(fields, /"[^"]*"|'[^']*'/).map(parseField) };
  const type = parseType(name);
  return ["timestamp", "instant", "time"].includes(type.kind) ? { precision: 6, ...type } : type;
}

const INTEGERS: Readonly<Record<number, string>> = {
  8: "TINYINT",
  16: "SMALLINT",
  32: "INTEGER",
  64: "BIGINT",
  128: "HUGEINT",
};

export const MAX_DECIMAL_DIGITS = 38;

/** An integer or a decimal type. */
export function spellExact({ kind, bits, unsigned: isUnsigned, precision, scale }: ColumnType): string {
  if (kind === "decimal") return `DECIMAL(${precision ?? MAX_DECIMAL_DIGITS}, ${scale ?? 0})`;
  return `${isUnsigned ? "U" : ""}${INTEGERS[bits ?? 0] ?? "BIGNUM"}`;
}

export function spellFloat({ bits }: ColumnType): string {
  return bits === 32 ? "FLOAT" : "DOUBLE";
}
