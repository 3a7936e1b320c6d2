import type { Knex } from "knex";
import { needsOf, unknownConsumer } from "../../tools/check/consumer.ts";
import { elementOf, elementOfResult } from "../../checks/affected-consumers.ts";
import { type ContractHeader, type ContractOutline, contractOutlineOf } from "../../checks/outline.ts";
import { checksOf } from "../../checks/derive/checks-of.ts";
import type { Contract } from "../../contract/model.ts";
import { MINUTE } from "../../lib/time/units.ts";
import { listOf } from "../../lib/text/format.ts";
import { listConsumerNames, listKnownTexts, listTextsWithConsumer } from "../../store/catalog/consumers.ts";
import { type Health, withStoreFailure, worstFirst, worstOf } from "../../store/history/health.ts";
import { listLatestResults, type TargetResults } from "../../store/history/latest.ts";
import { NotFoundError } from "../../store/errors.ts";
import { findWriteFailure } from "../../store/writable.ts";
import { evaluateOutline, evaluateUse, type Use, type UsedContract, withdrawnUse } from "./evaluate-use.ts";
import { type ContractText, parseStored } from "../../store/catalog/contracts.ts";

export interface ConsumerStatus {
  readonly consumer: string;
  readonly status: Health;
  /** Failing ones first. */
  readonly contracts: readonly UsedContract[];
  /** Why the store can't be written. Left out while it can. */
  readonly storeFailure?: string;
}

export interface UseFilter {
  readonly contract?: string;
  readonly server?: string;
  /** Later results are left out. */
  readonly at?: Date;
}

/** The outline of the contract with this text, where the replica has loaded it from a file of its own. */
export type FindOutline = (text: string) => ContractOutline | undefined;

interface Uses {
  /** Every version of the contracts that list the consumer. */
  readonly contracts: readonly Contract[];
  readonly uses: readonly Use[];
  /** The versions that the consumer asks for, and that are not offered. */
  readonly withdrawn: readonly UsedContract[];
  /** The instant up to which results count. */
  readonly until: Date;
}

// Includes results from a replica whose clock is a little ahead, so that its failure isn't missed.
const CLOCK_SKEW = 5 * MINUTE;

// Reading the results of more, or parsing more, would hold up the scheduler.
const CONTRACTS_AT_ONCE = 50;

/** What a consumer reads, from the store alone. Throws NotFoundError for an unknown name. */
export async function loadUses(db: Knex, consumer: string, now: Date, filter: UseFilter): Promise<Uses> {
  const listing = (await listTextsWithConsumer(db, consumer)).map(parseStored);
  if (listing.length === 0) throw new NotFoundError(unknownConsumer(consumer, await listConsumerNames(db)));
  const wanted = listing.filter(({ id }) => id === (filter.contract ?? id));
  if (wanted.length === 0)
    throw unused(
      consumer,
      `the contract "${filter.contract}"`,
      listing.map(({ id }) => id),
    );

  const until = filter.at ?? new Date(now.getTime() + CLOCK_SKEW);
  const targets = await listLatestResults(
    db,
    wanted.map(({ id }) => id),
    until,
  );
  const { uses, withdrawn } = usesIn(consumer, wanted, targets, now, (contract, isUsed) =>
    checksOf(contract).filter((check) => isUsed(elementOf(check))),
  );
  return { contracts: wanted, uses: onServer(uses, consumer, filter.server), withdrawn, until };
}

function usesIn<C extends ContractHeader, K>(
  consumer: string,
  contracts: readonly C[],
  targets: readonly TargetResults[],
  now: Date,
  usedChecksOf: (contract: C, isUsed: (element: string | null) => boolean) => K[],
): { uses: Use<C, K>[]; withdrawn: UsedContract[] } {
  const { served, withdrawn } = needsOf(consumer, contracts, now);
  const uses = [...served].flatMap(([contract, isUsed]) => {
    const checks = usedChecksOf(contract, isUsed);
    return targets
      .filter(({ contractId, major }) => contractId === contract.id && major === contract.major)
      .map((target) => ({ contract, checks, target }));
  });
  return { uses, withdrawn: withdrawn.map(withdrawnUse) };
}

/**
 * Adds to each consumer the status that `evaluateUses` gives. A contract is read once however many of them
 * use it, and not at all once they are all known to be broken.
 */
export async function loadStatuses<Listed extends { consumer: string; contracts: readonly string[] }>(
  db: Knex,
  consumers: readonly Listed[],
  now: Date,
  findOutline?: FindOutline,
): Promise<(Listed & { status: Health })[]> {
  const storeFailure = await findWriteFailure(db);
  const until = new Date(now.getTime() + CLOCK_SKEW);
  const entries = consumers.map((listed) => ({ listed, found: [] as { status: Health }[] }));
  const read = new Set<string>();
  for (;;) {
    const open = entries.filter(({ found }) => !found.some(({ status }) => status === "fail"));
    const unread = new Set(open.flatMap(({ listed }) => listed.contracts).filter((id) => !read.has(id)));
    if (unread.size === 0) break;
    const ids = [...unread].slice(0, CONTRACTS_AT_ONCE);
    const contracts = (await listKnownTexts(db, ids)).map(
      (stored) => findOutline?.(stored.text) ?? parseOutline(stored),
    );
    const targets = await listLatestResults(db, ids, until);
    for (const { listed, found } of open) {
      const { uses, withdrawn } = usesIn(listed.consumer, contracts, targets, now, ({ checks }, isUsed) =>
        checks.filter((check) => isUsed(elementOfResult(check))),
      );
      const used = [...uses.map((use) => evaluateOutline(use, now)), ...withdrawn];
      found.push(...used.map(({ status }) => ({ status })));
    }
    for (const id of ids) read.add(id);
  }
  return entries.map(({ listed, found }) => ({
    ...listed,
    status: worstOf(withStoreFailure(found, storeFailure)),
  }));
}

function parseOutline(stored: ContractText): ContractOutline {
  const contract = parseStored(stored);
  return contractOutlineOf(contract, checksOf(contract));
}

export async function evaluateUses(
  db: Knex,
  consumer: string,
  { uses, withdrawn }: Uses,
  now: Date,
  dataSince?: Date,
): Promise<ConsumerStatus> {
  const storeFailure = await findWriteFailure(db);
  const used = uses.map((use) => evaluateUse(use, now, dataSince));
  const contracts = withStoreFailure([...used, ...withdrawn], storeFailure);
  return { consumer, status: worstOf(contracts), contracts: worstFirst(contracts), storeFailure };
}

/** Throws for a misspelt server, which would otherwise look like a pass. */
function onServer(uses: Use[], consumer: string, server: string | undefined): Use[] {
  const kept = uses.filter(({ target }) => target.server === (server ?? target.server));
  if (kept.length > 0 || uses.length === 0) return kept;
  throw unused(
    consumer,
    `the server "${server}"`,
    uses.map(({ target }) => target.server),
  );
}

function unused(consumer: string, what: string, used: readonly string[]): NotFoundError {
  return new NotFoundError(`"${consumer}" does not use ${what}. It uses ${listOf([...new Set(used)], 10)}.`);
}
