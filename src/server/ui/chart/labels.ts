import type { ChartScale } from "../../../checks/rules/rule-type.ts";
import { formatDuration, formatInstant, formatNumber } from "../../../lib/text/format.ts";
import { DAY, SECONDS_PER_HOUR } from "../../../lib/time/units.ts";
import type { SeriesPoint } from "../../../store/overview/series.ts";

type Unit = ChartScale["unit"];

/** A double holds this many digits for certain. The rest is noise, as in 0.1 + 0.2. */
const MAX_DIGITS = 15;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });
const DATE = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });

/** Two decimals, three digits of a fraction, or two units of time. Each step of `extra` adds to that. */
function formatValue(value: number, unit: Unit, extra: number): string {
  if (unit === "share") return formatValue(100 * value, "percent", extra);
  if (unit === "seconds") return `${value < 0 ? "-" : ""}${formatSeconds(Math.abs(value), extra > 0)}`;
  const rounded = Number(Math.abs(value) >= 1 ? value.toFixed(2 + extra) : value.toPrecision(3 + extra));
  const shown = formatNumber(Number.isInteger(rounded) && unit === "number" ? rounded : clean(rounded));
  return unit === "percent" ? `${shown}%` : shown;
}

function formatSeconds(seconds: number, isExact: boolean): string {
  const rest = Math.round(seconds) % SECONDS_PER_HOUR;
  if (!isExact || rest === 0 || seconds < SECONDS_PER_HOUR) return formatDuration(seconds);
  return `${formatDuration(Math.round(seconds) - rest)} ${formatDuration(rest)}`;
}

function clean(value: number): number {
  return Number(value.toPrecision(MAX_DIGITS));
}

export function exactLabel(value: number, unit: Unit): string {
  return formatValue(value, unit, MAX_DIGITS);
}

/** Compact, as in "1.5M", only where that rounds none of them. */
export function tickLabels(ticks: readonly number[], unit: Unit): string[] {
  const values = ticks.map(clean);
  const isCompact = unit === "number" && values.every((value) => Number(value.toPrecision(4)) === value);
  return values.map((value) =>
    isCompact && Math.abs(value) >= 10_000 ? COMPACT.format(value) : exactLabel(value, unit),
  );
}

/** A result's value and expected range, rounded only as far as the value still differs from its bounds. */
export function pointLabels(
  { value, expectedLow, expectedHigh }: SeriesPoint,
  { unit, limits }: ChartScale,
): { value: string; expected: string } {
  const bounds = [...limits, expectedLow, expectedHigh].filter((bound) => bound !== null);
  const isAmbiguous = (extra: number): boolean =>
    value !== null &&
    bounds.some((bound) => formatValue(bound, unit, extra) === formatValue(value, unit, extra));
  let extra = 0;
  while (extra < MAX_DIGITS && isAmbiguous(extra)) extra += 1;
  const [shown = "", low, high] = [value, expectedLow, expectedHigh].map((each) =>
    each === null ? undefined : formatValue(each, unit, extra),
  );
  const open = low ? `at least ${low}` : high && `at most ${high}`;
  return { value: shown, expected: low && high ? `${low} to ${high}` : (open ?? "") };
}

/** The labels of the time axis: at its start, its middle and its end. */
export function timeLabels(period: { from: string; to: string }): string[] {
  const [from, to] = [Date.parse(period.from), Date.parse(period.to)];
  const middle = (from + to) / 2;
  if (to - from > 2 * DAY) return [from, middle, to].map((at) => DATE.format(at));
  const time = (at: number): string => formatInstant(new Date(at)).slice(11, 16);
  return [`${DATE.format(from)} ${time(from)}`, time(middle), `${DATE.format(to)} ${time(to)} UTC`];
}
