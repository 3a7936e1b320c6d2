import { readFile, stat } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import type { ContractOutline } from "../../checks/outline.ts";
import type { Config, ContractSource } from "../../config/config.ts";
import { findContractFiles, type FoundFile } from "../../contract/find-files.ts";
import { MAX_BYTES } from "../../contract/limits.ts";
import { defaultsReader } from "../../contract/load.ts";
import { type FileText, fileTextOf, readDefaultsText, readFileText } from "../../contract/read-text.ts";
import { mapInBatches } from "../../lib/collections.ts";
import { messageOf } from "../../lib/errors.ts";
import type { DaemonContext } from "../context.ts";
import { digestOf } from "../../lib/hash.ts";
import { type FileEntry, type LoadedFile, loadedFileOf } from "./file-entry.ts";
import type { Monitored } from "./monitored.ts";

/** This replica's contract files at one moment. */
export interface Files {
  readonly entries: readonly FileEntry[];
  /** The contracts that are kept parsed, so that a run need not parse its own again. */
  readonly parsed: ReadonlyMap<FileEntry, Monitored | undefined>;
  /** By their text. They are kept also where there is no room for the parsed contract. */
  readonly outlines: ReadonlyMap<string, ContractOutline>;
  /** Each configured path, with the reason where it could not be listed. */
  readonly sources: ReadonlyMap<string, string | undefined>;
}

interface FileStamp {
  /** Changes when the file does. */
  readonly stamp: string;
  /** A regular file within the limit of size. */
  readonly isOrdinary: boolean;
}

/** Its stamp also changes with its defaults and with the variables. */
interface ListedFile extends FoundFile, FileStamp {
  readonly source: ContractSource;
}

interface Listing {
  readonly files: ReadonlyMap<string, ListedFile>;
  readonly sources: Files["sources"];
  readonly digest: string;
}

interface CachedFile extends LoadedFile {
  readonly stamp: string;
  /** Of its text, those of its defaults, and the variables. */
  readonly digest: string;
}

const SETTLE_MS = 300;
const MAX_SETTLE_ATTEMPTS = 10;
// Thousands of files at once would fill the memory, and keep other work from the thread pool.
const STAT_BATCH = 100;
const READ_BATCH = 16;
/** Of all the texts whose contracts are kept parsed. Those take about 40 MB. */
const MAX_KEPT_LENGTH = 2_000_000;

/**
 * Returns a function that reads the files, and returns the same object while they are unchanged. It polls, because
 * file watchers miss the swap of a symbolic link, which is how ConfigMaps and git-sync publish.
 */
export function fileReader({ config, now }: DaemonContext): (signal?: AbortSignal) => Promise<Files> {
  let known = new Map<string, CachedFile>();
  let last: { digest: string; files: Files } | undefined;

  async function read({ files }: Listing, signal: AbortSignal | undefined): Promise<void> {
    const defaultsDigests = new Map<string, string>();
    const readDefaults = defaultsReader(config.variables, async (file) => {
      const text = await readDefaultsText(file);
      defaultsDigests.set(file, digestOf(String(text)));
      return text;
    });
    let room = [...known.values()].reduce((left, each) => left - keptLength(each), MAX_KEPT_LENGTH);

    /** A symlink swap changes every file's stamp, and comparing content costs far less than parsing it. */
    async function reread(listed: ListedFile, before: CachedFile | undefined): Promise<CachedFile> {
      const { file, source, stamp } = listed;
      const [content, defaults] = [await readText(listed), await readDefaults(listed)];
      const digest = digestOf(
        String(content),
        [...config.variables],
        listed.defaults.map((each) => [each, defaultsDigests.get(each)]),
      );
      if (before?.digest === digest) return { ...before, stamp };
      const loaded = loadedFileOf({ file, content, defaults }, source, config, now());
      room += keptLength(before);
      if (keptLength(loaded) > room) return { stamp, digest, ...loaded, monitored: undefined };
      room -= keptLength(loaded);
      return { stamp, digest, ...loaded };
    }

    const found = await mapInBatches([...files], READ_BATCH, async ([file, listed]) => {
      signal?.throwIfAborted();
      const before = known.get(file);
      return [file, before?.stamp === listed.stamp ? before : await reread(listed, before)] as const;
    });
    known = new Map(found);
  }

  return async (signal) => {
    let listing = await list(config);
    if (listing.digest === last?.digest) return last.files;
    // Wait until the files stop changing, so that a partial write or checkout isn't taken for a broken or removed
    // contract.
    for (let attempt = 1; ; attempt += 1) {
      await read(listing, signal);
      if (last) await sleep(SETTLE_MS);
      const again = await list(config);
      if (again.digest === listing.digest || attempt === MAX_SETTLE_ATTEMPTS) break;
      listing = again;
    }
    const parsed = new Map([...known.values()].map(({ entry, monitored }) => [entry, monitored]));
    const outlines = new Map(
      [...known.values()].flatMap(({ entry, outline }) =>
        outline && entry.kind === "monitored" ? [[entry.text, outline] as const] : [],
      ),
    );
    const files = { entries: [...parsed.keys()], parsed, outlines, sources: listing.sources };
    last = { digest: listing.digest, files };
    return last.files;
  };
}

async function list({ contracts: configured, variables }: Config): Promise<Listing> {
  // One that comes from a file may change while the daemon runs.
  const values = digestOf([...variables]);
  const files = new Map<string, ListedFile>();
  const sources = new Map<string, string | undefined>();
  // Where paths are nested, the innermost comes last, so its warehouse allowlist applies.
  for (const source of configured.toSorted((a, b) => a.path.length - b.path.length)) {
    try {
      const found = await findContractFiles([source.path]);
      const names = new Set(found.flatMap(({ file, defaults }) => [file, ...defaults]));
      const stamps = new Map(await mapInBatches([...names], STAT_BATCH, readStamp));
      for (const { file, defaults } of found) {
        const stamp = [file, ...defaults].map((each) => `${each} ${stamps.get(each)?.stamp}`).join() + values;
        files.set(file, { file, defaults, source, stamp, isOrdinary: stamps.get(file)?.isOrdinary === true });
      }
      sources.set(source.path, undefined);
    } catch (error) {
      sources.set(source.path, messageOf(error));
    }
  }
  return {
    files,
    sources,
    digest: digestOf(
      [...files.values()].map(({ stamp }) => stamp),
      [...sources],
    ),
  };
}

/** This is most of an idle daemon's work, and the callback form of `stat` costs half as much. */
function readStamp(file: string): Promise<[file: string, stamp: FileStamp]> {
  return new Promise((resolve) => {
    stat(file, (error, stats) => {
      const stamp = error ? error.message : [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join(" ");
      resolve([file, { stamp, isOrdinary: !error && stats.isFile() && stats.size <= MAX_BYTES }]);
    });
  });
}

/** An ordinary file is read at once, which costs less than a stream. The loader reports what is wrong with any other. */
function readText({ file, isOrdinary }: ListedFile): Promise<FileText> {
  if (!isOrdinary) return readFileText(file);
  return promisify(readFile)(file).then(fileTextOf, () => readFileText(file));
}

function keptLength(loaded: LoadedFile | undefined): number {
  return loaded?.monitored?.text.length ?? 0;
}
