import { queryBudget } from "../../../checks/budget/query-budget.ts";
import { configuredWorkspace } from "../../check/configured-workspace.ts";
import type { Workspace } from "../../check/workspace.ts";
import { urlWorkspace, urlType } from "../../check/url-workspace.ts";
import { loadConfig } from "../../../config/load.ts";
import type { Contract, Server } from "../../../contract/model.ts";
import { UserError } from "../../../lib/errors.ts";
import { didYouMean } from "../../../lib/text/suggest.ts";
import { listOf } from "../../../lib/text/format.ts";
import type { Budget } from "../../../checks/run/run.ts";
import type { Session, Warehouse } from "../../../warehouses/adapter.ts";
import { WarehouseError } from "../../../warehouses/errors.ts";
import type { Note } from "../draft.ts";
import { parseDraft } from "../odcs.ts";

export interface SchemaLocation {
  /** `postgres://…` or `duckdb:PATH`, in place of the configured warehouses. */
  readonly url?: string;
  readonly config?: string;
  /** The configured warehouse, where there are several. */
  readonly server?: string;
  /** Of CSV and JSON files, in place of the server's. */
  readonly encoding?: string;
  readonly database?: string;
  readonly schema?: string;
  readonly signal?: AbortSignal;
}

/** One schema of a warehouse, open for reading. */
export interface OpenSchema {
  readonly warehouse: Warehouse;
  readonly session: Session;
  readonly server: Server;
  readonly signal: AbortSignal | undefined;
  readonly budget: Budget | undefined;
  readonly redact: Workspace["redact"];
}

function chooseWarehouse(names: readonly string[], wanted: string | undefined): string {
  const chosen = wanted ?? (names.length === 1 ? names[0] : undefined);
  if (chosen !== undefined && names.includes(chosen)) return chosen;
  if (names.length === 0) throw new UserError("No warehouse is configured. Add one, or give its --url.");
  const fault = wanted === undefined ? "" : `No warehouse is named "${wanted}".${didYouMean(wanted, names)} `;
  throw new UserError(`${fault}Choose one of ${listOf(names)} with --server.`);
}

/** The workspace, and a contract that names the schema, so that the allowlists of `check` apply here too. */
async function loadWorkspace(
  location: SchemaLocation,
  existing: Contract | undefined,
): Promise<[Workspace, Contract]> {
  const { url, database, schema } = location;
  const on = (server: string): Contract =>
    parseDraft({ id: "import", server: { server, type: "custom", database, schema }, tables: [] });
  if (url !== undefined) {
    const contract = existing ?? on(location.server ?? urlType(url));
    return [await urlWorkspace(url), contract];
  }
  const config = await loadConfig(location.config);
  return [
    configuredWorkspace(config),
    existing ?? on(chooseWarehouse([...config.warehouses.keys()], location.server)),
  ];
}

/** Runs `work` on the schema that the options name, or on that of an existing contract. Its notes are redacted. */
export async function withOpenSchema<T>(
  location: SchemaLocation,
  existing: Contract | undefined,
  note: Note,
  work: (opened: OpenSchema, note: Note) => Promise<T>,
): Promise<T> {
  const [workspace, contract] = await loadWorkspace(location, existing);
  try {
    const [target, another] = workspace.targetsOf(contract, location.server);
    if (!target || another) {
      const names = listOf(contract.servers.map(({ name }) => name));
      throw new UserError(`Choose one of the contract's servers with --server. It has ${names || "none"}.`);
    }
    const server = { ...target.server, encoding: location.encoding ?? target.server.encoding };
    const { signal } = location;
    const budget = queryBudget(workspace.limitsOf(target.warehouse));
    const warehouse = await workspace.warehouses.get(target.warehouse);
    const session = await warehouse.open({ contract: contract.id, server, signal });
    try {
      const { redact } = workspace;
      return await work({ warehouse, session, server, signal, budget, redact }, (text) => note(redact(text)));
    } finally {
      await session.close();
    }
  } catch (error) {
    throw error instanceof WarehouseError ? new UserError(workspace.redact(error.message)) : error;
  } finally {
    await workspace.warehouses.close();
  }
}
