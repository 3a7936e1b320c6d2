import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, it, onTestFinished } from "vitest";
import { at, FINANCE, HOURLY } from "../queries/fixture.ts";
import { contractText } from "../../support/workspace.ts";
import { MARKUP, startUi } from "./harness.ts";

const { db, site, seed, runAt, visit } = await startUi();

const TOKEN = "admin-0123456789";

/** The contract `orders` has been broken since 09:00. */
async function visiting(contracts: object, http = {}) {
  await seed({ orders: { settings: { ...HOURLY, consumers: [FINANCE] } }, ...contracts }, { http });
  await runAt(at("08:00"));
  await site.warehouse.query("UPDATE orders SET amount = NULL");
  await runAt(at("09:00"), { alerts: true });
  return { ...(await visit()), incident: () => db("incidents").where({ contract_id: "orders" }).first() };
}

it("signs in from an alert's link, acknowledges, silences, asks for a run and signs out", async () => {
  const { page, press, said, incident, requests } = await visiting(
    {},
    { tokens: [{ name: "ada", token: TOKEN, scope: "admin" }] },
  );
  await page.goto(`/incidents/${(await incident()).incident_id}`);
  await page.getByLabel("Access token").fill("wrong");
  await press("Sign in");
  expect(await said()).toContain("isn’t valid");
  await page.getByLabel("Access token").fill(TOKEN);
  await press("Sign in");
  expect(await said()).toMatch(/Contract broken: orders.*IS NULL.*Alert to #owners/s);

  await press("Acknowledge");
  expect(await incident()).toMatchObject({ state: "acknowledged", acknowledged_by: "ada" });
  await page.locator("summary", { hasText: "Silence" }).click();
  await page.getByLabel("For how long").selectOption("4 hours");
  await page.getByLabel("Why").fill(MARKUP);
  await press("Silence alerts");
  expect(await said()).toContain(`until 2030-01-10 13:00 UTC, by ada: ${MARKUP}`);
  await press("End silence");
  expect(await said()).toContain("Silence ended by ada");

  await press("Run now");
  expect(await said()).toContain("A run has been requested");
  expect(await db("run_requests").pluck("requested_by")).toEqual(["ada"]);

  expect(JSON.stringify([requests, await page.context().cookies()])).not.toContain(TOKEN);
  await press("Sign out");
  expect(await page.title()).toBe("Sign in · contractd");
});

it("is searched and read by keyboard", async () => {
  const { page, follow, said, tabTo } = await visiting({ other: { required: ["coupon"], settings: HOURLY } });
  const rows = () => page.locator("tbody tr").allInnerTexts();
  await page.goto("/");
  expect(await rows()).toEqual([
    expect.stringMatching(/Broken\s+orders/),
    expect.stringMatching(/Healthy\s+other/),
  ]);
  await tabTo("Search");
  await follow(() => page.keyboard.type("amount\n"));
  expect(await rows()).toHaveLength(1);
  await tabTo("orders");
  await follow(() => page.keyboard.press("Enter"));
  const chart = page.getByRole("img", {
    name: "History of orders.amount.nullValues: 2 results, from 0 to 1; 1 failed",
  });
  await page.goto(`${page.url()}&days=1`);
  expect(await chart.isVisible()).toBe(true);
  await tabTo("finance");
  await follow(() => page.keyboard.press("Enter"));
  expect(await said()).toContain("Something that this consumer reads is broken");
});

it("keeps text as text, fits a phone and fetches nothing else, in every view", async () => {
  const consumers = [{ name: MARKUP, contacts: ["#odd"] }];
  const odd = JSON.parse(contractText("odd", { settings: { ...HOURLY, consumers, regulations: [MARKUP] } }));
  Object.assign(odd, { name: MARKUP, description: { purpose: MARKUP } });
  odd.schema[0].properties.push({ name: MARKUP, description: MARKUP, classification: MARKUP });
  const { page, said, requests, url } = await visiting({ odd: JSON.stringify(odd) });
  const complaints: string[] = [];
  page.on("console", (message) => void complaints.push(message.text()));
  await page.setViewportSize({ width: 360, height: 700 });
  await page.emulateMedia({ colorScheme: "dark" });
  const { incident_id: id } = await db("incidents").where({ contract_id: "odd" }).first();
  const name = encodeURIComponent(MARKUP);
  const paths = ["/", "/contracts/odd", "/incidents", `/incidents/${id}`, "/consumers", `/consumers/${name}`];
  for (const path of paths) {
    const response = await page.goto(path);
    expect(response!.headers()["content-security-policy"]).toMatch(/^default-src 'none'; style-src 'sha256-/);
    expect(await said(), path).toContain(MARKUP);
    const seen = await page.evaluate(`[
      document.querySelectorAll("#injected, script, [style]").length,
      document.documentElement.scrollWidth,
      getComputedStyle(document.body).backgroundColor]`);
    expect(seen, path).toEqual([0, 360, "rgb(12, 14, 19)"]);
  }
  expect(requests).toEqual(paths.map((path) => url + path));
  expect(complaints).toEqual([]);
});

it("refuses a form on another local site, where there is no token", async () => {
  const { page, press, said, incident, url } = await visiting({});
  const form = `<form method="post" action="${url}/incidents/${(await incident()).incident_id}/ack"><button>Go</button></form>`;
  const other = createServer((_, response) => response.setHeader("content-type", "text/html").end(form));
  await once(other.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => other.close().closeAllConnections());
  await page.goto(`http://127.0.0.1:${(other.address() as AddressInfo).port}/`);
  await press("Go");
  expect(await said()).toContain("Another site may not change anything");
  expect((await incident()).state).toBe("open");
});
