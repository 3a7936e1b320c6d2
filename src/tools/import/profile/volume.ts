import type { Check } from "../../../checks/check.ts";
import { isNumeric } from "../../../checks/plan/numbers.ts";
import { countOf, listOf } from "../../../lib/text/format.ts";
import { DAY, SECONDS_PER_DAY, SECONDS_PER_HOUR } from "../../../lib/time/units.ts";
import { replayChecks } from "../../replay/replay.ts";
import { alertsIn, type DatedResult } from "../../replay/report.ts";
import { replaySteps } from "../../replay/steps.ts";
import type { ColumnDraft, QualityRule, WindowDraft } from "../draft.ts";
import type { ColumnStatistics } from "./column-statistics.ts";
import { isPrivate } from "./enumerations.ts";
import { soundsLikeMeasure } from "./names.ts";
import { comment, contractWith, leaveOut, ownChecksOf, type ProfiledTable } from "./profiled-table.ts";
import type { Cadence } from "./cadence.ts";

/** Two month ends. Each day of it costs a query or two. */
const BACKTEST_DAYS = 62;
/** The rule needs these days to learn from. */
const LEARNING_DAYS = 14;
/** A table's past has real incidents too. */
const ALLOWED_VOLUME_ALERTS = 1;
const MAX_MEANS = 2;
const MIN_ROWS_FOR_MEAN = 100;
/** A longer lag would keep new rows from being checked for too long. */
const MAX_LAG = 2 * SECONDS_PER_DAY;
const VOLUME = "volume";
const VOLUME_RULE = "an anomaly rule on the row count";
const HOURLY = "0 * * * *";

/** A window that a table is to get, if its rules pass their backtest. */
export interface PlannedWindow {
  readonly window: WindowDraft;
  readonly cadence: Cadence;
  /** Whether its rows can be counted by the day. */
  readonly hasVolume: boolean;
  readonly isLarge: boolean;
  /** The rows of its quietest day. */
  readonly fewestRows: number;
}

/** Why a table's rows can't be counted by the day, if so. */
function whyNoVolume({ column, kind, role, weekdays }: Cadence, lag: number): string | undefined {
  if (kind === "young") return `${column} goes back less than two weeks`;
  if (!weekdays) return `${column} has no set weekdays with rows`;
  if (role === "update") return `an update of ${column} moves a row to a later day`;
  return lag > MAX_LAG ? "a day's rows may take over two days to arrive" : undefined;
}

/** A small table gets a window only for the sake of its anomaly rules, and so its sweep comes each hour. */
export function planWindow(
  table: ProfiledTable,
  cadence: Cadence,
  { lag, isLarge }: { lag: number; isLarge: boolean },
): PlannedWindow | undefined {
  const { window: given } = table.draft;
  const reason = whyNoVolume(cadence, lag);
  if (reason) leaveOut(table, VOLUME_RULE, reason);
  const hasVolume = reason === undefined;
  if (!hasVolume && (given || !isLarge)) return undefined;
  const window: WindowDraft = {
    column: cadence.column,
    last: lag > MAX_LAG ? `${Math.ceil(lag / SECONDS_PER_DAY) + 1}d` : "1d",
    align: "day",
    lag: lag > 0 && lag <= MAX_LAG ? `${Math.ceil(lag / SECONDS_PER_HOUR)}h` : undefined,
    keysWithin: given?.keysWithin ?? (isLarge ? "30d" : undefined),
    // A table that is given a window refuses to be read whole.
    sweep: given ? undefined : isLarge ? "7d" : "1h",
  };
  const whole = cadence.recent.length > 2 ? cadence.recent.slice(1, -1) : cadence.recent;
  return { window, cadence, hasVolume, isLarge, fewestRows: Math.min(...whole.map(({ rows }) => rows)) };
}

function anomalyRule(anomaly: string, sensitivity?: "low", allowCatchUp?: true): QualityRule {
  return { type: "custom", engine: "contractd", implementation: { anomaly, sensitivity, allowCatchUp } };
}

/** A mean is `skipped` on a day with no rows, and jumps about on one with few. */
function measuresOf(
  { cadence, fewestRows }: PlannedWindow,
  columns: readonly ColumnStatistics[],
): ColumnDraft[] {
  if (cadence.weekdays?.length !== 7 || fewestRows < MIN_ROWS_FOR_MEAN) return [];
  return columns
    .filter(
      ({ field, column, rows, present }) =>
        present === rows && isNumeric(field.type) && !isPrivate(field, column),
    )
    .map(({ column }) => column)
    .filter(({ name }) => soundsLikeMeasure(name))
    .slice(0, MAX_MEANS);
}

interface Backtest {
  /** The days on which an alert would have opened. */
  readonly alerts: readonly string[];
  /** Why it can't be proposed, however few those are. */
  readonly fault?: { readonly reason: string; readonly detail?: string };
}

/** Whether twice the rows would have passed on most days. */
function missesDoubledLoads(results: readonly DatedResult[]): boolean {
  const loaded = results.filter(({ status, value }) => status === "pass" && value);
  const missed = loaded.filter(({ value, expectedHigh = Infinity }) => 2 * (value ?? 0) <= expectedHigh);
  return missed.length > loaded.length / 2;
}

function backtestOf(results: readonly DatedResult[], isVolume: boolean): Backtest {
  const alerts = alertsIn(results).map(({ openedAt }) => openedAt.slice(0, 10));
  const [error, last] = [results.find(({ status }) => status === "error"), results.at(-1)];
  if (error) return { alerts, fault: { reason: "it could not be backtested", detail: error.message } };
  if (isVolume && missesDoubledLoads(results))
    return {
      alerts,
      fault: { reason: "the days have so few rows, or vary so much, that a doubled load would pass" },
    };
  if (last?.status === "pass") return { alerts };
  const reason = last?.status === "fail" ? "it fails today" : "it can't be evaluated yet";
  return { alerts, fault: { reason, detail: last?.message ?? "" } };
}

/** Replays rules on the table's past, each under its own `id`. */
async function backtest(
  table: ProfiledTable,
  { window }: PlannedWindow,
  days: number,
  rules: readonly { readonly id: string; readonly rule: QualityRule; readonly column?: ColumnDraft }[],
): Promise<(id: string) => Backtest> {
  const rulesOn = (column?: ColumnDraft): QualityRule[] =>
    rules.filter((each) => each.column === column).map(({ id, rule }) => ({ id, ...rule }));
  const columns = table.draft.columns.map((column) => ({ ...column, quality: rulesOn(column) }));
  const contract = contractWith(table, { window, columns, quality: rulesOn() });
  const isWanted = (check: Check): boolean => rules.some(({ id }) => id === check.id);
  const { now } = table.source;
  const period = { from: new Date(now.getTime() - days * DAY), to: now };
  const steps = replaySteps(contract, ownChecksOf(table, contract).filter(isWanted), {
    period,
    every: SECONDS_PER_DAY,
    defaultSchedule: HOURLY,
  });
  const { results } = await replayChecks({ ...table.request, contract }, steps, { defaultSchedule: HOURLY });
  return (id) =>
    backtestOf(
      results.filter(({ check }) => check === id),
      id.startsWith(VOLUME),
    );
}

function describeAlerts({ alerts }: Backtest): string {
  return alerts.length > 0 ? `${countOf(alerts.length, "alert")}, on ${listOf(alerts, 3)}` : "no alert";
}

/** Adds the window and the anomaly rules that pass their backtest, and takes away the null rates that don't. */
export async function proposeWindow(
  table: ProfiledTable,
  planned: PlannedWindow,
  columns: readonly ColumnStatistics[],
  nullRates: readonly { readonly column: ColumnDraft; readonly rule: QualityRule }[],
): Promise<void> {
  const { draft, source } = table;
  const { window, cadence, hasVolume, isLarge } = planned;
  const history = (source.now.getTime() - (cadence.days[0]?.first ?? 0)) / DAY;
  const days = Math.max(1, Math.min(BACKTEST_DAYS, Math.floor(history) - LEARNING_DAYS));
  // Going by the load time, the rows of a missed load count for the day on which they come.
  const allowCatchUp = cadence.role === "load" || undefined;
  const volumes = (hasVolume ? [undefined, "low" as const] : []).map((sensitivity) => ({
    id: `${VOLUME}_${sensitivity ?? "medium"}`,
    rule: anomalyRule("rowCount", sensitivity, allowCatchUp),
  }));
  const means = (hasVolume ? measuresOf(planned, columns) : []).map((column, at) => ({
    id: `mean_${at}`,
    rule: anomalyRule("mean"),
    column,
  }));
  const rates = nullRates.map((each, at) => ({ id: `nulls_${at}`, ...each }));
  const resultOf = await backtest(table, planned, days, [...volumes, ...means, ...rates]);
  const passes = (id: string, rule: string, allowed: number): boolean => {
    const result = resultOf(id);
    const { alerts, fault } = result;
    if (alerts.length > allowed)
      leaveOut(table, rule, `over ${countOf(days, "day")} it would have raised ${describeAlerts(result)}`);
    else if (fault) leaveOut(table, rule, fault.reason, fault.detail);
    return alerts.length <= allowed && !fault;
  };

  const costOf = ({ id }: { id: string }): number =>
    resultOf(id).alerts.length + (resultOf(id).fault ? days : 0);
  const [volume] = volumes.toSorted((a, b) => costOf(a) - costOf(b));
  if (volume && passes(volume.id, VOLUME_RULE, ALLOWED_VOLUME_ALERTS)) {
    draft.quality.push(volume.rule);
    comment(
      table,
      `Anomaly rule on the rows of each day. Backtest over ${countOf(days, "day")}: ${describeAlerts(resultOf(volume.id))}.`,
    );
  } else if (!isLarge || draft.window) return;

  draft.window = window;
  comment(table, describeWindow(planned));
  for (const { id, column } of means) {
    // It is backtested at a higher sensitivity than it gets, so that a near miss leaves it out.
    if (passes(id, `an anomaly rule on the mean of ${column.name}`, 0))
      column.quality.push(anomalyRule("mean", "low"));
  }
  for (const { id, column, rule } of rates) {
    if (!passes(id, `a null rate for ${column.name}`, 0))
      column.quality = column.quality.filter((other) => other !== rule);
  }
}

function describeWindow({ window: { last, lag, sweep } }: PlannedWindow): string {
  return [
    `Each run checks the last ${last} of rows${sweep ? `, and a sweep checks all of them every ${sweep}` : ""}.`,
    ...(lag ? [`A day is counted ${lag} after its end, when its rows are overdue.`] : []),
  ].join(" ");
}
