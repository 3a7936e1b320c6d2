import { createHash } from "node:crypto";
import type { Mapping, PropertyPath, SchemaObject } from "../../contract/model.ts";
import { ClauseError, readOr } from "../../contract/problems.ts";
import { asText, field, lenientTextAt } from "../../contract/value.ts";
import { cronProblem } from "../../lib/time/cron.ts";
import type { Check, Severity } from "../check.ts";
import type { Rule } from "../rules/registry.ts";
import type { UnenforcedRule } from "../rules/unenforced.ts";

/** The object and the property that a clause is written under. */
export interface ClauseLocation {
  readonly object?: SchemaObject;
  readonly property?: PropertyPath;
}

export interface PropertyLocation extends ClauseLocation {
  readonly object: SchemaObject;
  readonly property: PropertyPath;
  readonly clauses: Mapping;
}

/** A check that has no id yet. */
export interface Draft extends Omit<Check, "id"> {
  /** The id that the contract gives it. */
  readonly givenId?: string;
  /** What sets its measurement apart from others of its metric on the same property. Never a threshold. */
  readonly qualifiers?: readonly string[];
  /** Whether it comes from a list of rules or SLAs, whose entries can have an `id`, and not from a keyword. */
  readonly isListed?: boolean;
  /** That entry, as written. */
  readonly entry?: Mapping;
}

/** All of a draft but its location and its rule. */
export interface DraftFields extends Omit<Draft, "object" | "property" | "rule" | "severity"> {
  readonly severity?: Severity;
}

const WARNING_SEVERITIES = /^(warning|warn|info|low|minor)$/i;

/** The fields that quality rules, SLAs and relationships have in common. */
export function commonFieldsOf(entry: Mapping, metric: string): DraftFields {
  return {
    metric,
    givenId: lenientTextAt(entry, "id"),
    severity: WARNING_SEVERITIES.test(lenientTextAt(entry, "severity") ?? "") ? "warning" : "error",
    description: lenientTextAt(entry, "description") ?? lenientTextAt(entry, "name"),
    isListed: true,
    entry,
    line: entry.line,
  };
}

/** The entry's own cron schedule. One that is meant for another scheduler is left to it. */
export function scheduleOf(entry: Mapping): string | undefined {
  const value = field(entry, "schedule");
  if (!value || (lenientTextAt(entry, "scheduler") ?? "cron").toLowerCase() !== "cron") return undefined;
  const schedule = asText(value, "schedule").trim();
  const problem = cronProblem(schedule);
  if (problem !== undefined) throw new ClauseError(value, problem);
  return schedule;
}

export function skipped(reason: string): UnenforcedRule {
  return { kind: "unenforced", status: "skipped", reason };
}

function toDraft({ object, property }: ClauseLocation, fields: DraftFields, rule: Rule): Draft {
  return { ...fields, severity: fields.severity ?? "error", object: object?.name ?? null, property, rule };
}

/**
 * The drafts of `derive`, or an `error` draft if the clause is malformed. That draft has the same id, the line
 * of the mistake, and no schedule of its own, so that the mistake is reported at once.
 */
export function draftsOr(location: ClauseLocation, fields: DraftFields, derive: () => Draft[]): Draft[] {
  return readOr(derive, ({ line, message }) => [
    toDraft(
      location,
      { ...fields, schedule: undefined, by: undefined, filter: undefined, line },
      { kind: "unenforced", status: "error", reason: message },
    ),
  ]);
}

/** The draft of the rule that `read` returns. None if it returns no rule, as for `required: false`. */
export function draft(location: ClauseLocation, fields: DraftFields, read: () => Rule | undefined): Draft[] {
  return draftsOr(location, fields, () => {
    const rule = read();
    return rule ? [toDraft(location, fields, rule)] : [];
  });
}

/** The check that some of a property's keywords make together, on the line of the first. None without them. */
export function keywordDrafts(
  location: PropertyLocation,
  metric: string,
  keywords: readonly string[],
  read: () => Rule | undefined,
): Draft[] {
  const lines = keywords.flatMap((keyword) => field(location.clauses, keyword)?.line ?? []);
  return lines.length === 0 ? [] : draft(location, { metric, line: Math.min(...lines) }, read);
}

/** Stands in an id for something too long to spell out. */
export function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 8);
}
