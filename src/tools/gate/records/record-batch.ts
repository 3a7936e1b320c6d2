import { conclude, NO_OBJECT, parseViolation } from "../conclude.ts";
import type { BatchReport, Violation } from "../report.ts";
import { BatchCounts } from "../batch-counts.ts";
import type { GateTerms } from "../terms.ts";
import type { ValueKey } from "../../../checks/rules/domain.ts";
import { type Fields, isObject } from "./json.ts";
import type { RecordChecker } from "./record-checker.ts";

/** One batch of records, which are added in their order. */
export class RecordBatch {
  readonly #terms: GateTerms;
  readonly #checker: RecordChecker;
  readonly #covers: (record: Fields) => boolean;
  readonly #counts = new BatchCounts();
  /** For each key, the values that have been seen, and whether a good row had them. */
  readonly #keys: readonly (RecordChecker["keys"][number] & { seen: Map<ValueKey, boolean> })[];

  constructor(terms: GateTerms, checker: RecordChecker, covers: (record: Fields) => boolean) {
    this.#terms = terms;
    this.#checker = checker;
    this.#covers = covers;
    this.#keys = checker.keys.map((key) => ({ ...key, seen: new Map() }));
  }

  get rows(): number {
    return this.#counts.rows;
  }

  /** The record's violations. Most records have none. */
  add(record: unknown): Violation[] {
    const row = ++this.#counts.rows;
    const violations = this.#violationsOf(record);
    if (violations.length > 0) this.#counts.addBadRow(row, violations);
    return violations;
  }

  report(): BatchReport {
    return conclude(this.#terms, this.#counts, this.#checker.settled);
  }

  #violationsOf(record: unknown): Violation[] {
    const counts = this.#counts;
    if (!isObject(record)) {
      counts.unparsed += 1;
      return [parseViolation(this.#terms, NO_OBJECT)];
    }
    if (!this.#covers(record)) return [];
    counts.checked += 1;
    const violations: Violation[] = [];
    for (const fault of this.#checker.faultsOf(record)) {
      counts.count(fault);
      if (fault.rejects) violations.push(fault.violation);
    }
    const untaken: [Map<ValueKey, boolean>, ValueKey][] = [];
    for (const { fault, read, seen } of this.#keys) {
      const key = read(record);
      if (key === undefined) continue;
      const isTaken = seen.get(key);
      if (isTaken !== undefined) counts.count(fault);
      if (!isTaken) untaken.push([seen, key]);
      else if (fault.rejects) violations.push(fault.violation);
    }
    for (const [seen, key] of untaken) seen.set(key, violations.length === 0);
    return violations;
  }
}
