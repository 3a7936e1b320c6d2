import { resolve, sep } from "node:path";
import type { Counterpart } from "../checks/rules/reconcile/rule.ts";
import type { Contract, Server } from "../contract/model.ts";
import { PlacementError } from "../contract/placement-error.ts";
import { listOf } from "../lib/text/format.ts";
import { didYouMean } from "../lib/text/suggest.ts";
import { ENGINE_NAMES, engineNamed, engineOf, serverFits } from "../warehouses/registry.ts";
import { resolveName } from "../warehouses/resolve-name.ts";
import type { Config, ContractSource } from "./config.ts";

/** Where a contract is checked: one of its servers, on a configured warehouse. */
export interface Placement {
  readonly server: Server;
  readonly warehouse: string;
}

function refuse(contract: Contract, server: Server | undefined, message: string): never {
  throw new PlacementError(contract, server, message);
}

/** The innermost of the configured paths that holds the file. */
function sourceOf({ file }: Contract, config: Config): ContractSource | undefined {
  return config.contracts
    .filter(({ path }) => `${resolve(file)}${sep}`.startsWith(`${path}${sep}`))
    .toSorted((a, b) => b.path.length - a.path.length)[0];
}

function allowedWarehouses(config: Config, source: ContractSource | undefined): string[] {
  return [...config.warehouses.keys()].filter((name) => source?.warehouses?.includes(name) ?? true);
}

function choices(config: Config, names: readonly string[]): string {
  if (names.length === 0) return "Add one under warehouses in the configuration.";
  const described = names.map((name) => `${name} (${config.warehouses.get(name)?.type})`);
  return `Name a server after the one to use. The choices are: ${described.join(", ")}.`;
}

/** Says so where no server's type is built in. Naming another warehouse would not help then. */
function missingAdapter({ servers }: Contract): string {
  if (servers.length === 0 || servers.some((server) => server.type === undefined || engineOf(server)))
    return "";
  const types = listOf([...new Set(servers.flatMap(({ type }) => type ?? []))]);
  return ` contractd has no adapter for ${types}: it has them for ${listOf(ENGINE_NAMES)}, and another engine needs a warehouse with \`type: plugin\`.`;
}

function fallback(
  contract: Contract,
  config: Config,
  allowed: readonly string[],
  preferred?: string,
): Placement {
  const [server, ...others] = contract.servers;
  if (others.length > 0) {
    const names = listOf(contract.servers.map(({ name }) => name));
    refuse(
      contract,
      server,
      `None of its servers (${names}) is a configured warehouse.${missingAdapter(contract)} ${choices(config, allowed)}`,
    );
  }
  const fitting = [...config.warehouses]
    .filter(([name, { type }]) => allowed.includes(name) && serverFits(server, type))
    .map(([name]) => name);
  const warehouse = fitting.length === 1 ? fitting[0] : fitting.find((name) => name === preferred);
  if (warehouse !== undefined) return { server: server ?? { name: warehouse }, warehouse };
  const subject = server ? `Its server "${server.name}" is not a configured warehouse` : "It names no server";
  const reason = `${fitting.length > 1 ? "several warehouses fit" : "no warehouse fits"} ${server?.type ? `the type ${server.type}` : "it"}`;
  return refuse(
    contract,
    server,
    fitting.length > 1
      ? `${subject}, and ${reason}. ${choices(config, fitting)}`
      : `${subject}, and ${reason}.${missingAdapter(contract)} ${choices(config, allowed)}`,
  );
}

/** The schema takes the allowlist's spelling, so that it can't resolve to another schema that differs only in case. */
function withinSchemas(contract: Contract, config: Config, { server, warehouse }: Placement): Placement {
  const settings = config.warehouses.get(warehouse);
  if (!settings?.schemas) return { server, warehouse };
  const wanted = server.schema ?? engineNamed(settings.type)?.defaultSchema;
  const schema = resolveName(
    wanted ?? "",
    settings.schemas.map((name) => ({ name })),
  )?.name;
  if (schema !== undefined) return { server: { ...server, schema }, warehouse };
  const problem =
    server.schema === undefined ? "It names no schema" : `The schema "${server.schema}" is not allowed`;
  const allowed = listOf(settings.schemas) || "none";
  return refuse(contract, server, `${problem} on ${warehouse}, whose schemas setting allows ${allowed}.`);
}

function requireAllowed(contract: Contract, server: Server, allowed: readonly string[]): void {
  if (allowed.includes(server.name)) return;
  const advice = `The configuration allows contracts in this folder to use ${listOf(allowed) || "none"}.`;
  refuse(contract, server, `The warehouse "${server.name}" is not allowed. ${advice}`);
}

/** Where the other side of a reconciliation is, within the same allowlists as the contract's own servers. */
export function counterpartOf(
  contract: Contract,
  config: Config,
  { server: name, schema }: Counterpart,
  source: ContractSource | undefined = sourceOf(contract, config),
): Placement {
  const allowed = allowedWarehouses(config, source);
  const declared = contract.servers.find((each) => each.name === name);
  const server = { ...declared, name, schema: schema ?? declared?.schema };
  if (!config.warehouses.has(name)) {
    const advice = didYouMean(name, allowed) || " Add it under warehouses in the configuration.";
    refuse(contract, server, `It reconciles with "${name}", which is not a configured warehouse.${advice}`);
  }
  requireAllowed(contract, server, allowed);
  return withinSchemas(contract, config, { server, warehouse: name });
}

/**
 * Each server that is named after a warehouse, else the only warehouse that fits, or of several the
 * `preferred` one. Throws a UserError where there is none, or where an allowlist forbids it.
 */
export function placementsOf(
  contract: Contract,
  config: Config,
  source: ContractSource | undefined = sourceOf(contract, config),
  preferred?: string,
): Placement[] {
  const allowed = allowedWarehouses(config, source);
  const named = contract.servers.filter(({ name }) => config.warehouses.has(name));
  for (const server of named) requireAllowed(contract, server, allowed);
  const targets =
    named.length > 0
      ? named.map((server) => ({ server, warehouse: server.name }))
      : [fallback(contract, config, allowed, preferred)];
  return targets.map((target) => withinSchemas(contract, config, target));
}
