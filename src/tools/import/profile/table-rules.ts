import { fieldAt } from "../../../checks/plan/field.ts";
import { asTime, compareTime, exactly } from "../../../checks/plan/times.ts";
import { formatDuration } from "../../../lib/text/format.ts";
import type { BusinessClock } from "../../../lib/time/business-time.ts";
import { parseDuration } from "../../../lib/time/duration.ts";
import { DAY, type Instant, SECONDS_PER_DAY, SECONDS_PER_HOUR } from "../../../lib/time/units.ts";
import type { TableDraft } from "../draft.ts";
import { dropFailingRules } from "../live/validate.ts";
import { type ColumnProfile, MIN_ROWS, proposeColumnRules } from "./column-rules.ts";
import { readColumnStatistics } from "./column-statistics.ts";
import { proposeDistinctRows, proposeKeys } from "./keys.ts";
import type { TableLoads } from "./load-history.ts";
import {
  comment,
  contractWith,
  LARGE_ROWS,
  leaveOut,
  ownChecksOf,
  type ProfiledTable,
} from "./profiled-table.ts";
import { RECENT_DAYS, type Cadence } from "./cadence.ts";
import { hasStopped, isDaily, lagFor, type ProposedServiceLevel, serviceLevelFor } from "./service-level.ts";
import { rowCountRule } from "./thresholds.ts";
import { planWindow, proposeWindow } from "./volume.ts";

/** With fewer, the older rows say too little to backtest with. */
const MIN_EARLIER_ROWS = 100;

function clockOf({ contract, source }: ProfiledTable): BusinessClock {
  return { timezone: source.timezone, calendar: contract.calendar };
}

export function proposeServiceLevel(table: ProfiledTable, loads: TableLoads): void {
  const { rows, cadence, reload, staleColumn } = loads;
  const { draft, source } = table;
  if (rows === 0 && !cadence) return;
  if (!cadence) {
    const reason = staleColumn
      ? `${staleColumn} has no time from the last year, so the table is not being loaded`
      : "no column says when rows arrive";
    return leaveOut(table, "freshness", reason);
  }
  const proposalFor = (by: Cadence): ProposedServiceLevel & { column: string } => ({
    column: by.column,
    ...serviceLevelFor(by, clockOf(table), source.now),
  });
  // The load time shows a late load hours before the times of the events do.
  const byReload = reload && isDaily(cadence, clockOf(table)) ? proposalFor(reload) : undefined;
  const { column, rule, reason } = byReload?.rule ? byReload : proposalFor(cadence);
  if (!rule) return leaveOut(table, "freshness", reason);
  if (rule.kind === "deadline") {
    draft.deadline = { column, time: `${String(rule.hour).padStart(2, "0")}:00` };
    return comment(table, `Due by ${draft.deadline.time} ${rule.zone}. ${reason}`);
  }
  const seconds = rule.maxAgeSeconds;
  draft.freshness =
    seconds % SECONDS_PER_DAY === 0
      ? { column, value: seconds / SECONDS_PER_DAY, unit: "d" }
      : { column, value: seconds / SECONDS_PER_HOUR, unit: "h" };
  comment(table, `At most ${formatDuration(seconds)} old. ${reason}`);
}

function maxAgeOf({ freshness }: TableDraft): number | undefined {
  return freshness && parseDuration(`${freshness.value}${freshness.unit}`);
}

function compareArrival(
  { source }: ProfiledTable,
  { column }: Cadence,
  operator: "<" | ">=",
  instant: Instant,
): string[] {
  return source.object.properties
    .filter(({ name }) => name === column)
    .map((property) => asTime(source, fieldAt(source, [property])))
    .map((time) => compareTime(source, time, operator, exactly(new Date(instant))));
}

/** The columns' statistics, and those of the rows from before the middle of the recent loads. */
async function readProfiles(
  table: ProfiledTable,
  cadence: Cadence | undefined,
  conditions: readonly string[],
): Promise<ColumnProfile[]> {
  const all = await readColumnStatistics(table, conditions);
  const middle = cadence?.recent[cadence.recent.length >> 1];
  if (!cadence || !middle || cadence.kind === "young") return all;
  const { span } = table.source;
  const spanMiddle = span ? (span.from.getTime() + span.to.getTime()) / 2 : -Infinity;
  const earlier = await readColumnStatistics(table, [
    ...conditions,
    ...compareArrival(table, cadence, "<", Math.max(middle.start.toMillis(), spanMiddle)),
  ]);
  const isEnough = (earlier[0]?.rows ?? 0) >= MIN_EARLIER_ROWS;
  return isEnough ? all.map((own, at) => ({ ...own, earlier: earlier[at] })) : all;
}

/** Runs `propose`, and then checks the rules that it has added, also where it failed halfway. */
export async function validateProposals(table: ProfiledTable, propose: () => unknown): Promise<void> {
  const known = new Set(ownChecksOf(table, contractWith(table)).map(({ id }) => id));
  try {
    await propose();
  } finally {
    const contract = contractWith(table);
    // A sweep finds what the window hides, and a rule is dropped once.
    const checks = ownChecksOf(table, contract).filter(({ id }) => !known.has(id));
    const swept = new Set(checks.map(({ sweep }) => sweep?.of));
    const request = { ...table.request, contract, checks: checks.filter(({ id }) => !swept.has(id)) };
    for (const { result, subject } of await dropFailingRules([table.draft], request)) {
      const rule = `a ${result.metric} rule on ${subject}`;
      if (result.status === "fail")
        leaveOut(table, rule, `it fails today. ${result.message.replace(/\.$/, "")}`);
      else leaveOut(table, rule, "it could not be checked", result.message);
    }
  }
}

/** Proposes all of one table's rules but its foreign keys, which need the keys of the others. */
export async function proposeTableRules(table: ProfiledTable, loads: TableLoads): Promise<void> {
  const { draft, source } = table;
  const { rows, cadence } = loads;
  if (rows === 0 && !cadence)
    return table.note(`${draft.name}: nothing is proposed, as the table has no rows.`);

  const clock = clockOf(table);
  const isLarge = rows >= LARGE_ROWS;
  const isLive = cadence !== undefined && !hasStopped(cadence, clock, source.now);
  // A window would change what a row count or a percentage that is there already means.
  const hasRowCount = draft.quality.some(({ metric }) => metric === "rowCount");
  const hasPercentage = draft.columns.some(({ quality }) => quality.some(({ unit }) => unit === "percent"));
  if (isLive && hasPercentage)
    leaveOut(table, "a window and anomaly rules", "a percentage from dbt holds for the whole table");
  const planned =
    isLive && !hasRowCount && !hasPercentage
      ? planWindow(table, cadence, { lag: lagFor(cadence, clock, source.now, maxAgeOf(draft)), isLarge })
      : undefined;
  const conditions =
    isLarge && planned
      ? compareArrival(table, planned.cadence, ">=", source.now.getTime() - RECENT_DAYS * DAY)
      : [];

  const profiles = await readProfiles(table, cadence, conditions);
  const given = new Set(draft.columns.flatMap(({ quality }) => quality));
  await validateProposals(table, async () => {
    await proposeKeys(table, profiles);
    if ((profiles[0]?.rows ?? 0) < MIN_ROWS) leaveOut(table, "rules on columns", "there are too few rows");
    else await proposeColumnRules(table, profiles, { conditions, windowRows: planned?.fewestRows });
  });
  const nullRates = draft.columns.flatMap((column) =>
    column.quality
      .filter((rule) => rule.metric === "nullValues" && !given.has(rule))
      .map((rule) => ({ column, rule })),
  );
  if (planned) await proposeWindow(table, planned, profiles, nullRates);
  if (!isLarge) await proposeDistinctRows(table, profiles);
  const isCountedWhole = !draft.window || (!isLarge && !source.span);
  if (isCountedWhole && !hasRowCount) draft.quality.push(rowCountRule(rows, draft.window !== undefined));
}
