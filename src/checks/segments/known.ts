import { compareText } from "../../lib/text/compare.ts";
import { DAY, type Instant, SECOND } from "../../lib/time/units.ts";
import type { Segmented } from "../measurement.ts";
import { type SegmentKey, segmentId } from "./key.ts";
import { MAX_SEGMENTS } from "./segmentation.ts";

// A query can't show a segment that has no rows. So the daemon remembers the segments of a rule that no rows would fail.

/** It is stored as JSON, so its keys must not change. */
export interface KnownSegments {
  /** That of the measurement. Another filter or other columns start the list anew. */
  readonly basis: string;
  readonly segments: readonly KnownSegment[];
}

export interface KnownSegment {
  /** The store may replace a character of the key, such as NUL, so this can't be derived from it again. */
  readonly id: string;
  readonly key: SegmentKey;
  /** The first run in which it had rows, and the last such run to within a day. */
  readonly from: Instant;
  readonly to: Instant;
  /** The first run since then, in which it had none. */
  readonly missedAt?: Instant;
}

type MissingSegment = Required<KnownSegment>;

export interface Recalled {
  /** Those that have rows. */
  readonly seen: readonly KnownSegment[];
  /** Those that should have rows, and have none. */
  readonly missing: readonly MissingSegment[];
  /** Those that were missing for so long that they are taken to have stopped for good. */
  readonly stopped: readonly MissingSegment[];
}

const KEPT_FOR = 14 * DAY;
const DATE = /^\d{4}-\d\d-\d\d/;

/** A day or a batch is a segment for one window, and is not missed after it. */
function isRegular({ key, from, to }: KnownSegment, window: number): boolean {
  return to - from >= 2 * window && !Object.values(key).some((value) => DATE.test(value ?? ""));
}

export function recall(
  { segments, basis, windowSeconds }: Segmented,
  before: KnownSegments | undefined,
  now: Instant,
): Recalled {
  const window = windowSeconds * SECOND;
  const earlier = new Map(
    (before?.basis === basis ? before.segments : []).map((segment) => [segment.id, segment]),
  );
  const present = new Map(segments.map(({ key }) => [segmentId(key), key]));
  // A time that moves once a day, or once a window, keeps the state from being written in every run.
  const step = Math.min(window || DAY, DAY);
  const seen = [...present].map(([id, key]): KnownSegment => {
    const { from = now, to = now } = earlier.get(id) ?? {};
    return { id, key, from, to: now - to < step ? to : now };
  });
  const absent = [...earlier.values()]
    .filter((known) => !present.has(known.id) && known.from <= now && isRegular(known, window))
    .map((known) => ({ ...known, missedAt: known.missedAt ?? now }));
  // It counts from the first run that missed it, so that a segment fails even where runs are weeks apart.
  const isStopped = ({ missedAt }: MissingSegment): boolean =>
    now - missedAt >= Math.max(KEPT_FOR, 2 * window);
  // Without a limit, values that never come back would make the state grow with each run.
  const missing = absent.filter((known) => !isStopped(known)).slice(0, MAX_SEGMENTS);
  return { seen, missing, stopped: absent.filter(isStopped).slice(0, MAX_SEGMENTS) };
}

/** In a fixed order, so that an unchanged state compares equal. */
export function remember({ basis }: Segmented, segments: readonly KnownSegment[]): KnownSegments {
  return { basis, segments: segments.toSorted((a, b) => compareText(a.id, b.id)) };
}
