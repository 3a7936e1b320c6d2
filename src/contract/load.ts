import { UserError } from "../lib/errors.ts";
import { applicable, type DefaultsFile, parseDefaults } from "./defaults/parse.ts";
import { findContractFiles, findDefaults, type FoundFile, isDefaultsFile } from "./find-files.ts";
import type { Contract } from "./model.ts";
import { parseContract, type ParsedContract } from "./parse.ts";
import { inFileOrder } from "./problems.ts";
import { type FileText, readDefaultsText, readFileText } from "./read-text.ts";
import { type ContractVariables, NO_VARIABLES } from "./variables.ts";

export interface ContractFile extends ParsedContract {
  readonly file: string;
  /** The file's own, without defaults. Empty where it could not be read as text. */
  readonly text: string;
}

/** A file that can't be read is a broken contract like any other. `file` only names it. */
export function contractFileOf(
  file: string,
  text: FileText,
  defaults: readonly DefaultsFile[],
  variables: ContractVariables,
): ContractFile {
  if (typeof text === "string") return { file, text, ...parseContract(text, file, defaults, variables) };
  const { line, message } = text;
  return { file, text: "", contract: undefined, problems: [{ level: "error", line, message }] };
}

/** A text from which `parseContract` gives the same contract, without any other file or any variable. */
export function standaloneTextOf({ text, standaloneText }: ContractFile): string {
  return standaloneText ?? text;
}

/** Returns a function that gives the defaults which apply, of those that were found. It reads each file once. */
export function defaultsReader(
  variables: ContractVariables,
  read: (file: string) => Promise<FileText> = readDefaultsText,
): (found: Pick<FoundFile, "defaults">) => Promise<DefaultsFile[]> {
  const known = new Map<string, Promise<DefaultsFile>>();
  const readOnce = (file: string): Promise<DefaultsFile> => {
    const parsed = known.get(file) ?? read(file).then((text) => parseDefaults(text, file, variables));
    known.set(file, parsed);
    return parsed;
  };
  return async ({ defaults }) => applicable(await Promise.all(defaults.map(readOnce)));
}

export async function readContractFiles(
  found: readonly FoundFile[],
  variables: ContractVariables,
): Promise<ContractFile[]> {
  const readDefaults = defaultsReader(variables);
  const files: ContractFile[] = [];
  for (const each of found)
    files.push(contractFileOf(each.file, await readFileText(each.file), await readDefaults(each), variables));
  return files;
}

export async function readContractFile(
  file: string,
  variables: ContractVariables = NO_VARIABLES,
): Promise<ContractFile> {
  if (isDefaultsFile(file))
    throw new UserError(`${file} holds defaults. Name one of the contracts beneath it.`);
  const defaults = await defaultsReader(variables)(await findDefaults(file));
  return contractFileOf(file, await readFileText(file), defaults, variables);
}

/** For a command that has nothing to do without this one contract. */
export async function requireContract(
  file: string,
  variables: ContractVariables = NO_VARIABLES,
): Promise<{ contract: Contract; text: string }> {
  const { contract, text, problems } = await readContractFile(file, variables);
  if (contract) return { contract, text };
  const problem = problems.find(({ level }) => level === "error");
  throw new UserError(`${problem?.file ?? file}:${problem?.line}: ${problem?.message}`);
}

/** Of the files that share an id and a major version, all but the first become broken. */
export function refuseDuplicates<File extends ContractFile>(files: readonly File[]): File[] {
  const firstFiles = new Map<string, string>();
  return files.map((entry) => {
    if (!entry.contract) return entry;
    const { id, major, line } = entry.contract;
    const first = firstFiles.get(`${major} ${id}`);
    if (first === undefined) {
      firstFiles.set(`${major} ${id}`, entry.file);
      return entry;
    }
    const message = `Major version ${major} of "${id}" is already in ${first}. Give this one another id or major version, or delete it.`;
    return {
      ...entry,
      contract: undefined,
      problems: inFileOrder([...entry.problems, { level: "error", line, message }]),
    };
  });
}

/**
 * One entry for each contract file, broken or not, with its defaults merged in. Throws a `UserError` only for a path
 * that isn't there or can't be listed.
 */
export async function loadContracts(
  paths: readonly string[],
  variables: ContractVariables = NO_VARIABLES,
): Promise<ContractFile[]> {
  return refuseDuplicates(await readContractFiles(await findContractFiles(paths), variables));
}
