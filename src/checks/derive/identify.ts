import type { PropertyPath, Scalar } from "../../contract/model.ts";
import { pathName } from "../../contract/property-path.ts";
import { groupBy } from "../../lib/collections.ts";
import { compareText } from "../../lib/text/compare.ts";
import type { Check } from "../check.ts";
import type { Draft } from "./draft.ts";
import { spellingOf } from "./values.ts";

export interface Identified {
  readonly checks: Check[];
  /** Checks that only a number tells apart, each group with the id that they would share. */
  readonly ties: { readonly id: string; readonly checks: readonly Check[] }[];
}

/** Equal for two drafts that state the same rule, whatever their lines, descriptions and order of lists. */
function ruleKeyOf({ object, property, metric, severity, schedule, rule, by, filter }: Draft): string {
  const steps = (path: PropertyPath): string[] => path.map(({ name }) => name);
  return JSON.stringify(
    [object, property && steps(property), metric, severity, schedule, rule, by?.map(steps), filter],
    (key, value: unknown) => {
      if (key === "key") return (value as PropertyPath[]).map(steps);
      return value && (key === "validValues" || key === "values") ? spellingOf(value as Scalar[]) : value;
    },
  );
}

function subjectOf({ object, property }: Draft): string[] {
  return [...(object === null ? [] : [object]), ...(property ? [pathName(property)] : [])];
}

function derivedId(draft: Draft): string {
  const severity = draft.severity === "warning" ? ["warning"] : [];
  return [...subjectOf(draft), draft.metric, ...(draft.qualifiers ?? []), ...severity].join(".");
}

/**
 * Decides which draft gets an id that several want. The order in the file is ignored, and thresholds are
 * compared last.
 */
function byPriority(a: Draft, b: Draft): number {
  const priority = (draft: Draft): string => {
    const operators =
      "threshold" in draft.rule ? draft.rule.threshold.conditions.map(({ operator }) => operator) : [];
    const rank = draft.givenId !== undefined ? 0 : draft.isListed ? 2 : 1;
    return JSON.stringify([rank, derivedId(draft), operators, draft.schedule, draft.description]);
  };
  const [first, second] = [ruleKeyOf(a), ruleKeyOf(b)];
  return (
    compareText(priority(a), priority(b)) ||
    first.localeCompare(second, "en", { numeric: true }) ||
    compareText(first, second)
  );
}

/** A rule that is written twice is one check, unless the two have different ids. */
function withoutRepeats(drafts: readonly Draft[]): Draft[] {
  const kept = new Map<Draft, Draft>();
  // An unenforced rule doesn't hold its clause's content, so two of them can't be compared.
  const isEnforced = ({ rule }: Draft): boolean => rule.kind !== "unenforced";
  for (const same of groupBy(drafts.filter(isEnforced), ruleKeyOf).values()) {
    const ranked = same.sort(byPriority);
    const description = ranked.find((draft) => draft.description)?.description;
    for (const [givenId, [first]] of groupBy(ranked, (draft) => draft.givenId ?? "")) {
      if (first && (givenId !== "" || first === ranked[0]))
        kept.set(first, { ...first, description: first.description ?? description });
    }
  }
  return drafts.flatMap((draft) => (isEnforced(draft) ? (kept.get(draft) ?? []) : draft));
}

/**
 * Groups drafts by the id that they would get. An id that is given several times gets the object and property
 * appended.
 */
function groupByWantedId(drafts: readonly Draft[]): Map<string, Draft[]> {
  const byGivenId = groupBy(drafts, (draft) => draft.givenId ?? "");
  return groupBy(drafts, (draft) => {
    if (draft.givenId === undefined) return derivedId(draft);
    return byGivenId.get(draft.givenId)?.length === 1
      ? draft.givenId
      : [draft.givenId, ...subjectOf(draft)].join(".");
  });
}

function toCheck(
  { object, property, metric, severity, rule, by, filter, schedule, description, line }: Draft,
  id: string,
): Check {
  return {
    id,
    object,
    property,
    metric,
    severity,
    rule,
    ...(by && { by }),
    ...(filter && { filter }),
    schedule,
    description,
    line,
  };
}

/** Gives each distinct rule its id, and keeps the order of the drafts. */
export function identify(all: readonly Draft[]): Identified {
  const drafts = withoutRepeats(all);
  const groups = groupByWantedId(drafts);
  const checks = new Map<Draft, Check>();
  const ties: Identified["ties"] = [];
  for (const [id, candidates] of groups) {
    let number = 1;
    const nextId = (): string => {
      do number += 1;
      while (groups.has(`${id}.${number}`));
      return `${id}.${number}`;
    };
    candidates
      .sort(byPriority)
      .forEach((draft, index) => checks.set(draft, toCheck(draft, index === 0 ? id : nextId())));
    const listed = candidates.filter((draft) => draft.isListed).flatMap((draft) => checks.get(draft) ?? []);
    if (candidates.length > 1) ties.push({ id, checks: listed });
  }
  return { checks: drafts.flatMap((draft) => checks.get(draft) ?? []), ties };
}
