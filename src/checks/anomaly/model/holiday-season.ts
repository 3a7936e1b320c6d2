import type { CalendarFeatures, LabelledValue } from "./calendar-features.ts";

/** Holidays this many days apart make a season, as Christmas and New Year do. Closer ones are only a long weekend. */
const APART = { least: 5, most: 10 };
/** A season is quiet from this many days before its first holiday. */
const LEAD_DAYS = 7;
/** For so long after its last holiday, it may still hold down the level. */
const RECOVERY_DAYS = 21;
/** A shorter history gives too wide a range. */
const MIN_POINTS = 28;

/**
 * The history up to a holiday season that has just passed, if one has. Its quiet days last long enough to be taken for
 * a new level, and the return to work would then be an anomaly.
 */
export function beforeHolidaySeason(
  past: readonly LabelledValue[],
  target: CalendarFeatures,
): LabelledValue[] | undefined {
  const holidays = past
    .filter(({ holidayMarks }) => holidayMarks.some((mark) => mark.endsWith(" +0")))
    .map(({ day }) => day);
  const recent = holidays.filter((day) => target.day - day <= RECOVERY_DAYS);
  const first = holidays.find((day) =>
    recent.some((last) => last - day >= APART.least && last - day <= APART.most),
  );
  if (first === undefined) return undefined;
  const before = past.filter(({ day }) => day < first - LEAD_DAYS);
  return before.length >= MIN_POINTS ? before : undefined;
}
