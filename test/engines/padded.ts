import { expect } from "vitest";
import { options, validValues } from "../conformance/case.ts";
import { tableOf, verifyBody } from "../support/contract.ts";

/** For a table `t` whose column `v` is a CHAR(5) that holds `ab` and `n/a`. */
export async function expectPaddingIgnored(target: Parameters<typeof verifyBody>[1]) {
  const missing = "quality: [{ metric: missingValues, mustBe: 0, arguments: { missingValues: [n/a] } }]";
  const shortest = 'quality: [{ type: custom, engine: soda, implementation: "- min_length(v) >= 3" }]';
  const failures = [];
  for (const rules of [
    `${options("string", 'minLength: 3, pattern: "[ab]$"')}, ${validValues("ab, n/a")}`,
    missing,
    shortest,
  ]) {
    const { results } = await verifyBody(tableOf([`name: v, ${rules}`]), target);
    failures.push(...results.filter(({ status }) => status !== "pass"));
  }
  expect(failures.map(({ metric, status, value }) => `${metric} ${status} ${value}`)).toEqual([
    "length fail 1",
    "missingValues fail 1",
    "aggregate fail 2",
  ]);
}
