import { expect, test } from "vitest";
import { checksIn, rulesIn, table } from "../../contract/samples.ts";

const onProperty = (rule: string) => checksIn(table([`name: a, quality: [{ ${rule} }]`, "name: b"]));
const onObject = (rule: string) =>
  checksIn(table(["name: a", "name: b"], { object: `quality: [{ ${rule} }]` }));

test.each([
  ["metric: nullValues", "rows", [{ operator: "=", value: "0" }]],
  ["metric: nullValues, unit: percent, mustBeLessThan: 0.50", "percent", [{ operator: "<", value: "0.5" }]],
  [
    "rule: duplicatePercent, mustBeLessOrEqualTo: 0, mustBe: null",
    "percent",
    [{ operator: "<=", value: "0" }],
  ],
  [
    "rule: nullCheck, mustNotBe: 3, mustBeGreaterThan: '1'",
    "rows",
    [
      { operator: "!=", value: "3" },
      { operator: ">", value: "1" },
    ],
  ],
  [
    "metric: rowCount, mustBeBetween: [50_000, 5e6]",
    "rows",
    [{ operator: "between", low: "50000", high: "5000000" }],
  ],
  [
    "query: SELECT 1, unit: ms, mustNotBeBetween: [-1, 1]",
    "rows",
    [{ operator: "notBetween", low: "-1", high: "1" }],
  ],
  ["type: sql, query: SELECT true, mustBe: true", "rows", [{ operator: "=", value: "1" }]],
])("the threshold of %s", (rule, unit, conditions) => {
  expect(onProperty(rule)).toMatchObject([{ rule: { threshold: { unit, conditions } } }]);
});

test.each([
  ["warning", "warning"],
  ["WARN", "warning"],
  ["info", "warning"],
  ["low", "warning"],
  ["minor", "warning"],
  ["critical", "error"],
  ["medium", "error"],
])("the severity %s gives %s", (written, severity) => {
  expect(onProperty(`metric: nullValues, severity: ${written}`)).toMatchObject([{ severity }]);
});

test.each([
  [
    "metric: missingValues, arguments: { missingValues: [null, ''] }",
    { values: [{ kind: "null" }, { kind: "text", text: "" }] },
  ],
  [
    "metric: invalidValues, arguments: { validValues: [x], pattern: ^x }",
    { validValues: [{ text: "x" }], pattern: "^x" },
  ],
  ["rule: validValues, validValues: [x]", { kind: "invalidValues", validValues: [{ text: "x" }] }],
])("the arguments of %s", (rule, expected) => {
  expect(onProperty(rule)).toMatchObject([{ rule: expected }]);
});

test.each([
  ["[b, a]", "t.duplicateValues.a+b"],
  ["[t.a]", "t.a.duplicateValues"],
])("the key %s is %s", (key, id) => {
  expect(onObject(`metric: duplicateValues, arguments: { properties: ${key} }`)).toMatchObject([{ id }]);
});

test.each([
  ["scheduler: cron, schedule: 0 6 * * *", "0 6 * * *"],
  ["schedule: 0 6 * * *", "0 6 * * *"],
  ["scheduler: airflow, schedule: nightly", undefined],
])("the schedule of %s", (keys, schedule) => {
  expect(onObject(`metric: rowCount, mustBe: 1, ${keys}`)).toMatchObject([
    { schedule, rule: { kind: "rowCount" } },
  ]);
});

test.each([
  ["metric: nullValue", "nullValue", /Did you mean "nullValues"/],
  ["metric: nullValues, mustBeLessThen: 5", "nullValues", /Did you mean "mustBeLessThan"/],
  ["metric: nullValues, mustBeLessThan: 5, units: percent", "nullValues", /Did you mean "unit"/],
  ["metric: nullValues, mustBeLessThan: 5%", "nullValues", /plain number/],
  ["metric: nullValues, mustBeLessThan: ", "nullValues", /is empty/],
  ["metric: nullValues, unit: pct", "nullValues", /rows or percent/],
  ["metric: nullValues, schedule: nightly", "nullValues", /not a cron schedule/],
  ["metric: invalidValues, arguments: { validValue: [x] }", "invalidValues", /Did you mean "validValues"/],
  ["metric: missingValues, argumnts: { missingValues: [x] }", "missingValues", /Did you mean "arguments"/],
  ["metric: invalidValues", "invalidValues", /doesn't say what is valid/],
  ["metric: duplicateValues, arguments: { properties: [a, c] }", "duplicateValues", /"t.c" is not declared/],
  ["metric: rowCount", "rowCount", /no threshold/],
  ["metric: rowCount, mustBe: 5, unit: percent", "rowCount", /not a percentage/],
  ["metric: rowCount, mustBeBetween: [50,000, 90,000]", "rowCount", /two numbers/],
  ["metric: rowCount, mustBeBetween: [9, 1]", "rowCount", /reversed/],
  ["type: sql, mustBe: 0", "sql", /no "query"/],
  ["type: sql, query: SELECT 1", "sql", /no threshold/],
  ["type: sqll", "quality", /Did you mean "sql"/],
  ["description: Few, metrik: nullValues, mustBe: 0", "quality", /measures nothing/],
])("%s is an error", (rule, metric, reason) => {
  expect(onProperty(rule)).toMatchObject([
    { metric, line: 9, rule: { status: "error", reason: expect.stringMatching(reason) } },
  ]);
});

test.each(["nullValues", "duplicateValues"])("%s on an object needs a property", (metric) => {
  expect(onObject(`metric: ${metric}`)).toMatchObject([{ metric, rule: { status: "error" } }]);
});

test.each([
  ["type: text, description: Confirmed by phone.", "text", "error", /words only/],
  ["description: Confirmed by phone.", "text", "error", /words only/],
  ["type: custom, engine: dbt, implementation: x", "custom", "error", /dbt/],
  ["rule: standardDeviation, mustBe: 1", "standardDeviation", "error", /unknown/],
])("%s is skipped with its reason", (rule, metric, severity, reason) => {
  expect(onProperty(rule)).toMatchObject([
    { metric, severity, rule: { status: "skipped", reason: expect.stringMatching(reason) } },
  ]);
});

test.each(["quality: { metric: nullValues }", "quality: [nullValues]", "relationships: c.id"])(
  "%s is not dropped",
  (keys) => {
    expect(checksIn(table([`name: a, ${keys}`]))).toMatchObject([{ rule: { status: "error" } }]);
  },
);

test("invalidValues without arguments goes by the property's enum and pattern", () => {
  const keywords = "name: a, enum: [x], logicalTypeOptions: { pattern: ^x }";
  const rules = rulesIn(table([`${keywords}, quality: [{ metric: invalidValues, mustBeLessThan: 3 }]`]));
  expect(rules["t.a.invalidValues.declared"]).toMatchObject({ validValues: [{ text: "x" }], pattern: "^x" });
  const same = rulesIn(table(["name: a, enum: [x], quality: [{ metric: invalidValues, mustBe: 0 }]"]));
  expect(Object.keys(same)).toEqual(["t.a.invalidValues"]);
});
