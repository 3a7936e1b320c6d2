import { WarehouseError } from "../errors.ts";

/** A comment counts only where it has one possible end: no hint, none inside another, and no backslash in a line. */
const COMMENT = /--[^\r\n\\]*(?:\r?\n|$)|\/\*(?!\+)(?:(?!\/\*|\*\/).)*\*\//s;
const QUOTED = /[Rr]'[^']*'|[Rr]"[^"]*"|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`(?:[^`]|``)*`/s;
const CODE = /[\p{L}\p{N}_]+|--|\/\*|\$\$|\S/u;
const TOKEN = new RegExp(`(${COMMENT.source})|${QUOTED.source}|${CODE.source}`, "gsu");

/** In lower case, as Databricks ignores the case of names. Comments are left out. */
export function tokensOf(sql: string): string[] {
  return [...sql.matchAll(TOKEN)].flatMap(([token, comment]) => (comment ? [] : [token.toLowerCase()]));
}

/** Undefined for a string or a symbol. */
export function nameOf(token = ""): string | undefined {
  if (/^`.+`$/s.test(token)) return token.slice(1, -1).replaceAll("``", "`");
  return /^[\p{L}\p{N}_]+$/u.test(token) ? token : undefined;
}

/** What is left over where a comment or a quote didn't end. */
const UNREADABLE = new Set(["--", "/*", "$$", "'", '"', "`"]);
const QUERY_STARTS = new Set(["select", "with", "values", "table", "from"]);
/** Each may follow a WITH or a FROM clause. */
const WRITES = new Set(["insert", "update", "delete", "merge"]);
/** These run code, call another system, read a secret, or make a name out of text. */
const REFUSED_FUNCTIONS = new Set(
  "http_request identifier java_method reflect remote_query secret try_reflect try_secret".split(" "),
);

function problemAt(token: string, next: string | undefined): string | undefined {
  if (UNREADABLE.has(token)) return `has a ${token} whose end is unclear`;
  if (token === ";") return "goes on to another statement";
  if (WRITES.has(token)) return `has the word ${token.toUpperCase()}. If that is a name, put it in backticks`;
  if (token === "using" && /^r?['"]/.test(next ?? "")) return "passes its rows to a script";
  const called = next === "(" ? nameOf(token) : undefined;
  return called !== undefined && REFUSED_FUNCTIONS.has(called) ? `calls ${called}` : undefined;
}

function problemOf(sql: string): string | undefined {
  if (sql.includes("${")) return "has a ${, which Databricks would replace with a variable's text";
  const tokens = tokensOf(sql);
  if (!QUERY_STARTS.has(tokens.find((token) => token !== "(") ?? "")) return "is not a query";
  return tokens.map((token, at) => problemAt(token, tokens[at + 1])).find(Boolean);
}

/** Databricks has no read-only transaction, so the text is checked before it is sent. */
export function assertReadOnly(sql: string): void {
  const problem = problemOf(sql);
  if (problem === undefined) return;
  throw new WarehouseError("query", `Only a read-only query may run on Databricks, and this SQL ${problem}.`);
}

function dottedNameAt(tokens: readonly string[], at: number): string[] {
  const name = nameOf(tokens[at]);
  if (name === undefined) return [];
  return tokens[at + 1] === "." ? [name, ...dottedNameAt(tokens, at + 2)] : [name];
}

/** Every dotted name that stands where a table can. Some are no tables, such as that of a WITH clause. */
export function tableNamesIn(tokens: readonly string[]): string[][] {
  const names: string[][] = [];
  /** For each open bracket, whether a comma in it separates tables. */
  const isInFrom = [false];
  let expectsTable = false;
  for (const [at, token] of tokens.entries()) {
    if (expectsTable && !QUERY_STARTS.has(token)) names.push(dottedNameAt(tokens, at));
    if (token === "(") isInFrom.push(expectsTable);
    else if (token === ")") isInFrom.pop();
    else if (tokens[at - 1] !== "." && ["from", "select", "where", "by"].includes(token))
      isInFrom[isInFrom.length - 1] = token === "from";
    expectsTable =
      ["from", "join", "table"].includes(token) || ([",", "("].includes(token) && isInFrom.at(-1) === true);
  }
  return names.filter(({ length }) => length > 0 && length <= 3);
}
