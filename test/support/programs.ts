import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { messageOf } from "../../src/lib/errors.ts";
import { until } from "./until.ts";

export interface Program {
  readonly command: string;
  /** Folders to look in before PATH. */
  readonly dirs?: () => string[];
  /** Its package on conda-forge. */
  readonly conda?: string;
  /** The version that conda-forge must give. A program of that name on the machine is then not used. */
  readonly version?: string;
  /** Its packages in Debian, which only root can install. */
  readonly debian?: readonly string[];
}

function isOpenToOthers(dir: string): boolean {
  return (statSync(dir).mode & 0o001) !== 0 && (dirname(dir) === dir || isOpenToOthers(dirname(dir)));
}

export const IS_ROOT = process.getuid?.() === 0;
const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
/** Under root, servers run as another user, who can't get into a checkout in root's home. */
const TOOLS_DIR =
  IS_ROOT && !isOpenToOthers(CHECKOUT) ? "/var/cache/contractd-tests" : join(CHECKOUT, ".tools");
/** Starts the message of the error that leaves a test out, rather than failing it. */
export const MISSING_PROGRAM = "Missing program:";

const INSTALL_TIMEOUT = 900_000;

function prefixOf({ conda, version }: Program): string {
  return join(TOOLS_DIR, version ? `${conda}-${version}` : `${conda}`);
}

function locate(program: Program): string | undefined {
  const { command, dirs, conda, version } = program;
  const onMachine = version
    ? []
    : [...(dirs?.() ?? []), ...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"];
  const installed =
    conda && existsSync(join(prefixOf(program), ".complete")) ? [join(prefixOf(program), "bin")] : [];
  return [...onMachine, ...installed].map((dir) => join(dir, command)).find((path) => existsSync(path));
}

async function run(command: string, ...args: string[]): Promise<void> {
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  await promisify(execFile)(command, args, { env, timeout: INSTALL_TIMEOUT, maxBuffer: 2 ** 26 });
}

async function installFromConda(program: Program): Promise<void> {
  const { conda, version } = program;
  if (!conda) throw new Error("conda-forge has no build that can be used here");
  if (!locate({ command: "micromamba" })) throw new Error("micromamba is not on PATH");
  const prefix = prefixOf(program);
  rmSync(prefix, { recursive: true, force: true });
  await run(
    "micromamba",
    "create",
    "--yes",
    "--prefix",
    prefix,
    "--channel",
    "conda-forge",
    version ? `${conda}=${version}` : conda,
  );
  writeFileSync(join(prefix, ".complete"), "");
}

async function installFromDebian({ debian }: Program): Promise<void> {
  if (!debian) throw new Error("Debian has no package of it");
  if (!IS_ROOT) throw new Error(`only root can run: apt-get install ${debian.join(" ")}`);
  const patiently = ["-o", "DPkg::Lock::Timeout=600"];
  await run("apt-get", ...patiently, "update");
  await run("apt-get", ...patiently, "install", "--yes", "--no-install-recommends", ...debian);
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Each claimant leaves a file, and wins only if it then sees no other living claimant. */
function claim(claims: string): boolean {
  const mine = join(claims, String(process.pid));
  writeFileSync(mine, "", { flag: "wx" });
  const contested = readdirSync(claims).some((pid) => Number(pid) !== process.pid && isAlive(Number(pid)));
  if (contested) rmSync(mine);
  return !contested;
}

async function oneInstallAtATime<T>(install: () => Promise<T>): Promise<T> {
  const claims = join(TOOLS_DIR, ".installing");
  mkdirSync(claims, { recursive: true });
  const interval = 100 + Math.random() * 200;
  await until(() => claim(claims), { timeout: INSTALL_TIMEOUT, interval, what: `the install in ${claims}` });
  try {
    return await install();
  } finally {
    rmSync(join(claims, String(process.pid)));
  }
}

async function install(program: Program): Promise<string> {
  const reasons: string[] = [];
  for (const installer of [installFromConda, installFromDebian]) {
    if (!locate(program)) await installer(program).catch((error: unknown) => reasons.push(messageOf(error)));
  }
  const path = locate(program);
  if (path) return path;
  throw new Error(`${MISSING_PROGRAM} ${program.command} could not be installed (${reasons.join("; ")}).`);
}

/**
 * The full path of a program, which is installed if the machine lacks it. Where that can't be done,
 * the tests that asked are left out and listed after the run; under CI=true they fail.
 */
export async function findProgram(program: Program): Promise<string> {
  return locate(program) ?? oneInstallAtATime(() => install(program));
}
