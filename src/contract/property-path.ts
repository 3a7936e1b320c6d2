import type { Property, PropertyPath } from "./model.ts";

/** `address.city`, `lines.sku` for a field of an array's items, and `tags[]` for the items themselves. */
export function pathName(path: readonly Property[]): string {
  const names = path.filter((step) => !step.isItems).map((step) => step.name);
  const trailingItems = path.length - 1 - path.findLastIndex((step) => !step.isItems);
  return names.join(".") + "[]".repeat(trailingItems);
}

export function leafOf(path: PropertyPath): Property {
  return path.at(-1) ?? path[0];
}

/** Whether a row has one plain value of it: it is no struct or array, and not inside an array. */
export function isScalar(path: PropertyPath): boolean {
  const { items, properties, logicalType } = leafOf(path);
  const isComposite =
    items !== undefined || properties.length > 0 || logicalType === "array" || logicalType === "object";
  return !isComposite && !path.some(({ isItems }) => isItems);
}
