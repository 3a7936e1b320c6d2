import { admits } from "../contract/dependencies.ts";
import type { Consumer, Contract } from "../contract/model.ts";
import { pathName } from "../contract/property-path.ts";
import { consumerOfReader, describeReader, type ObservedReader } from "../contract/readers.ts";
import type { Check } from "./check.ts";
import type { Result } from "./result.ts";
import { ruleTypeNamed } from "./rules/registry.ts";

/** The consumers of this version who use what the check is about. */
export function affectedConsumers(contract: Contract, check: Check): Consumer[] {
  const place = elementOf(check);
  return contract.settings.consumers.filter(
    (consumer) => admits(consumer.version, contract.version) && usesElement(consumer, place),
  );
}

/** The readers of what the check is about, other than its affected consumers, as a message names them. */
export function otherReadersOf(
  contract: Contract,
  check: Check,
  readers: readonly ObservedReader[],
): string[] {
  const affected = new Set(affectedConsumers(contract, check).map(({ name }) => name));
  return readers
    .filter((reader) => readsElement(reader, elementOf(check)))
    .flatMap((reader) => {
      const consumer = consumerOfReader(contract, reader)?.name;
      return consumer !== undefined && affected.has(consumer) ? [] : describeReader(reader.name, consumer);
    });
}

/** `place` is an object, a property's path, or null for the whole contract. */
export function usesElement({ uses }: Pick<Consumer, "uses">, place: string | null): boolean {
  return uses === undefined || place === null || uses.some((used) => overlaps(used, place));
}

/** Whether a reader depends on an element. One that only counts rows depends on the object, and on none of its columns. */
export function readsElement({ object, columns }: ObservedReader, place: string | null): boolean {
  if (place === null || place === object) return true;
  return (columns?.map((column) => `${object}.${column}`) ?? [object]).some((read) => overlaps(read, place));
}

export function elementOf({ object, property, metric }: Check): string | null {
  return elementOfResult({ object, property: property ? pathName(property) : null, metric });
}

export function elementOfResult({
  object,
  property,
  metric,
}: Pick<Result, "object" | "property" | "metric">): string | null {
  // An SLA is measured on one column, but a table that is late or cut short affects all its readers.
  return property && ruleTypeNamed(metric)?.scope !== "sla" ? `${object}.${property}` : object;
}

/** Whether one path is the other, or holds it. */
function overlaps(a: string, b: string): boolean {
  const prefixOf = (path: string): string => `${path.replaceAll("[]", "").toLowerCase()}.`;
  return prefixOf(a).startsWith(prefixOf(b)) || prefixOf(b).startsWith(prefixOf(a));
}
