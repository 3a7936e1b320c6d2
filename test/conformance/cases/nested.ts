import { tableOf } from "../../support/contract.ts";
import { type Case, options, rowsOf, validValues, valuesOf } from "../case.ts";

const object = (...properties: string[]) =>
  `logicalType: object, properties: [${properties.map((each) => `{ ${each} }`).join(", ")}]`;

const cases: Case[] = [
  {
    name: "JSON null and an absent key are NULL, where the parent is present",
    tables: valuesOf("json", '{"city":"Oslo"}', '{"city":null}', "{}", "null", null),
    contract: tableOf([`name: v, required: true, ${object("name: city, required: true")}`]),
    results: ["t.v nullValues fail 2", "t.v.city nullValues fail 2"],
  },
  {
    name: "JSON objects and arrays are duplicates only where they are equal",
    tables: valuesOf(
      "json",
      '{"a":1,"b":[1]}',
      '{"a":1,"b":[1]}',
      '{"a":2,"b":[1]}',
      '{"a":3,"b":[2]}',
      '{"a":4,"b":{"c":1}}',
      '{"a":5,"b":null}',
      "null",
      "null",
    ),
    contract: tableOf(["name: v, unique: true, properties: [{ name: b, unique: true }]"]),
    results: ["t.v duplicateValues fail 1", "t.v.b duplicateValues fail 2"],
  },
  {
    name: "rules on JSON values, two levels down",
    tables: valuesOf(
      "json",
      `{"a":{"n":5,"s":"ok","it's":1,"day":"2030-01-10"}}`,
      `{"a":{"n":-0.5,"s":"too long","it's":2,"day":"2029-01-10"}}`,
      `{"a":{"n":7,"s":"ok","it's":"x"}}`,
      '{"a":null}',
    ),
    contract: tableOf([
      `name: v, ${object(
        `name: a, ${object(
          `name: n, ${options("number", "minimum: 0")}`,
          `name: s, unique: true, ${options("string", "maxLength: 2, pattern: ^o")}`,
          `name: "it's", ${validValues("1, x")}`,
          `name: day, ${options("date", "minimum: 2030-01-01")}`,
        )}`,
      )}`,
    ]),
    results: [
      "t.v.a.n range fail 1",
      "t.v.a.s length fail 1",
      "t.v.a.s pattern fail 1",
      "t.v.a.s duplicateValues fail 1",
      "t.v.a.it's invalidValues fail 1",
      "t.v.a.day range fail 1",
    ],
  },
  {
    name: "a JSON value of another type fails its type, and breaks no query",
    tables: valuesOf("json", '{"n":1,"m":1}', '{"n":"many","m":"many"}', '{"n":1.5}', '{"n":[1]}'),
    contract: tableOf([
      `name: v, ${object(`name: n, ${options("integer", "minimum: 0")}`, "name: m, logicalTypeOptions: { minimum: 0 }")}`,
    ]),
    results: ["t.v.n type fail", "t.v.n range pass 0", "t.v.m range fail 1"],
    says: /3 rows hold a JSON value of another type/,
  },
  {
    name: "freshness of a time inside JSON",
    tables: valuesOf(
      "json",
      '{"at":"2030-01-10T12:00:00+02:00"}',
      '{"at":"2030-01-10T09:00:00"}',
      '{"at":"soon"}',
    ),
    contract: tableOf([`name: v, ${object("name: at")}`], {
      root: "slaProperties: [{ property: latency, value: 1, unit: h, element: t.v.at }]",
    }),
    results: ["t.v.at freshness fail 7200"],
  },
  {
    name: "an array is no object, nor the reverse",
    tables: rowsOf({ a: { array: "text" }, b: { struct: { c: "text" } } }),
    contract: tableOf(["name: a, logicalType: object", "name: b, logicalType: array"]),
    results: ["t.a type fail", "t.b type fail"],
  },
  {
    name: "a struct of NULLs is present",
    tables: valuesOf(
      { struct: { city: "text", zip: "bigint" } },
      { city: "Oslo", zip: "-1" },
      { city: null, zip: null },
      null,
    ),
    contract: tableOf([
      `name: v, required: true, ${object("name: city, required: true", `name: zip, ${options("integer", "minimum: 0")}`)}`,
    ]),
    results: ["t.v nullValues fail 1", "t.v.city nullValues fail 1", "t.v.zip range fail 1"],
  },
  {
    name: "an array's length, and the rows with a bad item",
    tables: valuesOf({ array: "text" }, ["a"], ["long", "longer", "b"], ["c", "d"]),
    contract: tableOf([
      `name: v, ${options("array", "minItems: 2, maxItems: 2")}, items: { ${options("string", "maxLength: 1")} }`,
    ]),
    results: ["t.v length fail 2", "t.v[] length fail 1"],
  },
  {
    name: "fields of an array's items",
    tables: valuesOf(
      { array: { struct: { sku: "text", qty: "bigint" } } },
      [
        { sku: "a", qty: "1" },
        { sku: null, qty: "0" },
      ],
      [{ sku: "b", qty: "0" }],
      [],
    ),
    contract: tableOf([
      `name: v, logicalType: array, items: { ${object("name: sku, required: true", `name: qty, ${options("integer", "minimum: 1")}`)} }`,
    ]),
    results: ["t.v.sku nullValues fail 1", "t.v.qty range fail 2"],
  },
  {
    name: "an array inside JSON",
    tables: valuesOf("json", '{"tags":["a","b","c"]}', '{"tags":["a",null]}', '{"tags":[]}', "{}"),
    contract: tableOf([
      `name: v, ${object(`name: tags, ${options("array", "maxItems: 2")}, items: { required: true, ${validValues("a, b")} }`)}`,
    ]),
    results: ["t.v.tags length fail 1", "t.v.tags[] nullValues fail 1", "t.v.tags[] invalidValues fail 1"],
  },
];

export const nestedCases = cases.map((each): Case => ({ ...each, needs: "nested" }));
