import type { Estimate } from "../../warehouses/adapter.ts";
import { WarehouseError } from "../../warehouses/errors.ts";
import type { Check } from "../check.ts";
import { isDiagnosable } from "../diagnosis/subject.ts";
import { sqlOf } from "../plan/batch.ts";
import { groupedSql, sharingQueries } from "../plan/grouping.ts";
import { isMergeable } from "../plan/increment.ts";
import { objectsOf, plan, type SourceFinder } from "../plan/plan.ts";
import type { Probe, Selection } from "../plan/probe.ts";
import type { Method } from "../result.ts";
import { baselineOptionsOf } from "./baselines.ts";
import { cheapestBatches } from "./cheapest.ts";
import { visitCounterparts } from "./counterparts.ts";
import { evaluateError } from "./evaluations.ts";
import { orCheckError } from "./measure.ts";
import { type Pruning, readPruning } from "./pruning.ts";
import { readVersions } from "./result-cache.ts";
import type { RunRequest } from "./run.ts";
import { RunSession } from "./session.ts";
import { describeSources } from "./sources.ts";

export interface PlannedCheck {
  readonly check: Check;
  readonly method?: Method;
  /** Whether it reads the whole table on each run. */
  readonly readsAll: boolean;
  /** Whether the daemon measures only what was written since its last run. */
  readonly isIncremental?: boolean;
  /** A limit of the way in which it is measured. */
  readonly note?: string;
  readonly isDiagnosable?: boolean;
  /** Why it would not be measured. */
  readonly unmeasured?: { readonly status: string; readonly message: string };
}

export interface PlannedQuery {
  readonly sql: string;
  /** Where it goes to the other side of a reconciliation. */
  readonly server?: string;
  readonly checks: readonly Check[];
  readonly estimate?: Estimate;
  /** Why the warehouse would refuse it. */
  readonly error?: string;
}

export interface Explanation {
  readonly checks: readonly PlannedCheck[];
  /** Those that every run sends. Samples and wider searches depend on what these find. */
  readonly queries: readonly PlannedQuery[];
  /** By the name of each object that is scanned. */
  readonly pruning: ReadonlyMap<string, Pruning>;
}

/** What `runChecks` would do, from the catalog and the warehouse's estimates. It reads no row. */
export async function explain(request: RunRequest): Promise<Explanation> {
  const { contract, warehouse, server, signal, budget } = request;
  const session = new RunSession(warehouse, { contract: contract.id, server, signal }, budget);
  try {
    const elsewhere: PlannedQuery[] = [];
    const others = await visitCounterparts(request, async (probes, there, name) => {
      for (const query of await estimateQueries(probes, there)) elsewhere.push({ ...query, server: name });
      return probes;
    });
    const find = await describeSources(request, session);
    const probes = new Map<Check, Probe>();
    const checks = request.checks.map((check): PlannedCheck => {
      const other = others.get(check);
      const probe =
        other instanceof Error
          ? other
          : orCheckError(() => plan(check, find, { baseline: baselineOptionsOf(check, request) }));
      if (probe instanceof Error) {
        const { status, message } = evaluateError(check, probe, request);
        return { check, readsAll: false, unmeasured: { status, message } };
      }
      probes.set(check, probe);
      return {
        check,
        method: probe.method,
        readsAll: probe.readsAll ?? false,
        note: probe.note,
        isDiagnosable: isDiagnosable(check, probe),
      };
    });
    const pruning = new Map<string, Pruning>();
    for (const [{ object }, { method }] of probes) {
      if (object === null || method !== "scan" || pruning.has(object)) continue;
      const source = find(object);
      if ("table" in source) pruning.set(object, await readPruning(source, session));
    }
    const incremental = await findIncremental(probes, find, session);
    return {
      checks: checks.map((each) => (incremental.has(each.check) ? { ...each, isIncremental: true } : each)),
      queries: [...(await estimateQueries(probes, session)), ...elsewhere],
      pruning,
    };
  } finally {
    await session.close();
  }
}

/** The scans that the daemon would bring up to date after a load. A window's are left out, as it moves. */
async function findIncremental(
  probes: ReadonlyMap<Check, Probe>,
  find: SourceFinder,
  session: RunSession,
): Promise<Set<Check>> {
  const scans = [...probes].filter(([, { method }]) => method === "scan" && session.dialect.hasTableParts);
  const versions = await readVersions(
    scans.map(([check]) => check),
    find,
    session,
  );
  const incremental = scans.filter(([check, { queries }]) => {
    const source = find(check.object ?? "");
    const [own, ...others] = objectsOf(check).map((object) => versions.get(object));
    if (!("table" in source) || source.span || !(own?.parts ?? own?.partsQuery) || others.includes(undefined))
      return false;
    return queries.every(
      (query) =>
        isMergeable(query, source.table) &&
        query.isReusable !== false &&
        (!query.incremental.compareWithWhole || own?.parts?.whole),
    );
  });
  return new Set(incremental.map(([check]) => check));
}

async function estimated(sql: string, checks: readonly Check[], session: RunSession): Promise<PlannedQuery> {
  const estimate = await session.estimate(sql);
  return estimate instanceof WarehouseError
    ? { sql, checks, error: estimate.message }
    : { sql, checks, estimate };
}

async function estimateQueries(
  probes: ReadonlyMap<Check, Probe>,
  session: RunSession,
): Promise<PlannedQuery[]> {
  const selectionsOf = ({ queries }: Probe): Selection[] => queries.filter((query) => "select" in query);
  const checksWhere = (isCovered: (probe: Probe) => boolean): Check[] =>
    [...probes].filter(([, probe]) => isCovered(probe)).map(([check]) => check);
  const queries: PlannedQuery[] = [];
  for (const batch of await cheapestBatches([...probes.values()].flatMap(selectionsOf), session)) {
    const isInBatch = ({ select, from }: Selection): boolean =>
      batch.some((each) => each.select === select && each.from === from);
    const checks = checksWhere((probe) => selectionsOf(probe).some(isInBatch));
    queries.push(await estimated(sqlOf(batch), checks, session));
  }
  const groupings = [...probes.values()].flatMap(({ queries }) => queries.filter((query) => "by" in query));
  for (const sharing of sharingQueries(groupings)) {
    const checks = checksWhere(({ queries }) => sharing.some((grouping) => queries.includes(grouping)));
    queries.push(await estimated(groupedSql(sharing), checks, session));
  }
  return queries;
}
