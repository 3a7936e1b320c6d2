import { isUtf8 } from "node:buffer";
import { isMapping } from "../../../../lib/collections.ts";
import { UserError } from "../../../../lib/errors.ts";
import { scanValue } from "./json-scanner.ts";
import { NOT_UTF8 } from "./text.ts";

/** A string; else what DuckDB reads and JSON forbids: Python's `NaN` and `Infinity`, and a comma after the last item. */
const STRING_OR_EXTENSION =
  /("[^"\\]*(?:\\.[^"\\]*)*")|(?<=[:,[]\s*)-?(?:nan|inf(?:inity)?)\b|,(?<![{[,]\s*,)(?=\s*[}\]])/gi;

/** Nothing where the text is not JSON. */
function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const strict = text.replace(
      STRING_OR_EXTENSION,
      (found, string?: string) => string ?? (found === "," ? "" : "0"),
    );
    return strict === text ? undefined : parse(strict);
  }
}

/** Half a surrogate pair, which JavaScript reads and no warehouse does. */
function hasHalfCharacter(text: string): boolean {
  const rest = text.includes("\\u") ? text.replace(/\\\\|\\ud[89ab]..\\ud[c-f]../gi, "") : "";
  return /\\ud[89a-f]/i.test(rest);
}

/** The row's keys, or what is wrong with it. */
export function keysOf(row: Buffer): string[] | string {
  if (!isUtf8(row)) return NOT_UTF8;
  const text = row.toString();
  const value = parse(text);
  if (value === undefined) return "it is not valid JSON";
  if (!isMapping(value)) return "it is not a JSON object";
  if (hasHalfCharacter(text)) return "an escape in it is half of a character";
  const keys = Object.keys(value);
  return keys.length === scanValue(row, 0)?.keys ? keys : "it has the same key twice";
}

/** `{ "orders": [...] }` would count as one row of NULLs, and the rows inside it would go unchecked. */
export function refuseWrapper(row: Buffer, declared: readonly string[]): void {
  const names = new Set(declared.map((name) => name.toLowerCase()));
  const isRow = (value: unknown): boolean =>
    isMapping(value) && Object.keys(value).some((key) => names.has(key.toLowerCase()));
  const outer = parse(row.toString()) as Record<string, unknown>;
  const [key] = Object.entries(outer).find(([, value]) => Array.isArray(value) && isRow(value[0])) ?? [];
  if (key !== undefined && !isRow(outer))
    throw new UserError(`Its rows are inside the key ${JSON.stringify(key)}. Give that array by itself.`);
}
