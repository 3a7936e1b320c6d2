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
import { type LengthRule, lengthRule } from "./length.ts";
import { describeAmong, isAmongSql, isAmongTest, notMatching, type ValueSet } from "./missing-values.ts";
import { isUnmatched, matching, unmatchedTest } from "./pattern/rule.ts";
import { type Bound, type RangeRule, rangeRule } from "./range/rule.ts";
import { canonicalValues, quoteValues, type Requirement } from "./requirement.ts";
import { rowRule, type RowRuleType } from "./row-rule.ts";
import { TEXT_TYPES } from "./rule-type.ts";

/** A value must meet each of the conditions that are given. */
export interface InvalidValuesRule {
  readonly kind: "invalidValues";
  readonly validValues?: readonly Scalar[];
  readonly pattern?: string;
  /** No value may be among these. */
  readonly refused?: ValueSet;
  readonly bounds?: readonly Bound[];
  /** In characters. */
  readonly length?: Pick<LengthRule, "min" | "max">;
  /** These pass, as NULL does. */
  readonly missing?: ValueSet;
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
  predicate(rule, source, field, value) {
    const { validValues, pattern, refused, missing } = rule;
    const fails = anyOf(
      [
        validValues && not(isListed(source, field, value, validValues)),
        pattern === undefined ? undefined : isUnmatched(source, field, value, pattern),
        refused && isAmongSql(refused, source, field, value),
        ...withLimits(rule, (type, limit) => type.predicate?.(limit, source, field, value)),
      ].filter((condition) => condition !== undefined),
    );
    const isMissing = missing && isAmongSql(missing, source, field, value);
    return isMissing ? `(${not(isMissing)} AND ${fails})` : fails;
  },
  test(rule, domain) {
    const { validValues, pattern, refused, missing } = rule;
    const isValid = validValues && domain.isListed(validValues);
    const tests = [
      ...(isValid ? [(value: unknown) => !isValid(value)] : []),
      ...(pattern === undefined ? [] : [domain.onText?.(unmatchedTest(pattern))]),
      ...(refused ? [isAmongTest(refused, domain)] : []),
      ...withLimits(rule, (type, limit) => type.test(limit, domain)),
    ];
    if (!tests.every((test) => test !== undefined)) return undefined;
    const fails = either(tests);
    if (!missing) return fails;
    const isMissing = isAmongTest(missing, domain);
    return isMissing && ((value) => !isMissing(value) && fails(value));
  },
  jsonSchema(rule, writer) {
    const { validValues, pattern, refused, missing } = rule;
    if (refused ?? missing) return undefined;
    return [
      ...(validValues ? [{ enum: writer.values(validValues) }] : []),
      ...(pattern === undefined ? [] : [writer.pattern(pattern)]),
      ...withLimits(rule, (type, limit) => type.jsonSchema?.(limit, writer) ?? []).flat(),
    ];
  },
  describeFault(rule, verbs) {
    const { validValues, pattern, refused } = rule;
    return [
      validValues && `${verbs.is} not one of ${describeValues(validValues)}`,
      pattern !== undefined && `${verbs.does} not match ${truncate(pattern, 80)}`,
      refused && `${verbs.is} ${describeAmong(refused).join(" or ")}`,
      ...withLimits(rule, (type, limit) => type.describeFault(limit, verbs)),
    ]
      .filter(Boolean)
      .join(", or ");
  },
  requirements(rule, context) {
    const { validValues, pattern, refused, missing } = rule;
    const members = validValues && canonicalValues(validValues, context);
    const all: Requirement[] = [
      ...(members ? [{ subject: "values", description: `one of ${quoteValues(members)}`, members }] : []),
      ...(pattern === undefined ? [] : [matching(pattern)]),
      ...(refused?.values.length ? [notAmong(canonicalValues(refused.values, context))] : []),
      ...(refused?.pattern === undefined ? [] : [notMatching(refused.pattern)]),
      ...withLimits(rule, (type, limit) => type.requirements(limit, context)).flat(),
    ];
    if (!missing) return all;
    return all.map((requirement) => ({
      ...requirement,
      description: `${requirement.description}, unless ${describeAmong(missing).join(" or ")}`,
      exemptions: [
        ...canonicalValues(missing.values, context),
        ...(missing.pattern ? [missing.pattern] : []),
      ],
    }));
  },
  requiredType: (rule) =>
    (rule.pattern ?? rule.refused?.pattern) === undefined
      ? withLimits(rule, (type, limit) => type.requiredType?.(limit))[0]
      : TEXT_TYPES,
});

/** Applies `use` to the bounds and the length, each as a rule of its own kind. */
function withLimits<T>(
  { bounds, length, threshold }: InvalidValuesRule,
  use: <R extends RangeRule | LengthRule>(type: RowRuleType<R>, limit: R) => T,
): T[] {
  return [
    ...(bounds ? [use<RangeRule>(rangeRule, { kind: "range", bounds, threshold })] : []),
    ...(length
      ? [use<LengthRule>(lengthRule, { kind: "length", of: "characters", ...length, threshold })]
      : []),
  ];
}

function notAmong(refused: readonly string[]): Requirement {
  return { subject: "refused values", description: `none of ${quoteValues(refused)}`, refused };
}

export function isOnlyList({ pattern, refused, bounds, length, missing }: InvalidValuesRule): boolean {
  return (pattern ?? refused ?? bounds ?? length ?? missing) === undefined;
}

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
