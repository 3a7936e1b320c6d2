import { didYouMean } from "../../lib/text/suggest.ts";
import type { Extension } from "../extension/read-extension.ts";
import type { ObjectExtension } from "../extension/types.ts";
import type { Property, PropertyPath } from "../model.ts";
import type { Problems } from "../problems.ts";
import { isScalar, pathName } from "../property-path.ts";
import { findProperty } from "../references.ts";

/** One that can't serve is left out with a warning, so that it costs no check. It must be declared, to be classified. */
export function readDimensions(
  extension: Extension<ObjectExtension>,
  properties: readonly Property[],
  problems: Problems,
): PropertyPath[] | undefined {
  const names = extension.settings.dimensions;
  if (!names) return undefined;
  const paths = new Map<string, PropertyPath>();
  for (const name of names) {
    const path = findProperty(properties, name);
    if (path && isScalar(path)) {
      paths.set(pathName(path), path);
      continue;
    }
    const declared = properties.map((property) => property.name);
    const problem = path
      ? "is not one plain value in each row. Remove it."
      : `is not among the properties.${didYouMean(name, declared) || " Declare it."}`;
    problems.warn(extension.at("dimensions"), `The dimension "${name}" ${problem}`);
  }
  return [...paths.values()];
}
