import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parseConfig } from "../../src/config/load.ts";
import { formatInstant } from "../../src/lib/text/format.ts";
import { identifyOverNetwork } from "../../src/server/api/access.ts";
import { createApp } from "../../src/server/api/app.ts";
import { createPage } from "../../src/server/ui/app.tsx";
import { openRunner } from "../../src/server/scheduler/runner.ts";
import { runTarget } from "../../src/server/scheduler/run-target.ts";
import { Teardown } from "../../src/server/shutdown.ts";
import { makeHistory } from "../../sample/history/make-history.ts";
import { updateShop } from "../../sample/shop.ts";
import { readOverview } from "../../src/server/queries/overview.ts";
import { allTargets } from "../../src/store/catalog/targets.ts";
import { startBrowser } from "../support/browser.ts";
import { newStore } from "../support/store.ts";
import { tempDir } from "../support/temp-dir.ts";

const logger = { debug() {}, info() {}, warn() {}, error() {} };

/** The shop's contracts after their first run. */
async function started() {
  const [store, dir, teardown] = [await newStore(), tempDir(), new Teardown()];
  onTestFinished(() => teardown.run(logger));
  const planted = await updateShop(join(dir, "shop.duckdb"));
  const settings = {
    contracts: resolve("contracts"),
    warehouses: { sample: { type: "duckdb", path: "shop.duckdb" } },
  };
  const config = parseConfig(JSON.stringify(settings), join(dir, "config.yaml"), {});
  const runner = await openRunner(
    { config, logger, now: () => new Date(), sendAlerts: false },
    store,
    teardown,
  );
  await runner.contractSync.load();
  for (const target of await allTargets(store.db)) {
    await runTarget(runner, {
      target,
      trigger: "change",
      scheduledFor: new Date(),
      selectChecks: ({ checks }) => checks,
    });
  }
  const identify = identifyOverNetwork(config.http);
  return {
    db: store.db,
    app: createApp({ config, identify, db: () => store.db, now: runner.now, page: createPage }),
    make: (signal = new AbortController().signal) => makeHistory(runner, { days: 10, planted, signal }),
  };
}

test("the shop is backfilled once, which sends no alerts and leaves the present alone", async () => {
  const { db, app, make } = await started();
  const present = () => db("check_state").orderBy(["contract_id", "check_id"]);
  const [before, runs] = [await present(), await db("runs")];
  await expect(make(AbortSignal.abort())).rejects.toThrow(/abort/);
  expect(await db("runs")).toHaveLength(runs.length);

  expect([await make(), await make()]).toEqual([true, false]);
  expect(await present()).toEqual(before);
  expect(await db("outbox")).toEqual([]);
  expect(await db("check_results").where({ status: "error" })).toEqual([]);
  expect(await db("slo_daily").where("deadlines_due", ">", 1)).toEqual([]);
  const resolved = await db("incidents").where({ state: "resolved" });
  expect(resolved.map((each) => [each.contract_id, each.resolved_at - each.opened_at])).toEqual([
    ["daily-revenue", 3 * 3_600_000],
  ]);

  // Each check's incident begins with the failures that its history ends on.
  const { rows: starts } = await db.raw(`
    SELECT check_id, failing_since, opened_at, (
      SELECT min(checked_at) FROM check_results r WHERE (r.contract_id, r.check_id) = (c.contract_id, c.check_id)
        AND checked_at > ALL (SELECT checked_at FROM check_results
          WHERE (contract_id, check_id, status) = (c.contract_id, c.check_id, 'pass')) AND status = 'fail') AS first,
      (SELECT min(happened_at) FROM incident_events WHERE incident_id = c.incident_id AND kind = 'opened') AS first_event
    FROM incident_checks c JOIN incidents USING (incident_id, contract_id) WHERE ended_at IS NULL`);
  expect(starts.map((each) => each.failing_since)).toEqual(starts.map(({ first }) => first));
  expect(starts.map((each) => each.opened_at)).toEqual(starts.map((each) => each.first_event));
  const revenue = starts.find(({ check_id }) => check_id === "daily_revenue.loaded_at.deadline");
  expect(Date.now() - revenue.opened_at).toBeGreaterThan(12 * 3_600_000);
  const browser = await startBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.setContent(await (await app.request("/")).text());
  expect(await page.getByRole("row", { name: "Daily revenue" }).innerText()).toContain(
    `Failing since ${formatInstant(revenue.opened_at)}`,
  );

  const { contracts } = await readOverview(db, { limit: 10, offset: 0 }, new Date());
  // The two reports get no history.
  const weekAgo = contracts.map(({ days }) => days.at(-8)).filter((day) => day.compliantPercent !== null);
  expect(weekAgo).toMatchObject(Array(3).fill({ compliantPercent: 100, unknownPercent: 0 }));
});
