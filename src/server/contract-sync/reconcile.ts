import type { Knex } from "knex";
import type { SystemAlert } from "../../alerting/system-alerts/system-alert.ts";
import { closeIncidents } from "../services/incidents.ts";
import { clearSystemAlert, clearUnusedWarehouses, raiseSystemAlert } from "../services/system-alerts.ts";
import {
  publish,
  relocate,
  type StoredContract,
  listStoredContracts,
  withdraw,
} from "../../store/catalog/contracts.ts";
import { replaceUnmonitored, type Unmonitored } from "../../store/catalog/consumers.ts";
import { type ContractKey, keyOf } from "../../store/catalog/keys.ts";
import { saveNames } from "../../store/catalog/contract-names.ts";
import { saveLabels } from "../../store/catalog/labels.ts";
import { saveDeclaredLineage } from "../../store/catalog/lineage.ts";
import {
  saveReplica,
  type ReplicaVersion,
  listReplicaVersions,
  syncFileAlerts,
  listFileAlertKeys,
} from "../../store/catalog/replicas.ts";
import { lockWithRoots } from "../../store/incidents/state.ts";
import { lock } from "../../store/sql.ts";
import type { DaemonContext } from "../context.ts";
import { type VersionConflict, mayRemove, mayReplace } from "./version-conflicts.ts";
import { capAlerts, type DesiredState, desiredStateOf } from "./desired-state.ts";
import type { MonitoredEntry } from "./file-entry.ts";
import type { Files } from "./file-reader.ts";
import { refuseEmptiedDefaults } from "./emptied-defaults.ts";
import { deferReductions } from "./grace-period.ts";
import { groupBy } from "../../lib/collections.ts";

export interface Reconciled {
  readonly files: number;
  readonly monitored: number;
  readonly published: number;
  readonly removed: number;
  readonly systemAlerts: readonly SystemAlert[];
  /** The milliseconds until a deferred change is due. Undefined if there is none. */
  readonly deferredFor: number | undefined;
}

interface Replica {
  readonly replicaId: string;
  readonly files: Files;
  readonly filesChanged: boolean;
  /** The milliseconds for which the file of this name may still be half written. */
  readonly graceLeft: (name: string) => number;
  /** Leaves out the alerts that a half-written file may have caused. */
  readonly dueAlerts: (alerts: readonly SystemAlert[], notifiedKeys: readonly string[]) => SystemAlert[];
}

interface Changes extends Pick<DesiredState, "unwanted"> {
  readonly added: readonly MonitoredEntry[];
  readonly replaced: readonly MonitoredEntry[];
  readonly moved: readonly StoredContract[];
}

// Closing a contract's incidents takes a lock, and PostgreSQL has room for a few thousand.
const MAX_PER_TRANSACTION = 500;

/** Brings the store in line with one replica's files, as far as the other replicas' files allow. */
export async function reconcile(context: DaemonContext, replica: Replica): Promise<Reconciled> {
  const { isPartial, ...done } = await context.db.transaction((trx) => reconcileSome(trx, context, replica));
  if (!isPartial) return done;
  const rest = await reconcile(context, { ...replica, filesChanged: false });
  return { ...rest, published: done.published + rest.published, removed: done.removed + rest.removed };
}

async function reconcileSome(
  trx: Knex.Transaction,
  { config, now: clock }: DaemonContext,
  { replicaId, files, filesChanged, graceLeft, dueAlerts }: Replica,
): Promise<Reconciled & { isPartial: boolean }> {
  await lock(trx, "contracts");
  const now = clock();
  const stored = await listStoredContracts(trx);
  const warehouses = [...config.warehouses.keys()];
  const asWritten = desiredStateOf(await refuseEmptiedDefaults(trx, files, stored), stored, warehouses);
  const { desired, deferredFor } = await deferReductions(trx, asWritten, { stored, files }, graceLeft);
  const notifiedKeys = await listFileAlertKeys(trx);
  const alerts = capAlerts(dueAlerts(desired.systemAlerts, notifiedKeys), notifiedKeys);
  const systemAlerts = alerts.map(({ key }) => key);
  const since = await saveReplica(trx, {
    replicaId,
    filesChanged,
    systemAlerts,
    warehouses,
    versions: versionsOf(desired),
  });

  const { added, changed, moved } = compare(desired, stored);
  const conflictOf = await loadConflicts(trx, replicaId, [...changed, ...desired.unwanted]);
  const replaced = changed
    .filter(({ stored, entry }) => mayReplace(conflictOf(stored), entry))
    .slice(0, MAX_PER_TRANSACTION)
    .map(({ entry }) => entry);
  const unwanted = desired.unwanted
    .filter(({ stored }) => mayRemove(conflictOf(stored), since))
    .slice(0, MAX_PER_TRANSACTION);
  const lacking = (key: "hasLineage" | "hasNames"): MonitoredEntry[] =>
    stored.flatMap((each) => (each[key] ? [] : (desired.wanted.get(keyOf(each)) ?? [])));
  await saveDeclaredLineage(trx, lacking("hasLineage"));
  await apply(trx, { added, replaced, moved, unwanted }, now);
  await saveNames(trx, [...new Set([...added, ...replaced, ...lacking("hasNames")])]);
  await saveLabels(trx, desired.wanted.values());
  await replaceUnmonitored(trx, unmonitoredIn(files));

  for (const alert of alerts) await raiseSystemAlert(trx, config, alert, now);
  for (const key of await syncFileAlerts(trx)) await clearSystemAlert(trx, key, now);
  await clearUnusedWarehouses(trx, now);
  return {
    files: files.entries.length,
    monitored: stored.length + added.length - unwanted.length,
    published: added.length + replaced.length,
    removed: unwanted.length,
    systemAlerts: desired.systemAlerts,
    deferredFor,
    isPartial: Math.max(replaced.length, unwanted.length) === MAX_PER_TRANSACTION,
  };
}

async function apply(trx: Knex.Transaction, changes: Changes, now: Date): Promise<void> {
  const { added, replaced, moved, unwanted } = changes;
  const dropped = await publish(trx, [...added, ...replaced]);
  await relocate(trx, moved);
  await withdraw(
    trx,
    unwanted.map(({ stored }) => stored),
  );
  const closing = [...dropped, ...unwanted.map(({ stored }) => stored)].map(({ contractId }) => contractId);
  if (closing.length > 0) await lockWithRoots(trx, closing);
  for (const target of dropped) await closeIncidents(trx, target, "the server left the contract", now);
  for (const { stored, reason } of unwanted) await closeIncidents(trx, stored, reason, now);
}

function versionsOf({ wanted, kept }: DesiredState): ReplicaVersion[] {
  return [...wanted.values(), ...kept].map(({ contractId, major, digest }) => ({
    contractId,
    major,
    digest,
  }));
}

function unmonitoredIn({ entries }: Files): Unmonitored[] {
  return entries.filter((entry) => entry.kind === "idle").filter(({ consumers }) => consumers.length > 0);
}

interface Differences {
  readonly added: MonitoredEntry[];
  readonly changed: { stored: StoredContract; entry: MonitoredEntry }[];
  readonly moved: StoredContract[];
}

function compare({ wanted }: DesiredState, all: readonly StoredContract[]): Differences {
  const byKey = new Map(all.map((stored) => [keyOf(stored), stored]));
  const found: Differences = { added: [], changed: [], moved: [] };
  for (const [key, entry] of wanted) {
    const stored = byKey.get(key);
    const { source, file } = entry;
    if (!stored) found.added.push(entry);
    else if (stored.digest !== entry.digest) found.changed.push({ stored, entry });
    else if (stored.file !== file || stored.source !== source) found.moved.push({ ...stored, source, file });
  }
  return found;
}

async function loadConflicts(
  trx: Knex.Transaction,
  replicaId: string,
  conflicting: readonly { stored: ContractKey }[],
): Promise<(stored: StoredContract) => VersionConflict> {
  const keys = conflicting.map(({ stored }) => stored);
  const byKey = groupBy(await listReplicaVersions(trx, replicaId, keys), keyOf);
  return (stored) => ({ stored, versions: byKey.get(keyOf(stored)) ?? [] });
}
