import type { Check } from "../../checks/check.ts";
import { canBeSwept } from "../../checks/derive/sweeps.ts";
import { isSla, ruleTypeOf } from "../../checks/rules/registry.ts";
import type { Explanation, PlannedCheck } from "../../checks/run/explain.ts";
import type { Pruning } from "../../checks/run/pruning.ts";
import { describeWaiver, waiversInForce } from "../../checks/waivers.ts";
import type { Contract, Window } from "../../contract/model.ts";
import { pathName } from "../../contract/property-path.ts";
import { groupBy } from "../../lib/collections.ts";
import { formatDuration } from "../../lib/text/format.ts";

/** Advice about some of an object's checks. */
export interface Warning {
  readonly object: string;
  readonly checks: readonly string[];
  readonly message: string;
}

function fullScanRemedy({ rule, property, by }: Check, window: Window | undefined): string {
  if (by && isSla(rule))
    return "Freshness by segment must find the segments that have no recent rows. Give the rule a `schedule` of its own.";
  const column = property ? pathName(property) : "its column";
  const general = window
    ? "Give the rule a `schedule` of its own."
    : "Add `window: { column: …, last: 1d, keysWithin: 30d }` to the object's contractd property.";
  return ruleTypeOf(rule).fullScanAdvice?.(column, window !== undefined) ?? general;
}

function remedyOf(
  { check, readsAll }: PlannedCheck,
  window: Window | undefined,
  pruning: Pruning | undefined,
): string | undefined {
  if (pruning?.byFilter) return undefined;
  if (readsAll) return fullScanRemedy(check, window);
  if (window && pruning?.unsortedFormat !== undefined) {
    return (
      `The window can't prune, because the values of ${pathName(window.column)} (${pruning.unsortedFormat}) don't sort by time. ` +
      "Use a column whose format starts with the year, or add `partitionColumn` to the `window`."
    );
  }
  if (!window || !pruning?.hasUnprunedWindow) return undefined;
  return (
    `The window does not reduce the data scanned. Index or partition the table by ${pathName(window.column)}, ` +
    "or add `partitionColumn` to the `window`."
  );
}

/** The checks that read the whole of a table on each run, and how to avoid that. */
export function warningsOf({ objects }: Contract, { checks, pruning }: Explanation): Warning[] {
  return objects.flatMap(({ name, window }) => {
    const scans = checks.filter(
      ({ check, method }) => check.object === name && method === "scan" && !check.sweep,
    );
    const byRemedy = groupBy(scans, (planned) => remedyOf(planned, window, pruning.get(name)));
    return [...byRemedy].flatMap(([remedy, own]) => {
      const message = `The whole table ${name} is read on each run. ${remedy}`;
      return remedy ? { object: name, checks: own.map(({ check }) => check.id), message } : [];
    });
  });
}

function windowNote(object: string, { column, last, sweep }: Window): string {
  if (sweep !== undefined)
    return `These sweeps read the whole table ${object}. The daemon runs them every ${formatDuration(sweep)}, and \`check\` each time.`;
  return (
    `These checks cover only the last ${formatDuration(last)} of ${pathName(column)}. They never see a row that is ` +
    `backfilled or updated behind the window, or that has no ${pathName(column)}. ` +
    "Add `sweep: 7d` to the `window` to check the whole table that often."
  );
}

/** What each window hides, or else what its sweep reads. A constraint of the warehouse holds for every row. */
export function windowNotesOf({ objects }: Contract, { checks }: Explanation): Warning[] {
  return objects.flatMap(({ name, window }) => {
    if (!window) return [];
    const ids = checks
      .filter(({ check, method }) => check.object === name && method === "scan")
      .filter(({ check }) => (window.sweep === undefined ? canBeSwept(check, window) : check.sweep))
      .map(({ check }) => check.id);
    return ids.length > 0 ? { object: name, checks: ids, message: windowNote(name, window) } : [];
  });
}

/** The limits of the ways in which checks are measured, each once for an object. */
export function probeNotesOf({ checks }: Explanation): Warning[] {
  const noted = checks.flatMap(({ check: { id, object }, note }) =>
    note !== undefined && object !== null ? { id, object, note } : [],
  );
  return [...groupBy(noted, ({ object, note }) => `${object}\0${note}`).values()].flatMap((same) =>
    same[0] ? { object: same[0].object, checks: same.map(({ id }) => id), message: same[0].note } : [],
  );
}

/** The waivers in force, and the query that one with `rows` adds. */
export function waiverNotesOf(contract: Contract, { checks }: Explanation, now: Date): Warning[] {
  return checks.flatMap(({ check }) =>
    waiversInForce(check, contract, now).map((waiver) => {
      const cost =
        waiver.rows === undefined
          ? ""
          : " While it fails, each run sends one more query, for the other rows.";
      return {
        object: check.object ?? "",
        checks: [check.id],
        message: `This is waived ${describeWaiver(waiver)}.${cost}`,
      };
    }),
  );
}
