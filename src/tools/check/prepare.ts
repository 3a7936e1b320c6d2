import { type VariableOptions, variableReader } from "../../config/contract-variables.ts";
import { UserError } from "../../lib/errors.ts";
import { listOf } from "../../lib/text/format.ts";
import type { JobSelection, JobFilter } from "./select.ts";
import type { Workspace } from "./workspace.ts";
import { urlWorkspace } from "./url-workspace.ts";

/** Which contracts to take to which warehouses. */
export interface CheckScope extends VariableOptions {
  /** Contract files and folders. By default, those of the configuration. */
  readonly paths?: readonly string[];
  /** `postgres://…` or `duckdb:PATH`, in place of the configured warehouses. */
  readonly url?: string;
  /** Checks on this server alone. */
  readonly server?: string;
}

export async function prepare({
  paths = [],
  url,
  config: file,
  server,
  variables,
}: CheckScope): Promise<[JobFilter, Workspace]> {
  const named = { paths, isNamed: true, server, variables: variableReader({ config: file, variables }) };
  if (url !== undefined && paths.length > 0) return [named, await urlWorkspace(url)];
  const config = await (await import("../../config/load.ts")).loadConfig(file);
  const wanted =
    paths.length > 0 ? named : { ...named, paths: config.contracts.map(({ path }) => path), isNamed: false };
  if (url !== undefined) return [wanted, await urlWorkspace(url)];
  return [wanted, (await import("./configured-workspace.ts")).configuredWorkspace(config)];
}

/** Throws where there is neither a job to run nor a problem to report. */
export function refuseEmptySelection(
  { paths }: JobFilter,
  { jobs, problems, unmonitored }: JobSelection,
): void {
  if (jobs.length + problems.length > 0) return;
  const others = listOf(
    unmonitored.map(({ id, status }) => `${id} is ${status}`),
    5,
  );
  const hint = others && ` (${others}; name its file to check it all the same)`;
  throw new UserError(`Nothing to check: there is no monitored contract in ${listOf(paths)}${hint}.`);
}
