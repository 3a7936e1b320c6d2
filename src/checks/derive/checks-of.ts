import type { Contract, Measure, PropertyPath, SchemaObject } from "../../contract/model.ts";
import { leafOf } from "../../contract/property-path.ts";
import { pathsOf } from "../../contract/references.ts";
import { field, oneOrMany } from "../../contract/value.ts";
import type { Check } from "../check.ts";
import { additionalColumnsDrafts } from "../rules/additional-columns.ts";
import { primaryKeyDrafts } from "../rules/duplicate-values.ts";
import { existsDrafts } from "../rules/exists.ts";
import { relationshipDrafts } from "../rules/foreign-key/parse.ts";
import { RULE_TYPES } from "../rules/registry.ts";
import { commonFieldsOf, type Draft, draft, skipped } from "./draft.ts";
import { type Identified, identify } from "./identify.ts";
import { qualityDrafts } from "./quality.ts";
import { slaDrafts } from "./slas.ts";
import { withSweeps } from "./sweeps.ts";

function propertyDrafts(contract: Contract, object: SchemaObject, property: PropertyPath): Draft[] {
  const { clauses } = leafOf(property);
  if (!clauses) return [];
  const location = { object, property, clauses };
  return [
    ...RULE_TYPES.flatMap(({ parsers }) => parsers.keywords?.(location, contract) ?? []),
    ...qualityDrafts(location, clauses, contract),
    ...relationshipDrafts(contract.objects, location, clauses),
  ];
}

function measureDrafts(object: SchemaObject, { name, clauses }: Measure): Draft[] {
  const quality = clauses && field(clauses, "quality");
  const reason = `${name} is a measure, and so no column. Move the rule to the object, as SQL.`;
  return oneOrMany(quality).flatMap((entry) => {
    const fields =
      entry.kind === "mapping" ? commonFieldsOf(entry, "measure") : { metric: "measure", line: entry.line };
    return draft({ object }, { ...fields, qualifiers: [name] }, () => skipped(reason));
  });
}

function objectDrafts(contract: Contract, object: SchemaObject): Draft[] {
  const { clauses } = object;
  if (!clauses) return [];
  return [
    ...existsDrafts({ object }, object.line),
    ...pathsOf(object.properties).flatMap((property) => propertyDrafts(contract, object, property)),
    ...(object.measures ?? []).flatMap((measure) => measureDrafts(object, measure)),
    ...additionalColumnsDrafts(object),
    ...primaryKeyDrafts(object),
    ...qualityDrafts({ object }, clauses, contract),
    ...relationshipDrafts(contract.objects, { object }, clauses),
  ];
}

/** A draft for each clause, also where two say the same. */
export function draftsOf(contract: Contract): Draft[] {
  return [
    ...contract.objects.flatMap((object) => objectDrafts(contract, object)),
    ...slaDrafts(contract),
    ...qualityDrafts({}, contract.clauses, contract),
  ];
}

/** One check for each rule, with the ties among their ids. It has no sweeps, so it serves where windows don't apply. */
export function deriveChecks(contract: Contract): Identified {
  return identify(draftsOf(contract));
}

/** A check for every rule in the contract, also for those that are malformed or can't be measured, and the sweeps. */
export function checksOf(contract: Contract): Check[] {
  return withSweeps(deriveChecks(contract).checks, contract);
}
