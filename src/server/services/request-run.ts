import type { Knex } from "knex";
import { z } from "zod";
import { listOf } from "../../lib/text/format.ts";
import {
  type RequestOutcome,
  loadRequestOutcome,
  requestRun,
  type NewRunRequest,
} from "../../store/run-requests.ts";
import { listStatuses } from "../../store/history/status.ts";
import { explainUnmonitored } from "../../store/catalog/names.ts";
import { NotFoundError } from "../../store/errors.ts";
import { SECOND } from "../../lib/time/units.ts";
import { poll } from "../../lib/time/poll.ts";

const POLL_MS = 250;

/** Returns the request's id. */
export async function requestRuns(db: Knex, request: NewRunRequest): Promise<string> {
  const id = await requestRun(db, request);
  if (id === undefined) throw new NotFoundError(await explainNoRun(db, request));
  return id;
}

/** The outcome is still `pending` if the time runs out. This polls the store, because any replica may do the run. */
export function waitForOutcome(
  db: Knex,
  id: string,
  seconds: number,
  signal?: AbortSignal,
): Promise<RequestOutcome> {
  return poll(() => requireOutcome(db, id), {
    timeoutMs: seconds * SECOND,
    pauseMs: () => POLL_MS,
    isDone: ({ status }) => status !== "pending",
    signal,
  });
}

async function requireOutcome(db: Knex, id: string): Promise<RequestOutcome> {
  const outcome = z.guid().safeParse(id).success ? await loadRequestOutcome(db, id) : undefined;
  if (!outcome) throw new NotFoundError(`There is no request "${id}".`);
  return outcome;
}

async function explainNoRun(db: Knex, { contractId: contract, server }: NewRunRequest): Promise<string> {
  const servers = new Set((await listStatuses(db, { contract })).map((status) => status.server));
  if (servers.size > 0)
    return `"${contract}" is not monitored on "${server}", but on ${listOf([...servers])}.`;
  return explainUnmonitored(db, contract);
}
