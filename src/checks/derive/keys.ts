import type { PropertyPath, SchemaObject, Value } from "../../contract/model.ts";
import { ClauseError } from "../../contract/problems.ts";
import { pathName } from "../../contract/property-path.ts";
import { findElement, findProperty, notDeclared, QUALIFIED } from "../../contract/references.ts";
import { asText } from "../../contract/value.ts";
import { compareText } from "../../lib/text/compare.ts";
import type { ClauseLocation } from "./draft.ts";

/** A declared property of `object`, written with or without the object's name. */
export function ownProperty(object: SchemaObject, part: Value): PropertyPath {
  const reference = asText(part, "A part of a key").trim();
  const property = findProperty(object.properties, reference) ?? findElement([object], reference)?.property;
  if (property) return property;
  const isWhole = QUALIFIED.test(reference) || reference.includes(".");
  throw new ClauseError(part, notDeclared([object], isWhole ? reference : `${object.name}.${reference}`));
}

/** The order of a key's parts doesn't affect uniqueness, so they are sorted, which keeps the check's id stable. */
export function inNameOrder(key: readonly PropertyPath[]): PropertyPath[] {
  return [...new Map(key.map((path) => [pathName(path), path]))]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, path]) => path);
}

/** A key of one property is about that property, and a composite one about the object. */
export function keyLocation(object: SchemaObject, key: readonly PropertyPath[]): ClauseLocation {
  return { object, property: key.length === 1 ? key[0] : undefined };
}

export function keyQualifiers(key: readonly PropertyPath[]): string[] {
  return key.length === 1 ? [] : [key.map(pathName).join("+")];
}
