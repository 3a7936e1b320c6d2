import { join } from "node:path";
import { onTestFinished } from "vitest";
import { parseConfig } from "../../src/config/load.ts";
import { openRunner } from "../../src/server/scheduler/runner.ts";
import { runTarget } from "../../src/server/scheduler/run-target.ts";
import { Teardown } from "../../src/server/shutdown.ts";
import { allTargets } from "../../src/store/catalog/targets.ts";
import type { Trigger } from "../../src/store/history/record-run.ts";
import { type ContractOptions, contractText, writeAtomically } from "../support/workspace.ts";
import { newStore } from "../support/store.ts";
import { tempDir } from "../support/temp-dir.ts";

const ignore = () => {};
const logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };

/** The daemon's runs without its clock and queue, on the warehouse `wh`. Times are ISO 8601 from the day of January 2030 on. */
export async function runsOn(wh: object, contracts: Record<string, ContractOptions | string>) {
  const store = await newStore();
  const dir = tempDir();
  for (const [id, content] of Object.entries(contracts)) {
    const text = typeof content === "string" ? content : contractText(id, content);
    writeAtomically(join(dir, "contracts", `${id}.yaml`), text);
  }
  const settings = { contracts: "contracts", warehouses: { wh }, operators: ["#platform"] };
  const config = parseConfig(JSON.stringify(settings), join(dir, "config.yaml"), {});
  const teardown = new Teardown();
  onTestFinished(() => teardown.run(logger));
  const runner = await openRunner(
    { config, logger, now: () => new Date(), sendAlerts: true },
    store,
    teardown,
  );
  await runner.contractSync.load();
  const targets = await allTargets(store.db);
  return {
    db: store.db,
    runner,
    run: async (id: string, time: string, trigger: Trigger = "schedule", slot = time) => {
      const now = new Date(`2030-01-${time}Z`);
      const target = targets.find(({ contractId }) => contractId === id)!;
      const task = { target, trigger, scheduledFor: new Date(`2030-01-${slot}Z`) };
      const record = await runTarget(
        { ...runner, now: () => now },
        { ...task, selectChecks: ({ checks }) => checks },
      );
      return record!.run;
    },
    /** Every notification so far, as "#channel reason". */
    notified: async () =>
      (await store.db("outbox").where({ is_edit: false }).orderBy("notice_id")).map(
        ({ address, reason }) => `${address} ${reason}`,
      ),
  };
}
