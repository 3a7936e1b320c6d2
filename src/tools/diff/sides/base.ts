import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, posix, relative, resolve, sep } from "node:path";
import { CONTRACT_NAME, findContractFiles, isDefaultsFile } from "../../../contract/find-files.ts";
import {
  type ContractFile,
  contractFileOf,
  readContractFiles,
  refuseDuplicates,
} from "../../../contract/load.ts";
import { fileTextOf } from "../../../contract/read-text.ts";
import type { ContractVariables } from "../../../contract/variables.ts";
import { UserError } from "../../../lib/errors.ts";
import { compareText } from "../../../lib/text/compare.ts";
import { committedDefaultsReader, type CommittedFile, listCommittedFiles } from "./committed.ts";
import { type Commit, deletedPaths, findCommit, listTree, readBlobs } from "./git.ts";
import { comparedPathOf, type SideFile, type Sides } from "./sides.ts";

/** Files by their absolute path. */
type FilesByPath = Map<string, ContractFile>;

const DECLARATION = /\bkind["']?\s*:\s*["']?DataContract\b|\bdataContractSpecification["']?\s*:/i;

/** The path with its links resolved, and the nearest folder that is still there. */
function locate(path: string): { folder: string; real: string } {
  let present = resolve(path);
  while (!existsSync(present)) present = dirname(present);
  const real = realpathSync(present);
  return {
    folder: statSync(real).isDirectory() ? real : dirname(real),
    real: join(real, relative(present, path)),
  };
}

/** A link to a file is not resolved here, because its own folder gives the defaults. */
function pathInCommit({ root }: Commit, path: string, real: string): string {
  const named = join(locate(dirname(path)).real, basename(path));
  const isFileInside = existsSync(real) && statSync(real).isFile() && named.startsWith(root + sep);
  return relative(root, isFileInside ? named : real).replaceAll(sep, "/");
}

/** Of several ways to one file the first by name counts, as in the work tree. */
async function readEntries(
  commit: Commit,
  ref: string,
  found: readonly CommittedFile[],
  variables: ContractVariables,
): Promise<FilesByPath> {
  const files: FilesByPath = new Map();
  if (found.length === 0) return files;
  const entries = found.toSorted((a, b) => compareText(a.link ?? a.path, b.link ?? b.path));
  const [blobs, readDefaults] = [
    await readBlobs(commit, entries),
    await committedDefaultsReader(commit, ref, variables),
  ];
  for (const [index, { path, link = path }] of entries.entries()) {
    const [name, text] = [join(commit.root, path), fileTextOf(blobs[index] ?? Buffer.of())];
    if (!files.has(name))
      files.set(
        name,
        contractFileOf(`${ref}:${path}`, text, await readDefaults(posix.dirname(link)), variables),
      );
  }
  return files;
}

/** A contract that was moved in from elsewhere in the repository is not new. */
async function readMovedContracts(
  commit: Commit,
  ref: string,
  newIds: ReadonlySet<string>,
  variables: ContractVariables,
): Promise<FilesByPath> {
  if (newIds.size === 0) return new Map();
  const deleted = new Set(
    (await deletedPaths(commit)).filter((path) => CONTRACT_NAME.test(path) && !isDefaultsFile(path)),
  );
  const entries =
    deleted.size === 0 ? [] : (await listTree(commit, "")).filter(({ path }) => deleted.has(path));
  return new Map(
    [...(await readEntries(commit, ref, entries, variables))].filter(
      ([, { contract }]) => contract && newIds.has(contract.id),
    ),
  );
}

function idsOf(files: Iterable<ContractFile>): Set<string> {
  return new Set([...files].flatMap(({ contract }) => contract?.id ?? []));
}

function sideOf(found: FilesByPath, isSearch: boolean): SideFile[] {
  const files = [...found].filter(
    ([, { contract, text }]) => !isSearch || contract || DECLARATION.test(text),
  );
  return refuseDuplicates(files.map(([name, file]) => ({ ...file, name })));
}

/** The work tree against a commit. With no paths, every file below the current folder that declares itself a contract. */
export async function loadSidesFromGit(
  ref: string,
  paths: readonly string[],
  variables: ContractVariables,
): Promise<Sides> {
  const roots = paths.length > 0 ? paths.map(comparedPathOf) : ["."];
  const [before, after]: [FilesByPath, FilesByPath] = [new Map(), new Map()];
  const commits = new Map<string, { commit: Commit; entries: CommittedFile[] }>();
  for (const path of roots) {
    const { folder, real } = locate(path);
    const commit = await findCommit(folder, ref);
    const entries = await listCommittedFiles(commit, pathInCommit(commit, path, real));
    if (entries.length === 0 && !existsSync(path))
      throw new UserError(`${path} is neither in the work tree nor in ${ref}. Check the path.`);
    commits.set(commit.root, { commit, entries: [...(commits.get(commit.root)?.entries ?? []), ...entries] });
  }
  for (const { commit, entries } of commits.values()) {
    for (const [name, file] of await readEntries(commit, ref, entries, variables)) before.set(name, file);
  }
  for (const entry of await readContractFiles(
    await findContractFiles(roots.filter((path) => existsSync(path))),
    variables,
  )) {
    after.set(locate(entry.file).real, entry);
  }
  const known = idsOf(before.values());
  const newIds = new Set([...idsOf(after.values())].filter((id) => !known.has(id)));
  for (const { commit } of commits.values()) {
    for (const [name, file] of await readMovedContracts(commit, ref, newIds, variables))
      before.set(name, file);
  }
  return {
    before: sideOf(before, paths.length === 0),
    after: sideOf(after, paths.length === 0),
    isHistory: true,
  };
}
