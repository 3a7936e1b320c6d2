import { batchesOf, groupBy } from "../../lib/collections.ts";
import { resolveName } from "../resolve-name.ts";
import { isRefusal, unwatchableOrThrow } from "../watch-failure.ts";
import type { PolledTable, WatchedTable, Watcher } from "../watcher.ts";
import { Catalog } from "./catalog.ts";
import type { ResultSet } from "./connection.ts";
import { ObjectNotFoundError } from "./failures.ts";
import { lastChangeSql } from "./last-change.ts";
import type { Pool } from "./pool.ts";
import { quoteName } from "./quote.ts";
import { SnowflakeSession } from "./session.ts";
import type { Settings } from "./sign-in.ts";

type RunSql = (sql: string) => Promise<ResultSet>;

/** A table's quoted name, or why it has no token. */
type Located = { readonly sql: string } | PolledTable;

const TABLES_PER_STATEMENT = 500;
const EXTERNAL = "The files of an external table change without Snowflake's knowledge.";

const schemaKeyOf = ({ server }: WatchedTable): string => JSON.stringify([server.database, server.schema]);
const keyOf = (table: WatchedTable): string => schemaKeyOf(table) + table.name;

/** Uses only SHOW commands and the time of the last commit, which Snowflake also gives for a view's tables. */
export function snowflakeWatcher(pool: Pool, settings: Settings): Watcher {
  /** Schemas are listed only for the tables that are not in here. */
  const located = new Map<string, Located>();

  async function poll(tables: readonly WatchedTable[], run: RunSql): Promise<PolledTable[]> {
    const unknown = tables.filter((table) => !located.has(keyOf(table)));
    for (const inSchema of groupBy(unknown, schemaKeyOf).values()) {
      for (const [table, found] of await locate(inSchema, run, settings)) located.set(keyOf(table), found);
    }
    const all = tables.map((table) => located.get(keyOf(table)));
    const names = [...new Set(all.flatMap((found) => (found && "sql" in found ? found.sql : [])))];
    const tokens = new Map<string, PolledTable>();
    for (const batch of batchesOf(names, TABLES_PER_STATEMENT)) {
      for (const entry of await readTokens(batch, run)) tokens.set(...entry);
    }
    return tables.map((table, at) => {
      const found = all[at];
      const polled = (found && "sql" in found ? tokens.get(found.sql) : found) ?? missing(table);
      const isSettled = "token" in polled || ("unwatchable" in polled && polled.unwatchable === EXTERNAL);
      if (!isSettled) located.delete(keyOf(table));
      return polled;
    });
  }

  return {
    // Each poll is work for the cloud services, which are billed above a tenth of the day's compute.
    interval: 15,
    async poll(tables, signal) {
      const server = { name: settings.name };
      const session = new SnowflakeSession(pool, settings, { contract: "watch", server, signal });
      try {
        return { tables: await poll(tables, (sql) => session.runOnCatalog(sql)) };
      } finally {
        await session.close();
      }
    },
  };
}

function missing({ name }: WatchedTable): PolledTable {
  return { missing: `Snowflake shows no table or view ${name}.` };
}

function failureOf(error: unknown): PolledTable {
  return error instanceof ObjectNotFoundError ? { missing: error.message } : unwatchableOrThrow(error);
}

/** The tables are all in one schema. */
async function locate(
  tables: readonly WatchedTable[],
  run: RunSql,
  settings: Settings,
): Promise<[WatchedTable, Located][]> {
  try {
    const catalog = new Catalog(run, tables[0]?.server ?? { name: settings.name }, settings);
    const path = await catalog.schemaPath(undefined);
    const [objects, external] = [await catalog.listObjects(path), await catalog.listExternal(path)];
    return tables.map((table) => {
      const name = resolveName(table.name, objects)?.name;
      if (name === undefined) return [table, missing(table)];
      return [table, external.includes(name) ? { unwatchable: EXTERNAL } : { sql: quoteName(...path, name) }];
    });
  } catch (error) {
    const failure = failureOf(error);
    return tables.map((table) => [table, failure]);
  }
}

/** A statement that is refused is halved, until the table that causes it stands alone. */
async function readTokens(names: readonly string[], run: RunSql): Promise<[string, PolledTable][]> {
  try {
    const [row = []] = (await run(lastChangeSql(...names))).rows;
    return names.map((name, at) => [name, { token: row[at] ?? "" }]);
  } catch (error) {
    if (names.length === 1 || !isRefusal(error)) return names.map((name) => [name, failureOf(error)]);
    const half = Math.ceil(names.length / 2);
    return [...(await readTokens(names.slice(0, half), run)), ...(await readTokens(names.slice(half), run))];
  }
}
