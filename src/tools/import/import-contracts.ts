import { isDeepStrictEqual } from "node:util";
import type { VariableOptions } from "../../config/contract-variables.ts";
import { UserError } from "../../lib/errors.ts";
import { draftModels, noteStrayTests, readProject } from "./dbt/import-dbt.ts";
import type { Project } from "./dbt/project.ts";
import type { ContractDraft, Note } from "./draft.ts";
import { serverForDefaults } from "./files.ts";
import { importLive, type LiveOptions } from "./live/import-live.ts";
import { contractText, defaultsText, parseDraft } from "./odcs.ts";
import { updateContracts, type UpdateStatus } from "./update/update-contracts.ts";

export interface ImportOptions extends LiveOptions, VariableOptions {
  /** A dbt manifest. `names` are then its models, and a warehouse is read only with `url` or `profile`. */
  readonly dbt?: string;
  /** A contract file or a folder of them, to merge into. */
  readonly update?: string;
  /** The folder that new contracts are for. */
  readonly out?: string;
}

export interface Imported {
  readonly contracts: readonly {
    readonly contract: string;
    readonly version: string;
    readonly text: string;
    /** Both are given in an update. */
    readonly file?: string;
    readonly status?: UpdateStatus;
  }[];
  /** With `split`, the text of the `_defaults.yaml` that goes beside them. */
  readonly defaults?: string;
  /** What was left out or changed, and why. */
  readonly notes: readonly string[];
  /** Why some files of a folder could not be updated. */
  readonly errors?: readonly string[];
}

async function draftContracts(
  project: Project | undefined,
  options: ImportOptions,
  note: Note,
): Promise<ContractDraft[]> {
  if (!project) return importLive(options, note);
  const nodes = project.select(options.names);
  if (nodes.length === 0)
    throw new UserError(`${options.dbt} has no model, seed, snapshot or source of its own.`);
  if (options.names.length === 0) noteStrayTests(project, note);
  return draftModels(project, nodes, options, note);
}

/** The texts of new contracts, or the new texts of existing ones. It writes no file. */
export async function importContracts(options: ImportOptions): Promise<Imported> {
  const notes: string[] = [];
  const note: Note = (text) => void notes.push(text);
  const project = options.dbt === undefined ? undefined : await readProject(options.dbt);
  if (options.update !== undefined)
    return { ...(await updateContracts(options.update, project, options, note)), notes };
  const drafts = await draftContracts(project, options, note);
  const server = options.split ? serverForDefaults(drafts, options.out) : undefined;
  const contracts = drafts.map((draft) => {
    const { id, version } = parseDraft(draft);
    const hasDefaults = isDeepStrictEqual(draft.server, server);
    return { contract: id, version, text: contractText({ ...draft, hasDefaults }) };
  });
  return { contracts, defaults: server && defaultsText(server), notes };
}
