import { PlacementError } from "../../contract/placement-error.ts";
import type { Contract, Server } from "../../contract/model.ts";
import { UserError } from "../../lib/errors.ts";
import { redactorOf, secretsIn } from "../../lib/text/redact.ts";
import { listOf } from "../../lib/text/format.ts";
import { DEFAULT_SCHEDULE } from "../../lib/time/cron.ts";
import type { Engine } from "../../warehouses/engine.ts";
import { DEFAULT_CONCURRENCY, DEFAULT_TIMEOUT } from "../../warehouses/common-settings.ts";
import { type EngineName, ENGINES, serverFits, URL_EXAMPLES } from "../../warehouses/registry.ts";
import type { Workspace } from "./workspace.ts";

/** What results call the server of a contract that has none. */
const UNNAMED = "default";

function parseUrl(url: string): { engine: Engine<EngineName>; settings: object } {
  for (const engine of ENGINES) {
    if (engine.url?.pattern.test(url)) return { engine, settings: engine.url.settings(url) };
  }
  throw new UserError(`The URL must be ${URL_EXAMPLES}. Other warehouses need a configuration.`);
}

export function urlType(url: string): EngineName {
  return parseUrl(url).engine.name;
}

/** One URL is one place, so of several servers it takes the one of its type, and never guesses between schemas. */
function serverFor(contract: Contract, type: EngineName, picksDatabase: boolean): Server {
  const { servers } = contract;
  const fitting = servers.filter((server) => serverFits(server, type));
  const candidates = fitting.length > 0 ? fitting : servers;
  const places = new Set(
    candidates.map(({ database, schema, path }) => JSON.stringify([picksDatabase && database, schema, path])),
  );
  if (places.size <= 1) return candidates[0] ?? { name: UNNAMED };
  const names = listOf(candidates.map(({ name }) => name));
  throw new PlacementError(
    contract,
    candidates[0],
    `The URL could be any of its servers ${names}. Choose one with --server.`,
  );
}

export async function urlWorkspace(url: string): Promise<Workspace> {
  const { engine, settings } = parseUrl(url);
  const type = engine.name;
  const database = engine.url?.database?.(url);
  const picksDatabase = engine.url?.database !== undefined && database === undefined;
  const redact = redactorOf(secretsIn(url));
  const common = {
    name: type,
    timeout: DEFAULT_TIMEOUT,
    concurrency: DEFAULT_CONCURRENCY,
    baseDir: process.cwd(),
  };
  const warehouse = await engine.load({ ...settings, ...common }, redact);
  return {
    warehouses: { get: () => Promise.resolve(warehouse), close: () => warehouse.close() },
    targetsOf(contract, wanted) {
      const servers =
        wanted === undefined
          ? [serverFor(contract, type, picksDatabase)]
          : contract.servers.filter(({ name }) => name === wanted);
      return servers.map((server) => ({
        server: database ? { ...server, database } : server,
        warehouse: type,
      }));
    },
    concurrencyOf: () => DEFAULT_CONCURRENCY,
    limitsOf: () => undefined,
    defaultSchedule: DEFAULT_SCHEDULE,
    redact,
  };
}
