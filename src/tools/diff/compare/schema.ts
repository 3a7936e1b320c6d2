import { requiredDrafts, requiredFieldDrafts } from "../../../checks/rules/null-values.ts";
import type { Contract, Measure, Property, SchemaObject } from "../../../contract/model.ts";
import { undeclaredProperty } from "../../../contract/references.ts";
import type { Difference } from "../difference.ts";
import { align, type Aligned, alignNamed, both, type Pair } from "./align.ts";
import { objectMeaning, propertyMeaning } from "./meaning.ts";
import type { Names } from "./names.ts";
import { likelyRenames } from "./renames.ts";
import { typeDifferences, typeName } from "./types/type-differences.ts";
import { textChange } from "./wording.ts";

interface Walk {
  readonly contracts: Pair<Contract>;
  /** The later version of the object that is being walked. */
  readonly object: SchemaObject;
  readonly names: Names;
}

function removal(path: string, noun: string, replacement?: string): Difference {
  const hint = replacement === undefined ? "" : ` It looks like a rename to ${replacement}.`;
  return { path, effect: "breaking", message: `The ${noun} was removed.${hint}`, topic: "removal" };
}

function removals<T extends Property | SchemaObject>(
  prefix: string,
  noun: string,
  aligned: Aligned<T>,
): Difference[] {
  const renames = likelyRenames(aligned);
  return aligned.removed.map((gone) => removal(prefix + gone.name, noun, renames.get(gone)?.name));
}

function nameDifferences(path: string, pair: Pair<Property | SchemaObject>): Difference[] {
  const [physical, own] = [both(pair, ({ physicalName }) => physicalName), both(pair, ({ name }) => name)];
  if (physical.before !== physical.after) {
    // Names are resolved in any case, so both may well find the same thing.
    const isRecased = physical.before.toLowerCase() === physical.after.toLowerCase();
    const message = textChange("The name in the warehouse", physical);
    return [
      isRecased
        ? { path, effect: "review", message }
        : { path, effect: "breaking", message, topic: "removal" },
    ];
  }
  if (own.before === own.after) return [];
  return [
    { path, effect: "review", message: `${textChange("The name", own)} In the warehouse it is the same.` },
  ];
}

/** By its own keyword, or by the list of the property that holds it. */
function isRequiredIn(holder: Property | SchemaObject, property: Property, { object }: Walk): boolean {
  const { clauses } = property;
  if (clauses && requiredDrafts({ object, property: [property], clauses }).length > 0) return true;
  if (!("meaning" in holder) || !holder.clauses) return false;
  return requiredFieldDrafts({ object, property: [holder], clauses: holder.clauses }).some(
    (draft) => draft.property?.at(-1) === property,
  );
}

function addition(path: string, property: Property, isRequired: boolean): Difference {
  return {
    path,
    effect: isRequired ? "tightened" : "compatible",
    message: `${isRequired ? "A required" : "An optional"} property was added, of ${typeName(property)}.`,
  };
}

function fieldDifferences(path: string, holders: Pair<Property | SchemaObject>, walk: Walk): Difference[] {
  const aligned = alignNamed(both(holders, ({ properties }) => properties));
  return [
    ...removals(`${path}.`, "property", aligned),
    ...aligned.added.map((property) =>
      addition(`${path}.${property.name}`, property, isRequiredIn(holders.after, property, walk)),
    ),
    ...aligned.kept.flatMap((pair) => propertyDifferences(`${path}.${pair.before.name}`, pair, walk)),
  ];
}

/** Items that aren't described are of any type, and have no fields. */
function itemDifferences(path: string, arrays: Pair<Property>, walk: Walk): Difference[] {
  if (!arrays.before.items && !arrays.after.items) return [];
  const items = both(
    arrays,
    ({ items, line }) => items ?? { ...undeclaredProperty("items", line), isItems: true },
  );
  return propertyDifferences(`${path}[]`, items, walk);
}

function propertyDifferences(path: string, properties: Pair<Property>, walk: Walk): Difference[] {
  walk.names.addProperty(properties);
  const { isItems } = properties.before;
  return [
    ...nameDifferences(path, properties),
    ...typeDifferences(path, properties, walk.contracts),
    ...propertyMeaning(path, properties),
    ...fieldDifferences(isItems ? path.replace(/(\[\])+$/, "") : path, properties, walk),
    ...itemDifferences(path, properties, walk),
  ];
}

/** A measure is no column, so no query of the table breaks. A semantic layer may still offer it. */
function measureDifferences(path: string, objects: Pair<SchemaObject>): Difference[] {
  const measures = both(objects, (object) => object.measures ?? []);
  const { kept, removed, added } = align(measures, [({ name }) => name]);
  const at = ({ name }: Measure, effect: Difference["effect"], message: string): Difference => ({
    path: `${path}.${name}`,
    effect,
    message,
  });
  return [
    ...removed.map((measure) => at(measure, "review", "The measure was removed.")),
    ...added.map((measure) => at(measure, "compatible", "A measure was added.")),
    ...kept.flatMap((pair) => {
      const logic = both(pair, ({ transformLogic }) => transformLogic ?? "");
      return logic.before === logic.after ? [] : at(pair.before, "review", textChange("The measure", logic));
    }),
  ];
}

/** What was added, removed, retyped or redefined. It fills `names` with all that is in both versions. */
export function schemaDifferences(
  objects: Aligned<SchemaObject>,
  contracts: Pair<Contract>,
  names: Names,
): Difference[] {
  return [
    ...removals("", "object", objects),
    ...objects.added.map(({ name }): Difference => ({
      path: name,
      effect: "compatible",
      message: "An object was added.",
    })),
    ...objects.kept.flatMap((pair) => {
      names.addObject(pair);
      const path = pair.before.name;
      return [
        ...nameDifferences(path, pair),
        ...objectMeaning(path, pair),
        ...measureDifferences(path, pair),
        ...fieldDifferences(path, pair, { contracts, object: pair.after, names }),
      ];
    }),
  ];
}
