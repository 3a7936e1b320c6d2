import { formatNumber } from "../../../lib/text/format.ts";
import type { Tone } from "../components/status.tsx";
import { type Html, usePageRequest } from "../page-request.ts";
import { type Graph, toLayers } from "./layers.ts";
import { layOut, type LineageLayout, type PlacedBox } from "./layout.ts";

export interface DrawnNode {
  readonly id: string;
  readonly name: string;
  /** Its part in the incident, in a word or two. */
  readonly label: string;
  readonly tone: Tone;
  /** Its page, unless that is this one. */
  readonly path: string | undefined;
}

interface Props {
  /** The most important first. */
  readonly nodes: readonly DrawnNode[];
  readonly edges: Graph["edges"];
  readonly description: string;
}

const [NARROW, WIDE] = [324, 800];
/** More layers would leave no room for the names. */
const MAX_LAYERS_ACROSS = 4;
const PADDING = 10;

/** It is drawn for a phone and for a desk, and the stylesheet shows the one that fits. */
export function LineageDrawing({ nodes, edges, description }: Props): Html {
  const graph = { nodes: nodes.map(({ id }) => id), edges };
  const tall = toLayers(graph, 6);
  const layouts = {
    narrow: layOut(toLayers(graph, 3), { direction: "down", width: NARROW }),
    wide:
      tall.layers.length <= MAX_LAYERS_ACROSS
        ? layOut(tall, { direction: "right", width: WIDE })
        : layOut(toLayers(graph, 4), { direction: "down", width: WIDE }),
  };
  const byId = new Map(nodes.map((node) => [node.id, node]));
  return (
    <figure class="lineage">
      {Object.entries(layouts).map(([kind, layout]) => (
        <Picture kind={kind} layout={layout} description={description} byId={byId} />
      ))}
      <figcaption>An arrow points to what is built on a contract.</figcaption>
    </figure>
  );
}

interface PictureProps {
  readonly kind: string;
  readonly layout: LineageLayout;
  readonly description: string;
  readonly byId: ReadonlyMap<string, DrawnNode>;
}

function Picture({ kind, layout: { width, height, boxes, edges }, description, byId }: PictureProps): Html {
  // The margin is for the outlines.
  const size = { width: width + 4, height: height + 4 };
  return (
    <svg
      class={kind}
      {...size}
      viewBox={`-2 -2 ${size.width} ${size.height}`}
      role="img"
      aria-label={description}
    >
      <path class="edges" d={edges.map(({ line }) => line).join("")} />
      <path class="arrows" d={edges.map(({ arrow }) => arrow).join("")} />
      {boxes.map((box) => (
        <NodeBox box={box} nodes={box.nodes.flatMap((id) => byId.get(id) ?? [])} />
      ))}
    </svg>
  );
}

function NodeBox({ box, nodes }: { box: PlacedBox; nodes: readonly DrawnNode[] }): Html | null {
  const { root } = usePageRequest();
  const [first] = nodes;
  if (!first) return null;
  const { x, y, width, height } = box;
  const isGroup = nodes.length > 1;
  const alike = nodes.filter(({ label }) => label === first.label).length;
  const name = isGroup ? `${formatNumber(nodes.length)} more` : first.name;
  const label = alike === nodes.length ? first.label : `${formatNumber(alike)} ${first.label.toLowerCase()}`;
  const kind = isGroup ? "group" : first.path === undefined ? "current" : "";
  const drawn = (
    <g class={`node ${first.tone} ${kind}`}>
      <rect x={x} y={y} width={width} height={height} rx={8} />
      {/* An inner picture cuts off the letters that are wider than reckoned. */}
      <svg x={x + PADDING} y={y} width={width - PADDING - 4} height={height}>
        <text class="name" y={21}>
          {elide(name, width - 2 * PADDING)}
        </text>
        <text y={38}>{label}</text>
      </svg>
    </g>
  );
  // The list has the same links, for the keyboard and screen readers.
  return isGroup || first.path === undefined ? (
    drawn
  ) : (
    <a href={root + first.path} tabindex={-1}>
      {drawn}
    </a>
  );
}

/** It keeps both ends, because the names of related tables often begin alike. */
function elide(text: string, room: number): string {
  const characters = Array.from(text);
  if (countFitting(characters, room) === characters.length) return text;
  const half = (room - widthOf("…")) / 2;
  const end = characters.length - countFitting(characters.toReversed(), half);
  return [...characters.slice(0, countFitting(characters, half)), "…", ...characters.slice(end)].join("");
}

function countFitting(characters: readonly string[], room: number): number {
  let used = 0;
  return characters.filter((character) => (used += widthOf(character)) <= room).length;
}

/** In pixels, roughly. Many warehouses' names are all capitals. */
function widthOf(character: string): number {
  if (/[MWmw…\u2E80-\u{10FFFF}]/u.test(character)) return 14;
  if (/[fijlrt .]/.test(character)) return 6;
  return /\p{Lu}/u.test(character) ? 10 : 8.5;
}
