import { escapeRegExp } from "../../lib/text/escape-regexp.ts";
import type { Syntax } from "../../warehouses/dialect.ts";
import { PlanError } from "./plan-error.ts";

export interface Piece {
  readonly kind: "code" | "quoted" | "comment";
  readonly text: string;
}

/** The end of the quote or comment that `opener` starts, or -1 where it has none. */
function endOf(opener: string, sql: string, start: number, syntax: Syntax): number {
  const until = (pattern: string): number => {
    const closer = new RegExp(pattern, "sy");
    closer.lastIndex = start;
    return closer.test(sql) ? closer.lastIndex : -1;
  };
  if (syntax.lineComments.includes(opener)) return until("[^\\r\\n]*");
  if (opener === "/*")
    return syntax.extras.includes("nestedComments") ? endOfNestedComment(sql, start) : until(".*?\\*/");
  if (opener.startsWith("$")) return until(`.*?${escapeRegExp(opener)}`);
  const closer = opener.replace(/^e/i, "");
  const quote = closer.charAt(0);
  const hasEscapes = closer !== opener || syntax.backslashIn.includes(quote);
  if (closer.length === 3) return until(`(?:\\\\.|[^\\\\])*?${closer}`);
  return until(
    `(?:${hasEscapes ? `\\\\.|[^\\\\${quote}]` : `[^${quote}]`}|${quote}${quote})*${quote}(?!${quote})`,
  );
}

function endOfNestedComment(sql: string, start: number): number {
  let depth = 1;
  for (const mark of sql.slice(start).matchAll(/\/\*|\*\//g)) {
    depth += mark[0] === "/*" ? 1 : -1;
    if (depth === 0) return start + mark.index + 2;
  }
  return -1;
}

function openersOf({ quotes, lineComments, extras }: Syntax): RegExp {
  const startsWord = "(?<![\\w$\\u0080-\\uffff])";
  const openers = [
    "/\\*",
    ...lineComments.map(escapeRegExp),
    extras.includes("tripleQuotes") && `'''|"""`,
    extras.includes("dollarQuotes") &&
      `${startsWord}\\$(?:[A-Za-z_\\u0080-\\uffff][\\w\\u0080-\\uffff]*)?\\$`,
    extras.includes("escapeStrings") && `${startsWord}[Ee]'`,
    `[${quotes}]`,
  ];
  return new RegExp(openers.filter(Boolean).join("|"), "g");
}

/** Throws where a quote or a comment is never closed. `what` starts the sentence of that error. */
export function piecesOf(sql: string, syntax: Syntax, what: string): Piece[] {
  const pieces: Piece[] = [];
  const openers = openersOf(syntax);
  let position = 0;
  for (let opener = openers.exec(sql); opener; opener = openers.exec(sql)) {
    const end = endOf(opener[0], sql, openers.lastIndex, syntax);
    if (end < 0) throw new PlanError("error", `${what} opens ${opener[0]} and never closes it.`);
    const kind = opener[0] === "/*" || syntax.lineComments.includes(opener[0]) ? "comment" : "quoted";
    pieces.push(
      { kind: "code", text: sql.slice(position, opener.index) },
      { kind, text: sql.slice(opener.index, end) },
    );
    position = openers.lastIndex = end;
  }
  return [...pieces, { kind: "code", text: sql.slice(position) }];
}

/**
 * A contract's own SQL without its comments and its closing semicolon, made sure to stay inside the
 * brackets that are put around it. `what` starts the sentence of an error.
 */
export function enclosable(sql: string, syntax: Syntax, what: string): Piece[] {
  const pieces = piecesOf(sql, syntax, what).map((piece): Piece =>
    piece.kind === "comment" ? { kind: "code", text: " " } : piece,
  );
  const last = pieces.findLastIndex(({ kind, text }) => kind === "quoted" || /[^\s;]/.test(text));
  const body = pieces
    .slice(0, last + 1)
    .map((piece, index) =>
      index === last && piece.kind === "code" ? { ...piece, text: piece.text.replace(/[\s;]+$/, "") } : piece,
    );
  const code = body.map(({ kind, text }) => (kind === "code" ? text : "")).join("");
  if (code.includes(";"))
    throw new PlanError("error", `${what} must be one statement. Remove what follows the semicolon.`);
  if (!isBalanced(code)) throw new PlanError("error", `${what} has a bracket without its partner.`);
  return body;
}

export function joinPieces(pieces: readonly Piece[]): string {
  return pieces.map(({ text }) => text).join("");
}

/** The query of a SQL rule. Throws for every mistake that can be found without the table. */
export function readOnlyQuery(sql: string, syntax: Syntax, isOnProperty: boolean): Piece[] {
  const pieces = enclosable(sql, syntax, "The query");
  const text = joinPieces(pieces);
  if (!/^[\s(]*(select|with|values|table|from)\b/i.test(text)) {
    throw new PlanError("error", "The query must be a SELECT: contractd only reads.");
  }
  const column = isOnProperty ? undefined : /\{(property|column|field)\}/.exec(text)?.[0];
  if (column) {
    throw new PlanError(
      "error",
      `The query uses ${column}, but its rule is not on a property. Move it to one.`,
    );
  }
  return pieces;
}

function isBalanced(code: string): boolean {
  let depth = 0;
  for (const [bracket] of code.matchAll(/[()]/g)) {
    depth += bracket === "(" ? 1 : -1;
    if (depth < 0) return false;
  }
  return depth === 0;
}

/** Whether the SQL has this name as a word or in an identifier's quotes, in any case. */
export function namesColumn(pieces: readonly Piece[], name: string): boolean {
  const wanted = name.toLowerCase();
  return pieces.some(({ kind, text }) => {
    const lower = text.toLowerCase();
    if (kind === "code") return lower.split(/[^\p{L}\d_$]+/u).includes(wanted);
    return lower === `"${wanted.replaceAll('"', '""')}"` || lower === `\`${wanted}\``;
  });
}
