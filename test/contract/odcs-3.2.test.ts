import { expect, test } from "vitest";
import { checksOf } from "../../src/checks/derive/checks-of.ts";
import { termsOf } from "../../src/server/queries/terms.ts";
import { NOON } from "../support/contract.ts";
import { levelsOf } from "../tools/diff/versions.ts";
import { load, odcs, problemsOf, table } from "./samples.ts";

const contract = (property: string, object = "", root = "") =>
  odcs(table([`name: a, ${property}`], { object, root }), "v3.2.0");
const vector = (options: string) =>
  contract(`logicalType: vector, logicalTypeOptions: { dimensions: 3, ${options} }`);

test.each([
  [contract("deprecated: false"), contract("deprecated: true"), "t.a review"],
  [contract("deprecated: false"), contract("tags: []"), ""],
  [contract("tags: []"), contract("tags: []", "deprecated: true"), "t review"],
  [vector("embeddingModel: m"), vector("embeddingModel: n"), "t.a breaking"],
  [vector("distanceMetric: cosine"), vector("embeddingModel: m"), "t.a review"],
  [
    vector("embeddingModel: m, embeddingModelVersion: 1"),
    vector("embeddingModel: m, embeddingModelVersion: 2"),
    "t.a breaking",
  ],
])("diff knows what is deprecated, and a vector's model: %#", (before, after, levels) => {
  expect(levelsOf(before, after)).toBe(levels);
});

test.each([
  [contract("semanticType: measur"), /warning: .*so this is a column\. Did you mean "measure"/],
  [contract("deprecated: soon"), /warning: .*deprecated/],
  [
    contract("tags: []", "", "customProperties: [{ vendor: contractd, property: slo, value: 99 }]"),
    /warning: The custom property "slo" is ignored/,
  ],
])("what has no effect gets a warning: %#", (text, warning) => {
  expect(problemsOf(text)).toEqual([expect.stringMatching(warning)]);
});

test("what is deprecated is still checked, and the page shows it and the measures", () => {
  const properties = [
    "name: a, deprecated: true, required: true",
    "name: n, semanticType: measure, transformLogic: SUM(a)",
  ];
  const loaded = load(odcs(table(properties, { object: "deprecated: true" }), "v3.2.0"));
  expect(termsOf(loaded, "wh", checksOf(loaded), NOON).objects).toMatchObject([
    {
      deprecated: true,
      fields: [{ name: "a", deprecated: true, required: true }],
      measures: [{ name: "n", transformLogic: "SUM(a)" }],
    },
  ]);
});

test("a server's namespace is its schema", () => {
  const text = odcs("servers: [{ server: s, type: iceberg, catalog: c, namespace: n }]", "v3.2.0");
  expect(load(text).servers).toMatchObject([{ database: "c", schema: "n" }]);
});

test.each([
  ["string", "varchar(15)"],
  ["array", "varchar[15]"],
])("varchar[15] on a property of type %s is %s", (type, expected) => {
  const { objects } = load(contract(`logicalType: ${type}, physicalType: "varchar[15]"`));
  expect(objects[0]?.properties[0]?.physicalType).toBe(expected);
});
