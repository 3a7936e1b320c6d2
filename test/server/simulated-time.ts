import { PassThrough } from "node:stream";
import { onTestFinished } from "vitest";
import { createDispatcher } from "../../src/server/delivery/dispatcher.ts";
import { enqueueRechecks, enqueueSlots } from "../../src/server/scheduler/queue/enqueue-due.ts";
import { runJob } from "../../src/server/scheduler/queue/run-job.ts";
import { RunQueue } from "../../src/server/scheduler/queue/run-queue.ts";
import type { Runner } from "../../src/server/scheduler/runner.ts";
import { WarehouseWatch } from "../../src/server/scheduler/watch/warehouse-watch.ts";
import { rewindCursors } from "../../src/store/catalog/targets.ts";

const { signal } = new AbortController();

/** The daemon's scheduler, queue, dispatcher and watch of one warehouse, on a clock that the test moves. */
export async function schedulerAt(start: Date, base: Runner, warehouse: string) {
  let clock = start;
  const runner = { ...base, now: () => clock };
  const queue = new RunQueue(runner);
  await queue.start();
  onTestFinished(() => queue.stop());
  await rewindCursors(runner.db, start);
  const watch = new WarehouseWatch(runner, queue, warehouse);
  let printed = "";
  const screen = new PassThrough().on("data", (text) => (printed += text));
  const dispatcher = createDispatcher({ ...runner, screen });

  async function poll() {
    await runner.db("watch_polls").update({ due_at: "-infinity" });
    await watch.step(signal);
  }

  /** Does all that is due. As after downtime, the slots since the last tick are one run. */
  async function tick(now: Date) {
    clock = now;
    for (;;) {
      await enqueueSlots(runner, queue);
      await enqueueRechecks(runner, queue);
      const claims = await queue.claim(warehouse, 10);
      if (claims.length === 0) return;
      for (const claim of claims) await (await runJob(runner, queue, claim, signal))?.diagnosing;
      await dispatcher.deliverOnce();
    }
  }

  await poll();
  return {
    tick,
    /** The alerts so far, as the console shows them. */
    printed: () => printed,
    /** Lets the watch see a change at that time, and again once it has settled. */
    noticeLoad: async (now: Date) => {
      clock = now;
      await poll();
      clock = new Date(now.getTime() + 10_000);
      await poll();
      await tick(clock);
    },
  };
}
