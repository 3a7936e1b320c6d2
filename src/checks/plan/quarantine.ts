import { TEXT } from "../../warehouses/column-type.ts";
import { UnsupportedError } from "../../warehouses/errors.ts";
import type { Check } from "../check.ts";
import type { DuplicateValuesRule } from "../rules/duplicate-values.ts";
import { failsExpression } from "../rules/expression.ts";
import { isOrphan } from "../rules/foreign-key/plan.ts";
import { allowsNoBadRows, isRowRule, ruleTypeOf, scopeOf } from "../rules/registry.ts";
import { failsRule } from "../rules/row-rule.ts";
import { isMistypedJson } from "../rules/type.ts";
import { fieldAt, valueOf } from "./field.ts";
import { asGroupKey, isWhole } from "./keys.ts";
import { PlanError } from "./plan-error.ts";
import type { SourceFinder } from "./plan.ts";
import { aliasOf, inFilter, type Source } from "./source.ts";
import { allOf } from "./sql.ts";

const REASON = "contractd_reason";

/** SQL for whether a row fails the check by itself. Nothing for a check that isn't about single rows. */
function isBadRow({ property, rule }: Check, source: Source, find: SourceFinder): string | undefined {
  if (rule.kind === "foreignKey") {
    const target = find(rule.target.object);
    if ("missing" in target) throw new PlanError("error", target.missing);
    return isOrphan(source, target, rule);
  }
  if (rule.kind === "expression") return failsExpression(source, rule);
  if (!property) return undefined;
  const field = fieldAt(source, property);
  if (isRowRule(rule)) return failsRule(ruleTypeOf(rule), rule, source, field);
  const isInJson = field.parent?.type.kind === "json";
  return rule.kind === "type" && isInJson ? isMistypedJson(source, field, rule) : undefined;
}

/** Whether a row that is good so far repeats the key of another such. A table has no order, so any one of them stays. */
function isRepeat(rule: DuplicateValuesRule, source: Source): string {
  const fields = rule.key.map((path) => fieldAt(source, path));
  const key = fields.map((field) => asGroupKey(source, valueOf(source, field))).join(", ");
  const competes = allOf([`${REASON} IS NULL`, ...inFilter(source), ...isWhole(source, fields)]);
  return `${competes} AND ROW_NUMBER() OVER (PARTITION BY CASE WHEN ${competes} THEN 1 ELSE 0 END, ${key} ORDER BY ${key}) > 1`;
}

interface Cases {
  /** Each a WHEN of a CASE that gives the check's id. */
  readonly rows: string[];
  readonly keys: string[];
  readonly notes: string[];
}

function casesOf(checks: readonly Check[], source: Source, find: SourceFinder): Cases {
  const cases: Cases = { rows: [], keys: [], notes: [] };
  for (const check of checks.filter(
    ({ object, severity, sweep }) => object === source.object.name && severity === "error" && !sweep,
  )) {
    const { id, rule } = check;
    const when = (condition: string): string => `WHEN ${condition} THEN ${source.dialect.literal(id, TEXT)}`;
    try {
      const forbidsAll = allowsNoBadRows(check) && check.filter === undefined;
      const isBad = forbidsAll ? isBadRow(check, source, find) : undefined;
      if (isBad) cases.rows.push(when(allOf([...inFilter(source), isBad])));
      else if (forbidsAll && rule.kind === "duplicateValues") cases.keys.push(when(isRepeat(rule, source)));
      else if (scopeOf(rule) !== "schema") cases.notes.push(`${id} is not checked row by row`);
    } catch (error) {
      if (!(error instanceof PlanError || error instanceof UnsupportedError)) throw error;
      cases.notes.push(`${id} is left out: ${error.message}`);
    }
  }
  return cases;
}

/**
 * Statements that copy a table's rows into TABLE_good and TABLE_bad. Rows are checked once, into a third table,
 * so that the two always add up to the whole.
 */
export function splitStatements(checks: readonly Check[], source: Source, find: SourceFinder): string {
  const { table, dialect } = source;
  const alias = aliasOf(source);
  const { rows, keys, notes } = casesOf(checks, source, find);
  const columns = table.columns
    .filter(({ truncatedTo }) => !truncatedTo)
    .map(({ name }) => `${alias}.${dialect.identifier(name)}`)
    .join(", ");
  const noReason = `NULLIF(${dialect.literal("none", TEXT)}, ${dialect.literal("none", TEXT)})`;
  const checked = keys.reduce(
    (inner, when) =>
      `SELECT ${columns}, CASE ${when} ELSE ${REASON} END AS ${REASON}\nFROM (${inner}) AS ${alias}`,
    `SELECT ${columns},\n  ${rows.length > 0 ? `CASE\n    ${rows.join("\n    ")}\n  END` : noReason} AS ${REASON}\nFROM ${table.sql} AS ${alias}`,
  );
  const own = dialect.identifier(table.name);
  const qualifier = table.sql.endsWith(own)
    ? table.sql.slice(0, -own.length)
    : `${dialect.identifier(table.schema)}.`;
  // In capitals where the engine folds names to them, so that the new tables can be named without quotes.
  const named = (suffix: string): string =>
    qualifier + dialect.identifier(table.name + (/\p{Ll}/u.test(table.name) ? suffix : suffix.toUpperCase()));
  // The suffixes are released, since scripts and grants may name these tables.
  const statements = [
    ...(table.setupSql ? [table.setupSql.replace(/;\s*$/, "")] : []),
    `CREATE TABLE ${named("_judged")} AS\n${checked}`,
    `CREATE TABLE ${named("_good")} AS\nSELECT ${columns} FROM ${named("_judged")} AS ${alias} WHERE ${REASON} IS NULL`,
    `CREATE TABLE ${named("_bad")} AS\nSELECT * FROM ${named("_judged")} WHERE ${REASON} IS NOT NULL`,
    `DROP TABLE ${named("_judged")}`,
  ];
  const comments = notes.map((note) => `-- ${note.replace(/[\p{Cc}\u2028\u2029]+/gu, " ")}\n`);
  return comments.join("") + statements.map((statement) => `${statement};`).join("\n\n");
}
