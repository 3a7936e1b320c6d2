import { z } from "zod";
import type { ScalarKind } from "../ddl.ts";
import type { Dialect } from "../dialect.ts";

const method = z.custom((value) => typeof value === "function", "must be a function");
const count = z.int().min(1).exactOptional();
const column = z.object({ name: z.string(), type: z.object({ kind: z.string(), name: z.string() }) });

/** Any value will do for these. The compiler demands a shape for every other member. */
type DialectFlag = "billsByColumn" | "hasTableParts" | "minPropagatesNaN";

const dialect = z.object({
  syntax: z.object({
    quotes: z.string(),
    backslashIn: z.string(),
    lineComments: z.array(z.string()),
    extras: z.array(z.string()),
  }),
  identifier: method,
  literal: method,
  parseType: method,
  asText: method,
  comparable: method.optional(),
  opaque: method.optional(),
  exactText: method.optional(),
  matches: method,
  length: method,
  isNaN: method,
  floor: method.optional(),
  epochSeconds: method.optional(),
  percentile: method.optional(),
  discretePercentile: method.optional(),
  exactPercentileLimit: z.int().min(0).optional(),
  summand: method.optional(),
  md5: method.optional(),
  random: z.string().optional(),
  countWhere: method.optional(),
  byteLength: method.optional(),
  suspects: method.optional(),
  mayBeAmong: method.optional(),
  refuseLargeRows: method.optional(),
  limits: z
    .strictObject({
      maxSelects: count,
      maxQueryBytes: count,
      maxScans: count,
      maxListItems: count,
      minBilledBytes: z.int().min(0).exactOptional(),
    })
    .optional(),
  nested: z
    .object({
      asJson: method.optional(),
      member: method,
      isNull: method,
      isJsonKind: method,
      fromJson: method,
      someItem: method,
    })
    .optional(),
  times: z.object({ fromText: method, fromEpoch: method, inZone: method }).optional(),
} satisfies Record<Exclude<keyof Dialect, DialectFlag>, unknown>);

const scalars = {
  text: method,
  uuid: method,
  enum: method,
  integer: method,
  decimal: method,
  float: method,
  boolean: method,
  date: method,
  timestamp: method,
  instant: method,
  time: method,
  binary: method,
  json: method,
} satisfies Record<ScalarKind, unknown>;

const ddl = z.object({
  types: z.object({
    scalars: z.object(scalars),
    verbatim: z.instanceof(RegExp).optional(),
    others: z.instanceof(RegExp).optional(),
    struct: method.optional(),
    array: method.optional(),
  }),
  keySuffix: z.string().optional(),
  comments: z.object({ column: method, table: method }).optional(),
  storedName: method.optional(),
  castType: method.optional(),
});

const names = z.array(z.string());
const declaredColumn = z.object({
  name: z.string(),
  comment: z.string().optional(),
  isRequired: z.boolean().optional(),
});
const target = z.object({ schema: z.string(), name: z.string(), columns: names });
const rowTracking = z
  .object({
    definition: z.string().min(1),
    watermark: z.string().min(1),
    bytes: z.number().nonnegative(),
    sql: z.object({ fingerprint: z.string().min(1), writtenSince: method }).optional(),
  })
  .optional();
const tableParts = z
  .object({
    definition: z.string().min(1),
    list: z.array(z.object({ id: z.string().min(1), token: z.string(), bytes: z.number().optional() })),
    select: method,
    whole: z.string().min(1).optional(),
  })
  .optional();
const partsQuery = z
  .object({ definition: z.string().min(1), sql: z.string().min(1), read: method })
  .optional();
const foreignKeys = z.array(z.object({ columns: names, target })).optional();

/** What the compiler would have checked, had it seen the plug-in. */
const SHAPES = {
  Warehouse: z.object({
    dialect,
    ddl: ddl.optional(),
    watcher: z.object({ interval: z.number().min(1), poll: method }).optional(),
    open: method,
    close: method,
  }),
  Poll: z.object({
    tables: z.array(
      z.union([
        z.object({ token: z.string() }),
        z.object({ unwatchable: z.string() }),
        z.object({ missing: z.string() }),
      ]),
    ),
  }),
  Session: z.object({
    inventory: z.object({ listTables: method, declarationsOf: method, serverEntry: method }).optional(),
    describe: method,
    query: method,
    lastChangedAt: method.optional(),
    versionOf: method.optional(),
    estimate: method.optional(),
    replicaLag: method.optional(),
    close: method,
  }),
  Table: z.object({
    name: z.string(),
    schema: z.string(),
    sql: z.string(),
    columns: z.array(column),
    uniqueKeys: z.array(names).optional(),
    foreignKeys,
  }),
  TableVersion: z
    .object({
      token: z.string().min(1),
      mayLag: z.boolean(),
      rows: rowTracking,
      parts: tableParts,
      partsQuery,
    })
    .optional(),
  Estimate: z.object({ bytes: z.number().nonnegative().optional(), rows: z.number().optional() }),
  TableNames: names,
  Declarations: z.object({
    comment: z.string().optional(),
    columns: z.array(declaredColumn).optional(),
    primaryKey: names.optional(),
    uniqueKeys: z.array(names).optional(),
    foreignKeys,
  }),
  ServerEntry: z.object({ type: z.string() }),
  MissingTable: z.object({ missing: z.string() }),
  QueryResult: z.object({
    rows: z.array(z.array(z.string().nullable())),
    bytesScanned: z.number().optional(),
  }),
};

/** How a value differs from one of the adapter types, or undefined where it matches. */
export function shapeProblem(type: keyof typeof SHAPES, value: unknown): string | undefined {
  const issues = SHAPES[type].safeParse(value).error?.issues.slice(0, 5);
  const problems = issues?.map(
    ({ path, message }) => `${[type, ...path].join(".")}: ${message.replace("Invalid input: ", "")}`,
  );
  return problems?.join("; ");
}
