import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { freePort } from "./free-port.ts";
import { findProgram } from "./programs.ts";
import { giveToServerUser, SERVER_USER, startServer, type ServerProcess } from "./server-process.ts";
import { tempDir } from "./temp-dir.ts";

export interface Database {
  /** As the superuser `postgres`, who needs no password. */
  readonly url: string;
  /** Runs on a connection of its own. Of several statements, the last one's rows are returned. */
  readonly query: <Row = pg.QueryResultRow>(sql: string, params?: unknown[]) => Promise<Row[]>;
}

export interface PostgresOptions {
  /** Added to postgresql.conf. */
  readonly settings?: Record<string, string | number>;
  /** Written to the data folder, for the server alone to read: `server.key`, `pg_hba.conf` and so on. */
  readonly files?: Record<string, string>;
  /** Makes it a streaming standby of that server. */
  readonly standbyOf?: PostgresServer;
}

export interface PostgresServer extends Database {
  readonly port: number;
  readonly newDatabase: () => Promise<Database>;
  readonly log: () => string;
  /** Starts it again, with the same port and data. */
  readonly start: () => Promise<void>;
  readonly stop: () => Promise<void>;
  /** Ends it without a clean shutdown. */
  readonly crash: () => Promise<void>;
}

const SETTINGS = {
  listen_addresses: "127.0.0.1",
  unix_socket_directories: "",
  // Neither UTC nor the tests' zone, so that any dependence on the session's zone shows.
  timezone: "America/Los_Angeles",
  max_connections: 400,
  password_encryption: "scram-sha-256",
  fsync: "off",
  full_page_writes: "off",
};

const DEBIAN_VERSIONS = "/usr/lib/postgresql";
const LOCALE = process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8";

export function databaseAt(url: string): Database {
  return {
    url,
    async query(sql, params) {
      const client = new pg.Client(url).on("error", () => undefined);
      await client.connect();
      try {
        return [await client.query(sql, params)].flat().at(-1)?.rows ?? [];
      } finally {
        await client.end();
      }
    },
  };
}

export async function createDatabase(serverUrl: string, template?: Database): Promise<Database> {
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  const source = template ? new URL(template.url).pathname.slice(1) : "template1";
  await databaseAt(serverUrl).query(`CREATE DATABASE ${name} TEMPLATE ${source}`);
  return databaseAt(new URL(`/${name}`, serverUrl).href);
}

/** Of the major version in TEST_POSTGRES_VERSION, else of the machine's own PostgreSQL. */
export async function findBinDir(): Promise<string> {
  const version = process.env.TEST_POSTGRES_VERSION;
  const versions = () => (existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : []);
  const initdb = await findProgram({
    command: "initdb",
    dirs: () =>
      versions()
        .map((major) => join(DEBIAN_VERSIONS, major, "bin"))
        .toReversed(),
    conda: "postgresql",
    version,
    debian: version ? undefined : ["postgresql"],
  });
  return dirname(realpathSync(initdb));
}

async function createCluster(bin: string, home: string, port: number, options: PostgresOptions) {
  const data = join(home, "data");
  const [command, ...args] = options.standbyOf
    ? ["pg_basebackup", "--dbname", options.standbyOf.url, "--write-recovery-conf", "--checkpoint=fast"]
    : ["initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", `--locale=${LOCALE}`];
  await promisify(execFile)(join(bin, command), [...args, "--no-sync", "--pgdata", data], {
    ...SERVER_USER,
    cwd: home,
  });
  for (const [name, value] of Object.entries({ ...SETTINGS, ...options.settings, port })) {
    appendFileSync(join(data, "postgresql.conf"), `${name} = '${value}'\n`);
  }
  for (const [name, content] of Object.entries(options.files ?? {})) {
    writeFileSync(join(data, name), content, { mode: 0o600 });
    giveToServerUser(join(data, name));
  }
  return data;
}

/** A server for one test file alone. It ends with the process that started it, at the latest. */
export async function startPostgres(options: PostgresOptions = {}): Promise<PostgresServer> {
  const [bin, port] = await Promise.all([findBinDir(), freePort()]);
  const home = giveToServerUser(tempDir());
  const data = await createCluster(bin, home, port, options);
  const logFile = join(home, "log");
  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  // pg_isready needs no login, so it works whatever pg_hba.conf demands.
  const probe = () => promisify(execFile)(join(bin, "pg_isready"), ["--dbname", url]);
  let running: ServerProcess;
  const start = async () => {
    running = await startServer({
      command: join(bin, "postgres"),
      args: ["-D", data],
      cwd: home,
      logFile,
      probe,
    });
  };
  await start();
  return {
    ...databaseAt(url),
    port,
    newDatabase: () => createDatabase(url),
    log: () => readFileSync(logFile, "utf8"),
    start,
    stop: () => running.stop("SIGINT"),
    crash: () => running.stop("SIGQUIT"),
  };
}
