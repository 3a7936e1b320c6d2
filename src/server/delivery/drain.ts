import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../../lib/time/units.ts";
import { claimLane, listWaitingLanes } from "../../store/outbox/lanes.ts";
import { type ThreadHead, listThreadHeads } from "../../store/outbox/queue.ts";
import { channelOf } from "../../channels/registry.ts";
import type { Recipient } from "../../channels/notification.ts";
import { serviceOf } from "../../channels/recipients.ts";
import type { DispatchContext } from "./context.ts";
import { nextBatch } from "./batch.ts";
import { digestThreshold, attemptDelivery } from "./attempt.ts";
import { reportUndeliverable } from "./undeliverable.ts";
import { groupBy } from "../../lib/collections.ts";

/** A Retry-After of up to this many seconds is waited out, `RATE_LIMIT_WAITS` times for each recipient. */
const MAX_WAIT_SECONDS = 10;
const RATE_LIMIT_WAITS = 3;

/** Tries everything undelivered once, whatever its back-off, and then the reports of what failed. */
export async function drain(context: DispatchContext): Promise<void> {
  const tried = new Set<string>();
  do {
    const recipients = (await listWaitingLanes(context.db)).map((lane) => lane.recipient);
    const queues = [...groupBy(recipients, serviceOf).values()];
    await Promise.all(queues.map((queue) => drainService(context, queue, tried)));
  } while (context.threads === undefined && (await reportUndeliverable(context)) > 0);
}

/** A worker whose send times out takes no more recipients, so a dead service costs one timeout and not one for each. */
async function drainService(context: DispatchContext, queue: Recipient[], tried: Set<string>): Promise<void> {
  const work = async (): Promise<void> => {
    for (let recipient = queue.shift(); recipient; recipient = queue.shift()) {
      if ((await drainLane(context, recipient, tried)) === "timedOut") return;
    }
  };
  const workers = queue[0] ? channelOf(queue[0]).traits.concurrency : 0;
  await Promise.all(Array.from({ length: workers }, work));
}

async function drainLane(
  context: DispatchContext,
  recipient: Recipient,
  tried: Set<string>,
): Promise<"done" | "timedOut"> {
  const untried = async (): Promise<ThreadHead[]> =>
    (await listThreadHeads(context.db, recipient))
      .filter(({ id, thread }) => !tried.has(id) && thread.startsWith(context.threads ?? ""))
      .map((head) => ({ ...head, due: true }));
  let waits = 0;
  while (!context.signal.aborted && (await untried()).length > 0) {
    const lease = await claimLane(context.db, recipient, MAX_WAIT_SECONDS);
    if (!lease) {
      await sleep(100);
      continue;
    }
    const heads = await untried();
    // Earlier runs don't count towards a storm, because with `--at` they may stand for other days.
    const batch = nextBatch(heads, digestThreshold({ ...lease, inStorm: false }));
    const { kind, retryAfter } = (await attemptDelivery(context, lease, batch)) ?? {};
    const limited = retryAfter !== undefined;
    if (limited && retryAfter <= MAX_WAIT_SECONDS && waits++ < RATE_LIMIT_WAITS) {
      await sleep(retryAfter * SECOND);
      continue;
    }
    for (const { id } of limited || kind === "timeout" ? heads : (batch?.heads ?? [])) tried.add(id);
    if (kind === "timeout") return "timedOut";
    if (limited) break;
  }
  return "done";
}
