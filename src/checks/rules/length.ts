import { asCount } from "../../contract/decimal.ts";
import { ClauseError } from "../../contract/problems.ts";
import { field, optional } from "../../contract/value.ts";
import { countOf } from "../../lib/text/format.ts";
import type { Expression } from "../../warehouses/dialect.ts";
import { type Draft, keywordDrafts, type PropertyLocation } from "../derive/draft.ts";
import { NO_ROWS } from "../derive/threshold.ts";
import type { Threshold } from "../evaluate/threshold.ts";
import { type Field, textTypeOf, unsuitable } from "../plan/field.ts";
import { breaksAsJson } from "../plan/predicates/json-kind.ts";
import { breaksAsText } from "../plan/predicates/text.ts";
import type { Source } from "../plan/source.ts";
import { anyOf } from "../plan/sql.ts";
import type { Test } from "./domain.ts";
import { rowRule, type RowRuleType } from "./row-rule.ts";
import { TEXT_TYPES } from "./rule-type.ts";

export interface LengthRule {
  readonly kind: "length";
  readonly of: "characters" | "items";
  readonly min?: number;
  readonly max?: number;
  readonly threshold: Threshold;
}

export const lengthRule: RowRuleType<LengthRule> = rowRule<LengthRule>({
  kind: "length",
  parsers: { keywords: lengthDrafts },
  failsOnNull: false,
  predicate: (rule, source, field, value) => hasWrongLength(source, field, value, rule),
  test(rule, domain) {
    const { of, min = 0, max = Infinity } = rule;
    if (of === "items") return domain.onItems?.((count) => count < min || count > max);
    return domain.onText?.(wrongLengthTest(rule));
  },
  jsonSchema: ({ of, min, max }, writer) => [
    of === "items" ? { minItems: min, maxItems: max } : writer.forStrings({ minLength: min, maxLength: max }),
  ],
  describeFault({ of, min, max }, { has }) {
    if (min === max) return `${has} other than ${min} ${of}`;
    const sides = [min !== undefined && `fewer than ${min}`, max !== undefined && `more than ${max}`];
    return `${has} ${sides.filter(Boolean).join(" or ")} ${of}`;
  },
  requirements({ of, min = 0, max }) {
    const count = (limit: number): string => countOf(limit, of.slice(0, -1));
    return [
      ...(min > 0
        ? [{ subject: `fewest ${of}`, description: `at least ${count(min)}`, rank: [`${min}`] }]
        : []),
      ...(max === undefined
        ? []
        : [{ subject: `most ${of}`, description: `at most ${count(max)}`, rank: [`${-max}`] }]),
    ];
  },
  requiredType: ({ of }) => (of === "items" ? { types: ["array"], description: "an array" } : TEXT_TYPES),
});

const KEYWORDS = [
  ["characters", "minLength", "maxLength"],
  ["items", "minItems", "maxItems"],
] as const;

function lengthDrafts(location: PropertyLocation): Draft[] {
  const { clauses } = location;
  return KEYWORDS.flatMap(([of, minKey, maxKey]) =>
    keywordDrafts(location, "length", [minKey, maxKey], () => {
      const [min, max] = [optional(clauses, minKey, asCount), optional(clauses, maxKey, asCount)];
      if ((min ?? 0) > (max ?? Infinity)) {
        throw new ClauseError(
          field(clauses, minKey) ?? clauses,
          `${minKey} is above ${maxKey}. Correct one of them.`,
        );
      }
      return { kind: "length", of, min, max, threshold: NO_ROWS };
    }),
  );
}

function hasWrongLength(
  source: Source,
  field: Field,
  value: Expression,
  { of, min, max }: LengthRule,
): string {
  const isOutside = (measured: Expression): string => {
    const length = source.dialect.length(measured);
    if (min === max) return `${length} <> ${min}`;
    // Text of no more bytes than the limit has no more characters either, and that is known without reading it.
    const bytes = of === "characters" ? source.dialect.byteLength?.(measured.sql) : undefined;
    const isLong = `${bytes ? `${bytes} > ${max} AND ` : ""}${length} > ${max}`;
    return anyOf([...(min ? [`${length} < ${min}`] : []), ...(max === undefined ? [] : [isLong])]);
  };
  if (of === "characters")
    return breaksAsText(source, field, value, (sql) => isOutside({ sql, type: textTypeOf(value) }));
  if (value.type.kind === "json") return breaksAsJson(source, field, value, "array", isOutside(value));
  if (value.type.kind !== "array") throw unsuitable(source, field, "an array");
  return isOutside(value);
}

const SURROGATE_PAIR = /[\uD800-\uDBFF][\uDC00-\uDFFF]/;

/** A character takes one or two units of a string, so most texts need no counting. */
export function wrongLengthTest({ min = 0, max = Infinity }: Pick<LengthRule, "min" | "max">): Test<string> {
  return (text) => {
    if (text.length <= max && text.length >= 2 * min) return false;
    const { length } = SURROGATE_PAIR.test(text) ? Array.from(text) : text;
    return length < min || length > max;
  };
}
