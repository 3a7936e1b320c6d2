import { expect, it } from "vitest";
import { until } from "../../support/until.ts";
import { at, HOURLY } from "../queries/fixture.ts";
import { MARKUP, PHONE, startUi } from "./harness.ts";

const { db, site, clock, seed, runAt, serve, visit } = await startUi();

const TOKENS = [
  { name: "reader", scope: "read" },
  { name: "runner", scope: "run" },
  { name: "crm", scope: "operate", contracts: ["crm_*"] },
  { name: "ada", scope: "operate" },
].map((each) => ({ ...each, token: `secret-of-${each.name}` }));

/** `orders` has been broken since 09:00. Gives the path of its incident. */
async function broken(http = {}) {
  await seed({ orders: { settings: HOURLY } }, { http });
  await site.warehouse.query("UPDATE orders SET amount = NULL");
  await runAt(at("09:00"));
  return `/incidents/${(await db("incidents").first()).incident_id}`;
}

const post = (app, path: string, form = {}) =>
  app.request(path, { method: "POST", body: new URLSearchParams(form), signal: AbortSignal.abort() });
const events = () => db("incident_events").orderBy("event_id").pluck("kind");

async function silence({ page, press }, reason: string) {
  await page.locator("summary", { hasText: "Silence" }).click();
  await page.getByLabel("For how long").selectOption("4 hours");
  await page.getByLabel("Why").fill(reason);
  await press("Silence alerts");
}

it("does each action once where two presses race on two replicas, though their clocks differ", async () => {
  const incident = await broken();
  const replicas = [await serve(), await serve(-300)];
  const race = (path: string, form = {}) => Promise.all(replicas.map(({ app }) => post(app, path, form)));
  await race(`${incident}/ack`, { note: "on it" });
  await race("/contracts/orders/run", { server: "wh", key: "a" });
  await race(`${incident}/silence`, { hours: 1, reason: "raced" });
  const [{ silence_id: id }, ...others] = await db("silences");
  await race(`/silences/${id}/lift`);
  expect(others).toEqual([]);
  expect(await db("run_requests")).toHaveLength(1);

  // The press with the later time gets there first.
  for (const { app } of replicas) await post(app, "/contracts/orders/silence", { hours: 1, reason: "late" });
  const [{ silence_id: late }] = await db("silence_log").where({ reason: "late" });
  for (const { app } of replicas) await post(app, `/silences/${late}/lift`);
  expect(await events()).toEqual([
    "opened",
    "acknowledged",
    "silenced",
    "unsilenced",
    "silenced",
    "unsilenced",
  ]);
});

it("ends a silence that was asked for again later, and says where another one remains", async () => {
  const incident = await broken();
  const { app } = await serve();
  await post(app, `${incident}/silence`, { hours: 1, reason: "fixing" });
  clock.now = at("09:10");
  await post(app, `${incident}/silence`, { hours: 1, reason: "fixing" });
  await post(app, "/contracts/orders/silence", { hours: 4, reason: "backfill", server: "wh" });
  clock.now = at("09:20");
  const { page, follow, said } = await visit(incident);
  await follow(() => page.getByRole("button", { name: "End silence" }).first().click());
  expect(await page.getByRole("status").allInnerTexts()).toEqual([
    expect.stringContaining("silenced for every check of orders on wh, until 2030-01-10 13:10 UTC"),
  ]);
  expect(await said("#timeline")).toMatch(/Silence ended by local\s+another silence is still active/);
});

it("says what is silenced, and only for as long as that fails", async () => {
  const visitor = await visit(await broken());
  await silence(visitor, "fixing");
  const { page, said } = visitor;
  await page.goto("/contracts/orders");
  expect(await said()).toMatch(/Alerts are silenced for orders.amount.nullValues in the incident \w+, until/);
  await site.warehouse.query("UPDATE orders SET amount = 1");
  await runAt(at("09:30"));
  await page.reload();
  expect(await said()).not.toContain("Alerts are silenced");
});

it("refuses a reason that is blank or too long in words, and keeps the form", async () => {
  await broken();
  const visitor = await visit("/contracts/orders?days=7");
  const { page, said, press } = visitor;
  const why = page.getByLabel("Why");
  await silence(visitor, "   ");
  expect(await said()).toContain("That was not done. The reason must say why");
  expect(await why.getAttribute("aria-invalid")).toBe("true");

  const long = MARKUP.padEnd(612, "x");
  await why.clear();
  await page.keyboard.insertText(long);
  await page.getByLabel("Starting at").fill("2030-03-01T09:00");
  await page.getByLabel("Which contracts").selectOption("downstream");
  await press("Silence alerts");
  expect(await said()).toContain("The reason has 612 characters, and may have at most 500.");
  expect(await why.inputValue()).toBe(long);
  expect(await db("silence_log")).toEqual([]);

  await why.fill("backfill");
  await press("Silence alerts");
  expect(page.url()).toMatch(/\/contracts\/orders\?days=7$/);
  expect(await said()).toContain(
    "will be silenced for orders on wh and all that is downstream (nothing), from 2030-03-01 09:00 UTC until 2030-03-01 13:00 UTC",
  );
});

it("runs once for one form, and says once when the run ended and what it found", async () => {
  const { page, said, url } = await visit(await broken());
  const key = await page.locator("[name=key]").inputValue();
  await page.getByRole("button", { name: "Run now" }).click({ noWaitAfter: true });
  await until(() => db("run_requests").first());
  await db("run_requests").update({ run_id: db("run_log").max("run_id") });
  await page.waitForURL(/request=/);
  expect(await said(".banner")).toMatch(
    /ended at 2030-01-10 09:00 UTC. The status of orders: broken.\s+orders.amount.nullValues: 1 of 1 row is NULL/,
  );
  await page.reload();
  expect(await said()).not.toContain("The run has ended");
  clock.now = at("09:11");
  expect(await (await fetch(page.url())).text()).not.toContain("The run has ended");

  const { app } = await serve();
  await post(app, "/contracts/orders/run", { server: "wh", key });
  expect(await db("run_requests")).toHaveLength(1);
  const call = async (given: string) => {
    const init = { method: "POST", headers: { "Idempotency-Key": given } };
    return (await (await fetch(`${url}/api/v1/contracts/orders/runs`, init)).json()).request;
  };
  expect(new Set(await Promise.all(["load 1", "load 1", "load 2"].map(call))).size).toBe(2);
});

it.each([
  ["reader", [], 'You can only read this page. Acknowledging needs the scope "operate"'],
  ["runner", ["Run now"], 'Some buttons are hidden. Acknowledging needs the scope "operate"'],
  ["crm", [], '"crm" has the scope "operate" only on crm_*'],
])("tells %s why buttons are missing", async (name, buttons, reason) => {
  const incident = await broken({ tokens: TOKENS });
  const { page, signIn, said } = await visit(incident);
  await signIn(`secret-of-${name}`);
  expect(await page.locator("main button").allInnerTexts()).toEqual(buttons);
  expect(await said()).toContain(reason);
  const refused = await page.request.post(`${incident}/ack`, { form: {} });
  expect([refused.status(), await refused.text()]).toEqual([
    403,
    expect.stringContaining("scope &quot;operate"),
  ]);
  await page.goto("/contracts/orders");
  expect(await said()).toMatch(/(only read this page|buttons are hidden). Silencing/);
});

it("says that an action after the sign-in has expired was not done, and offers it again", async () => {
  const incident = await broken({ tokens: TOKENS });
  const visitor = await visit(incident);
  const { page, signIn, said, press } = visitor;
  await signIn("secret-of-ada");
  clock.now = at("09:00", 20);
  await silence(visitor, MARKUP);
  expect(await said()).toContain("Your sign-in has ended, so that was not done");
  await signIn("wrong");
  await signIn("secret-of-ada");
  expect(await said()).toContain("This has not been done yet");
  expect(await db("silence_log")).toEqual([]);
  await press("Silence alerts");
  expect(page.url()).toContain(incident);
  expect(await db("silence_log")).toMatchObject([{ reason: MARKUP, ends_at: new Date(at("13:00", 20)) }]);
});

it("keeps the longest note through a sign-in, and gives a longer one back to be copied", async () => {
  const incident = await broken({ tokens: TOKENS });
  const { page, signIn, said, press } = await visit(incident, PHONE);
  await signIn("secret-of-ada");
  const acknowledgeOn = async (day: number, note: string) => {
    clock.now = at(`09:${day}`, day);
    await page.getByLabel("Note").fill(note);
    await press("Acknowledge");
  };
  await acknowledgeOn(17, "修".repeat(500));
  await signIn("secret-of-ada");
  expect(await page.getByLabel("Note").inputValue()).toBe("修".repeat(500));

  await acknowledgeOn(24, "not mine to send");
  await signIn("secret-of-reader");
  expect(await said()).toMatch(/needs the scope "operate".*You wrote: not mine to send/s);
  await press("Sign out");
  await signIn("secret-of-ada");
  await page.goto(incident);

  const pasted = MARKUP.padEnd(4000, "x");
  await acknowledgeOn(31, pasted);
  expect(await said()).toContain(`too long to keep. Copy it first: ${pasted}`);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(PHONE.viewport.width);
  await signIn("secret-of-ada");
  expect(await said()).toContain("This has not been done yet");
});

it("pages the audit log: a contract's for a reader, and the whole of it for an admin", async () => {
  const incident = await broken({ tokens: TOKENS, token: "secret-of-admin" });
  const { page, signIn, said, press, follow } = await visit(incident, PHONE);
  const open = (name: string) => follow(() => page.getByRole("link", { name, exact: true }).click());
  await signIn("secret-of-reader");
  for (let count = 0; count < 21; count += 1) await page.request.post(`${incident}/ack`, { form: {} });
  expect(await said("nav")).not.toContain("Audit");
  await page.goto("/audit-log");
  expect(await said()).toContain('Reading the whole audit log needs the scope "admin"');
  await page.goto("/contracts/orders");
  await follow(() => page.locator("#audit").getByText("See all").click());
  expect(await page.locator("main li").count()).toBe(21);
  expect(await said("main li:first-child")).toMatch(
    /Acknowledge by reader \(page\).*refused.*needs the scope/s,
  );

  await press("Sign out");
  await signIn("secret-of-admin");
  await open("Audit");
  expect(await said()).toMatch(/Sign in by admin.*Sign out by reader.*orders · incident/s);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(PHONE.viewport.width);
  await page.goto("/audit-log?limit=23");
  await open("Next");
  expect(await page.locator("main li").allInnerTexts()).toEqual([
    expect.stringMatching(/^Sign in by reader/),
  ]);
});
