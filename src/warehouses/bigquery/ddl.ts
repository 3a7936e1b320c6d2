import { atMost, type Ddl, signedBits, sized, type TypeNames } from "../ddl.ts";

const types: TypeNames = {
  scalars: {
    text: ({ length }) => sized("STRING", length),
    uuid: () => "STRING",
    enum: () => "STRING",
    integer: (type) => (signedBits(type) <= 64 ? "INT64" : "BIGNUMERIC(38, 0)"),
    decimal({ precision, scale = 0 }) {
      const isSmall = scale <= 9 && (precision ?? 0) - scale <= 29;
      return sized(isSmall ? "NUMERIC" : "BIGNUMERIC", atMost(38 + scale, precision), scale);
    },
    float: () => "FLOAT64",
    boolean: () => "BOOL",
    date: () => "DATE",
    timestamp: () => "DATETIME",
    instant: () => "TIMESTAMP",
    time: () => "TIME",
    binary: ({ length }) => sized("BYTES", length),
    json: () => "JSON",
  },
  verbatim: /^(bignumeric|struct\s*<.+>)$/is,
  others: /^(geography|interval|range)\b/i,
  struct: (fields) => `STRUCT<${fields.join(", ")}>`,
  array: (items) => (items.kind === "array" ? undefined : `ARRAY<${items.name}>`),
};

const description = (text: string): string => `OPTIONS (description = ${text})`;

export const bigqueryDdl: Ddl = {
  types,
  hasPrimaryKeys: true,
  // BigQuery stores NULL as an empty array, and refuses NOT NULL on one.
  hasRequiredArrays: false,
  foreignKeys: { canBeAddedLater: true },
  keySuffix: " NOT ENFORCED",
  comments: { column: description, table: description },
  qualifiesWithDatabase: true,
  castType: (name) => name.replace(/\([\d, ]+\)/g, ""),
};
