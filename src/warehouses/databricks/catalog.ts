import { z } from "zod";
import type { Server } from "../../contract/model.ts";
import { WarehouseError } from "../errors.ts";
import type { RelationName, ViewDependency } from "../views.ts";
import type { Api } from "./api.ts";
import { RequestError } from "./failures.ts";
import { DEFAULT_SCHEMA } from "./settings.ts";
import { pathOf, sourcePathsOf, type TableInfo, tableInfo } from "./table-info.ts";

const TABLES = ["2.1", "unity-catalog", "tables"];
const NOT_FOUND = /^((TABLE|SCHEMA|CATALOG|RESOURCE)_DOES_NOT_EXIST|NOT_FOUND)$/;
/** Unity Catalog allows no dot, space, slash or control character in a name. */
const NAME = /^[^./ \p{Cc}]+$/u;

const tablePage = z.object({
  tables: z.array(z.object({ name: z.string() })).default([]),
  next_page_token: z.string().optional(),
});

/** Unity Catalog, as one server sees it. It is read through the REST API, which needs no SQL warehouse. */
export class Catalog {
  /** Of the server, else of the settings. */
  readonly name: string | undefined;
  readonly schema: string;
  readonly #api: Api;
  readonly #signal: AbortSignal | undefined;
  readonly #known = new Map<string, TableInfo | undefined>();

  constructor(api: Api, server: Server, defaultCatalog: string | undefined, signal: AbortSignal | undefined) {
    this.name = server.database ?? defaultCatalog;
    this.schema = server.schema ?? DEFAULT_SCHEMA;
    this.#api = api;
    this.#signal = signal;
  }

  /** The three parts of a name that has one, two or three. Those that it lacks are the server's, or those of `beside`. */
  qualify(name: readonly string[], beside?: TableInfo): string[] {
    if (name.length === 3) return [...name];
    const scope = beside ? pathOf(beside) : [this.#requireName(), this.schema];
    return [...scope.slice(0, 3 - name.length), ...name];
  }

  /** Names are matched in any case. */
  async read(path: readonly string[]): Promise<TableInfo | undefined> {
    if (!path.every((name) => NAME.test(name))) return undefined;
    const request = { path: [...TABLES, path.join(".")] };
    const info = await this.#api.call(request, tableInfo, this.#signal).catch((error: unknown) => {
      if (error instanceof RequestError && NOT_FOUND.test(error.code)) return undefined;
      throw error;
    });
    this.#known.set(keyOf(path), info);
    return info;
  }

  /** As it was last read in this session. Undefined also for a table that the user may not see. */
  async find(path: readonly string[]): Promise<TableInfo | undefined> {
    if (this.#known.has(keyOf(path))) return this.#known.get(keyOf(path));
    return this.read(path).catch((error: unknown) => {
      if (!(error instanceof RequestError) || error.kind === "credentials") throw error;
      this.#known.set(keyOf(path), undefined);
      return undefined;
    });
  }

  async listTables(): Promise<string[]> {
    const scope = { catalog_name: this.#requireName(), schema_name: this.schema };
    const names: string[] = [];
    let token: string | undefined;
    do {
      const parameters = {
        ...scope,
        max_results: "0",
        omit_columns: "true",
        ...(token && { page_token: token }),
      };
      const page = await this.#api.call({ path: TABLES, parameters }, tablePage, this.#signal);
      names.push(...page.tables.map(({ name }) => name));
      token = page.next_page_token;
    } while (token);
    return names.toSorted();
  }

  /** What a view reads, and what those views read in turn, as far as the user may see them. */
  async listSources(view: TableInfo): Promise<ViewDependency[]> {
    const dependencies: ViewDependency[] = [];
    const views = new Set([view]);
    for (const each of views) {
      for (const path of sourcePathsOf(each) ?? []) {
        dependencies.push({ view: this.#relationOf(pathOf(each)), source: this.#relationOf(path) });
        const source = await this.find(path);
        if (source) views.add(source);
      }
    }
    return dependencies;
  }

  #relationOf([database = "", schema = "", name = ""]: readonly string[]): RelationName {
    return database === this.name?.toLowerCase() ? { schema, name } : { database, schema, name };
  }

  #requireName(): string {
    if (this.name === undefined) {
      const advice = "Add `catalog` to the contract's server, or to the warehouse's settings or URL.";
      throw new WarehouseError("query", `No Databricks catalog is named. ${advice}`);
    }
    if (this.name.toLowerCase() !== "hive_metastore") return this.name;
    const advice = "Name a catalog of Unity Catalog, such as one that federates the Hive metastore.";
    throw new WarehouseError("query", `contractd can't read hive_metastore. ${advice}`);
  }
}

function keyOf(path: readonly string[]): string {
  return path.join(".").toLowerCase();
}
