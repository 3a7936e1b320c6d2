import { join } from "node:path";
import { expect, test } from "vitest";
import { checksOf } from "../../../src/checks/derive/checks-of.ts";
import { parseContract } from "../../../src/contract/parse.ts";
import { runChecks } from "../../../src/checks/run/run-checks.ts";
import { tempDir } from "../../support/temp-dir.ts";
import { warehouseAt, write } from "./support.ts";

/** What didn't pass, when the object `t` with these properties is checked. */
async function findFailures(path, properties, quality = []) {
  const head = { apiVersion: "v3.1.0", kind: "DataContract", id: "t", version: "1.0.0", status: "active" };
  const text = JSON.stringify({ ...head, schema: [{ name: "t", properties, quality }] });
  const contract = parseContract(text, "t.json").contract!;
  const { results } = await runChecks({
    contract,
    checks: checksOf(contract),
    warehouse: warehouseAt(path),
    server: { name: "test" },
    now: new Date("2030-01-10T09:00Z"),
    samples: "all",
  });
  return results
    .filter(({ status }) => status !== "pass")
    .map(({ property, metric, status, value }) => `${property} ${metric} ${status} ${value}`);
}

const typed = (name, logicalType, logicalTypeOptions = {}, more = {}) => ({
  name,
  logicalType,
  logicalTypeOptions,
  ...more,
});
const oneOf = (...validValues) => ({ quality: [{ metric: "invalidValues", arguments: { validValues } }] });

test("a bad value in a CSV file fails its column's type, and costs no other check its result", async () => {
  const dir = tempDir({ "t.csv": "id,code,extra\n1,007,2\n1.5,7,3\n,007,4\n" });
  const properties = [
    typed("id", "integer", { minimum: 1 }, { required: true }),
    typed("code", "string", {}, oneOf("007")),
  ];
  const quality = [{ type: "sql", query: "SELECT sum(extra) FROM {schema}.{object}", mustBe: 0 }];
  expect((await findFailures(dir, properties, quality)).toSorted()).toEqual([
    "code invalidValues fail 1",
    "id nullValues fail 1",
    "id range skipped null",
    "id type fail null",
    "null sql fail 9",
  ]);
});

test("a JSON file is checked down to its nested properties", async () => {
  const dir = tempDir({ "t.jsonl": '{"s":"a","o":{"0":1},"l":[{"n":1}]}\n{"s":7,"o":{},"l":[{"n":-1}]}\n' });
  const properties = [
    typed("s", "string"),
    typed("o", "object", {}, { properties: [typed("0", "integer", {}, { required: true })] }),
    typed(
      "l",
      "array",
      {},
      { items: { logicalType: "object", properties: [typed("n", "integer", { minimum: 0 })] } },
    ),
  ];
  expect(await findFailures(dir, properties)).toEqual([
    "s type fail null",
    "o.0 nullValues fail 1",
    "l.n range fail 1",
  ]);
});

test("DuckDB's own types are checked by their meaning", async () => {
  const file = join(tempDir(), "t.duckdb");
  await write(
    file,
    `CREATE TABLE t (e ENUM('a', 'bb'), id UUID, h HUGEINT, u UTINYINT, ns TIMESTAMP_NS, m MAP(TEXT, INT), v VARIANT);
     INSERT INTO t VALUES
       ('a', uuid(), 0, 0, '2030-01-01', MAP {'k': 1}, {k: 1}::VARIANT),
       ('bb', uuid(), 170141183460469231731687303715884105727, 255, '2030-01-01 00:00:00.000000001', MAP {'k': 9}, {k: 9}::VARIANT)`,
  );
  const small = { properties: [typed("k", "integer", { maximum: 5 })] };
  const properties = [
    typed("e", "string", { maxLength: 1 }, oneOf("a", "other")),
    typed("id", "string", { format: "uuid" }, { physicalType: "uuid", unique: true }),
    typed("h", "integer", { multipleOf: 2 }),
    typed("u", "integer", { minimum: -1, maximum: 254 }),
    typed("ns", "timestamp", { minimum: "0001-01-01T00:00:00Z", maximum: "2030-01-01T00:00:00Z" }),
    typed("m", "object", {}, small),
    typed("v", "object", {}, small),
  ];
  const failed = ["e invalidValues", "e length", "h range", "m.k range", "ns range", "u range", "v.k range"];
  expect((await findFailures(file, properties)).toSorted()).toEqual(failed.map((check) => `${check} fail 1`));
});

test("a CSV file's times are read by their timeFormat, whatever they look like", async () => {
  const dir = tempDir({ "t.csv": "a,b,c\n01/10/2030,10012030,2030-10-01\n" });
  const fresh = (name, timeFormat, logicalType?) => ({
    name,
    logicalType,
    customProperties: [{ property: "contractd", value: { timeFormat } }],
    quality: [{ type: "custom", engine: "contractd", implementation: { freshness: "1d" } }],
  });
  const properties = [fresh("a", "MM/dd/yyyy", "date"), fresh("b", "ddMMyyyy"), fresh("c", "yyyy-dd-MM")];
  expect(await findFailures(dir, properties)).toEqual([]);
});
