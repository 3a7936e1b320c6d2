import type { ChartScale } from "../../../checks/rules/rule-type.ts";
import { SECONDS_PER_DAY } from "../../../lib/time/units.ts";
import type { SeriesPoint } from "../../../store/overview/series.ts";
import { exactLabel, tickLabels } from "./labels.ts";

/** Places are percentages: `x` from the left, and `y` from the top. */
export interface Plot {
  readonly ticks: readonly LimitLine[];
  readonly limits: readonly LimitLine[];
  /** SVG paths: through the values, and around the expected range. Each has a gap where a point has none. */
  readonly line: string;
  readonly band: string;
  readonly points: readonly PlacedPoint[];
}

export interface LimitLine {
  readonly y: number;
  readonly label: string;
}

export interface PlacedPoint extends SeriesPoint {
  readonly x: number;
  /** Null where nothing was measured. */
  readonly y: number | null;
}

/** A further limit is left out where it would squash the values into less than this share of the height. */
const MIN_SHARE = 0.2;
const MIN_BAND_WIDTH = 2;
const MIN_SPAN = 1e-9;
const TIME_STEPS = [1, 5, 15, 30, 60, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400];

/** A check without a numeric value, such as a column's type, is drawn as pass or fail. */
export function plotOf(
  history: readonly SeriesPoint[],
  scale: ChartScale,
  period: { from: string; to: string },
): Plot {
  const [from, to] = [Date.parse(period.from), Date.parse(period.to)];
  const hasValues = history.some(({ value }) => isNumber(value));
  const axis = hasValues ? valueAxis(history, scale) : STATUS_AXIS;
  const points = history.map((point) => {
    const value = hasValues ? point.value : STATUS_VALUES[point.status];
    return {
      ...point,
      x: rounded((100 * (Date.parse(point.at) - from)) / (to - from)),
      y: isNumber(value) ? axis.yOf(value) : null,
    };
  });
  const edge = (value: number | null, open: number): number => (isNumber(value) ? axis.yOf(value) : open);
  const line = runsOf(points, ({ y }) => y !== null).map(
    (run) => `M${run.map(({ x, y }) => `${x},${y}`).join(" ")}h0`,
  );
  const band = runsOf(points, (point) => isNumber(point.expectedLow) || isNumber(point.expectedHigh)).map(
    (own) => {
      const run = widened(own);
      const upper = run.map(({ x, expectedHigh }) => `${x},${edge(expectedHigh, 0)}`);
      const lower = run.map(({ x, expectedLow }) => `${x},${edge(expectedLow, 100)}`);
      return `M${[...upper, ...lower.toReversed()].join(" ")}z`;
    },
  );
  return { ticks: axis.ticks, limits: axis.limits, line: line.join(""), band: band.join(""), points };
}

/** The range of one result, or of a few at nearly one time, would have no width. */
function widened(run: readonly PlacedPoint[]): readonly PlacedPoint[] {
  const [first, last] = [run[0], run.at(-1)];
  if (!first || !last || last.x - first.x >= MIN_BAND_WIDTH) return run;
  return [{ ...first, x: rounded(Math.max(0, last.x - MIN_BAND_WIDTH)) }, ...run];
}

interface Axis extends Pick<Plot, "ticks" | "limits"> {
  readonly yOf: (value: number) => number;
}

const STATUS_VALUES = { pass: 1, fail: 0, error: null, skipped: null };
const STATUS_AXIS: Axis = {
  yOf: (value) => 100 - 100 * value,
  ticks: [
    { y: 0, label: "pass" },
    { y: 100, label: "fail" },
  ],
  limits: [],
};

function valueAxis(history: readonly SeriesPoint[], { unit, limits }: ChartScale): Axis {
  const values = history
    .flatMap(({ value, expectedLow, expectedHigh }) => [value, expectedLow, expectedHigh])
    .filter(isNumber);
  const shown = limitsNear(values, limits.filter(isNumber));
  const [least, most] = [Math.min(...values, ...shown), Math.max(...values, ...shown)];
  const step = stepFor(
    Math.max(most - least || Math.abs(most) || 1, MIN_SPAN) / 3,
    unit,
    [...values, ...shown].every(Number.isInteger),
  );
  const first = Math.floor(least / step);
  const count = Math.max(1, Math.ceil(most / step) - first);
  const yOf = (value: number): number => rounded(100 - (100 * (value / step - first)) / count);
  const ticks = Array.from({ length: count + 1 }, (_, index) => (first + index) * step);
  const labels = tickLabels(ticks, unit);
  return {
    yOf,
    ticks: ticks.map((value, index) => ({ y: yOf(value), label: labels[index] ?? "" })),
    limits: shown.map((value) => ({ y: yOf(value), label: exactLabel(value, unit) })),
  };
}

/** The nearest limit always, and the others where they leave the values room. */
function limitsNear(values: readonly number[], limits: readonly number[]): number[] {
  const spanWith = (...more: number[]): number => Math.max(...values, ...more) - Math.min(...values, ...more);
  const [nearest, ...others] = [...new Set(limits)].toSorted((a, b) => spanWith(a) - spanWith(b));
  if (nearest === undefined) return [];
  return [nearest, ...others.filter((limit) => spanWith(nearest) >= MIN_SHARE * spanWith(nearest, limit))];
}

function stepFor(least: number, unit: ChartScale["unit"], isWhole: boolean): number {
  if (unit === "seconds")
    return (
      TIME_STEPS.find((step) => step >= least) ??
      SECONDS_PER_DAY * stepFor(least / SECONDS_PER_DAY, "number", true)
    );
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  return isWhole ? Math.max(1, step) : step;
}

function runsOf<Item>(items: readonly Item[], belongs: (item: Item) => boolean): Item[][] {
  const runs: Item[][] = [[]];
  for (const item of items) {
    if (belongs(item)) runs.at(-1)?.push(item);
    else runs.push([]);
  }
  return runs.filter((run) => run.length > 0);
}

/** Beyond this, an axis would overflow. */
function isNumber(value: number | null): value is number {
  return value !== null && Math.abs(value) < 1e300;
}

function rounded(value: number): number {
  return Math.round(value * 10) / 10;
}
