import { groupBy } from "../../../lib/collections.ts";

export interface GraphEdge<Node> {
  readonly from: Node;
  readonly to: Node;
}

export interface Graph {
  /** The most important first. The first is what the drawing is about. */
  readonly nodes: readonly string[];
  readonly edges: readonly GraphEdge<string>[];
}

/** What is drawn as one: a node, or several for which there is no room. */
export interface Box {
  readonly nodes: readonly string[];
  readonly layer: number;
}

export interface LayeredGraph {
  readonly layers: readonly (readonly Box[])[];
  readonly edges: readonly GraphEdge<Box>[];
}

/** How many layers on each side of the first node are drawn in full. */
const LAYERS_BEFORE = 2;
const LAYERS_AFTER = 4;

/** Puts each node after those that lead to it, with at most `perLayer` boxes side by side. */
export function toLayers(graph: Graph, perLayer: number): LayeredGraph {
  const depths = depthsOf(graph);
  const byDepth = groupBy(graph.nodes, (node) => depths.get(node) ?? 0);
  const focus = depths.get(graph.nodes[0] ?? "") ?? 0;
  // The sources stay in sight however long a chain is. Each stretch that is far from the first node becomes one box.
  const bands = groupBy(
    [...byDepth].toSorted(([a], [b]) => a - b),
    ([depth]) => depth && Math.min(Math.max(depth, focus - LAYERS_BEFORE - 1), focus + LAYERS_AFTER + 1),
  );
  const layers = [...bands.values()].map((band, layer) => {
    const nodes = band.flatMap(([, own]) => own);
    const single = band.length > 1 ? 0 : nodes.length > perLayer ? perLayer - 1 : perLayer;
    return [...nodes.slice(0, single).map((node) => [node]), nodes.slice(single)]
      .filter(({ length }) => length > 0)
      .map((own): Box => ({ nodes: own, layer }));
  });
  return { layers, edges: edgesBetween(layers.flat(), graph.edges) };
}

/** The longest path to each node. The edge that closes a cycle doesn't count. */
function depthsOf({ nodes, edges }: Graph): Map<string, number> {
  const outgoing = groupBy(edges, ({ from }) => from);
  const targets = new Set(edges.map(({ to }) => to));
  const [seen, finished] = [new Set<string>(), [] as string[]];
  const visit = (node: string): void => {
    if (seen.has(node)) return;
    seen.add(node);
    for (const { to } of outgoing.get(node) ?? []) visit(to);
    finished.push(node);
  };
  for (const node of [...nodes.filter((each) => !targets.has(each)), ...nodes]) visit(node);

  const depths = new Map<string, number>();
  const done = new Set<string>();
  for (const node of finished.toReversed()) {
    done.add(node);
    const next = (depths.get(node) ?? 0) + 1;
    for (const { to } of outgoing.get(node) ?? [])
      if (!done.has(to)) depths.set(to, Math.max(next, depths.get(to) ?? 0));
  }
  return depths;
}

function edgesBetween(boxes: readonly Box[], edges: Graph["edges"]): GraphEdge<Box>[] {
  const boxOf = new Map(boxes.flatMap((box) => box.nodes.map((node) => [node, box] as const)));
  return [...groupBy(edges, ({ from }) => boxOf.get(from))].flatMap(([from, own]) =>
    [...new Set(own.map(({ to }) => boxOf.get(to)))].flatMap((to) =>
      from && to && from !== to ? { from, to } : [],
    ),
  );
}
