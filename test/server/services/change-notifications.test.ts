import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { parseConfig } from "../../../src/config/load.ts";
import { ContractSync } from "../../../src/server/contract-sync/contract-sync.ts";
import { enqueueChangeNotifications } from "../../../src/server/services/change-notifications.ts";
import { NOON } from "../../support/contract.ts";
import { contractText } from "../../support/workspace.ts";
import { newStore } from "../../support/store.ts";
import { tempDir } from "../../support/temp-dir.ts";

const ignore = () => {};
const logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };

it("sends each notification once among replicas, and one contract's failure holds up no other", async () => {
  const { db } = await newStore();
  const deprecated = (id: string) =>
    contractText(id, { status: "deprecated", settings: { consumers: [{ name: id, contacts: [`#${id}`] }] } });
  const dir = tempDir({ "a.json": deprecated("a"), "b.json": deprecated("b") });
  const warehouses = { wh: { type: "postgres", url: "postgres://127.0.0.1/shop" } };
  const config = parseConfig(JSON.stringify({ contracts: dir, warehouses }), join(dir, "config.yaml"), {});
  const contractSync = new ContractSync({ db, config, logger, now: () => NOON, sendAlerts: true });
  onTestFinished(() => contractSync.stop());
  await contractSync.load();
  const addresses = () => db("outbox").orderBy("notice_id").pluck("address");

  await db.raw("ALTER TABLE sightings ADD CONSTRAINT fault CHECK (contract_id <> 'a')");
  await expect(enqueueChangeNotifications(db, config, NOON)).rejects.toThrow("fault");
  expect(await addresses()).toEqual(["#b"]);

  await db.raw("ALTER TABLE sightings DROP CONSTRAINT fault");
  const counts = await Promise.all([1, 2, 3, 4].map(() => enqueueChangeNotifications(db, config, NOON)));
  expect(counts.sort((a, b) => a - b)).toEqual([0, 0, 0, 1]);
  expect(await addresses()).toEqual(["#b", "#a"]);
});
