import { hasType } from "../../../checks/evaluate/types.ts";
import { declaredTypeOf } from "../../../checks/plan/type-mapper.ts";
import type { Measure, Property } from "../../../contract/model.ts";
import { field } from "../../../contract/value.ts";
import type { ColumnType } from "../../../warehouses/column-type.ts";
import { resolveName } from "../../../warehouses/resolve-name.ts";
import type { TypeTarget } from "../../../warehouses/type-target.ts";
import { propertyOf } from "../odcs.ts";
import type { ColumnDraft, TableDraft } from "../draft.ts";
import type { Edit, YamlPath } from "./edits.ts";

export interface TypeContext {
  readonly parseType: (spelling: string) => ColumnType;
  /** Given where the types are a warehouse's, which may hold a substitute for one that it lacks. */
  readonly typeTarget?: TypeTarget;
  /** ODCS 3.0 has no `timestamp`, `time` or relationships. */
  readonly isOdcs30: boolean;
}

/** The path of a mapping in the file, and its name in messages. */
export interface NodeLocation {
  readonly path: YamlPath;
  readonly name: string;
}

export function setKey({ path, name }: NodeLocation, key: string, value: unknown): Edit[] {
  if (typeof value !== "string" && typeof value !== "number" && typeof value !== "boolean") return [];
  const summary = key === "description" ? `${name}: add the description` : `${name}: set ${key} to ${value}`;
  return [{ kind: "set", path, key, value, summary }];
}

/** Before ODCS 3.1 `date` was the only word for a point in time. */
export function withOldTypes(column: ColumnDraft): ColumnDraft {
  const { logicalType, fields, items } = column;
  return {
    ...column,
    logicalType: logicalType === "timestamp" || logicalType === "time" ? "date" : logicalType,
    fields: fields?.map(withOldTypes),
    items: items && withOldTypes(items),
  };
}

/** A type that still holds stays as it is spelled. */
function typeEdits(
  location: NodeLocation,
  property: Property,
  column: ColumnDraft,
  context: TypeContext,
): Edit[] {
  const { logicalType } = property;
  const actual = column.type;
  if (!actual) return [];
  const measured = declaredTypeOf(property, actual, { dialect: context, typeTarget: context.typeTarget });
  const rule = { kind: "type", dateAcceptsTimestamp: context.isOdcs30 } as const;
  if (hasType({ ...rule, logicalType }, measured)) return [];
  const hasLogicalType = hasType({ ...rule, logicalType }, { kind: "type", actual });
  const hasPhysicalType = hasType(rule, measured);
  return [
    ...(hasLogicalType ? [] : setKey(location, "logicalType", column.logicalType ?? "object")),
    ...(hasPhysicalType ? [] : setKey(location, "physicalType", column.physicalType)),
  ];
}

function propertyEdits(
  location: NodeLocation,
  property: Property,
  column: ColumnDraft,
  context: TypeContext,
  table?: TableDraft,
): Edit[] {
  const { clauses, meaning, items } = property;
  const imported = propertyOf(column, table);
  const isUnset = (key: string): boolean => !clauses || field(clauses, key) === undefined;
  const keys = [
    ...(meaning.description === undefined ? ["description"] : []),
    ...(["required", "isNullable", "primaryKey"].every(isUnset) ? ["required"] : []),
    ...(isUnset("primaryKey") ? ["primaryKey", "primaryKeyPosition"] : []),
    ...(isUnset("unique") ? ["unique"] : []),
  ];
  const itemLocation = { path: [...location.path, "items"], name: `${location.name}[]` };
  return [
    ...typeEdits(location, property, column, context),
    ...keys.flatMap((key) => setKey(location, key, imported[key])),
    ...(column.fields ? columnEdits(location, property.properties, column.fields, context) : []),
    ...(items && column.items ? propertyEdits(itemLocation, items, column.items, context) : []),
  ];
}

/** The edits that bring the `properties` of an object or a struct in line with its columns. */
export function columnEdits(
  parent: NodeLocation,
  properties: readonly Property[],
  columns: readonly ColumnDraft[],
  context: TypeContext,
  table?: TableDraft,
  measures: readonly Measure[] = [],
): Edit[] {
  const list = { path: parent.path, key: "properties" };
  const matches = properties.map(({ physicalName }) => resolveName(physicalName, columns));
  const existing = properties.flatMap((property, at): Edit[] => {
    // Measures stand among the columns in the file.
    const index = measures.reduce((sum, { position }) => sum + Number(position <= sum), at);
    const location = { path: [...parent.path, "properties", index], name: `${parent.name}.${property.name}` };
    const column = matches[at];
    if (column) return propertyEdits(location, property, column, context, table);
    if (table?.isPartial) return [];
    return [
      {
        kind: "remove",
        ...list,
        index,
        summary: `${location.name}: remove, since the table does not have it`,
      },
    ];
  });
  const added = columns
    .filter((column) => !matches.includes(column) && !resolveName(column.name, measures))
    .map((column): Edit => {
      const summary = `${parent.name}.${column.name}: add`;
      return { kind: "append", ...list, value: propertyOf(column, table), summary };
    });
  return [...existing, ...added];
}
