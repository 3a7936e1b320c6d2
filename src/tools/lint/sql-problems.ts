import type { Check } from "../../checks/check.ts";
import type { Contract, Place } from "../../contract/model.ts";
import type { Problem } from "../../contract/problems.ts";
import { PlanError } from "../../checks/plan/plan-error.ts";
import { enclosable, readOnlyQuery } from "../../checks/plan/user-sql.ts";
import type { Syntax } from "../../warehouses/dialect.ts";
import { ENGINES } from "../../warehouses/registry.ts";

const SYNTAXES = ENGINES.map(({ dialect }) => dialect.syntax);

/** Lint doesn't know the warehouse, so it reports only SQL that every engine's quoting and comment rules refuse. */
function refusal(line: number, read: (syntax: Syntax) => unknown): Problem[] {
  let message: string | undefined;
  for (const syntax of SYNTAXES) {
    try {
      read(syntax);
      return [];
    } catch (error) {
      if (!(error instanceof PlanError)) throw error;
      message ??= error.message;
    }
  }
  return message === undefined ? [] : [{ level: "error", line, message }];
}

function queryProblems(check: Check): Problem[] {
  const { filter, line } = check;
  return [
    ...(filter === undefined ? [] : predicateProblems(filter, { line }, "The filter")),
    ...ruleProblems(check),
  ];
}

function ruleProblems({ rule, property, line }: Check): Problem[] {
  if (rule.kind === "expression")
    return refusal(line, (syntax) => enclosable(rule.expression, syntax, "The expression"));
  if (rule.kind !== "sql") return [];
  return refusal(line, (syntax) => readOnlyQuery(rule.query, syntax, property !== undefined));
}

/** `what` starts the sentence of an error. */
export function predicateProblems(sql: string, place: Place, what: string): Problem[] {
  return refusal(place.line, (syntax) => enclosable(sql, syntax, what)).map((problem) => ({
    ...problem,
    ...place,
  }));
}

export function isNeverSent(check: Check): boolean {
  return queryProblems(check).length > 0;
}

/** Queries, expressions and filters that would never be sent. */
export function sqlProblems({ objects }: Contract, checks: readonly Check[]): Problem[] {
  return [
    ...checks.flatMap(queryProblems),
    ...objects.flatMap(({ filter, filterLine, name, line }) =>
      filter === undefined
        ? []
        : predicateProblems(filter, { line: filterLine ?? line }, `The filter of ${name}`),
    ),
  ];
}
