import { isDeepStrictEqual } from "node:util";
import { pathName } from "../../contract/property-path.ts";
import { nonEmpty } from "../../lib/collections.ts";
import { MissingTableError, SharedBudgetError } from "../../warehouses/errors.ts";
import type { Check } from "../check.ts";
import type { ReconciledSide } from "../measurement.ts";
import { MissingSourceError, PlanError } from "../plan/plan-error.ts";
import { plan } from "../plan/plan.ts";
import type { Probe } from "../plan/probe.ts";
import type { CheckState, Evaluation, Result } from "../result.ts";
import { noteAgedOut } from "./aged-out.ts";
import {
  addEarlierYearsToNewFailures,
  changedBaselines,
  baselineOptionsOf,
  rereadBaselinesOfNewFailures,
} from "./baselines.ts";
import { type Counterparts, measureCounterparts } from "./counterparts.ts";
import type { Undiagnosed } from "./diagnose-table.ts";
import { takeUndiagnosed, withDiagnoses } from "./diagnoses.ts";
import { evaluateOutcome } from "./evaluations.ts";
import { withEvidence } from "./evidence.ts";
import { FingerprintingSession } from "./fingerprints.ts";
import { measure } from "./measure.ts";
import { noteReplicaLag } from "./replica-lag.ts";
import { ResultCache } from "./result-cache.ts";
import type { Run, RunRequest } from "./run.ts";
import { noteSchemaDrift } from "./schema-drift.ts";
import { describedTables, describeSources } from "./sources.ts";
import { passDateFormats } from "./text-files.ts";
import { applyWaivers } from "./waive.ts";
import { readViewSources } from "./view-sources.ts";

interface Evaluated extends Pick<Run, "unconfirmed" | "overSharedBudget" | "baselines" | "notes" | "views"> {
  readonly evaluations: ReadonlyMap<Check, Evaluation>;
  readonly undiagnosed: readonly Undiagnosed[];
}

/**
 * Runs a contract's checks on one warehouse: describe, plan, query, evaluate. A warehouse's failures become
 * results.
 */
export async function runChecks(request: RunRequest): Promise<Run> {
  const { contract, checks, warehouse, server, signal, budget, checkStates } = request;
  const session = new FingerprintingSession(warehouse, { contract: contract.id, server, signal }, budget);
  let run: Run | undefined;
  try {
    const others = await measureCounterparts(request);
    const { evaluations, undiagnosed, ...noted } = await evaluateAll(request, others.values, session);
    const { queries, bytesScanned, querySeconds, outage } = session;
    run = {
      results: checks.map((check) => resultOf(check, evaluations.get(check), checkStates?.get(check.id))),
      queries: queries + others.queries,
      bytesScanned,
      querySeconds,
      ...noted,
      outage: outage && { kind: outage.kind, message: outage.message },
    };
    run = await withDiagnoses(run, undiagnosed, request, session);
    return run;
  } finally {
    if (!run?.lateDiagnoses) await session.close();
  }
}

async function evaluateAll(
  request: RunRequest,
  others: Counterparts<ReconciledSide>,
  session: FingerprintingSession,
): Promise<Evaluated> {
  const find = await describeSources(request, session);
  const probeOf = (check: Check): Probe => {
    const counterpart = others.get(check);
    const probe = plan(check, find, {
      baseline: baselineOptionsOf(check, request),
      counterpart: counterpart instanceof Error ? undefined : counterpart,
    });
    if (counterpart instanceof Error) throw counterpart;
    if (!request.readsNoRows || probe.queries.length === 0) return probe;
    throw new PlanError("skipped", "This check reads rows, and --schema-only is set");
  };
  const cache = await ResultCache.prepare(request, find, session, probeOf);
  const first = await measure(request.checks, probeOf, session, cache);
  const toConfirm: Check[] = [];
  for (const [check, outcome] of first)
    if (!(outcome instanceof Error) && (await cache.needsConfirming(check, outcome))) toConfirm.push(check);
  const confirmed = await measure(toConfirm, probeOf, session);

  const reread = await rereadBaselinesOfNewFailures(
    new Map([...first, ...confirmed]),
    find,
    request,
    session,
  );
  const outcomes = await addEarlierYearsToNewFailures(reread, find, request, session);

  const evaluations = new Map<Check, Evaluation>();
  const unconfirmed: string[] = [];
  const overSharedBudget: string[] = [];
  for (const [check, outcome] of outcomes) {
    const evaluation = await evaluateOutcome(check, outcome, request);
    if (outcome instanceof SharedBudgetError) overSharedBudget.push(check.id);
    if (outcome instanceof MissingSourceError || outcome instanceof MissingTableError)
      evaluations.set(check, { ...evaluation, missingTable: true });
    else if (outcome instanceof Error) evaluations.set(check, evaluation);
    else {
      if (cache.isUnconfirmed(check, outcome)) unconfirmed.push(check.id);
      const state = { ...evaluation.state, reusable: cache.entryFor(check, outcome, evaluation.status) };
      evaluations.set(
        check,
        await withEvidence({ ...evaluation, state }, check, outcome.probe.evidence, {
          find,
          request,
          session,
        }),
      );
    }
  }
  noteSchemaDrift(evaluations, find, request);
  await noteAgedOut(evaluations, find, request, session);
  await noteReplicaLag(evaluations, session);
  const tables = describedTables(request.checks, find);
  passDateFormats(evaluations, tables);
  await applyWaivers(evaluations, find, request, session);
  const notes = [...new Set([...tables.values()].flatMap((table) => table.notes ?? []))];
  return {
    undiagnosed: takeUndiagnosed(evaluations, outcomes, request),
    evaluations,
    unconfirmed,
    overSharedBudget,
    baselines: changedBaselines(outcomes, request),
    views: request.readsViews ? await readViewSources(tables, session) : undefined,
    notes: nonEmpty(notes),
  };
}

function resultOf(
  { id, object, property, metric, severity }: Check,
  evaluation: Evaluation | undefined,
  before: CheckState = {},
): Result {
  if (!evaluation) throw new TypeError(`${id} was never evaluated`);
  // Each step has set or cleared its own part. An unchanged state is left out, so that it isn't written again.
  const after: CheckState = Object.fromEntries(
    Object.entries({ ...before, ...evaluation.state }).filter(([, part]) => part !== undefined),
  );
  const state = isDeepStrictEqual(after, before) ? undefined : after;
  return {
    check: id,
    object,
    property: property ? pathName(property) : null,
    metric,
    severity: evaluation.waiver ? "warning" : severity,
    ...evaluation,
    state,
  };
}
