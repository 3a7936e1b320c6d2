import type { Knex } from "knex";
import { markedAsExpected } from "../../alerting/incidents/actions.ts";
import { type Incident, type IncidentCheck, markableChecks } from "../../alerting/incidents/incident.ts";
import { withRechecks } from "../../alerting/incidents/rechecks.ts";
import { UserError } from "../../lib/errors.ts";
import { listOf } from "../../lib/text/format.ts";
import { lockTarget } from "../../store/catalog/targets.ts";
import { insertMarks } from "../../store/history/marks.ts";
import { saveRecheckState } from "../../store/incidents/recheck-states.ts";
import { lockState, lockWithRoots } from "../../store/incidents/state.ts";
import { applyEndings, findIncident, requireOpen } from "./incidents.ts";

export interface MarkRequest {
  readonly incidentId: string;
  /** By default, all of its anomaly and drift checks. */
  readonly checks?: readonly string[] | undefined;
  readonly by: string;
  readonly note?: string | undefined;
  readonly now: Date;
}

export interface Marked {
  readonly incident: Incident;
  /** The checks that this request has marked. None where it repeats an earlier one. */
  readonly checks: readonly string[];
}

/** Ends an incident's anomaly and drift failures, and stores what they found for their rules to allow. */
export async function markExpected(trx: Knex.Transaction, request: MarkRequest): Promise<Marked> {
  const { incidentId, by, note, now } = request;
  const { target } = await findIncident(trx, incidentId);
  // In the order in which a run takes them. One that was measured before this is then measured again.
  await lockTarget(trx, target);
  await lockWithRoots(trx, [target.contractId]);
  const incident = await findIncident(trx, incidentId);
  const checks = selectChecks(incident, request.checks).map(({ check }) => check);
  if (checks.length === 0) return { incident, checks };

  await insertMarks(trx, target, checks, now);
  const update = markedAsExpected(incident, checks, by, now.getTime(), note);
  await applyEndings(trx, [incident], [update], now);
  // Their latest results still fail, on the page and for `status`.
  const { recheckState } = await lockState(trx, target, now);
  const rechecks = checks.map((check) => ({ check, at: now.getTime() }));
  await saveRecheckState(trx, target, withRechecks(recheckState, rechecks));
  return { incident: update.incident, checks };
}

/** Those that are still to be marked. Throws unless the others have been. */
function selectChecks(incident: Incident, named: readonly string[] | undefined): IncidentCheck[] {
  const markable = markableChecks(incident);
  const ids = markable.map(({ check }) => check);
  const marked = incident.endings.filter(({ how }) => how === "expected").map(({ check }) => check);
  const unknown = named?.filter((check) => !ids.includes(check) && !marked.includes(check)) ?? [];
  if (unknown.length === 0 && ids.length + marked.length > 0)
    return markable.filter(({ check }) => named?.includes(check) ?? true);

  requireOpen(incident);
  if (ids.length > 0) {
    throw new UserError(
      `${listOf(unknown, 5)} can't be marked as expected. ` +
        `The anomaly and drift checks that fail in the incident ${incident.id} are: ${listOf(ids, 10)}.`,
    );
  }
  throw new UserError(
    `No anomaly or drift check fails in the incident ${incident.id}, and only those can be marked as expected. ` +
      "To accept another failure, add a waiver to the contract or change its rule.",
  );
}
