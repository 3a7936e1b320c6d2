import { WarehouseError } from "../errors.ts";

const TOKEN = /(--[^\r\n]*|\/\*.*?\*\/|[ \t\r\n]+)|'[^']*'|"[^"]*"|\w+|./gs;

/** A quote that doesn't end, and what a newer Trino may read as one. No other character is SQL either. */
const UNREADABLE = /^(['"`$]|[^!-~])$/;

const QUERY_STARTS = new Set(["SELECT", "WITH", "VALUES", "TABLE"]);
const READING_TABLE_FUNCTIONS = new Set(["SEQUENCE", "EXCLUDE_COLUMNS", "TABLE_CHANGES"]);

function tokensOf(sql: string): string[] {
  return [...sql.matchAll(TOKEN)].flatMap(([token, blank]) => (blank ? [] : [token]));
}

/** The function that `TABLE(` calls, where `at` follows the bracket. Nothing, where it only names a table. */
function calledAt(tokens: readonly string[], at: number): string | undefined {
  let last = at;
  while (tokens[last + 1] === ".") last += 2;
  return tokens[last + 1] === ")" ? undefined : tokens[last]?.replace(/^"(.*)"$/s, "$1");
}

function problemOf(written: readonly string[]): string | undefined {
  if (written.some((token) => UNREADABLE.test(token)))
    return "has a quote that doesn't end, or a stray character";
  const tokens = written.map((token) => token.toUpperCase());
  if (!QUERY_STARTS.has(tokens.find((token) => token !== "(") ?? "")) return "is not a query";
  const [first, second = "", third = ""] = tokens;
  if (first === "WITH" && ["SESSION", "FUNCTION"].includes(second) && !["AS", "("].includes(third))
    return `starts with WITH ${second}`;
  const called = tokens.flatMap(
    (token, at) => (token === "TABLE" && tokens[at + 1] === "(" && calledAt(tokens, at + 2)) || [],
  );
  const unknown = called.find((name) => !READING_TABLE_FUNCTIONS.has(name));
  return unknown && `calls the table function ${unknown.toLowerCase()}, which may write`;
}

/**
 * Trino runs one statement at a time, and a query can't hold another kind. But a table function can write, even in
 * a read-only transaction: `query` and `procedure` pass their text on to another database. So the text is checked.
 */
export function assertReadOnly(sql: string): void {
  const problem = problemOf(tokensOf(sql));
  if (problem === undefined) return;
  throw new WarehouseError("query", `Only a read-only query may run on Trino, and this SQL ${problem}.`);
}
