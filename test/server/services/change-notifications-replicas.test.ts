import { expect, it } from "vitest";
import { contractText, newWorkspace } from "../../support/workspace.ts";
import { until } from "../../support/until.ts";

const finance = { name: "finance", contacts: ["#finance"], uses: ["orders.coupon"] };
const FIRST = { required: ["amount", "coupon"], settings: { consumers: [finance] } };
const at = (day: string) => ["--at", `2030-${day}T09:00:00Z`];

function deprecated(consumers: object[]) {
  const text = contractText("orders", { ...FIRST, status: "deprecated", settings: { consumers } });
  const slaProperties = [{ property: "endOfLife", value: "2030-03-01" }];
  return JSON.stringify({ ...JSON.parse(text), slaProperties });
}

it("takes a consumer through a notice period, with each notification sent once by whichever replica", async () => {
  const site = await newWorkspace({ contracts: { orders: FIRST } });
  const sent = async () =>
    (await site.rows("SELECT reason, address FROM outbox WHERE state = 'sent' ORDER BY notice_id")).map(
      ({ reason, address }) => `${reason} ${address}`,
    );
  const replicas = await Promise.all([site.start(...at("01-10")), site.start(...at("01-10"))]);
  site.write("orders-2", contractText("orders", { version: "2.0.0" }));
  await until(async () => (await site.rows("SELECT FROM contracts")).length === 2);
  site.write("orders", deprecated([finance]));
  await until(async () => (await sent()).length > 0);
  const printed = (await Promise.all(replicas.map((replica) => replica.stop()))).map(({ stdout }) => stdout);
  expect(printed.join("").match(/orders version 1 is deprecated/g)).toHaveLength(1);
  expect(printed.join("")).toMatch(/2030-03-01[^]*orders\.coupon[^]*The property was removed/);

  await site.cli("run", "--once", "--no-alerts", ...at("02-23"));
  expect(await site.rows("SELECT FROM outbox")).toHaveLength(1);
  const { stdout } = await site.cli("run", "--once", ...at("02-23"));
  expect(stdout).toContain("Reminder: orders version 1 ends in 5d 15h");
  expect(await sent()).toEqual(["deprecated #finance", "reminder #finance"]);
});
