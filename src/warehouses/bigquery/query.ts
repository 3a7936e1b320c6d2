import { SECOND } from "../../lib/time/units.ts";
import type { QueryResult, Estimate } from "../adapter.ts";
import { timedOut, WarehouseError } from "../errors.ts";
import type { BigqueryApi } from "./api.ts";
import { dryRunFailure, ApiError } from "./failures.ts";
import { Job, type JobOptions } from "./job.ts";
import type { QueryStatistics } from "./resources.ts";

/** Without a second statement or a pipe operator, what starts as a query is one. */
function isPlainlyQuery(sql: string): boolean {
  return /^\s*(SELECT|WITH)\s/i.test(sql) && !/;|\|>/.test(sql);
}

function isAboutQuery(error: unknown): error is ApiError {
  return error instanceof ApiError && error.kind === "query";
}

async function dryRun(job: Job, sql: string): Promise<QueryStatistics> {
  return job.dryRun(sql).catch((error: unknown) => {
    throw isAboutQuery(error) ? dryRunFailure(error.detail) : error;
  });
}

async function runReadOnly(newJob: () => Job, sql: string): Promise<QueryResult> {
  // BigQuery has no read-only transaction, so a dry run confirms the statement type where the text is ambiguous.
  if (!isPlainlyQuery(sql) && (await dryRun(newJob(), sql)).statementType !== "SELECT") {
    throw new WarehouseError("query", "Only one read-only query may be run on BigQuery.");
  }
  try {
    return await newJob().run(sql);
  } catch (error) {
    // A job's own error may quote data. If a dry run fails too, the fault is in the SQL, and the message can be shown.
    if (isAboutQuery(error)) await dryRun(newJob(), sql);
    throw error;
  }
}

export async function estimateQuery(
  api: BigqueryApi,
  sql: string,
  options: JobOptions,
  signal: AbortSignal | undefined,
): Promise<Estimate> {
  // Without the cap, so that the estimate shows how far a query exceeds it.
  const job = new Job(api, { ...options, maximumBytesBilled: undefined }, signal);
  const { totalBytesProcessed: bytes, totalBytesProcessedAccuracy: accuracy } = await dryRun(job, sql);
  if (accuracy === "UPPER_BOUND") return { bytes, bound: "upper" };
  // An external table counts as 0 bytes, which says nothing of the bill.
  if (accuracy === "LOWER_BOUND") return { bytes: bytes === 0 ? undefined : bytes, bound: "lower" };
  return { bytes: accuracy === "UNKNOWN" && bytes === 0 ? undefined : bytes };
}

export async function runQuery(
  api: BigqueryApi,
  sql: string,
  options: JobOptions,
  signal: AbortSignal | undefined,
): Promise<QueryResult> {
  signal?.throwIfAborted();
  const deadline = AbortSignal.timeout(options.timeoutMs);
  const either = signal ? AbortSignal.any([signal, deadline]) : deadline;
  try {
    return await runReadOnly(() => new Job(api, options, either), sql);
  } catch (error) {
    signal?.throwIfAborted();
    if (error !== deadline.reason) throw error;
    throw timedOut({ name: options.warehouse, timeout: options.timeoutMs / SECOND });
  }
}
