import type { Server } from "../contract/model.ts";
import { bigquery } from "./bigquery/engine.ts";
import { databricks } from "./databricks/engine.ts";
import { duckdb } from "./duckdb/engine.ts";
import type { Engine, WarehouseDescriptor } from "./engine.ts";
import { plugin } from "./plugin/descriptor.ts";
import { postgres } from "./postgres/engine.ts";
import { snowflake } from "./snowflake/engine.ts";
import { trino } from "./trino/engine.ts";

/** The only list of engines. Help and messages name them in this order. */
const REGISTRY = [postgres, duckdb, snowflake, bigquery, databricks, trino] as const;

export type EngineName = (typeof REGISTRY)[number]["name"];

export const ENGINES: readonly Engine<EngineName>[] = REGISTRY;

export const ENGINE_NAMES: readonly EngineName[] = ENGINES.map(({ name }) => name);

/** A warehouse's `type` in the configuration. */
export type WarehouseType = EngineName | typeof plugin.name;

export const WAREHOUSE_DESCRIPTORS: readonly WarehouseDescriptor<WarehouseType>[] = [...ENGINES, plugin];

/** The URLs that `--url` takes, for help and messages. */
export const URL_EXAMPLES: string = ENGINES.flatMap(({ url }) => url?.example ?? []).join(" or ");

export function engineNamed(name: string | undefined): Engine<EngineName> | undefined {
  return ENGINES.find((engine) => engine.name === name);
}

/** The built-in engine behind a contract's server. */
export function engineOf(server: Pick<Server, "type"> | undefined): Engine<EngineName> | undefined {
  return ENGINES.find(({ serverTypes }) => server?.type !== undefined && serverTypes.includes(server.type));
}

/** A server with no type fits any warehouse, and one of a type that isn't built in fits a plug-in. */
export function serverFits(server: Server | undefined, type: WarehouseType): boolean {
  return server?.type === undefined || (engineOf(server) ?? plugin).name === type;
}
