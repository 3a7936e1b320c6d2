import { SECONDS_PER_DAY, SECONDS_PER_HOUR, SECONDS_PER_MINUTE } from "../time/units.ts";

/** Groups the whole part by thousands and keeps every digit: "1234567.5" gives "1,234,567.5". */
export function formatNumber(value: number | string): string {
  return String(value).replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

/** The caller chooses the direction of rounding, so that 99.9999 is never shown as 100. */
export function formatPercent(percent: number, round: (value: number) => number, digits: number): string {
  const scale = 10 ** digits;
  return `${formatNumber(round(Number((percent * scale).toFixed(6))) / scale)}%`;
}

export function countOf(count: number, singular: string, plural: string = `${singular}s`): string {
  return `${formatNumber(count)} ${count === 1 ? singular : plural}`;
}

/** "a, b and c", or "a, b and 7 more" past `limit`. */
export function listOf(items: readonly string[], limit: number = Infinity): string {
  const shown = items.length > limit ? [...items.slice(0, limit), `${items.length - limit} more`] : items;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}

/** At most `limit` UTF-16 units, never cut inside a character. */
export function truncate(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

const UNITS = [
  ["d", SECONDS_PER_DAY],
  ["h", SECONDS_PER_HOUR],
  ["m", SECONDS_PER_MINUTE],
  ["s", 1],
] as const;

/** The two largest units: "1d 6h", "45m", "0s". */
export function formatDuration(seconds: number): string {
  let rest = Math.round(seconds);
  const parts = UNITS.map(([unit, size]) => {
    const count = Math.floor(rest / size);
    rest -= count * size;
    return count === 0 ? "" : `${formatNumber(count)}${unit}`;
  });
  const largest = parts.findIndex(Boolean);
  return largest < 0
    ? "0s"
    : parts
        .slice(largest, largest + 2)
        .join(" ")
        .trim();
}

/** "2030-01-10 09:00 UTC": the same for every reader, whatever the host's zone. */
export function formatInstant(instant: Date): string {
  return instant.toISOString().replace(/T(\d\d:\d\d).*/, " $1 UTC");
}

/** Adds a full stop, unless the text ends a sentence already. */
export function asSentence(text: string): string {
  return /[.?!]$/.test(text) ? text : `${text}.`;
}
