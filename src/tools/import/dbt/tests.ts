import type { Note, QualityRule, TableDraft } from "../draft.ts";
import { mentionedColumn } from "./columns.ts";
import { compiledQueryOf, compiledSqlOf, PLACEHOLDER, whyUnusable } from "./compiled-test.ts";
import { hasKnownArguments, unknownArguments, unknownConfig } from "./keys.ts";
import { type DbtNode, JINJA } from "./manifest.ts";
import type { Project } from "./project.ts";
import { expressionOf, expressionRule } from "./test-expressions.ts";
import { isExpectedKey, nullKeysQueryOf, queryOf, sqlOf } from "./test-queries.ts";
import { addAsRule, type DbtTest, keyOf } from "./test-rules.ts";
import { countsRows, type FailureLevel, levelsOf } from "./thresholds.ts";

const KNOWN_PACKAGES = ["dbt", "dbt_utils", "dbt_expectations"];

/** One test of one table. */
interface TestContext {
  readonly project: Project;
  readonly node: DbtNode;
  readonly table: TableDraft;
  readonly source: DbtNode;
  /** That of its rule, where the rule is SQL. */
  readonly id: string;
}

/** Why a test has no rule. */
interface Omission {
  readonly reason: string;
  /** Whether it would have one in a manifest that holds its SQL. */
  readonly needsCompiling?: boolean;
}

/** A project may define a test under the name of a well-known one. */
function isKnown({ test_metadata: generic, depends_on: dependsOn }: DbtNode): boolean {
  if (!generic || !hasKnownArguments(generic.name)) return false;
  const macro = dependsOn?.macros?.find((id) => id.endsWith(`.test_${generic.name}`));
  return KNOWN_PACKAGES.includes(macro?.split(".")[1] ?? generic.namespace ?? "dbt");
}

function argumentsOf({ test_metadata: generic }: DbtNode): DbtTest["args"] {
  const isGiven = (value: unknown): boolean =>
    value !== null && !(Array.isArray(value) && value.length === 0);
  return Object.fromEntries(
    Object.entries(generic?.kwargs ?? {}).filter(([key, value]) => key !== "model" && isGiven(value)),
  );
}

/** Why a test's name and arguments don't say what it counts, if they don't. */
function whyOpaque(source: DbtNode, levels: readonly FailureLevel[]): string | undefined {
  const { test_metadata: generic, config } = source;
  if (!generic) return "it is a file of SQL";
  if (!isKnown(source)) return "contractd has no such rule";
  const texts = [
    config?.where,
    ...Object.entries({ ...argumentsOf(source), to: "" }).map(([, value]) => value),
  ];
  const written = texts.flat().map(String).join("\n");
  if (JINJA.test(written) || /^\s*(env_var|ref|var|source|doc)\s*\(.+\)\s*$/m.test(written))
    return "it has Jinja in it";
  if (PLACEHOLDER.test(written)) return "it has a placeholder of SQL rules in it";
  const unknown = unknownArguments(source);
  if (unknown.length > 0) return `contractd doesn't know what ${unknown.join(", ")} would change`;
  if (!countsRows(source)) return "it has a fail_calc of its own";
  // dbt counts no more failures than the limit.
  const limit = config?.limit;
  const isCapped = limit !== undefined && levels.some(({ allowed = Infinity }) => limit <= allowed);
  return isCapped ? "its limit changes when it fails" : undefined;
}

function addCountingRule(
  { table, id }: TestContext,
  rule: QualityRule,
  level: FailureLevel,
  suffix: string,
): void {
  table.quality.push({ id: id + suffix, ...rule, severity: level.isWarning ? "warning" : undefined });
}

/** Adds the contract's own form of a test, and says whether there is one. */
function addOwnForm(context: TestContext, test: DbtTest, level: FailureLevel): boolean {
  const { table, node } = context;
  if (!addAsRule(test, table, node)) return false;
  const isRequired = (part: unknown): boolean => {
    const column = mentionedColumn(table, part);
    return Boolean(column && (column.isRequired || table.primaryKey?.includes(column.name)));
  };
  const query = keyOf(test)?.every(isRequired) ? undefined : nullKeysQueryOf(test);
  if (query) addCountingRule(context, { type: "sql", query, mustBe: 0 }, level, "_with_nulls");
  return true;
}

/** Adds a rule for one level of a known test: an expression rather than a query where it can, since that shares the scan. */
function addKnown(context: TestContext, level: FailureLevel, suffix: string): boolean {
  const { project, node, source } = context;
  const args = argumentsOf(source);
  const target = project.referredBy(args.to, project.parentsOf(source));
  const targetSql = target && project.sqlNameOf(target, node);
  const test = {
    name: source.test_metadata?.name ?? "",
    args,
    target,
    targetSql,
    isWarning: level.isWarning,
  };
  const rowCondition = isExpectedKey(test) ? undefined : args.row_condition;
  const conditions = [source.config?.where, rowCondition, args.condition].flatMap((one) => sqlOf(one) || []);
  const where = conditions.length > 1 ? conditions.map((one) => `(${one})`).join(" AND ") : conditions[0];
  if (!where && !args.row_condition && level.allowed === 0 && addOwnForm(context, test, level)) return true;
  const expression = expressionOf(test, where);
  const query = expression ? undefined : queryOf(test, where);
  if (expression)
    addCountingRule(
      context,
      expressionRule(expression, level.allowed === 0 ? {} : level.operator),
      level,
      suffix,
    );
  else if (query) addCountingRule(context, { type: "sql", query, ...level.operator }, level, suffix);
  return Boolean(expression || query);
}

const WARNING_SUFFIX = "_warning";

function addTest(context: TestContext): Omission | undefined {
  const { project, node, source } = context;
  if (source.config?.enabled === false) return { reason: "it is disabled" };
  const levels = levelsOf(source);
  if (typeof levels === "string") return { reason: levels };
  const suffixAt = (at: number): string => (at === 0 ? "" : WARNING_SUFFIX);
  const opaque = whyOpaque(source, levels);
  if (!opaque && levels.every((level, at) => addKnown(context, level, suffixAt(at)))) return undefined;
  const sql = compiledSqlOf(source);
  if (sql === undefined) {
    const cause = opaque ?? "an argument is missing or refers to no table";
    return {
      reason: `${cause}, and the manifest lacks its compiled SQL. Run dbt compile`,
      needsCompiling: true,
    };
  }
  const reason = whyUnusable(project, source, sql);
  if (reason) return { reason };
  const query = compiledQueryOf(project, node, source, sql);
  for (const [at, level] of levels.entries())
    addCountingRule(context, { type: "sql", query, ...level.operator }, level, suffixAt(at));
  return undefined;
}

/** Adds the rules of a table's tests. Returns the ids of those that are missing only because dbt has not compiled them. */
export function addTests(project: Project, node: DbtNode, table: TableDraft, note: Note): string[] {
  const tests = project.testsOf(node);
  // Whether a key's parts may be NULL must be known before its rule is chosen.
  const isOfKey = (test: DbtNode): number =>
    Number(/combination|compound/.test(test.test_metadata?.name ?? ""));
  const uncompiled: string[] = [];
  for (const source of tests.toSorted((a, b) => isOfKey(a) - isOfKey(b))) {
    const name = source.name.replace(/[^\w-]/g, "_");
    // dbt's names tell tests apart by their arguments, and not by their configuration.
    const isTaken =
      uncompiled.includes(name) || table.quality.some(({ id }) => id === name || id === `${name}_with_nulls`);
    const id = isTaken ? `${name}_${source.unique_id.split(".").at(-1)}` : name;
    const omission = addTest({ project, node, table, source, id });
    const unread = unknownConfig(source).join(", ");
    if (omission) note(`${table.name}: left out the test ${source.name}: ${omission.reason}.`);
    else if (unread) note(`${table.name}: kept the test ${source.name} without its ${unread}.`);
    if (omission?.needsCompiling) uncompiled.push(id, id + WARNING_SUFFIX);
  }
  return uncompiled;
}
