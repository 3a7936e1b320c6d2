import { describe, expect, it } from "vitest";
import { assertReadOnly } from "../../../src/warehouses/databricks/sql-text.ts";
import { tableOf, verifyBody } from "../../support/contract.ts";
import { columnsOf, connect, server } from "./fixture.ts";
import { QUERIES, WRITES } from "./sql-examples.ts";

describe("custom SQL", () => {
  it.each(QUERIES)("may be %j", (sql) => {
    expect(() => assertReadOnly(sql)).not.toThrow();
  });

  it.each([
    ...WRITES,
    "SELECT 1; DROP TABLE t",
    "SELECT secret('scope', 'key')",
    "SELECT `JAVA_METHOD` /* */ ('java.lang.Math', 'random')",
    "SELECT * FROM IDENTIFIER('t')",
    "SELECT * FROM remote_query('c', query => 'x')",
    "SELECT TRANSFORM (v) USING 'cat' AS (w) FROM t",
    "SELECT '${x}'",
    "SELECT 1 /* /* */ */",
    "SELECT 1 -- \\\n, 2",
    "SELECT 'a",
    "",
  ])("may not be %j", (sql) => {
    expect(() => assertReadOnly(sql)).toThrow(/^Only a read-only query may run on Databricks/);
  });

  it("is not sent when it could write", async () => {
    const { workspace, session } = await connect();
    await expect(session.query(WRITES[0]!)).rejects.toMatchObject({ kind: "query" });
    expect(workspace.requests).toEqual([]);
  });
});

it("never groups or joins by a key's bare column, which Databricks would trust if it is declared RELY", async () => {
  const { workspace, warehouse } = await connect();
  workspace.addTable("main.shop.t", { columns: columnsOf("id bigint", "parent bigint") });
  const properties = ["name: id, unique: true", "name: parent, relationships: [{ to: t.id }]"];
  await verifyBody(tableOf(properties), { warehouse, server });
  const sent = workspace.statements.map(({ statement }) => statement).join();
  expect(sent).toContain("SELECT ELEMENT_AT(ARRAY(`t`.`id`), 1) AS k0");
  expect(sent).toContain("k0 = ELEMENT_AT(ARRAY(`t`.`parent`), 1)");
});

describe("row filters and column masks", () => {
  const policy = { function_name: "main.security.rule" };

  async function connectToGuarded(settings = {}) {
    const connected = await connect(settings);
    const add = (name: string, info: object) =>
      connected.workspace.addTable(name.includes(".") ? name : `main.shop.${name}`, {
        columns: columnsOf("id bigint", "email string"),
        ...info,
      });
    const withEmail = (more: object) => ({
      columns: [...columnsOf("id bigint"), { name: "Email", type_text: "string", ...more }],
    });
    const view = (view_definition: string, ...sources: string[]) => ({
      table_type: "VIEW",
      data_source_format: undefined,
      view_definition,
      view_dependencies: sources[0] && {
        dependencies: sources.map((table_full_name) => ({ table: { table_full_name } })),
      },
    });
    add("plain", { effective_row_filters: [] });
    add("filtered", { row_filter: policy });
    add("other.hr.staff", { effective_row_filters: [policy] });
    add("t", withEmail({ mask: policy }));
    add("tagged", withEmail({ effective_masks: [policy] }));
    add("inner_view", view("SELECT id FROM filtered", "main.shop.filtered"));
    add("outer_view", view("SELECT id FROM inner_view", "main.shop.inner_view"));
    add("other.hr.unlisted", view("SELECT id FROM staff"));
    add("ids", view("SELECT id FROM t", "main.shop.t"));
    add("everything", view("SELECT * FROM t", "main.shop.t"));
    add("dynamic", view("SELECT id FROM plain WHERE is_account_group_member('hr')", "main.shop.plain"));
    return connected;
  }

  it.each([
    ["SELECT COUNT(*) FROM `main`.`shop`.`FILTERED` AS t", /main.shop.filtered has a row filter/],
    ["SELECT 1 FROM plain p, (SELECT 1) q, shop.filtered", /filtered has a row filter/],
    ["SELECT 1 FROM plain JOIN (other.hr.staff) USING (id)", /other.hr.staff has a row filter/],
    ["SELECT 1 FROM plain WHERE id IN (TABLE filtered)", /filtered has a row filter/],
    ["SELECT COUNT(*) FROM outer_view", /filtered has a row filter/],
    ["SELECT COUNT(*) FROM other.hr.unlisted", /staff has a row filter/],
    ["SELECT COUNT(*) FROM dynamic", /dynamic calls is_account_group_member/],
    ["SELECT COUNT(t.`email`) FROM t", /main.shop.t.Email has a column mask/],
    ["SELECT COUNT(email) FROM tagged", /tagged.Email has a column mask/],
    ["SELECT COUNT(*) FROM (SELECT DISTINCT * FROM t)", /column mask/],
    ["SELECT MAX(HASH(*)) FROM t", /column mask/],
    ["SELECT COUNT(*) FROM t NATURAL JOIN plain", /column mask/],
    ["TABLE t EXCEPT TABLE plain", /column mask/],
    ["SELECT COUNT(*) FROM everything", /column mask/],
  ])("refuse %s", async (sql, message) => {
    const { workspace, session } = await connectToGuarded();
    await expect(session.query(sql)).rejects.toMatchObject({
      kind: "permission",
      message: expect.stringMatching(message),
    });
    expect(workspace.statements).toEqual([]);
  });

  it.each([
    "SELECT COUNT(*), SUM(id * 2) FROM t",
    "SELECT COUNT(*) FROM ids",
    "WITH c AS (SELECT id AS filtered FROM plain) SELECT 'FROM filtered' FROM c ORDER BY 1, filtered",
  ])("let through %s", async (sql) => {
    const { session } = await connectToGuarded();
    expect(await session.query(sql)).toEqual({ rows: [["1"]] });
  });

  it("make an error of only the checks that meet them, unless they are allowed", async () => {
    const contract = tableOf(["name: id, required: true", "name: email, required: true"]);
    async function statuses(settings: object) {
      const { workspace, warehouse } = await connectToGuarded(settings);
      workspace.execute = ({ statement }) => ({ rows: [statement.match(/COUNT\(/g)!.map(() => "0")] });
      const { results } = await verifyBody(contract, { warehouse, server });
      return results.filter(({ metric }) => metric === "nullValues").map(({ status }) => status);
    }
    expect(await statuses({})).toEqual(["pass", "error"]);
    expect(await statuses({ allowRowSecurity: true })).toEqual(["pass", "pass"]);
  });

  it("keep a query from running while Unity Catalog can't say whether there are any", async () => {
    const { workspace, session } = await connectToGuarded();
    workspace.intercept = (request) => (request.includes("unity-catalog") ? { status: 500 } : undefined);
    await expect(session.query("SELECT 1 FROM filtered")).rejects.toMatchObject({ kind: "unreachable" });
    expect(workspace.statements).toEqual([]);
  });

  it("end the reuse of results", async () => {
    const [guarded, allowing] = [
      await connectToGuarded(),
      await connectToGuarded({ allowRowSecurity: true }),
    ];
    expect(await guarded.session.versionOf!(await guarded.table("plain"))).toBeDefined();
    expect(await guarded.session.versionOf!(await guarded.table("t"))).toBeUndefined();
    expect(await allowing.session.versionOf!(await allowing.table("plain"))).toBeUndefined();
  });
});
