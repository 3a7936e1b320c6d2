import { expect, it } from "vitest";
import { lineageOf } from "../../src/contract/lineage.ts";

const contracts = (graph: Record<string, string[]>) =>
  Object.entries(graph).map(([id, dependsOn]) => ({ id, settings: { dependsOn } }));

it("walks a diamond in both directions, the nearest first and each contract once", () => {
  const lineage = lineageOf(contracts({ a: [], b: ["a"], c: ["a"], d: ["b", "c"], other: [] }));
  expect(lineage.upstreamOf("d")).toEqual(["b", "c", "a"]);
  expect(lineage.upstreamOf("d", "b")).toEqual(["c", "a"]);
  expect(lineage.downstreamOf("a")).toEqual(["b", "c", "d"]);
  expect(lineage.downstreamOf("other")).toEqual([]);
});

it("ends in a cycle, and leaves out the contract itself", () => {
  const lineage = lineageOf(contracts({ a: ["c", "a"], b: ["a"], c: ["b"] }));
  expect(lineage.upstreamOf("a")).toEqual(["c", "b"]);
  expect(lineage.downstreamOf("a")).toEqual(["b", "c"]);
});

it("leaves out a view that is known not to read a column, but no declared dependency", () => {
  const view = { upstreamObject: "t", columns: ["Amount"] };
  const lineage = lineageOf(contracts({ a: [], declared: ["a"], beyond: ["viewer"] }), [
    { upstream: "a", downstream: "viewer", view },
  ]);
  const all = ["declared", "viewer", "beyond"];
  expect(lineage.downstreamOf("a", { object: "t", column: "amount" })).toEqual(all);
  expect(lineage.downstreamOf("a", { object: "t" })).toEqual(all);
  expect(lineage.downstreamOf("a", { object: "t", column: "note" })).toEqual(["declared"]);
  expect(lineage.downstreamOf("a", { object: "u" })).toEqual(["declared"]);
});
