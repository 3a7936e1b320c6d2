import { type DbtTest, keyOf } from "./test-rules.ts";

/** A value as Jinja prints it. */
export function sqlOf(value: unknown): string | undefined {
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "number") return String(value);
  // What follows must not become a part of a comment.
  return typeof value === "string" ? value.trim() + (value.includes("--") ? "\n" : "") : undefined;
}

export function sqlList(values: unknown, isQuoted: boolean = false): string | undefined {
  if (!Array.isArray(values) || values.length === 0) return undefined;
  const textOf = (value: unknown): string => (typeof value === "string" ? value : (sqlOf(value) ?? "None"));
  return values.map((value) => (isQuoted ? `'${textOf(value)}'` : textOf(value))).join(", ");
}

/** `value` within the test's `min_value` and `max_value`. */
export function withinLimits(
  value: string,
  { min_value: low, max_value: high, strictly }: DbtTest["args"],
): string {
  const equal = strictly === true ? "" : "=";
  const limits = [
    [`>${equal}`, sqlOf(low)],
    [`<${equal}`, sqlOf(high)],
  ] as const;
  return limits.flatMap(([operator, limit]) => (limit ? `${value} ${operator} ${limit}` : [])).join(" AND ");
}

function outOfRange(column: string, { min_value: low, max_value: high, inclusive }: DbtTest["args"]): string {
  const equal = inclusive === false ? "=" : "";
  const faults = [
    [`<${equal}`, sqlOf(low)],
    [`>${equal}`, sqlOf(high)],
  ] as const;
  return faults.flatMap(([operator, limit]) => (limit ? `${column} ${operator} ${limit}` : [])).join(" OR ");
}

function repeatedKeys(key: string, rows: string, condition?: string): string {
  return `(SELECT ${key} FROM ${rows}${condition ? ` WHERE ${condition}` : ""} GROUP BY ${key} HAVING COUNT(*) > 1) AS failures`;
}

function nullParts(test: DbtTest, joint: "AND" | "OR"): string {
  return `(${keyOf(test)
    ?.map((part) => `${sqlOf(part)} IS NULL`)
    .join(` ${joint} `)})`;
}

/** dbt_expectations' tests of uniqueness, in whose SQL `row_condition` stands without brackets. */
export function isExpectedKey({ name }: DbtTest): boolean {
  return /^expect_\w+_to_be_unique$/.test(name);
}

/** The rows whose key is compared. dbt_expectations leaves out those with NULLs, by default only if all parts are. */
function comparedRows(test: DbtTest): string | undefined {
  if (!isExpectedKey(test)) return undefined;
  const isComplete = `NOT ${nullParts(test, test.args.ignore_row_if === "any_value_is_missing" ? "OR" : "AND")}`;
  return [sqlOf(test.args.row_condition), isComplete].filter(Boolean).join(" AND ");
}

function orphans(column: string, { args, targetSql }: DbtTest, rows: string): string | undefined {
  const field = sqlOf(args.field);
  if (!targetSql || !field) return undefined;
  const [from, to] = [sqlOf(args.from_condition), sqlOf(args.to_condition)];
  // As in dbt_utils, the conditions have no brackets.
  const child = `SELECT ${column} AS own FROM ${rows} WHERE ${column} IS NOT NULL${from ? ` AND ${from}` : ""}`;
  const parent = `SELECT ${field} AS theirs FROM ${targetSql}${to ? ` WHERE ${field} IS NOT NULL AND ${to}` : ""}`;
  return `(${child}) AS child LEFT JOIN (${parent}) AS parent ON own = theirs WHERE theirs IS NULL`;
}

function proportionsOutside(column: string, { args }: DbtTest, rows: string): string {
  const groups = sqlList(args.group_by_columns);
  const counts = `SELECT COUNT(${column}) AS present, COUNT(*) AS total FROM ${rows}${groups ? ` GROUP BY ${groups}` : ""}`;
  return `(${counts}) AS counts WHERE present < total * ${sqlOf(args.at_least) ?? 0} OR present > total * ${sqlOf(args.at_most) ?? 1}`;
}

/** All that follows FROM in a query for what the test counts. */
function failuresOf(test: DbtTest, rows: string): string | undefined {
  const { name, args } = test;
  const column = sqlOf(args.column_name);
  const key = sqlList(keyOf(test));
  if (key) return repeatedKeys(key, rows, comparedRows(test));
  if (name === "expect_table_row_count_to_be_between") {
    const limits = withinLimits("total", args);
    return limits && `(SELECT COUNT(*) AS total FROM ${rows}) AS counts WHERE NOT (${limits})`;
  }
  if (column === undefined) return undefined;
  const values = sqlList(args.values, args.quote !== false);
  switch (name) {
    case "not_null":
      return `${rows} WHERE ${column} IS NULL`;
    case "unique":
      return `(SELECT ${column} FROM ${rows} WHERE ${column} IS NOT NULL GROUP BY 1 HAVING COUNT(*) > 1) AS failures`;
    case "accepted_values":
    case "not_accepted_values": {
      const operator = name === "accepted_values" ? "NOT IN" : "IN";
      return (
        values &&
        `(SELECT DISTINCT ${column} FROM ${rows} WHERE ${column} ${operator} (${values})) AS failures`
      );
    }
    case "accepted_range":
      return `${rows} WHERE ${outOfRange(column, args) || "1 = 0"}`;
    case "not_null_proportion":
      return proportionsOutside(column, test, rows);
    case "relationships":
    case "relationships_where":
      return orphans(column, test, rows);
    default:
      return undefined;
  }
}

/** A query that counts what dbt counts. A test's arguments are SQL to dbt, and stay so. */
export function queryOf(test: DbtTest, where: string | undefined): string | undefined {
  const failures = failuresOf(test, where ? `(SELECT * FROM {object} WHERE ${where}) AS tested` : "{object}");
  return failures && `SELECT COUNT(*) FROM ${failures}`;
}

/** A contract's unique key ignores a key with a NULL part, and dbt counts its repeats too. This query counts just those. */
export function nullKeysQueryOf(test: DbtTest): string | undefined {
  const key = sqlList(keyOf(test));
  const ignoresNulls = test.args.ignore_row_if === "any_value_is_missing" || keyOf(test)?.length === 1;
  if (!key || (isExpectedKey(test) && ignoresNulls)) return undefined;
  const condition = [nullParts(test, "OR"), comparedRows(test)].filter(Boolean).join(" AND ");
  return `SELECT COUNT(*) FROM ${repeatedKeys(key, "{object}", condition)}`;
}
