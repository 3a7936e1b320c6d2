import { join } from "node:path";
import pg from "pg";
import { beforeAll, expect, it } from "vitest";
import { openStore } from "../../src/store/open.ts";
import { storeTlsWarning } from "../../src/store/postgres.ts";
import { clientConfig } from "../../src/warehouses/postgres/client-config.ts";
import { makeCertificate } from "../support/certificate.ts";
import { runCli } from "../support/cli.ts";
import { type PostgresServer, startPostgres } from "../support/postgres.ts";
import { tempDir } from "../support/temp-dir.ts";
import { newWorkspace } from "../support/workspace.ts";

const baseDir = tempDir();
const CA = join(baseDir, "cert.pem");
let server: PostgresServer;

beforeAll(async () => {
  const { key, cert } = makeCertificate(baseDir);
  const files = {
    "server.key": key,
    "server.crt": cert,
    "pg_hba.conf": "hostssl all all 127.0.0.1/32 trust",
  };
  server = await startPostgres({ settings: { ssl: "on" }, files });
  return () => server.stop();
});

async function openWarehouse(url: string) {
  const client = new pg.Client(clientConfig({ url, name: "wh", baseDir, timeout: 10 }));
  await client.connect();
  return { close: () => client.end() };
}

it.each([
  ["sslmode=require", /^connected$/, true],
  ["sslmode=require&uselibpqcompat=true", /^connected$/, false],
  ["sslmode=no-verify", /^connected$/, false],
  ["ssl=no-verify", /^connected$/, false],
  ["sslmode=verify-ca&sslrootcert=CA", /^connected$/, true],
  ["sslmode=verify-full&sslrootcert=CA", /^connected$/, false],
  ["sslmode=verify-full", /self-signed/, false],
  ["sslmode=verify-ca", /self-signed/, false],
  ["sslrootcert=system", /self-signed/, false],
  ["sslrootcert=system&sslmode=verify-full", /self-signed/, false],
  ["sslmode=require&sslrootcert=system", /needs sslmode=verify-full/, false],
  ["sslmode=verify-full&sslrootcert=gone.pem", /gone.pem/, false],
  ["sslmode=disable", /no encryption|SSL off/, false],
])("reads ?%s alike for the store and for a warehouse", async (parameters, expected, warns) => {
  const url = `${server.url}?${parameters.replace("CA", CA)}`;
  for (const open of [openWarehouse, (store: string) => openStore({ store, stateDir: "" })]) {
    const outcome = await open(url).then(
      ({ close }) => close().then(() => "connected"),
      (error) => error.message,
    );
    expect(outcome).toMatch(expected);
  }
  expect(storeTlsWarning(url) !== undefined).toBe(warns);
});

it("verifies against Node's authorities with sslrootcert=system, and warns of a mode that verifies nothing", async () => {
  const site = await newWorkspace({
    contracts: { orders: {} },
    config: { store: `${server.url}?sslrootcert=system` },
  });
  const options = { cwd: site.dir, env: { NODE_EXTRA_CA_CERTS: CA } };
  expect(await runCli(["run", "--once", "--config", "config.yaml"], options)).toMatchObject({
    exit: 0,
    stderr: expect.not.stringContaining("sslmode"),
  });
  site.configure({ store: `${server.url}?sslmode=require` });
  expect((await site.cli("run", "--once")).stderr).toContain("Set sslmode=verify-full");
  expect((await site.cli("doctor")).stdout).toContain("Set sslmode=verify-full");
});
