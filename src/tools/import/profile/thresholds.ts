import Big from "big.js";
import { SECONDS_PER_HOUR } from "../../../lib/time/units.ts";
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

/** 1.5 times today's rate, plus one percentage point. No rule where that would allow every row. */
export function nullRateRule(nulls: number, rows: number): QualityRule | undefined {
  const percent = Math.ceil((150 * nulls) / rows) + 1;
  return percent < 100 ? { metric: "nullValues", unit: "percent", mustBeLessOrEqualTo: percent } : undefined;
}

/** Half of today's row count, rounded down to one significant digit. Tables grow, so there is no upper limit. */
export function rowCountRule(rows: number): QualityRule {
  const half = new Big(Math.ceil(rows / 2)).prec(1, Big.roundDown);
  return { metric: "rowCount", mustBeGreaterOrEqualTo: half.toNumber() };
}

/** One measurement can't distinguish a stream from a daily load that has just ended, so the shortest allows for a day. */
const LATENCY_HOURS = [26, 48, 96, 168, 336, 720];

/** At least twice the present age. Nothing for a table that seems to have stopped loading. */
export function latencyFor(ageSeconds: number): { value: number; unit: string } | undefined {
  const hours = LATENCY_HOURS.find((limit) => limit * SECONDS_PER_HOUR >= 2 * ageSeconds);
  if (hours === undefined) return undefined;
  return hours % 24 === 0 ? { value: hours / 24, unit: "d" } : { value: hours, unit: "h" };
}
