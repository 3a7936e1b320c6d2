import type { PropertyPath } from "../../contract/model.ts";
import { leafOf } from "../../contract/property-path.ts";
import type { Check } from "../check.ts";
import { ruleTypeOf } from "../rules/registry.ts";
import { isClassified, type StandIn, temporaryStandIn } from "../segments/stand-in.ts";
import type { RunRequest, SamplePolicy } from "./run.ts";

export function mayShow(policy: SamplePolicy, properties: readonly PropertyPath[]): boolean {
  if (policy === "none" || policy === "all") return policy === "all";
  return properties.every((path) => {
    const { classification } = leafOf(path);
    return classification === "public" || (classification === undefined && policy === "unclassified");
  });
}

/** Whether an aggregate that may be one row's value, such as a maximum or a median, can be shown and stored. */
export function mayShowAggregates(policy: SamplePolicy, { property }: Check): boolean {
  return policy === "all" || !property || !isClassified(property);
}

/** For the keys of segments. Nothing where a person has asked to see every value. */
export function standInOf({
  samples,
  standIn,
}: Pick<RunRequest, "samples" | "standIn">): StandIn | undefined {
  return samples === "all" ? undefined : (standIn ?? temporaryStandIn);
}

/** An engine's error may quote a value of any column that the query read, so it is shown only as a sample would be. */
export function mayShowEngineText(
  policy: SamplePolicy,
  { rule, property, by = [] }: Check,
  hasFilter: boolean,
): boolean {
  const type = ruleTypeOf(rule);
  const readsOtherColumns =
    type.readsUnknownTables === true || "otherObjects" in type || rule.kind === "expression" || hasFilter;
  return (
    policy === "all" || (!readsOtherColumns && property !== undefined && mayShow(policy, [property, ...by]))
  );
}
