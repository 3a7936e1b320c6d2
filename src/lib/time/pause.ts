import { setTimeout as sleep } from "node:timers/promises";

/** Rejects with the signal's reason, which Node's own timer wraps in an AbortError. */
export function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => signal?.throwIfAborted());
}
