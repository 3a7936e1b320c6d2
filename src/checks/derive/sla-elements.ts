import type { Mapping, SchemaObject, Value } from "../../contract/model.ts";
import { ClauseError } from "../../contract/problems.ts";
import { findElement, findProperty, notDeclared, undeclaredProperty } from "../../contract/references.ts";
import { asText, field, oneOrMany } from "../../contract/value.ts";
import type { ClauseLocation } from "./draft.ts";

/** `orders.created_at`, `orders` alone, or a column alone, which stands for each object that declares it. */
function locationsOfReference(
  objects: readonly SchemaObject[],
  reference: string,
  line: number,
): ClauseLocation[] {
  const element = findElement(objects, reference);
  if (element?.property) return [element];
  const holders = objects
    .map((object) => ({ object, property: findProperty(object.properties, reference) }))
    .filter(({ property }) => property);
  if (element && element.undeclared === undefined) return [element];
  if (holders.length > 0) return holders;
  const object = element?.object ?? (objects.length === 1 ? objects[0] : undefined);
  const column = element?.undeclared ?? reference;
  if (!object || column.includes(".")) throw new ClauseError({ line }, notDeclared(objects, reference));
  return [{ object, property: [undeclaredProperty(column, line)] }];
}

function locationsOfElement(objects: readonly SchemaObject[], element: Value | undefined): ClauseLocation[] {
  return oneOrMany(element).flatMap((part) =>
    asText(part, "An SLA's element")
      .split(",")
      .map((reference) => reference.trim())
      .filter(Boolean)
      .flatMap((reference) => locationsOfReference(objects, reference, part.line)),
  );
}

/** What an SLA is measured on: its element, else the default element, else each object, by its window's column if any. */
export function slaLocations(objects: readonly SchemaObject[], sla: Mapping): ClauseLocation[] {
  // Read only when needed, since a wrong default is no fault of an SLA that names its column.
  let known: ClauseLocation[] | undefined;
  const defaults = (): ClauseLocation[] =>
    (known ??= locationsOfElement(objects, field(sla, "defaultElement")));
  const own = locationsOfElement(objects, field(sla, "element"));
  const named = own.length > 0 ? own : defaults();
  return (named.length > 0 ? named : objects.map((object): ClauseLocation => ({ object }))).map(
    ({ object, property }) => ({
      object,
      property:
        property ??
        defaults().find((location) => location.object === object)?.property ??
        object?.window?.column,
    }),
  );
}
