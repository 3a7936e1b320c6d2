import { expect, it } from "vitest";
import { identifyLocally } from "../../../src/server/api/access.ts";
import { createApp } from "../../../src/server/api/app.ts";
import { createPage } from "../../../src/server/ui/app.tsx";
import { newDatabase } from "../../support/postgres.ts";
import { contractText } from "../../support/workspace.ts";
import { runsOn } from "../in-process.ts";
import { FINANCE, GROWTH, HOURLY } from "./fixture.ts";

const UNPARSABLE = "}{";

/** Three of these are more than a replica keeps parsed. */
const long = (id: string, settings: object) =>
  `${contractText(id, { required: ["amount", "coupon"], settings: { ...HOURLY, ...settings } })}\n#${"x".repeat(700_000)}`;

it("lists the consumers without parsing a contract that the replica has loaded", async () => {
  const warehouse = await newDatabase();
  await warehouse.query("CREATE TABLE orders AS SELECT 1 AS amount, NULL::text AS coupon");
  const waivers = [{ check: "orders.coupon.nullValues", reason: "old", until: "2030-01-10T09:30:00Z" }];
  const contracts = {
    a: long("a", { consumers: [FINANCE] }),
    b: long("b", { consumers: [GROWTH] }),
    c: long("c", { consumers: [{ ...GROWTH, name: "ops" }], waivers }),
  };
  const { db, runner, run } = await runsOn({ type: "postgres", url: warehouse.url }, contracts);
  for (const id of Object.keys(contracts)) await run(id, "10T09:00");
  const get = (path: string, time: string) =>
    createApp({
      config: runner.config,
      identify: identifyLocally,
      db: () => db,
      now: () => new Date(`2030-01-10T${time}Z`),
      page: createPage,
      findOutline: (text) => runner.contractSync.findOutline(text.replace(UNPARSABLE, "")),
    }).request(path);
  const statusesAt = async (time: string) =>
    (await (await get("/api/v1/consumers", time)).json()).consumers.map(({ status }) => status);

  await db.raw("UPDATE monitored_contracts SET text = ? || text", [UNPARSABLE]);
  expect(await statusesAt("09:10")).toEqual(["pass", "fail", "warning"]);
  expect(await statusesAt("09:40")).toEqual(["pass", "fail", "fail"]);
  expect((await get("/consumers", "09:10")).status).toBe(200);

  // Another replica has published a version that this one's files lack.
  const text = contractText("a", {
    required: ["amount", "id"],
    settings: { consumers: [{ ...FINANCE, uses: ["orders"] }] },
  });
  await db("monitored_contracts").where({ contract_id: "a" }).update({ text });
  expect(await statusesAt("09:10")).toEqual(["unknown", "fail", "warning"]);
});
