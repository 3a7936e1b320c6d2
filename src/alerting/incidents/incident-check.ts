import type { Check } from "../../checks/check.ts";
import type { Evaluation, Result } from "../../checks/result.ts";
import { affectedConsumers, otherReadersOf } from "../../checks/affected-consumers.ts";
import { nonEmpty } from "../../lib/collections.ts";
import { definitionOf } from "../../checks/definition.ts";
import { ruleTypeOf } from "../../checks/rules/registry.ts";
import type { Symptom } from "../../checks/rules/symptom.ts";
import { shortDigest } from "../../lib/hash.ts";
import { evidenceOf } from "./evidence.ts";
import { afterRecurrence, recoveryPeriodOf, streakOf } from "./flapping.ts";
import {
  type CheckEnding,
  isSameTopic,
  isWaiting,
  type IncidentCheck,
  type Resolution,
  type Topic,
} from "./incident.ts";
import type { CheckOutcome } from "./check-outcomes.ts";
import { isAwaitingTable, isConfirmedByAgingOut, waitingTime } from "./confirmation.ts";
import { segmentsAfter } from "./segments.ts";
import type { IncidentContext } from "./context.ts";
import type { Instant } from "../../lib/time/units.ts";

export function newIncidentCheck(
  topic: Topic,
  check: Check,
  result: Result,
  context: IncidentContext,
): IncidentCheck {
  const { now, recheckState } = context;
  const streak = streakOf(topic.kind, check.id, recheckState.recoveries, now);
  const waitingUntil = waitingTime({ since: now, streak }, check, result, context);
  return { ...latestFailure(check, result, context), since: now, streak, waitingUntil };
}

/** The next state of an incident's check, given its outcome in the run. */
export function nextStateOf(
  problem: IncidentCheck,
  topic: Topic,
  outcome: CheckOutcome | undefined,
  context: IncidentContext,
): IncidentCheck | CheckEnding {
  const { now } = context;
  if (!outcome) return endingOf(problem, "removed", now);
  const { check, result, inconclusive, topic: found, waiver } = outcome;
  if (!result) return problem;
  if (inconclusive) return { ...problem, triedAt: now };
  if (found && isSameTopic(found, topic)) return confirmed(problem, check, result, context);
  if (waiver && topic.kind !== "error")
    return passed(problem, { waived: `waived until ${waiver.until}: ${waiver.reason}` }, now);
  if (isAwaitingTable(result, context)) return { ...problem, triedAt: now };
  if (found?.kind === topic.kind) return endingOf(problem, "reclassified", now);
  if (topic.kind === "risk" && result.status === "fail") return endingOf(problem, "breached", now);
  if (topic.kind === "error" && result.status === "skipped")
    return {
      ...endingOf(problem, "closed", now),
      reason: `it is skipped (${result.message.replace(/\.$/, "")})`,
    };
  if (
    result.status === "pass" &&
    problem.riskDefinition &&
    problem.riskDefinition !== riskDefinitionOf(check, context)
  )
    return {
      ...endingOf(problem, "removed", now),
      reason: "the SLA or warnBefore was changed in the contract",
    };
  if (topic.kind === "violation" && isConfirmedByAgingOut(problem, check, result, now)) {
    const { agedOut } = result;
    return {
      ...problem,
      confirmedAt: now,
      triedAt: now,
      waitingUntil: undefined,
      unmeasured: undefined,
      agedOut,
    };
  }
  // Only a violation is about the data, and so can age out.
  if (topic.kind === "error" || result.status === "pass")
    return passed(problem, topic.kind === "violation" ? result : {}, now);
  return { ...problem, triedAt: now, unmeasured: result.message };
}

export function endingOf(
  { check, property, evidence, since, waitingUntil, cause, covered }: IncidentCheck,
  how: Resolution,
  at: Instant,
): CheckEnding {
  return {
    check,
    title: evidence.title,
    property,
    evidence: { ...evidence, samples: [] },
    since,
    at,
    how,
    ...(evidence.diagnosis && { diagnosis: evidence.diagnosis.summary }),
    ...(waitingUntil !== undefined && { unconfirmed: true }),
    ...((cause ?? covered) && { explained: true }),
  };
}

function confirmed(
  problem: IncidentCheck,
  check: Check,
  result: Result,
  context: IncidentContext,
): IncidentCheck {
  const { since, owner, streak, passing, windowed, covered, cause, explainedAt } = problem;
  return {
    ...latestFailure(check, result, context, problem),
    since,
    owner,
    windowed,
    covered,
    cause,
    explainedAt,
    waitingUntil: isWaiting(problem) ? waitingTime(problem, check, result, context) : undefined,
    streak: passing ? afterRecurrence(streak, context.now - passing.since) : streak,
  };
}

function passed(
  problem: IncidentCheck,
  result: Pick<Result, "agedOut" | "redefined"> & { readonly waived?: string },
  now: Instant,
): IncidentCheck | CheckEnding {
  const passing = problem.passing ?? {
    since: now,
    agedOut: result.agedOut ?? problem.agedOut,
    redefined: result.redefined,
    waived: result.waived,
  };
  // Nobody knows of a failure that is still waiting, so its end need not be held back.
  if (!isWaiting(problem) && now - passing.since < recoveryPeriodOf(problem.streak)) {
    return { ...problem, triedAt: now, unmeasured: undefined, passing };
  }
  const { since, agedOut, redefined } = passing;
  const waived = result.waived ?? passing.waived;
  if (waived) return { ...endingOf(problem, "waived", since), reason: waived };
  if (redefined)
    return { ...endingOf(problem, "removed", since), reason: "the check was changed in the contract" };
  return { ...endingOf(problem, agedOut ? "agedOut" : "repaired", since), agedOut };
}

function symptomOf({ rule }: Check, result: Result): Symptom | undefined {
  if (result.status === "error") return result.missingTable ? "missing" : undefined;
  const failing = result.segments?.filter(({ status }) => status === "fail") ?? [];
  const parts: readonly Evaluation[] = failing.length > 0 ? failing : [result];
  const [symptom, ...others] = new Set(parts.map((part) => ruleTypeOf(rule).symptom?.(rule, part)));
  return others.length === 0 ? symptom : undefined;
}

function riskDefinitionOf(check: Check, { contract, server }: IncidentContext): string {
  return shortDigest([definitionOf(check, contract, server), contract.settings.warnBefore]);
}

function latestFailure(
  check: Check,
  result: Result,
  context: IncidentContext,
  earlier?: IncidentCheck,
): Omit<IncidentCheck, "since" | "streak"> {
  const { contract, now } = context;
  const { failingSegments } = result;
  return {
    check: check.id,
    metric: check.metric,
    property: result.property ?? undefined,
    symptom: symptomOf(check, result),
    ...(result.status === "fail" && ruleTypeOf(check.rule).usesBaseline && { isAnomaly: true }),
    evidence: evidenceOf(check, result, earlier?.evidence),
    consumers: affectedConsumers(contract, check).map(({ name }) => name),
    readers: nonEmpty(otherReadersOf(contract, check, context.readers ?? [])),
    confirmedAt: now,
    triedAt: now,
    ...(failingSegments && {
      segments: segmentsAfter(earlier?.owner && earlier.segments, failingSegments, now),
    }),
    // Only an SLA that is at risk is in an incident while it passes.
    ...(result.status === "pass" && { riskDefinition: riskDefinitionOf(check, context) }),
  };
}
