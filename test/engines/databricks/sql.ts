import { describe, expect, it } from "vitest";
import { javaRegex, rlike } from "../../../src/warehouses/databricks/dialect.ts";
import { quoteText } from "../../../src/warehouses/databricks/quote.ts";
import { MissingTableError } from "../../../src/warehouses/errors.ts";
import { options, validValues } from "../../conformance/case.ts";
import { tableOf, verifyBody } from "../../support/contract.ts";
import { exported, physicalTypes, SHOP, statementsOf, TYPES } from "../../tools/export/support.ts";
import { columnsOf } from "../../warehouses/databricks/fixture.ts";
import { QUERIES, WRITES } from "../../warehouses/databricks/sql-examples.ts";
import { testAgreement } from "../../warehouses/pattern/agreement.ts";
import { expectPaddingIgnored } from "../padded.ts";
import { type Databricks, REAL_SETTINGS } from "./engine.ts";

/** What the conformance suite can't express, or has no reason to try on other engines. */
export function testSql(running: () => Databricks) {
  const rowOf = async (sql: string) => (await running().session.query(sql)).rows[0]!;
  const parse = (sql: string) => running().standIn!.spark.send({ sql, parseOnly: true });

  /** Each check that does not pass on the query's rows, with its value. */
  async function failuresOn(select: string, ...properties: string[]) {
    await running().createTable("t", select);
    const { results } = await verifyBody(tableOf(properties), running());
    return results
      .filter(({ status }) => status !== "pass")
      .map(
        ({ metric, status, value, message }) =>
          `${metric} ${status === "fail" && value !== null ? value : message}`,
      );
  }

  it("databricks: a text stays that text", async () => {
    const texts = ["it's \\ \\u0041 \\% \\_", "${env:HOME} $${a}", "\0\r\n\t😀", "'; --"];
    expect(await rowOf(`SELECT ${texts.map(quoteText).join()}`)).toEqual(texts);
  });

  it("databricks: a collation makes no two texts the same", async () => {
    const select = "SELECT v COLLATE UTF8_LCASE AS v FROM VALUES ('paid'), ('PAID') AS x(v)";
    const rules = `unique: true, ${validValues("paid")}, ${options("string", "pattern: ^paid")}`;
    expect(await failuresOn(select, `name: v, ${rules}`)).toEqual(["pattern 1", "invalidValues 1"]);
  });

  // This Spark keeps no CHAR, so the catalog's record is given that type.
  it.skipIf(REAL_SETTINGS)("databricks: a CHAR's padding is no part of its value", async () => {
    await running().createTable("t", "SELECT RPAD(v, 5) AS v FROM VALUES ('ab'), ('n/a') AS x(v)");
    const columns = columnsOf("v char(5)");
    running().standIn!.workspace.addTable(`main.${running().server.schema}.t`, { columns });
    await expectPaddingIgnored(running());
  });

  it("databricks: a double past 64 bits is a whole number and a multiple", async () => {
    const select = `SELECT v, PARSE_JSON('{"n":' || v || '}') AS j FROM VALUES (1e30), (-1e30), (2.5e0) AS x(v)`;
    const json = "name: j, logicalType: object, properties: [{ name: n, logicalType: integer }]";
    expect(await failuresOn(select, `name: v, ${options("number", "multipleOf: 2")}`, json)).toEqual([
      "range 1",
      expect.stringMatching(/^type 1 row holds/),
    ]);
  });

  it("databricks: a map is read as an object, by any key", async () => {
    const maps = "(MAP('a.b', 1, 'c', 1)), (MAP('c', 1, 'a.b', 1)), (MAP('a.b', -1)), (MAP('c', 1))";
    const object = `logicalType: object, properties: [{ name: a.b, required: true, ${options("integer", "minimum: 0")} }]`;
    const properties = [
      `name: v, unique: true, ${object}`,
      `name: list, logicalType: array, items: { ${object} }`,
    ];
    expect(
      (await failuresOn(`SELECT v, ARRAY(v) AS list FROM VALUES ${maps} AS x(v)`, ...properties)).toSorted(),
    ).toEqual(["duplicateValues 1", "nullValues 1", "nullValues 1", "range 1", "range 1"]);
  });

  it("databricks: an error's message says what is wrong with the SQL, and shows no value", async () => {
    await running().createTable("t", "SELECT 'private' AS v");
    await expect(rowOf("SELECT nope FROM t")).rejects.toThrow(/refused the query.*`nope`/);
    await expect(rowOf("SELECT (1 2) FROM t")).rejects.toThrow(/refused the query.*PARSE_SYNTAX_ERROR/);
    await expect(rowOf("SELECT 1 FROM gone")).rejects.toBeInstanceOf(MissingTableError);
    await expect(rowOf("SELECT RAISE_ERROR(v) FROM t")).rejects.toMatchObject({
      message: "The query failed on Databricks (USER_RAISED_EXCEPTION).",
      engineText: expect.stringContaining("private"),
    });
  });

  it.skipIf(REAL_SETTINGS)("databricks: Spark's parser agrees on what is a query", async () => {
    for (const sql of QUERIES) expect(await parse(sql), sql).toEqual({ isQuery: true });
    for (const sql of WRITES) expect(await parse(sql), sql).toEqual({ isQuery: false });
  });

  it.skipIf(REAL_SETTINGS)("databricks: Spark's parser accepts the tables of export", async () => {
    for (const contract of [SHOP, TYPES, physicalTypes("t", "postgres"), physicalTypes("t", "bigquery")]) {
      const { text } = await exported("sql", contract, { dialect: "databricks" });
      for (const sql of statementsOf(text)) expect(await parse(sql), sql).toEqual({ isQuery: false });
    }
  });

  describe("databricks: patterns", () => {
    async function search(regex: string, values: string[]) {
      const hex = (text: string) => `CAST(X'${Buffer.from(text).toString("hex")}' AS STRING)`;
      const list = `TRANSFORM(ARRAY(${values.map(hex).join()}), v -> ${rlike("v", regex)})`;
      return JSON.parse((await rowOf(`SELECT TO_JSON(${list}) FROM VALUES (1)`))[0]!);
    }
    testAgreement({ flavor: javaRegex, search, backtracks: true, numRuns: 100 });
  });
}
