import { leafOf } from "../../../contract/property-path.ts";
import { field, optional, textAt, lenientTextAt } from "../../../contract/value.ts";
import { truncate } from "../../../lib/text/format.ts";
import { didYouMean } from "../../../lib/text/suggest.ts";
import type { Expression } from "../../../warehouses/dialect.ts";
import { type Draft, draft, keywordDrafts, type PropertyLocation, skipped } from "../../derive/draft.ts";
import { NO_ROWS } from "../../derive/threshold.ts";
import { asPattern } from "../../derive/values.ts";
import type { Threshold } from "../../evaluate/threshold.ts";
import type { Field } from "../../plan/field.ts";
import { breaksAsText } from "../../plan/predicates/text.ts";
import type { Source } from "../../plan/source.ts";
import { not } from "../../plan/sql.ts";
import type { Test } from "../domain.ts";
import { INTEGER_FORMAT } from "../range/parse.ts";
import type { Requirement } from "../requirement.ts";
import { rowRule, type RowRuleType } from "../row-rule.ts";
import { TEXT_TYPES } from "../rule-type.ts";
import { FORMAT_PATTERNS } from "./formats.ts";
import { matcherOf } from "./matcher.ts";

export interface PatternRule {
  readonly kind: "pattern";
  /** ECMA-262. */
  readonly pattern: string;
  /** The string format that the pattern stands for, such as `email`. */
  readonly format?: string;
  readonly threshold: Threshold;
}

export const patternRule: RowRuleType<PatternRule> = rowRule<PatternRule>({
  kind: "pattern",
  parsers: { keywords: (location) => [...patternDrafts(location), ...formatDrafts(location)] },
  failsOnNull: false,
  predicate: ({ pattern }, source, field, value) => isUnmatched(source, field, value, pattern),
  test: ({ pattern }, domain) => domain.onText?.(unmatchedTest(pattern)),
  jsonSchema: ({ pattern }, writer) => [writer.pattern(pattern)],
  describeFault: ({ pattern, format }, { is, does }) =>
    format ? `${is} not a valid ${format}` : `${does} not match ${truncate(pattern, 80)}`,
  requirements: ({ pattern, format }) => [matching(pattern, format)],
  requiredType: () => TEXT_TYPES,
});

function patternDrafts(location: PropertyLocation): Draft[] {
  return keywordDrafts(location, "pattern", ["pattern"], () => {
    const pattern = optional(location.clauses, "pattern", asPattern);
    return pattern ? { kind: "pattern", pattern, threshold: NO_ROWS } : undefined;
  });
}

/** An integer's format is part of its range. */
function formatDrafts(location: PropertyLocation): Draft[] {
  const written = field(location.clauses, "format");
  if (!written || INTEGER_FORMAT.test(lenientTextAt(location.clauses, "format")?.toLowerCase() ?? ""))
    return [];
  return draft(location, { metric: "pattern", qualifiers: ["format"], line: written.line }, () => {
    const name = textAt(location.clauses, "format")?.trim() ?? "";
    const format = name.toLowerCase();
    const pattern = FORMAT_PATTERNS.get(format);
    if (pattern) return { kind: "pattern", pattern, format, threshold: NO_ROWS };
    const isText = (leafOf(location.property).logicalType ?? "string") === "string";
    const advice = isText ? didYouMean(format, FORMAT_PATTERNS.keys()) || ' Add a "pattern" for it.' : "";
    return skipped(`The format "${name}" is not checked.${advice}`);
  });
}

export function isUnmatched(source: Source, field: Field, value: Expression, pattern: string): string {
  return breaksAsText(source, field, value, (text) => not(source.dialect.matches(text, pattern, value.type)));
}

export function isMatched(source: Source, field: Field, value: Expression, pattern: string): string {
  return breaksAsText(source, field, value, (text) => source.dialect.matches(text, pattern, value.type));
}

export function unmatchedTest(pattern: string): Test<string> {
  const matches = matcherOf(pattern);
  return (text) => !matches(text);
}

export function matching(pattern: string, format?: string): Requirement {
  return {
    subject: "pattern",
    description: format ? `in the format ${format}` : `matching ${pattern}`,
    spelling: pattern,
    unordered: "The pattern",
  };
}
