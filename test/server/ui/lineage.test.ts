import fc from "fast-check";
import { expect, it } from "vitest";
import { toLayers } from "../../../src/server/ui/lineage/layers.ts";
import { layOut } from "../../../src/server/ui/lineage/layout.ts";

const graphOf = (size: number, pairs: number[][]) => ({
  nodes: Array.from({ length: size }, (_, index) => `${index}`),
  edges: pairs.filter(([from, to]) => from !== to).map(([from, to]) => ({ from: `${from}`, to: `${to}` })),
});
const namesOf = ({ layers }) => layers.map((boxes) => boxes.map(({ nodes }) => nodes.join("+")).join(" "));

it("groups what doesn't fit side by side, and the far end of a long chain", () => {
  const fan = graphOf(
    6,
    [1, 2, 3, 4, 5].map((to) => [0, to]),
  );
  expect(namesOf(toLayers(fan, 3))).toEqual(["0", "1 2 3+4+5"]);
  const chain = graphOf(
    8,
    [0, 1, 2, 3, 4, 5, 6].map((from) => [from, from + 1]),
  );
  expect(namesOf(toLayers(chain, 3))).toEqual(["0", "1", "2", "3", "4", "5+6+7"]);
});

it("draws each node of any graph once, cycles too, in boxes that are apart and inside the picture", () => {
  const graphs = fc.integer({ min: 2, max: 25 }).chain((size) => {
    const node = fc.nat(size - 1);
    return fc
      .array(fc.tuple(node, node), { maxLength: 50, size: "max" })
      .map((pairs) => graphOf(size, pairs));
  });
  const property = fc.property(graphs, fc.constantFrom("down", "right"), (graph, direction) => {
    const { boxes, edges, width, height } = layOut(toLayers(graph, 3), { direction, width: 324 });
    expect(boxes.flatMap(({ nodes }) => nodes).toSorted()).toEqual(graph.nodes.toSorted());
    expect(boxes.map(({ nodes }) => nodes)).toContainEqual(["0"]);
    expect(JSON.stringify(edges)).not.toMatch(/NaN|Infinity/);
    const outside = boxes.filter(
      (a) => a.x < 0 || a.y < 0 || a.x + a.width > width || a.y + a.height > height,
    );
    const overlapping = boxes.filter((a) =>
      boxes.some((b) => a !== b && Math.abs(a.y - b.y) < a.height && a.x <= b.x && b.x < a.x + a.width),
    );
    expect([outside, overlapping]).toEqual([[], []]);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
