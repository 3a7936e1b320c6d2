import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bigqueryDialect as dialect } from "../../../src/warehouses/bigquery/dialect.ts";
import { nested } from "../../../src/warehouses/bigquery/nested.ts";
import { TEXT } from "../../../src/warehouses/column-type.ts";
import { UnsupportedError } from "../../../src/warehouses/errors.ts";
import { useBigquery } from "./harness.ts";

const session = await (await useBigquery()).open();
const valueOf = async (sql: string) => (await session.query(`SELECT ${sql}`)).rows[0]![0];
const typed = (sql: string, type: string) => ({ sql, type: dialect.parseType(type) });
const json = (text: string) => `JSON ${dialect.literal(text, TEXT)}`;

test("any text survives as a literal and as a name", async () => {
  const awkward = ["it's", "\\d", "a\nb\r\0", "'''", "`", '"', "{{projectId}}", "a; -- # /*", "😀\u0085"];
  const texts = [
    ...awkward,
    ...fc.sample(fc.string({ unit: "binary", minLength: 1 }), { seed: 3, numRuns: 200 }),
  ];
  const cells = texts.map((text) => {
    const name = dialect.identifier(`_${text}`);
    return `STRUCT(${dialect.literal(text, TEXT)} AS ${name}).${name}`;
  });
  expect((await session.query(`SELECT ${cells.join(", ")}`)).rows).toEqual([texts]);
});

test.each([
  ["INT64", "-9223372036854775808"],
  ["NUMERIC", "99999999999999999999999999999.999999999"],
  ["BIGNUMERIC", "123456789012345678901234567890123.00000000000000000001"],
  ["FLOAT64", "0.1"],
  ["FLOAT64", "-Infinity"],
  ["FLOAT64", "NaN"],
  ["BOOL", "true"],
  ["DATE", "0001-01-03"],
  ["TIME", "09:00:00.000001"],
  ["DATETIME", "2030-01-10 09:00:00.000001", "2030-01-10T09:00:00.000001"],
  ["TIMESTAMP", "0999-01-10 09:00:00.000001", "0999-01-10T09:00:00.000001Z"],
])("the %s %s keeps every digit", async (type, value, text = value) => {
  const constant = dialect.literal(value, dialect.parseType(type));
  expect(await valueOf(dialect.asText(typed(constant, type)))).toBe(text);
  expect(await valueOf(constant)).toBe(text);
});

test.each(["FLOAT64", "TIMESTAMP", "BYTES", "JSON", "ARRAY<INT64>", "STRUCT<a INT64>"])(
  "a NULL %s has no text",
  async (type) => {
    expect(await valueOf(dialect.asText(typed(`CAST(NULL AS ${type})`, type)))).toBeNull();
  },
);

test("a type without constants is unsupported", () => {
  expect(() => dialect.literal("POINT(0 0)", dialect.parseType("GEOGRAPHY"))).toThrow(UnsupportedError);
});

test.each([
  ["smallint", { kind: "integer", bits: 64 }],
  ["BYTEINT", { kind: "integer", bits: 64 }],
  ["real", { kind: "float", bits: 64 }],
  ["uuid", { kind: "text" }],
  ["VARCHAR(12)", { kind: "text", length: 12 }],
  ["BIGNUMERIC(40, 2)", { kind: "decimal", precision: 40, scale: 2 }],
  ["TIMESTAMP", { kind: "instant" }],
  ["timestamp(3) with time zone", { kind: "instant" }],
  ["timestamp without time zone", { kind: "timestamp" }],
  ["int4[]", { kind: "array", items: { kind: "integer", bits: 64, name: "int4" } }],
])("%s means what BigQuery would store", (name, meaning) => {
  expect(dialect.parseType(name)).toEqual({ ...meaning, name });
});

describe("JSON", () => {
  test.each([
    ["9007199254740993", "number", "9007199254740993"],
    ["1.5e3", "number", "1500"],
    ['"7"', "number", null],
    ["true", "text", "true"],
    ["[1]", "text", "[1]"],
    ['"2030-01-10T09:00"', "instant", "2030-01-10T09:00:00.000000Z"],
    ['"2030-01-10T09:00+0530"', "instant", "2030-01-10T03:30:00.000000Z"],
    ['"2030-01-10 09:00:00.123456789-08:00"', "instant", "2030-01-10T17:00:00.123456Z"],
    ['"2030-01-10"', "date", "2030-01-10"],
    ['"2030-02-30"', "date", null],
    ['"2030-1-1"', "date", null],
  ] as const)("%s as a %s is %s", async (text, as, value) => {
    expect(await valueOf(nested.fromJson(json(text), as).sql)).toBe(value);
  });

  test("a number too large for BIGNUMERIC is still beyond its bound", async () => {
    const [high, low] = ["1e300", "-1e300"].map((text) => nested.fromJson(json(text), "number").sql);
    expect(await valueOf(`${high} > 100 AND ${low} < -100`)).toBe("true");
  });

  test("a key is taken as it is written, and null or absent is NULL", async () => {
    const isNull = (key: string) =>
      valueOf(
        nested.isNull(typed(nested.member(typed(json(`{"a.'b": 1, "c": null}`), "JSON"), key), "JSON")),
      );
    expect([await isNull("a.'b"), await isNull("c"), await isNull("d")]).toEqual(["false", "true", "true"]);
  });
});
