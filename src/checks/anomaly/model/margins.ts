import type { Offset } from "./earlier-years.ts";
import { quantile } from "./statistics.ts";

/** How far below and above its forecast a value may be. Both are positive. */
export interface Margins {
  readonly below: number;
  readonly above: number;
}

/** As a logarithm: 39% less or 65% more. Within it, a halved or doubled load still fails on most days. */
const WIDE_MARGIN = 0.5;
/** The share of its deviations that a margin beyond that keeps: a few more false alerts are worth the faults it would hide. */
const NOISY_SHARE = 0.75;
/** The most that is allowed beyond what a day of an earlier year did. That day had the series' noise in it already. */
const YEARLY_MARGIN = 0.3;
/** Faults are rarer than this, so what a series does more often is its nature. */
const FREQUENT = 0.06;
/** A tail is measured between these shares of the points, which a few faults hardly move. */
const TAIL = { from: 0.15, to: 0.04 };
const MIN_TAIL_POINTS = 150;

/**
 * Noise is often one-sided: rain keeps riders away, and news brings readers. Where the margin is wide enough to
 * hide a fault, the quieter side gets only its own part of it.
 */
export function skewedMargins(margin: number, errors: readonly number[]): Margins {
  const [below, above] = [-quantile(errors, 0.1), quantile(errors, 0.9)];
  const both = Math.hypot(below, above) / Math.SQRT2;
  const own = (side: number): number =>
    margin > WIDE_MARGIN && side < both ? Math.max(WIDE_MARGIN, (margin * side) / both) : margin;
  return { below: own(below), above: own(above) };
}

/** Narrows the margins that are wide enough to hide a halved or doubled load. */
export function narrowedIfWide({ below, above }: Margins): Margins {
  const narrowed = (margin: number): number => Math.min(margin, Math.max(WIDE_MARGIN, margin * NOISY_SHARE));
  return { below: narrowed(below), above: narrowed(above) };
}

/** The margins around what earlier years did. */
export function yearlyMargins({ below, above }: Margins): Margins {
  return { below: Math.min(below, YEARLY_MARGIN), above: Math.min(above, YEARLY_MARGIN) };
}

/** Extends the upper tail exponentially, to the size that is passed with these odds. */
function tailMargin(sizes: readonly number[], odds: number): number {
  const [near, far] = [quantile(sizes, 1 - TAIL.from), quantile(sizes, 1 - TAIL.to)];
  const margin = far + ((far - near) / Math.log(TAIL.from / TAIL.to)) * Math.log(TAIL.to / odds);
  return quantile(sizes, 1 - FREQUENT) > WIDE_MARGIN ? margin : Math.min(margin, WIDE_MARGIN);
}

/** Real series have heavier tails than a normal distribution. Widens the margins to those of the series' ordinary days. */
export function withHeavyTails(margins: Margins, offsets: readonly Offset[], deviations: number): Margins {
  const sizes = offsets
    .filter(
      ({ point, size }) => point.holidayMarks.length + point.monthMarks.length === 0 && Number.isFinite(size),
    )
    .map(({ size }) => size);
  if (sizes.length < MIN_TAIL_POINTS) return margins;
  // A bound on the odds of so many deviations in a normal distribution: 1 in 1,900 days at medium sensitivity.
  const odds = Math.exp(-(deviations ** 2) / 2) / 2;
  return {
    below: Math.max(
      margins.below,
      tailMargin(
        sizes.map((size) => -size),
        odds,
      ),
    ),
    above: Math.max(margins.above, tailMargin(sizes, odds)),
  };
}
