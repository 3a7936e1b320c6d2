import { digest } from "../../../../checks/derive/draft.ts";
import { isMapping } from "../../../../lib/collections.ts";
import type { ContractDraft } from "../../draft.ts";
import { type Odcs, odcsOf } from "../../odcs.ts";

// A contract is compared with dbt part by part. A part is an entry of a list, or one value, and its address is made
// of names rather than positions, so that it survives what a person adds or reorders.

export function mappingOf(value: unknown): Odcs {
  return isMapping(value) ? value : {};
}

export function itemsOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

export function textOf(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** How the entries of a list are told apart. */
export interface ListKind {
  /** The keys that make an entry's identity, and so are no parts of it. */
  readonly keys: readonly string[];
  identity(entry: unknown): string;
}

function byKeys(...keys: string[]): ListKind {
  return {
    keys,
    identity: (entry) =>
      keys
        .flatMap((key) => mappingOf(entry)[key] ?? [])
        .map(textOf)
        .join(" ")
        .toLowerCase(),
  };
}

const BY_VALUE: ListKind = { keys: [], identity: textOf };

function ruleIdentity(entry: unknown): string {
  const { id, metric, unit, arguments: args } = mappingOf(entry);
  if (metric === undefined) return textOf(id ?? "");
  const { properties, ...others } = mappingOf(args);
  const qualifiers = Object.keys(others).filter((key) => key !== "validValues");
  return [metric, unit === "percent" ? unit : [], itemsOf(properties), qualifiers]
    .flat()
    .map(textOf)
    .join(" ");
}

/** Any other list is a single value. */
export const LISTS: ReadonlyMap<string, ListKind> = new Map([
  ["schema", byKeys("name")],
  [
    "properties",
    {
      keys: ["name", "physicalName"],
      identity: (entry) =>
        textOf(mappingOf(entry).physicalName ?? mappingOf(entry).name ?? entry).toLowerCase(),
    },
  ],
  ["quality", { keys: ["id", "metric", "unit"], identity: ruleIdentity }],
  ["relationships", byKeys("from", "to")],
  ["slaProperties", byKeys("property", "element")],
  ["team", byKeys("username")],
  ["members", byKeys("username")],
  ["support", byKeys("channel")],
  ["customProperties", byKeys("property")],
  ["consumers", byKeys("name")],
  ["validValues", BY_VALUE],
  ["dependsOn", BY_VALUE],
  ["contacts", BY_VALUE],
]);

/** The lists in which each entry is a rule, so that dbt's can stand beside a person's on the same thing. */
export const RULE_LISTS = ["quality", "slaProperties", "relationships"];

export interface Part {
  readonly digest: string;
  /** The keys and identities that lead to it. */
  readonly address: readonly string[];
  /** Absent for an entry of a list. */
  readonly value?: unknown;
}

export function digestOf(address: readonly string[], value?: unknown): string {
  return digest(JSON.stringify([address, value]));
}

export function entryParts(entry: unknown, list: readonly string[], kind: ListKind): Part[] {
  const address = [...list, kind.identity(entry)];
  const fields = Object.entries(mappingOf(entry)).filter(([key]) => !kind.keys.includes(key));
  return [{ address, digest: digestOf(address) }, ...partsOf(Object.fromEntries(fields), address)];
}

export function partsOf(value: unknown, address: readonly string[] = []): Part[] {
  if (value === undefined || value === null) return [];
  if (isMapping(value))
    return Object.entries(value).flatMap(([key, item]) => partsOf(item, [...address, key]));
  const kind = Array.isArray(value) ? LISTS.get(address.at(-1) ?? "") : undefined;
  if (kind) return itemsOf(value).flatMap((entry) => entryParts(entry, address, kind));
  const part = { address, value, digest: digestOf(address, value) };
  return isOption(address) ? [{ address, digest: digestOf(address) }, part] : [part];
}

/** A bound, say. That dbt states one at all is a part too, which tells a person's own from dbt's that they edited. */
export function isOption(address: readonly string[]): boolean {
  return address.at(-2) === "logicalTypeOptions";
}

/** What a record holds of these parts. A rule that dbt states several times, as with two severities, is there once for each. */
export function recordOf(parts: readonly Part[]): string[] {
  const seen = new Map<string, number>();
  return parts.map(({ address, value, digest }) => {
    const count = (seen.get(digest) ?? 0) + 1;
    seen.set(digest, count);
    return count > 1 && value === undefined && RULE_LISTS.includes(address.at(-2) ?? "")
      ? digestOf(address, count)
      : digest;
  });
}

/** What an update follows of a model's draft. Its server is not among that, since it differs from one dbt target to the next. */
export function followedOf(draft: ContractDraft): Odcs {
  const { status, description, team, support, schema, slaProperties } = odcsOf(draft);
  const { dependsOn, consumers } = draft;
  const customProperties = [{ property: "contractd", value: { dependsOn, consumers } }];
  const followed = { status, description, team, support, schema, slaProperties, customProperties };
  // As it would be read from a file, with no key that is undefined.
  return mappingOf(JSON.parse(JSON.stringify(followed)));
}
