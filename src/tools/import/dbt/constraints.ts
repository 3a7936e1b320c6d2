import { digest } from "../../../checks/derive/draft.ts";
import type { Key, Note, TableDraft } from "../draft.ts";
import { columnNamed } from "./columns.ts";
import { type DbtNode, JINJA } from "./manifest.ts";
import { type Project, reachableTarget, unquoted } from "./project.ts";
import { expressionRule } from "./test-expressions.ts";

export type DbtConstraint = NonNullable<DbtNode["constraints"]>[number];

interface Reference {
  readonly parent?: DbtNode;
  readonly sql: string;
  readonly columns: Key;
}

/** The referred table's name in SQL, and its columns. Before dbt 1.9 both were in the `expression`, as `schema.table (id)`. */
function referenceOf(
  project: Project,
  node: DbtNode,
  { to, to_columns: columns = [], expression }: DbtConstraint,
): Reference | undefined {
  const [, written, list] = to ? [] : (/^\s*([^\s(){}]+)\s*\(([^()]+)\)\s*$/.exec(expression ?? "") ?? []);
  if (written && list) return { sql: written, columns: list.split(",").map((name) => name.trim()) };
  // Compiling replaces ref() with the table's name.
  const parent = project.referredBy(to) ?? project.tables.find((one) => to && one.relation_name === to);
  return parent && { parent, sql: project.sqlNameOf(parent, node), columns };
}

/** A relationship where the contract can point at the table, and else a query for the rows with no match. */
function addForeignKey(
  node: DbtNode,
  table: TableDraft,
  key: Key,
  written: Key,
  { parent, sql, columns }: Reference,
): void {
  const target = parent && reachableTarget(node, parent, columns.map(unquoted));
  if (target) return void table.foreignKeys.push({ columns: key, target });
  const present = written.map((name) => `child.${name} IS NOT NULL`).join(" AND ");
  const match = written.map((name, at) => `parent.${columns[at]} = child.${name}`).join(" AND ");
  table.quality.push({
    id: `foreign_key_${digest([...key, parent?.name ?? sql, ...columns].join())}`,
    type: "sql",
    query: `SELECT COUNT(*) FROM {object} AS child WHERE ${present} AND NOT EXISTS (SELECT 1 FROM ${sql} AS parent WHERE ${match})`,
    mustBe: 0,
  });
}

/** Adds a constraint, or says why it is left out. */
function add(
  project: Project,
  node: DbtNode,
  table: TableDraft,
  constraint: DbtConstraint,
): string | undefined {
  const { type, expression, columns: written = [] } = constraint;
  if (type === "check" && expression) {
    if (JINJA.test(expression)) return "has Jinja in it";
    table.quality.push({ id: `check_${digest(expression)}`, ...expressionRule(expression) });
    return undefined;
  }
  if (!["not_null", "primary_key", "unique", "foreign_key"].includes(type))
    return "a contract has no form for";
  if (written.length === 0) return "is on no column of the table itself";
  const columns = written.map((name) => columnNamed(table.columns, unquoted(name)));
  const key = columns.map(({ name }) => name);
  if (type === "not_null") for (const column of columns) column.isRequired = true;
  else if (type === "primary_key") table.primaryKey = [...(table.primaryKey ?? []), ...key];
  else if (type === "unique") table.uniqueKeys.push(key);
  else {
    const reference = referenceOf(project, node, constraint);
    if (!reference) return "refers to no table of the manifest";
    if (reference.columns.length !== key.length) return "lacks a to_columns entry for each of its columns";
    addForeignKey(node, table, key, written, reference);
  }
  return undefined;
}

export function addConstraints(
  project: Project,
  node: DbtNode,
  table: TableDraft,
  constraints: readonly DbtConstraint[],
  note: Note,
): void {
  for (const constraint of constraints) {
    const { type, expression, to } = constraint;
    const reason = add(project, node, table, constraint);
    const isExpressionRead = type === "check" || (type === "foreign_key" && !to);
    if (reason) note(`${table.name}: left out a ${type} constraint that ${reason}.`);
    else if (expression && !isExpressionRead)
      note(`${table.name}: kept a ${type} constraint without its expression.`);
  }
}
