import Big from "big.js";
import type { QualityRule } from "../draft.ts";

const STEPS = [1, 2, 5, 10, 20];

/** The nearest of 1, 2, 5, 10, 20 … beyond a positive number, so that a bound never repeats a value of the data. */
function roundAbove(value: Big): number {
  const rounds = STEPS.map((step) => new Big(`${step}e${value.e}`));
  return (rounds.find((round) => round.gt(value)) ?? value).toNumber();
}

/** Room for values twice as far from zero. A column with no negative value is taken to stay so. */
export function rangeAround(lowest: Big, highest: Big): { minimum?: number; maximum?: number } {
  const beyond = (value: Big): number | undefined => {
    const bound = roundAbove(value.abs().times(2));
    return Number.isFinite(bound) ? bound * value.s : undefined;
  };
  return { minimum: lowest.lt(0) ? beyond(lowest) : 0, maximum: highest.gt(0) ? beyond(highest) : undefined };
}

/**
 * 1.5 times today's rate, plus one percentage point. A window of `windowRows` also gets room for its sampling noise.
 * No rule where that would allow every row.
 */
export function nullRateRule(
  nulls: number,
  rows: number,
  windowRows: number = Infinity,
): QualityRule | undefined {
  const share = nulls / rows;
  const noise = 3 * Math.sqrt((share * (1 - share)) / windowRows) + 2 / windowRows;
  const percent = Math.ceil((150 * nulls) / rows + 100 * noise) + 1;
  return percent < 100 ? { metric: "nullValues", unit: "percent", mustBeLessOrEqualTo: percent } : undefined;
}

/** Half of today's row count, rounded down to one significant digit. Tables grow, so there is no upper limit. */
export function rowCountRule(rows: number, hasWindow: boolean): QualityRule {
  const half = new Big(Math.ceil(rows / 2)).prec(1, Big.roundDown);
  // A rowCount would count the window's rows alone, and fail on each quiet day.
  const rule = hasWindow
    ? { type: "sql", description: "The rows of the whole table", query: "SELECT count(*) FROM {object}" }
    : { metric: "rowCount" };
  return { ...rule, mustBeGreaterOrEqualTo: half.toNumber() };
}
