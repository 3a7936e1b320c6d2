import { DateTime } from "luxon";
import type { ContractSettings, Mapping, PropertyPath } from "../../contract/model.ts";
import { NO_DURATION, slaText, wrongSlaValue } from "../../contract/sla-values.ts";
import { countOf, formatDuration, formatInstant } from "../../lib/text/format.ts";
import { parsePeriod } from "../../lib/time/duration.ts";
import { DAY, SECONDS_PER_DAY } from "../../lib/time/units.ts";
import { extremeRowTime } from "../aggregates/extremes.ts";
import { probeAggregates } from "../aggregates/probe.ts";
import { describeRowTime, endOfRowTime } from "../evaluate/row-time.ts";
import type { OldestRows } from "../measurement.ts";
import { fieldAt } from "../plan/field.ts";
import { NO_SLA_COLUMN } from "../plan/newest-row.ts";
import { PlanError } from "../plan/plan-error.ts";
import type { Probe } from "../plan/probe.ts";
import { ADD_FILTER, requireWholeTable, rowsOf, type Source } from "../plan/source.ts";
import { asTime, compareTime, exactly } from "../plan/times.ts";
import { countingUnreadable } from "../plan/unreadable-times.ts";
import type { CheckState, Evaluation } from "../result.ts";
import { type RuleType, TIME_TYPES } from "./rule-type.ts";

export interface RetentionRule {
  readonly kind: "retention";
  /** Months are kept apart from seconds because a purge of "3 years" counts leap days. */
  readonly period: { readonly months: number; readonly seconds: number };
  readonly promise: "keep" | "delete";
}

export const retentionRule: RuleType<RetentionRule, OldestRows> = {
  kind: "retention",
  scope: "sla",
  parsers: { slas: { retention: { parse: parseRetention } } },
  plan: (rule, { source, property }) => probeOldest(source, property, rule),
  evaluate: (rule, measured, { clock, now, state }) =>
    evaluateRetention(rule, measured, clock.timezone, now, state),
  requirements({ period: { months, seconds }, promise }) {
    const days = Math.floor((months * 365) / 12);
    const length = [months > 0 && countOf(months, "month"), seconds > 0 && formatDuration(seconds)]
      .filter(Boolean)
      .join(" ");
    const description = `${promise === "keep" ? "kept for" : "deleted after"} ${length}`;
    const rank = [`${(days * SECONDS_PER_DAY + seconds) * (promise === "keep" ? 1 : -1)}`];
    return [{ subject: promise, description, rank }];
  },
  requiredType: () => TIME_TYPES,
  fullScanAdvice: () => "Retention needs the oldest row, so give the SLA a `schedule` of its own.",
  chartScale: ({ period: { months, seconds } }) => ({
    unit: "seconds",
    limits: [seconds + months * (365.25 / 12) * SECONDS_PER_DAY],
  }),
};

function parseRetention(sla: Mapping, { retentionIs }: ContractSettings): RetentionRule {
  const text = slaText(sla);
  if (!/^p/i.test(text) && /\d\s*m(?![a-z])/i.test(text)) {
    throw wrongSlaValue(sla, 'is ambiguous for a retention. Write "months" or "minutes".');
  }
  const period = parsePeriod(text);
  if (!period) throw wrongSlaValue(sla, NO_DURATION);
  // A calendar can only step by whole months.
  const months = Math.floor(period.months);
  const seconds = period.seconds + Math.round((period.months - months) * 30 * SECONDS_PER_DAY);
  return {
    kind: "retention",
    period: { months, seconds },
    promise: retentionIs === "maximum" ? "delete" : "keep",
  };
}

// The oldest row alone can't show an early purge, since it may expire by the next run. So the first row after
// each of these shares of the period is recorded too.
const WITNESS_SHARES = [0.001, 0.01, 0.1, 0.5, 0.9];

function probeOldest(source: Source, path: PropertyPath | undefined, rule: RetentionRule): Probe<OldestRows> {
  if (!path) throw new PlanError("skipped", NO_SLA_COLUMN);
  const field = fieldAt(source, path);
  const column = asTime(source, field);
  requireWholeTable(source, ADD_FILTER);
  const cutoff = retentionCutoff(rule, source.now);
  const period = source.now.getTime() - cutoff.getTime();
  // Whole days keep the SQL the same from run to run, so that its result can be cached.
  const step = period > 3 * DAY ? DAY : 1;
  const isAfter = (share: number): string => {
    const start = new Date(Math.ceil((cutoff.getTime() + period * share) / step) * step);
    return compareTime(source, column, ">", exactly(start));
  };
  const conditions = [undefined, ...(rule.promise === "keep" ? WITNESS_SHARES.map(isAfter) : [])];
  const queries = conditions.map((condition) => ({
    aggregate: extremeRowTime(source, "min", column, condition),
    from: rowsOf(source),
  }));
  const rowsSql =
    rule.promise === "delete"
      ? `SELECT * FROM ${rowsOf(source, [compareTime(source, column, "<", exactly(cutoff))])}`
      : `SELECT * FROM ${rowsOf(source, [`${column.sql} IS NOT NULL`])}\nORDER BY ${column.sql} LIMIT 10`;
  const probe: Probe<OldestRows> = {
    ...probeAggregates(queries, ([oldest, ...witnesses]): OldestRows => ({
      kind: "oldest",
      oldest,
      witnesses: witnesses.filter((time) => time !== undefined),
    })),
    readsAll: true,
    evidence: { rowsSql },
  };
  return countingUnreadable(probe, source, field);
}

/** Rows from before this instant have expired. */
function retentionCutoff({ period }: RetentionRule, now: Date): Date {
  return DateTime.fromJSDate(now, { zone: "utc" }).minus(period).toJSDate();
}

function describePeriod({ period: { months, seconds } }: RetentionRule): string {
  const calendarPart = months % 12 === 0 ? countOf(months / 12, "year") : countOf(months, "month");
  return [months > 0 && calendarPart, seconds > 0 && formatDuration(seconds)].filter(Boolean).join(" and ");
}

export function evaluateRetention(
  rule: RetentionRule,
  measured: OldestRows,
  zone: string,
  now: Date,
  state?: CheckState,
): Evaluation {
  const cutoff = retentionCutoff(rule, now);
  const oldest = measured.oldest && endOfRowTime(measured.oldest, zone);
  const value = oldest ? Math.max(0, now.getTime() - oldest.getTime()) / 1000 : null;
  const found = measured.oldest
    ? `The oldest row is from ${describeRowTime(measured.oldest)}`
    : "No row has a timestamp";

  if (rule.promise === "delete") {
    const expected = `no row older than ${describePeriod(rule)}`;
    const status = oldest && oldest < cutoff ? "fail" : "pass";
    return { status, value, expected, message: `${found}; expected ${expected}` };
  }

  const expected = `rows kept for ${describePeriod(rule)}`;
  // A purge by date drops a whole day at once, so a date is covered only until that day starts.
  const grace = measured.oldest && "day" in measured.oldest ? DAY : 0;
  const dropped = (state?.witnesses ?? []).filter((seen) => {
    const time = new Date(seen).getTime();
    return time - grace > cutoff.getTime() && (!oldest || time < oldest.getTime());
  });
  const present = measured.witnesses.map((rowTime) => endOfRowTime(rowTime, zone).toISOString());
  // Dropped rows stay on the list until they are restored or expire.
  const witnesses = [...new Set([...dropped, ...present])].toSorted();
  const loss = dropped[0] ? `, but an earlier run saw rows from ${formatInstant(new Date(dropped[0]))}` : "";
  const status = dropped.length > 0 ? "fail" : "pass";
  const evaluation: Evaluation = {
    status,
    value,
    expected,
    message: `${found}${loss}; expected ${expected}`,
    state: { witnesses },
  };
  // Dropped rows that have expired since were not restored.
  const gone = (state?.witnesses ?? []).filter((seen) => !oldest || new Date(seen) < oldest);
  const [from, to] = [gone[0], gone.at(-1)];
  return status === "pass" && state?.failure && from && to
    ? { ...evaluation, agedOut: { from, to } }
    : evaluation;
}
