import { randomUUID } from "node:crypto";
import type { Incident } from "../../alerting/incidents/incident.ts";
import { contractsOf, type Silence, type SilenceScope } from "../../alerting/incidents/silence.ts";
import type { GatedBatch } from "../../alerting/notifications/gated-batch.ts";
import { silenceNotifications } from "../../alerting/notifications/silenced.ts";
import type { Contract } from "../../contract/model.ts";
import { uuidOf } from "../../lib/hash.ts";
import type { AuditDetails } from "../../store/audit-log.ts";
import { listSilencedContracts } from "../../store/incidents/silences.ts";
import { enqueue } from "../../store/outbox/enqueue.ts";
import { lockEarlierRequest } from "../../store/run-requests.ts";
import type { AccessRequest } from "../access/authorize.ts";
import { acknowledge, findIncident } from "./incidents.ts";
import { markExpected, type MarkRequest } from "./mark-expected.ts";
import type { ActionDefinition } from "./perform.ts";
import { recordBatch } from "./record-batch.ts";
import { requestRuns } from "./request-run.ts";
import { liftSilence, requireSilence, startSilence } from "./silence.ts";
import {
  loadSilencedContracts,
  refuseUnknownNames,
  resolveScope,
  type SilenceSubject,
} from "./silence-scope.ts";

interface RunInput {
  readonly contractId: string;
  readonly server?: string | undefined;
  /** Chosen by the caller. Its requests with the same key, contract and server are one. */
  readonly key?: string | undefined;
  /** For a button: a second press joins the first. A pipeline needs a run that starts after each of its requests. */
  readonly joinsOpenRequest?: boolean;
}

/** Gives the request's id. */
export const runAction: ActionDefinition<RunInput, string> = {
  operation: "run",
  prepare: ({ contractId, server, key, joinsOpenRequest = false }, { actor, now }) => ({
    contracts: [contractId],
    details: { server },
    async apply(trx) {
      const id = key ? uuidOf(actor.subject ?? actor.name, contractId, server, key) : randomUUID();
      const wanted = { id, contractId, server, by: actor.name, now };
      const earlier = await lockEarlierRequest(trx, wanted, joinsOpenRequest);
      const request = earlier ?? (await requestRuns(trx, wanted));
      return { result: request, isRepeat: earlier !== undefined, details: { request } };
    },
  }),
};

export const acknowledgeAction: ActionDefinition<
  { incidentId: string; note?: string | undefined },
  Incident
> = {
  operation: "acknowledge",
  async prepare(input, { db, config, actor, now }) {
    const { id: incidentId, target } = await findIncident(db, input.incidentId);
    const note = input.note ? config.redact(input.note) : undefined;
    return {
      contracts: [target.contractId],
      details: { incident: incidentId, note },
      async apply(trx) {
        const { incident, isRepeat } = await acknowledge(trx, { incidentId, by: actor.name, note, now });
        return { result: incident, isRepeat };
      },
    };
  },
};

export const expectAction: ActionDefinition<Omit<MarkRequest, "by" | "now">, Incident> = {
  operation: "expect",
  async prepare({ checks, ...input }, { db, config, actor, now }) {
    const { id: incidentId, target } = await findIncident(db, input.incidentId);
    const note = input.note ? config.redact(input.note) : undefined;
    return {
      contracts: [target.contractId],
      details: { incident: incidentId, checks, note },
      async apply(trx) {
        const marked = await markExpected(trx, { incidentId, checks, by: actor.name, note, now });
        if (marked.checks.length === 0) return { result: marked.incident, isRepeat: true };
        return { result: marked.incident, details: { checks: marked.checks } };
      },
    };
  },
};

export interface SilenceInput extends SilenceSubject {
  readonly reason: string;
  readonly from?: Date | undefined;
  readonly until: Date;
}

export const silenceAction: ActionDefinition<SilenceInput, Silence> = {
  operation: "silence",
  async prepare({ from, until, ...input }, { db, config, actor, now }) {
    const scope = await resolveScope(db, input);
    const reason = config.redact(input.reason);
    let contracts: string[] = [];
    let silenced: Contract[] = [];
    return {
      contracts: reachOf(scope),
      until: until.getTime(),
      details: { ...detailsOf(scope), reason, from: from?.toISOString(), until: until.toISOString() },
      async load() {
        await refuseUnknownNames(db, scope, config);
        contracts = await listSilencedContracts(db, scope);
        silenced = await loadSilencedContracts(db, contracts);
      },
      async apply(trx) {
        const options = { by: actor.name, reason, from, until, now };
        const { silence, isRepeat, incidents } = await startSilence(trx, scope, options);
        const names = [actor.name, ...(actor.aliases ?? [])];
        const isSignedIn = actor.authentication === "token" || actor.authentication === "oidc";
        const set = { silence, names, isSignedIn, contracts: silenced, incidents };
        if (!isRepeat) await enqueue(trx, silenceNotifications(set, config, now), now);
        return { result: silence, isRepeat, contracts, details: { silence: silence.id } };
      },
    };
  },
};

export const unsilenceAction: ActionDefinition<{ silenceId: string }, Silence> = {
  operation: "unsilence",
  async prepare({ silenceId }, { db, actor, now }) {
    const found = await requireSilence(db, silenceId);
    return {
      contracts: reachOf(found),
      details: { ...detailsOf(found), silence: found.id },
      async apply(trx) {
        const { silence, isRepeat } = await liftSilence(trx, found, actor.name, now);
        return { result: silence, isRepeat, contracts: await listSilencedContracts(trx, silence) };
      },
    };
  },
};

/** `gate --notify`. */
export const gateAction: ActionDefinition<GatedBatch & { readonly startedAt: Date }, void> = {
  operation: "gate",
  prepare: (batch, { config, now }) => ({
    contracts: [batch.contract.id],
    details: { source: batch.source, object: batch.report.object, batch: batch.report.outcome },
    apply: async (trx) => ({ result: await recordBatch(trx, batch, config, now) }),
  }),
};

function reachOf(scope: SilenceScope): AccessRequest["contracts"] {
  return scope.warehouse === undefined ? contractsOf(scope) : "all";
}

function detailsOf({
  contractId,
  server,
  object,
  incidentId,
  warehouse,
  downstream,
}: SilenceScope): AuditDetails {
  return { incident: incidentId, server, object, warehouse, downstreamOf: downstream && contractId };
}
