import { groupBy } from "../lib/collections.ts";
import type { Contract } from "./model.ts";

/** One contract is built on another. */
export interface LineageEdge {
  readonly upstream: string;
  readonly downstream: string;
  /** Set where the warehouse says so. An edge from `dependsOn` knows no object and no column. */
  readonly view?: ViewEdge;
}

/** One of the downstream contract's objects is a view of one of the upstream's. Names are the contracts' own. */
export interface ViewEdge {
  readonly object: string;
  readonly major: number;
  readonly server: string;
  readonly upstreamObject: string;
  readonly upstreamMajor: number;
  readonly upstreamServer: string;
  /** The upstream columns that it reads, where known. */
  readonly columns?: readonly string[];
  /** For each of its columns that is an unchanged copy, the upstream column. */
  readonly copies?: Readonly<Record<string, string>>;
}

/** A part of a contract. Without `column` it is the whole object. */
export interface LineagePart {
  readonly object: string;
  readonly column?: string;
}

/** The graph of contracts, by id. It may have cycles, and ids that no contract has. */
export class Lineage {
  readonly edges: readonly LineageEdge[];
  readonly #byUpstream: ReadonlyMap<string, readonly LineageEdge[]>;
  readonly #byDownstream: ReadonlyMap<string, readonly LineageEdge[]>;

  constructor(edges: readonly LineageEdge[]) {
    this.edges = edges;
    this.#byUpstream = groupBy(edges, ({ upstream }) => upstream);
    this.#byDownstream = groupBy(edges, ({ downstream }) => downstream);
  }

  edgesInto(id: string): readonly LineageEdge[] {
    return this.#byDownstream.get(id) ?? [];
  }

  edgesFrom(id: string): readonly LineageEdge[] {
    return this.#byUpstream.get(id) ?? [];
  }

  /** All that these contracts are built on, the nearest first. They are not among them, even in a cycle. */
  upstreamOf(...ids: string[]): string[] {
    const reached = reachable(ids, (id) => this.edgesInto(id).map(({ upstream }) => upstream));
    return reached.filter((id) => !ids.includes(id));
  }

  /**
   * All that is built on a contract, the nearest first, without itself. With `part`, a contract is left out if its views
   * are known not to read that part.
   */
  downstreamOf(id: string, part?: LineagePart): string[] {
    const byChild = groupBy(this.edgesFrom(id), ({ downstream }) => downstream);
    const children = [...byChild].filter(([, edges]) => mayRead(edges, part)).map(([child]) => child);
    const next = (each: string): string[] =>
      each === id ? children : this.edgesFrom(each).map(({ downstream }) => downstream);
    return reachable([id], next).slice(1);
  }
}

/** The lineage of loaded contracts. `views` are the edges that a warehouse or a store adds. */
export function lineageOf(contracts: readonly Contract[], views: readonly LineageEdge[] = []): Lineage {
  const declared = [...groupBy(contracts, ({ id }) => id)].flatMap(([downstream, majors]) =>
    [...new Set(majors.flatMap(({ settings }) => settings.dependsOn))]
      .filter((upstream) => upstream !== downstream)
      .map((upstream) => ({ upstream, downstream })),
  );
  return new Lineage([...declared, ...views]);
}

/** `edges` are all those between two contracts. `dependsOn` may stand for any use, so it covers every part. */
function mayRead(edges: readonly LineageEdge[], part: LineagePart | undefined): boolean {
  if (!part) return true;
  const column = part.column?.toLowerCase();
  return edges.some(
    ({ view }) =>
      !view ||
      (view.upstreamObject === part.object &&
        (column === undefined || (view.columns?.some((each) => each.toLowerCase() === column) ?? true))),
  );
}

/** Breadth first, with the starts, and each once. */
function reachable(starts: readonly string[], next: (id: string) => readonly string[]): string[] {
  const reached = new Set(starts);
  for (const id of reached) for (const other of next(id)) reached.add(other);
  return [...reached];
}
