import { existsSync } from "node:fs";
import { join } from "node:path";
import { withoutRetries } from "../checks/run/session.ts";
import type { Config } from "../config/config.ts";
import { loadConfig } from "../config/load.ts";
import { lineageOf } from "../contract/lineage.ts";
import { loadContracts } from "../contract/load.ts";
import type { Contract } from "../contract/model.ts";
import { isMonitored } from "../contract/status.ts";
import { groupBy } from "../lib/collections.ts";
import { messageOf, UserError } from "../lib/errors.ts";
import { formatInstant } from "../lib/text/format.ts";
import { DAY } from "../lib/time/units.ts";
import type { ReadersJson } from "../server/api/reader-routes.ts";
import type { StoredReaders } from "../store/readers.ts";
import { configuredWorkspace } from "../tools/check/configured-workspace.ts";
import type { CheckProblem } from "../tools/check/report.ts";
import { urlWorkspace } from "../tools/check/url-workspace.ts";
import type { Workspace } from "../tools/check/workspace.ts";
import { type FoundDependents, NO_DEPENDENTS } from "../tools/diff/policy/dependents.ts";
import { findReaders, type TableReaders } from "../tools/readers/find-readers.ts";
import { searchIn } from "../tools/readers/list-readers.ts";
import type { Warehouse } from "../warehouses/adapter.ts";
import { engineNamed } from "../warehouses/registry.ts";
import { callStore } from "./store-api.ts";
import type { VariableOptions } from "../config/contract-variables.ts";

/** The daemon discovers readers daily, so older ones mean that it has stopped doing so. */
const MAX_AGE_MS = 2 * DAY;

/** To connect, and for each query. */
const BRIEF_TIMEOUT_SECONDS = 5;

interface ConfiguredSearch extends Pick<VariableOptions, "variables"> {
  readonly now: Date;
  /** Whether the user gave `--readers`. */
  readonly isRequested?: boolean;
  readonly signal?: AbortSignal;
}

/** The user named this warehouse, so a failure to ask it is an error. */
export async function findDependentsAt(
  url: string,
  changed: readonly Contract[],
  signal?: AbortSignal,
): Promise<FoundDependents> {
  const { tables, notes } = await askWarehouses(await urlWorkspace(url), changed, signal);
  return {
    edges: [],
    tables,
    notes: [...notes, ...gapsOf(tables)],
    problems: failuresOf(tables, changed, "error"),
  };
}

/**
 * From the store where it has recent readers, else from the configured warehouse. A producer's CI may have the
 * configuration and no access to either, so a failure is only a note, unless `--readers` or the warehouse's
 * `discoverReaders` says that readers count.
 */
export async function findConfiguredDependents(
  file: string | undefined,
  changed: readonly Contract[],
  { now, isRequested, variables, signal }: ConfiguredSearch,
): Promise<FoundDependents> {
  const notes: string[] = [];
  const noting = <T>(what: string, work: Promise<T>): Promise<T | undefined> =>
    work.catch((error: unknown) => void notes.push(`${what}: ${messageOf(error)}`));

  const loading = loadConfig(file, "all", variables);
  const whole = await (isRequested ? loading : noting("No warehouse was asked", loading));
  const config = whole ?? (await loadConfig(file, "store").catch(() => undefined));
  if (!config) return { ...NO_DEPENDENTS, notes };
  const isDiscovering = [...config.warehouses.values()].some(({ discoverReaders }) => discoverReaders);
  const usesStore = (isDiscovering || !whole) && hasStore(config);
  const stored = usesStore ? await noting("The store was not read", askStore(config, changed)) : undefined;
  const { recent, old } = splitStored(stored?.tables ?? [], changed, now);
  const others = changed.filter((contract) => !recent.some((table) => isOf(table, contract)));
  const workspaceOf = isRequested ? configuredWorkspace : unrequestedWorkspace;
  const live = whole && (await askWarehouses(workspaceOf(whole), others, signal));
  const liveTables = live?.tables ?? [];
  // Old readers are better than none.
  const fallback = old.filter(
    ({ contract }) => !liveTables.some((each) => each.contract === contract && !each.failure),
  );
  const tables = [...recent, ...fallback, ...liveTables];
  const required = liveTables.filter(
    ({ warehouse }) => isRequested || config.warehouses.get(warehouse)?.discoverReaders,
  );
  const declared = whole && (await noting("The other contracts were not read", loadMonitored(whole)));
  return {
    edges: lineageOf(declared ?? [], stored?.downstream).edges,
    tables,
    notes: [...notes, ...(live?.notes ?? []), ...fallback.map(outOfDateNote), ...gapsOf(tables)].map(
      config.redact,
    ),
    problems: failuresOf(required, changed, isRequested ? "error" : "warning"),
  };
}

/** A contract's stored readers are recent only if those of all its objects are. */
function splitStored(
  stored: readonly StoredReaders[],
  changed: readonly Contract[],
  now: Date,
): Record<"recent" | "old", StoredReaders[]> {
  const split: Record<"recent" | "old", StoredReaders[]> = { recent: [], old: [] };
  for (const contract of changed) {
    const own = stored.filter((table) => isOf(table, contract));
    const isRecent =
      contract.objects.every(({ name }) => own.some(({ object }) => object === name)) &&
      own.every(
        ({ discoveredAt, failure }) => !failure && now.getTime() - Date.parse(discoveredAt) < MAX_AGE_MS,
      );
    split[isRecent ? "recent" : "old"].push(...own);
  }
  return split;
}

function outOfDateNote({ contract, discoveredAt }: StoredReaders): string {
  return `The stored readers of ${contract} may be out of date. The last discovery was at ${formatInstant(new Date(discoveredAt))}.`;
}

async function loadMonitored({ contracts, variables }: Config): Promise<Contract[]> {
  const files = await loadContracts(
    contracts.map(({ path }) => path),
    variables,
  );
  return files.flatMap(({ contract }) => (contract && isMonitored(contract) ? contract : []));
}

function isOf({ contract, major }: TableReaders, { id, major: wanted }: Contract): boolean {
  return contract === id && major === wanted;
}

/** Opening an embedded store would create it. */
function hasStore({ store, stateDir }: Config): boolean {
  return store !== undefined || existsSync(join(stateDir, "store"));
}

/** More ids would not fit in a request's line. */
const MAX_IDS_LENGTH = 2000;

function askStore(config: Config, changed: readonly Contract[]): Promise<ReadersJson> {
  const ids = [...new Set(changed.map(({ id }) => id))];
  return callStore(config, {
    path: "/readers",
    query: { contract: ids.join().length > MAX_IDS_LENGTH ? undefined : ids },
  });
}

/** Unless the user asked for readers, no warehouse may cost money or keep the command waiting. */
function unrequestedWorkspace(config: Config): Workspace {
  const brief = [...config.warehouses].map(([name, each]) => {
    const load: typeof each.load = (redact) =>
      each.load(redact, Math.min(each.timeout, BRIEF_TIMEOUT_SECONDS));
    return [name, { ...each, load }] as const;
  });
  const { warehouses, ...workspace } = configuredWorkspace({ ...config, warehouses: new Map(brief) });
  async function get(name: string): Promise<Warehouse> {
    // A plug-in's cost is not known.
    if (engineNamed(config.warehouses.get(name)?.type)?.billsQueries === false)
      return withoutRetries(await warehouses.get(name));
    throw new UserError(
      `The warehouse ${name} was not asked, since its queries may cost money. Add --readers to ask it.`,
    );
  }
  return { ...workspace, warehouses: { get, close: () => warehouses.close() } };
}

type AskedTable = TableReaders & { readonly warehouse: string };

async function askWarehouses(
  workspace: Workspace,
  contracts: readonly Contract[],
  signal: AbortSignal | undefined,
): Promise<{ tables: AskedTable[]; notes: string[] }> {
  const notes: string[] = [];
  const jobs = contracts.flatMap((contract) => {
    try {
      return workspace.targetsOf(contract, undefined).map((placement) => ({ ...placement, contract }));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      notes.push(`No warehouse was asked about ${contract.id}: ${error.message}`);
      return [];
    }
  });
  const search = searchIn(workspace, { signal });
  const asking = [...groupBy(jobs, ({ warehouse }) => warehouse)].map(async ([warehouse, own]) =>
    (await findReaders(own, search)).map((table) => ({ ...table, warehouse })),
  );
  // Each gets to cancel its query before a failure is passed on.
  await Promise.allSettled(asking);
  await workspace.warehouses.close();
  return { tables: (await Promise.all(asking)).flat(), notes };
}

function gapsOf(tables: readonly TableReaders[]): string[] {
  return tables.flatMap(({ gaps }) => gaps);
}

/** A table that is not there has no readers. */
function failuresOf(
  tables: readonly TableReaders[],
  changed: readonly Contract[],
  level: CheckProblem["level"],
): CheckProblem[] {
  return changed.flatMap((contract) =>
    tables
      .filter((table) => isOf(table, contract) && table.failure && table.failure !== "missingTable")
      .map(({ object, gaps }) => ({
        level,
        file: contract.file,
        message: `The readers of ${object} are not known. ${gaps.at(-1)}`,
      })),
  );
}
