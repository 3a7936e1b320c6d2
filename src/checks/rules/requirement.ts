import { parseDecimal } from "../../contract/decimal.ts";
import type { PropertyPath, Scalar } from "../../contract/model.ts";
import { listOf } from "../../lib/text/format.ts";

/** One part of a rule, in a form in which `diff` can tell which of two versions is stricter. */
export interface Requirement {
  /** Only requirements with one subject are compared: `values`, `lower`, `freshness`. */
  readonly subject: string;
  /** For messages, as if it allowed no bad row: "at most 8 characters". */
  readonly description: string;
  /** What must be the same, because it has no order: a pattern, a query. */
  readonly spelling?: string;
  /** Set where another `spelling` needs a review: what to call it, as in "The pattern". */
  readonly unordered?: string;
  /** What lets a row off, in one spelling each: a check's own filter, or the values that count as missing. */
  readonly exemptions?: readonly string[];
  /** The fewer, the stricter: the allowed values, or the columns of a key. */
  readonly members?: readonly string[];
  /** The more, the stricter: the values that count as missing. */
  readonly refused?: readonly string[];
  /** Decimal digits, compared in turn. The higher, the stricter. */
  readonly rank?: readonly string[];
  /** What values are multiples of. */
  readonly step?: string;
  /** It means the same whichever of the object's properties it is written under, as a key or a query does. */
  readonly isOfObject?: true;
}

export interface CompareContext {
  readonly property: PropertyPath | undefined;
  /** The property's logical type, as declared or as its physical type implies. */
  readonly family: string | undefined;
  /** Both versions give the property a number format such as `i32`, which is compared as its type. */
  readonly comparesFormats: boolean;
  /** What both versions call a property or an object, though one of them may have renamed it. */
  readonly propertyName: (path: PropertyPath) => string;
  readonly objectName: (name: string) => string;
}

/** On a numeric column `1.0` is `1`, and on a text column it is not. */
export function canonicalValues(values: readonly Scalar[], { family }: CompareContext): string[] {
  const canonical = ({ text }: Scalar): string => {
    if (family === "integer" || family === "number") return parseDecimal(text) ?? text;
    return family === "boolean" ? text.toLowerCase() : text;
  };
  return [...new Set(values.filter(({ kind }) => kind !== "null").map(canonical))].sort();
}

export function quoteValues(values: readonly string[]): string {
  return listOf(
    values.map((value) => `"${value}"`),
    10,
  );
}
