import type { Knex } from "knex";
import type { Check } from "../../checks/check.ts";
import { checksOf } from "../../checks/derive/checks-of.ts";
import type { Contract } from "../../contract/model.ts";
import { NotFoundError } from "../../store/errors.ts";
import { parseStored, loadContractText } from "../../store/catalog/contracts.ts";
import { listOf } from "../../lib/text/format.ts";
import type { ContractKey } from "../../store/catalog/keys.ts";
import { worstFirst } from "../../store/history/health.ts";
import { explainUnmonitored } from "../../store/catalog/names.ts";
import { readSummaries, type ContractSummary, targetOf } from "./summary.ts";

export interface ContractChoice {
  readonly contract: string;
  readonly major?: number | undefined;
  readonly server?: string | undefined;
}

export interface FoundContract {
  readonly summary: ContractSummary;
  /** Each major of the id on each server, this one among them. */
  readonly siblings: readonly ContractSummary[];
  readonly contract: Contract;
  readonly checks: readonly Check[];
}

/** Returns the worst of the matches, so that a passing one never hides a failing one. */
export async function findContract(db: Knex, choice: ContractChoice, now: Date): Promise<FoundContract> {
  const { all: siblings } = await readSummaries(db, { contracts: [choice.contract], now });
  const summary = worstFirst(siblings).find(
    ({ major, server }) => major === (choice.major ?? major) && server === (choice.server ?? server),
  );
  const contract = summary && (await loadCurrentContract(db, targetOf(summary)));
  if (summary && contract) return { summary, siblings, contract, checks: checksOf(contract) };
  if (siblings.length === 0) throw new NotFoundError(await explainUnmonitored(db, choice.contract));
  const places = listOf(siblings.map(({ version, server }) => `${version} on ${server}`));
  throw new NotFoundError(`"${choice.contract}" is monitored only as ${places}.`);
}

export async function loadCurrentContract(db: Knex, key: ContractKey): Promise<Contract | undefined> {
  const stored = await loadContractText(db, key);
  return stored && parseStored(stored);
}
