import { EXTENSION_NAME, extensionValueOf, isExtensionEntry } from "../extension/read-extension.ts";
import type { Mapping, Place, Value } from "../model.ts";
import { placeOfValue } from "../problems.ts";
import { field, isScalar, listAt, listValue, mappingValue, pick, textValue } from "../value.ts";

/** With the `contractd` property, the keys of a contract that defaults can give. */
export const INHERITED_KEYS: readonly string[] = ["team", "support", "servers", "domain", "tags"];

/** Where one value of a contract was written. It has a `file` if that is a file of defaults. */
export interface Origin extends Place {
  /** Such as `support` or `contractd.calendar.holidays`. */
  readonly key: string;
}

/** A contract that inherits something. */
export interface Merged {
  /** The contract with its defaults written in. The store keeps this, so that whoever reads it needs no other file. */
  readonly text: string;
  /** For each value that defaults can give. */
  readonly origins: readonly Origin[];
}

/** Mappings merge key by key. Of anything else, a list included, the nearer one replaces the other. */
function mergeMappings(farther: Mapping, nearer: Mapping): Mapping {
  const fields = { ...nearer.fields };
  for (const key of Object.keys(farther.fields)) {
    const [inherited, own] = [field(farther, key), field(nearer, key)];
    if (inherited && !own) fields[key] = inherited;
    else if (inherited?.kind === "mapping" && own?.kind === "mapping")
      fields[key] = mergeMappings(inherited, own);
  }
  return { ...nearer, fields };
}

/** `holder` with these settings as the value of its `contractd` property. */
export function withExtension(holder: Mapping, value: Value): Mapping {
  const entries = listAt(holder, "customProperties");
  const own = entries.find(isExtensionEntry);
  const fields = { property: textValue(EXTENSION_NAME, value.line), ...own?.fields, value };
  const entry = mappingValue(fields, (own ?? value).line);
  const all = own ? entries.map((each) => (each === own ? entry : each)) : [...entries, entry];
  return { ...holder, fields: { ...holder.fields, customProperties: listValue(all, holder.line) } };
}

function originsOf({ fields }: Mapping, prefix: string = ""): Origin[] {
  return Object.entries(fields).flatMap(([key, value]) =>
    value.kind === "mapping"
      ? originsOf(value, `${prefix}${key}.`)
      : { key: prefix + key, ...placeOfValue(value) },
  );
}

/** YAML with a line for each value. `JSON.stringify` would lose the spelling of numbers. */
export function yamlTextOf(value: Value): string {
  if (isScalar(value)) return value.kind === "text" ? JSON.stringify(value.text) : value.text || "null";
  if (value.kind === "list") return `[${value.items.map(yamlTextOf).join(",\n")}]`;
  const pairs = Object.entries(value.fields).map(
    ([key, item]) => `${JSON.stringify(key)}:${yamlTextOf(item)}`,
  );
  return `{${pairs.join(",\n")}}`;
}

const HEADER = "# Files of defaults: ";

/** How many files of defaults have a value in a contract's stored text. */
export function defaultsCountOf(text: string): number {
  return text.startsWith(HEADER) ? Number.parseInt(text.slice(HEADER.length)) : 0;
}

/** An ODCS contract with the values of its files of defaults, the nearest last. Undefined if it inherits nothing. */
export function withDefaults(
  contract: Mapping,
  defaults: readonly Mapping[],
): { root: Mapping; merged: Merged } | undefined {
  if (defaults.length === 0) return undefined;
  const own = { ...pick(contract, INHERITED_KEYS), [EXTENSION_NAME]: extensionValueOf(contract) };
  const values = [...defaults, mappingValue(own, contract.line)].reduce(mergeMappings);
  const origins = originsOf(values);
  const files = new Set(origins.flatMap(({ file }) => file ?? []));
  if (files.size === 0) return undefined;
  const { [EXTENSION_NAME]: settings, ...standard } = values.fields;
  const holder = { ...contract, fields: { ...contract.fields, ...standard } };
  const root = settings ? withExtension(holder, settings) : holder;
  return { root, merged: { text: `${HEADER}${files.size}\n${yamlTextOf(root)}\n`, origins } };
}
