import type { Mapping } from "../model.ts";
import type { Problems } from "../problems.ts";
import { warnOfIgnoredKeys } from "../unknown-keys.ts";
import { field, mappingValue, pick, lenientTextAt } from "../value.ts";
import { ARGUMENT_KEYS, ODCS_KEYS } from "./keys.ts";

export function warnOfForeignScheduler(rule: Mapping, problems: Problems): void {
  const scheduler = lenientTextAt(rule, "scheduler") ?? "cron";
  const schedule = field(rule, "schedule");
  if (!schedule || scheduler.toLowerCase() === "cron") return;
  problems.warn(
    schedule,
    `This schedule is for ${scheduler}, so the contract's is used. Write "scheduler: cron" to use it.`,
  );
}

/** The keys that say what a rule measures, by the type of rule that reads them. */
const KEYS_BY_TYPE: ReadonlyMap<string, readonly string[]> = new Map([
  ["library", ["metric", "rule"]],
  ["sql", ["query"]],
  ["custom", ["engine", "implementation"]],
]);

/** The rule's `type`, else the one that its keys imply, if any. */
function typeOf(rule: Mapping): string | undefined {
  const implied = [...KEYS_BY_TYPE].find(([, keys]) => keys.some((key) => field(rule, key)));
  return lenientTextAt(rule, "type")?.toLowerCase() ?? implied?.[0];
}

/** An expression with no unit of its own takes the rule's. */
function takesOuterUnit(rule: Mapping): boolean {
  const settings = field(rule, "implementation");
  return (
    settings?.kind === "mapping" && field(settings, "expression") !== undefined && !field(settings, "unit")
  );
}

/** A rule measures one thing, so the keys of another type of rule have no effect on it. */
function warnOfUnreadKeys(rule: Mapping, problems: Problems): void {
  const type = typeOf(rule) ?? "";
  const own = KEYS_BY_TYPE.get(type);
  // A rule for another engine is reported whole.
  if (!own || (type === "custom" && lenientTextAt(rule, "engine")?.toLowerCase() !== "contractd")) return;
  const unread = [
    ...[...KEYS_BY_TYPE.values()].flat().filter((key) => !own.includes(key)),
    ...(type === "custom" ? ["arguments", ...ARGUMENT_KEYS] : []),
    ...(type === "custom" && !takesOuterUnit(rule) ? ["unit"] : []),
  ];
  for (const [key, value] of Object.entries(pick(rule, unread))) {
    // A query beside a metric is that check's error.
    if (value.kind !== "null" && !(type === "library" && key === "query"))
      problems.warn(
        value,
        `"${key}" is ignored in a rule of type ${type}. Remove it, or give it a rule of its own.`,
      );
  }
  const [metric, older] = [lenientTextAt(rule, "metric"), lenientTextAt(rule, "rule")];
  if (type === "library" && metric && older && metric !== older)
    problems.warn(field(rule, "rule") ?? rule, '"rule" is ignored beside "metric". Remove it.');
}

function entriesOf(holder: Mapping, key: string): Mapping[] {
  const value = field(holder, key);
  return value?.kind === "list" ? value.items.filter((item) => item.kind === "mapping") : [];
}

/** The quality rules and relationships of a contract, an object or a property. Only their keys are validated here. */
export function readRuleClauses(holder: Mapping, problems: Problems): Mapping {
  for (const rule of entriesOf(holder, "quality")) {
    warnOfIgnoredKeys(rule, ODCS_KEYS.rule, problems);
    warnOfForeignScheduler(rule, problems);
    warnOfUnreadKeys(rule, problems);
  }
  for (const relationship of entriesOf(holder, "relationships")) {
    warnOfIgnoredKeys(relationship, ODCS_KEYS.relationship, problems);
  }
  return mappingValue(pick(holder, ["quality", "relationships"]), holder.line);
}
