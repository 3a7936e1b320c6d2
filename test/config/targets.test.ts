import { describe, expect, test } from "vitest";
import { parseConfig } from "../../src/config/load.ts";
import { placementsOf } from "../../src/config/targets.ts";
import type { Contract, Server } from "../../src/contract/model.ts";

const config = parseConfig(
  `
contracts: [all, { path: all/team, warehouses: [replica, files] }]
warehouses:
  main: { type: postgres, url: "postgres://main/shop", schemas: [marts, public] }
  replica: { type: postgres, url: "postgres://replica/shop", schemas: [marts] }
  files: { type: duckdb, path: shop.duckdb }
  legacy: { type: plugin, module: ./mysql.js }`,
  "/etc/config.yaml",
  {},
);

const targets = (servers: Server[], file = "/etc/all/orders.yaml") =>
  placementsOf({ file, servers } as unknown as Contract, config);
const warehouses = (...args: Parameters<typeof targets>) =>
  targets(...args).map(({ warehouse }) => warehouse);

test("each server that is named after a warehouse is a target", () => {
  expect(warehouses([{ name: "main" }, { name: "dev" }, { name: "files" }])).toEqual(["main", "files"]);
});

test.each([
  ["local", "files"],
  ["duckdb", "files"],
  ["mysql", "legacy"],
])("a lone server of type %s falls back on %s, and keeps its name", (type, warehouse) => {
  expect(targets([{ name: "prod", type }])).toEqual([{ server: { name: "prod", type }, warehouse }]);
});

test("a contract without servers takes the only warehouse, and its name", () => {
  const single = parseConfig("warehouses: { wh: { type: duckdb, path: a.duckdb } }", "c.yaml", {});
  const contract = { file: "a.yaml", servers: [] } as unknown as Contract;
  expect(placementsOf(contract, single)).toEqual([{ server: { name: "wh" }, warehouse: "wh" }]);
});

test.each<[Server[], RegExp]>([
  [
    [{ name: "prod", type: "postgresql", line: 7 }],
    /orders.yaml:7: .*several.*main \(postgres\), replica \(postgres\)\.$/,
  ],
  [[{ name: "prod", type: "bigquery" }], /no warehouse fits the type bigquery.*legacy/],
  [[{ name: "a", type: "duckdb" }, { name: "b" }], /None of its servers \(a and b\).*files/],
  [[], /names no server.*main.*legacy/],
])("anything else lists the choices: %j", (servers, wanted) => {
  expect(() => targets(servers)).toThrow(wanted);
});

test.each<[Server[], string]>([
  [[{ name: "prod", type: "redshift" }], "redshift"],
  [
    [
      { name: "a", type: "kafka" },
      { name: "b", type: "s3" },
    ],
    "kafka and s3",
  ],
])("says that there is no adapter for %j", (servers, types) => {
  const single = parseConfig("warehouses: { wh: { type: duckdb, path: a.duckdb } }", "c.yaml", {});
  const contract = { file: "a.yaml", servers } as unknown as Contract;
  expect(() => placementsOf(contract, single)).toThrow(
    `no adapter for ${types}: it has them for postgres, duckdb`,
  );
});

describe("allowlists", () => {
  const fenced = "/etc/all/team/orders.yaml";

  test("a folder's contracts may use only its warehouses, also as a fallback", () => {
    expect(() => targets([{ name: "files" }, { name: "main" }], fenced)).toThrow(/"main" is not allowed/);
    expect(warehouses([{ name: "prod", type: "postgres", schema: "marts" }], fenced)).toEqual(["replica"]);
    expect(warehouses([{ name: "main" }], "/etc/all/team-two/orders.yaml")).toEqual(["main"]);
  });

  test("a schema must be listed, and takes the listed spelling", () => {
    expect(() => targets([{ name: "main", schema: "hr" }])).toThrow(/"hr" is not allowed.*marts and public/);
    expect(targets([{ name: "main", schema: "MARTS" }])[0]?.server.schema).toBe("marts");
  });

  test("naming no schema is no way round", () => {
    expect(targets([{ name: "main" }])[0]?.server.schema).toBe("public");
    expect(() => targets([{ name: "replica" }])).toThrow(/names no schema/);
  });
});
