import { parseViolation } from "./conclude.ts";
import type { BadRow, Violation } from "./report.ts";
import type { GatePlan } from "./sql/plan.ts";
import type { RowFindings } from "./sql/bad-rows.ts";
import type { BatchCounts } from "./batch-counts.ts";
import type { GateTerms } from "./terms.ts";

/**
 * Makes a function that takes the rows' findings in their order, counts them, and returns the bad rows.
 * Which of equal keys stays is not left to SQL: with two keys, a row that loses on one must not win on the other.
 */
export function rowClassifier(
  terms: GateTerms,
  { faults, keys }: GatePlan,
  counts: BatchCounts,
): (findings: RowFindings) => BadRow | undefined {
  // A bit for each row, set once a good row has the key that this row was the first to have.
  const taken = keys.map(() => new Uint8Array(Math.floor(counts.rows / 8) + 1));
  const isTaken = (key: number, row: number): boolean =>
    ((taken[key]?.[Math.floor(row / 8)] ?? 0) & (1 << (row % 8))) > 0;
  const take = (key: number, row: number): void => {
    const [bits, at] = [taken[key], Math.floor(row / 8)];
    if (bits) bits[at] = (bits[at] ?? 0) | (1 << (row % 8));
  };

  return ({ row, faults: found, unparsed, shared }) => {
    const violations: Violation[] = [];
    if (unparsed !== undefined) {
      counts.unparsed += 1;
      violations.push(parseViolation(terms, unparsed));
    }
    for (const fault of found.flatMap((index) => faults[index] ?? [])) {
      counts.count(fault);
      violations.push(fault.violation);
    }
    for (const [key, firstRow] of shared) {
      const fault = keys[key];
      if (fault && firstRow !== row) counts.count(fault);
      if (fault?.rejects && isTaken(key, firstRow)) violations.push(fault.violation);
    }
    if (violations.length === 0) {
      for (const [key, firstRow] of shared) take(key, firstRow);
      return undefined;
    }
    counts.addBadRow(row, violations);
    return { row, violations };
  };
}
