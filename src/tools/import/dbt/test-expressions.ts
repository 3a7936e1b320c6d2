import type { QualityRule } from "../draft.ts";
import { sqlList, sqlOf, withinLimits } from "./test-queries.ts";
import type { DbtTest } from "./test-rules.ts";

/** The condition that a test requires of each row. As in a contract, a row passes where it is NULL. */
function conditionOf({ name, args }: DbtTest): string | undefined {
  const [column, expression] = [sqlOf(args.column_name), sqlOf(args.expression)];
  const [a, b] = [sqlOf(args.column_A), sqlOf(args.column_B)];
  const set = sqlList(args.value_set, args.quote_values !== false);
  switch (name) {
    case "expression_is_true":
      return expression && (column ? `${column} ${expression}` : expression);
    case "not_empty_string":
      return column && `${args.trim_whitespace === false ? column : `TRIM(${column})`} <> ''`;
    case "expect_column_pair_values_A_to_be_greater_than_B":
      return a && b && `${a} ${args.or_equal === true ? ">=" : ">"} ${b}`;
    case "expect_column_pair_values_to_be_equal":
      return a && b && `${a} = ${b}`;
    case "expect_column_values_to_be_between":
      return column && withinLimits(column, args);
    case "expect_column_value_lengths_to_be_between":
      return column && withinLimits(`LENGTH(${column})`, args);
    case "expect_column_value_lengths_to_equal":
      return column && withinLimits(`LENGTH(${column})`, { min_value: args.value, max_value: args.value });
    case "expect_column_values_to_be_null":
      return column && `${column} IS NULL`;
    case "expect_column_values_to_not_be_null":
      return column && `${column} IS NOT NULL`;
    case "expect_column_values_to_be_in_set":
      // Unlike accepted_values, it counts NULL as a value outside the set.
      return column && set && `${column} IS NOT NULL AND ${column} IN (${set})`;
    case "expect_column_values_to_not_be_in_set":
      return column && set && `${column} NOT IN (${set})`;
    default:
      return undefined;
  }
}

/** Without an operator it allows no bad row. */
export function expressionRule(expression: string, operators: QualityRule = {}): QualityRule {
  return { type: "custom", engine: "contractd", implementation: { expression, ...operators } };
}

/** The expression that is false of just the rows that the test counts. */
export function expressionOf(test: DbtTest, where: string | undefined): string | undefined {
  const condition = conditionOf(test);
  // CASE, since `where` may be what keeps the condition from dividing by zero.
  return condition && where ? `CASE WHEN ${where} THEN ${condition} END` : condition;
}
