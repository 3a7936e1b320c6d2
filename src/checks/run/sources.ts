import type { SchemaObject } from "../../contract/model.ts";
import { spanOf } from "../../contract/window.ts";
import type { Table } from "../../warehouses/adapter.ts";
import { WarehouseError } from "../../warehouses/errors.ts";
import { objectOn, serverTypeOf } from "../../warehouses/overrides.ts";
import { typeTargetOn } from "../../warehouses/type-target.ts";
import type { Check } from "../check.ts";
import type { WatchedSource } from "../plan/newest-row.ts";
import { type MissingSource, objectsOf, type SourceFinder } from "../plan/plan.ts";
import type { Source, StagedTable } from "../plan/source.ts";
import { scopeOf } from "../rules/registry.ts";
import { goesByLastChange } from "../watched-tables.ts";
import type { RunRequest } from "./run.ts";
import { standInOf } from "./samples.ts";
import type { RunSession } from "./session.ts";

/** Describes each table that the checks need, once. The finder throws for one that couldn't be described. */
export async function describeSources(request: RunRequest, session: RunSession): Promise<SourceFinder> {
  const { contract, checks } = request;
  const names = new Set(checks.flatMap(objectsOf));
  // Custom SQL may name any of the contract's objects, and a file becomes a table only once it is described.
  if (checks.some(({ rule }) => scopeOf(rule) === "query"))
    for (const { name } of contract.objects) names.add(name);

  const sources = new Map<string, WatchedSource | MissingSource | WarehouseError>();
  const staged: StagedTable[] = [];
  for (const name of names) {
    const source = await describeSource(name, request, session);
    const isFound = "table" in source;
    // A write of a row that a filter leaves out would pass the SLA.
    const needsLastWrite =
      isFound &&
      source.object.filter === undefined &&
      checks.some((check) => check.object === name && goesByLastChange(check));
    const lastWrite = needsLastWrite ? await request.findLastWrite?.(source.table, session) : undefined;
    sources.set(name, isFound ? { ...source, staged, lastWrite } : source);
    if (isFound && request.tables?.has(name))
      staged.push({ table: source.table, liveName: await findLiveName(source, session) });
  }
  return (name) => {
    const found = sources.get(name);
    if (!found) throw new TypeError(`${name} was not described`);
    if (found instanceof WarehouseError) throw found;
    return found;
  };
}

/** By object, the tables of these checks that could be described. */
export function describedTables(checks: readonly Check[], find: SourceFinder): Map<string, Table> {
  const tables = new Map<string, Table>();
  for (const name of new Set(checks.flatMap(objectsOf))) {
    try {
      const source = find(name);
      if ("table" in source) tables.set(name, source.table);
    } catch (error) {
      if (!(error instanceof WarehouseError)) throw error;
    }
  }
  return tables;
}

/** As the catalog spells it. On a first load there is no live table yet. */
async function findLiveName({ object }: Source, session: RunSession): Promise<string> {
  const live = await session.describe({ name: object.physicalName, object });
  return "columns" in live ? live.name : object.physicalName;
}

async function describeSource(
  name: string,
  { contract, warehouse, server, now, tables, isReplay, samples, standIn }: RunRequest,
  session: RunSession,
): Promise<Source | MissingSource | WarehouseError> {
  const serverType = serverTypeOf(server, warehouse.dialect);
  const written = contract.objects.find((object) => object.name === name);
  const declared = written && objectOn(written, serverType);
  const object: SchemaObject = declared ?? { name, physicalName: name, properties: [], line: 1 };
  const table = await session.describe({
    name: object.physicalName,
    ...tables?.get(name),
    object: declared,
    dateAcceptsTimestamp: contract.dateAcceptsTimestamp,
  });
  if (table instanceof WarehouseError) return table;
  if ("missing" in table) return { ...table, isDeclared: declared !== undefined };
  const { timezone } = contract.settings;
  const span = object.window && spanOf(object.window, timezone, now);
  return {
    object,
    table,
    dialect: warehouse.dialect,
    serverType,
    typeTarget: typeTargetOn(warehouse, server),
    timezone,
    now,
    span,
    isReplay,
    standIn: standInOf({ samples, standIn }),
  };
}
