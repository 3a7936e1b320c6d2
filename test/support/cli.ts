import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { fileURLToPath } from "node:url";

/** The built program: `npm test` builds it first, and `npm run build` does before a single file is run. */
export const CLI = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** Leaves out the developer's own settings. Extra certificates would only slow each start. */
export const PLAIN_ENV = {
  CONTRACTD_CONFIG: undefined,
  FORCE_COLOR: undefined,
  NO_COLOR: "1",
  NODE_EXTRA_CA_CERTS: undefined,
};

export interface CliOptions {
  readonly cwd?: string;
  /** The main.js of another build. */
  readonly program?: string;
  /** Added to this process's environment. `undefined` removes a variable. */
  readonly env?: Record<string, string | undefined>;
}

export interface Outcome {
  /** The exit status, or the signal that ended it. */
  readonly exit: number | NodeJS.Signals;
  readonly stdout: string;
  readonly stderr: string;
}

export interface RunningCli {
  readonly child: ChildProcessWithoutNullStreams;
  /** What it has written so far. */
  readonly stdout: () => string;
  readonly stderr: () => string;
  readonly ended: Promise<Outcome>;
  readonly stop: (signal?: NodeJS.Signals) => Promise<Outcome>;
}

export function spawnCli(args: readonly string[], { cwd, env, program = CLI }: CliOptions = {}): RunningCli {
  // Optimizing PGlite's WebAssembly takes four seconds of CPU, which no test lasts long enough to win back.
  const child = spawn(process.execPath, ["--liftoff-only", program, ...args], {
    cwd,
    env: { ...process.env, ...PLAIN_ENV, ...env },
  });
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text: string) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text: string) => (output.stderr += text));
  const ended = new Promise<Outcome>((resolve, reject) => {
    child
      .on("error", reject)
      .on("close", (status, signal) => resolve({ exit: signal ?? status!, ...output }));
  });
  return {
    child,
    stdout: () => output.stdout,
    stderr: () => output.stderr,
    ended,
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return ended;
    },
  };
}

export function runCli(args: readonly string[], options: CliOptions = {}): Promise<Outcome> {
  const { child, ended } = spawnCli(args, options);
  child.stdin.end();
  return ended;
}
