import { loadConfig } from "../config/load.ts";
import { messageOf } from "../lib/errors.ts";
import { formatDuration, listOf } from "../lib/text/format.ts";
import { poll } from "../lib/time/poll.ts";
import { SECOND } from "../lib/time/units.ts";
import type { ConsumerGate } from "../server/queries/consumer-gate.ts";
import { isUsable } from "../store/history/health.ts";
import { printNote } from "./output.ts";
import { BadRequestError, callStore } from "./store-api.ts";

export interface GateFlags {
  readonly config?: string;
  readonly at?: Date;
  readonly server?: string;
  readonly upstream?: boolean;
  readonly dataSince?: Date;
  /** Seconds. */
  readonly wait?: number;
}

/**
 * Asks for a consumer's status until it passes or the time is up. Each attempt opens the store and closes it, because
 * the daemon or `run --once` needs the embedded one to record what is waited for. The wait outlasts a store's outage.
 */
export async function waitAtGate(
  consumer: string,
  contract: string | undefined,
  { config: file, at, server, upstream, dataSince, wait = 0 }: GateFlags,
): Promise<ConsumerGate> {
  const config = await loadConfig(file, "store");
  const path = `/consumers/${encodeURIComponent(consumer)}/status`;
  let lastReason: string | undefined;

  async function attempt(elapsedMs: number): Promise<ConsumerGate | Error> {
    const query = { contract, server, upstream, dataSince, at: at && new Date(at.getTime() + elapsedMs) };
    const answer = await callStore<ConsumerGate>(config, { path, query }).catch((error: unknown) => {
      if (error instanceof BadRequestError || !(error instanceof Error)) throw error;
      return error;
    });
    if (hasPassed(answer) || elapsedMs >= wait * SECOND) return answer;
    const reason = answer instanceof Error ? config.redact(messageOf(answer)) : reasonOf(answer, upstream);
    if (reason !== lastReason)
      printNote(`Waiting up to ${formatDuration(wait - elapsedMs / SECOND)}: ${reason}`);
    lastReason = reason;
    return answer;
  }

  const answer = await poll(attempt, {
    timeoutMs: wait * SECOND,
    // This leaves the embedded store free for most of the time.
    pauseMs: (attemptMs) => Math.max(2 * SECOND, 4 * attemptMs),
    isDone: hasPassed,
  });
  if (answer instanceof Error) throw answer;
  return answer;
}

function hasPassed(answer: ConsumerGate | Error): boolean {
  return !(answer instanceof Error) && isUsable(answer.status);
}

function reasonOf({ contracts, upstream }: ConsumerGate, countsUpstream: boolean = false): string {
  const blocking = [...contracts, ...(countsUpstream ? upstream : [])].filter(
    ({ status }) => !isUsable(status),
  );
  return listOf(
    blocking.map(({ contract, status }) => `${contract} (${status})`),
    5,
  );
}
