import type { Property } from "../../contract/model.ts";
import { OPERATOR_KEYS } from "../../contract/odcs/keys.ts";
import { field, mappingValue, wrongValue } from "../../contract/value.ts";
import { truncate } from "../../lib/text/format.ts";
import { digest } from "../derive/draft.ts";
import type { ImplementationInput } from "../derive/parser.ts";
import { badRowsThreshold } from "../derive/threshold.ts";
import type { Threshold } from "../evaluate/threshold.ts";
import type { RowsCounted } from "../measurement.ts";
import { isDeterministic } from "../plan/deterministic-filter.ts";
import { fieldAt } from "../plan/field.ts";
import { normalizeSql } from "../plan/normalize-sql.ts";
import type { Probe } from "../plan/probe.ts";
import { probeCondition } from "../plan/row-counts.ts";
import type { Source } from "../plan/source.ts";
import { not } from "../plan/sql.ts";
import { enclosable, joinPieces, namesColumn, type Piece } from "../plan/user-sql.ts";
import { type BadRowsRuleType, countingBadRows } from "./bad-rows.ts";

/** A row fails where the expression is false. NULL passes, as it does a CHECK constraint. */
export interface ExpressionRule {
  readonly kind: "expression";
  /** SQL, in the warehouse's own dialect. */
  readonly expression: string;
  readonly threshold: Threshold;
}

export const expressionRule: BadRowsRuleType<ExpressionRule> = countingBadRows<ExpressionRule>({
  kind: "expression",
  scope: "row",
  bySegment: {},
  parsers: {
    implementation: {
      options: [...OPERATOR_KEYS, "unit"],
      severity: "error",
      qualifier: (text) => digest(normalizeSql(text)),
      parse: parseExpression,
    },
  },
  plan: (rule, { source }) => probeExpression(source, rule),
  describeFault: ({ expression }, { does }) => `${does} not satisfy ${truncate(oneLine(expression), 200)}`,
  requirements: ({ expression }) => [
    {
      subject: "expression",
      description: oneLine(expression),
      spelling: normalizeSql(expression),
      unordered: "The expression",
      isOfObject: true,
    },
  ],
});

function oneLine(expression: string): string {
  return expression.replace(/\s+/g, " ");
}

function parseExpression({ value, settings, rule }: ImplementationInput): ExpressionRule {
  if (value.kind !== "text" || normalizeSql(value.text) === "")
    throw wrongValue(value, "expression", "a condition in SQL", ' Write it as "shipped_at >= placed_at".');
  // ODCS lets any rule have a unit, so it may stand outside the implementation too.
  const unit = field(settings, "unit") ?? field(rule, "unit");
  const threshold = badRowsThreshold(mappingValue({ ...settings.fields, unit }, settings.line));
  return { kind: "expression", expression: value.text.trim(), threshold };
}

export function expressionPieces({ dialect }: Source, { expression }: ExpressionRule): Piece[] {
  return enclosable(expression, dialect.syntax, "The expression");
}

/** The object's declared columns that the expression names. */
function propertiesIn(source: Source, rule: ExpressionRule): Property[] {
  const pieces = expressionPieces(source, rule);
  return source.object.properties.filter(({ physicalName }) => namesColumn(pieces, physicalName));
}

/** The expression without its comments, safe to put in brackets. Throws where a column that it names is missing. */
export function expressionSql(source: Source, rule: ExpressionRule): string {
  for (const property of propertiesIn(source, rule)) fieldAt(source, [property]);
  return joinPieces(expressionPieces(source, rule)).trim();
}

/** SQL for whether a row fails the rule. */
export function failsExpression(source: Source, rule: ExpressionRule): string {
  return not(expressionSql(source, rule));
}

function probeExpression(source: Source, rule: ExpressionRule): Probe<RowsCounted> {
  const isBad = failsExpression(source, rule);
  const shown = propertiesIn(source, rule).map((property) => fieldAt(source, [property]));
  const probe = probeCondition(source, rule.threshold, isBad, ...shown);
  if (isDeterministic(source, expressionPieces(source, rule))) return probe;
  return {
    ...probe,
    queries: probe.queries.map((query) =>
      "select" in query && query.select.includes(isBad)
        ? { ...query, isReusable: false, mayBeSlow: true }
        : query,
    ),
    note: "The expression may read the clock or another table, so its result is never cached.",
  };
}
