import type { Waiver } from "../../contract/model.ts";
import { WarehouseError } from "../../warehouses/errors.ts";
import type { Check } from "../check.ts";
import { plan, type SourceFinder } from "../plan/plan.ts";
import type { Probe } from "../plan/probe.ts";
import { enclosable, joinPieces } from "../plan/user-sql.ts";
import type { Evaluation } from "../result.ts";
import { scopeOf } from "../rules/registry.ts";
import { allSegmentsOf } from "../segments/summary.ts";
import {
  appliedWaiverOf,
  describeWaiver,
  isWithinLimit,
  waiverProblem,
  waiversInForce,
  waiversOf,
} from "../waivers.ts";
import { evaluateError, evaluateOutcome, withNote } from "./evaluations.ts";
import { type CheckError, measure, type Measured } from "./measure.ts";
import type { RunRequest } from "./run.ts";
import type { RunSession } from "./session.ts";

/** A waiver that covers a failure, unless a row outside its `rows` fails too. */
interface Candidate {
  readonly waiver: Waiver;
  /** What the check finds in the other rows. */
  readonly others?: Measured | CheckError;
}

/** A row for which the predicate is NULL is not waived. Keys are still compared with the waived rows. */
function planOtherRows(check: Check, rows: string, find: SourceFinder, { warehouse }: RunRequest): Probe {
  const pieces = enclosable(rows, warehouse.dialect.syntax, 'Its "rows"');
  const isOther = `CASE WHEN (${joinPieces(pieces)}) THEN 0 ELSE 1 END = 1`;
  return plan(check, find, {
    narrowing: scopeOf(check.rule) === "key" ? { counted: isOther } : { condition: isOther },
  });
}

/** Whether a later try may succeed. Then nobody can tell yet if the failure is waived, and the result is an error. */
function isInconclusive(outcome: Candidate["others"], { outage }: RunSession): outcome is WarehouseError {
  return outcome instanceof WarehouseError && ["transient", "budget", outage?.kind].includes(outcome.kind);
}

/** Why a failure stands although the check has a waiver. */
function refusalOf(check: Check, { waiver, others }: Candidate, { now, samples }: RunRequest): string {
  if (waiver.endsAt <= now) return `Its waiver held until ${waiver.until}`;
  // The predicate may read any column, so the engine's own text is shown only where all values may be.
  const detail = others instanceof WarehouseError && samples === "all" ? others.engineText : undefined;
  const problem = others instanceof Error ? (detail ?? others.message) : waiverProblem(waiver, check);
  if (problem !== undefined) return `Its waiver can't be applied: ${problem}`;
  return `That is beyond its waiver ${describeWaiver(waiver)}`;
}

async function withWaiver(
  check: Check,
  evaluation: Evaluation,
  candidates: readonly Candidate[],
  { request, session }: { request: RunRequest; session: RunSession },
): Promise<Evaluation> {
  for (const { waiver, others } of candidates) {
    if (others && (await evaluateOutcome(check, others, request)).status !== "pass") continue;
    return {
      ...withNote(evaluation, `Waived until ${waiver.until}: ${waiver.reason}`),
      waiver: appliedWaiverOf(waiver),
    };
  }
  const error = candidates.map(({ others }) => others).find((others) => isInconclusive(others, session));
  if (error) return { ...evaluateError(check, error, request), state: evaluation.state };
  const latest = waiversOf(check, request.contract).reduce((a, b) => (b.endsAt > a.endsAt ? b : a));
  return withNote(evaluation, refusalOf(check, candidates[0] ?? { waiver: latest }, request));
}

/**
 * Gives each failure the waiver that covers it. This comes after the result cache and keeps nothing, so a cached
 * failure stops being waived on time. Only a waiver with `rows` costs a query.
 */
export async function applyWaivers(
  evaluations: Map<Check, Evaluation>,
  find: SourceFinder,
  request: RunRequest,
  session: RunSession,
): Promise<void> {
  const { contract, now } = request;
  const failures = [...evaluations]
    .filter(([check, { status }]) => status === "fail" && waiversOf(check, contract).length > 0)
    .map(([check, evaluation]) => {
      // A segment that could not be measured is an error, which no waiver hides.
      const hasError = allSegmentsOf(evaluation).some(({ status }) => status === "error");
      const waivers = waiversInForce(check, contract, now).filter(
        (waiver) => !hasError && isWithinLimit(waiver, check, evaluation),
      );
      // `measure` tells checks apart by identity, and one check may have several waivers.
      return { check, evaluation, trials: waivers.map((waiver) => ({ waiver, copy: { ...check } })) };
    });
  const predicates = new Map<Check, string>(
    failures.flatMap(({ trials }) =>
      trials.flatMap(({ copy, waiver: { rows } }) => (rows ? [[copy, rows]] : [])),
    ),
  );
  const probeOf = (copy: Check): Probe => planOtherRows(copy, predicates.get(copy) as string, find, request);
  const outcomes = await measure([...predicates.keys()], probeOf, session);
  for (const { check, evaluation, trials } of failures) {
    const candidates = trials.map(({ waiver, copy }) => ({ waiver, others: outcomes.get(copy) }));
    evaluations.set(check, await withWaiver(check, evaluation, candidates, { request, session }));
  }
}
