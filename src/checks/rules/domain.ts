import type { Scalar } from "../../contract/model.ts";
import type { Bound, RangeRule } from "./range/rule.ts";

export type Test<Value> = (value: Value) => boolean;

/** Equal values have the same key. */
export type ValueKey = string | number | bigint | boolean;

/** The values of one type, for the row validator. A rule that needs a missing member can't apply to that type. */
export interface Domain<Value> {
  /** Parses a value that is not NULL. Returns nothing if it is of another type. */
  readonly read: (raw: unknown) => Value | undefined;
  readonly key: (value: Value) => ValueKey;
  readonly isListed: (list: readonly Scalar[]) => Test<Value>;
  /** Whether the values are dates or timestamps already. */
  readonly isTime?: boolean;
  readonly isOutOfRange?: (rule: RangeRule) => Test<Value> | undefined;
  readonly onText?: (breaks: Test<string>) => Test<Value>;
  readonly onItems?: (breaks: Test<number>) => Test<Value>;
}

export function isAbsent(value: unknown): value is null | undefined {
  return value === undefined || value === null;
}

export function textsOf(list: readonly Scalar[]): string[] {
  return list.filter(({ kind }) => kind !== "null").map(({ text }) => text);
}

/** An entry that is undefined is one that the type can't hold. */
export function isAmong<Value>(entries: readonly (Value | undefined)[]): Test<Value> {
  const set = new Set(entries);
  return (value) => set.has(value);
}

export function either<Value>(tests: readonly Test<Value>[]): Test<Value> {
  if (tests.length === 0) return () => false;
  return tests.reduce((first, second) => (value) => first(value) || second(value));
}

export function beyond<Value extends number | bigint | string>(
  { side, exclusive }: Pick<Bound, "side" | "exclusive">,
  limit: Value,
): Test<Value> {
  if (side === "lower") return exclusive ? (value) => value <= limit : (value) => value < limit;
  return exclusive ? (value) => value >= limit : (value) => value > limit;
}
