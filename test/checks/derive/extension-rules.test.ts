import { expect, test } from "vitest";
import { checksOf } from "../../../src/checks/derive/checks-of.ts";
import { contractFrom, tableOf } from "../../support/contract.ts";

const quality = (implementation: string, more = "") =>
  `quality: [{ type: custom, engine: contractd, implementation: ${implementation}, ${more} }]`;
const derived = (body: string) => checksOf(contractFrom(body)).find(({ metric }) => metric !== "exists")!;
const onProperty = (...rule: [string, string?]) => derived(tableOf([`name: v, ${quality(...rule)}`]));
const onObject = (implementation: string) =>
  derived(tableOf(["name: v"], { object: quality(implementation) }));

test("learned rules are warnings, and keep their id when they are tuned", () => {
  expect(onObject("{ anomaly: rowCount }")).toMatchObject({
    id: "t.anomaly.rowCount.warning",
    severity: "warning",
    rule: { kind: "anomaly", measure: "rowCount", sensitivity: "medium", direction: "both" },
  });
  expect(onObject("{ anomaly: rowCount, sensitivity: High, direction: down }")).toMatchObject({
    id: "t.anomaly.rowCount.warning",
    rule: { sensitivity: "high", direction: "down" },
  });
});

test("a learned rule takes a severity and a schedule", () => {
  expect(onProperty("{ drift: timeOfDay }", "severity: error, schedule: 0 6 * * *")).toMatchObject({
    id: "t.v.drift.timeOfDay",
    severity: "error",
    schedule: "0 6 * * *",
  });
});

test("cardinality and reconcile are promises like any other", () => {
  expect(onProperty("{ cardinality: { max: 0 } }")).toMatchObject({
    severity: "error",
    rule: { threshold: { conditions: [{ operator: "<=", value: "0" }] } },
  });
  expect(onProperty("{ reconcile: sum, with: { server: app }, tolerancePercent: 0.10 }")).toMatchObject({
    id: "t.v.reconcile.sum.app",
    severity: "error",
    rule: { with: { server: "app" }, tolerancePercent: "0.1" },
  });
});

test.each([
  ["{ anomoly: mean }", /Did you mean "anomaly"/],
  ["{ anomaly: nulRate }", /Did you mean "nullRate"/],
  ["{ anomaly: }", /one of rowCount, nullRate/],
  ["{ anomaly: mean, sensitivty: low }", /Did you mean "sensitivity"/],
  ["{ anomaly: mean, allowCatchUp: true }", /rowCount or sum where allowCatchUp is set/],
  ["{ anomaly: mean, sensitivity: 3 }", /one of low, medium, high/],
  ["{ anomaly: mean, drift: distribution }", /"drift" is not a key/],
  ["{ drift: distribution, direction: up }", /"direction" is not a key/],
  ["'anomaly: mean'", /must be a mapping/],
  ["{ cardinality: 5 }", /min: 2, max: 50/],
  ["{ cardinality: {} }", /no bound/],
  ["{ cardinality: { min: 3, max: 2 } }", /Swap/],
  ["{ cardinality: { max: 2.5 } }", /whole number/],
  ["{ reconcile: sum }", /nothing to compare with/],
  ["{ reconcile: sum, with: { sever: app } }", /Did you mean "server"/],
  ["{ reconcile: sum, with: { server: app }, tolerancePercent: -1 }", /0 or more/],
  ["{ anomaly: mean }, mustBe: 0", /Remove "mustBe"/],
])("%s is an error that says what to do", (implementation, reason) => {
  expect(onProperty(implementation).rule).toMatchObject({
    status: "error",
    reason: expect.stringMatching(reason),
  });
});

test.each(["{ anomaly: mean }", "{ drift: timeOfDay }", "{ cardinality: { max: 1 } }"])(
  "%s needs a property",
  (implementation) => {
    expect(onObject(implementation).rule).toMatchObject({ reason: expect.stringMatching(/Move the rule/) });
  },
);
