import { describe, expect, it } from "vitest";
import { own, tableOf } from "../../support/contract.ts";
import { changesOf, levelsOf } from "./versions.ts";

const [A, B] = ["name: a, logicalType: integer", "name: b, logicalType: string"];
const holding = (fields: string[], more = "") =>
  `name: o, logicalType: object, properties: [${fields.map((one) => `{ ${one} }`).join(", ")}], ${more}`;
const listing = (fields: string[]) =>
  `name: l, logicalType: array, items: { ${holding(fields).replace("name: o, ", "")} }`;
const KEY = "primaryKey: true";

it.each<[string, string[], string[], string]>([
  ["a property removed", [A, B], [A], "t.b breaking"],
  ["an optional property added", [A], [A, B], "t.b compatible"],
  ["a required property added, with rules", [A], [A, `${B}, required: true, unique: true`], "t.b compatible"],
  ["a rename", [A], ["name: c, logicalType: integer"], "t.a breaking, t.c compatible"],
  ["another name in the warehouse", [A], [`${A}, physicalName: c`], "t.a breaking"],
  ["the name in the warehouse spelt out", [A], [`${A}, physicalName: a`], ""],
  ["another name for the same column", [A], ["name: c, physicalName: a, logicalType: integer"], "t.a review"],
  ["a name in another case", [A], ["name: A, logicalType: integer"], "t.a review"],
  ["a nested field removed", [holding([A, B])], [holding([A])], "t.o.b breaking"],
  ["a nested field added", [holding([A])], [holding([A, B])], "t.o.b compatible"],
  [
    "a nested field no longer required",
    [holding([`${A}, required: true`])],
    [holding([A])],
    "t.o.a breaking",
  ],
  ["a parent removed", [A, holding([A, B])], [A], "t.o breaking"],
  ["a field of items retyped", [listing([A])], [listing(["name: a, logicalType: string"])], "t.l.a breaking"],
  ["items described", ["name: l, logicalType: array"], [listing([A])], "t.l.a compatible, t.l[] compatible"],
  [
    "required, by the parent's list",
    [holding([`${A}, required: true`])],
    [holding([A], "logicalTypeOptions: { required: [a] }")],
    "",
  ],
  [
    "a required field declared",
    [holding([], "logicalTypeOptions: { required: [a] }")],
    [holding([A], "logicalTypeOptions: { required: [a] }")],
    "t.o.a compatible",
  ],
  ["a first key", [A], [`${A}, ${KEY}`], "t.a compatible, t.a compatible"],
  ["a key as required and unique", [`${A}, ${KEY}`], [`${A}, required: true, unique: true`], ""],
  [
    "a key's positions swapped",
    [`${A}, ${KEY}, primaryKeyPosition: 1`, `${B}, ${KEY}, primaryKeyPosition: 2`],
    [`${A}, ${KEY}, primaryKeyPosition: 2`, `${B}, ${KEY}, primaryKeyPosition: 1`],
    "",
  ],
  ["tags and examples", [A], [`${A}, tags: [x], examples: [1], businessName: Aa`], ""],
  ["a column made public", [A], [`${A}, classification: public`], "t.a review"],
])("%s", (_, before, after, levels) => {
  expect(levelsOf(tableOf(before), tableOf(after))).toBe(levels);
});

it.each([
  ["moved", [`${A}, ${KEY}`, B], [`${A}, required: true, unique: true`, `${B}, ${KEY}`]],
  ["longer", [`${A}, ${KEY}`, B], [`${A}, ${KEY}`, `${B}, ${KEY}`]],
  ["shorter", [`${A}, ${KEY}`, `${B}, ${KEY}`], [`${A}, ${KEY}`, `${B}, required: true`]],
  ["gone", [`${A}, ${KEY}`], [A]],
])("a primary key that is %s breaks under any policy", (_, before, after) => {
  const root = own("changePolicy: { compatibility: none }");
  expect(levelsOf(tableOf(before, { root }), tableOf(after, { root }))).toContain("t breaking");
});

it("adds and removes objects", () => {
  const [one, two] = [
    "schema: [{ name: t }]",
    "schema: [{ name: t }, { name: u, properties: [{ name: a, required: true }] }]",
  ];
  expect([levelsOf(one, two), levelsOf(two, one)]).toEqual(["u compatible", "u breaking"]);
});

it("knows a new field for required by its parent's list", () => {
  const root = own("changePolicy: { compatibility: backward }");
  const after = holding([A, B], "logicalTypeOptions: { required: [b] }");
  expect(levelsOf(tableOf([holding([A])], { root }), tableOf([after], { root }))).toBe("t.o.b breaking");
});

describe("a rename is suggested", () => {
  const text = (name: string, more = "") => `name: ${name}, logicalType: string, ${more}`;
  it.each([
    ["for the only pair of one type", [text("note")], [text("remark"), A], "remark"],
    ["by a like name", [text("email")], [text("phone"), text("email_address")], "email_address"],
    ["by the id", [text("x", "id: k")], [text("y"), "name: z, id: k"], "z"],
    ["by the description", [text("x", "description: Why")], [text("y"), text("z", "description: Why")], "z"],
    ["not across types", [text("note")], [A], undefined],
    ["not by guessing", [text("note")], [text("city"), text("phone")], undefined],
  ])("%s", (_, before, after, name) => {
    const removal = changesOf(tableOf(before), tableOf(after)).find(({ level }) => level === "breaking");
    expect(/rename to (\w+)/.exec(removal!.message)?.[1]).toBe(name);
  });
});

const zone = (name: string) => `logicalTypeOptions: { defaultTimezone: ${name} }`;

it.each([
  [own("unit: cents"), own("unit: EUR"), "t.a breaking"],
  [own("unit: cents"), "", "t.a breaking"],
  ["", own("unit: cents"), "t.a review"],
  [own("timeFormat: epochSeconds"), own("timeFormat: epochMillis"), "t.a breaking"],
  [own("timeFormat: yyyyMMdd"), own('timeFormat: "%Y%m%d"'), ""],
  [own("timeFormat: yyyyMMdd"), own("timeFormat: yyyyddMM"), "t.a breaking"],
  ["", own("timeFormat: yyyyMMdd"), "t.a review"],
  [zone("Europe/Berlin"), zone("America/New_York"), "t.a breaking"],
  ["", zone("Europe/Berlin"), "t.a breaking"],
  ["", zone("Etc/UTC"), ""],
  ["description: Net", "description: Gross", "t.a review"],
  ["description: Net of tax", 'description: "Net of\\n  tax\\n"', ""],
  [own("nullMeans: free"), own("nullMeans: unknown"), "t.a review"],
  [own("notMeaning: revenue"), "", "t.a review"],
  ["", own("populatedWhen: paid"), "t.a review"],
])("the meaning { %s } to { %s }", (before, after, levels) => {
  expect(levelsOf(tableOf([`name: a, ${before}`]), tableOf([`name: a, ${after}`]))).toBe(levels);
});

it.each([
  ["dataGranularityDescription: An order", "dataGranularityDescription: An order line", "t breaking"],
  ["dataGranularityDescription: An order", "dataGranularityDescription: an order.", "t review"],
  ["description: Orders", "description: Paid orders", "t review"],
  ["physicalName: orders", "physicalName: orders_v2", "t breaking"],
  ["", own("filter: NOT is_test"), "t breaking"],
  [own("filter: NOT is_test"), own("filter: NOT is_test AND a > 0"), "t breaking"],
  [own("filter: NOT is_test"), own("filter: not  IS_TEST"), ""],
  [own("filter: a > 0"), own("filter: a > 1"), "t review"],
  [own("filter: NOT is_test"), "", "t compatible"],
  ["", own("window: { column: a, last: 1d }"), "t review"],
  [own("window: { column: a, last: 1d }"), own("window: { column: a, last: 7d }"), "t review"],
  [own("window: { column: a, last: 1d }"), own("window: { column: a, last: 24h }"), ""],
])("the object { %s } to { %s }", (before, after, levels) => {
  expect(levelsOf(tableOf([A], { object: before }), tableOf([A], { object: after }))).toBe(levels);
});
