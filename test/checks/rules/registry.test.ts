import { describe, expect, it } from "vitest";
import { checksOf } from "../../../src/checks/derive/checks-of.ts";
import { RULE_TYPES } from "../../../src/checks/rules/registry.ts";
import { SLA_NAMES } from "../../../src/contract/odcs/service-levels.ts";
import { createValidator } from "../../../src/index.ts";
import { load, odcs, table } from "../../contract/samples.ts";
import { own, tableOf } from "../../support/contract.ts";
import { changesOf } from "../../tools/diff/versions.ts";

const custom = (implementation) =>
  `quality: [{ type: custom, engine: contractd, implementation: { ${implementation} } }]`;
const onProperty = (clause) => table([`name: a, ${clause}`]);
const sla = (entry) => table(["name: a"], { root: `slaProperties: [{ element: t.a, ${entry} }]` });

/** For each kind, a contract with one such rule, and rows that fail it wherever a batch can. */
const EXAMPLES = {
  type: [onProperty("logicalType: integer"), [{ a: "x" }]],
  additionalColumns: [tableOf(["name: a"], { object: own("additionalColumns: fail") })],
  nullValues: [onProperty("required: true"), [{ a: null }]],
  missingValues: [
    onProperty("quality: [{ metric: missingValues, arguments: { missingValues: [x] } }]"),
    [{ a: "x" }],
  ],
  duplicateValues: [onProperty("unique: true"), [{ a: 1 }, { a: 1 }]],
  invalidValues: [onProperty("enum: [y]"), [{ a: "x" }]],
  range: [onProperty("logicalTypeOptions: { maximum: 0 }"), [{ a: 1 }]],
  length: [onProperty("logicalTypeOptions: { maxLength: 1 }"), [{ a: "xx" }]],
  pattern: [onProperty("logicalTypeOptions: { pattern: y }"), [{ a: "x" }]],
  timeFormat: [onProperty(own("timeFormat: yyyyMMdd")), [{ a: 20300230 }]],
  foreignKey: [onProperty("relationships: [{ to: u.id }]")],
  rowCount: [onProperty("quality: [{ metric: rowCount, mustBe: 1 }]")],
  sql: [onProperty("quality: [{ type: sql, query: SELECT 0, mustBe: 0 }]")],
  freshness: [sla("property: latency, value: 4h")],
  deadline: [sla("property: timeOfAvailability, value: '06:00'")],
  retention: [sla("property: retention, value: 3y")],
  anomaly: [onProperty(custom("anomaly: mean"))],
  drift: [onProperty(custom("drift: distribution"))],
  cardinality: [onProperty(custom("cardinality: { min: 1 }"))],
  reconcile: [onProperty(custom("reconcile: sum, with: { server: other }"))],
  aggregate: [onProperty(custom("aggregate: avg, mustBeLessThan: 1"))],
  expression: [onProperty(custom("expression: a > 1"))],
  unenforced: [onProperty("quality: [{ type: text, description: Looks right }]")],
};

it("has an example of every kind, and no kind twice", () => {
  const kinds = RULE_TYPES.map(({ kind }) => kind);
  expect(kinds.toSorted()).toEqual(["exists", ...Object.keys(EXAMPLES)].toSorted());
});

it("measures only SLAs whose names the contract parser knows", () => {
  const measured = RULE_TYPES.flatMap(({ parsers }) => Object.keys(parsers.slas ?? {}));
  expect(SLA_NAMES).toEqual(expect.arrayContaining(measured));
});

describe.each(Object.entries(EXAMPLES))("%s", (kind, [body, badRows]) => {
  const contract = load(odcs(body));
  const check = checksOf(contract).find(({ rule }) => rule.kind === kind);

  it("fails a bad batch or is skipped, and never passes unchecked", () => {
    const { results } = createValidator(contract).validateAll(badRows ?? [{ a: 1 }]).report;
    expect(results.find((result) => result.check === check.id).status).toBe(badRows ? "fail" : "skipped");
  });

  it("is a change when it is removed", () => {
    expect(changesOf(body, table(["name: a"]))).not.toEqual([]);
  });
});
