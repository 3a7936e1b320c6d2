import { parse } from "yaml";
import type { DefaultsFile } from "../../../contract/defaults/parse.ts";
import { findContractFiles, isDefaultsFile } from "../../../contract/find-files.ts";
import { contractFileOf, defaultsReader } from "../../../contract/load.ts";
import type { Contract } from "../../../contract/model.ts";
import { parseContract } from "../../../contract/parse.ts";
import { readFileText } from "../../../contract/read-text.ts";
import type { ContractVariables } from "../../../contract/variables.ts";
import { UserError } from "../../../lib/errors.ts";
import { oneLine } from "../../../lib/terminal.ts";
import type { Note } from "../draft.ts";
import type { Odcs } from "../odcs.ts";
import { applyEdits, type Edit } from "./edits.ts";

/** A contract file that loads. */
export interface ExistingContract {
  readonly contract: Contract;
  readonly text: string;
  readonly defaults: readonly DefaultsFile[];
  readonly variables: ContractVariables;
  /** The text with its defaults written in, where it inherits any. */
  readonly mergedText?: string;
}

/** A file, or all that are in or below a folder. Each must load, since a broken one may be any table's. */
export async function readExisting(path: string, variables: ContractVariables): Promise<ExistingContract[]> {
  if (isDefaultsFile(path))
    throw new UserError(`${path} holds defaults. Name its folder, or a contract in it.`);
  const readDefaults = defaultsReader(variables);
  const all: ExistingContract[] = [];
  for (const found of await findContractFiles([path])) {
    const defaults = await readDefaults(found);
    const { contract, text, merged, problems } = contractFileOf(
      found.file,
      await readFileText(found.file),
      defaults,
      variables,
    );
    const problem = problems.find(({ level }) => level === "error");
    if (!contract)
      throw new UserError(`${problem?.file ?? found.file}:${problem?.line}: ${problem?.message}`);
    all.push({ contract, text, defaults, variables, mergedText: merged?.text });
  }
  return all;
}

export function isOlderFormat({ text }: ExistingContract): boolean {
  return /^\W*dataContractSpecification\b/m.test(text);
}

/** The text of a contract that loads, as plain values. */
export function odcsIn(text: string): Odcs {
  const options = { merge: true, maxAliasCount: -1, logLevel: "error" } as const;
  return parse(text.replace(/\r\n?/g, "\n"), options) as Odcs;
}

/** The contract after the edits, each of which is noted. If they can't all be made, none is. */
export function edited(existing: ExistingContract, edits: readonly Edit[], note: Note): ExistingContract {
  if (edits.length === 0) return existing;
  const { file } = existing.contract;
  const refuse = (reason: string): UserError => {
    const changes = edits.map(({ summary }) => `\n  ${oneLine(summary)}`).join("");
    return new UserError(`${file} is unchanged. ${reason} Make these changes by hand:${changes}`);
  };
  const text = applyEdits(existing.text, edits);
  if (text === undefined) throw refuse("A YAML anchor shares a part that must change.");
  const { contract, merged, problems } = parseContract(text, file, existing.defaults, existing.variables);
  const fault = problems.find(({ level }) => level === "error");
  if (!contract || fault) throw refuse(`The update would break it: ${fault?.message}`);
  for (const { summary } of edits) note(`${summary}.`);
  return { ...existing, contract, text, mergedText: merged?.text };
}
