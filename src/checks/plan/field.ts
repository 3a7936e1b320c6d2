import { hasType } from "../evaluate/types.ts";
import type { Property, PropertyPath } from "../../contract/model.ts";
import { pathName } from "../../contract/property-path.ts";
import type { Column } from "../../warehouses/adapter.ts";
import { type ColumnType, TEXT } from "../../warehouses/column-type.ts";
import type { Expression, NestedDialect } from "../../warehouses/dialect.ts";
import { resolveName } from "../../warehouses/resolve-name.ts";
import { PlanError } from "./plan-error.ts";
import { aliasOf, type Source } from "./source.ts";
import { declaredTypeOf } from "./type-mapper.ts";

/** A property, as it was found in a table. */
export interface Field {
  readonly path: PropertyPath;
  readonly property: Property;
  /** As the catalog spells it. */
  readonly name: string;
  readonly type: ColumnType;
  readonly parent: Field | undefined;
  /** Where the field is a column of the table itself. */
  readonly column?: Column;
}

export type Lookup = { readonly field: Field } | { readonly missing: PropertyPath; readonly parent?: Field };

export function lookUp(source: Source, path: PropertyPath): Lookup {
  const [column, ...steps] = path;
  const found = resolveName(column.physicalName, source.table.columns);
  if (!found) return { missing: [column] };
  let field: Field = {
    path: [column],
    property: column,
    name: found.name,
    type: found.type,
    parent: undefined,
    column: found,
  };
  for (const property of steps) {
    const child = childOf(field.type, property);
    if (!child) return { missing: [...field.path, property], parent: field };
    field = { path: [...field.path, property], property, name: child.name, type: child.type, parent: field };
  }
  return { field };
}

function childOf(parent: ColumnType, property: Property): Pick<Field, "name" | "type"> | undefined {
  // The catalog says nothing of what JSON holds: any key may be there, with any value.
  if (parent.kind === "json") return { name: property.physicalName, type: { ...parent, holds: undefined } };
  if (property.isItems) return parent.items && { name: "", type: parent.items };
  return resolveName(property.physicalName, parent.fields ?? []);
}

/** The field at `path`, or the reason why a check that needs it can't run. */
export function fieldAt(source: Source, path: PropertyPath): Field {
  const lookup = lookUp(source, path);
  if ("field" in lookup) return lookup.field;
  const name = `${source.object.name}.${pathName(lookup.missing)}`;
  // A declared property has an `exists` check that fails. Without one, a skip would go unnoticed.
  if (isDeclared(source, lookup.missing)) throw new PlanError("skipped", `${name} is missing`);
  throw new PlanError("error", `${name} is neither in the contract nor in the table. Correct its name.`);
}

function isDeclared({ object }: Source, path: PropertyPath): boolean {
  let declared: Partial<Property> | undefined = { properties: object.properties };
  for (const step of path) {
    declared = step.isItems ? declared?.items : declared?.properties?.find(({ name }) => name === step.name);
  }
  return declared !== undefined;
}

export function isMistyped(source: Source, { property, type, parent }: Field): boolean {
  if (parent?.type.kind === "json") return false;
  return !hasType(
    { kind: "type", logicalType: property.logicalType, dateAcceptsTimestamp: true },
    declaredTypeOf(property, type, source),
  );
}

/** The error for a rule that needs another type. If the `type` check already fails, this one is only skipped. */
export function unsuitable(source: Source, field: Field, needed: string): PlanError {
  const message = `${source.object.name}.${pathName(field.path)} is ${field.type.name}, and this check needs ${needed}`;
  return isMistyped(source, field)
    ? new PlanError("skipped", message)
    : new PlanError("error", `${message}.`);
}

export function nestedDialect({ dialect }: Source): NestedDialect {
  if (dialect.nested) return dialect.nested;
  throw new PlanError("skipped", "This warehouse's adapter can't look inside structs, arrays or JSON");
}

function expressionOf({ dialect }: Source, sql: string, type: ColumnType): Expression {
  const json = type.kind === "json" ? dialect.nested?.asJson?.({ sql, type }) : undefined;
  return { sql: json ?? sql, type };
}

/** The field's one value in a row. */
export function valueOf(source: Source, { parent, property, name, type, path }: Field): Expression {
  if (!parent) return expressionOf(source, `${aliasOf(source)}.${source.dialect.identifier(name)}`, type);
  if (property.isItems) {
    throw new PlanError("skipped", `${pathName(path)} has many values in each row, and this check needs one`);
  }
  return expressionOf(source, nestedDialect(source).member(valueOf(source, parent), name), type);
}

export function isNull(source: Source, value: Expression): string {
  return isComposite(source, value) ? nestedDialect(source).isNull(value) : `${value.sql} IS NULL`;
}

export function isPresent(source: Source, value: Expression): string {
  return isComposite(source, value) ? `NOT (${isNull(source, value)})` : `${value.sql} IS NOT NULL`;
}

function isComposite({ dialect }: Source, { type }: Expression): boolean {
  return dialect.nested !== undefined && (type.kind === "json" || type.kind === "struct");
}

/** Whether a row has a value of the field that passes `test`, under parents that are present. */
export function someValue(source: Source, field: Field, test: (value: Expression) => string): string {
  const { parent, property, name, type, path } = field;
  if (!parent) return test(valueOf(source, field));
  const nested = nestedDialect(source);
  return someValue(source, parent, (outer) =>
    property.isItems
      ? nested.someItem(outer, `item_${path.length}`, (sql) => test(expressionOf(source, sql, type)))
      : `${isPresent(source, outer)} AND ${test(expressionOf(source, nested.member(outer, name), type))}`,
  );
}

export function comparable({ dialect }: Source, value: Expression): string {
  return dialect.comparable?.(value) ?? value.sql;
}

/** The type of what `textOf` gives. A text keeps its own, which says whether it is padded. */
export function textTypeOf({ type }: Expression): ColumnType {
  return type.kind === "text" ? type : TEXT;
}

/** The value as a person reads it: JSON text has no quotes. */
export function textOf(source: Source, value: Expression): string {
  if (value.type.kind === "text") return value.sql;
  return value.type.kind === "json"
    ? nestedDialect(source).fromJson(value.sql, "text").sql
    : source.dialect.asText(value);
}
