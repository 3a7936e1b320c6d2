import type { ThreadHead } from "../../store/outbox/queue.ts";
import { MAX_DIGEST_SIZE, digestSize } from "../../alerting/notifications/digest.ts";
import { WEEKLY_DIGEST } from "../../alerting/weekly-digest/decide.ts";
import { digestOf } from "../../lib/hash.ts";

/** The notifications that go out as one message. */
export interface DeliveryBatch {
  readonly id: string;
  readonly first: ThreadHead;
  readonly heads: readonly ThreadHead[];
  readonly uncertain: boolean;
}

/** Chooses a recipient's next message. With `digestThreshold` or more notifications waiting, that is a digest. */
export function nextBatch(heads: readonly ThreadHead[], digestThreshold: number): DeliveryBatch | undefined {
  const first = heads.find((head) => head.due);
  if (!first) return undefined;
  if (first.batchId !== null) {
    // It may have arrived, so it keeps its id and contents, by which the notifier can find it.
    const same = heads.filter((head) => head.batchId === first.batchId);
    return { id: first.batchId, first, heads: same, uncertain: true };
  }
  const others = heads.filter((head) => head !== first && mayJoinDigest(head) && head.batchId === null);
  const chosen =
    mayJoinDigest(first) && others.length + 1 >= digestThreshold ? whatFits([first, ...others]) : [first];
  return { id: idOf(chosen), first, heads: chosen, uncertain: false };
}

/** A digest gives each item one line, which would lose nearly all of a weekly one. */
function mayJoinDigest({ isEdit, reason }: ThreadHead): boolean {
  return !isEdit && reason !== WEEKLY_DIGEST;
}

/** A digest names everything in it, so what doesn't fit waits for the next. */
function whatFits(heads: readonly ThreadHead[]): ThreadHead[] {
  let size = 0;
  return heads.filter((head) => (size += digestSize(head.title)) <= MAX_DIGEST_SIZE);
}

function idOf(heads: readonly ThreadHead[]): string {
  return digestOf(...heads.map(({ id, thread, createdAt }) => [id, thread, createdAt]));
}
