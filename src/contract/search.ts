import type { Contract } from "./model.ts";
import { pathName } from "./property-path.ts";
import { pathsOf } from "./references.ts";

/** An object or one of its properties. */
export interface NamedElement {
  readonly object: string;
  readonly property: string | null;
  /** Its names in warehouses, where they differ. */
  readonly physicalNames: readonly string[];
}

/** `qualified` has each way to write the element, such as `orders.amount` and `fct_orders.amt`. */
function elementsOf({ objects }: Contract): (NamedElement & { qualified: string[] })[] {
  return objects.flatMap(({ name: object, physicalName, physicalNames = {}, properties }) => {
    const tables = [...new Set([object, physicalName, ...Object.values(physicalNames)])];
    const columns = pathsOf(properties).map((path) => {
      const property = pathName(path);
      const physical = pathName(path.map((step) => ({ ...step, name: step.physicalName })));
      const names = [...new Set([property, physical])];
      const qualified = tables.flatMap((table) => names.map((column) => `${table}.${column}`));
      return { object, property, physicalNames: names.slice(1), qualified };
    });
    return [{ object, property: null, physicalNames: tables.slice(1), qualified: tables }, ...columns];
  });
}

/** The names of a contract's team, tables and columns, for a search that doesn't parse it. */
export function searchTextOf(contract: Contract): string {
  const { labels, team } = contract;
  return [
    labels?.team,
    labels?.domain,
    ...(labels?.tags ?? []),
    ...team.map(({ name }) => name),
    ...elementsOf(contract).flatMap(({ qualified }) => qualified),
  ]
    .filter(Boolean)
    .join(" ");
}

/** The elements that any of the words names. A table's name alone does not match its columns. */
export function elementsMatching(contract: Contract, words: readonly string[]): NamedElement[] {
  return elementsOf(contract).flatMap(({ qualified, ...element }) => {
    const own = [element.property ?? element.object, ...element.physicalNames];
    const isNamedBy = (word: string): boolean =>
      (word.includes(".") ? qualified : own).some((name) => name.toLowerCase().includes(word.toLowerCase()));
    return words.some(isNamedBy) ? element : [];
  });
}
