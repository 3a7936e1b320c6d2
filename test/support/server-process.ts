import { spawn } from "node:child_process";
import { chownSync, closeSync, openSync, readFileSync } from "node:fs";
import type { Socket } from "node:net";
import { IS_ROOT } from "./programs.ts";
import { until } from "./until.ts";

const NOBODY = 65_534;

/** Spawn options for database servers, which refuse to run as root. */
export const SERVER_USER = IS_ROOT ? { uid: NOBODY, gid: NOBODY } : {};

export function giveToServerUser(path: string): string {
  if (IS_ROOT) chownSync(path, NOBODY, NOBODY);
  return path;
}

export interface ServerCommand {
  readonly command: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly logFile: string;
  /** For a server that root may run: SERVER_USER can't reach a program in a checkout under root's home. */
  readonly allowsRoot?: boolean;
  /** Milliseconds, for a server that may take more than a minute to start. */
  readonly timeout?: number;
  /** Rejects until the server answers. */
  readonly probe: () => Promise<unknown>;
}

export interface ServerProcess {
  /** Sends the signal, and waits until the server has ended. */
  stop(signal: NodeJS.Signals): Promise<void>;
}

// Standard input closes when the test process ends, however it ends, and the server then goes too.
const EXIT_WITH_PARENT = 'exec 3<&0; (read -r _ <&3; kill -s QUIT $$ 2>/dev/null) & exec "$@"';

export async function startServer({
  command,
  args,
  cwd,
  logFile,
  allowsRoot,
  timeout,
  probe,
}: ServerCommand): Promise<ServerProcess> {
  const log = openSync(logFile, "a");
  const child = spawn("sh", ["-c", EXIT_WITH_PARENT, "sh", command, ...args], {
    ...(allowsRoot ? {} : SERVER_USER),
    cwd,
    stdio: ["pipe", log, log],
  });
  closeSync(log);
  child.unref();
  (child.stdin as Socket).unref();
  const hasEnded = () => child.exitCode !== null || child.signalCode !== null;
  await until(async () => hasEnded() || (await probe(), true), { timeout, what: `${command} to answer` });
  if (hasEnded()) throw new Error(`${command} did not start:\n${readFileSync(logFile, "utf8")}`);
  return {
    async stop(signal) {
      child.kill(signal);
      await until(hasEnded, { what: `${command} to stop` });
    },
  };
}
