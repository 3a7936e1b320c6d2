import { existsSync, readdirSync, statSync } from "node:fs";
import { chmod, mkdir, open, readFile, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isDefaultsFile } from "../../contract/find-files.ts";
import { groupBy } from "../../lib/collections.ts";
import { messageOf, UserError } from "../../lib/errors.ts";
import { decodeUnicode } from "../../lib/text/encoding.ts";
import { listOf } from "../../lib/text/format.ts";
import type { ContractDraft } from "./draft.ts";
import type { Imported } from "./import-contracts.ts";

function throwUnwritable(file: string): (error: unknown) => never {
  return (error) => {
    throw new UserError(`${file} can't be written (${messageOf(error)}).`);
  };
}

export function fileNameOf({
  contract,
  version,
}: {
  readonly contract: string;
  readonly version: string;
}): string {
  const major = version.startsWith("1.") ? "" : `.v${Number.parseInt(version)}`;
  return `${contract.replace(/^\.|[^\p{L}\p{N}._-]/gu, "_")}${major}.odcs.yaml`;
}

/** The server that most of the drafts have, unless their folder has defaults already. Then each keeps its own. */
export function serverForDefaults(
  drafts: readonly ContractDraft[],
  out: string | undefined,
): ContractDraft["server"] | undefined {
  const isFolder = out !== undefined && statSync(out, { throwIfNoEntry: false })?.isDirectory();
  if (isFolder && readdirSync(out).some(isDefaultsFile)) return undefined;
  const groups = [...groupBy(drafts, ({ server }) => JSON.stringify(server)).values()];
  return groups.toSorted((a, b) => b.length - a.length)[0]?.[0]?.server;
}

/** Writes to the file `out`, or into it where it isn't named like a YAML file. It overwrites nothing, and writes all or none. */
export async function writeNew(
  contracts: Imported["contracts"],
  out: string,
  defaults?: string,
): Promise<string[]> {
  const isFile = /\.ya?ml$/i.test(out) && !statSync(out, { throwIfNoEntry: false })?.isDirectory();
  if (/\.json$/i.test(out) && !existsSync(out))
    throw new UserError("Contracts are written as YAML. Give --out a .yaml file or a folder.");
  if (isFile && contracts.length > 1)
    throw new UserError(`There are ${contracts.length} contracts. Give --out a folder, or name one model.`);
  const files = contracts.map((one) => ({ file: isFile ? out : join(out, fileNameOf(one)), text: one.text }));
  if (defaults !== undefined) files.unshift({ file: join(out, "_defaults.yaml"), text: defaults });
  const paths = files.map(({ file }) => file);
  const taken = paths.filter((file, at) => existsSync(file) || paths.indexOf(file) < at);
  if (taken.length > 0)
    throw new UserError(
      `Nothing was written, since that would overwrite ${listOf(taken, 3)}. Use --update, or another --out.`,
    );
  const created: string[] = [];
  for (const { file, text } of files) {
    try {
      await mkdir(dirname(file), { recursive: true });
      const handle = await open(file, "wx");
      created.push(file);
      await handle.writeFile(text).finally(() => handle.close());
    } catch (error) {
      await Promise.all(created.map((one) => rm(one, { force: true })));
      throwUnwritable(file)(error);
    }
  }
  return paths;
}

/** With the byte-order mark of `original`, and in the encoding that it stands for. */
function encodedLike(original: Buffer, text: string): Buffer {
  const [start, marked] = [original.toString("hex", 0, 3), `\ufeff${text}`];
  if (start.startsWith("fffe")) return Buffer.from(marked, "utf16le");
  if (start.startsWith("feff")) return Buffer.from(marked, "utf16le").swap16();
  return Buffer.from(start === "efbbbf" ? marked : text);
}

/** Replaces a file's text in one step, so that a full disk can't truncate it and a running daemon can't read half of it. */
export async function replaceText(file: string, text: string): Promise<boolean> {
  const real = await realpath(file);
  const bytes = await readFile(file);
  if (decodeUnicode(bytes, file) === text) return false;
  const temporary = `${real}.${process.pid}.tmp`;
  try {
    await writeFile(temporary, encodedLike(bytes, text));
    await chmod(temporary, (await stat(real)).mode);
    await rename(temporary, real);
  } catch (error) {
    await rm(temporary, { force: true });
    throwUnwritable(file)(error);
  }
  return true;
}
