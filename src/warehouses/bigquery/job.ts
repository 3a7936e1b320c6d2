import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { QueryResult, QueryValue } from "../adapter.ts";
import { ResultMeter } from "../result-limits.ts";
import type { BigqueryApi, ApiRequest } from "./api.ts";
import { isFailure, ApiError, hasStatus, maskingFailure, rowSecurityFailure } from "./failures.ts";
import {
  type SchemaField,
  jobResource,
  type JobResource,
  type QueryStatistics,
  resultPage,
  type ResultPage,
} from "./resources.ts";

export interface JobOptions {
  /** Its name in the configuration. */
  readonly warehouse: string;
  readonly project: string;
  readonly location: string | undefined;
  readonly labels: Readonly<Record<string, string>>;
  readonly defaultDataset: { readonly projectId: string; readonly datasetId: string } | undefined;
  readonly maximumBytesBilled: number | undefined;
  readonly timeoutMs: number;
  readonly allowRowSecurity: boolean;
  readonly useQueryCache: boolean;
}

const RETRY_DELAYS_MS = [200, 1000];
const POLL_PAUSE_MS = 100;
const CANCEL_TIMEOUT_MS = 5000;

/** A TIMESTAMP arrives as microseconds, which must not be taken for the number that custom SQL has to return. */
function instantOf(microseconds: bigint): string {
  const rest = ((microseconds % 1000n) + 1000n) % 1000n;
  const instant = new Date(Number((microseconds - rest) / 1000n));
  return instant.toISOString().replace("Z", `${String(rest).padStart(3, "0")}Z`);
}

function queryValueOf(value: unknown, field: SchemaField | undefined): QueryValue {
  if (value === null || value === undefined) return null;
  if (typeof value !== "string") return JSON.stringify(value);
  return field?.type === "TIMESTAMP" ? instantOf(BigInt(value)) : value;
}

function rowsOf({ rows, schema }: ResultPage): QueryValue[][] {
  return rows.map((row) => row.f.map(({ v }, index) => queryValueOf(v, schema.fields[index])));
}

/** One query job. Its id is ours, so it can be cancelled, or asked for again, when no response has come. */
export class Job {
  readonly #id = `contractd_${randomUUID()}`;
  readonly #api: BigqueryApi;
  readonly #options: JobOptions;
  readonly #signal: AbortSignal | undefined;
  #location: string | undefined;

  constructor(api: BigqueryApi, options: JobOptions, signal: AbortSignal | undefined) {
    this.#api = api;
    this.#options = options;
    this.#signal = signal;
    this.#location = options.location;
  }

  /** A dry run is free, and executes nothing. */
  async dryRun(sql: string): Promise<QueryStatistics> {
    return (await this.#insert(sql, true)).statistics?.query ?? {};
  }

  async run(sql: string): Promise<QueryResult> {
    try {
      await this.#start(sql);
      const rows = await this.#rows();
      const job = await this.#call(this.#about("jobs"), jobResource);
      this.#assertUsable(job);
      return { rows, bytesScanned: job.statistics?.query?.totalBytesBilled };
    } catch (error) {
      if (!isFailure(error, "query", "budget", "permission", "timeout")) await this.#cancel();
      throw error;
    }
  }

  async #start(sql: string): Promise<void> {
    try {
      this.#location = (await this.#insert(sql, false)).jobReference?.location ?? this.#location;
    } catch (error) {
      // A duplicate is our own job: the response to an earlier attempt was lost.
      if (!hasStatus(error, 409)) throw error;
    }
  }

  async #insert(sql: string, dryRun: boolean): Promise<JobResource> {
    const { project, labels, defaultDataset, maximumBytesBilled, timeoutMs } = this.#options;
    const query = {
      // The client rewrites `{{projectId}}` in every string of a request that it can see.
      query: { toJSON: () => sql },
      useLegacySql: false,
      useQueryCache: this.#options.useQueryCache,
      defaultDataset,
      maximumBytesBilled: maximumBytesBilled?.toString(),
      connectionProperties: [
        // A project may have another default zone.
        { key: "time_zone", value: "UTC" },
        // Without this, `dataset.table` would be looked for in the billing project.
        { key: "dataset_project_id", value: defaultDataset?.projectId ?? project },
      ],
    };
    const body = {
      jobReference: { projectId: project, jobId: this.#id, location: this.#location },
      // BigQuery's own timeout ends the job where this process can't.
      configuration: { query, dryRun, labels, jobTimeoutMs: String(timeoutMs) },
    };
    const job = await this.#call({ method: "POST", path: ["jobs"], body }, jobResource);
    this.#assertUsable(job);
    return job;
  }

  /** Neither a cancelled job nor one that saw only part of the data has an error in its results. */
  #assertUsable({ status, statistics }: JobResource): void {
    if (status.errorResult) throw new ApiError(status.errorResult);
    if (this.#options.allowRowSecurity) return;
    const billed = statistics?.query?.totalBytesBilled;
    if (statistics?.rowLevelSecurityStatistics?.rowLevelSecurityApplied) throw rowSecurityFailure(billed);
    if (statistics?.dataMaskingStatistics?.dataMaskingApplied) throw maskingFailure(billed);
  }

  /** An unfinished job answers with no rows and no error, so only `jobComplete` distinguishes it from an empty result. */
  async #rows(): Promise<QueryValue[][]> {
    const pages: QueryValue[][][] = [];
    const meter = new ResultMeter();
    let pageToken: string | undefined;
    for (;;) {
      const request = this.#about("queries", { pageToken, "formatOptions.useInt64Timestamp": true });
      const page = await this.#call(request, resultPage);
      if (!page.jobComplete) {
        await sleep(POLL_PAUSE_MS);
        continue;
      }
      pages.push(rowsOf(page).map((row) => meter.row(row)));
      pageToken = page.pageToken;
      if (!pageToken) return pages.flat();
    }
  }

  /** A failure to cancel must not hide the failure that led here. */
  async #cancel(): Promise<void> {
    const request = { ...this.#about("jobs"), method: "POST", path: ["jobs", this.#id, "cancel"] } as const;
    await this.#api(request, z.unknown(), AbortSignal.timeout(CANCEL_TIMEOUT_MS)).catch(() => undefined);
  }

  #about(collection: "jobs" | "queries", parameters: ApiRequest["parameters"] = {}): ApiRequest {
    return { path: [collection, this.#id], parameters: { ...parameters, location: this.#location } };
  }

  /** Retries a call after a transient failure, since running the query again would bill it twice. */
  async #call<T>(request: ApiRequest, response: z.ZodType<T>): Promise<T> {
    for (const delay of RETRY_DELAYS_MS) {
      try {
        return await this.#api(request, response, this.#signal);
      } catch (error) {
        if (!isFailure(error, "unreachable", "transient")) throw error;
        await sleep(delay);
      }
    }
    return this.#api(request, response, this.#signal);
  }
}
