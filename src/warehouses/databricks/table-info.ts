import { z } from "zod";
import type { Column } from "../adapter.ts";
import type { Declarations, DeclaredColumn } from "../inventory.ts";
import { quoteName } from "./quote.ts";
import { parseType } from "./types.ts";

/** A field as Spark writes it in JSON. */
interface SparkField {
  readonly name: string;
  readonly type: SparkType;
  readonly nullable?: boolean;
  readonly metadata?: { readonly comment?: string };
}

type SparkType =
  | string
  | { readonly fields: readonly SparkField[] }
  | { readonly elementType: SparkType }
  | { readonly keyType: SparkType; readonly valueType: SparkType };

const sparkField: z.ZodType<SparkField> = z.lazy(() =>
  z.object({
    name: z.string(),
    type: sparkType,
    nullable: z.boolean().optional(),
    metadata: z.object({ comment: z.string().optional() }).optional(),
  }),
);

const sparkType: z.ZodType<SparkType> = z.lazy(() =>
  z.union([
    z.string(),
    z.object({ fields: z.array(sparkField) }),
    z.object({ elementType: sparkType }),
    z.object({ keyType: sparkType, valueType: sparkType }),
  ]),
);

/** The members that start with `effective` are set by attribute-based policies. The API's reference omits them. */
const columnInfo = z.object({
  name: z.string(),
  type_text: z.string(),
  type_json: z.string().optional(),
  nullable: z.boolean().optional(),
  comment: z.string().optional(),
  mask: z.unknown().optional(),
  effective_masks: z.unknown().optional(),
});

const keyColumns = z.object({ child_columns: z.array(z.string()) });

const constraint = z.object({
  primary_key_constraint: keyColumns.optional(),
  foreign_key_constraint: keyColumns
    .extend({ parent_table: z.string(), parent_columns: z.array(z.string()) })
    .optional(),
});

const dependency = z.object({ table: z.object({ table_full_name: z.string() }).optional() });

/** What is read of Unity Catalog's record of a table. */
export const tableInfo = z.object({
  catalog_name: z.string(),
  schema_name: z.string(),
  name: z.string(),
  table_id: z.string().optional(),
  table_type: z.string(),
  data_source_format: z.string().optional(),
  comment: z.string().optional(),
  columns: z.array(columnInfo).default([]),
  table_constraints: z.array(constraint).default([]),
  row_filter: z.unknown().optional(),
  effective_row_filters: z.unknown().optional(),
  view_definition: z.string().optional(),
  view_dependencies: z.object({ dependencies: z.array(dependency).default([]) }).optional(),
});

export type TableInfo = z.output<typeof tableInfo>;
type ColumnInfo = z.output<typeof columnInfo>;

export function pathOf(info: TableInfo): [string, string, string] {
  return [info.catalog_name, info.schema_name, info.name];
}

/** The tables and views that a view reads. Undefined where Unity Catalog doesn't say. */
export function sourcePathsOf({ view_dependencies: sources }: TableInfo): string[][] | undefined {
  return sources?.dependencies.flatMap(({ table }) => (table ? [table.table_full_name.split(".")] : []));
}

/** Whether a Delta log records each change of its rows. */
export function hasHistory({ table_type: type, data_source_format: format }: TableInfo): boolean {
  return format === "DELTA" && /^(MANAGED|EXTERNAL)/.test(type);
}

/** Other systems change these tables without telling Unity Catalog, whose columns are then out of date. */
export function mayBeOutOfDate({ table_type: type, columns }: TableInfo): boolean {
  return type.startsWith("EXTERNAL") || type === "FOREIGN" || columns.length === 0;
}

function sparkTypeOf({ type_json: json = "null" }: ColumnInfo): SparkType | undefined {
  return sparkField.safeParse(JSON.parse(json || "null")).data?.type;
}

const SQL_NAMES: Readonly<Record<string, string>> = {
  byte: "tinyint",
  short: "smallint",
  integer: "int",
  long: "bigint",
};

function spell(type: SparkType): string {
  if (typeof type === "string") return (SQL_NAMES[type] ?? type).toUpperCase();
  if ("elementType" in type) return `ARRAY<${spell(type.elementType)}>`;
  if ("keyType" in type) return `MAP<${spell(type.keyType)}, ${spell(type.valueType)}>`;
  const fields = type.fields.map(
    ({ name, type: inner }) => `${/^\w+$/.test(name) ? name : quoteName(name)}: ${spell(inner)}`,
  );
  return `STRUCT<${fields.join(", ")}>`;
}

/** `type_text` keeps a text's length, but quotes no name of a field. NOT NULL is enforced, and keys never are. */
export function columnsOf(info: TableInfo): Column[] {
  return info.columns.map((column) => {
    const type = sparkTypeOf(column);
    return {
      name: column.name,
      type: parseType(typeof type === "object" ? spell(type) : column.type_text.toUpperCase()),
      ...(hasHistory(info) && column.nullable === false && { isNeverNull: true }),
    };
  });
}

function declaredFields(type: SparkType | undefined): DeclaredColumn[] | undefined {
  if (typeof type !== "object" || "keyType" in type) return undefined;
  if ("elementType" in type) return declaredFields(type.elementType);
  return type.fields.map(({ name, type: inner, nullable, metadata }) => ({
    name,
    comment: metadata?.comment,
    isRequired: nullable === false,
    fields: declaredFields(inner),
  }));
}

export function declarationsOf(info: TableInfo): Declarations {
  const constraints = info.table_constraints;
  return {
    comment: info.comment,
    columns: info.columns.map((column) => ({
      name: column.name,
      comment: column.comment,
      isRequired: column.nullable === false,
      fields: declaredFields(sparkTypeOf(column)),
    })),
    primaryKey: constraints.find((each) => each.primary_key_constraint)?.primary_key_constraint
      ?.child_columns,
    foreignKeys: constraints.flatMap(({ foreign_key_constraint: key }) => {
      if (!key) return [];
      const [catalog, own = "", name = ""] = key.parent_table.split(".");
      const schema = catalog === info.catalog_name ? own : `${catalog}.${own}`;
      return [{ columns: key.child_columns, target: { schema, name, columns: key.parent_columns } }];
    }),
  };
}
