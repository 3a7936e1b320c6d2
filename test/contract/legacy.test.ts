import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { checksOf } from "../../src/checks/derive/checks-of.ts";
import { load, problemsOf } from "./samples.ts";

const ORDERS = readFileSync(new URL("fixtures/orders.datacontract.yaml", import.meta.url), "utf8");
const legacy = (body: string) =>
  `dataContractSpecification: 0.9.3\nid: shop\ninfo: { version: 1.0.0 }\n${body}`;
const rulesOf = (text: string) =>
  Object.fromEntries(checksOf(load(text)).map(({ id, rule }) => [id.replace(/\.[\da-f]{8}$/, ""), rule]));

test("loads into the same model", () => {
  expect(problemsOf(ORDERS)).toEqual([]);
  const contract = load(ORDERS);
  expect(contract).toMatchObject({
    id: "urn:shop:orders",
    name: "Orders",
    major: 2,
    status: "active",
    objectives: { availability: 99.5 },
    servers: [{ name: "production", type: "postgres", database: "shop", schema: "sales" }],
    team: [{ username: "checkout@example.com", name: "Checkout", role: "owner" }],
  });
  expect(contract.objects[0]!.properties.slice(0, 2)).toMatchObject([
    { name: "id", logicalType: "string", line: 23 },
    { name: "email", classification: "pii" },
  ]);
});

test("its clauses become checks", () => {
  const rules = rulesOf(ORDERS);
  expect(rules).toMatchObject({
    "orders.id.nullValues": { kind: "nullValues" },
    "orders.id.duplicateValues": { kind: "duplicateValues" },
    "orders.id.pattern.format": { format: "uuid" },
    "orders.email.length": { max: 80 },
    "orders.total.type": { logicalType: "number", physicalType: "decimal(12,2)" },
    "orders.total.range": { bounds: [{ side: "lower", exclusive: true, value: "0" }] },
    "orders.tags[].invalidValues": { validValues: [{ text: "gift" }, { text: "rush" }] },
    "orders.placed_at.freshness": { maxAgeSeconds: 90_000 },
    "orders.placed_at.retention": { period: { months: 12, seconds: 0 }, promise: "keep" },
    "lines.order_id.pattern.format": { format: "uuid" },
    "lines.order_id.foreignKey.orders.id": { target: { object: "orders" } },
    "lines.position.nullValues": { kind: "nullValues" },
    "lines.duplicateValues.order_id+position": { kind: "duplicateValues" },
    "lines.sql": { threshold: { conditions: [{ operator: ">=", value: "1" }] } },
    processingLatency: { status: "skipped" },
    text: { status: "skipped" },
  });
  expect(rules).not.toHaveProperty(["lines.order_id.duplicateValues"]);
});

test("what is in another file or another tool's language is skipped, and the rest is checked", () => {
  const body =
    "quality: { type: SodaCL, specification: x }\nmodels: { t: { fields: { a: { $ref: 'other.yaml#/a', required: true } } } }";
  expect(rulesOf(legacy(body))).toMatchObject({
    custom: { status: "skipped", reason: expect.stringContaining("SodaCL") },
    "t.a.definition": { status: "skipped" },
    "t.a.nullValues": { kind: "nullValues" },
  });
});

const fanOut = Array.from({ length: 30 }, (_, n) => {
  const next = `{ $ref: '#/definitions/d${n + 1}' }`;
  return `d${n}: { fields: { a: ${next}, b: ${next} } }`;
});
const usesD0 = "models: { t: { fields: { a: { $ref: '#/definitions/d0' } } } }";

test.each([
  [
    "models: { t: { fields: { a: { requird: true, x-steward: x } } } }",
    /^4 warning: .*Did you mean "required"/,
  ],
  ["models: { t: { fields: { a: { steward: x } } } }", /^4 warning: "steward" .*start it with "x-"/],
  ["models: { t: { primaryKey: [idd], fields: { id: {} } } }", /^4 error: .*Did you mean "id"/],
  [`definitions: { d1: {} }\n${usesD0}`, /^5 error: .*points at nothing.*Did you mean "d1"/],
  [
    `definitions: { d0: { fields: { next: { $ref: '#/definitions/d0' } } } }\n${usesD0}`,
    /^4 error: .*refers to itself/,
  ],
  [`definitions: { ${fanOut.join(", ")}, d30: {} }\n${usesD0}`, /^4 error: .*limit of 250,000 values/],
])("a mistake has its line (%#)", (body, problem) => {
  expect(problemsOf(legacy(body))).toEqual([expect.stringMatching(problem)]);
});

test.each([
  "terms: Internal use only",
  "models: { t: { additionalFields: some } }",
  "models: { t: { config: [a] } }",
  "models: { t: { config: { sourceTable: { name: raw } } } }",
  "models: { t: { config: { physicalName: [a] } } }",
  "models: { t: { fields: { a: { config: { partitionType: [day] } } } } }",
])("loads with a warning where an optional part has another form: %s", (body) => {
  expect(problemsOf(legacy(body))).toEqual([expect.stringMatching(/^4 warning: .*is ignored/)]);
  expect(load(legacy(body)).id).toBe("shop");
});

test.each(["fields: { inner: { $ref: '#/definitions/d0' } }", "items: { $ref: '#/definitions/d0' }"])(
  "a field may use a definition and nest it too: %s",
  (nested) => {
    const models = `models: { t: { fields: { outer: { $ref: '#/definitions/d0', ${nested} } } } }`;
    expect(problemsOf(legacy(`definitions: { d0: { type: object } }\n${models}`))).toEqual([]);
  },
);

test.each([
  "customProperties: { costCentre: 7 }\nmodels: { t: { customProperties: { a: b }, fields: { a: { customProperties: x } } } }",
  "customProperties: [gold, { costCentre: 7 }]\nmodels: { t: {} }",
])("takes custom properties of any shape: %s", (body) => {
  expect(problemsOf(legacy(body))).toEqual([]);
});

test.each([
  "{ costCentre: 7, contractd: { alerts: shadow } }",
  "{ property: contractd, value: { alerts: shadow } }",
])("finds the settings in %s", (properties) => {
  expect(load(legacy(`customProperties: ${properties}`)).settings.alerts).toBe("shadow");
});

test("reads numbered parts of a key, and a rule without its list", () => {
  const fields = "fields: { a: { primaryKey: 1 }, b: { primaryKey: 2 } }";
  const text = legacy(`models: { t: { ${fields}, quality: { metric: rowCount, mustBe: 1 } } }`);
  expect(rulesOf(text)).toMatchObject({
    "t.duplicateValues.a+b": { kind: "duplicateValues" },
    "t.rowCount": { kind: "rowCount" },
  });
});
