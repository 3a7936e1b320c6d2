import { expect, it, onTestFinished } from "vitest";
import { nodesOf } from "../../stand-ins/slack/limits.ts";
import { startSlack } from "../../stand-ins/slack/server.ts";
import { startReverseProxy } from "../../support/reverse-proxy.ts";
import { startSmtp } from "../../support/smtp.ts";
import { contractText } from "../../support/workspace.ts";
import { at, HOURLY } from "../queries/fixture.ts";
import { startUi } from "./harness.ts";

const { db, site, seed, runAt, visit, serve } = await startUi();

const TOKEN = "secret-of-ada";

/** `orders` is about to break. Its alerts go to these contacts, through a Slack and a mail server on loopback. */
async function alerting(contacts: string[], http = {}) {
  const [slack, smtp] = await Promise.all([startSlack(), startSmtp()]);
  onTestFinished(async () => {
    await Promise.all([slack.close(), smtp.close()]);
  });
  const support = contacts.map((channel) =>
    channel.startsWith("#")
      ? { channel, tool: "slack" }
      : { channel, tool: "email", url: `mailto:${channel}` },
  );
  const orders = JSON.stringify({ ...JSON.parse(contractText("orders", { settings: HOURLY })), support });
  await seed({ orders }, { slack: slack.settings, email: smtp.settings, http });
  await site.warehouse.query("UPDATE orders SET amount = NULL");
  return { slack, smtp };
}

it("follows the links of Slack and mail through a proxy with TLS and a path, signs in and acts", async () => {
  const { replicas, publicUrl } = await startReverseProxy();
  const http = { publicUrl, tokens: [{ name: "ada", token: TOKEN, scope: "admin" }] };
  const { slack, smtp } = await alerting(["#owners", "ada@example.com"], http);
  await runAt(at("09:00"), { alerts: true });
  replicas.push((await serve()).url, (await serve()).url);
  const [link] = nodesOf(slack.posts[0].blocks).flatMap((node) => node.url ?? []);
  expect(link).toBe(`${publicUrl}/incidents/${(await db("incidents").first()).incident_id}`);
  expect(smtp.mails[0].text).toContain(link);

  const { page, said, signIn, press, follow, requests } = await visit(undefined, {
    baseURL: publicUrl,
    ignoreHTTPSErrors: true,
  });
  await page.goto(`${link}?utm_source=slack`);
  await signIn("wrong");
  await signIn(TOKEN);
  expect(await said("h1")).toBe("Contract broken: orders");
  expect(await page.context().cookies()).toMatchObject([{ path: "/data/contractd", secure: true }]);

  await page.goto("about:blank");
  await page.setContent(smtp.mails[0].html as string);
  await follow(() => page.getByRole("link", { name: "Open the incident" }).click());
  await press("Acknowledge");
  await page.locator("summary", { hasText: "Silence" }).click();
  await page.getByLabel("Why").fill(" ");
  await press("Silence alerts");
  await page.getByLabel("Why").fill("fixing");
  await press("Silence alerts");
  await press("End silence");
  expect(page.url()).toBe(link);
  expect(await said("#timeline")).toMatch(/Acknowledged by ada.*Silenced by ada.*Silence ended by ada/s);

  for (const path of ["incidents/", "contracts", "contracts/orders/", "consumers"]) {
    expect((await page.goto(`${publicUrl}/${path}`))!.status(), path).toBe(200);
    const targets = await page.evaluate<string[]>(
      `[...document.querySelectorAll("a[href], form")].map((each) => each.href ?? each.action)`,
    );
    expect(targets.filter((each) => !each.startsWith(`${publicUrl}/`))).toEqual([]);
  }
  await press("Sign out");
  expect([await page.title(), await page.context().cookies()]).toEqual(["Sign in · contractd", []]);
  expect(requests.filter((each) => !each.startsWith(`${publicUrl}/`))).toEqual([]);
});

it("shows what became of each alert in Slack and mail", async () => {
  const contacts = ["#owners", "#gone", "ada@example.com", "full@example.com", "left@example.com"];
  const { slack, smtp } = await alerting(contacts);
  const faults = { "full@example.com": 452, "left@example.com": 550 };
  smtp.fault = (step, address) => (step === "to" ? faults[address] : undefined);
  await runAt(at("09:00"), { alerts: true });
  const { page } = await visit(`/incidents/${(await db("incidents").first()).incident_id}`);
  const entry = (text: string) => page.locator("#timeline li", { hasText: text }).innerText();
  expect(await entry("#owners")).toMatch(/Alert to #owners\s+Delivered\s+Owner · Slack/);
  expect(await entry("#gone")).toMatch(/Not delivered.*channel_not_found/s);
  expect(await entry("ada@")).toMatch(/\sDelivered\s+Owner · Mail/);
  expect(await entry("full@")).toMatch(/Retrying.*452/s);
  expect(await entry("left@")).toMatch(/Not delivered.*550/s);

  smtp.fault = undefined;
  slack.fault = () => ({ error: "invalid_auth" });
  await site.warehouse.query("UPDATE orders SET amount = 1");
  await runAt(at("09:30"), { alerts: true });
  await page.reload();
  expect(await entry("Alert to full@")).toMatch(/\sDelivered.*attempts, sent at 2030-01-10 09:30 UTC/s);
  expect(await entry("Alert to full@")).not.toContain("452");
  expect(await entry("Resolution to #owners")).toMatch(
    /Not delivered yet.*slack.token.*sent once that is fixed/s,
  );
});
