import type { Contract } from "./model.ts";

const UNMONITORED = ["draft", "proposed", "retired"];

export const KNOWN_STATUSES: readonly string[] = ["active", "deprecated", ...UNMONITORED];

/** An unknown status is monitored: a typo must not switch the checks off. */
export function isMonitored(contract: Pick<Contract, "status">): boolean {
  return !UNMONITORED.includes(contract.status);
}
