import { atMost, type Ddl, signedBits, sized, type TypeNames } from "../ddl.ts";

const types: TypeNames = {
  scalars: {
    text: ({ length }) => (length === undefined ? "TEXT" : sized("VARCHAR", length)),
    uuid: () => "UUID",
    enum: () => "TEXT",
    integer(type) {
      const bits = signedBits(type);
      return bits <= 16 ? "SMALLINT" : bits <= 32 ? "INTEGER" : bits <= 64 ? "BIGINT" : "NUMERIC(39, 0)";
    },
    decimal: ({ precision, scale }) => sized("NUMERIC", precision, scale),
    float: ({ bits }) => (bits === 32 ? "REAL" : "DOUBLE PRECISION"),
    boolean: () => "BOOLEAN",
    date: () => "DATE",
    timestamp: ({ precision }) => sized("TIMESTAMP", atMost(6, precision)),
    instant: ({ precision }) => sized("TIMESTAMPTZ", atMost(6, precision)),
    time: ({ precision }) => sized("TIME", atMost(6, precision)),
    binary: () => "BYTEA",
    json: () => "JSONB",
  },
  verbatim: /^(json|citext|money|timetz|time(\(\d\))? with time zone|(char|character|bpchar)\(\d+\))$/i,
  others:
    /^(interval|inet|cidr|macaddr8?|(var)?bit|xml|jsonpath|tsvector|tsquery|point|line|lseg|box|path|polygon|circle|oid|pg_lsn|(int4|int8|num|ts|tstz|date)(multi)?range)\b/i,
  hasUnlimitedDecimals: true,
  // An array has several dimensions, but its items are never arrays.
  array: (items) => (items.kind === "array" ? undefined : `${items.name}[]`),
};

export const postgresDdl: Ddl = {
  types,
  enforcesConstraints: true,
  hasPrimaryKeys: true,
  hasUniqueKeys: true,
  hasPartialIndexes: true,
  hasRequiredArrays: true,
  foreignKeys: { canBeAddedLater: true, canReferToOwnTable: true, canJoinSizes: true },
};
