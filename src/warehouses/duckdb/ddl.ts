import { boundedDecimal, type Ddl, sized, type TypeNames } from "../ddl.ts";
import { MAX_DECIMAL_DIGITS, spellExact, spellFloat } from "./types.ts";

const types: TypeNames = {
  scalars: {
    text: () => "VARCHAR",
    uuid: () => "UUID",
    enum: () => "VARCHAR",
    integer: spellExact,
    decimal: (type) => boundedDecimal("DECIMAL", MAX_DECIMAL_DIGITS, type),
    float: spellFloat,
    boolean: () => "BOOLEAN",
    date: () => "DATE",
    timestamp: ({ precision }) => sized("TIMESTAMP", precision),
    instant: () => "TIMESTAMPTZ",
    time: () => "TIME",
    binary: () => "BLOB",
    json: () => "JSON",
  },
  verbatim: /^((enum|map|struct)\s*\(.+\)|time(stamptz)?_ns)$/is,
  others: /^(interval|bit(string)?|timetz|time with time zone|union|geometry)\b/i,
  struct: (fields) => `STRUCT(${fields.join(", ")})`,
  array: (items) => `${items.name}[]`,
};

export const duckdbDdl: Ddl = {
  types,
  enforcesConstraints: true,
  hasPrimaryKeys: true,
  hasUniqueKeys: true,
  hasRequiredArrays: true,
  foreignKeys: { canReferToOwnTable: true },
};
