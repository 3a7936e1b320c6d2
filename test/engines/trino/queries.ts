import { expect, test } from "vitest";
import { tableOf, verifyBody } from "../../support/contract.ts";
import { until } from "../../support/until.ts";
import { expectPaddingIgnored } from "../padded.ts";
import { tableIn, type Trino } from "./fixture.ts";
import { PASSWORD, tokenFor } from "./server.ts";

const ENDLESS =
  "SELECT count(*) FROM TABLE(sequence(1, 999999999)) AS a(n), TABLE(sequence(1, 9999)) AS b(m) WHERE n * m = 7";

export function declareSignInTests(trino: Trino) {
  const whoAmI = async (settings: object) => {
    const { https: url, caFile } = trino.server;
    return (await (await trino.session({ url, caFile, ...settings })).query("SELECT current_user")).rows;
  };

  test("trino: signs in over TLS with a password or a JWT", async () => {
    expect(await whoAmI({ password: PASSWORD })).toEqual([["contractd"]]);
    expect(await whoAmI({ user: undefined, token: tokenFor("contractd") })).toEqual([["contractd"]]);
  });

  test("trino: a wrong password or token is about the credentials", async () => {
    for (const settings of [{ password: "wrong" }, { token: `${tokenFor("contractd")}x` }, {}])
      await expect(whoAmI(settings)).rejects.toMatchObject({ kind: "credentials" });
  });

  test("trino: a certificate that is not trusted is refused", async () => {
    await expect(whoAmI({ password: PASSWORD, caFile: undefined })).rejects.toMatchObject({
      kind: "unreachable",
      message: expect.stringMatching(/self.signed/),
    });
  });
}

export function declareQueryTests(trino: Trino) {
  const query = async (sql: string, settings = {}) => (await trino.session(settings)).query(sql);

  test("trino: big numbers and microseconds arrive exactly", async () => {
    const values = {
      "BIGINT '-9223372036854775807'": "-9223372036854775807",
      "9007199254740993": "9007199254740993",
      "DECIMAL '12345678901234567890123456.123456789012'": "12345678901234567890123456.123456789012",
      "0.1e0 + 0.2e0": "0.30000000000000004",
      "nan()": "NaN",
      "TIMESTAMP '2030-01-10 09:00:00.000001'": "2030-01-10 09:00:00.000001",
      "'\" 12345678901234567890'": '" 12345678901234567890',
      "current_timezone()": "UTC",
      TRUE: "true",
      NULL: null,
    };
    expect((await query(`SELECT ${Object.keys(values).join()}`)).rows).toEqual([Object.values(values)]);
  });

  test("trino: a result of several pages is read whole", async () => {
    const { rows } = await query("SELECT n, lpad('', 1000, 'x') FROM UNNEST(sequence(1, 5000)) AS t(n)");
    expect(new Set(rows.map(([n]) => n)).size).toBe(5000);
  });

  test("trino: a query is tagged with its contract", async () => {
    const warehouse = trino.warehouse({ tags: ["team-a"] });
    const session = await warehouse.open({ contract: "orders, größe", server: trino.serverIn("iceberg") });
    await session.query(`SELECT 'tagged ${trino.schema}'`);
    const [[id]] = await trino.admin(
      `SELECT query_id FROM system.runtime.queries WHERE query = 'SELECT ''tagged ${trino.schema}'''`,
    );
    const reply = await fetch(`${trino.server.http}/v1/query/${id}`, {
      headers: { "x-trino-user": "admin" },
    });
    const { source, clientTags } = (await reply.json()).session;
    expect([source, ...clientTags.toSorted()]).toEqual([
      "contractd",
      "contract:orders%2c%20gr%c3%b6%c3%9fe",
      "contractd",
      "team-a",
    ]);
  });

  test("trino: a query is cancelled on the server at its deadline", async () => {
    const sql = `${ENDLESS} -- ${trino.schema}`;
    await expect(query(sql, { timeout: 10 })).rejects.toMatchObject({ kind: "timeout" });
    const status = `SELECT error_code FROM system.runtime.queries WHERE query = '${sql}'`;
    expect(await until(async () => (await trino.admin(status))[0]?.[0])).toBe("USER_CANCELED");
  });

  test("trino: an error that may quote a row keeps that out of its message", async () => {
    await expect(
      query("SELECT CAST(v AS INTEGER) FROM (VALUES 'secret', '1') AS t(v)"),
    ).rejects.toMatchObject({
      message: "The query failed with Trino's error INVALID_CAST_ARGUMENT.",
      engineText: expect.stringContaining("secret"),
    });
    await expect(query("SELECT nothing")).rejects.toThrow("Column 'nothing' cannot be resolved");
  });

  test("trino: says which of catalog, schema and table is missing", async () => {
    const [session, elsewhere] = [await trino.session(), await trino.session({}, "nowhere")];
    expect([
      await session.describe({ name: "absent" }),
      await session.describe({ name: "t", schema: "absent" }),
      await elsewhere.describe({ name: "t" }),
    ]).toEqual([
      { missing: `Table 'iceberg.${trino.schema}.absent' does not exist.` },
      { missing: "Schema 'absent' does not exist." },
      { missing: expect.stringMatching(/^Catalog 'nowhere' (does not exist|not found)/) },
    ]);
  });

  test("trino: custom SQL can't write, although the user may and a table function would", async () => {
    const insert = (n: number) =>
      `SELECT count(*) FROM TABLE(pg.system.query('WITH w AS (INSERT INTO ${trino.schema}.log VALUES (${n}) RETURNING n) SELECT n FROM w'))`;
    await trino.admin(`CREATE TABLE pg.${trino.schema}.log (n INTEGER)`);
    const rules = [insert(1), "DELETE FROM log"].map((sql) => ({ type: "sql", query: sql, mustBe: 0 }));
    const { results } = await verifyBody(`schema: [{ name: log, quality: ${JSON.stringify(rules)} }]`, {
      warehouse: trino.warehouse({ user: "admin" }),
      server: trino.serverIn("pg"),
    });
    expect(results.filter(({ status }) => status === "error").map(({ message }) => message)).toEqual([
      expect.stringContaining("calls the table function query, which may write"),
      expect.stringContaining("must be a SELECT"),
    ]);
    expect(await trino.admin(`SELECT n FROM pg.${trino.schema}.log`)).toEqual([]);
  });

  test("trino: a CHAR's padding is no part of its value", async () => {
    await trino.admin(
      "CREATE VIEW padded AS SELECT CAST(v AS CHAR(5)) AS v FROM (VALUES 'ab', 'n/a') AS t(v)",
    );
    await expectPaddingIgnored(trino.target("iceberg", "padded"));
  });

  test("trino: rows, arrays and maps are described and checked to any depth", async () => {
    await trino.admin(`CREATE VIEW deep AS SELECT
      CAST(ROW(ARRAY[ROW(n - 2, TIMESTAMP '2030-01-10 09:00:00.000001 UTC')]) AS ROW("a, b" ARRAY(ROW(n BIGINT, at TIMESTAMP(6) WITH TIME ZONE)))) AS r,
      MAP(ARRAY['size'], ARRAY[n]) AS m, MAP(ARRAY[DATE '2030-01-10'], ARRAY[1]) AS by_day
      FROM (VALUES 1, 2) AS t(n)`);
    const items = "{ properties: [{ name: n, logicalType: integer, logicalTypeOptions: { minimum: 0 } }] }";
    const body = tableOf([
      `name: r, unique: true, properties: [{ name: "a, b", logicalType: array, items: ${items} }]`,
      "name: m, unique: true, logicalType: object, properties: [{ name: size, required: true }, { name: color, required: true }]",
      "name: by_day, logicalType: object, required: true",
    ]);
    const { results } = await verifyBody(body, trino.target("iceberg", "deep"));
    expect(
      results.filter(({ status }) => status !== "pass").map(({ metric, value }) => [metric, value]),
    ).toEqual([
      ["range", 1],
      ["nullValues", 2],
    ]);
  });

  test("trino: a row filter or a mask makes a result unusable, also beneath a view", async () => {
    const tables = ["filtered", "masked", "plain"];
    await trino.admin(
      ...tables.map((name) => `CREATE TABLE ${name} AS SELECT * FROM (VALUES (1, 1), (2, NULL)) AS t(id, v)`),
      "CREATE VIEW over_filtered SECURITY INVOKER AS SELECT * FROM filtered",
    );
    const count = (name: string, settings = {}) =>
      query(`SELECT count(*) - count(v) FROM ${name}`, { user: "restricted", ...settings });
    await expect(count("filtered")).rejects.toThrow(
      /A row filter may hide rows of \w+\.filtered.*allowRowSecurity/,
    );
    await expect(count("over_filtered")).rejects.toThrow("A row filter may hide rows");
    await expect(count("masked")).rejects.toThrow(/A mask may hide the values of \w+\.masked\.v/);
    expect((await query("SELECT max(id) FROM masked", { user: "restricted" })).rows).toEqual([["2"]]);
    expect((await count("filtered", { allowRowSecurity: true })).rows).toEqual([["0"]]);

    // This user may read only `id` of the third table.
    const session = await trino.session({ user: "restricted" });
    expect((await tableIn(session, "plain")).columns.map(({ name }) => name)).toEqual(["id"]);
    await expect(count("plain")).rejects.toMatchObject({ kind: "permission" });
  });
}
