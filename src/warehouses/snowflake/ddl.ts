import { boundedDecimal, type Ddl, sized, type TypeNames } from "../ddl.ts";

const types: TypeNames = {
  scalars: {
    text: ({ length }) => sized("VARCHAR", length),
    uuid: () => "VARCHAR",
    enum: () => "VARCHAR",
    integer: () => "NUMBER(38, 0)",
    decimal: (type) => boundedDecimal("NUMBER", 38, type),
    float: () => "FLOAT",
    boolean: () => "BOOLEAN",
    date: () => "DATE",
    timestamp: ({ precision }) => sized("TIMESTAMP_NTZ", precision),
    instant: ({ precision }) => sized("TIMESTAMP_TZ", precision),
    time: ({ precision }) => sized("TIME", precision),
    binary: ({ length }) => sized("BINARY", length),
    json: ({ holds }) => holds?.toUpperCase() ?? "VARIANT",
  },
  verbatim: /^(timestamp_ltz(\(\d\))?|uuid|decfloat)$/i,
  others: /^(geography|geometry|vector|file|interval)\b/i,
};

export const snowflakeDdl: Ddl = {
  types,
  hasPrimaryKeys: true,
  hasUniqueKeys: true,
  hasRequiredArrays: true,
  foreignKeys: { canBeAddedLater: true, canReferToOwnTable: true },
  comments: { column: (text) => `COMMENT ${text}`, table: (text) => `COMMENT = ${text}` },
  qualifiesWithDatabase: true,
  // Its users write `orders` for what it stores as `ORDERS`.
  storedName: (name) => (/^[a-z_][a-z\d_$]*$/.test(name) ? name.toUpperCase() : name),
};
