import { dirname, relative } from "node:path";
import { isDefaultsFile } from "../../../contract/find-files.ts";
import { type ContractFile, loadContracts } from "../../../contract/load.ts";
import type { ContractVariables } from "../../../contract/variables.ts";

export interface SideFile extends ContractFile {
  /** Identifies the file on both sides. */
  readonly name: string;
}

export interface Sides {
  readonly before: readonly SideFile[];
  readonly after: readonly SideFile[];
  /** Whether the old side is a commit, whose broken files can't be fixed. */
  readonly isHistory: boolean;
}

/** A file of defaults stands for its folder, because a change to it is a change to the contracts there. */
export function comparedPathOf(path: string): string {
  return isDefaultsFile(path) ? dirname(path) : path;
}

async function loadSide(named: string, variables: ContractVariables): Promise<SideFile[]> {
  const path = comparedPathOf(named);
  return (await loadContracts([path], variables)).map((entry) => ({
    ...entry,
    name: relative(path, entry.file),
  }));
}

/** Two files or folders. */
export async function loadSidesFromPaths(
  old: string,
  current: string,
  variables: ContractVariables,
): Promise<Sides> {
  return {
    before: await loadSide(old, variables),
    after: await loadSide(current, variables),
    isHistory: false,
  };
}
