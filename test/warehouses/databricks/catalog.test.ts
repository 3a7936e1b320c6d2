import { describe, expect, it } from "vitest";
import { z } from "zod";
import { loadConfig } from "../../../src/config/load.ts";
import { urlWorkspace } from "../../../src/tools/check/url-workspace.ts";
import { databricksSettings, settingsOfUrl } from "../../../src/warehouses/databricks/settings.ts";
import { parseType } from "../../../src/warehouses/databricks/types.ts";
import { contractFrom, tableOf, verifyBody } from "../../support/contract.ts";
import { configWith, imported } from "../../tools/import/support.ts";
import { columnsOf, connect, server } from "./fixture.ts";

describe("settings", () => {
  const usual = { host: "dbc-1.cloud.databricks.com", warehouseId: "abc" };

  it.each([
    [{}, /either token, or clientId and clientSecret/],
    [{ clientId: "a" }, /either token/],
    [{ token: "t", clientId: "a", clientSecret: "b" }, /either token/],
    [{ token: "t", host: "http://dbc-1.cloud.databricks.com" }, /HTTPS host/],
    [{ token: "t", host: "https://dbc-1.cloud.databricks.com/sql" }, /no path/],
    [{ token: "t", warehouseId: "/sql/1.0/warehouses/abc" }, /last part/],
  ])("refuse %j", (more, message) => {
    expect(databricksSettings(z).safeParse({ ...usual, ...more }).error?.issues[0]?.message).toMatch(message);
  });

  it("come from a URL", () => {
    const url = `${usual.host}?http_path=/sql/1.0/warehouses/abc`;
    expect(settingsOfUrl(`databricks://token:a%2Fb@${url}&catalog=c`)).toEqual({
      ...usual,
      token: "a/b",
      catalog: "c",
    });
    expect(settingsOfUrl(`databricks://id:s@${url}`)).toEqual({
      ...usual,
      clientId: "id",
      clientSecret: "s",
    });
    expect(() => settingsOfUrl(`databricks://${url}`)).toThrow(/Write the URL as/);
    expect(() => settingsOfUrl(`databricks://id:s@${url}&schema=s`)).toThrow(
      /Name the schema in the contract/,
    );
  });

  it("of a URL put its catalog in place of the contract's", async () => {
    const url = `databricks://token:t@${usual.host}?http_path=/sql/1.0/warehouses/abc`;
    const root = "servers: [{ server: lake, type: databricks, catalog: production, schema: shop }]";
    const catalogOf = async (text: string) =>
      (await urlWorkspace(text)).targetsOf(contractFrom(tableOf(["name: v"], { root })), undefined)[0]?.server
        .database;
    expect([await catalogOf(url), await catalogOf(`${url}&catalog=staging`)]).toEqual([
      "production",
      "staging",
    ]);
  });

  it.each([{ token: "dapi-hidden" }, { clientId: "id", clientSecret: "dapi-hidden" }])(
    "hide a secret",
    async (signIn) => {
      const { redact } = await loadConfig(configWith({ type: "databricks", ...usual, ...signIn }).config);
      expect(redact("with dapi-hidden")).not.toContain("hidden");
    },
  );
});

it.each([
  ["TIMESTAMP", { kind: "instant" }],
  ["timestamp_ntz", { kind: "timestamp" }],
  ["FLOAT", { kind: "float", bits: 32 }],
  ["long", { kind: "integer", bits: 64 }],
  ["tinyint", { kind: "integer", bits: 8 }],
  ["string collate UTF8_LCASE", { kind: "text" }],
  ["variant", { kind: "json" }],
  ["map<string,int>", { kind: "json", holds: "object" }],
  ["map<int,int>", { kind: "other" }],
  [
    "ARRAY<STRUCT<`a, b`: DECIMAL(9,2) NOT NULL COMMENT 'x > y', c:array<int>>>",
    {
      items: {
        fields: [
          { name: "a, b", type: { scale: 2 } },
          { name: "c", type: { kind: "array" } },
        ],
      },
    },
  ],
])("the type %s", (name, type) => {
  expect(parseType(name)).toMatchObject(type);
});

describe("Unity Catalog", () => {
  it("answers a contract's checks of shape, in the daemon too, and leaves the warehouse stopped", async () => {
    const { workspace, warehouse } = await connect();
    workspace.warehouse.state = "STOPPED";
    workspace.addTable("sales.shop.t", { columns: [{ name: "Id", type_text: "bigint", nullable: false }] });
    const { results } = await verifyBody(
      tableOf(["name: id, physicalType: bigint, required: true", "name: gone"]),
      {
        warehouse,
        server: { ...server, database: "Sales" },
        checkStates: new Map(),
      },
    );
    expect(results.filter(({ status }) => status !== "pass").map(({ check }) => check)).toEqual([
      "t.gone.exists",
    ]);
    expect(results.map(({ metric }) => metric)).toEqual(expect.arrayContaining(["type", "nullValues"]));
    expect(workspace.statements).toEqual([]);
  });

  it("is not trusted with the columns of a table that other systems change", async () => {
    const { workspace, table } = await connect();
    workspace.addTable("main.shop.t", { table_type: "EXTERNAL", columns: columnsOf("old int") });
    workspace.execute = () => ({ columns: columnsOf("new STRING") });
    expect(await table("t")).toMatchObject({ columns: [{ name: "new", type: { kind: "text" } }] });
  });

  it("has no table by a name that would be another path", async () => {
    const { workspace, table } = await connect();
    expect(await table("t")).toEqual({ missing: "Unity Catalog has no table or view main.shop.t." });
    for (const name of ["../t", "a.b"]) expect(await table(name)).toHaveProperty("missing");
    expect(workspace.requests).toHaveLength(1);
  });

  it.each([
    [undefined, /No Databricks catalog is named/],
    ["hive_metastore", /can't read hive_metastore/],
  ])("can't stand in for the catalog %s", async (catalog, message) => {
    await expect((await connect({ catalog })).table("t")).rejects.toThrow(message);
  });

  it("says what a view reads", async () => {
    const { workspace, session, table } = await connect();
    for (const [name, table_full_name] of [
      ["v", "main.shop.w"],
      ["w", "raw.shop.t"],
    ]) {
      const view_dependencies = { dependencies: [{ table: { table_full_name } }, { function: {} }] };
      workspace.addTable(`main.shop.${name}`, {
        table_type: "VIEW",
        columns: columnsOf("v int"),
        view_dependencies,
      });
    }
    expect(await session.views!.listSources(await table("v"))).toEqual([
      { view: { schema: "shop", name: "v" }, source: { schema: "shop", name: "w" } },
      { view: { schema: "shop", name: "w" }, source: { database: "raw", schema: "shop", name: "t" } },
    ]);
  });

  it("gives import every page of a schema, with comments and keys", async () => {
    const { workspace } = await connect();
    const home = {
      type: "struct",
      fields: [{ name: "zip code", type: "integer", metadata: { comment: "Postal" } }],
    };
    const foreign_key_constraint = {
      child_columns: ["id"],
      parent_table: "main.shop.a",
      parent_columns: ["id"],
    };
    workspace.addTable("main.shop.c", {
      columns: columnsOf("id bigint"),
      table_constraints: [{ foreign_key_constraint }],
    });
    workspace.addTable("main.shop.b", { columns: columnsOf("total decimal(12,2)") });
    workspace.addTable("main.shop.a", {
      comment: "Customers",
      columns: [
        { name: "id", type_text: "bigint", nullable: false, comment: "Key" },
        {
          name: "home",
          type_text: "struct<zip code:int>",
          type_json: JSON.stringify({ name: "home", type: home }),
        },
      ],
      table_constraints: [{ primary_key_constraint: { child_columns: ["id"] } }],
    });
    // Databricks enforces no key, so import looks for rows that break them.
    workspace.execute = () => ({ rows: [["0"]] });
    const { odcs, tables, notes } = await imported({
      ...configWith({ type: "databricks", ...workspace.settings }),
      schema: "shop",
    });
    expect(notes).toEqual([]);
    expect(odcs.servers).toMatchObject([{ type: "databricks", catalog: "main", schema: "shop" }]);
    expect(tables).toMatchObject({
      a: {
        description: "Customers",
        columns: {
          id: { primaryKey: true, description: "Key" },
          home: { properties: [{ name: "zip code", logicalType: "integer", description: "Postal" }] },
        },
      },
      b: { columns: { total: { physicalType: "DECIMAL(12,2)" } } },
      c: { relationships: [{ to: "a.id" }] },
    });
  });
});

describe("a Delta table's history", () => {
  type Commit = [operation: string, metrics?: { inserted?: string; output?: string }];

  /** The commits come oldest first. That of version n is from day n + 1 of 2030. */
  async function connectWith(commits: Commit[], firstVersion = 0) {
    const connected = await connect();
    connected.workspace.addTable("main.shop.t", { columns: columnsOf("v int") });
    connected.workspace.execute = ({ statement }) => ({
      rows: commits
        .map(([operation, { inserted = null, output = null } = {}], at) => {
          const version = firstVersion + at;
          return [
            `${version}`,
            `${Date.UTC(2030, 0, version + 1)}`,
            operation,
            null,
            inserted,
            null,
            null,
            null,
            null,
            output,
          ];
        })
        .toReversed()
        .slice(0, Number(/LIMIT (\d+)/.exec(statement)?.[1] ?? Infinity)),
    });
    return {
      ...connected,
      lastLoad: async () => connected.session.lastChangedAt!(await connected.table("t")),
    };
  }

  it.each<[string, Commit[]]>([
    ["maintenance", [["OPTIMIZE"], ["VACUUM END"]]],
    [
      "a load that wrote no row",
      [
        ["WRITE", { output: "0" }],
        ["MERGE", { inserted: "0", output: "7" }],
      ],
    ],
    ["more commits than are read at first", Array(150).fill(["STREAMING UPDATE", { output: "0" }])],
  ])("is not made fresh by %s", async (_, later) => {
    const { lastLoad } = await connectWith([["CREATE TABLE"], ["MERGE", { inserted: "1" }], ...later]);
    expect(await lastLoad()).toEqual(new Date("2030-01-02"));
  });

  it.each<[string, Commit[], number]>([
    ["the last load has expired from it", [["OPTIMIZE"]], 9],
    ["the table was made again and is empty", [["CREATE TABLE"]], 0],
    ["a rebuild found no rows", [["CREATE TABLE AS SELECT", { output: "0" }]], 0],
    ["the table is a clone", [["CLONE"]], 0],
  ])("is an error where %s", async (_, commits, firstVersion) => {
    await expect((await connectWith(commits, firstVersion)).lastLoad()).rejects.toThrow(/shows no load/);
  });

  it("is watched only on a warehouse that never stops, and without starting it", async () => {
    const commits: Commit[] = [["WRITE"]];
    const { workspace, warehouse } = await connectWith(commits);
    workspace.addTable("main.shop.v", { table_type: "VIEW" });
    const poll = async () =>
      (await warehouse.watcher!.poll(["t", "v", "gone"].map((name) => ({ server, name })))).tables;
    expect((await poll())[0]).toEqual({ unwatchable: expect.stringMatching(/from stopping/) });
    Object.assign(workspace.warehouse, { auto_stop_mins: 0, state: "STOPPED" });
    await expect(poll()).rejects.toMatchObject({ kind: "transient" });
    expect(workspace.statements).toEqual([]);

    workspace.warehouse.state = "RUNNING";
    const first = await poll();
    expect(first.flatMap(Object.keys)).toEqual(["token", "unwatchable", "missing"]);
    expect(await poll()).toEqual(first);
    commits.push(["WRITE"]);
    const second = await poll();
    expect(second).not.toEqual(first);
    workspace.addTable("main.shop.t", {});
    expect(await poll()).not.toEqual(second);
  });
});
