import { execFile } from "node:child_process";
import { symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { CLI, PLAIN_ENV } from "./cli.ts";
import { GIT_ENV } from "./git.ts";
import { tempDir } from "./temp-dir.ts";

/** Runs a command line as a user would, with the built `contractd` on PATH. */
export function shell(command: string, cwd: string, extraEnv: NodeJS.ProcessEnv = {}) {
  const bin = tempDir();
  symlinkSync(CLI, join(bin, "contractd"));
  const PATH = [bin, dirname(process.execPath), extraEnv.PATH ?? process.env.PATH].join(delimiter);
  const env = { ...process.env, ...GIT_ENV, ...PLAIN_ENV, ...extraEnv, PATH };
  return new Promise<{ exit: unknown; output: string }>((resolve) => {
    execFile("bash", ["-e", "-o", "pipefail", "-c", command], { cwd, env }, (error, stdout, stderr) =>
      resolve({ exit: error?.code ?? 0, output: stdout + stderr }),
    );
  });
}
