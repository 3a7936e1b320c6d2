import type { PropertyPath, SchemaObject } from "../../../contract/model.ts";
import { leafOf, pathName } from "../../../contract/property-path.ts";
import { undeclaredProperty } from "../../../contract/references.ts";
import type { Table } from "../../../warehouses/adapter.ts";
import { resolveName } from "../../../warehouses/resolve-name.ts";
import type { Check } from "../../check.ts";
import type { ReconcileRule } from "./rule.ts";

/** Another column of the same meaning: its zone, its format and its logical type stay. */
function renamed(path: PropertyPath, name: string | undefined): PropertyPath {
  if (name === undefined) return path;
  const { line, logicalType, defaultTimezone, timeFormat } = leafOf(path);
  return [{ ...undeclaredProperty(name, line), logicalType, defaultTimezone, timeFormat }];
}

/** The other table as an object. It declares no property, so a missing column is an error and is never skipped. */
export function counterpartObject(own: SchemaObject, { with: other }: ReconcileRule): SchemaObject {
  const physicalName = other.object ?? own.physicalName;
  return {
    name: physicalName,
    physicalName,
    properties: [],
    filter: other.filter ?? own.filter,
    window: own.window && { ...own.window, column: renamed(own.window.column, other.windowColumn) },
    line: own.line,
  };
}

/** A partition column only reduces the data scanned, and the other table may not have it. */
export function fittedTo({ columns }: Table, object: SchemaObject): SchemaObject {
  const { window } = object;
  if (window?.partitionColumn === undefined || resolveName(window.partitionColumn, columns)) return object;
  return { ...object, window: { ...window, partitionColumn: undefined } };
}

export function counterpartProperty({ property, rule }: Check<ReconcileRule>): PropertyPath | undefined {
  if (!property) return undefined;
  // The contract says nothing of the column's physical type in the other warehouse.
  const [column, ...steps] = renamed(property, rule.with.property);
  return [{ ...column, physicalType: undefined }, ...steps];
}

/** The other table's columns for `by`. Each keeps its name and its classification, so that both sides get the same keys. */
export function counterpartSegments(
  by: readonly PropertyPath[],
  { with: other }: ReconcileRule,
): PropertyPath[] {
  return by.map((path) => {
    const name = pathName(path);
    const physicalName = other.by && Object.hasOwn(other.by, name) ? other.by[name] : undefined;
    const [column, ...steps] = physicalName === undefined ? path : [{ ...leafOf(path), name, physicalName }];
    return [{ ...column, physicalType: undefined }, ...steps];
  });
}
