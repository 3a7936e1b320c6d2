import { SECOND } from "../../lib/time/units.ts";
import type {
  QueryResult,
  Estimate,
  MissingTable,
  Session,
  SessionContext,
  Table,
  TableRequest,
  TableVersion,
} from "../adapter.ts";
import type { CommonSettings } from "../common-settings.ts";
import { WarehouseError } from "../errors.ts";
import type { Inventory } from "../inventory.ts";
import type { QueryLog } from "../query-log/query-log.ts";
import type { BigqueryApi } from "./api.ts";
import { Catalog } from "./catalog.ts";
import type { JobOptions } from "./job.ts";
import { partitionsQuery } from "./partitions.ts";
import { estimateQuery, runQuery } from "./query.ts";
import { type JobsLocator, readJobs } from "./query-log.ts";
import type { BigquerySettings } from "./settings.ts";
import { lastChangeOf, mayBeMasked, tableOf, versionOf } from "./table.ts";

function asLabel(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^a-z0-9_-]/gu, "_")
    .slice(0, 63);
}

export class BigquerySession implements Session {
  readonly inventory: Inventory;
  readonly queryLog: QueryLog = { read: (request) => readJobs(this.#jobsLocator(), request) };
  readonly #api: BigqueryApi;
  readonly #settings: BigquerySettings & CommonSettings;
  readonly #context: SessionContext;
  readonly #project: string;
  readonly #catalog: Catalog;
  /** Of the tables that were described, by their `sql`. */
  readonly #versions = new Map<string, TableVersion | undefined>();
  /** The server's dataset and its location, corrected by the catalog once a table has been found there. */
  #dataset: { readonly name: string; readonly location?: string } | undefined;
  /** Whether a table that was described has a column that may be masked. */
  #mayBeMasked = false;
  /** The region whose JOBS view is being read. */
  #logLocation: string | undefined;

  constructor(api: BigqueryApi, settings: BigquerySettings & CommonSettings, context: SessionContext) {
    const { database = settings.project, schema } = context.server;
    this.#api = api;
    this.#settings = settings;
    this.#context = context;
    this.#project = database;
    this.#catalog = new Catalog(api, database, context.signal);
    this.inventory = this.#catalog.inventoryOf(schema);
    this.#dataset = schema === undefined ? undefined : { name: schema };
  }

  async describe({ name, schema }: TableRequest): Promise<Table | MissingTable> {
    const dataset = schema ?? this.#dataset?.name;
    if (dataset === undefined) {
      throw new WarehouseError(
        "query",
        "The contract names no BigQuery dataset. Add `dataset` to its server.",
      );
    }
    const resource = await this.#catalog.find(dataset, name);
    if (!resource) return { missing: `BigQuery has no table or view ${this.#project}.${dataset}.${name}.` };
    if (dataset === this.#dataset?.name) {
      this.#dataset = { name: resource.tableReference.datasetId, location: resource.location };
    }
    const table = tableOf(resource);
    // What a policy lets through can change while the table does not.
    const version = this.#settings.allowRowSecurity ? undefined : versionOf(resource);
    this.#versions.set(table.sql, version && { ...version, partsQuery: partitionsQuery(resource, table) });
    this.#mayBeMasked ||= mayBeMasked(resource.schema.fields);
    return table;
  }

  versionOf(table: Table): Promise<TableVersion | undefined> {
    return Promise.resolve(this.#versions.get(table.sql));
  }

  async lastChangedAt(table: Table): Promise<Date | undefined> {
    const resource = await this.#catalog.get(table.schema, table.name);
    return resource && lastChangeOf(resource);
  }

  query(sql: string): Promise<QueryResult> {
    return runQuery(this.#api, sql, this.#jobOptions(), this.#context.signal);
  }

  estimate(sql: string): Promise<Estimate> {
    return estimateQuery(this.#api, sql, this.#jobOptions(), this.#context.signal);
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  #jobsLocator(): JobsLocator {
    return {
      project: this.#project,
      billingProject: this.#settings.project,
      locationOf: async ({ schema, name }) => (await this.#catalog.get(schema, name))?.location,
      runIn: (location) => (this.#logLocation = location),
    };
  }

  #jobOptions(): JobOptions {
    const {
      project,
      location,
      labels,
      maximumBytesBilled,
      timeout,
      allowRowSecurity = false,
    } = this.#settings;
    return {
      warehouse: this.#settings.name,
      project,
      location: this.#logLocation ?? location ?? this.#dataset?.location,
      labels: { ...labels, application: "contractd", contract: asLabel(this.#context.contract) },
      defaultDataset: this.#dataset && { projectId: this.#project, datasetId: this.#dataset.name },
      maximumBytesBilled,
      timeoutMs: Math.ceil(timeout * SECOND),
      allowRowSecurity,
      // A job that is answered from BigQuery's cache reads no data, so it may not report the masking.
      useQueryCache: allowRowSecurity || !this.#mayBeMasked,
    };
  }
}
