import type { Box, GraphEdge, LayeredGraph } from "./layers.ts";

/** The edges run `along` one axis, and the boxes of a layer stand side by side `across` the other. */
export interface Frame {
  readonly direction: "down" | "right";
  readonly width: number;
}

export interface PlacedBox extends Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export interface LineageLayout {
  readonly width: number;
  readonly height: number;
  readonly boxes: readonly PlacedBox[];
  /** SVG paths. */
  readonly edges: readonly { readonly line: string; readonly arrow: string }[];
}

const BOX_HEIGHT = 50;
const BOX_WIDTH = { least: 84, most: 220 };
const LAYER_GAP = { down: 40, right: 56 };
const GAP = 10;
const LANE = 10;
const ARROW = 6;

/** A box's place in its layer, or a lane that takes edges past the layer, so that none runs behind a box. */
interface Slot {
  readonly box?: Box;
  readonly sources: Slot[];
  middle: number;
  size: number;
}

interface Route {
  /** From the earlier layer to the later one. */
  readonly slots: readonly Slot[];
  readonly firstLayer: number;
  /** It closes a cycle, and so points to the earlier layer. */
  readonly isBackward: boolean;
}

export function layOut(graph: LayeredGraph, { direction, width }: Frame): LineageLayout {
  const isDown = direction === "down";
  const { layers, routes } = slotsOf(graph);
  const gap = LAYER_GAP[direction];
  const depth = isDown ? BOX_HEIGHT : boxWidth((width + gap) / layers.length - gap);
  for (const slots of layers) {
    const boxes = slots.filter(({ box }) => box).length;
    const room = width - (slots.length - boxes) * LANE - (slots.length - 1) * GAP;
    place(slots, isDown ? boxWidth(room / boxes) : BOX_HEIGHT);
  }
  const breadth = 2 * Math.max(...layers.flat().map(({ middle, size }) => middle + size / 2));
  const length = layers.length * (depth + gap) - gap;
  const pointOf = (along: number, across: number): [number, number] =>
    isDown ? [across + breadth / 2, along] : [along, across + breadth / 2];
  const boxes = layers.flat().flatMap(({ box, middle, size }) => {
    if (!box) return [];
    const [x, y] = pointOf(box.layer * (depth + gap), middle - size / 2);
    return { ...box, x, y, width: isDown ? size : depth, height: BOX_HEIGHT };
  });
  return {
    width: isDown ? breadth : length,
    height: isDown ? length : breadth,
    boxes,
    edges: routes.map((route) => pathsOf(route, depth, gap, (...point) => pointOf(...point).join(" "))),
  };
}

function boxWidth(room: number): number {
  return Math.min(Math.max(Math.floor(room), BOX_WIDTH.least), BOX_WIDTH.most);
}

function slotsOf(graph: LayeredGraph): { layers: Slot[][]; routes: Route[] } {
  const layers = graph.layers.map((): Slot[] => []);
  const known = new Map<string, Slot>();
  const slotAt = (layer: number, key: unknown[], box?: Box): Slot => {
    const id = JSON.stringify([layer, ...key]);
    const slot = known.get(id) ?? { box, sources: [], middle: 0, size: LANE };
    if (!known.has(id)) layers[layer]?.push(slot);
    known.set(id, slot);
    return slot;
  };
  const slotOf = (box: Box): Slot => slotAt(box.layer, [box.nodes[0]], box);
  for (const box of graph.layers.flat()) slotOf(box);

  const routeOf = ({ from, to }: GraphEdge<Box>): Route => {
    const isBackward = from.layer > to.layer;
    const [first, last] = isBackward ? [to, from] : [from, to];
    // The edges of one box share their lanes.
    const lanes = Array.from({ length: last.layer - first.layer - 1 }, (_, index) =>
      slotAt(first.layer + 1 + index, [first.nodes[0], isBackward]),
    );
    const slots = [slotOf(first), ...lanes, slotOf(last)];
    slots.forEach((slot, index) => slots[index + 1]?.sources.push(slot));
    return { slots, firstLayer: first.layer, isBackward };
  };
  return { layers, routes: graph.edges.map(routeOf) };
}

/** Centres a layer on zero, with each slot near those that lead to it, which keeps edges from crossing. */
function place(slots: readonly Slot[], boxSize: number): void {
  const pullOf = ({ sources }: Slot): number =>
    sources.reduce((sum, { middle }) => sum + middle, 0) / (sources.length || 1);
  for (const slot of slots) if (slot.box) slot.size = boxSize;
  let edge = -slots.reduce((sum, { size }) => sum + size + GAP, -GAP) / 2;
  for (const slot of slots.toSorted((a, b) => pullOf(a) - pullOf(b))) {
    slot.middle = edge + slot.size / 2;
    edge += slot.size + GAP;
  }
}

function pathsOf(
  { slots, firstLayer, isBackward }: Route,
  depth: number,
  gap: number,
  point: (along: number, across: number) => string,
): LineageLayout["edges"][number] {
  // A backward edge meets a box off its middle, to keep clear of the forward one.
  const stops = slots.map(({ box, middle, size }, index) => ({
    start: (firstLayer + index) * (depth + gap),
    across: middle + (box && isBackward ? Math.round(size / 3) : 0),
  }));
  const parts = stops.flatMap(({ start, across }, index) => {
    const next = stops[index + 1];
    if (!next) return [];
    const [from, to] = [start + depth + ARROW, next.start - ARROW];
    const bend = (from + to) / 2;
    const curve = [point(bend, across), point(bend, next.across), point(to, next.across)].join(" ");
    return `${index === 0 ? "M" : "L"}${point(start + depth, across)}L${point(from, across)}C${curve}L${point(next.start, next.across)}`;
  });
  const { start = 0, across = 0 } = stops.at(isBackward ? 0 : -1) ?? {};
  const [tip, base] = isBackward ? [start + depth, start + depth + ARROW] : [start, start - ARROW];
  return {
    line: parts.join(""),
    arrow: `M${point(tip, across)}L${point(base, across - 4)}L${point(base, across + 4)}z`,
  };
}
