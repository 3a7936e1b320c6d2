import { draftsOf } from "../../../../checks/derive/checks-of.ts";
import type { Draft } from "../../../../checks/derive/draft.ts";
import { slaDrafts } from "../../../../checks/derive/slas.ts";
import { normalizeSql } from "../../../../checks/plan/normalize-sql.ts";
import {
  dependsOnSegments,
  isSla,
  quantityOf,
  ruleTypeOf,
  scopeOf,
} from "../../../../checks/rules/registry.ts";
import type { CompareContext, Requirement } from "../../../../checks/rules/requirement.ts";
import type { Contract, Mapping, PropertyPath } from "../../../../contract/model.ts";
import { leafOf } from "../../../../contract/property-path.ts";
import type { Pair } from "../align.ts";
import type { Names } from "../names.ts";
import { familiesOf } from "../types/families.ts";
import { numberFormats } from "../types/number-format.ts";
import type { Constraint } from "./constraint.ts";
import { unmeasured } from "./unmeasured.ts";

function originOf({ rule, isListed }: Draft): Constraint["origin"] {
  if (isSla(rule)) return "sla";
  return isListed && scopeOf(rule) !== "relationship" ? "rule" : "constraint";
}

function columnsOf({ property, rule }: Draft): readonly PropertyPath[] {
  if ("key" in rule) return rule.key;
  return property ? [property] : [];
}

/** Each draft, with the SLA that it comes from. Line numbers can't identify it in a file of one line. */
function sourcedDrafts(contract: Contract): { draft: Draft; sla?: Mapping }[] {
  return [
    ...draftsOf({ ...contract, serviceLevels: [] }).map((draft) => ({ draft })),
    ...contract.serviceLevels.flatMap((level) =>
      slaDrafts({ ...contract, serviceLevels: [level] }).map((draft) => ({ draft, sla: level.clauses })),
    ),
  ];
}

function filtered(requirement: Requirement, filter: string | undefined): Requirement {
  if (filter === undefined) return requirement;
  return {
    ...requirement,
    description: `${requirement.description} where ${filter.replace(/\s+/g, " ")}`,
    exemptions: [...(requirement.exemptions ?? []), `where ${normalizeSql(filter)}`],
  };
}

function sideOf(
  contract: Contract,
  names: Names,
  keptName: (object: string) => string | undefined,
): Constraint[] {
  return sourcedDrafts(contract).flatMap(({ draft, sla }) => {
    const { property, rule, severity, givenId } = draft;
    const clause = rule.kind === "unenforced" ? unmeasured(draft, sla) : undefined;
    const object = draft.object === null || clause?.isOfContract ? "" : keptName(draft.object);
    if (object === undefined) return [];
    const leaf = property && leafOf(property);
    const pair = leaf && names.pairOf(leaf);
    const context: CompareContext = {
      property,
      family: leaf && familiesOf(leaf)[0],
      comparesFormats: pair !== undefined && numberFormats(pair) !== undefined,
      propertyName: (path) => names.ofPath(path),
      objectName: (name) => keptName(name) ?? name,
    };
    const shared = {
      object,
      path: property ? `${object}.${names.ofPath(property)}` : object,
      origin: clause?.origin ?? originOf(draft),
      severity,
      givenId,
      threshold: "threshold" in rule ? rule.threshold : undefined,
      by: (dependsOnSegments(draft) ? (draft.by ?? []) : []).map((path) => names.ofPath(path)).toSorted(),
      quantity: quantityOf(rule),
      hasSharedColumn: columnsOf(draft).every((column) => names.isShared(column)),
    };
    const requirements = clause ? [clause.requirement] : ruleTypeOf(rule).requirements(rule, context);
    return requirements.map((requirement): Constraint => ({
      ...shared,
      requirement: filtered(requirement, draft.filter),
    }));
  });
}

/**
 * Leaves out the constraints of added and removed properties, which are reported as one change, unless the
 * other version has them too.
 */
function onSharedColumns(own: readonly Constraint[], others: readonly Constraint[]): Constraint[] {
  const keyOf = ({ path, requirement }: Constraint): string => JSON.stringify([path, requirement.subject]);
  const inOthers = new Set(others.filter(({ hasSharedColumn }) => hasSharedColumn).map(keyOf));
  return own.filter(
    (one) =>
      one.hasSharedColumn || one.origin === "sla" || one.path === one.object || inOthers.has(keyOf(one)),
  );
}

/** Each version's constraints on the objects and properties that both have. */
export function constraintsOf(contracts: Pair<Contract>, names: Names): Pair<Constraint[]> {
  const before = sideOf(contracts.before, names, (object) =>
    names.keepsObject(object) ? object : undefined,
  );
  const after = sideOf(contracts.after, names, (object) => names.ofObject(object));
  return { before: onSharedColumns(before, after), after: onSharedColumns(after, before) };
}
