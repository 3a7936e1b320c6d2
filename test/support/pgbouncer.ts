import { join } from "node:path";
import { writeFileSync } from "node:fs";
import { onTestFinished } from "vitest";
import { freePort } from "./free-port.ts";
import { type Database, databaseAt } from "./postgres.ts";
import { findProgram } from "./programs.ts";
import { giveToServerUser, startServer } from "./server-process.ts";
import { tempDir } from "./temp-dir.ts";

/** A PgBouncer in transaction mode before the server of a URL. Its settings are added to the ini file. */
export async function startPgBouncer(serverUrl: string, settings: object = {}) {
  const command = await findProgram({ command: "pgbouncer", debian: ["pgbouncer"] });
  const [cwd, port, url] = [giveToServerUser(tempDir()), await freePort(), new URL(serverUrl)];
  const all = {
    listen_addr: "127.0.0.1",
    listen_port: port,
    unix_socket_dir: "",
    auth_type: "trust",
    auth_file: "users",
    auth_user: url.username,
    pool_mode: "transaction",
    default_pool_size: 4,
    ...settings,
  };
  const lines = [
    "[databases]",
    `* = host=127.0.0.1 port=${url.port} `,
    "[pgbouncer]",
    ...Object.entries(all).map((pair) => pair.join(" = ")),
  ];
  writeFileSync(join(cwd, "pgbouncer.ini"), lines.join("\n"));
  writeFileSync(join(cwd, "users"), `"${url.username}" ""`);
  const through = (direct: string) => Object.assign(new URL(direct), { port: String(port) }).href;
  const server = await startServer({
    command,
    args: ["pgbouncer.ini"],
    cwd,
    logFile: join(cwd, "log"),
    probe: () => databaseAt(through(serverUrl)).query("SELECT 1"),
  });
  return { through, stop: () => server.stop("SIGKILL") };
}

/** The database behind a PgBouncer of its own, until the test ends. */
export async function behindPgBouncer(database: Database, settings: object = {}): Promise<Database> {
  const { through, stop } = await startPgBouncer(database.url, settings);
  onTestFinished(stop);
  return databaseAt(through(database.url));
}
