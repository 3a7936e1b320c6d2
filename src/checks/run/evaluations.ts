import type { Span } from "../../contract/window.ts";
import { truncate } from "../../lib/text/format.ts";
import { LockError, WarehouseError } from "../../warehouses/errors.ts";
import type { Check } from "../check.ts";
import { latestInstantOf } from "../evaluate/row-time.ts";
import type { Measurement } from "../measurement.ts";
import { PlanError } from "../plan/plan-error.ts";
import type { Evaluation, Interval, Method } from "../result.ts";
import { ruleTypeOf } from "../rules/registry.ts";
import { evaluateBySegment } from "../segments/evaluate.ts";
import type { CheckError, Measured } from "./measure.ts";
import type { RunRequest } from "./run.ts";
import { mayShowAggregates, mayShowEngineText } from "./samples.ts";

function intervalOf({ from, to }: Span): Interval {
  return { from: from.toISOString(), to: to.toISOString() };
}

function methodOf({ probe, queried }: Measured): Method {
  const origins = new Set(queried.map(({ origin }) => origin));
  if (origins.size === 0 || origins.has("measured")) return probe.method;
  return origins.has("incremental") ? "incremental" : "reused";
}

/** By segment, the table's newest row is that of its newest segment. */
function newestRowAt(measured: Measurement | PlanError, zone: string, now: Date): string | undefined {
  if (measured instanceof Error) return undefined;
  if (measured.kind === "newest")
    return measured.newest && latestInstantOf(measured.newest, zone, now).toISOString();
  if (measured.kind !== "segments") return undefined;
  const times = measured.segments.flatMap(({ measurement }) => newestRowAt(measurement, zone, now) ?? []);
  return times.toSorted().at(-1);
}

export function withNote(evaluation: Evaluation, note: string): Evaluation {
  return { ...evaluation, message: `${evaluation.message.replace(/\.$/, "")}. ${note}` };
}

/** A failure among the other rows stands, but they alone can't show a pass. */
function withRowsLeftOut(evaluation: Evaluation, leftOut: string | undefined): Evaluation {
  if (leftOut === undefined) return evaluation;
  if (evaluation.status === "pass") return { status: "error", value: null, expected: null, message: leftOut };
  return withNote(evaluation, leftOut);
}

export async function evaluateOutcome(
  check: Check,
  outcome: Measured | CheckError,
  request: RunRequest,
): Promise<Evaluation> {
  const { rule } = check;
  if (outcome instanceof Error) return evaluateError(check, outcome, request);

  const { contract, now, checkStates } = request;
  const context = {
    clock: contract.settings,
    now,
    state: checkStates?.get(check.id),
    marks: request.baselineStore?.marks?.get(check.id),
    showsValues: mayShowAggregates(request.samples, check),
  };
  const { probe, measurement } = outcome;
  const evaluation = check.by
    ? await evaluateBySegment(rule, measurement, context)
    : ruleTypeOf(rule).evaluate(rule, measurement, context);
  const newest = newestRowAt(measurement, contract.settings.timezone, now);
  return {
    ...withRowsLeftOut(evaluation, probe.leftOut),
    method: methodOf(outcome),
    window: probe.span && intervalOf(probe.span),
    ...(newest && { newestRowAt: newest }),
  };
}

export function evaluateError(
  check: Check,
  error: CheckError,
  { contract, samples }: RunRequest,
): Evaluation {
  const status = error instanceof PlanError ? error.status : "error";
  // A policy or a revoked grant leaves the table unchanged, and a cached result would then say that the error is gone.
  const isDenied = error instanceof WarehouseError && error.kind === "permission";
  const evaluation: Evaluation = {
    status,
    value: null,
    expected: null,
    message: error.message,
    ...(isDenied && { state: { reusable: undefined } }),
  };
  if (!(error instanceof WarehouseError)) return evaluation;
  if (error instanceof LockError) return { ...evaluation, cause: error.kind, locked: true };
  const { kind: cause, engineText, message } = error;
  if (engineText === undefined) return { ...evaluation, cause };
  const hasFilter =
    check.filter !== undefined ||
    contract.objects.some(({ name, filter }) => name === check.object && filter !== undefined);
  const detail = mayShowEngineText(samples, check, hasFilter)
    ? `The database error: ${truncate(engineText, 500)}`
    : "The database error is hidden because it may contain data. `contractd check --samples` shows it.";
  return { ...evaluation, cause, message: `${message} ${detail}` };
}
