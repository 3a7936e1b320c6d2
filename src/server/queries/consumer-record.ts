import type { Knex } from "knex";
import { DateTime } from "luxon";
import { checksOf } from "../../checks/derive/checks-of.ts";
import { groupBy } from "../../lib/collections.ts";
import { type TargetKey, targetKeyOf } from "../../store/catalog/keys.ts";
import {
  type FailingCheck,
  listDailyViolations,
  listFailingChecks,
} from "../../store/overview/failing-checks.ts";
import { findingRank, oldestFirst } from "./checks.ts";
import type { Use, UsedContract } from "./evaluate-use.ts";
import { type ContractSummary, targetOf } from "./summary.ts";
import type { TrackRecord } from "./track-record.ts";

export type UsedFinding = UsedContract["results"][number] & {
  readonly [Key in "since" | "incident" | "acknowledgedBy"]: FailingCheck[Key] | null;
};

/** A contract's findings and history, as they concern one consumer. */
export interface ConsumerRecord {
  /** The worst first, and of those the oldest. */
  readonly results: readonly UsedFinding[];
  /** The days on which the contract was violated only by checks that the consumer doesn't depend on. */
  readonly daysViolatedElsewhere: readonly string[];
}

type Whole = ContractSummary & TrackRecord;

export function isSameVersion(used: UsedContract, { contract, version, server }: ContractSummary): boolean {
  return used.contract === contract && used.version === version && used.server === server;
}

/** Loads the records of a consumer with these `uses` in these contracts, and returns a function to look one up. */
export async function loadConsumerRecords(
  db: Knex,
  uses: readonly Use[],
  wholes: readonly Whole[],
): Promise<(used: UsedContract) => ConsumerRecord> {
  const failing = groupBy(await listFailingChecks(db, wholes.map(targetOf)), targetKeyOf);
  const elsewhere = groupBy(await loadDaysViolatedElsewhere(db, uses, wholes), targetKeyOf);
  return (used) => {
    const whole = wholes.find((each) => isSameVersion(used, each));
    const key = whole ? targetKeyOf(targetOf(whole)) : "";
    const results = used.results.map((result) => {
      const found = failing
        .get(key)
        ?.find(({ check, status }) => check === result.check && status === result.status);
      const { since = null, incident = null, acknowledgedBy = null } = found ?? {};
      return { ...result, since, incident, acknowledgedBy };
    });
    return {
      results: oldestFirst(results).toSorted((a, b) => findingRank(a) - findingRank(b)),
      daysViolatedElsewhere: elsewhere.get(key)?.map(({ day }) => day) ?? [],
    };
  };
}

/** A day stays violated unless the history shows which checks failed, and the contract still has them. */
async function loadDaysViolatedElsewhere(
  db: Knex,
  uses: readonly Use[],
  wholes: readonly Whole[],
): Promise<(TargetKey & { day: string })[]> {
  const unusedChecks = new Map<string, Set<string>>();
  const days = wholes.flatMap((whole) => {
    const target = targetOf(whole);
    const use = uses.find((each) => targetKeyOf(each.target) === targetKeyOf(target));
    const violated = whole.days.filter(({ compliantPercent }) => (compliantPercent ?? 100) < 100);
    if (!use || violated.length === 0) return [];
    const unused = new Set(checksOf(use.contract).map(({ id }) => id));
    for (const { id } of use.checks) unused.delete(id);
    if (unused.size === 0) return [];
    unusedChecks.set(targetKeyOf(target), unused);
    return violated.map(({ day }) => {
      const start = DateTime.fromISO(day, { zone: use.contract.settings.timezone });
      return { ...target, day, from: start.toJSDate(), to: start.plus({ days: 1 }).toJSDate() };
    });
  });
  return (await listDailyViolations(db, days)).filter(
    ({ checks, ...target }) =>
      checks.length > 0 && checks.every((check) => unusedChecks.get(targetKeyOf(target))?.has(check)),
  );
}
