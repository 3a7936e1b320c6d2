import type { Contract, Window } from "../../contract/model.ts";
import type { Check } from "../check.ts";
import { isWindowed, scopeOf } from "../rules/registry.ts";
import { ROW_SCOPES } from "../rules/rule-type.ts";

/** Whether the window hides bad rows from the check. An aggregate is not swept: its threshold is for one window. */
export function canBeSwept({ rule, property, sweep }: Check, window: Window): boolean {
  return !sweep && ROW_SCOPES.includes(scopeOf(rule)) && isWindowed(rule, property, window);
}

/** Adds a sweep after each check whose window asks for one. Its id is the check's, with `.sweep`. */
export function withSweeps(checks: readonly Check[], { objects }: Contract): Check[] {
  const windows = new Map(objects.map(({ name, window }) => [name, window]));
  const taken = new Set(checks.map(({ id }) => id));
  return checks.flatMap((check) => {
    const window = check.object === null ? undefined : windows.get(check.object);
    if (window?.sweep === undefined || !canBeSwept(check, window)) return check;
    let id = `${check.id}.sweep`;
    for (let number = 2; taken.has(id); number += 1) id = `${check.id}.sweep.${number}`;
    return [check, { ...check, id, schedule: undefined, sweep: { of: check.id, every: window.sweep } }];
  });
}
