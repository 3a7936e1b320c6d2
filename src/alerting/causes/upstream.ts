import { Lineage, type ViewEdge } from "../../contract/lineage.ts";
import { groupBy } from "../../lib/collections.ts";
import type { Instant } from "../../lib/time/units.ts";
import { errorsFirst, type Incident, isSameTarget, type Target } from "../incidents/incident.ts";

/** One object of a target: a node of the graph along which faults travel. */
export interface LineageTable extends Target {
  readonly object: string;
  readonly warehouse: string;
  readonly environment: string | null;
}

/** A check's latest result. */
export interface LatestResult extends Target {
  readonly object: string | null;
  readonly property: string | null;
  readonly metric: string;
  readonly status: string;
  readonly checkedAt: Instant;
}

/** What the store holds about the contracts that a target is built on. */
export interface Upstream {
  readonly lineage: Lineage;
  /** Theirs, and the target's own. */
  readonly tables: readonly LineageTable[];
  /** Their unresolved incidents, and the roots of those and of the target's own, resolved or not. */
  readonly incidents: readonly Incident[];
  /** They show at which table a fault has stopped. */
  readonly results: readonly LatestResult[];
  /** By incident id, where the alert has reached nobody yet: whether it still may. */
  readonly undelivered: ReadonlyMap<string, "pending" | "failed">;
  /** Whether they were measured for this run, as far as that was possible. */
  readonly isMeasured: boolean;
}

export const NO_UPSTREAM: Upstream = {
  lineage: new Lineage([]),
  tables: [],
  incidents: [],
  results: [],
  undelivered: new Map(),
  isMeasured: true,
};

/** One table is built on another. */
export interface TableLink {
  readonly from: LineageTable;
  readonly to: LineageTable;
  readonly view?: ViewEdge;
  /** Other major versions, any of which `to` may be built on instead. `dependsOn` names none. */
  readonly alternatives: readonly Target[];
}

/** Every link on a path into the target's tables. */
export function linksInto(
  target: Target,
  { lineage, tables }: Pick<Upstream, "lineage" | "tables">,
): TableLink[] {
  const byContract = groupBy(tables, ({ contractId }) => contractId);
  const reached = new Set(tables.filter((table) => isSameTarget(table, target)));
  const links: TableLink[] = [];
  for (const to of reached) {
    for (const [id, edges] of groupBy(lineage.edgesInto(to.contractId), ({ upstream }) => upstream)) {
      const candidates = byContract.get(id) ?? [];
      const views = edges.flatMap(({ view }) => (view ? viewLinks(view, candidates, to) : []));
      const isDeclared = edges.some(({ view }) => !view);
      const found = views.length > 0 || !isDeclared ? views : declaredLinks(candidates, to);
      links.push(...found);
      for (const { from } of found) reached.add(from);
    }
  }
  return links;
}

function viewLinks(view: ViewEdge, candidates: readonly LineageTable[], to: LineageTable): TableLink[] {
  if (view.object !== to.object || view.major !== to.major || view.server !== to.server) return [];
  return candidates
    .filter(
      ({ major, server, object }) =>
        major === view.upstreamMajor && server === view.upstreamServer && object === view.upstreamObject,
    )
    .map((from) => ({ from, to, view, alternatives: [] }));
}

/** Staging must not explain production, so a link stays on one warehouse, or within one stated environment. */
function declaredLinks(candidates: readonly LineageTable[], to: LineageTable): TableLink[] {
  const alongside = candidates.filter(
    ({ warehouse, environment }) =>
      warehouse === to.warehouse && (!environment || !to.environment || environment === to.environment),
  );
  const sources =
    alongside.length > 0
      ? alongside
      : candidates.filter(({ environment }) => environment && environment === to.environment);
  return sources.map((from) => ({
    from,
    to,
    alternatives: sources.filter((other) => !isSameTarget(other, from)),
  }));
}

/** The other targets whose faults can reach this one. */
export function upstreamTargetsOf(target: Target, upstream: Pick<Upstream, "lineage" | "tables">): Target[] {
  const others = linksInto(target, upstream).filter(({ from }) => !isSameTarget(from, target));
  const byKey = others.map(({ from: { contractId, major, server } }): [string, Target] => [
    JSON.stringify([contractId, major, server]),
    { contractId, major, server },
  ]);
  return [...new Map(byKey).values()];
}

/**
 * The open violations upstream, which a message names as hints. One that another explains is left out, and so is one
 * on another warehouse where its contract is also on the incident's own.
 */
export function hintsFor(
  { target }: Incident,
  { lineage, tables, incidents }: Upstream,
): Incident["upstream"] {
  const ids = new Set(lineage.upstreamOf(target.contractId));
  const { warehouse } = tables.find((table) => isSameTarget(table, target)) ?? {};
  const isElsewhere = (other: Target): boolean => {
    const alongside = tables.filter(
      (each) => each.contractId === other.contractId && each.warehouse === warehouse,
    );
    return alongside.length > 0 && !alongside.some(({ server }) => server === other.server);
  };
  return incidents
    .filter(({ kind, resolved, causedBy }) => kind === "violation" && !resolved && causedBy === undefined)
    .filter((other) => ids.has(other.target.contractId) && !isElsewhere(other.target))
    .toSorted(errorsFirst)
    .map(({ id, target: { contractId }, severity }) => ({ contractId, incidentId: id, severity }));
}
