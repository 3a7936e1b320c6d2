import { describe, expect, it } from "vitest";
import { own, tableOf } from "../../support/contract.ts";
import { changesOf, diffTexts, levelsOf, versionText } from "./versions.ts";

const options = (fields: string) => `logicalTypeOptions: { ${fields} }`;
const rules = (...each: string[]) => `quality: [${each.map((fields) => `{ ${fields} }`).join(", ")}]`;
const allowing = (values: string) => rules(`metric: invalidValues, arguments: { validValues: [${values}] }`);
const nulls = (fields: string) => rules(`metric: nullValues, ${fields}`);
const column = (fields: string, root = "") =>
  tableOf([`name: a, logicalType: integer, ${fields}`, "name: b"], { root });

/** The levels of a change and of its undoing, each without repeats. */
function thereAndBack(before: string, after: string) {
  const levels = (from: string, to: string) =>
    [...new Set(changesOf(from, to).map(({ level }) => level))].join();
  return [levels(before, after), levels(after, before)];
}

describe.each([
  ["forward", "breaking", "compatible"],
  ["backward", "compatible", "breaking"],
  ["full", "breaking", "breaking"],
  ["none", "compatible", "compatible"],
])("under %s, to loosen a constraint is %s and to tighten it %s", (policy, loosened, tightened) => {
  const root = own(`changePolicy: { compatibility: ${policy} }`);
  it.each([
    ["required: true", "required: false"],
    ["unique: true", ""],
    [options("minimum: 0"), options("minimum: -1")],
    [options("maximum: 9007199254740992"), options("maximum: 9007199254740993")],
    [options("exclusiveMaximum: 10"), options("maximum: 10")],
    [options("multipleOf: 10"), options("multipleOf: 5")],
    [options("maxLength: 8"), options("maxLength: 9")],
    [options("minItems: 1"), ""],
    [options("uniqueItems: true"), ""],
    [options("maxProperties: 2"), options("maxProperties: 3")],
    [options("pattern: '^1'"), ""],
    ["enum: [1, 2]", ""],
    ["relationships: [{ to: t.b }]", ""],
  ])("{ %s } to { %s }", (strict, loose) => {
    expect(thereAndBack(column(strict, root), column(loose, root))).toEqual([loosened, tightened]);
  });

  it.each([(values: string) => `enum: [${values}]`, allowing])(
    "but an allowed value removed breaks (%#)",
    (list) => {
      expect(thereAndBack(column(list("1, 2"), root), column(list("1, 2, 3"), root))).toEqual([
        loosened,
        "breaking",
      ]);
    },
  );

  it("and a required property added counts as tightened", () => {
    expect(levelsOf(tableOf([], { root }), tableOf(["name: a, required: true"], { root }))).toBe(
      `t.a ${tightened}`,
    );
  });
});

const sql = (query: string, more = "mustBe: 0") => `type: sql, query: "${query}", ${more}`;
const learned = (fields: string) => rules(`type: custom, engine: contractd, implementation: { ${fields} }`);
const NEGATIVE = "SELECT count(*) FROM {object} WHERE a < 0";

it.each([
  [nulls("mustBeLessThan: 5"), nulls("mustBeLessThan: 10")],
  [nulls("mustBe: 0"), nulls("mustBeLessThan: 1, unit: percent")],
  [nulls("mustBe: 0"), nulls("mustBe: 0, severity: warning")],
  [nulls("mustBe: 0"), ""],
  [nulls("mustBeLessThan: 5, severity: info"), ""],
  ["required: true", nulls("severity: warning")],
  [
    rules("metric: missingValues, arguments: { missingValues: [0, -1] }"),
    rules("metric: missingValues, arguments: { missingValues: [0] }"),
  ],
  [rules(sql(NEGATIVE)), rules(sql(NEGATIVE, "mustBeBetween: [0, 5]"))],
  [rules(sql(NEGATIVE)), ""],
  [learned("cardinality: { min: 2, max: 50 }"), learned("cardinality: { max: 50 }")],
  [learned("anomaly: mean"), learned("anomaly: mean, sensitivity: low")],
  [learned("anomaly: mean"), learned("anomaly: mean, direction: up")],
  [learned("anomaly: sum"), learned("anomaly: sum, allowCatchUp: true")],
  [
    learned("reconcile: sum, with: { server: app }"),
    learned("reconcile: sum, with: { server: app }, tolerancePercent: 1"),
  ],
])("a rule { %s } loosened to { %s } breaks, and the reverse doesn't", (strict, loose) => {
  const root = own("changePolicy: { compatibility: none }");
  expect(thereAndBack(column(strict, root), column(loose, root))).toEqual(["breaking", "compatible"]);
});

it.each([
  ["required: true", nulls("mustBe: 0")],
  ["required: true", `required: true, ${nulls("mustBeLessThan: 5")}`],
  ["unique: true", rules("metric: duplicateValues")],
  ["enum: [1, 2]", allowing("2.0, 1")],
  [options("pattern: '^1'"), rules("metric: invalidValues, arguments: { pattern: '^1' }")],
  [options("exclusiveMinimum: 0"), options("minimum: 1")],
  [options("maximum: 1e3"), options("maximum: 1000.0")],
  [options("minLength: 0"), ""],
  ["required: false, unique: false", ""],
  [nulls("mustBeLessThan: 5"), nulls("mustBeLessOrEqualTo: 4")],
  [nulls("mustBe: 0"), nulls("mustBe: 0, unit: percent")],
  [nulls("severity: warning"), nulls("severity: info")],
  [nulls("id: x, description: Few"), nulls("id: y, scheduler: cron, schedule: 0 6 * * *")],
  [rules(sql(NEGATIVE)), rules(sql("select COUNT(*)  from ${table} where {column}<0;"))],
])("{ %s } and { %s } are the same constraint", (one, other) => {
  expect(thereAndBack(column(one), column(other))).toEqual(["", ""]);
});

it.each([
  [options("pattern: '^1'"), options("pattern: '^[12]'"), "review"],
  [options("format: email"), options("format: uuid"), "review"],
  [options("format: yyyyMMdd"), options("format: ddMMyyyy"), "review"],
  ["$ref: a.yaml", "$ref: b.yaml", "review"],
  ["map: { value: { logicalType: string } }", "map: { value: { logicalType: integer } }", "review"],
  [rules(sql(NEGATIVE)), rules(sql(`${NEGATIVE}.5`)), "review"],
  [rules(sql(NEGATIVE, "id: x, mustBe: 0")), rules(sql("SELECT 0", "id: x, mustBe: 0")), "review"],
  [
    rules(sql(NEGATIVE, "id: x, mustBe: 0")),
    rules(sql("SELECT 0", "id: y, mustBe: 0")),
    "breaking,compatible",
  ],
  [rules("type: text, description: Positive"), rules("type: text, description: Mostly positive"), "review"],
  [rules("type: custom, engine: soda, implementation: x"), "", "review"],
  [nulls("mustBeLessThan: 5"), nulls("mustBeLessThan: 5, unit: percent"), "breaking"],
])("{ %s } to { %s } is %s either way", (one, other, level) => {
  expect(thereAndBack(column(one), column(other))).toEqual([level, level]);
});

it("sees a threshold loosened along with its query", () => {
  const after = rules(sql("SELECT 1", "mustBeLessThan: 5"));
  expect(levelsOf(column(rules(sql(NEGATIVE))), column(after))).toBe("t.a breaking, t.a review");
});

it.each([
  [rules(sql(NEGATIVE)), rules(sql(NEGATIVE))],
  ["unique: true", rules("metric: duplicateValues, arguments: { properties: [a] }")],
  ["relationships: [{ to: t.b }]", "relationships: [{ from: t.a, to: t.b }]"],
])("{ %s } may move from the property to the object", (fields, object) => {
  const moved = tableOf(["name: a, logicalType: integer", "name: b"], { object });
  expect(thereAndBack(column(fields), moved)).toEqual(["", ""]);
});

it.each([
  [["mustBeBetween: [10, 20]"], ["mustBeGreaterThan: 9", "mustBeLessOrEqualTo: 20"], ["", ""]],
  [["mustBeGreaterThan: 100"], ["mustBeGreaterThan: 10"], ["breaking", "compatible"]],
  [["mustBeBetween: [10, 20]"], ["mustBeBetween: [15, 25]"], ["breaking", "breaking"]],
  [["mustBeGreaterThan: 0"], ["mustNotBe: 0"], ["", ""]],
])("a row count of %j and one of %j", (one, other, levels) => {
  const counted = (each: string[]) =>
    tableOf([], { object: rules(...each.map((limit) => `metric: rowCount, ${limit}`)) });
  expect(thereAndBack(counted(one), counted(other))).toEqual(levels);
});

const sla = (property: string, fields: string) => `slaProperties: [{ property: ${property}, ${fields} }]\n`;
const FRESH = sla("latency", "value: 4, unit: h, element: t.a");
const due = (time: string) => sla("timeOfAvailability", `value: "${time}", element: t.a`);
const KEPT = sla("retention", "value: 1y");

it.each([
  [FRESH, sla("latency", "value: 1, unit: d, element: t.a")],
  [FRESH, sla("latency", "value: 4h, element: t.a, severity: warning")],
  [FRESH, ""],
  [FRESH, FRESH + own("calendar: { days: [mon, tue, wed, thu, fri] }")],
  [due("06:00Z"), due("07:00Z")],
  [due("06:00"), due("06:00") + own("timezone: America/New_York")],
  [due("06:00Z"), sla("timeOfAvailability", "value: 06:00Z, valueExt: 1, element: t.a")],
  [KEPT, sla("retention", "value: 90d")],
  [KEPT + own("retentionIs: maximum"), sla("retention", "value: 2y") + own("retentionIs: maximum")],
  [sla("availability", "value: 99.9"), sla("availability", "value: 99")],
  [sla("timeToRepair", "value: 4h"), ""],
  [sla("throughput", "value: 1000"), ""],
  [sla("endOfLife", "value: 2031-01-01"), sla("endOfLife", "value: 2030-07-01")],
  [own("slo: 99.5"), own("slo: 99")],
  ["", own("changePolicy: { notice: 7d }")],
])("the terms %j loosened to %j break, and the reverse doesn't", (strict, loose) => {
  expect(thereAndBack(column("", strict), column("", loose))).toEqual(["breaking", "compatible"]);
});

it.each([
  [FRESH, sla("freshness", "value: PT240M, element: a")],
  [FRESH, `slaDefaultElement: t.a\n${sla("ly", "value: 4h")}`],
  [due("06:00Z"), due("07:00+01:00")],
  [
    sla("timeToRepair", "value: 1h"),
    "slaProperties: [{ property: tr, value: 1h }, { property: tr, value: 4h }]",
  ],
  [KEPT, sla("retention", "value: 12 months")],
  ["", own("changePolicy: { compatibility: forward, notice: 30d }")],
  [own("onChange: true"), own("onChange: { settle: 2m }")],
  ["", own("onChange: true")],
  ["", own("schedule: 0 6 * * *, escalation: [{ after: 1h, to: ['#x'] }], consumers: [{ name: new }]")],
  ["", "team: { members: [{ username: a@example.com }] }\nsupport: [{ channel: '#x' }]\nname: Shop"],
])("the terms %j and %j are the same", (one, other) => {
  expect(levelsOf(column("", one), column("", other))).toBe("");
});

it.each([
  [sla("throughput", "value: 1000"), sla("throughput", "value: 10"), "review"],
  [FRESH, sla("latency", "value: 4h, element: t.b"), "t.a breaking, t.b compatible"],
  [sla("latency", "value: 4h"), FRESH, "t review"],
  ["", own("changePolicy: { compatibility: none }"), "review"],
  ["description: { purpose: Sales }", "description: { purpose: Refunds }", "review"],
  ["description: { limitations: EU only }", "description: { limitations: US only }", "review"],
  ["servers: [{ server: wh, schema: a }]", "servers: [{ server: wh, schema: b }]", "review"],
  ["servers: [{ server: wh, schema: a }]", "servers: [{ server: dw, schema: b }]", "review"],
  ["servers: [{ server: wh, schema: a }]", "servers: [{ server: new }, { server: dw, schema: a }]", ""],
  ["servers: [{ server: wh }, { server: dw }]", "servers: [{ server: wh }]", "review"],
  ["", own("alerts: shadow"), "review"],
  [own("alerts: shadow"), "", ""],
  ["", own("maintenance: [{ schedule: '0 2 * * *', duration: 2h }]"), "review"],
  [
    own("maintenance: [{ schedule: '0 2 * * *', duration: 2h }]"),
    own("maintenance: [{ schedule: '0 2 * * *', duration: 3h }]"),
    "review",
  ],
  [
    own("maintenance: [{ schedule: '0 2 * * *', duration: 2h }]"),
    own("maintenance: [{ schedule: '0 2 * * *', duration: 2h, timezone: Asia/Tokyo }]"),
    "review",
  ],
  [
    own("maintenance: [{ schedule: '0 2 * * *', duration: 2h }]"),
    own("maintenance: [{ schedule: '0 2 * * *', duration: 1h, reason: rebuild }]"),
    "",
  ],
  [own("maintenance: [{ schedule: '0 2 * * *', duration: 2h }]"), "", ""],
])("the terms %j to %j", (before, after, levels) => {
  expect(levelsOf(column("", before), column("", after))).toBe(levels);
});

it("finds only the new object where SLAs name none", () => {
  const terms = "slaProperties: [{ property: throughput, value: 1000 }, { property: latency, value: 4h }]";
  expect(levelsOf(`schema: [{ name: t }]\n${terms}`, `schema: [{ name: t }, { name: u }]\n${terms}`)).toBe(
    "u compatible",
  );
});

it("takes a float format for a type", () => {
  const [wide, narrow] = ["f64", "f32"].map((format) =>
    tableOf([`name: a, ${options(`format: ${format}`)}`]),
  );
  expect(thereAndBack(wide!, narrow!)).toEqual(["breaking,review", "compatible,review"]);
});

it("doesn't advise a major version that is taken", () => {
  const second = versionText("2.0.0", column(""));
  const [before, after] = ["required: true", ""].map((fields) => [
    versionText("1.0.0", column(fields)),
    second,
  ]);
  expect(diffTexts(before!, after!).contracts.flatMap(({ blockers }) => blockers)).toEqual([
    expect.stringContaining("2.0.0 is there already. Undo them in version 1"),
  ]);
});
