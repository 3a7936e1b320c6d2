import { posix } from "node:path";
import type { DefaultsFile } from "../../../contract/defaults/parse.ts";
import { CONTRACT_NAME, isDefaultsFile, isIgnoredName } from "../../../contract/find-files.ts";
import { defaultsReader } from "../../../contract/load.ts";
import { ClauseError } from "../../../contract/problems.ts";
import { type FileText, fileTextOf } from "../../../contract/read-text.ts";
import { groupBy } from "../../../lib/collections.ts";
import { type Commit, listTree, readBlobs, type TreeEntry } from "./git.ts";
import type { ContractVariables } from "../../../contract/variables.ts";

export interface CommittedFile extends TreeEntry {
  /** The link by which the file was found. */
  readonly link?: string;
}

/** The contracts that reading `path` would have found in a checkout of the commit, links within it followed. */
export async function listCommittedFiles(
  commit: Commit,
  path: string,
  seen: Set<string> = new Set(),
): Promise<CommittedFile[]> {
  if (seen.has(path) || path.split("/")[0] === "..") return [];
  seen.add(path);
  const entries = (await listTree(commit, path)).filter(
    (entry) =>
      !entry.path.slice(path.length).split("/").some(isIgnoredName) &&
      (entry.path === path || !isDefaultsFile(entry.path)),
  );
  const files: CommittedFile[] = entries.filter(
    (entry) => !entry.isLink && (entry.path === path || CONTRACT_NAME.test(entry.path)),
  );
  const links = entries.filter(({ isLink }) => isLink);
  const targets = (await readBlobs(commit, links)).map(String);
  for (const [index, link] of links.entries()) {
    const target = targets[index];
    if (target === undefined || posix.isAbsolute(target)) continue;
    const real = posix.join(posix.dirname(link.path), target).replace(/\/$|^\.$/, "");
    const linked = await listCommittedFiles(commit, real, seen);
    const isRead = link.path === path || CONTRACT_NAME.test(link.path);
    // A link to a file has the defaults of its own folder.
    files.push(
      ...linked.flatMap((entry) =>
        entry.path !== real ? entry : isRead ? { ...entry, link: link.path } : [],
      ),
    );
  }
  return files;
}

/** Returns a function that gives the defaults which a folder had in the commit. `ref` only names them. */
export async function committedDefaultsReader(
  commit: Commit,
  ref: string,
  variables: ContractVariables,
): Promise<(folder: string) => Promise<DefaultsFile[]>> {
  const entries = (await listTree(commit, "")).filter(({ path }) => isDefaultsFile(path));
  const files = entries.filter(({ isLink }) => !isLink);
  const blobs = new Map((await readBlobs(commit, files)).map((blob, index) => [files[index]?.path, blob]));
  const read = defaultsReader(variables, async (name): Promise<FileText> => {
    const path = name.slice(`${ref}:`.length);
    const blob = blobs.get(path) ?? (await readBlobs(commit, await listCommittedFiles(commit, path)))[0];
    return blob ? fileTextOf(blob) : new ClauseError({ line: 1 }, "It is a link to no file of the commit.");
  });
  const byFolder = groupBy(entries, ({ path }) => posix.dirname(path));
  const namesFor = (folder: string): string[] => [
    ...(folder === "." ? [] : namesFor(posix.dirname(folder))),
    ...(byFolder.get(folder) ?? []).map(({ path }) => `${ref}:${path}`),
  ];
  return (folder) => read({ defaults: namesFor(folder) });
}
