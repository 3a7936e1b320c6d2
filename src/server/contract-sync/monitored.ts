import type { Check } from "../../checks/check.ts";
import { checksOf } from "../../checks/derive/checks-of.ts";
import { appliedWaiverOf, contractWaivers } from "../../checks/waivers.ts";
import { goesByLastChange, watchedTablesOf } from "../../checks/watched-tables.ts";
import type { Config, ContractSource } from "../../config/config.ts";
import { type Placement, placementsOf } from "../../config/targets.ts";
import type { Contract } from "../../contract/model.ts";
import { settleSecondsOf } from "../../contract/on-change.ts";
import { ownersOf } from "../../contract/owners.ts";
import { searchTextOf } from "../../contract/search.ts";
import { UserError } from "../../lib/errors.ts";
import { truncate } from "../../lib/text/format.ts";
import type { ContractLocation, Publication } from "../../store/catalog/contracts.ts";
import type { ContractTable } from "../../store/catalog/lineage.ts";
import { storable } from "../../store/sql.ts";
import type { WatchDefinition } from "../../store/watches/watches.ts";
import { objectOn, serverTypeOf } from "../../warehouses/overrides.ts";
import { engineNamed } from "../../warehouses/registry.ts";
import { digestOf } from "../../lib/hash.ts";
import { type Timetable, timetableOf } from "../scheduler/timetable.ts";

/** A contract as this configuration runs it. */
export interface Monitored {
  readonly contract: Contract;
  readonly text: string;
  readonly checks: readonly Check[];
  readonly targets: readonly (Placement & { readonly watch?: WatchDefinition })[];
  readonly tables: readonly ContractTable[];
  /** The configured path that it came from. Its allowlists also apply to the other side of a reconciliation. */
  readonly source?: ContractSource;
  readonly timetable: Timetable;
  /** Changes with the file, and with whatever the configuration or a new release makes of it. */
  readonly digest: string;
}

// An index entry holds 2,700 bytes, which the ids of a contract, a server and a check must share.
const MAX_ID_BYTES = 800;
const MAX_MAJOR = 2 ** 31 - 1;

/** Throws a UserError where the contract can't be run or recorded. */
export function toMonitored(
  contract: Contract,
  text: string,
  config: Config,
  source?: ContractSource,
): Monitored {
  const checks = checksOf(contract);
  const targets = placementsOf(contract, config, source).map((placement) => ({
    ...placement,
    watch: watchOf(contract, checks, placement, config),
  }));
  const timetable = timetableOf(contract, checks, config.defaults.schedule);
  const checkIds = checks.map(({ id }) => id);
  const places = targets.map(({ server, warehouse, watch }) => [
    server.name,
    warehouse,
    ...(watch ? [watch] : []),
  ]);
  refuseUnstorable(contract, [contract.id, ...targets.map(({ server }) => server.name), ...checkIds]);
  return {
    contract,
    text,
    checks,
    targets,
    tables: targets.flatMap((placement) => tablesOf(contract, placement, config)),
    source,
    timetable,
    digest: digestOf(text, checkIds, places, timetable),
  };
}

function watchOf(
  contract: Contract,
  checks: readonly Check[],
  { server, warehouse }: Placement,
  config: Config,
): WatchDefinition | undefined {
  const settleSeconds = settleSecondsOf(contract, config.defaults.onChange);
  if (settleSeconds === undefined || contract.objects.length === 0) return undefined;
  const dialect = engineNamed(config.warehouses.get(warehouse)?.type ?? "")?.dialect;
  const tables = watchedTablesOf(contract, server, dialect);
  return { settleSeconds, tables, needsLastWrite: checks.some(goesByLastChange) };
}

function tablesOf({ objects }: Contract, { server, warehouse }: Placement, config: Config): ContractTable[] {
  const engine = engineNamed(config.warehouses.get(warehouse)?.type ?? "");
  return objects.map((object) => ({
    server: server.name,
    object: object.name,
    environment: server.environment,
    database: server.database,
    schema: server.schema ?? engine?.defaultSchema,
    name: objectOn(object, serverTypeOf(server, engine?.dialect)).physicalName,
    renamed: Object.fromEntries(
      object.properties
        .filter(({ name, physicalName }) => name !== physicalName)
        .map(({ name, physicalName }) => [physicalName.toLowerCase(), name]),
    ),
  }));
}

function refuseUnstorable({ file, major }: Contract, ids: readonly string[]): void {
  const invalid = ids.find((id) => Buffer.byteLength(id) > MAX_ID_BYTES || storable(id) !== id);
  if (invalid !== undefined) {
    const shown = JSON.stringify(truncate(invalid, 60));
    throw new UserError(
      `${file}: The history can't store ${shown}. Use up to ${MAX_ID_BYTES} bytes of plain text.`,
    );
  }
  if (major > MAX_MAJOR) throw new UserError(`${file}: The major version is too high. Use one like 1.0.0.`);
}

export function publicationOf(monitored: Monitored, place: ContractLocation, now: Date): Publication {
  const { contract, text, checks, targets, timetable, digest } = monitored;
  const { id: contractId, major, version, name, status, description } = contract;
  const owners = ownersOf(contract, now);
  return {
    contractId,
    major,
    version,
    name,
    status,
    description,
    text,
    timetable,
    digest,
    source: place.source,
    file: place.file,
    owner: owners.join(", ") || undefined,
    owners,
    searchText: searchTextOf(contract),
    labels: contract.labels,
    consumers: contract.settings.consumers,
    waivers: contractWaivers(contract).map((waiver) => ({ check: waiver.check, ...appliedWaiverOf(waiver) })),
    checkIds: checks.map(({ id }) => id),
    lineage: { dependsOn: contract.settings.dependsOn, tables: monitored.tables },
    targets: targets.map(({ server, warehouse, watch }) => ({ server: server.name, warehouse, watch })),
  };
}
