import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { BrowserContextOptions } from "playwright-core";
import { afterAll, onTestFinished } from "vitest";
import { loadConfig } from "../../../src/config/load.ts";
import { identifyOverNetwork } from "../../../src/server/api/access.ts";
import { createApp } from "../../../src/server/api/app.ts";
import { listen } from "../../../src/server/api/listen.ts";
import { createPage } from "../../../src/server/ui/app.tsx";
import { openStore } from "../../../src/store/open.ts";
import { startBrowser } from "../../support/browser.ts";
import { runOnceIn } from "../../support/in-process.ts";
import { type ContractOptions, newWorkspace } from "../../support/workspace.ts";
import { at } from "../queries/fixture.ts";

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
export const MARKUP = `</title></style><b id="injected">'"&amp;${"long".repeat(30)}`;

/** Much quicker than migrating a new database. The tables that a migration fills are kept. */
const EMPTY_STORE = `
  SET session_replication_role = replica;
  DO $$ DECLARE name text; BEGIN
    FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = 'contractd'
      AND tablename !~ '^(knex_|store_health|stand_in_secret)'
    LOOP EXECUTE format('DELETE FROM contractd.%I', name); END LOOP;
  END $$`;

const RESET_WAREHOUSE = `
  DROP SCHEMA public CASCADE;
  CREATE SCHEMA public;
  CREATE TABLE orders AS SELECT 1 AS amount, 'a' AS coupon`;

/**
 * One Chromium, one PostgreSQL store and one warehouse for a whole file: call it at the top level.
 * `seed` starts afresh. Tests that only read can share a `seed` that is made in `beforeAll`.
 */
export async function startUi() {
  const [browser, site] = await Promise.all([startBrowser(), newWorkspace()]);
  const store = await openStore({ store: site.store.url, stateDir: "" });
  afterAll(() => Promise.all([browser.close(), store.close()]));
  const clock = { now: at("09:00") };

  /** The HTTP side of a replica, until the test ends. Its clock is the test's, plus `skew` milliseconds. */
  async function serve(skew = 0) {
    const config = await loadConfig(join(site.dir, "config.yaml"));
    const identify = identifyOverNetwork(config.http);
    const now = () => new Date(Date.parse(clock.now) + skew);
    const app = createApp({ config, identify, db: () => store.db, now, page: createPage });
    const server = await listen(app, { ...config.http, port: 0 });
    onTestFinished(() => server.stop());
    return { app, url: server.url };
  }

  /** A new browser profile on a new replica, or on `baseURL`. */
  async function visit(path?: string, options: BrowserContextOptions = {}) {
    const url = options.baseURL ?? (await serve()).url;
    const context = await browser.newContext({ ...options, baseURL: url });
    onTestFinished(() => context.close());
    const page = await context.newPage();
    const requests: string[] = [];
    page.on("request", (request) => void requests.push(request.url()));
    if (path !== undefined) await page.goto(path);
    const follow = (act: () => Promise<unknown>) => Promise.all([page.waitForEvent("load"), act()]);
    const press = (name: string) => follow(() => page.getByRole("button", { name, exact: true }).click());
    return {
      page,
      url,
      requests,
      follow,
      press,
      said: (selector = "main") => page.locator(selector).innerText(),
      signIn: async (token: string) => {
        await page.getByLabel("Access token").fill(token);
        await press("Sign in");
      },
      tabTo: async (name: string) => {
        const focused = "document.activeElement.ariaLabel ?? document.activeElement.innerText";
        for (let presses = 0; (await page.evaluate(focused)) !== name; presses += 1) {
          if (presses === 100) throw new Error(`The Tab key doesn't reach "${name}".`);
          await page.keyboard.press("Tab");
        }
      },
    };
  }

  return {
    site,
    db: store.db,
    clock,
    serve,
    visit,
    /** Leaves an empty store, a warehouse with only `orders`, and these contracts and settings. */
    seed: async (contracts: Record<string, ContractOptions | string>, config: object = {}) => {
      await Promise.all([site.store.query(EMPTY_STORE), site.warehouse.query(RESET_WAREHOUSE)]);
      rmSync(join(site.dir, "contracts"), { recursive: true });
      mkdirSync(join(site.dir, "contracts"));
      for (const [id, content] of Object.entries(contracts)) site.write(id, content);
      site.configure(config);
      clock.now = at("09:00");
    },
    /** Sets the clock, and runs every contract. */
    runAt: (time: string, { alerts = false } = {}) => runOnceIn(site, (clock.now = time), alerts),
  };
}
