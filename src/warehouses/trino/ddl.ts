import { boundedDecimal, type Ddl, signedBits, sized, type TypeNames } from "../ddl.ts";

/** Iceberg has no other precision, and Trino's default of 3 would round. */
const FRACTION_DIGITS = 6;

const types: TypeNames = {
  scalars: {
    text: ({ length }) => sized("VARCHAR", length),
    uuid: () => "UUID",
    enum: () => "VARCHAR",
    integer(type) {
      const bits = signedBits({ bits: 64, ...type });
      return bits <= 32 ? "INTEGER" : bits <= 64 ? "BIGINT" : "DECIMAL(38, 0)";
    },
    decimal: (type) => boundedDecimal("DECIMAL", 38, type),
    float: ({ bits }) => (bits === 32 ? "REAL" : "DOUBLE"),
    boolean: () => "BOOLEAN",
    date: () => "DATE",
    timestamp: ({ precision = FRACTION_DIGITS }) => `TIMESTAMP(${precision})`,
    instant: ({ precision = FRACTION_DIGITS }) => `TIMESTAMP(${precision}) WITH TIME ZONE`,
    time: ({ precision = FRACTION_DIGITS }) => `TIME(${precision})`,
    binary: () => "VARBINARY",
    json: () => "JSON",
  },
  verbatim: /^(tinyint|smallint|(row|map)\s*\(.+\))$/is,
  others:
    /^(interval\s|map\s*\(|(ipaddress|geometry|sphericalgeography|(p4)?hyperloglog|[qt]digest|setdigest)\b)/i,
  formatsWithoutJson: "Iceberg, Delta and Hive",
  struct: (fields) => `ROW(${fields.join(", ")})`,
  array: (items) => `ARRAY(${items.name})`,
};

export const trinoDdl: Ddl = {
  types,
  hasRequiredArrays: true,
  comments: { column: (text) => `COMMENT ${text}`, table: (text) => `COMMENT ${text}` },
  qualifiesWithDatabase: true,
  storedName: (name) => name.toLowerCase(),
};
