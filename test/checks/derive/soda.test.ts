import { expect, test } from "vitest";
import { checksOf } from "../../../src/checks/derive/checks-of.ts";
import { holds, toleratesNone } from "../../../src/checks/evaluate/threshold.ts";
import { createValidator } from "../../../src/tools/gate/validator.ts";
import { jobFor } from "../../../src/tools/export/job.ts";
import { checksIn, load, odcs, own, table } from "../../contract/samples.ts";
import { NOON } from "../../support/contract.ts";
import { changeCounted, warehouseWith } from "../../support/postgres-warehouse.ts";
import { levelsOf } from "../../tools/diff/versions.ts";
import { gate } from "../../tools/gate/support.ts";

const rule = (implementation: unknown, more = "") =>
  `quality: [{ type: custom, engine: soda, implementation: ${JSON.stringify(implementation)}${more} }]`;
const body = (implementation: unknown, more = "") =>
  table(["name: a", "name: b"], { object: rule(implementation, more) });
const idsOf = (checks) => checks.map(({ id }) => id.replace(/\.[\da-f]{8}\b/, ""));
const legacy = (text: string) =>
  checksOf(load(`dataContractSpecification: 0.9.3\nid: shop\ninfo: { version: 1.0.0 }\n${text}`)).filter(
    ({ metric }) => metric !== "exists",
  );

test.each([
  "checks for t:\n  - row_count > 1",
  { "checks for T": ["row_count>1"] },
  { 'checks for "t"': "- row_count > 1" },
  { checks: [{ "row_count > 1": null }] },
  ["row_count > 1"],
  "row_count > 1",
  { "row_count > 1": { name: "Some rows", attributes: { a: 1 } } },
  "type: row_count\nmust_be_greater_than: 1",
])("finds the check in %j", (implementation) => {
  expect(checksIn(body(implementation))).toMatchObject([
    { id: "t.rowCount.row_count", rule: { threshold: { conditions: [{ operator: ">", value: "1" }] } } },
  ]);
});

test("finds those of the older format, each on its line", () => {
  const checks = legacy(`models:
  t: { quality: { type: SodaCL, specification: [row_count > 1] } }
  u: { fields: { a: { quality: [{ type: custom, engine: soda, implementation: { type: no_duplicate_values } }] } } }
quality:
  type: SodaCL
  specification: |
    checks for u:
      - freshness(at) < 1d6h
      - schema: { fail: { when required column missing: [a] } }
      - duplicate_count(b, a) = 0`);
  expect(idsOf(checks)).toEqual([
    "t.rowCount.row_count",
    "u.a.duplicateValues.duplicate_count",
    "u.at.freshness.freshness",
    "u.custom",
    "u.duplicateValues.a+b.duplicate_count",
  ]);
  expect(checks.map(({ line }) => line)).toEqual([5, 6, 11, 12, 13]);
  expect(checks[2]?.rule).toEqual({ kind: "freshness", maxAgeSeconds: 30 * 3600 });
});

test.each([
  ["between 2 and 4", "234"],
  ["between [2 and 4)", "23"],
  ["between (2 and 4", "34"],
  ["not between 2 and 4", "15"],
  ["not between (2 and 4]", "125"],
  ["not between [2 and 4)", "145"],
  ["<> 3", "1245"],
  [">= 4 %", "45"],
])("%s holds for %s, and as a level fails for them", (threshold, passing) => {
  const passingOf = (check: unknown) =>
    [1, 2, 3, 4, 5].filter((value) => holds(checksIn(body([check]))[0].rule.threshold, value)).join("");
  expect(passingOf(`row_count ${threshold}`)).toBe(passing);
  expect(passingOf({ row_count: { fail: `when ${threshold}` } })).toBe(
    "12345".replace(new RegExp(`[${passing}]`, "g"), ""),
  );
});

test.each([
  ["= 0", 1, 30_000, true],
  ["< 5", 4_996, 100_000, false],
  ["= 0.12", 1, 800, true],
  ["= 0.38", 3, 800, true],
])("a percentage is rounded before %s is tested on %i of %i", (threshold, count, total, passes) => {
  const [{ rule }] = checksIn(body([`missing_percent(a) ${threshold}`]));
  expect([holds(rule.threshold, count * 100, total), toleratesNone(rule.threshold)]).toEqual([passes, false]);
});

test("warn and fail are two checks, which take the rule's schedule and the line's identity", () => {
  const checks = checksIn(
    body(
      [{ "freshness(a)": { warn: "when > 1h", fail: "when > 1d", identity: "late" } }],
      ", schedule: 0 6 * * *",
    ),
  );
  expect(checks).toMatchObject([
    { id: "late", severity: "error", schedule: "0 6 * * *", rule: { maxAgeSeconds: 86_400 } },
    { id: "late.warning", severity: "warning", rule: { maxAgeSeconds: 3600 } },
  ]);
  expect(checksIn(body("row_count > 0", ", id: some, severity: warning"))).toMatchObject([
    { id: "some", severity: "warning" },
  ]);
});

test("column configurations and dataset filters apply", () => {
  const checks = checksIn(
    body({
      "configurations for t": { "valid values for a": ["x"], "missing values for a": ["-"] },
      "filter t [new]": { where: "b > 1" },
      "checks for t [new]": [
        { "invalid_count(a) = 0": { "valid values": ["y"] } },
        "missing_count(b) = 0",
        "max(a) < 3",
      ],
    }),
  );
  expect(checks).toMatchObject([
    {
      filter: "b > 1",
      rule: { validValues: [{ text: "y" }, { text: "x" }], missing: { values: [{ text: "-" }] } },
    },
    { filter: "b > 1", rule: { kind: "nullValues" } },
    { rule: { status: "skipped" } },
  ]);
});

test.each([
  ["values in (a) must exist in u (a)", /not supported/],
  ["change for row_count < 5", /not supported/],
  ["row_count same as u", /not supported/],
  ["row_count > ${MIN}", /threshold/],
  ["row_count between 4 and 2", /reversed/],
  ["row_count", /no threshold/],
  ["max(a::int) < 3", /only a column's name/],
  ["freshness(a) > 1d", /greatest age/],
  ["freshness(a, NOW) < 1d", /one column/],
  ["invalid_count(a) = 0", /what is valid/],
  [{ "row_count > 0": { warn: "when < 5" } }, /both/],
  [{ "row_count > 0": { filter: "b > '${NOW}'" } }, /\$\{NOW\}/],
  [{ "row_count > 0": { "row_count expression": "1" } }, /"row_count expression"/],
  [{ "failed rows": { "fail query": "SELECT 1" } }, /"fail query"/],
  [{ "avg(a) > 0": { "missing values": [0] } }, /"missing values"/],
  [{ "invalid_count(a) = 0": { "valid values": [1], "include null": true } }, /"include null"/],
  [{ "invalid_count(a) = 0": { "valid format": "money" } }, /format "money"/],
  [{ "invalid_count(a) = 0": { "valid regex": "[[:digit:]]" } }, /ECMA/],
])("skips %j by itself", (check, reason) => {
  expect(checksIn(body([check, "row_count < 9"])).map(({ rule }) => rule)).toMatchObject([
    { status: "skipped", reason: expect.stringMatching(reason) },
    { kind: "rowCount" },
  ]);
});

test.each([
  [{ "checks for u": ["row_count > 0"] }, /not an object/],
  [{ "checks for t [daily]": ["row_count > 0"] }, /no "filter t \[daily\]"/],
  [{ "for each dataset T": { checks: ["row_count > 0"] } }, /section/],
  [{ $ref: "checks.yaml" }, /\$ref/],
  ["checks for t: [", /not valid YAML/],
  [{ "checks for t": [] }, /no check/],
])("skips %j", (implementation, reason) => {
  expect(checksIn(body(implementation))).toMatchObject([
    { rule: { status: "skipped", reason: expect.stringMatching(reason) } },
  ]);
});

test.each([
  ["negative integer", ["-3", "00"], ["3", "-1.5"]],
  ["positive percentage comma", ["1,5 %", "+,5%"], ["1.5%", "-1%", "1"]],
  ["date eu", ["31/12/2030", "1.2.30"], ["12/31/2030"]],
  ["date iso 8601", ["2030-01-31", "20300131T23:59:59.1+01:00"], ["2030-13-01"]],
  ["time 12h nosec", ["0:5", "12:59"], ["13:00", "1:00:00"]],
  ["phone number", ["+1 (555) 123-4567", "555.1234"], ["5551234"]],
])("the format %s", (format, valid, invalid) => {
  const text = body([{ "invalid_count(a) = 0": { "invalid format": format } }]).replace(
    "name: a ",
    "name: a, logicalType: string ",
  );
  const validator = createValidator(load(odcs(text)));
  expect([...valid, ...invalid].filter((a) => !validator.validate({ a, b: 1 }).accepted)).toEqual(valid);
});

test("an operator beside SodaCL is reported, and the line still runs", () => {
  const checks = checksIn(body("row_count > 1", ", mustBe: 0")).filter(({ metric }) => metric !== "exists");
  expect(checks.map(({ rule }) => rule)).toMatchObject([
    { kind: "rowCount" },
    { status: "skipped", reason: expect.stringContaining('"mustBe" does not apply') },
  ]);
});

test("an undeclared column has the contract's classification", () => {
  const [check] = checksIn(`${body("max(c) < 3")}\n${own("classification: PII")}`);
  expect(check?.property).toMatchObject([{ name: "c", classification: "pii" }]);
});

const VALID = { "valid values": ["x"] };
test.each([
  ["row_count > 10", "row_count > 0", "t breaking"],
  ["row_count > 10", "row_count > 20", "t compatible"],
  ["row_count > 10", "row_count >= 11", ""],
  ["missing_count(a) = 0", "missing_percent(a) = 0", "t.a breaking"],
  ["missing_count(a) = 0", { "missing_count(a) = 0": { filter: "b > 1" } }, "t.a breaking"],
  [
    { "invalid_count(a) = 0": VALID },
    { "invalid_count(a) = 0": { ...VALID, "missing values": ["-"] } },
    "t.a breaking",
  ],
  [
    { "invalid_count(a) = 0": VALID },
    { "invalid_count(a) = 0": { ...VALID, filter: "b > 1" } },
    "t.a breaking",
  ],
  [
    { "invalid_count(a) = 0": { ...VALID, filter: "b > 1" } },
    { "invalid_count(a) = 0": VALID },
    "t.a compatible",
  ],
  [{ "missing_percent(a) < 5": { filter: "b > 1" } }, "missing_percent(a) < 5", "t.a breaking"],
  [{ "row_count > 5": { filter: "b > 1" } }, { "row_count > 5": { filter: "b > 2" } }, "t breaking"],
  [
    { "invalid_count(a) = 0": { "valid regex": "x" } },
    { "invalid_count(a) = 0": { "valid regex": "x", filter: "b > 1" } },
    "t.a breaking",
  ],
  ["duplicate_count(a) = 0", "duplicate_count(a) < 5", "t.a breaking"],
  ["change for row_count < 5", "change for row_count < 6", "t review"],
])("diff from %j to %j", (before, after, levels) => {
  expect([...new Set(levelsOf(body([before]), body([after])).split(", "))].join()).toBe(levels);
});

test("the gate and the validator apply row checks, and the gate and export say what they leave out", async () => {
  const text = body([
    { "invalid_count(a) = 0": { "valid length": 1, "invalid values": ["q"], "missing regex": "^n/a" } },
    "duplicate_count(b) = 0",
    { "missing_count(a) = 0": { filter: "b = '1'" } },
  ]).replaceAll(/name: ([ab]) /g, "name: $1, logicalType: string ");
  const rows = [
    ["x", "1"],
    ["n/a", "2"],
    ["xx", "3"],
    ["q", "4"],
    ["y", "1"],
  ];
  const report = await gate(load(odcs(text)), ["a,b", ...rows].join("\n"));
  expect(report.firstBadRows.map(({ row }) => row)).toEqual([3, 4, 5]);
  expect(report.results.at(-1)).toMatchObject({
    status: "skipped",
    message: expect.stringContaining("filter"),
  });
  const validator = createValidator(load(odcs(text)));
  expect(rows.slice(0, 4).map(([a, b]) => validator.validate({ a, b }).accepted)).toEqual([
    true,
    true,
    false,
    false,
  ]);
  expect(jobFor(load(odcs(text)), undefined).omissions.notes).toEqual([
    expect.stringContaining("filter of its own"),
  ]);
});

test("a percentile is one of the values, and no result is cached that a load or the clock would change", async () => {
  const warehouse = await warehouseWith(
    "CREATE TABLE t (a int, b int); INSERT INTO t VALUES (1, 1), (1, 2), (4, 3), (6, 4)",
  );
  const contract = body([
    "percentile(a, 0.5) = 1",
    "duplicate_count(a) = 0",
    { "row_count > 0": { filter: "b < extract(year FROM now())" } },
  ]);
  const checkStates = new Map();
  const run = async () => {
    const done = await warehouse.check(contract, { now: NOON, checkStates, reuseIfUnchanged: "likely" });
    for (const { check, state } of done.results) if (state) checkStates.set(check, state);
    return done;
  };
  expect((await run()).result("aggregate")).toMatchObject({ status: "pass", value: 1 });
  const again = await run();
  expect([again.result("duplicateValues").method, again.result("rowCount").method]).toEqual([
    "reused",
    "scan",
  ]);
  await changeCounted(warehouse, "INSERT INTO t VALUES (1, 5), (4, 6)");
  expect((await run()).result("duplicateValues").value).toBe(2);
});
