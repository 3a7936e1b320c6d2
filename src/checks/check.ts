import type { PropertyPath } from "../contract/model.ts";
import { SECOND } from "../lib/time/units.ts";
import type { Rule } from "./rules/registry.ts";

export type Severity = "error" | "warning";

/** One rule of a contract, in the form in which it is measured and evaluated. */
export interface Check<R extends Rule = Rule> {
  /** Unique in its contract. History is keyed by it. */
  readonly id: string;
  /** The object's `name`. Only an unenforced clause can be about no object. */
  readonly object: string | null;
  /** Absent where the check is about the whole object, or about a composite key. */
  readonly property?: PropertyPath;
  /** What results call it. It differs from the rule's kind only for an unenforced clause. */
  readonly metric: string;
  readonly severity: Severity;
  readonly rule: R;
  /** The properties by whose values the rule is evaluated for each segment, in the order of their names. */
  readonly by?: readonly PropertyPath[];
  /** A SQL predicate: the rule is about these of the object's rows. */
  readonly filter?: string;
  /** The rule's own cron schedule, which wins over the contract's. */
  readonly schedule?: string;
  /** Set on a check that repeats a windowed one on the whole table. No schedule runs it. */
  readonly sweep?: Sweep;
  readonly description?: string;
  readonly line: number;
}

export interface Sweep {
  /** The id of the windowed check. */
  readonly of: string;
  /** Seconds. */
  readonly every: number;
}

/** The milliseconds between two sweeps, on a warehouse with this minimum of seconds between runs. */
export function sweepInterval({ every }: Sweep, shortestInterval: number = 0): number {
  return Math.max(every, shortestInterval) * SECOND;
}
