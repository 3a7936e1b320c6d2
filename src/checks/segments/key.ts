import { shortDigest } from "../../lib/hash.ts";
import { truncate } from "../../lib/text/format.ts";

/**
 * The values that the rows of a segment share, by property name. Each is text, in the same form on every engine,
 * or null for NULL. That of a classified property is a stand-in.
 */
export type SegmentKey = Readonly<Record<string, string | null>>;

/** The same for equal keys, whatever the order of their columns. It is stored, so it must not change. */
export function segmentId(key: SegmentKey): string {
  const names = Object.keys(key).toSorted();
  return shortDigest(names.map((name) => [name, key[name]])).slice(0, 11);
}

const MAX_SHOWN_LENGTH = 60;
const NEEDS_NO_QUOTES = /^(?!null$)[\p{L}\p{N}_#+.:/-]+$/iu;
const INVISIBLE = /[^\P{Z} ]|\p{C}/gu;

function escapeUnits(character: string): string {
  return character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** In quotes where it could be misread: as NULL, as two values, or as another that looks the same. */
function describeKeyValue(value: string | null): string {
  if (value === null) return "NULL";
  const shown = truncate(value, MAX_SHOWN_LENGTH);
  return NEEDS_NO_QUOTES.test(shown) ? shown : JSON.stringify(shown).replace(INVISIBLE, escapeUnits);
}

/** `country = MX and channel is NULL`. */
export function describeSegment(key: SegmentKey): string {
  return Object.entries(key)
    .map(([name, value]) => `${name} ${value === null ? "is" : "="} ${describeKeyValue(value)}`)
    .join(" and ");
}
