import type { Knex } from "knex";
import { recheckAfterSilences, silencesChanged } from "../../alerting/incidents/actions.ts";
import type { IncidentEvent } from "../../alerting/incidents/change.ts";
import type { Incident } from "../../alerting/incidents/incident.ts";
import { periodOf, timeOf } from "../../alerting/messages/phrases.ts";
import {
  covers,
  isRepeatOf,
  isSameRequest,
  type Silence,
  type SilenceScope,
} from "../../alerting/incidents/silence.ts";
import { UserError } from "../../lib/errors.ts";
import { NotFoundError } from "../../store/errors.ts";
import { listContractsWithIncidents, listTargetsWithIncidents } from "../../store/incidents/incidents.ts";
import {
  findSilence,
  insertSilence,
  listSilencedContracts,
  listSilences,
  updateSilence,
} from "../../store/incidents/silences.ts";
import { lockIncidents, lockState } from "../../store/incidents/state.ts";
import { recheckUnanswered, saveRecheckState } from "../../store/incidents/recheck-states.ts";
import { lock } from "../../store/sql.ts";
import type { TargetKey } from "../../store/catalog/keys.ts";
import { loadTarget } from "../../store/catalog/targets.ts";
import { applyUpdates } from "./apply-updates.ts";
import { lockOpenIncident } from "./incidents.ts";
import { shortId } from "../../lib/ids.ts";

interface SilenceOptions {
  readonly by: string;
  readonly reason: string;
  /** A silence never starts before now. */
  readonly from?: Date | undefined;
  readonly until: Date;
  readonly now: Date;
}

interface SilenceChange {
  readonly silence: Silence;
  /** Whether the same request was made before, so that nothing has changed. */
  readonly isRepeat: boolean;
  /** The open incidents that it has changed. */
  readonly incidents: readonly Incident[];
}

/** An incident's silence covers the checks that it has now. Any other covers all checks, whether or not they fail yet. */
export async function startSilence(
  trx: Knex.Transaction,
  scope: SilenceScope,
  { by, reason, now, from = now, until }: SilenceOptions,
): Promise<SilenceChange> {
  const createdAt = now.getTime();
  const [startsAt, endsAt] = [Math.max(createdAt, from.getTime()), until.getTime()];
  if (endsAt <= startsAt) {
    const start = startsAt === createdAt ? "now" : "its start";
    throw new UserError(
      `The silence would end at ${timeOf(endsAt)}, which is not after ${start}, ${timeOf(startsAt)}.`,
    );
  }
  const contractIds = await lockSilenced(trx, scope);
  const incident = scope.incidentId === null ? undefined : await lockOpenIncident(trx, scope.incidentId);
  const checks = incident?.problems.map(({ check, since }) => ({ check, since }));
  const silence = { ...scope, checks, id: shortId(), by, reason, createdAt, startsAt, endsAt };
  const earlier = (await listSilences(trx, now)).find((each) => isRepeatOf(each, silence));
  if (earlier) return { silence: earlier, isRepeat: true, incidents: [] };
  await insertSilence(trx, silence);
  const event = { kind: "silenced", by, detail: `${periodOf(silence)}: ${reason}` } as const;
  const incidents = await applyToIncidents(trx, silence, contractIds, event, now);
  return { silence, isRepeat: false, incidents };
}

export async function requireSilence(db: Knex, id: string): Promise<Silence> {
  const silence = await findSilence(db, id);
  if (!silence)
    throw new NotFoundError(`There is no silence "${id}". "contractd silence --list" lists them.`);
  return silence;
}

/**
 * Ends a silence now, or cancels one that has not started. So it does with any that the same request has made again, which
 * would keep the alerts muted. Its failing checks are rechecked, and alert if they still fail.
 */
export async function liftSilence(
  trx: Knex.Transaction,
  found: Silence,
  by: string,
  now: Date,
): Promise<SilenceChange> {
  const contractIds = await lockSilenced(trx, found);
  const silence = (await findSilence(trx, found.id)) ?? found;
  // A request that raced with this one may have lifted it at a later time.
  if (silence.liftedBy !== undefined || silence.endsAt <= now.getTime())
    return { silence, isRepeat: true, incidents: [] };
  const end = { endsAt: now.getTime(), liftedBy: by };
  const lifted = { ...silence, ...end };
  for (const each of await listSilences(trx, now))
    if (each.liftedBy === undefined && isSameRequest(each, silence))
      await updateSilence(trx, { ...each, ...end });
  const detail = lifted.endsAt < lifted.startsAt ? "before it started" : undefined;
  const incidents = await applyToIncidents(trx, lifted, contractIds, { kind: "unsilenced", by, detail }, now);
  // The operators learn of an outage that the silence has held back from the next run that meets it.
  if (lifted.warehouse !== undefined) await recheckUnanswered(trx, lifted.warehouse, now);
  return { silence: lifted, isRepeat: false, incidents };
}

/**
 * Locks the contracts whose incidents the silence may change, and gives their ids. The store has room for only a few
 * thousand locks, so of a wide silence's contracts those without an incident are left out.
 */
async function lockSilenced(trx: Knex.Transaction, scope: SilenceScope): Promise<string[]> {
  await lock(trx, "silences");
  const all = await listSilencedContracts(trx, scope);
  const ids = all.length > 1 ? await listContractsWithIncidents(trx, all) : all;
  await lockIncidents(trx, ids);
  return ids;
}

async function applyToIncidents(
  trx: Knex.Transaction,
  silence: Silence,
  contractIds: readonly string[],
  event: IncidentEvent,
  now: Date,
): Promise<Incident[]> {
  const covered: Incident[] = [];
  for (const contractId of contractIds) {
    for (const target of await listTargetsWithIncidents(trx, contractId)) {
      if (!(await isOnWarehouse(trx, target, silence.warehouse))) continue;
      const { incidents, silences, recheckState } = await lockState(trx, target, now);
      const updates = incidents
        .filter((incident) => !incident.resolved && covers(silence, incident))
        .map((incident) => silencesChanged(incident, silences, event, now.getTime()));
      await applyUpdates(trx, incidents, updates, now);
      const changed = updates.map(({ incident }) => incident);
      await saveRecheckState(trx, target, recheckAfterSilences(recheckState, changed, now.getTime()));
      covered.push(...changed);
    }
  }
  return covered;
}

/** A contract may be on other warehouses beside the silenced one. */
async function isOnWarehouse(db: Knex, target: TargetKey, warehouse: string | undefined): Promise<boolean> {
  return warehouse === undefined || (await loadTarget(db, target))?.warehouse === warehouse;
}
