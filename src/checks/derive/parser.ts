import type { ContractSettings, Mapping, PropertyPath, SchemaObject, Value } from "../../contract/model.ts";
import { ClauseError } from "../../contract/problems.ts";
import { isScalar, wrongValue } from "../../contract/value.ts";
import { didYouMean } from "../../lib/text/suggest.ts";
import type { Severity } from "../check.ts";
import type { Rule } from "../rules/registry.ts";
import type { ClauseLocation } from "./draft.ts";

// What a kind of rule supplies to be parsed from a quality rule or an SLA. Each throws a `ClauseError` for a malformed one.

export interface RuleInput {
  readonly object: SchemaObject;
  /** The property that the rule stands under, if any. */
  readonly property?: PropertyPath;
  readonly rule: Mapping;
}

export interface MetricParser {
  /** Older names. One that ends in `Percent` implies that unit. */
  readonly aliases: readonly string[];
  readonly arguments: readonly string[];
  readonly parse: (input: MetricInput) => ParsedMetric;
}

export interface MetricInput extends RuleInput {
  readonly args: Mapping;
}

/** What the rule measures is parsed before its threshold, so that a malformed threshold leaves the id as it is. */
export interface ParsedMetric {
  /** Where it differs from where the rule is written. */
  readonly location?: ClauseLocation;
  readonly qualifiers?: readonly string[];
  readonly toRule: () => Rule;
}

export interface ImplementationParser {
  /** The keys that may stand beside its name. */
  readonly options: readonly string[];
  /** Where the rule states none. */
  readonly severity: Severity;
  /** What stands in the id for the text under its name, where that is not the text itself. */
  readonly qualifier?: (text: string) => string | undefined;
  readonly parse: (input: ImplementationInput) => Rule;
}

export interface ImplementationInput extends RuleInput {
  /** What stands under the rule's name. */
  readonly value: Value;
  /** The whole `implementation`. */
  readonly settings: Mapping;
}

export interface SlaParser {
  readonly qualifiers?: readonly string[];
  readonly parse: (sla: Mapping, settings: ContractSettings) => Rule;
}

export function requiredObject({ object }: ClauseLocation, rule: Mapping): SchemaObject {
  if (object) return object;
  throw new ClauseError(rule, "This rule is about no object. Move it under one in the schema.");
}

export function requireProperty(input: MetricInput | ImplementationInput, name: string): void {
  const clause = "value" in input ? input.value : input.rule;
  if (!input.property) throw new ClauseError(clause, `${name} measures a property. Move the rule under one.`);
}

/** One of `choices`, in any case. */
export function asChoice<T extends string>(value: Value, name: string, choices: readonly T[]): T {
  const written = isScalar(value) ? value.text.trim() : "";
  const choice = choices.find((each) => each.toLowerCase() === written.toLowerCase());
  if (choice) return choice;
  throw wrongValue(value, name, `one of ${choices.join(", ")}`, didYouMean(written, choices));
}

/** Ignoring a key would make the rule check something other than was meant. */
export function refuseOtherKeys(mapping: Mapping, known: readonly string[], owner: string): void {
  for (const [key, value] of Object.entries(mapping.fields)) {
    if (known.includes(key)) continue;
    const advice = didYouMean(key, known) || ` Its keys are ${known.join(", ")}.`;
    throw new ClauseError(value, `"${key}" is not a key of ${owner}.${advice}`);
  }
}
