import type { Scalar } from "../../contract/model.ts";
import { optional } from "../../contract/value.ts";
import { truncate } from "../../lib/text/format.ts";
import type { Expression } from "../../warehouses/dialect.ts";
import { digest } from "../derive/draft.ts";
import { requireProperty } from "../derive/parser.ts";
import { badRowsThreshold } from "../derive/threshold.ts";
import { asScalars, spellingOf } from "../derive/values.ts";
import type { Threshold } from "../evaluate/threshold.ts";
import type { Field } from "../plan/field.ts";
import { isListed } from "../plan/predicates/listed.ts";
import type { Source } from "../plan/source.ts";
import { anyOf } from "../plan/sql.ts";
import { describeValues } from "./bad-rows.ts";
import { type Domain, either, type Test } from "./domain.ts";
import { matcherOf } from "./pattern/matcher.ts";
import { isMatched } from "./pattern/rule.ts";
import { canonicalValues, quoteValues, type Requirement } from "./requirement.ts";
import { rowRule, type RowRuleType } from "./row-rule.ts";

/** The listed values, and any text that matches the pattern. */
export interface ValueSet {
  readonly values: readonly Scalar[];
  readonly pattern?: string;
}

/** Its set counts as missing beside NULL. */
export interface MissingValuesRule extends ValueSet {
  readonly kind: "missingValues";
  readonly threshold: Threshold;
}

export const missingValuesRule: RowRuleType<MissingValuesRule> = rowRule<MissingValuesRule>({
  kind: "missingValues",
  parsers: {
    metric: {
      aliases: ["missingCount", "missingPercent"],
      arguments: ["missingValues"],
      parse(input) {
        requireProperty(input, "missingValues");
        const values = optional(input.args, "missingValues", asScalars) ?? [];
        return {
          qualifiers: values.length > 0 ? [digest(spellingOf(values))] : [],
          toRule: () => ({ kind: "missingValues", values, threshold: badRowsThreshold(input.rule) }),
        };
      },
    },
  },
  failsOnNull: true,
  predicate: isAmongSql,
  test: isAmongTest,
  jsonSchema({ values, pattern }, writer) {
    if (pattern !== undefined) return undefined;
    const listed = writer.values(values);
    return listed.length > 0 ? [{ not: { enum: listed } }] : [];
  },
  describeFault(rule, { is }) {
    return [`${is} NULL`, ...describeAmong(rule)].join(" or ");
  },
  requirements: ({ values, pattern }, context) => [
    notMissing(canonicalValues(values, context)),
    ...(pattern === undefined ? [] : [notMatching(pattern)]),
  ],
});

/** SQL for whether a value that is not NULL is one of these. Nothing where none can be. */
export function isAmongSql(
  { values, pattern }: ValueSet,
  source: Source,
  field: Field,
  value: Expression,
): string | undefined {
  const conditions = [
    ...(values.some(({ kind }) => kind !== "null") ? [isListed(source, field, value, values)] : []),
    ...(pattern === undefined ? [] : [isMatched(source, field, value, pattern)]),
  ];
  return conditions.length > 1 ? anyOf(conditions) : conditions[0];
}

export function isAmongTest(
  { values, pattern }: ValueSet,
  domain: Domain<unknown>,
): Test<unknown> | undefined {
  if (pattern === undefined) return domain.isListed(values);
  const matches = domain.onText?.(matcherOf(pattern));
  return matches && either([domain.isListed(values), matches]);
}

/** Each completes "is". */
export function describeAmong({ values, pattern }: ValueSet): string[] {
  const listed = values.filter(({ kind }) => kind !== "null");
  return [
    ...(listed.length === 0 ? [] : [`one of ${describeValues(listed)}`]),
    ...(pattern === undefined ? [] : [`text that matches ${truncate(pattern, 80)}`]),
  ];
}

export function notMatching(pattern: string): Requirement {
  return {
    subject: "refused pattern",
    description: `not matching ${pattern}`,
    spelling: pattern,
    unordered: "The pattern",
  };
}

export function notMissing(refused: readonly string[]): Requirement {
  const description = refused.length === 0 ? "required" : `neither NULL nor among ${quoteValues(refused)}`;
  return { subject: "missing", description, refused };
}
