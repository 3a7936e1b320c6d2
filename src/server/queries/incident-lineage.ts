import type { Knex } from "knex";
import { stillAffected } from "../../alerting/causes/affected.ts";
import { Lineage, type LineageEdge } from "../../contract/lineage.ts";
import { loadLineage } from "../../store/catalog/lineage.ts";
import { loadContractNames } from "../../store/catalog/names.ts";
import { findIncidents } from "../../store/incidents/incidents.ts";
import type { IncidentDetail } from "./incident.ts";

/** The part of the lineage that an incident concerns. */
export interface IncidentLineage {
  /** By contract id, the incident's own among them. One that is no longer monitored has no name. */
  readonly names: ReadonlyMap<string, string | undefined>;
  readonly graph: Lineage;
  /** The contracts that are built on it, however far. */
  readonly downstream: ReadonlySet<string>;
  /** By contract id, the other incidents that its causes explain. */
  readonly siblings: ReadonlyMap<string, string>;
}

export async function readIncidentLineage(db: Knex, incident: IncidentDetail): Promise<IncidentLineage> {
  const above = await loadLineage(db, { upstreamOf: [incident.contract] });
  const below = await loadLineage(db, { downstreamOf: [incident.contract] });
  const { ids, ...part } = relevantPart(incident, new Lineage([...above.edges, ...below.edges]));
  const names = await loadContractNames(db, ids);
  const roots = await findIncidents(
    db,
    incident.causes.map((cause) => cause.incident),
  );
  return {
    ...part,
    names: new Map(ids.map((id) => [id, names.get(id)])),
    siblings: new Map(
      roots.flatMap(stillAffected).map(({ target, incidentId }) => [target.contractId, incidentId]),
    ),
  };
}

/** The paths from its causes and to what it affects. While the data is bad, all that is built on it matters too. */
function relevantPart(
  { contract, object, kind, state, causes, upstream, affects }: IncidentDetail,
  whole: Lineage,
): Pick<IncidentLineage, "graph" | "downstream"> & { ids: string[] } {
  const others = (related: readonly { contract: string }[]): string[] =>
    [...new Set(related.map((each) => each.contract))].filter((id) => id !== contract);
  const [sources, affected] = [others([...causes, ...upstream]), others(affects)];
  const [ancestors, descendants] = [
    new Set(whole.upstreamOf(contract)),
    new Set(whole.downstreamOf(contract)),
  ];
  const isBad = kind === "violation" && state !== "resolved";
  const downstream = new Set([
    ...affected,
    ...whole.upstreamOf(...affected).filter((id) => descendants.has(id)),
    ...(isBad ? whole.downstreamOf(contract, object === null ? undefined : { object }) : []),
  ]);
  const between = sources.flatMap((id) => whole.downstreamOf(id)).filter((id) => ancestors.has(id));
  const ids = new Set([contract, ...sources, ...between, ...downstream]);
  const edges: LineageEdge[] = [
    ...whole.edges.filter(
      (edge) => ids.has(edge.upstream) && ids.has(edge.downstream) && edge.upstream !== edge.downstream,
    ),
    // The lineage may have changed since the incident.
    ...sources.filter((id) => !ancestors.has(id)).map((id) => ({ upstream: id, downstream: contract })),
    ...affected.filter((id) => !descendants.has(id)).map((id) => ({ upstream: contract, downstream: id })),
  ];
  return { ids: [...ids], graph: new Lineage(edges), downstream };
}
