import { expect, test } from "vitest";
import { checksOf } from "../../src/checks/derive/checks-of.ts";
import { levelsOf } from "../tools/diff/versions.ts";
import { load, odcs, own, problemsOf, table } from "./samples.ts";

const MEASURE = "name: total, semanticType: measure, logicalType: number, transformLogic: SUM(a)";
const contract = (properties: string[], root = "") => odcs(table(properties, { root }), "v3.2.0");
const idsOf = (text: string) => checksOf(load(text)).map(({ id }) => id);

test("a measure is no column, but before ODCS 3.2", () => {
  expect(idsOf(contract([MEASURE, "name: a"]))).toEqual(["t.exists", "t.a.exists"]);
  expect(problemsOf(contract([`${MEASURE}, required: false`]))).toEqual([]);
  expect(idsOf(odcs(table([MEASURE])))).toContain("t.total.exists");
});

test("what is required of a measure is reported as not checked", () => {
  const text = contract([`${MEASURE}, required: true, quality: [{ metric: nullValues }]`]);
  expect(problemsOf(text)).toEqual(['9 warning: "required" is not checked, because a measure is no column.']);
  expect(checksOf(load(text)).at(-1)).toMatchObject({ id: "t.measure.total", rule: { status: "skipped" } });
});

test("a consumer of a measure uses its object", () => {
  const text = contract([MEASURE], own("consumers: [{ name: bi, uses: [t.total] }]"));
  expect([problemsOf(text), load(text).settings.consumers[0]?.uses]).toEqual([[], ["t"]]);
});

test.each([
  [[MEASURE], [], "t.total review"],
  [[], [MEASURE], "t.total compatible"],
  [[MEASURE], [MEASURE.replace("SUM", "AVG")], "t.total review"],
  [["name: total"], [MEASURE], "t.total breaking, t.total compatible"],
])("diff from %j to %j", (before, after, levels) => {
  expect(levelsOf(contract(["name: a", ...before]), contract(["name: a", ...after]))).toBe(levels);
});
