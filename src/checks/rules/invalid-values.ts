import type { Scalar } from "../../contract/model.ts";
import { ClauseError } from "../../contract/problems.ts";
import { leafOf } from "../../contract/property-path.ts";
import { field, optional } from "../../contract/value.ts";
import { truncate } from "../../lib/text/format.ts";
import { digest, type Draft, keywordDrafts, type PropertyLocation } from "../derive/draft.ts";
import { type MetricInput, type ParsedMetric, requireProperty } from "../derive/parser.ts";
import { badRowsThreshold, NO_ROWS } from "../derive/threshold.ts";
import { asAllowedValues, asPattern, spellingOf } from "../derive/values.ts";
import type { Threshold } from "../evaluate/threshold.ts";
import { isListed } from "../plan/predicates/listed.ts";
import { anyOf, not } from "../plan/sql.ts";
import { describeValues } from "./bad-rows.ts";
import { either } from "./domain.ts";
import { isUnmatched, matching, unmatchedTest } from "./pattern/rule.ts";
import { canonicalValues, quoteValues } from "./requirement.ts";
import { rowRule, type RowRuleType } from "./row-rule.ts";
import { TEXT_TYPES } from "./rule-type.ts";

/** A value must be in the list and match the pattern, whichever of them is given. */
export interface InvalidValuesRule {
  readonly kind: "invalidValues";
  readonly validValues?: readonly Scalar[];
  readonly pattern?: string;
  readonly threshold: Threshold;
}

export const invalidValuesRule: RowRuleType<InvalidValuesRule> = rowRule<InvalidValuesRule>({
  kind: "invalidValues",
  parsers: {
    keywords: enumDrafts,
    metric: {
      aliases: ["validValues", "invalidCount", "invalidPercent"],
      arguments: ["validValues", "pattern"],
      parse: parseMetric,
    },
  },
  failsOnNull: false,
  predicate: ({ validValues, pattern }, source, field, value) =>
    anyOf([
      ...(validValues ? [not(isListed(source, field, value, validValues))] : []),
      ...(pattern === undefined ? [] : [isUnmatched(source, field, value, pattern)]),
    ]),
  test({ validValues, pattern }, domain) {
    const isValid = validValues && domain.isListed(validValues);
    const unlisted = isValid ? [(value: unknown) => !isValid(value)] : [];
    if (pattern === undefined) return either(unlisted);
    const unmatched = domain.onText?.(unmatchedTest(pattern));
    return unmatched && either([...unlisted, unmatched]);
  },
  jsonSchema: ({ validValues, pattern }, writer) => [
    ...(validValues ? [{ enum: writer.values(validValues) }] : []),
    ...(pattern === undefined ? [] : [writer.pattern(pattern)]),
  ],
  describeFault({ validValues, pattern }, { is, does }) {
    const unlisted = validValues && `${is} not one of ${describeValues(validValues)}`;
    const unmatched = pattern !== undefined && `${does} not match ${truncate(pattern, 80)}`;
    return [unlisted, unmatched].filter(Boolean).join(", or ");
  },
  requirements({ validValues, pattern }, context) {
    const members = validValues && canonicalValues(validValues, context);
    return [
      ...(members ? [{ subject: "values", description: `one of ${quoteValues(members)}`, members }] : []),
      ...(pattern === undefined ? [] : [matching(pattern)]),
    ];
  },
  requiredType: ({ pattern }) => (pattern === undefined ? undefined : TEXT_TYPES),
});

function enumDrafts(location: PropertyLocation): Draft[] {
  return keywordDrafts(location, "invalidValues", ["enum"], () => ({
    kind: "invalidValues",
    validValues: optional(location.clauses, "enum", asAllowedValues),
    threshold: NO_ROWS,
  }));
}

function parseMetric(input: MetricInput): ParsedMetric {
  requireProperty(input, "invalidValues");
  // Without arguments, the property's own keywords say what is valid.
  const hasArguments = field(input.args, "validValues") ?? field(input.args, "pattern");
  const keywords = hasArguments ? undefined : input.property && leafOf(input.property).clauses;
  const validValues = optional(keywords ?? input.args, keywords ? "enum" : "validValues", asAllowedValues);
  const pattern = optional(keywords ?? input.args, "pattern", asPattern);
  if (!validValues && pattern === undefined) {
    throw new ClauseError(
      input.rule,
      'This rule doesn\'t say what is valid. Add "validValues" or "pattern" to its arguments, or an "enum" to the property.',
    );
  }
  return {
    qualifiers: [keywords ? "declared" : digest(spellingOf(validValues ?? []) + (pattern ?? ""))],
    toRule: () => ({ kind: "invalidValues", validValues, pattern, threshold: badRowsThreshold(input.rule) }),
  };
}
