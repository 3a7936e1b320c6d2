import type { Contract, Server } from "../../contract/model.ts";
import { UserError } from "../../lib/errors.ts";
import { didYouMean } from "../../lib/text/suggest.ts";
import { listOf } from "../../lib/text/format.ts";
import { type Ddl, storedName } from "../../warehouses/ddl.ts";
import { contractOn, overriddenTypes } from "../../warehouses/overrides.ts";
import { ENGINE_NAMES, engineOf, serverFits } from "../../warehouses/registry.ts";
import { type SqlFlavor, type TypeTarget, typeTargetOf } from "../../warehouses/type-target.ts";

export interface DestinationOptions {
  /** By default that of the server. */
  readonly flavor?: SqlFlavor;
  readonly server?: string;
  /** In place of the server's database and schema. */
  readonly schema?: string;
}

/** The warehouse that SQL is written for. */
export interface Destination extends TypeTarget {
  /** What stands before a table's name. */
  readonly path: readonly string[];
}

function pathOf(server: Server | undefined, ddl: Ddl): string[] {
  if (server?.schema === undefined) return [];
  const database = ddl.qualifiesWithDatabase ? server.database : undefined;
  return database === undefined ? [server.schema] : [database, server.schema];
}

function chooseServer({ servers, file }: Contract, options: DestinationOptions): Server | undefined {
  const names = servers.map(({ name }) => name);
  if (options.server !== undefined) {
    const named = servers.find(({ name }) => name === options.server);
    if (named) return named;
    throw new UserError(
      `${file} has no server named "${options.server}".${didYouMean(options.server, names)}`,
    );
  }
  const { flavor } = options;
  const candidates = flavor
    ? servers.filter((server) => server.type !== undefined && serverFits(server, flavor.name))
    : servers;
  if (candidates.length === 0) return servers[0];
  const places = candidates.map((server) => {
    const engine = flavor ?? engineOf(server);
    return JSON.stringify([
      engine?.name,
      engine && options.schema === undefined && pathOf(server, engine.ddl),
    ]);
  });
  if (new Set(places).size <= 1) return candidates[0];
  throw new UserError(`The servers of ${file} differ. Choose one of ${listOf(names)} with --server.`);
}

/** The contract with the names and types that it has on the server that is exported. */
export function exportedContract(contract: Contract, options: DestinationOptions): Contract {
  if (contract.objects.flatMap(overriddenTypes).length === 0) return contract;
  return contractOn(contract, chooseServer(contract, options)?.type ?? options.flavor?.name);
}

export function destinationOf(contract: Contract, options: DestinationOptions): Destination {
  const server = chooseServer(contract, options);
  const engine = options.flavor ?? engineOf(server);
  if (!engine) {
    const choices = ENGINE_NAMES.join("|");
    throw new UserError(`${contract.file} names no warehouse to write SQL for. Add --dialect ${choices}.`);
  }
  const target = typeTargetOf(engine, server);
  const ownServer = target.isForeign ? undefined : server;
  return { ...target, path: options.schema === undefined ? pathOf(ownServer, target.ddl) : [options.schema] };
}

export function quoted(destination: Destination, name: string): string {
  return destination.dialect.identifier(storedName(destination.ddl, name));
}

export function qualified(destination: Destination, table: string): string {
  return [...destination.path, table].map((name) => quoted(destination, name)).join(".");
}
