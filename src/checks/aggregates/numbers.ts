import Big from "big.js";
import type { QueryValue } from "../../warehouses/adapter.ts";
import { parseNumber } from "../plan/numbers.ts";
import { PlanError } from "../plan/plan-error.ts";
import { combine, mapValue, type MergeableAggregate } from "./aggregate.ts";
import { countNotNull } from "./counts.ts";

export type NonFinite = "-Infinity" | "Infinity" | "NaN";

/** A number as a state holds it: decimal digits, which lose nothing in JSON, or a `NonFinite`. */
export type Digits = string;

export function isNonFinite(value: unknown): value is NonFinite {
  return value === "-Infinity" || value === "Infinity" || value === "NaN";
}

export function readDigits(value: QueryValue | undefined): Digits | null {
  if (value === null) return null;
  const text = value ?? "";
  const digits = parseNumber(text)?.toFixed();
  if (digits !== undefined) return digits;
  if (/^[-+]?nan$/i.test(text)) return "NaN";
  if (/^[-+]?inf(inity)?$/i.test(text)) return text.startsWith("-") ? "-Infinity" : "Infinity";
  throw new PlanError("error", "The warehouse returned an aggregate that is not a number.");
}

export function numberOf(digits: Digits): Big | NonFinite {
  return isNonFinite(digits) ? digits : new Big(digits);
}

/** NaN is above every number, as PostgreSQL, DuckDB and Snowflake sort it. */
export function compareDigits(left: Digits, right: Digits): number {
  const rank = (digits: Digits): number =>
    isNonFinite(digits) ? { "-Infinity": -1, Infinity: 1, NaN: 2 }[digits] : 0;
  return rank(left) === 0 && rank(right) === 0 ? new Big(left).cmp(right) : rank(left) - rank(right);
}

function add(left: Digits, right: Digits): Digits {
  const nonFinite = [left, right].filter(isNonFinite);
  if (nonFinite.length === 0) return new Big(left).plus(right).toFixed();
  return String(nonFinite.reduce((total, each) => total + Number(each), 0));
}

/** The sum of no values is 0. Of floats it is only as exact as the engine's own addition. */
export function sum(sql: string): MergeableAggregate<Big | NonFinite, Digits> {
  return {
    selects: [`SUM(${sql})`],
    read: ([value]) => readDigits(value) ?? "0",
    empty: "0",
    merge: add,
    value: numberOf,
  };
}

/** For finite doubles, which have no exact sum to keep: the state is a plain number. */
function sumOfDoubles(sql: string): MergeableAggregate<number, number> {
  const exact = sum(sql);
  return {
    selects: exact.selects,
    read(values) {
      const total = Number(exact.read(values));
      if (Number.isFinite(total)) return total;
      throw new PlanError("error", "The sum is NaN or infinite. Leave such rows out with a filter.");
    },
    empty: 0,
    merge: (left, right) => left + right,
    value: (total) => total,
  };
}

/** `rows` counts the values that are not NULL. Stored baselines have both keys. */
export type MeanState = { readonly rows: number; readonly sum: number };

export function meanOf(state: MeanState): number | undefined {
  return state.rows === 0 ? undefined : state.sum / state.rows;
}

/** The mean of finite doubles. No values have no mean. */
export function mean(sql: string): MergeableAggregate<number | undefined, MeanState> {
  return mapValue(combine({ rows: countNotNull(sql), sum: sumOfDoubles(sql) }), meanOf);
}
