import type { Knex } from "knex";
import type { Check, Severity } from "../../checks/check.ts";
import type { AppliedWaiver, Method, Status } from "../../checks/result.ts";
import { ruleTypeNamed, scaleOf } from "../../checks/rules/registry.ts";
import type { ChartScale } from "../../checks/rules/rule-type.ts";
import { pathName } from "../../contract/property-path.ts";
import { DAY } from "../../lib/time/units.ts";
import { listTargetResults } from "../../store/history/latest.ts";
import type { RecordedResult } from "../../store/history/results.ts";
import { loadLatestSegments, type RecordedSegment } from "../../store/history/segments.ts";
import { type FailingCheck, listFailingChecks } from "../../store/overview/failing-checks.ts";
import { loadSeries, type Series } from "../../store/overview/series.ts";
import type { FoundContract } from "./find-contract.ts";
import { type PageInfo, pageOf, type Paging } from "./paging.ts";
import { targetOf } from "./summary.ts";

/** A check with its latest result, whose fields are null until it has run. */
export interface CheckSummary
  extends ChartScale, Pick<RecordedResult, "check" | "object" | "property" | "metric"> {
  readonly severity: Severity;
  readonly description: string | null;
  readonly status: Status | null;
  readonly value: number | null;
  readonly expected: string | null;
  readonly message: string | null;
  readonly method: Method | null;
  readonly waiver: AppliedWaiver | null;
  readonly checkedAt: string | null;
  /** Since when it has failed, or could not be measured. Null with any other status. */
  readonly since: string | null;
  /** The unresolved incident of its failure. */
  readonly incident: string | null;
  /** For a check with `by`: those that its latest result lists. */
  readonly segments?: readonly RecordedSegment[];
}

export interface ChartedCheck extends CheckSummary, Series {}

export interface CheckPage extends PageInfo {
  readonly from: string;
  readonly to: string;
  readonly checks: readonly ChartedCheck[];
}

const NO_RESULTS: Series = { history: [], totals: { results: 0, failures: 0 } };

/** Failures come first, and schema checks and skipped checks last. */
export async function readCheckSummaries(
  db: Knex,
  { summary, checks }: FoundContract,
): Promise<CheckSummary[]> {
  const results = new Map(
    (await listTargetResults(db, targetOf(summary))).map((result) => [result.check, result]),
  );
  const failing = new Map(
    (await listFailingChecks(db, [targetOf(summary)])).map((each) => [each.check, each]),
  );
  const segments = checks.some(({ by }) => by) ? await loadLatestSegments(db, targetOf(summary)) : undefined;
  return checks
    .map((check) => ({
      ...summaryOf(check, results.get(check.id), failing.get(check.id)),
      ...(check.by && { segments: segments?.get(check.id) ?? [] }),
    }))
    .toSorted((a, b) => rankOf(a) - rankOf(b));
}

export async function chartChecks(
  db: Knex,
  { summary }: FoundContract,
  states: readonly CheckSummary[],
  { days, ...paging }: Paging & { days: number },
  to: Date,
): Promise<CheckPage> {
  const { items, ...pageInfo } = pageOf(states, paging);
  const from = new Date(to.getTime() - days * DAY);
  const ids = items.map(({ check }) => check);
  const series = await loadSeries(db, targetOf(summary), ids, { from, to });
  const checks = items.map((state) => ({ ...state, ...(series.get(state.check) ?? NO_RESULTS) }));
  return { from: from.toISOString(), to: to.toISOString(), checks, ...pageInfo };
}

/** While such a check passes, its history is a flat line. */
export function isRoutine(state: CheckSummary): boolean {
  return isSchemaCheck(state) || (state.limits.join() === "0" && state.unit !== "seconds");
}

function isSchemaCheck({ metric }: CheckSummary): boolean {
  return ruleTypeNamed(metric)?.scope === "schema";
}

const FAILING_SEGMENTS: ChartScale = { unit: "number", limits: [0] };

function summaryOf(
  check: Check,
  result: RecordedResult | undefined,
  failing: FailingCheck | undefined,
): CheckSummary {
  const { id, object, property, metric, severity, rule, description = null } = check;
  const unenforced = rule.kind === "unenforced" ? rule : undefined;
  return {
    check: id,
    object,
    property: property ? pathName(property) : null,
    metric,
    severity: result?.waiver ? result.severity : severity,
    description,
    status: result?.status ?? unenforced?.status ?? null,
    value: result?.value ?? null,
    expected: result?.expected ?? null,
    message: result?.message ?? unenforced?.reason ?? null,
    method: result?.method ?? null,
    waiver: result?.waiver ?? null,
    checkedAt: result?.checkedAt ?? null,
    since: failing?.since ?? null,
    incident: failing?.incident ?? null,
    ...(check.by ? FAILING_SEGMENTS : scaleOf(rule)),
  };
}

/** The order in which findings are listed: what breaks the contract, what is not known, and then warnings. */
export function findingRank({ status, severity }: { status: string | null; severity: Severity }): number {
  if (status === "fail") return severity === "error" ? 0 : 2;
  return 1;
}

export function oldestFirst<Finding extends { since: string | null }>(
  findings: readonly Finding[],
): Finding[] {
  return findings.toSorted((a, b) => (a.since ?? "~").localeCompare(b.since ?? "~"));
}

/** The finding that dates a group of them. The oldest may be a rule that was broken long before an outage. */
export function medianBySince<Finding extends { since: string | null }>(
  findings: readonly Finding[],
): Finding | undefined {
  return oldestFirst(findings)[Math.floor(findings.length / 2)];
}

function rankOf(state: CheckSummary): number {
  if (state.status === "fail" || state.status === "error") return findingRank(state);
  if (state.status === "skipped") return 6;
  if (isSchemaCheck(state)) return 5;
  return isRoutine(state) ? 4 : 3;
}
