import { readdir, realpath, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { messageOf, UserError } from "../lib/errors.ts";
import { compareText } from "../lib/text/compare.ts";

export const CONTRACT_NAME = /\.(ya?ml|json)$/i;

const DEFAULTS_NAME = /^_defaults\.(ya?ml|json)$/i;
/** No defaults reach into a repository from outside, because a commit could not record them. */
const REPOSITORY = ".git";

export interface FoundFile {
  readonly file: string;
  /** The files of defaults in its folder and above, the nearest last. A file of defaults is among its own. */
  readonly defaults: readonly string[];
}

export function isDefaultsFile(path: string): boolean {
  return DEFAULTS_NAME.test(basename(path));
}

/** Hidden names include the folders behind a Kubernetes ConfigMap's links. */
export function isIgnoredName(name: string): boolean {
  return name.startsWith(".") || name === "node_modules";
}

function defaultsIn(folder: string, names: readonly string[], above: readonly string[]): string[] {
  const own = names
    .filter((name) => DEFAULTS_NAME.test(name))
    .sort()
    .map((name) => join(folder, name));
  return names.includes(REPOSITORY) ? own : [...above, ...own];
}

function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}

/** A folder that may not be listed, such as another user's home, has none. Any other failure must not hide defaults. */
function listNames(folder: string): Promise<string[]> {
  return readdir(folder).catch((error: unknown) => {
    if (hasCode(error, "EACCES", "EPERM", "ENOENT", "ENOTDIR")) return [];
    throw error;
  });
}

/** One search of the file system. It visits each file and folder once. */
class Search {
  /** Real paths, so that links can neither repeat a file nor make a loop. */
  readonly #seen = new Set<string>();
  readonly #defaults = new Map<string, readonly string[]>();

  async listPath(path: string): Promise<FoundFile[]> {
    const real = await realpath(path);
    if (!this.#isFirstVisit(real)) return [];
    if ((await stat(real)).isDirectory()) return this.#listFolder(path, real, await this.#findAbove(path));
    return [{ file: path, defaults: await this.findDefaults(dirname(path)) }];
  }

  async findDefaults(folder: string): Promise<readonly string[]> {
    const known = this.#defaults.get(folder);
    if (known) return known;
    const names = await listNames(folder);
    const defaults = defaultsIn(
      folder,
      names,
      names.includes(REPOSITORY) ? [] : await this.#findAbove(folder),
    );
    this.#defaults.set(folder, defaults);
    return defaults;
  }

  /** Links are resolved, so that every way to a folder gives the same defaults. The user's spelling is kept if it can be. */
  async #findAbove(folder: string): Promise<readonly string[]> {
    const spelt = join(folder, "..");
    const [real, realOfSpelt] = await Promise.all(
      [folder, spelt].map((path) => realpath(path).catch(() => "")),
    );
    if (!real || dirname(real) === real) return [];
    return this.findDefaults(realOfSpelt === dirname(real) ? spelt : dirname(real));
  }

  #isFirstVisit(real: string): boolean {
    return !this.#seen.has(real) && Boolean(this.#seen.add(real));
  }

  async #listFolder(folder: string, real: string, above: readonly string[]): Promise<FoundFile[]> {
    const entries = await readdir(folder, { withFileTypes: true });
    const names = entries.map(({ name }) => name);
    const defaults = defaultsIn(folder, names, above);
    const files: FoundFile[][] = [];
    for (const entry of entries.sort((a, b) => compareText(a.name, b.name))) {
      const { name } = entry;
      if (isIgnoredName(name)) continue;
      const [file, realFile] = [join(folder, name), join(real, name)];
      // The daemon lists its folders often, so only a link is worth a stat call.
      if (entry.isDirectory()) {
        if (this.#isFirstVisit(realFile)) files.push(await this.#listFolder(file, realFile, defaults));
      } else if (!entry.isFile()) files.push(await this.#listLink({ file, defaults }));
      else if (CONTRACT_NAME.test(name) && this.#isFirstVisit(realFile)) files.push([{ file, defaults }]);
    }
    return files.flat();
  }

  async #listLink(link: FoundFile): Promise<FoundFile[]> {
    const target = await stat(link.file).catch(() => undefined);
    if (target?.isDirectory()) return this.listPath(link.file);
    if (!CONTRACT_NAME.test(link.file)) return [];
    // A dangling link is listed, so that reading it reports an error.
    if (!target || isDefaultsFile(link.file)) return [link];
    return target.isFile() && this.#isFirstVisit(await realpath(link.file)) ? [link] : [];
  }
}

/** Each file that is named, and each YAML or JSON file in or below a folder that is named: contracts and defaults. */
export async function findFiles(paths: readonly string[]): Promise<FoundFile[]> {
  const search = new Search();
  const files: FoundFile[][] = [];
  for (const path of paths) {
    try {
      files.push(await search.listPath(path));
    } catch (error) {
      const reason = hasCode(error, "ENOENT") ? "there is no such file or folder" : messageOf(error);
      throw new UserError(`Cannot read contracts from ${path}: ${reason}. Check the path.`, { cause: error });
    }
  }
  return files.flat();
}

/** The same, without the files of defaults. */
export async function findContractFiles(paths: readonly string[]): Promise<FoundFile[]> {
  return (await findFiles(paths)).filter(({ file }) => !isDefaultsFile(file));
}

/** For one file, which need not exist. */
export async function findDefaults(file: string): Promise<FoundFile> {
  return { file, defaults: await new Search().findDefaults(dirname(file)) };
}
