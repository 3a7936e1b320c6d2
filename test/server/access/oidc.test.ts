import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, it, onTestFinished } from "vitest";
import { checkSignIn } from "../../../src/cli/doctor/sign-in.ts";
import { identifyOverNetwork } from "../../../src/server/api/access.ts";
import { createApp } from "../../../src/server/api/app.ts";
import { listen } from "../../../src/server/api/listen.ts";
import { createPage } from "../../../src/server/ui/app.tsx";
import { startBrowser } from "../../support/browser.ts";
import { startProvider } from "../../support/oidc-provider.ts";
import { startReverseProxy } from "../../support/reverse-proxy.ts";
import { tempDir } from "../../support/temp-dir.ts";
import { at, newFixture } from "../queries/fixture.ts";

const browser = await startBrowser();
afterAll(() => browser.close());

const GROUPS = [
  { group: "staff", scope: "read" },
  { group: "crm", scope: "operate", contracts: ["crm_*"] },
];

/** Two replicas behind a proxy. */
async function start() {
  const { replicas, publicUrl } = await startReverseProxy();
  const provider = await startProvider(`${publicUrl}/sign-in/callback`, {
    ada: ["staff", "crm"],
    eve: ["guests"],
  });
  const secretFile = join(tempDir({ secret: provider.settings.clientSecret }), "secret");
  const oidc = {
    ...provider.settings,
    clientSecret: `\${file:${secretFile}}`,
    groups: GROUPS,
    sessionLength: "2h",
  };
  const fixture = await newFixture(
    { crm_leads: { table: "missing" }, payments: { table: "missing" } },
    { http: { publicUrl, oidc } },
  );
  const { config, db, clock } = fixture;
  await fixture.runAt(at("09:00"));
  while (replicas.length < 2) {
    const service = { config, db: () => db, now: () => new Date(clock.now), page: createPage };
    const app = createApp({ ...service, identify: identifyOverNetwork(config.http) });
    const server = await listen(app, { ...config.http, port: 0 });
    onTestFinished(() => server.stop());
    replicas.push(server.url);
  }

  async function visit(path: string) {
    const context = await browser.newContext({ ignoreHTTPSErrors: true });
    onTestFinished(() => context.close());
    const page = await context.newPage();
    await page.goto(publicUrl + path);
    const press = (name: string) =>
      Promise.all([
        page.waitForEvent("load"),
        page.getByText(name, { exact: true }).and(page.locator("a, button")).click(),
      ]);
    return {
      page,
      press,
      cookies: () => context.cookies(`${publicUrl}/`),
      said: () => page.locator("body").innerText(),
      signIn: async (user: string) => {
        await press("Sign in with single sign-on");
        await page.getByLabel("User").fill(user);
        await press("Continue");
      },
    };
  }
  const audited = async () =>
    (await db("audit_log").orderBy("entry_id")).map(
      ({ actor, action, outcome }) => `${actor} ${action} ${outcome}`,
    );
  async function rotateSecret(secret: string) {
    writeFileSync(secretFile, secret);
    await config.rotation!.refresh();
  }
  return { ...fixture, rotateSecret, provider, publicUrl, replicas, visit, audited };
}

it("signs a person in from an alert's link, holds them to their groups, and ends the session", async () => {
  const { db, clock, publicUrl, replicas, visit, audited } = await start();
  const { incident_id: id } = await db("incidents").where({ contract_id: "crm_leads" }).first();
  const { page, press, said, signIn, cookies } = await visit(`/incidents/${id}`);
  expect(await said()).not.toMatch(/crm_leads|Access token/);
  await signIn("ada");
  expect(page.url()).toBe(`${publicUrl}/incidents/${id}`);
  await page.getByLabel("Note").fill("the loader is being fixed");
  await press("Acknowledge");
  expect(await said()).toContain("the loader is being fixed (ada@example.com)");

  await page.goto(`${publicUrl}/contracts/crm_leads`);
  await page.locator("summary", { hasText: "Silence" }).click();
  await page.getByLabel("Why").fill("backfill");
  await page.getByLabel("Starting at").fill("2030-01-11T22:00");
  await press("Silence alerts");
  expect(await said()).toMatch(/Alerts will be silenced.*Audit log.*Silence by ada@example.com \(page\)/s);
  expect(await db("silence_log").pluck("ends_at")).toEqual([new Date(at("23:00", 11))]);
  await press("Cancel silence");
  await page.goto(`${publicUrl}/contracts/payments`);
  expect(await page.locator("main button").count()).toBe(0);

  const [cookie, ...others] = await cookies();
  expect(cookie).toMatchObject({ path: "/data/contractd", secure: true, httpOnly: true, sameSite: "Lax" });
  expect(others).toEqual([]);
  expect(JSON.stringify(await db("sessions"))).not.toContain(cookie.value);
  const headers = { cookie: `${cookie.name}=${cookie.value}` };
  const statuses = () => Promise.all(replicas.map(async (url) => (await fetch(url, { headers })).status));
  clock.now = at("11:00");
  expect(await statuses()).toEqual([401, 401]);
  clock.now = at("10:59");
  expect(await statuses()).toEqual([200, 200]);
  await press("Sign out");
  expect([await statuses(), await cookies()]).toEqual([[401, 401], []]);
  expect(await audited()).toEqual(
    ["sign_in", "acknowledge", "silence", "unsilence", "sign_out"].map(
      (action) => `ada@example.com ${action} done`,
    ),
  );
  expect((await db("audit_log")).map(({ details }) => details.subject)).toEqual(Array(5).fill("ada"));
});

it("keeps the longest note when the session has expired", async () => {
  const { db, clock, visit } = await start();
  const { incident_id: id } = await db("incidents").where({ contract_id: "crm_leads" }).first();
  const { page, press, signIn } = await visit(`/incidents/${id}`);
  await signIn("ada");
  clock.now = at("12:00");
  await page.getByLabel("Note").fill("修".repeat(500));
  await press("Acknowledge");
  // The provider still knows this browser.
  await press("Sign in with single sign-on");
  expect(await page.getByLabel("Note").inputValue()).toBe("修".repeat(500));
});

it("signs nobody in without a group, or on an answer that belongs to another sign-in", async () => {
  const { db, config, rotateSecret, provider, publicUrl, visit, audited } = await start();
  expect(await checkSignIn(config)).toMatchObject([
    { status: "ok", message: expect.stringContaining(`${publicUrl}/sign-in/callback`) },
  ]);
  const outsider = await visit("/");
  await outsider.signIn("unknown");
  expect(await outsider.said()).toContain("did not sign you in: access_denied");
  await outsider.signIn("eve");
  expect(await outsider.said()).toContain("eve@example.com is in no group");

  for (const [part, problem] of [
    ["state", "was not started in this browser"],
    ["nonce", '"nonce"'],
    ["verifier", "invalid_grant"],
  ]) {
    const { page, press, said, cookies } = await visit("/");
    await press("Sign in with single sign-on");
    const [pending] = await cookies();
    await page.context().addCookies([{ ...pending, value: pending.value.replace(`${part}%3D`, "$&other") }]);
    await page.getByLabel("User").fill("ada");
    await press("Continue");
    expect(await said()).toContain(problem);
    expect(await cookies()).toHaveLength(part === "state" ? 1 : 0);
  }

  const { page, said, signIn, press } = await visit("/");
  await rotateSecret("a-revoked-secret");
  await signIn("ada");
  expect(await said()).toContain("invalid_client");
  // The provider accepts the next secret in the file, and so gives the person's address.
  await rotateSecret(provider.settings.clientSecret);
  const again = await visit("/");
  await again.signIn("eve");
  expect(await again.said()).toContain("eve@example.com is in no group");
  provider.server.close().closeAllConnections();
  Object.assign(config.http.oidc!, { issuer: `${provider.settings.issuer}/moved` });
  await page.goto(`${publicUrl}/`);
  await press("Sign in with single sign-on");
  expect(await said()).toContain("The sign-in provider can’t be used");
  expect(await checkSignIn(config)).toMatchObject([{ status: "error" }]);
  expect([await db("sessions"), await audited()]).toEqual([
    [],
    Array(2).fill("eve@example.com sign_in refused"),
  ]);
});
