import { deleteReplicas } from "../../store/catalog/replicas.ts";
import type { Store } from "../../store/open.ts";
import { openWarehouses, type Warehouses } from "../../config/open-warehouses.ts";
import type { DaemonSettings, DaemonContext } from "../context.ts";
import { ContractSync } from "../contract-sync/contract-sync.ts";
import type { Teardown } from "../shutdown.ts";

export interface Runner extends DaemonContext {
  readonly contractSync: Pick<ContractSync, "loadContract" | "findOutline">;
  readonly warehouses: Warehouses;
}

/** What the daemon and `run --once` both need to run contracts. Call `contractSync.load()` before the first run. */
export async function openRunner(
  settings: DaemonSettings,
  { db, embedded }: Store,
  teardown: Teardown,
): Promise<Runner & { readonly contractSync: ContractSync }> {
  if (embedded) await deleteReplicas(db);
  const warehouses = openWarehouses(settings.config);
  teardown.add(() => warehouses.close());
  return { ...settings, db, warehouses, contractSync: teardown.keep(new ContractSync({ ...settings, db })) };
}
