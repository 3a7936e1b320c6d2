import { readFile } from "node:fs/promises";
import { requireContract } from "../../contract/load.ts";
import { messageOf, UserError } from "../../lib/errors.ts";
import { decodeUnicode } from "../../lib/text/encoding.ts";
import { type DbtNode, parseManifest } from "./dbt/manifest.ts";
import { Project, tableNameOf } from "./dbt/project.ts";
import { draftModel } from "./dbt/draft-model.ts";
import { serverForDefaults } from "./files.ts";
import { importLive, type LiveOptions } from "./live/import-live.ts";
import { parseDraft, contractText, defaultsText } from "./odcs.ts";
import type { Note, ContractDraft } from "./draft.ts";
import { dbtSchemaOf, readWarehouseSchema } from "./update/source-schema.ts";
import { type ExistingContract, merge } from "./update/merge.ts";

export interface ImportOptions extends LiveOptions {
  /** A dbt manifest, in place of a warehouse. `names` are then its models. */
  readonly dbt?: string;
  /** A contract file to merge into. */
  readonly update?: string;
  /** The folder that new contracts are for. */
  readonly out?: string;
}

export interface Imported {
  readonly contracts: readonly {
    readonly contract: string;
    readonly version: string;
    readonly text: string;
  }[];
  /** With `split`, the text of the `_defaults.yaml` that goes beside them. */
  readonly defaults?: string;
  /** What was left out or changed, and why. */
  readonly notes: readonly string[];
}

async function readProject(file: string): Promise<Project> {
  const text = await readFile(file)
    .then((bytes) => decodeUnicode(bytes, file))
    .catch((error: unknown) => {
      throw new UserError(
        `${file} can't be read (${messageOf(error)}). Run dbt parse, and name its target/manifest.json.`,
      );
    });
  return new Project(parseManifest(text, file));
}

async function readExisting(file: string): Promise<ExistingContract> {
  const { contract, text } = await requireContract(file);
  if (/^\W*dataContractSpecification\b/m.test(text))
    throw new UserError(
      `${file} is in the older Data Contract Specification, and only ODCS files can be updated.`,
    );
  return { contract, text };
}

async function updateContract(
  existing: ExistingContract,
  options: ImportOptions,
  note: Note,
): Promise<string> {
  const { contract } = existing;
  if (options.dbt === undefined)
    return merge(existing, await readWarehouseSchema(contract, options, note), note);
  if (options.names.length > 0)
    throw new UserError("With --dbt, --update takes its models from the contract. Name none.");
  const project = await readProject(options.dbt);
  const isInSchema = (node: DbtNode): boolean =>
    contract.servers.some(({ schema }) => schema?.toLowerCase() === node.schema?.toLowerCase());
  const draftOf = (table: string): ContractDraft | undefined => {
    const named = project.tables.filter((node) => tableNameOf(node).toLowerCase() === table.toLowerCase());
    const node = named.length === 1 ? named[0] : named.find(isInSchema);
    // An update merges no tests, so the notes about tests that are left out don't apply.
    return node && draftModel(project, node, undefined, () => undefined);
  };
  return merge(existing, dbtSchemaOf(contract, draftOf, note), note);
}

async function draftContracts(options: ImportOptions, note: Note): Promise<ContractDraft[]> {
  if (options.dbt === undefined) return importLive(options, note);
  const project = await readProject(options.dbt);
  const nodes = project.select(options.names);
  if (nodes.length === 0) throw new UserError(`${options.dbt} has no model, seed, snapshot or source.`);
  return nodes.map((node) => draftModel(project, node, options.server, note));
}

/** The texts of new contracts, or the new text of an existing one. It writes no file. */
export async function importContracts(options: ImportOptions): Promise<Imported> {
  const notes: string[] = [];
  const note: Note = (text) => void notes.push(text);
  if (options.update !== undefined) {
    const existing = await readExisting(options.update);
    const { id, version } = existing.contract;
    return {
      contracts: [{ contract: id, version, text: await updateContract(existing, options, note) }],
      notes,
    };
  }
  const drafts = await draftContracts(options, note);
  const server = options.split ? serverForDefaults(drafts, options.out) : undefined;
  const contracts = drafts.map((draft) => {
    const { id, version } = parseDraft(draft);
    return { contract: id, version, text: contractText({ ...draft, hasDefaults: server !== undefined }) };
  });
  return { contracts, defaults: server && defaultsText(server), notes };
}
