import { boundedDecimal, type Ddl, signedBits, type TypeNames } from "../ddl.ts";

const INTEGERS = [
  [8, "TINYINT"],
  [16, "SMALLINT"],
  [32, "INT"],
  [64, "BIGINT"],
] as const;

const types: TypeNames = {
  scalars: {
    text: ({ length }) => (length === undefined ? "STRING" : `VARCHAR(${length})`),
    uuid: () => "STRING",
    enum: () => "STRING",
    integer: (type) => INTEGERS.find(([bits]) => signedBits(type) <= bits)?.[1] ?? "DECIMAL(38, 0)",
    decimal: (type) => boundedDecimal("DECIMAL", 38, type),
    float: ({ bits }) => (bits === 32 ? "FLOAT" : "DOUBLE"),
    boolean: () => "BOOLEAN",
    date: () => "DATE",
    timestamp: () => "TIMESTAMP_NTZ",
    instant: () => "TIMESTAMP",
    time: () => "TIME",
    binary: () => "BINARY",
    json: () => "VARIANT",
  },
  verbatim: /^(map|struct)\s*<.+>$/is,
  others: /^(interval\s|map\s*<|geo(graphy|metry)\s*\()/i,
  struct: (fields) => `STRUCT<${fields.join(", ")}>`,
  array: (items) => `ARRAY<${items.name}>`,
};

const comment = (text: string): string => `COMMENT ${text}`;

export const databricksDdl: Ddl = {
  types,
  hasPrimaryKeys: true,
  hasRequiredArrays: true,
  foreignKeys: { canBeAddedLater: true, canReferToOwnTable: true },
  keySuffix: " NOT ENFORCED",
  comments: { column: comment, table: comment },
  qualifiesWithDatabase: true,
  castType: (name) => name.replace(/\bVARCHAR\(\d+\)/g, "STRING"),
};
