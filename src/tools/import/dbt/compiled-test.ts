import { PlanError } from "../../../checks/plan/plan-error.ts";
import { piecesOf } from "../../../checks/plan/user-sql.ts";
import { escapeRegExp } from "../../../lib/text/escape-regexp.ts";
import type { Syntax } from "../../../warehouses/dialect.ts";
import type { DbtNode } from "./manifest.ts";
import type { Project } from "./project.ts";
import { countsRows } from "./thresholds.ts";

/** What a SQL rule would replace with a name. */
export const PLACEHOLDER = /\{(object|table|model|property|column|field|schema)\}/;

/** Jinja whose value is that of the moment at which dbt compiles. */
const COMPILE_TIME =
  /\b(run_started_at|invocation_id|datetime\.(?:now|utcnow|today)|date\.today|run_query)\b/;
/** dbt's own way to put a query's result into SQL, which its other macros use only to build tables. */
const FETCHED = /\b(get_column_values|get_single_value|get_query_results_as_dict)\b/;

export function compiledSqlOf(test: DbtNode): string | undefined {
  return (test.compiled_code ?? test.compiled_sql)?.trim() || undefined;
}

/** Why a test's compiled SQL would not go on testing what dbt tests, if so. */
export function whyUnusable(project: Project, test: DbtNode, sql: string): string | undefined {
  const jinja = [
    test.raw_code,
    test.config?.where,
    JSON.stringify(test.test_metadata?.kwargs),
    ...project.macroTextsOf(test),
  ].join("\n");
  const fixed = COMPILE_TIME.exec(jinja) ?? FETCHED.exec(jinja);
  if (fixed) return `it uses ${fixed[0]}, so its SQL holds only for the moment at which it was compiled`;
  const placeholder = PLACEHOLDER.exec(sql);
  if (placeholder) return `a SQL rule would take the ${placeholder[0]} in it for a placeholder`;
  // Tests of a table's columns compile to a constant, which would pass for ever.
  const readsTable = project.parentsOf(test).some((parent) => sql.includes(project.relationNameOf(parent)));
  return readsTable ? undefined : "its compiled SQL reads none of the tables that it refers to";
}

/** Jinja leaves a blank line for each of its tags. White space within quotes is data, and stays. */
function withoutBlankLines(sql: string, syntax: Syntax): string {
  const tidy = (code: string): string =>
    code.replace(/\s+/g, (space) => space.slice(Math.max(space.lastIndexOf("\n"), 0)).replaceAll("\t", "  "));
  try {
    return piecesOf(sql, syntax, "The test")
      .map(({ kind, text }) => (kind === "quoted" ? text : tidy(kind === "comment" ? text.trimEnd() : text)))
      .join("");
  } catch (error) {
    // The rule's own check says what is wrong with it.
    if (error instanceof PlanError) return sql;
    throw error;
  }
}

/** The query with which dbt measures a test, for the contract of `node`. */
export function compiledQueryOf(project: Project, node: DbtNode, test: DbtNode, sql: string): string {
  const names = new Map(
    project
      .parentsOf(test)
      .map((parent) => [project.relationNameOf(parent), project.sqlNameOf(parent, node)]),
  );
  const alternatives = [...names.keys()].map(escapeRegExp).join("|");
  const failures = (project.engine ? withoutBlankLines(sql, project.engine.dialect.syntax) : sql)
    .replace(new RegExp(`(?<![\\w.$'])(?:${alternatives})(?![\\w$])`, "g"), (name) => names.get(name) ?? name)
    .replace(/[\s;]+$/, "");
  const { fail_calc: calculation, limit } = test.config ?? {};
  const measure = countsRows(test) ? "COUNT(*)" : `COALESCE(${calculation?.trim()}, 0)`;
  return `SELECT ${measure} FROM (\n${failures}\n${limit === undefined ? "" : `LIMIT ${limit}\n`}) AS failures`;
}
