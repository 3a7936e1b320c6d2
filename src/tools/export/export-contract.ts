import { type VariableOptions, variableReader } from "../../config/contract-variables.ts";
import { openWarehouses } from "../../config/open-warehouses.ts";
import { requireContract } from "../../contract/load.ts";
import type { Contract } from "../../contract/model.ts";
import { oneLine } from "../../lib/terminal.ts";
import { UserError } from "../../lib/errors.ts";
import { UnsupportedError } from "../../warehouses/errors.ts";
import { type EngineName, engineNamed } from "../../warehouses/registry.ts";
import { dbtModels } from "./dbt/models.ts";
import { createTables } from "./ddl/create-tables.ts";
import type { SqlFlavor } from "../../warehouses/type-target.ts";
import { destinationOf, exportedContract, type DestinationOptions } from "./destination.ts";
import { type ExportJob, jobFor } from "./job.ts";
import { rowSchema } from "./json-schema/row-schema.ts";
import { createViews } from "./view/create-views.ts";

export interface ExportOptions extends Omit<DestinationOptions, "flavor">, VariableOptions {
  readonly kind: "dbt" | "sql" | "json-schema" | "view";
  readonly file: string;
  readonly object?: string;
  readonly dialect?: EngineName;
  /** In place of `dialect`: a warehouse of the configuration, which may be a plug-in. */
  readonly warehouse?: string;
  /** For a view: the file of the earlier major version, and `PROPERTY=SQL` for what can't be derived. */
  readonly old?: string;
  readonly derive?: readonly string[];
  /** Decides who the owners are. */
  readonly now: Date;
}

export interface Exported {
  readonly text: string;
  /** What was left out, and why. They also head the text. */
  readonly notes: readonly string[];
}

function headingOf({ contract, omissions }: ExportJob): string[] {
  return [oneLine(`Written by contractd from ${contract.id} ${contract.version}.`), ...omissions.notes];
}

function headed(job: ExportJob, body: string, commentMark: string): Exported {
  const heading = headingOf(job).map((line) => `${commentMark} ${line}\n`);
  return { text: `${heading.join("")}\n${body}`, notes: job.omissions.notes };
}

async function exportView(current: Contract, options: ExportOptions & DestinationOptions): Promise<Exported> {
  if (options.old === undefined)
    throw new UserError("A view needs the version that it presents. Add --old FILE.");
  const old = (await requireContract(options.old, variableReader(options))).contract;
  const after = destinationOf(current, options);
  const hasServer = old.servers.some(({ name }) => name === options.server);
  const own = { ...options, flavor: after, server: hasServer ? options.server : undefined };
  const job = jobFor(exportedContract(old, own), options.object);
  const before = job.contract.servers.length > 0 ? destinationOf(job.contract, own) : after;
  return headed(job, createViews(job, current, { before, after }, options.derive ?? []), "--");
}

async function write(options: ExportOptions & DestinationOptions): Promise<Exported> {
  const contract = exportedContract(
    (await requireContract(options.file, variableReader(options))).contract,
    options,
  );
  if (options.kind === "view") return exportView(contract, options);
  if (options.old !== undefined || options.derive !== undefined)
    throw new UserError("--old and --derive are for a view.");
  const job = jobFor(contract, options.object);
  if (options.kind === "json-schema") {
    const text = rowSchema(job, () => headingOf(job).join(" "));
    return { text, notes: job.omissions.notes };
  }
  const destination = destinationOf(contract, options);
  return options.kind === "dbt"
    ? headed(job, dbtModels(job, destination, options.now), "#")
    : headed(job, createTables(job, destination), "--");
}

/** Loads a plug-in, and connects to nothing. */
async function loadFlavor(name: string, file: string | undefined): Promise<SqlFlavor> {
  const config = await (await import("../../config/load.ts")).loadConfig(file);
  const engine = engineNamed(config.warehouses.get(name)?.type);
  if (engine) return engine;
  const warehouses = openWarehouses(config);
  const { dialect, ddl } = await warehouses.get(name).finally(() => warehouses.close());
  if (ddl) return { name: "plugin", title: name, dialect, ddl };
  throw new UserError(
    `The plug-in of the warehouse ${name} has no ddl, which export needs. See docs/adapters.md.`,
  );
}

/** The text of an export. It connects to no warehouse, and writes no file. */
export async function exportContract(options: ExportOptions): Promise<Exported> {
  const { dialect, warehouse, config } = options;
  const flavor = warehouse === undefined ? engineNamed(dialect) : await loadFlavor(warehouse, config);
  return write({ ...options, flavor }).catch((error: unknown) => {
    throw error instanceof UnsupportedError ? new UserError(error.message) : error;
  });
}
