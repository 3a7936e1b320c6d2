import type { Server } from "../../contract/model.ts";
import { PlacementError } from "../../contract/placement-error.ts";
import { spanOf } from "../../contract/window.ts";
import { groupBy } from "../../lib/collections.ts";
import { messageOf } from "../../lib/errors.ts";
import type { MissingTable, Table } from "../../warehouses/adapter.ts";
import { LockError, WarehouseError } from "../../warehouses/errors.ts";
import { objectOn, serverTypeOf } from "../../warehouses/overrides.ts";
import type { Check } from "../check.ts";
import type { ReconciledSide } from "../measurement.ts";
import { MissingSourceError, PlanError } from "../plan/plan-error.ts";
import type { Probe } from "../plan/probe.ts";
import { guardWindow } from "../plan/unreadable-times.ts";
import {
  counterpartObject,
  counterpartProperty,
  counterpartSegments,
  fittedTo,
} from "../rules/reconcile/counterpart.ts";
import { probeReconciled } from "../rules/reconcile/plan.ts";
import type { ReconcileRule } from "../rules/reconcile/rule.ts";
import { probeReconciledSegments } from "../rules/reconcile/segments.ts";
import { segmentationOf } from "../segments/segmentation.ts";
import { type CheckError, measure, orCheckError } from "./measure.ts";
import type { RunRequest } from "./run.ts";
import { standInOf } from "./samples.ts";
import { RunSession } from "./session.ts";

type Reconciling = Check<ReconcileRule>;

/** By check: the result for the other side of each reconciliation, or why there is none. */
export type Counterparts<T> = ReadonlyMap<Check, T | CheckError>;

type Visit<T> = (
  probes: ReadonlyMap<Check, Probe>,
  session: RunSession,
  server: string,
) => Promise<Counterparts<T>>;

/** The other table has no checks of its own here, so any problem with it is an error of the reconciliation. */
function onServer(server: string, error: CheckError): CheckError {
  const message = `On ${server}: ${error.message}`;
  if (error instanceof LockError) return new LockError(message, error.retryForMs);
  // Its outages and budgets must not be taken for those of the run's own warehouse.
  return error instanceof WarehouseError && error.engineText !== undefined
    ? new WarehouseError("query", message, error.engineText)
    : new PlanError("error", message);
}

/** A contract that is monitored on both servers runs the rule on both, and a table always agrees with itself. */
function comparesWithItself(
  { rule, object }: Reconciling,
  { server, contract, warehouse, tables }: RunRequest,
): boolean {
  const written = contract.objects.find(({ name }) => name === object);
  const own = written && objectOn(written, serverTypeOf(server, warehouse.dialect));
  const { schema = server.schema, object: table = own?.physicalName, ...other } = rule.with;
  const isSameTable = other.server === server.name && schema === server.schema && table === own?.physicalName;
  const isSameValue = (other.property ?? other.filter ?? other.windowColumn ?? other.by) === undefined;
  return isSameTable && isSameValue && !tables?.has(object ?? "");
}

async function planOn(
  checks: readonly Reconciling[],
  request: RunRequest,
  server: Server,
  session: RunSession,
): Promise<Map<Check, Probe | CheckError>> {
  const { contract, now } = request;
  const { timezone } = contract.settings;
  const tables = new Map<string, Table | MissingTable | WarehouseError>();
  const probes = new Map<Check, Probe | CheckError>();
  for (const check of checks) {
    const own = contract.objects.find(({ name }) => name === check.object);
    if (!own) throw new TypeError(`${check.id} is on no object`);
    const object = counterpartObject(objectOn(own, serverTypeOf(server, session.dialect)), check.rule);
    const table = tables.get(object.name) ?? (await session.describe({ name: object.name, object }));
    tables.set(object.name, table);
    const probe = orCheckError(() => {
      if (table instanceof WarehouseError) throw table;
      if ("missing" in table) throw new MissingSourceError("error", table.missing);
      const span = object.window && spanOf(object.window, timezone, now);
      const source = {
        object: fittedTo(table, object),
        table,
        dialect: session.dialect,
        timezone,
        now,
        span,
        standIn: standInOf(request),
      };
      const { by, rule } = check;
      const property = counterpartProperty(check);
      const side: Probe = by
        ? probeReconciledSegments(
            source,
            property,
            rule,
            segmentationOf(source, counterpartSegments(by, rule)),
          )
        : probeReconciled(source, property, rule);
      return guardWindow(side, source);
    });
    probes.set(check, probe);
  }
  return probes;
}

async function visitOne<T>(
  checks: readonly [Reconciling, ...Reconciling[]],
  request: RunRequest,
  visit: Visit<T>,
): Promise<Counterparts<T>> {
  const { contract, signal, reach } = request;
  const other = checks[0].rule.with;
  const all = (error: CheckError): Counterparts<T> => new Map(checks.map((check) => [check, error]));
  if (!reach)
    return all(new PlanError("skipped", `--url names one warehouse, and this needs ${other.server} too`));
  const reached = await reach(other).catch((error: unknown) => {
    return new PlanError("error", error instanceof PlacementError ? error.reason : messageOf(error));
  });
  if (reached instanceof PlanError) return all(reached);
  const { warehouse, server, budget } = reached;
  const session = new RunSession(warehouse, { contract: contract.id, server, signal }, budget);
  try {
    const planned = [...(await planOn(checks, request, server, session))];
    const probes = planned.filter((entry): entry is [Check, Probe] => !(entry[1] instanceof Error));
    const failed = planned.filter((entry): entry is [Check, CheckError] => entry[1] instanceof Error);
    const outcomes = [...failed, ...(await visit(new Map(probes), session, other.server))];
    return new Map(
      outcomes.map(([check, each]) => [check, each instanceof Error ? onServer(other.server, each) : each]),
    );
  } finally {
    await session.close();
  }
}

/**
 * Plans the other side of each reconciliation, and passes the probes to `visit`, one server at a time. Call it
 * before opening the run's own session: two runs that each held one and waited for the other would deadlock.
 */
export async function visitCounterparts<T>(request: RunRequest, visit: Visit<T>): Promise<Counterparts<T>> {
  const outcomes = new Map<Check, T | CheckError>();
  const reconciling = request.checks.filter((check): check is Reconciling => check.rule.kind === "reconcile");
  for (const check of reconciling.filter((each) => comparesWithItself(each, request)))
    outcomes.set(
      check,
      new PlanError("skipped", `${request.server.name} is the server that it compares with`),
    );
  const byPlace = groupBy(
    reconciling.filter((check) => !outcomes.has(check)),
    ({ rule }) => JSON.stringify([rule.with.server, rule.with.schema]),
  );
  for (const [first, ...others] of byPlace.values()) {
    if (!first) continue;
    for (const [check, outcome] of await visitOne([first, ...others], request, visit))
      outcomes.set(check, outcome);
  }
  return outcomes;
}

export async function measureCounterparts(
  request: RunRequest,
): Promise<{ readonly values: Counterparts<ReconciledSide>; readonly queries: number }> {
  let queries = 0;
  const values = await visitCounterparts<ReconciledSide>(request, async (probes, session) => {
    const outcomes = await measure([...probes.keys()], (check) => probes.get(check) as Probe, session);
    queries += session.queries;
    return new Map(
      [...outcomes].map(([check, each]): [Check, ReconciledSide | CheckError] => {
        if (each instanceof Error) return [check, each];
        const { leftOut } = each.probe;
        return [check, leftOut ? new PlanError("error", leftOut) : (each.measurement as ReconciledSide)];
      }),
    );
  });
  return { values, queries };
}
