import type { PropertyPath, SchemaObject } from "../../contract/model.ts";
import { leafOf } from "../../contract/property-path.ts";
import { pathsOf } from "../../contract/references.ts";
import { lenientBooleanAt } from "../../contract/value.ts";
import type { ColumnType } from "../../warehouses/column-type.ts";
import { canDecodeTime } from "../plan/encoded-time.ts";
import { type Field, lookUp, textOf, valueOf } from "../plan/field.ts";
import { isPlainValue } from "../plan/keys.ts";
import { isWindowColumn } from "../plan/scope.ts";
import type { Source } from "../plan/source.ts";
import { asTime, isTemporal, type TimeValue } from "../plan/times.ts";
import { type KeyColumn, keyColumnOf } from "../segments/key-column.ts";

/** A column that a diagnosis may name. */
export interface Dimension extends KeyColumn {
  readonly path: PropertyPath;
  /** Its value, as a person would select it. */
  readonly valueSql: string;
}

export interface Dimensions {
  /** `picked` columns count only where they turn out to have few values. */
  readonly origin: "dimensions" | "semanticType" | "picked";
  readonly columns: readonly Dimension[];
}

/** Each is read for every row of a sample, and billed where a warehouse bills by column. */
const MAX_PICKED = 24;

/** The properties that the contract itself offers, or undefined where it leaves the choice to contractd. */
export function declaredDimensions(object: SchemaObject): readonly PropertyPath[] | undefined {
  const marked = pathsOf(object.properties).filter((path) => leafOf(path).semanticType === "dimension");
  return object.dimensions ?? (marked.length > 0 ? marked : undefined);
}

/** A column that is missing is left out, since its `exists` check reports it. */
export function dimensionsOf(source: Source): Dimensions {
  const { object, dialect } = source;
  const declared = declaredDimensions(object);
  const fields = (declared ?? object.properties.map((property): PropertyPath => [property])).flatMap(
    (path) => {
      const found = lookUp(source, path);
      return "field" in found && isPlainValue(found.field) && (dialect.nested || path.length === 1)
        ? found.field
        : [];
    },
  );
  const chosen = declared ? fields : pick(source, fields);
  return {
    origin: object.dimensions ? "dimensions" : declared ? "semanticType" : "picked",
    columns: chosen.map((field) => {
      const value = valueOf(source, field);
      const valueSql = value.type.kind === "json" ? textOf(source, value) : value.sql;
      return { ...keyColumnOf(source, field), path: field.path, valueSql };
    }),
  };
}

function holdsLabels({ kind, scale }: ColumnType): boolean {
  return ["text", "enum", "uuid", "boolean", "integer"].includes(kind) || (kind === "decimal" && scale === 0);
}

function pick(source: Source, fields: readonly Field[]): Field[] {
  const isSet = ({ property }: Field, name: string): boolean =>
    property.clauses !== undefined && lenientBooleanAt(property.clauses, name) === true;
  const keyParts = fields.filter((field) => isSet(field, "primaryKey"));
  const candidates = fields.filter(
    (field) =>
      holdsLabels(field.type) &&
      field.property.semanticType !== "measure" &&
      !isSet(field, "unique") &&
      !(keyParts.length === 1 && keyParts.includes(field)) &&
      !isWindowColumn(source, field.path),
  );
  // Numbers are more often measures than text is, so they are the first to be left out of a wide table.
  const isNumber = ({ type }: Field): number => Number(type.kind === "integer" || type.kind === "decimal");
  const kept = candidates.toSorted((a, b) => isNumber(a) - isNumber(b)).slice(0, MAX_PICKED);
  return candidates.filter((field) => kept.includes(field));
}

/** A column that says when each row arrived. */
export interface TimeColumn extends TimeValue {
  readonly path: PropertyPath;
}

/** The first of `preferred` that holds times, or else the object's only timestamp. */
export function timeColumnOf(source: Source, preferred: readonly PropertyPath[]): TimeColumn | undefined {
  const holdsTimes = (field: Field, paths: readonly PropertyPath[]): boolean =>
    isTemporal(field.type) || (paths === preferred && canDecodeTime(source, field));
  const timesAmong = (paths: readonly PropertyPath[]): Field[] =>
    paths.flatMap((path) => {
      const found = lookUp(source, path);
      return "field" in found && isPlainValue(found.field) && holdsTimes(found.field, paths)
        ? found.field
        : [];
    });
  const [only, another] = timesAmong(source.object.properties.map((property) => [property])).filter(
    ({ type }) => type.kind !== "date",
  );
  const field = timesAmong(preferred)[0] ?? (another ? undefined : only);
  return field && { ...asTime(source, field), path: field.path };
}
