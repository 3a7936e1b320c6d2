import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { runCli } from "../../support/cli.ts";
import { ownRules } from "../../support/contract.ts";
import { tempDir } from "../../support/temp-dir.ts";
import type { Trino } from "./fixture.ts";
import { PASSWORD } from "./server.ts";

const ORDERS = `(
  id BIGINT NOT NULL COMMENT 'The order''s number',
  country VARCHAR,
  total DECIMAL(18, 2),
  placed_at TIMESTAMP(6) WITH TIME ZONE,
  lines ARRAY(ROW(sku VARCHAR, quantity INTEGER))
) COMMENT 'One row for each order'`;

/** The built program, with a password and TLS. */
export function declareCommandTests(trino: Trino) {
  const schema = `${trino.schema}_shop`;
  beforeAll(async () => {
    await trino.admin(
      `CREATE SCHEMA iceberg.${schema}`,
      `CREATE SCHEMA delta.${schema}`,
      `CREATE TABLE ${schema}.orders ${ORDERS}`,
      `INSERT INTO ${schema}.orders (id, country, total) VALUES (1, 'de', 10.01), (2, 'fr', 5)`,
      `CREATE TABLE delta.${schema}.orders AS SELECT id, country, total FROM ${schema}.orders WHERE id = 1`,
    );
  });

  function workspace(object: string, settings = {}) {
    const { https: url, caFile } = trino.server;
    const common = { type: "trino", url, user: "contractd", password: PASSWORD, caFile: "ca.pem", schema };
    const warehouses = {
      lake: { ...common, catalog: "iceberg", ...settings },
      copy: { ...common, catalog: "delta" },
    };
    const cwd = tempDir({
      "ca.pem": readFileSync(caFile),
      "config.yaml": JSON.stringify({ contracts: "orders.yaml", warehouses }),
      "orders.yaml": `apiVersion: v3.1.0\nkind: DataContract\nid: orders\nversion: 1.0.0\nstatus: active
servers: [{ server: lake, type: trino, host: lake.example.com, port: 443, catalog: iceberg, schema: ${schema} }]
schema: [{ name: orders, ${object} }]`,
    });
    return (...args: string[]) => runCli([...args, "--config", "config.yaml"], { cwd });
  }

  function urlOf(name: string) {
    const { host } = new URL(trino.server.https);
    return `trino://contractd:${encodeURIComponent(PASSWORD)}@${host}/iceberg/${name}?caFile=${trino.server.caFile}`;
  }

  test("trino: a table that is imported and exported again is the same table", async () => {
    const cwd = tempDir();
    const imported = await runCli(["import", "--url", urlOf(schema)], { cwd });
    expect(imported).toMatchObject({ exit: 0 });
    expect(parse(imported.stdout).servers).toMatchObject([{ type: "trino", catalog: "iceberg", schema }]);
    writeFileSync(join(cwd, "orders.yaml"), imported.stdout);

    const exported = await runCli(["export", "sql", "orders.yaml", "--schema", trino.schema], { cwd });
    await trino.admin(exported.stdout.replace(/;\s*$/, ""));
    const definitionIn = async (name: string) =>
      (await trino.admin(`SHOW CREATE TABLE ${name}.orders`))[0]![0]!.replace(name, "").split("WITH (")[0];
    expect(await definitionIn(trino.schema)).toBe(await definitionIn(schema));
  });

  test("trino: import profiles a table into a contract that passes", async () => {
    await trino.admin(`CREATE TABLE ${trino.schema}.profiled AS
      SELECT id, IF(id % 2 = 0, 'new', 'paid') AS status, CAST(id / 4.0 AS DECIMAL(12, 2)) AS total,
        CAST(TIMESTAMP '2030-01-10 11:00:00 UTC' - INTERVAL '1' HOUR * id AS TIMESTAMP(6) WITH TIME ZONE) AS created_at
      FROM UNNEST(sequence(1, 300)) AS ids (id)`);
    const [cwd, where] = [tempDir(), ["--url", urlOf(trino.schema), "--at", "2030-01-10T11:00:00Z"]];
    const { stderr } = await runCli(["import", "profiled", "--profile", "--out", "p.yaml", ...where], {
      cwd,
    });
    expect(stderr).not.toContain("could not");
    expect(parse(readFileSync(join(cwd, "p.yaml"), "utf8"))).toMatchObject({
      schema: [
        {
          properties: [
            { primaryKey: true },
            { quality: [{ arguments: { validValues: ["new", "paid"] } }] },
            {},
            {},
          ],
        },
      ],
      slaProperties: [{ element: "profiled.created_at" }],
    });
    expect(await runCli(["check", "p.yaml", ...where], { cwd })).toMatchObject({ exit: 0 });
  });

  test("trino: reconciles Iceberg with Delta, by segment", async () => {
    const rule = ownRules("reconcile: sum, by: [country], with: { server: copy }");
    const run = workspace(`properties: [{ name: country }, { name: total, ${rule} }]`);
    const { exit, stdout } = await run("check", "--format", "json");
    expect([exit, JSON.parse(stdout).runs[0].results.at(-1)]).toMatchObject([
      1,
      { status: "fail", segments: [{ key: { country: "fr" }, status: "fail" }] },
    ]);
  });

  test("trino: a budget refuses a query by its estimate", async () => {
    const run = workspace("properties: [{ name: total, required: true }]", { budget: { bytesPerQuery: 1 } });
    const { exit, stdout } = await run("check", "--format", "json");
    expect([exit, JSON.parse(stdout).runs[0].results.at(-1)]).toMatchObject([
      2,
      { status: "error", message: expect.stringContaining("bytesPerQuery") },
    ]);
  });

  test("trino: doctor tells a warehouse that answers from one that refuses the password", async () => {
    const { stdout, stderr } = await workspace("properties: [{ name: id }]", { password: "wrong-password" })(
      "doctor",
    );
    expect(stdout).toMatch(/warehouse copy.*It answers/);
    expect(stdout).toMatch(/warehouse lake.*HTTP 401/);
    expect(stdout + stderr).not.toContain("wrong-password");
  });
}
