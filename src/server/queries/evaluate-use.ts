import type { CheckRun } from "../../tools/check/report.ts";
import type { Check } from "../../checks/check.ts";
import { type CheckOutline, checkOutlineOf, type ContractHeader } from "../../checks/outline.ts";
import type { AppliedWaiver, Status } from "../../checks/result.ts";
import { goesByLastChange, measuresRecency } from "../../checks/watched-tables.ts";
import { appliedWaiverOf } from "../../checks/waivers.ts";
import type { Contract } from "../../contract/model.ts";
import { formatInstant, listOf } from "../../lib/text/format.ts";
import { validityFinder } from "../../alerting/slo/status.ts";
import { type Health, healthOf } from "../../store/history/health.ts";
import type { TargetResults } from "../../store/history/latest.ts";
import type { RecordedResult } from "../../store/history/results.ts";

type CheckIdentity = Pick<RecordedResult, "check" | "object" | "property" | "metric" | "severity">;

interface UsedResult extends CheckIdentity, Pick<RecordedResult, "value" | "expected" | "message"> {
  /** `unknown` where the result is missing or too old. */
  readonly status: Status | "unknown";
  readonly waiver?: AppliedWaiver;
  readonly checkedAt: string | null;
}

/** What one consumer uses of one contract on one server. */
export interface UsedContract {
  readonly contract: string;
  readonly version: string;
  readonly server: string;
  readonly owner: string | null;
  readonly status: Health;
  readonly checkedAt: string | null;
  readonly counts: Readonly<Record<UsedResult["status"], number>>;
  /** The results that failed, could not be measured, or are unknown. */
  readonly results: readonly UsedResult[];
}

/** The checks of one target that a consumer depends on. */
export interface Use<C = Contract, K = Check> {
  readonly contract: C;
  readonly checks: readonly K[];
  readonly target: TargetResults;
}

export function evaluateUse(use: Use, now: Date, dataSince?: Date): UsedContract {
  const objects = new Set(use.checks.flatMap(({ object }) => object ?? []));
  const recency = dataSince ? [...objects].map((object) => evaluateDataSince(use, object, dataSince)) : [];
  const checks = use.checks.map((check) => checkOutlineOf(check, use.contract));
  return evaluateOutline({ ...use, checks }, now, recency);
}

/** Evaluates the checks that a consumer depends on by their latest results. A result that is too old is unknown. */
export function evaluateOutline(
  use: Use<ContractHeader, CheckOutline>,
  now: Date,
  recency: readonly UsedResult[] = [],
): UsedContract {
  const { contract, checks } = use;
  const { server, owner, schedule, shortestInterval, results } = use.target;
  const latest = new Map(results.map((result) => [result.check, result]));
  const ends = new Set(results.map(({ finishedAt }) => finishedAt));
  const slots = { contract, schedule, shortestInterval: shortestInterval ?? undefined };
  const validities = new Map(
    [...ends].map((end) => [end, validityFinder({ ...slots, finishedAt: Date.parse(end) })]),
  );
  const evaluated = checks.map((check): UsedResult => {
    const result = latest.get(check.id);
    const validity = result && validities.get(result.finishedAt)?.(check);
    if (!result || !validity) return unknown(check, null, "Not measured yet");
    const { status, value, expected, message, checkedAt } = result;
    const measured = { status, value, expected, message, checkedAt };
    // A spread is several times slower here, and the list of consumers evaluates every check.
    if (now.getTime() <= validity.overdueAt)
      return Object.assign(identityOf(check), waivedPart(result, check, now), measured);
    const [last, due] = [checkedAt, validity.dueAt].map((instant) => formatInstant(new Date(instant)));
    return unknown(check, checkedAt, `Last measured at ${last} (${status}), and due again at ${due}`);
  });
  return summary({ contract: contract.id, version: contract.version, server, owner }, [
    ...evaluated,
    ...recency,
  ]);
}

/** Only an SLA measures a table's newest row. Of several, the latest time counts. */
function evaluateDataSince({ checks, target }: Use, object: string, since: Date): UsedResult {
  const expected = `a row from ${formatInstant(since)} or later`;
  const identity = { check: `${object}.dataSince`, object, property: null, metric: "dataSince" };
  const result = { ...identity, severity: "error", value: null, expected } as const;
  const slas = checks.filter((check) => check.object === object && !check.by && measuresRecency(check));
  // A table that was rebuilt from stale sources has changed, and has no newer row.
  const onRows = slas.filter((check) => !goesByLastChange(check));
  const ids = (onRows.length > 0 ? onRows : slas).map(({ id }) => id);
  const [newest] = target.results
    .flatMap(({ check, newestRowAt, checkedAt }) =>
      newestRowAt !== null && ids.includes(check) ? { at: new Date(newestRowAt), checkedAt } : [],
    )
    .toSorted((a, b) => b.at.getTime() - a.at.getTime());
  if (!newest) {
    const reason =
      onRows.length > 0
        ? `The last run of ${listOf(ids)} recorded none`
        : `Its owner can add an SLA with no \`by\` that measures it, such as { property: latency, value: 1d, element: ${object}.COLUMN }`;
    const message = `The time of the newest row of ${object} is not known. ${reason}`;
    return { ...result, status: "unknown", message, checkedAt: null };
  }
  const { at, checkedAt } = newest;
  const finding = onRows.length > 0 ? `The newest row of ${object} is from` : `${object} last changed at`;
  const message = `${finding} ${formatInstant(at)}, as of ${formatInstant(new Date(checkedAt))}; expected ${expected}`;
  return { ...result, status: at >= since ? "pass" : "fail", message, checkedAt };
}

/** An upstream contract of which there are no results to go by. */
export function unmonitoredUse(contract: string): UsedContract {
  const identity = {
    check: "monitored",
    object: null,
    property: null,
    metric: "monitored",
    severity: "error",
  } as const;
  const message = `${contract} is named in dependsOn, but is not monitored`;
  return summary({ contract, version: "", server: "", owner: null }, [
    { ...identity, status: "unknown", value: null, expected: null, message, checkedAt: null },
  ]);
}

/** A version that the consumer asks for, and that is not offered. */
export function withdrawnUse({ contract, version, server, results }: CheckRun): UsedContract {
  const evaluated = results.map((result) => ({ ...result, checkedAt: null }));
  return summary({ contract, version, server, owner: null }, evaluated);
}

/** A failure whose waiver has ended, or was deleted or narrowed, counts in full, also before the check has run again. */
function waivedPart(
  { waiver: recorded, severity, value }: RecordedResult,
  { waivers }: CheckOutline,
  now: Date,
): Partial<Pick<UsedResult, "waiver" | "severity">> {
  const waiver = waivers?.find(
    ({ endsAt, upTo, rows }) =>
      now < endsAt &&
      (upTo === undefined || (value !== null && value <= upTo.value)) &&
      (rows === undefined || rows === recorded?.rows),
  );
  return recorded && waiver ? { waiver: appliedWaiverOf(waiver), severity } : {};
}

function identityOf({ id, object, property, metric, severity }: CheckOutline): CheckIdentity {
  return { check: id, object, property, metric, severity };
}

function unknown(check: CheckOutline, checkedAt: string | null, message: string): UsedResult {
  return { ...identityOf(check), status: "unknown", value: null, expected: null, message, checkedAt };
}

function summary(
  target: Pick<UsedContract, "contract" | "version" | "server" | "owner">,
  all: readonly UsedResult[],
): UsedContract {
  const counts = { pass: 0, fail: 0, error: 0, skipped: 0, unknown: 0 };
  for (const { status } of all) counts[status] += 1;
  const results = all.filter(({ status }) => status !== "pass" && status !== "skipped");
  const checkedAt =
    all
      .flatMap((result) => result.checkedAt ?? [])
      .toSorted()
      .at(-1) ?? null;
  return { ...target, status: healthOf({ counts, results }), checkedAt, counts, results };
}
