import { DateTime } from "luxon";
import { asCount } from "../../contract/decimal.ts";
import type { ContractSettings, Mapping } from "../../contract/model.ts";
import { isTimeZone } from "../../lib/time/iso.ts";
import { slaText, wrongSlaValue } from "../../contract/sla-values.ts";
import { optional, lenientTextAt } from "../../contract/value.ts";
import { countOf, formatDuration } from "../../lib/text/format.ts";
import { openDays } from "../../lib/time/business-time.ts";
import type { Calendar } from "../../lib/time/calendar.ts";
import { dayOfRowTime, describeNewest, evaluateWithinBounds, leftOutNote } from "../evaluate/row-time.ts";
import type { NewestRow } from "../measurement.ts";
import { newestRowAdvice, probeNewest } from "../plan/newest-row.ts";
import type { Evaluation } from "../result.ts";
import type { Requirement } from "./requirement.ts";
import { type RuleType, TIME_TYPES } from "./rule-type.ts";
import { followsFromLateLoad } from "./symptom.ts";

export interface DeadlineRule {
  readonly kind: "deadline";
  readonly hour: number;
  readonly minute: number;
  /** An IANA name, or a fixed offset as `UTC-08:00`. */
  readonly zone: string;
  /** How many open days before the due day the newest row may be from. */
  readonly daysBefore: number;
}

export const deadlineRule: RuleType<DeadlineRule, NewestRow> = {
  kind: "deadline",
  scope: "sla",
  symptom: () => "late",
  explains: followsFromLateLoad,
  parsers: { slas: { timeOfAvailability: { parse: parseDeadline } } },
  // A date that has begun in the deadline's zone is not in the future.
  plan: ({ zone }, { source, property }) => probeNewest({ ...source, timezone: zone }, property),
  evaluate: (rule, measured, { clock, now }) =>
    evaluateWithinBounds(measured, (bound) => evaluateDeadline(rule, bound, clock.calendar, now)),
  requirements: (rule) => [deadlineRequirement(rule)],
  overdueSeconds: (_, secondsLate) => secondsLate,
  requiredType: () => TIME_TYPES,
  fullScanAdvice: newestRowAdvice,
  chartScale: () => ({ unit: "seconds", limits: [0] }),
};

const TIME = /^([01]?\d|2[0-3]):([0-5]\d)(?::00)?\s*(.*)$/;

const OFFSET = /^(?:UTC)?([+-](?:0\d|1[0-4]))(?::?([0-5]\d))?$/;

function zoneOf(written: string, fallback: string): string | undefined {
  if (written === "") return fallback;
  if (/^(Z|UTC)$/i.test(written)) return "UTC";
  const [, hours, minutes = "00"] = OFFSET.exec(written) ?? [];
  if (hours !== undefined) return `UTC${hours}:${minutes}`;
  return isTimeZone(written) ? written : undefined;
}

function parseDeadline(sla: Mapping, { timezone }: ContractSettings): DeadlineRule {
  const [, hour, minute, written] = TIME.exec(slaText(sla)) ?? [];
  // The standard has no key for the zone, so some write it as the unit.
  const fallback = zoneOf(lenientTextAt(sla, "unit") ?? "", timezone) ?? timezone;
  const zone = written === undefined ? undefined : zoneOf(written, fallback);
  if (zone === undefined) {
    throw wrongSlaValue(
      sla,
      'is not a time of day. Write 06:00, 06:00Z, 06:00-05:00 or "06:00 Europe/Berlin".',
    );
  }
  const daysBefore = optional(sla, "valueExt", asCount) ?? 0;
  return { kind: "deadline", hour: Number(hour), minute: Number(minute), zone, daysBefore };
}

export interface Deadline {
  readonly dueAt: DateTime;
  /** It is met by a row from this day or later. */
  readonly needsDay: string;
}

export function* deadlines(
  rule: DeadlineRule,
  calendar: Calendar | undefined,
  now: Date,
  step: 1 | -1,
): Generator<Deadline> {
  for (const day of openDays(calendar, DateTime.fromJSDate(now, { zone: rule.zone }), step)) {
    const dueAt = day.set({ hour: rule.hour, minute: rule.minute });
    const hasPassed = dueAt.toMillis() <= now.getTime();
    if (hasPassed !== (step === -1)) continue;
    let needed = day;
    for (let back = 0; back < rule.daysBefore; back += 1) {
      const [openDayBefore = needed] = openDays(calendar, needed.minus({ days: 1 }), -1);
      needed = openDayBefore;
    }
    yield { dueAt, needsDay: needed.toISODate() ?? "" };
  }
}

function firstUnmet(upcoming: Iterable<Deadline>, newestDay: string): Deadline | undefined {
  for (const deadline of upcoming) if (deadline.needsDay > newestDay) return deadline;
  return undefined;
}

export function evaluateDeadline(
  rule: DeadlineRule,
  measured: NewestRow,
  calendar: Calendar | undefined,
  now: Date,
): Evaluation {
  const [latest] = deadlines(rule, calendar, now, -1);
  if (!latest) {
    return {
      status: "error",
      value: null,
      expected: null,
      message: "The calendar has no open day. Add one to its days.",
    };
  }
  const expected = `data from ${latest.needsDay} by ${latest.dueAt.toISODate()} ${latest.dueAt.toISOTime()?.slice(0, 5)} ${rule.zone}`;
  const found = `${describeNewest(measured)}; expected ${expected}${leftOutNote(measured)}`;
  const dueAt = latest.dueAt.toJSDate().toISOString();
  const newestDay = measured.newest ? dayOfRowTime(measured.newest, rule.zone) : "";
  if (newestDay < latest.needsDay) {
    const value = (now.getTime() - latest.dueAt.toMillis()) / 1000;
    const lateness = value < 1 ? "The deadline has just passed" : `${formatDuration(value)} late`;
    return { status: "fail", value, expected, dueAt, message: `${lateness}. ${found}` };
  }
  const breachesAt = firstUnmet(deadlines(rule, calendar, now, 1), newestDay)
    ?.dueAt.toJSDate()
    .toISOString();
  return { status: "pass", value: 0, expected, dueAt, breachesAt, message: found };
}

/** Ranked by how late it may be at worst, then at best, since a zone's offset moves with the seasons. */
function deadlineRequirement({ hour, minute, zone, daysBefore }: DeadlineRule): Requirement {
  const offsets = [1, 7].map((month) => DateTime.fromObject({ year: 2030, month, day: 15 }, { zone }).offset);
  const rank = offsets
    .sort((a, b) => a - b)
    .map((offset) => `${offset - (daysBefore * 24 + hour) * 60 - minute}`);
  const time = [hour, minute].map((part) => String(part).padStart(2, "0")).join(":");
  const lag = daysBefore > 0 ? `, with data from ${countOf(daysBefore, "day")} before` : "";
  return { subject: "deadline", description: `there by ${time} ${zone}${lag}`, rank };
}
