import { describe, expect, it } from "vitest";
import { TEXT } from "../../../src/warehouses/column-type.ts";
import { snowflakeDialect as dialect } from "../../../src/warehouses/snowflake/dialect.ts";
import { nested } from "../../../src/warehouses/snowflake/nested.ts";
import { quoteText } from "../../../src/warehouses/snowflake/quote.ts";
import { useSnowflake } from "./fixture.ts";

const snowflake = useSnowflake();
const json = (text: string) => ({
  sql: `PARSE_JSON(${quoteText(text)})`,
  type: dialect.parseType("VARIANT"),
});

async function select(expressions: readonly string[]) {
  return (await (await snowflake.session()).query(`SELECT ${expressions.join(", ")}`)).rows[0];
}

describe("Snowflake's dialect", () => {
  it.each([
    ["bigint", { kind: "decimal", precision: 38, scale: 0 }],
    ["BYTEINT", { kind: "decimal", precision: 38, scale: 0 }],
    ["number(10)", { kind: "decimal", precision: 10, scale: 0 }],
    ["DECIMAL", { kind: "decimal" }],
    ["real", { kind: "float", bits: 64 }],
    ["timestamp(3) with local time zone", { kind: "instant", precision: 3 }],
    ["datetime", { kind: "timestamp" }],
    ["text[]", { kind: "json", holds: "array" }],
    ["OBJECT(city VARCHAR(20))", { kind: "json", holds: "object" }],
    ["GEOGRAPHY", { kind: "other" }],
  ])("reads the type %s", (name, meaning) => expect(dialect.parseType(name)).toEqual({ ...meaning, name }));

  it.each([
    ["VARCHAR", 'it\'s \\d "a"\n$$ 😀', 'it\'s \\d "a"\n$$ 😀'],
    ["NUMBER", "-12345678901234567890123", "-12345678901234567890123"],
    ["FLOAT", "-Infinity", "-inf"],
    ["BOOLEAN", "true", "true"],
    ["DATE", "2030-01-10", "2030-01-10"],
    ["TIME", "09:00:00.000001", "09:00:00.000001"],
    ["TIMESTAMP_NTZ", "2030-01-10 09:00:00.000001", "2030-01-10T09:00:00.000001"],
    ["TIMESTAMP_LTZ", "2030-01-10 09:00:00.000001", "2030-01-10T09:00:00.000001Z"],
    ["TIMESTAMP_TZ", "2030-01-10 09:00:00.000001", "2030-01-10T09:00:00.000001Z"],
  ])("writes a %s and reads it back", async (name, value, text) => {
    const type = dialect.parseType(name);
    expect(await select([dialect.asText({ sql: dialect.literal(value, type), type })])).toEqual([text]);
  });

  it("finds a pattern where JavaScript does", async () => {
    const patterns = ["b", "^b", "b$", "^$", "^a|c$", "a.b", "^\\d*$", "\\\\", "^[^b]+?$"];
    const pairs = patterns.flatMap((pattern) =>
      ["", "abc", "a\nb", "12", "b\n", "\\"].map((text) => [pattern, text] as const),
    );
    expect(
      await select(pairs.map(([pattern, text]) => dialect.matches(dialect.literal(text, TEXT), pattern))),
    ).toEqual(pairs.map(([pattern, text]) => String(new RegExp(pattern, "u").test(text))));
  });

  it("takes JSON null, an absent key and a key of no object for NULL", async () => {
    const members = ['{"a.b":null}', '{"A.B":1}', "[1]", '{"a.b":0}'].map((text) =>
      nested.member(json(text), "a.b"),
    );
    expect(await select(members.map((sql) => nested.isNull({ ...json(""), sql })))).toEqual([
      "true",
      "true",
      "true",
      "false",
    ]);
  });

  it.each([
    ["text", ['"a"', "1.5", "true", "null", "[]"], ["a", "1.5", "true", null, "[]"]],
    ["number", ["1.5", '"1.5"', "true"], ["1.5", null, null]],
    ["date", ['"2030-01-10"', '"01/10/2030"', '"2030-13-01"', "17"], ["2030-01-10", null, null, null]],
    [
      "instant",
      ['"2030-01-10T09:00:00"', '"2030-01-10T10:00:00+01:00"', '"1894266000"'],
      ["2030-01-10T09:00:00.000000Z", "2030-01-10T09:00:00.000000Z", null],
    ],
  ] as const)("reads JSON as %s, or as NULL", async (as, texts, values) => {
    expect(await select(texts.map((text) => dialect.asText(nested.fromJson(json(text).sql, as))))).toEqual(
      values,
    );
  });

  it("looks among an array's items, and finds none in what is no array", async () => {
    const hasString = (text: string) =>
      nested.someItem(json(text), "item", (item) => nested.isJsonKind(item, "string"));
    expect(await select(['[1, "a"]', "[1, null]", "[]", '"a"'].map(hasString))).toEqual([
      "true",
      "false",
      "false",
      "false",
    ]);
  });
});
