import { createHmac, pbkdf2Sync } from "node:crypto";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { makeCertificate } from "../../support/certificate.ts";
import { freePort } from "../../support/free-port.ts";
import { startPostgres } from "../../support/postgres.ts";
import { findProgram } from "../../support/programs.ts";
import { startServer } from "../../support/server-process.ts";
import { tempDir } from "../../support/temp-dir.ts";

export interface TrinoServer {
  /** Takes any user's word for who they are. */
  readonly http: string;
  /** Asks for PASSWORD or a `tokenFor`. */
  readonly https: string;
  readonly caFile: string;
  /** Holds the tables' files. */
  readonly dir: string;
  /** The URL of the database behind the catalog `pg`. */
  readonly postgres: string;
}

export const PASSWORD = "pässword with spaces";
const JWT_KEY = "a key that is long enough to sign tokens with SHA-256";
const PLUGINS = ["iceberg", "delta-lake", "postgresql", "password-authenticators"];

/** `contractd` has the least grants of docs/trino.md. */
const RULES = {
  catalogs: [
    { user: "admin", allow: "all" },
    { user: "contractd|restricted", allow: "read-only" },
  ],
  schemas: [{ user: "admin", owner: true }],
  tables: [
    { user: "admin", privileges: ["SELECT", "INSERT", "DELETE", "UPDATE", "OWNERSHIP", "GRANT_SELECT"] },
    { user: "contractd", catalog: "iceberg|delta|pg", schema: "test_.*", privileges: ["SELECT"] },
    { user: "contractd", catalog: "system", schema: "metadata", privileges: ["SELECT"] },
    { user: "restricted", table: "filtered", privileges: ["SELECT"], filter: "v IS NOT NULL" },
    { user: "restricted", table: "masked", privileges: ["SELECT"], columns: [{ name: "v", mask: "0" }] },
    { user: "restricted", table: "over_filtered", privileges: ["SELECT"] },
    { user: "restricted", table: "plain", privileges: ["SELECT"], columns: [{ name: "v", allow: false }] },
  ],
  functions: [{ user: "admin", privileges: ["EXECUTE"] }],
  procedures: [{ user: "admin", privileges: ["EXECUTE"] }],
};

// The tests send thousands of tiny queries, so all that makes a large one fast only costs time here.
const JVM_OPTIONS = [
  "-Xms1G",
  "-Xmx2G",
  "-Xmn600M",
  "-XX:+UseSerialGC",
  "-XX:TieredStopAtLevel=1",
  "-XX:ReservedCodeCacheSize=400M",
  "-XX:+UnlockDiagnosticVMOptions",
  "-XX:-BytecodeVerificationRemote",
  "-XX:-UsePerfData",
  "-Djdk.attach.allowAttachSelf=true",
  "-Dfile.encoding=UTF-8",
  // Far from UTC, so that any dependence on the server's zone shows.
  "-Duser.timezone=America/St_Johns",
];

const properties = (values: Record<string, string | number | boolean>) =>
  Object.entries(values)
    .map(([key, value]) => `${key}=${value}\n`)
    .join("");

export function tokenFor(user: string): string {
  const signed = [{ alg: "HS256" }, { sub: user }]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${signed}.${createHmac("sha256", JWT_KEY).update(signed).digest("base64url")}`;
}

function configuration(
  dir: string,
  ports: Record<"http" | "https" | "postgres", number>,
): Record<string, string> {
  const { key, cert } = makeCertificate(dir);
  const hash = pbkdf2Sync(PASSWORD, Buffer.from("5a17", "hex"), 1000, 32, "sha1").toString("hex");
  return {
    "config.properties": properties({
      "node.environment": "test",
      "node.bind-ip": "127.0.0.1",
      "node.internal-address": "127.0.0.1",
      "discovery.uri": `http://127.0.0.1:${ports.http}`,
      "http-server.http.port": ports.http,
      "http-server.https.enabled": true,
      "http-server.https.port": ports.https,
      "http-server.https.keystore.path": "etc/server.pem",
      "http-server.log.enabled": false,
      "http-server.authentication.type": "PASSWORD,JWT",
      "http-server.authentication.allow-insecure-over-http": true,
      "http-server.authentication.jwt.key-file": "etc/jwt.key",
      "internal-communication.shared-secret": JWT_KEY,
      "web-ui.enabled": false,
      "plugin.dir": "plugin",
      // Each stage of a query costs several requests from the server to itself.
      "distributed-sort": false,
      "redistribute-writes": false,
      "scale-writers": false,
      "task.scale-writers.enabled": false,
      "join-distribution-type": "BROADCAST",
      "optimizer.join-reordering-strategy": "ELIMINATE_CROSS_JOINS",
      "failure-detector.enabled": false,
      "task.concurrency": 1,
      "task.max-writer-count": 1,
      "query.max-history": 20,
      "query.min-expire-age": "30s",
      "task.info.max-age": "10s",
    }),
    "catalog/iceberg.properties": properties({
      "connector.name": "iceberg",
      "iceberg.catalog.type": "TESTING_FILE_METASTORE",
      "hive.metastore.catalog.dir": `file://${dir}/iceberg`,
      "iceberg.extended-statistics.collect-on-write": false,
    }),
    "catalog/delta.properties": properties({
      "connector.name": "delta_lake",
      "hive.metastore": "file",
      "hive.metastore.catalog.dir": `file://${dir}/delta`,
      "delta.extended-statistics.collect-on-write": false,
    }),
    // It stands for the connectors that have no snapshots, and that pass SQL on to a database which may write.
    "catalog/pg.properties": properties({
      "connector.name": "postgresql",
      "connection-url": `jdbc:postgresql://127.0.0.1:${ports.postgres}/postgres?readOnlyMode=ignore`,
      "connection-user": "postgres",
    }),
    "log.properties": "=WARN\nio.trino.server.Server=INFO\n",
    "server.pem": key + cert,
    "jwt.key": Buffer.from(JWT_KEY).toString("base64"),
    "password.db": `contractd:1000:5a17:${hash}\n`,
    "password-authenticator.properties":
      "password-authenticator.name=file\nfile.password-file=etc/password.db",
    "access-control.properties": "access-control.name=file\nsecurity.config-file=etc/rules.json",
    "rules.json": JSON.stringify(RULES),
  };
}

/** A Trino on loopback with the catalogs `iceberg`, `delta` and `pg`. It ends with this process. */
export async function startTrino(): Promise<TrinoServer & { stop(): Promise<void> }> {
  const prefix = dirname(dirname(await findProgram({ command: "trino-server", conda: "trino-server" })));
  const home = join(prefix, "opt/trino-server");
  const [dir, postgres] = [tempDir(), await startPostgres()];
  const ports = { http: await freePort(), https: await freePort(), postgres: postgres.port };
  for (const folder of ["etc/catalog", "plugin"]) mkdirSync(join(dir, folder), { recursive: true });
  for (const plugin of PLUGINS) symlinkSync(join(home, "plugin", plugin), join(dir, "plugin", plugin));
  for (const [name, text] of Object.entries(configuration(dir, ports)))
    writeFileSync(join(dir, "etc", name), text);
  const logFile = join(dir, "server.log");
  const server = await startServer({
    command: join(prefix, "bin/java"),
    args: [
      ...JVM_OPTIONS,
      // Otherwise Java answers the signal that ends it with a dump of its threads.
      "-Xrs",
      "-Dconfig=etc/config.properties",
      "-Dlog.levels-file=etc/log.properties",
      "-cp",
      join(home, "lib/*"),
      "io.trino.server.TrinoServer",
    ],
    cwd: dir,
    logFile,
    allowsRoot: true,
    timeout: 500_000,
    async probe() {
      if (!readFileSync(logFile, "utf8").includes("SERVER STARTED")) throw new Error("It is starting.");
    },
  });
  return {
    http: `http://127.0.0.1:${ports.http}`,
    https: `https://127.0.0.1:${ports.https}`,
    caFile: join(dir, "cert.pem"),
    dir,
    postgres: postgres.url,
    async stop() {
      await Promise.all([server.stop("SIGKILL"), postgres.crash()]);
    },
  };
}
