import { formatNumber } from "../lib/text/format.ts";
import type { Value } from "./model.ts";
import { ClauseError } from "./problems.ts";
import { childrenOf, isScalar } from "./value.ts";

export const MAX_BYTES = 4 * 1024 * 1024;
export const MAX_DEPTH = 100;
/** The parser keeps some hundred bytes for each token, however short it is. */
export const MAX_TOKENS = 500_000;
export const MAX_TEXT_LENGTH = 1_048_576;
export const MAX_NAME_LENGTH = 1024;
const MAX_REPEATED_VALUES = 250_000;
const CHARACTERS_PER_VALUE = 100;

export const SPLIT = "Split it into several contracts.";
export const TOO_LARGE = `The file is larger than the limit of ${MAX_BYTES / 1024 / 1024} MiB. ${SPLIT}`;

export function tooDeep(line: number): ClauseError {
  return new ClauseError(
    { line },
    `This is nested deeper than the limit of ${MAX_DEPTH} levels. Flatten it.`,
  );
}

/** `subject` starts the sentence, and `unit` is a plural. */
export function overLimit(
  line: number,
  subject: string,
  limit: number,
  unit: string,
  advice: string,
): ClauseError {
  return new ClauseError(
    { line },
    `${subject} has more than the limit of ${formatNumber(limit)} ${unit}. ${advice}`,
  );
}

/** Bounds what aliases and `$ref` repeat, since a few lines of them can stand for billions of values. */
export class RepeatBudget {
  #left = MAX_REPEATED_VALUES;

  /** Accounts for `value` being repeated on `line`, at `depth`. */
  spend(value: Value, depth: number, line: number): void {
    if (depth > MAX_DEPTH) throw tooDeep(line);
    this.#left -= 1 + (isScalar(value) ? Math.floor(value.text.length / CHARACTERS_PER_VALUE) : 0);
    if (this.#left < 0) {
      const limit = formatNumber(MAX_REPEATED_VALUES);
      throw new ClauseError(
        { line },
        `Aliases or references repeat more than the limit of ${limit} values. Nest fewer of them.`,
      );
    }
    for (const child of childrenOf(value)) this.spend(child, depth + 1, line);
  }
}
