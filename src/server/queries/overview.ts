import type { Knex } from "knex";
import { elementsMatching, type NamedElement } from "../../contract/search.ts";
import { compareText } from "../../lib/text/compare.ts";
import { listConsumerNames } from "../../store/catalog/consumers.ts";
import { listContractTexts, parseReadable } from "../../store/catalog/contracts.ts";
import { type Health, HEALTHS, worstFirst } from "../../store/history/health.ts";
import { medianBySince } from "./checks.ts";
import { type ConsumerRecord, isSameVersion, loadConsumerRecords } from "./consumer-record.ts";
import { type ConsumerStatus, evaluateUses, loadUses } from "./consumer-status.ts";
import type { UsedContract } from "./evaluate-use.ts";
import { type MonitorState, readMonitor } from "./monitor.ts";
import { type PageInfo, pageOf, type Paging } from "./paging.ts";
import { type TrackRecord, loadTrackRecords } from "./track-record.ts";
import { readSummaries, type ContractSummary } from "./summary.ts";

export interface OverviewQuery extends Paging {
  readonly q?: string | undefined;
  readonly owner?: string | undefined;
  readonly consumer?: string | undefined;
  readonly warehouse?: string | undefined;
  readonly status?: Health | undefined;
}

export type Facet = "owner" | "consumer" | "warehouse";

export interface OverviewRow
  extends ContractSummary, TrackRecord, Partial<Pick<ConsumerRecord, "daysViolatedElsewhere">> {
  /** With a search: the tables and columns that it matched. */
  readonly hits?: readonly NamedElement[];
  /** With a consumer, whose `status`, `counts` and `problem` these are: the status of the whole contract. */
  readonly wholeStatus?: Health;
}

export interface Overview extends PageInfo {
  readonly contracts: readonly OverviewRow[];
  /** The consumer that it is filtered to, if there is one of that name. */
  readonly consumer?: Pick<ConsumerStatus, "consumer" | "status"> & {
    /** What it asks for that is no longer monitored, and so has no row. */
    readonly withdrawn: readonly UsedContract[];
  };
  /** Counts of the contracts that match every filter except `status`. */
  readonly statuses: Readonly<Record<Health, number>>;
  /** What each filter can be set to. */
  readonly choices: Readonly<Record<Facet, readonly string[]>>;
  readonly monitor: MonitorState;
}

export const FACETS: readonly Facet[] = ["owner", "consumer", "warehouse"];

const VALUES: Readonly<Record<Facet, (summary: ContractSummary) => readonly string[]>> = {
  owner: ({ owners }) => owners,
  consumer: ({ consumers }) => consumers,
  warehouse: ({ warehouse }) => [warehouse],
};

/** A page of contracts, the worst first. The number of queries doesn't depend on how many there are. */
export async function readOverview(db: Knex, query: OverviewQuery, now: Date): Promise<Overview> {
  const words = query.q?.match(/\S+/g) ?? [];
  const { all, matching, storeFailure } = await readSummaries(db, { words, now });
  const view = await loadConsumerView(db, query.consumer, all, now);
  const visible = query.consumer === undefined ? matching : (view?.narrow(matching) ?? []);
  const chosen = visible.filter(
    (summary) => has(summary, "owner", query.owner) && has(summary, "warehouse", query.warehouse),
  );
  const withStatus = (wanted: Health | undefined): ContractSummary[] =>
    chosen.filter(({ status }) => status === (wanted ?? status));
  const { items, ...pageInfo } = pageOf(worstFirst(withStatus(query.status)), query);
  const rows = await loadTrackRecords(db, items, now);
  return {
    contracts: await loadHits(db, view ? await view.loadRecords(rows) : rows, words),
    ...pageInfo,
    consumer: view?.overall,
    statuses: recordOf(HEALTHS, (health) => withStatus(health).length),
    choices: recordOf(FACETS, (facet) => choicesOf(all, facet)),
    monitor: await readMonitor(db, all, storeFailure, now),
  };
}

interface ConsumerView {
  readonly overall: NonNullable<Overview["consumer"]>;
  /** Keeps the contracts that it reads, each with the status that its own page gives. */
  narrow(summaries: readonly ContractSummary[]): ContractSummary[];
  loadRecords(rows: readonly OverviewRow[]): Promise<OverviewRow[]>;
}

async function loadConsumerView(
  db: Knex,
  wanted: string | undefined,
  all: readonly ContractSummary[],
  now: Date,
): Promise<ConsumerView | undefined> {
  if (wanted === undefined) return undefined;
  const names = await listConsumerNames(db);
  const consumer = names.includes(wanted) ? wanted : names.find((name) => isSameName(name, wanted));
  if (consumer === undefined) return undefined;
  const loaded = await loadUses(db, consumer, now, {});
  const { status, contracts } = await evaluateUses(db, consumer, loaded, now);
  const useOf = (summary: ContractSummary): UsedContract | undefined =>
    contracts.find((used) => isSameVersion(used, summary));
  const withdrawn = loaded.withdrawn.filter((used) => !all.some((summary) => isSameVersion(used, summary)));
  return {
    overall: { consumer, status, withdrawn },
    narrow: (summaries) =>
      summaries.flatMap((summary) => {
        const used = useOf(summary);
        return used
          ? { ...summary, status: used.status, counts: used.counts, wholeStatus: summary.status }
          : [];
      }),
    async loadRecords(rows) {
      const consumerRecordOf = await loadConsumerRecords(db, loaded.uses, rows);
      return rows.map((row) => {
        const used = useOf(row);
        if (!used) return row;
        const { results, daysViolatedElsewhere } = consumerRecordOf(used);
        const errors = results.filter(({ status }) => status === "error");
        const problem = results[0]?.status === "error" ? medianBySince(errors) : results[0];
        return { ...row, problem: problem ?? null, daysViolatedElsewhere };
      });
    },
  };
}

async function loadHits(db: Knex, rows: OverviewRow[], words: readonly string[]): Promise<OverviewRow[]> {
  if (words.length === 0) return rows;
  const ids = rows.map(({ contract }) => contract);
  const contracts = parseReadable(await listContractTexts(db, ids));
  return rows.map((row) => {
    const contract = contracts.find(({ id, major }) => id === row.contract && major === row.major);
    return { ...row, hits: contract ? elementsMatching(contract, words) : [] };
  });
}

function isSameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

function has(summary: ContractSummary, facet: Facet, wanted: string | undefined): boolean {
  return wanted === undefined || VALUES[facet](summary).some((value) => isSameName(value, wanted));
}

function choicesOf(all: readonly ContractSummary[], facet: Facet): string[] {
  const spellings = new Map(all.flatMap(VALUES[facet]).map((value) => [value.toLowerCase(), value]));
  return [...spellings].toSorted(([a], [b]) => compareText(a, b)).map(([, value]) => value);
}

function recordOf<Key extends string, Value>(
  keys: readonly Key[],
  valueOf: (key: Key) => Value,
): Record<Key, Value> {
  return Object.fromEntries(keys.map((key) => [key, valueOf(key)])) as Record<Key, Value>;
}
