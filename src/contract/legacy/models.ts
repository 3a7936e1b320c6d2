import { didYouMean } from "../../lib/text/suggest.ts";
import { MAX_DEPTH, RepeatBudget, tooDeep } from "../limits.ts";
import type { List, Mapping, Value } from "../model.ts";
import { TYPE_OPTIONS } from "../odcs/keys.ts";
import { ClauseError, type Problems } from "../problems.ts";
import { warnOfIgnoredKeys } from "../unknown-keys.ts";
import {
  asBoolean,
  asMapping,
  asText,
  field,
  listValue,
  mappingAt,
  mappingValue,
  oneOrMany,
  optional,
  pick,
  textValue,
  lenientTextAt,
} from "../value.ts";
import { clausesOf } from "./clauses.ts";
import { overridesOf } from "./config.ts";
import { expandReference } from "./definitions.ts";
import { LEGACY_KEYS } from "./keys.ts";
import { timezoneOf, typesOf, warnOfUnreadSize } from "./types.ts";

interface Place {
  readonly root: Mapping;
  readonly budget: RepeatBudget;
  /** Fields that were rewritten before, so that definitions nested in each other cost no more than counting. */
  readonly rewritten: Map<Mapping, Mapping>;
  readonly problems: Problems;
  readonly trail: readonly string[];
  readonly depth: number;
}

/** The entries of a mapping from names to things. A name alone stands for a thing with no keys. */
export function namedEntries(holder: Mapping, key: string): [name: string, source: Mapping][] {
  return Object.entries(mappingAt(holder, key).fields).map(([name, value]) => [
    name,
    value.kind === "null" ? mappingValue({}, value.line) : asMapping(value, `"${name}"`),
  ]);
}

/** Personal data must not count as public or unclassified, or its values could be quoted in alerts. */
function classificationOf(source: Mapping): Value | undefined {
  const isOpen = (lenientTextAt(source, "classification") ?? "public").toLowerCase() === "public";
  return isOpen && optional(source, "pii", asBoolean)
    ? textValue("pii", source.line)
    : field(source, "classification");
}

/** Some files number the parts of a key. */
function primaryKeyOf(source: Mapping): Record<string, Value | undefined> {
  const written = field(source, "primaryKey") ?? field(source, "primary");
  if (written?.kind !== "number" || !/^[1-9]\d*$/.test(written.text)) return { primaryKey: written };
  return { primaryKey: textValue("true", written.line), primaryKeyPosition: written };
}

function toProperty(written: Mapping, place: Place): Mapping {
  if (place.depth > MAX_DEPTH) throw tooDeep(written.line);
  const earlier = place.rewritten.get(written);
  if (earlier) place.budget.spend(earlier, place.depth, written.line);
  const property = earlier ?? rewriteField(written, place);
  place.rewritten.set(written, property);
  return property;
}

function rewriteField(written: Mapping, outer: Place): Mapping {
  const { source, trailTo } = expandReference(
    { source: written, trail: outer.trail },
    outer.root,
    outer.budget,
  );
  const inside = (key: string): Place => ({ ...outer, trail: trailTo(key), depth: outer.depth + 1 });
  warnOfIgnoredKeys(source, LEGACY_KEYS.field, outer.problems);
  warnOfUnreadSize(source, outer.problems);
  const map = pick(source, ["keys", "values"]);
  const items = optional(source, "items", asMapping);
  const to = field(source, "references");
  const values = field(source, "enum");
  const property = {
    ...pick(source, ["description", "required", "unique", "$ref"]),
    ...clausesOf(source),
    ...typesOf(source),
    ...overridesOf(source, "field", outer.problems),
    ...primaryKeyOf(source),
    // Generators of this format write an empty list for "any value".
    enum: values?.kind === "list" && values.items.length === 0 ? undefined : values,
    map: (field(source, "values") ?? field(source, "keys")) && mappingValue(map, source.line),
    classification: classificationOf(source),
    logicalTypeOptions: mappingValue(
      { timezone: timezoneOf(source), ...pick(source, TYPE_OPTIONS) },
      source.line,
    ),
    relationships: to && listValue([mappingValue({ to }, to.line)], to.line),
    properties: toProperties(source, new Map(), inside("fields")),
    items: items && toProperty(items, inside("items")),
  };
  return mappingValue(property, source.line);
}

function toProperties(holder: Mapping, keyParts: ReadonlyMap<string, Value>, place: Place): List {
  const properties = namedEntries(holder, "fields").map(([name, source]) => {
    const { fields, line } = toProperty(source, place);
    return mappingValue(
      { ...fields, name: textValue(name, line), primaryKey: keyParts.get(name) ?? fields.primaryKey },
      line,
    );
  });
  return listValue(properties, holder.line);
}

/** For each field that the model's `primaryKey` lists, a `true` on that line. */
function keyPartsOf(model: Mapping): Map<string, Value> {
  const { fields } = mappingAt(model, "fields");
  const parts = oneOrMany(field(model, "primaryKey"));
  return new Map(
    parts.map((part) => {
      const name = asText(part, "A part of primaryKey");
      if (Object.hasOwn(fields, name)) return [name, textValue("true", part.line)];
      const advice = didYouMean(name, Object.keys(fields)) || " Declare it, or correct the name.";
      throw new ClauseError(part, `The primary key's "${name}" is not among the fields.${advice}`);
    }),
  );
}

/** `models` as an ODCS `schema`. */
export function toSchema(root: Mapping, problems: Problems): List {
  const place: Place = {
    root,
    budget: new RepeatBudget(),
    rewritten: new Map(),
    problems,
    trail: [],
    depth: 0,
  };
  const objects = namedEntries(root, "models").map(([name, model]) => {
    warnOfIgnoredKeys(model, LEGACY_KEYS.model, problems);
    const properties = toProperties(model, keyPartsOf(model), place);
    if (problems.tolerate(() => optional(model, "additionalFields", asBoolean)) === false) {
      problems.warn(
        field(model, "additionalFields") ?? model,
        '"additionalFields: false" is not enforced: a table may have more columns than its contract.',
      );
    }
    const own = { name: textValue(name, model.line), physicalType: field(model, "type"), properties };
    return mappingValue(
      {
        ...pick(model, ["description"]),
        ...clausesOf(model),
        ...overridesOf(model, "model", problems),
        ...own,
      },
      model.line,
    );
  });
  return listValue(objects, root.line);
}
