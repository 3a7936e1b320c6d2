import type { Knex } from "knex";
import { admits } from "../../contract/dependencies.ts";
import type { Consumer, Contract } from "../../contract/model.ts";
import { listConsumers } from "../../store/catalog/consumers.ts";
import { loadLineage } from "../../store/catalog/lineage.ts";
import { type Health, worstFirst } from "../../store/history/health.ts";
import { type ConsumerRecord, isSameVersion, loadConsumerRecords } from "./consumer-record.ts";
import {
  type ConsumerStatus,
  evaluateUses,
  type FindOutline,
  loadStatuses,
  loadUses,
} from "./consumer-status.ts";
import type { UsedContract } from "./evaluate-use.ts";
import { type PageInfo, pageOf, type Paging } from "./paging.ts";
import { type ContractSummary, readSummaries } from "./summary.ts";
import { loadTrackRecords, type TrackRecord } from "./track-record.ts";

export interface ConsumedContract extends Omit<UsedContract, "results">, ConsumerRecord {
  /** Null for everything, and where the version is not offered. */
  readonly uses: readonly string[] | null;
  readonly endOfLife: string | null;
  /** The whole contract, which may fail in a part that this consumer doesn't use. Null if it isn't monitored. */
  readonly whole: (ContractSummary & TrackRecord) | null;
}

export interface ConsumerDetail extends Omit<ConsumerStatus, "contracts">, PageInfo {
  readonly contracts: readonly ConsumedContract[];
  /** The transitive dependencies of all its contracts, on whichever page they are. */
  readonly upstream: readonly (ContractSummary & TrackRecord)[];
}

export interface ListedConsumer {
  readonly consumer: string;
  readonly contracts: readonly string[];
  readonly status: Health;
}

export interface ConsumerList extends PageInfo {
  readonly consumers: readonly ListedConsumer[];
}

export async function readConsumers(
  db: Knex,
  paging: Paging,
  now: Date,
  findOutline?: FindOutline,
): Promise<ConsumerList> {
  const { items, ...pageInfo } = pageOf(await listConsumers(db), paging);
  return { consumers: await loadStatuses(db, items, now, findOutline), ...pageInfo };
}

export async function readConsumer(
  db: Knex,
  name: string,
  paging: Paging,
  now: Date,
): Promise<ConsumerDetail> {
  const loaded = await loadUses(db, name, now, {});
  const { contracts: used, ...overall } = await evaluateUses(db, name, loaded, now);
  const { items, ...pageInfo } = pageOf(used, paging);
  const own = [...new Set(used.map(({ contract }) => contract))];
  const upstream = new Set((await loadLineage(db, { upstreamOf: own })).upstreamOf(...own));
  const ids = [...upstream, ...items.map(({ contract }) => contract)];
  const records = await loadTrackRecords(db, (await readSummaries(db, { contracts: ids, now })).all, now);
  const wholes = records.filter((record) => items.some((use) => isSameVersion(use, record)));
  const recordOf = await loadConsumerRecords(db, loaded.uses, wholes);
  return {
    ...overall,
    contracts: items.map((use) => {
      const whole = wholes.find((each) => isSameVersion(use, each)) ?? null;
      const versions = loaded.contracts.filter(({ id }) => id === use.contract);
      const contract = whole ? versions.find(({ version }) => version === use.version) : undefined;
      return {
        ...use,
        ...recordOf(use),
        uses: contract ? usesOf(name, contract, versions) : null,
        endOfLife: contract?.endOfLife?.toISOString() ?? null,
        whole,
      };
    }),
    ...pageInfo,
    upstream: worstFirst(records.filter(({ contract }) => upstream.has(contract))),
  };
}

/** A consumer that the version doesn't list may be listed by another, with a range that admits this one. */
function usesOf(name: string, contract: Contract, versions: readonly Contract[]): ConsumedContract["uses"] {
  const entriesIn = ({ settings }: Contract): Consumer[] =>
    settings.consumers.filter((each) => each.name === name);
  const admitting = versions.flatMap(entriesIn).filter(({ version }) => admits(version, contract.version));
  const entries = admitting.length > 0 ? admitting : entriesIn(contract);
  return entries.length > 0 && entries.every(({ uses }) => uses)
    ? [...new Set(entries.flatMap(({ uses }) => uses ?? []))]
    : null;
}
