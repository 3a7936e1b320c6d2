import { statSync } from "node:fs";
import { join } from "node:path";
import { variableReader } from "../../../config/contract-variables.ts";
import type { Contract } from "../../../contract/model.ts";
import { isMonitored } from "../../../contract/status.ts";
import { UserError } from "../../../lib/errors.ts";
import { listOf } from "../../../lib/text/format.ts";
import { draftModels, noteStrayTests, usesWarehouse } from "../dbt/import-dbt.ts";
import type { DbtNode } from "../dbt/manifest.ts";
import type { Project } from "../dbt/project.ts";
import type { Note } from "../draft.ts";
import { fileNameOf } from "../files.ts";
import type { ImportOptions } from "../import-contracts.ts";
import { followContract, recordOrigin } from "./dbt/follow-contract.ts";
import { matchesOf } from "./dbt/match.ts";
import { originOf } from "./dbt/origin.ts";
import { type ExistingContract, isOlderFormat, odcsIn, readExisting } from "./existing.ts";
import { merge } from "./merge.ts";
import { readServerName, textInFolder } from "./new-in-folder.ts";
import { readWarehouseSchema } from "./source-schema.ts";

/**
 * How a contract differs from its file. `recorded` is a change to nothing but its record of what dbt states. An
 * `orphaned` one is as it was, but its model is gone.
 */
export type UpdateStatus = "unchanged" | "recorded" | "updated" | "added" | "orphaned";

export interface UpdatedContract {
  readonly contract: string;
  readonly version: string;
  readonly text: string;
  readonly file: string;
  readonly status: UpdateStatus;
}

export interface Updated {
  readonly contracts: readonly UpdatedContract[];
  /** Why some files of a folder could not be updated. */
  readonly errors: readonly string[];
}

function resultOf({ contract, text }: ExistingContract, status: UpdateStatus): UpdatedContract {
  return { contract: contract.id, version: contract.version, text, file: contract.file, status };
}

function requireOdcs(existing: ExistingContract): void {
  if (isOlderFormat(existing))
    throw new UserError(
      `${existing.contract.file} is in the older Data Contract Specification, and only ODCS files can be updated.`,
    );
}

async function fromWarehouse(
  before: ExistingContract,
  options: ImportOptions,
  note: Note,
): Promise<UpdatedContract> {
  requireOdcs(before);
  const after = merge(before, await readWarehouseSchema(before.contract, options, note), note);
  return resultOf(after, after.text === before.text ? "unchanged" : "updated");
}

/** One update from a manifest, of a file or a folder. */
class DbtUpdate {
  /** The tables that have a contract. */
  readonly covered = new Set<DbtNode>();
  readonly #project: Project;
  readonly #options: ImportOptions;
  readonly #isFolder: boolean;

  constructor(project: Project, options: ImportOptions, isFolder: boolean) {
    this.#project = project;
    this.#options = options;
    this.#isFolder = isFolder;
  }

  async update(before: ExistingContract, note: Note): Promise<UpdatedContract> {
    const [project, options, { contract }] = [this.#project, this.#options, before];
    const origin = originOf(odcsIn(before.text));
    const matches = matchesOf(project, contract, origin, !this.#isFolder);
    for (const { node } of matches) this.covered.add(node);
    if (matches.length === 0) return this.#unmatched(before, origin?.nodes ?? [], note);
    if (
      this.#isFolder &&
      !this.#isWanted(
        contract,
        matches.map(({ node }) => node),
      )
    )
      return resultOf(before, "unchanged");
    requireOdcs(before);
    const followed = followContract(project, before, matches, note);
    let after = followed.existing;
    if (usesWarehouse(options))
      after = merge(
        after,
        await readWarehouseSchema(after.contract, { ...options, names: [] }, note, followed.models),
        note,
      );
    const recorded = recordOrigin(after, followed.origin);
    return resultOf(
      recorded,
      after.text !== before.text ? "updated" : recorded === after ? "unchanged" : "recorded",
    );
  }

  #isWanted({ status }: Contract, nodes: readonly DbtNode[]): boolean {
    const { names } = this.#options;
    return (
      status !== "retired" &&
      (names.length === 0 || this.#project.select(names).some((node) => nodes.includes(node)))
    );
  }

  #unmatched(before: ExistingContract, recorded: readonly string[], note: Note): UpdatedContract {
    const { contract } = before;
    const tables = listOf(contract.objects.map(({ physicalName }) => physicalName));
    if (!this.#isFolder) throw new UserError(`The manifest has no model or source for the table ${tables}.`);
    // A folder may also hold the contracts of other projects, and of tables that dbt doesn't know.
    const name = this.#project.manifest.metadata.project_name;
    const gone = recorded.filter((id) => id.split(".")[1] === name);
    if (this.#options.names.length > 0 || !isMonitored(contract)) return resultOf(before, "unchanged");
    if (gone.length > 0)
      note(
        `${contract.id}: dbt no longer has ${listOf(gone)}. Delete ${contract.file}, or set its status to retired.`,
      );
    else note(`${contract.id}: left as it is, since the manifest has none of its tables.`);
    return resultOf(before, gone.length > 0 ? "orphaned" : "unchanged");
  }
}

/** The contracts of a folder's new models. One that would take another contract's file or id is an error. */
async function addModels(
  project: Project,
  nodes: readonly DbtNode[],
  folder: string,
  existing: readonly ExistingContract[],
  options: ImportOptions,
  note: Note,
): Promise<Updated> {
  const variables = variableReader(options);
  const server = options.server ?? (await readServerName(folder, existing, variables));
  const [contracts, errors]: [UpdatedContract[], string[]] = [[], []];
  for (const draft of await draftModels(project, nodes, { ...options, server }, note)) {
    const { id, version = "1.0.0" } = draft;
    const file = join(folder, fileNameOf({ contract: id, version }));
    const others = [...existing.map((one) => resultOf(one, "unchanged")), ...contracts];
    const taken = others.find(
      (other) =>
        other.file === file ||
        (other.contract === id && Number.parseInt(other.version) === Number.parseInt(version)),
    );
    if (taken)
      errors.push(
        `No contract is added for ${id}, as ${taken.file} has its id or file name and is about another table. Rename that.`,
      );
    else
      contracts.push({
        contract: id,
        version,
        text: await textInFolder(draft, file, variables),
        file,
        status: "added",
      });
  }
  return { contracts, errors };
}

/** The new texts of the contracts at `path`, a file or a folder. In a folder, one that fails stops no other. */
export async function updateContracts(
  path: string,
  project: Project | undefined,
  options: ImportOptions,
  note: Note,
): Promise<Updated> {
  const existing = await readExisting(path, variableReader(options));
  const isFolder = statSync(path).isDirectory();
  if (options.names.length > 0 && isFolder !== Boolean(project))
    throw new UserError(
      project
        ? "With --dbt, --update takes a file's models from the contract. Name none."
        : "To add tables to a contract, give --update its file.",
    );
  if (options.profile && !(project && isFolder))
    throw new UserError("With --update, --profile is for the models that --dbt adds to a folder.");
  const selected = project?.select(options.names) ?? [];
  const dbt = project && new DbtUpdate(project, options, isFolder);
  const [contracts, errors]: [UpdatedContract[], string[]] = [[], []];
  for (const before of existing) {
    // The changes to a file that then fails are not made, so they are not noted either.
    const notes: string[] = [];
    const collect: Note = (text) => void notes.push(text);
    try {
      contracts.push(await (dbt ? dbt.update(before, collect) : fromWarehouse(before, options, collect)));
      for (const text of notes) note(text);
    } catch (error) {
      if (!isFolder || !(error instanceof UserError) || options.signal?.aborted) throw error;
      const { file } = before.contract;
      errors.push(error.message.includes(file) ? error.message : `${file}: ${error.message}`);
    }
  }
  if (!dbt || !isFolder) return { contracts, errors };
  if (options.names.length === 0) noteStrayTests(project, note);
  const added = await addModels(
    project,
    selected.filter((node) => !dbt.covered.has(node)),
    path,
    existing,
    options,
    note,
  );
  return { contracts: [...contracts, ...added.contracts], errors: [...errors, ...added.errors] };
}
