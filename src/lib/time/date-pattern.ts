export const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

export type DatePart =
  | "year"
  | "shortYear"
  | "month"
  | "monthName"
  | "weekday"
  | "day"
  | "hour"
  | "half"
  | "minute"
  | "second"
  | "fraction"
  | "offset";

/** The letters that stand for a part of a date, or with no `part`, text that stands for itself. */
export interface PatternToken {
  readonly part?: DatePart;
  readonly text: string;
}

const STRFTIME: Readonly<Record<string, string>> = {
  Y: "yyyy",
  y: "yy",
  m: "MM",
  b: "MMM",
  B: "MMMM",
  d: "dd",
  a: "E",
  A: "E",
  H: "HH",
  I: "hh",
  p: "a",
  M: "mm",
  S: "ss",
  f: "SSSSSS",
  z: "X",
};

/** People write `dd/mm/yyyy` and `HH:MM:SS`, so an M or an S is identified by the part before it, not by its case. */
function partOf(letters: string, before: DatePart | undefined): DatePart | undefined {
  const [letter, { length }] = [letters.charAt(0).toLowerCase(), letters];
  if (letter === "y" || letter === "u") return length === 2 ? "shortYear" : "year";
  if (letter === "m") return before === "hour" ? "minute" : length > 2 ? "monthName" : "month";
  if (letter === "s") return before === "second" ? "fraction" : "second";
  return ({ d: "day", e: "weekday", h: "hour", a: "half", x: "offset", z: "offset" } as const)[letter];
}

/** Reads a pattern of Java's DateTimeFormatter, which ODCS names, or of strftime. Nothing for an unknown or a repeated part. */
export function parseDatePattern(written: string): PatternToken[] | undefined {
  const java = written.replace(/%-?(\w)/g, (code, letter: string) => STRFTIME[letter] ?? code);
  const tokens: PatternToken[] = [];
  for (const [token, quoted, letter] of java.matchAll(/'([^']*)'|([A-SU-Za-z])\2*|./gsu)) {
    const before = tokens.findLast((each) => each.part)?.part;
    const part = quoted === "Z" ? "offset" : letter ? partOf(token, before) : undefined;
    if (part ? tokens.some((each) => each.part === part) : letter) return undefined;
    tokens.push({ part, text: quoted ?? token });
  }
  return tokens;
}
