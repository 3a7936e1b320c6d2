import { expect, it } from "vitest";
import { listFailingChecks } from "../../../src/store/overview/failing-checks.ts";
import { resultsRead } from "../../support/long-history.ts";
import { contractText } from "../../support/workspace.ts";
import { at, FINANCE, HOURLY } from "../queries/fixture.ts";
import { PHONE, startUi } from "./harness.ts";

const { db, site, seed, runAt, visit, serve } = await startUi();

const setRows = (select: string) => site.warehouse.query(`DELETE FROM orders; INSERT INTO orders ${select}`);
const withNulls = (count: number) =>
  setRows(`SELECT nullif(n <= ${count}, true)::int, 'a' FROM generate_series(1, 1000) n`);

it("charts an outage by its first failure, its extreme and its end, and gives the values as a table", async () => {
  await seed({ orders: { settings: HOURLY } });
  for (const [minute, count] of [5, 900, 20, 2, 0].entries()) {
    await withNulls(count);
    await runAt(at(`09:0${minute}`));
  }
  const { checks } = await (await (await serve()).app.request("/api/v1/contracts/orders/checks")).json();
  expect(checks.find(({ metric }) => metric === "nullValues")).toMatchObject({
    totals: { results: 5, failures: 4 },
    history: [
      { at: at("09:00"), status: "fail", value: 5 },
      { at: at("09:01"), status: "fail", value: 900 },
      { at: at("09:04"), status: "pass", value: 0 },
    ],
  });

  const { page, tabTo } = await visit("/contracts/orders?days=1", PHONE);
  const card = page.locator(".check");
  const chart = card.getByRole("img", { name: "5 results, from 0 to 900; 4 failed" });
  expect(await chart.locator(".latest").count()).toBe(1);
  expect(await chart.textContent()).toMatch(/Jan 9 09:04.*Jan 10 09:04 UTC/);
  const rows = () => card.getByRole("row").allInnerTexts();
  expect(await rows()).toEqual([]);
  await tabTo("Table of values");
  await page.keyboard.press("Enter");
  expect((await rows()).slice(1)).toEqual([
    "2030-01-10 09:04 UTC\tPassed\t0",
    "2030-01-10 09:01 UTC\tFailed\t900",
    "2030-01-10 09:00 UTC\tFailed\t5",
  ]);
  await card.getByText("Table of values").tap();
  expect(await rows()).toEqual([]);
});

it("tells a value from its limit, and keeps long labels inside the card", async () => {
  const rule = (id: string, query: string, limit: object) => ({ id, type: "sql", query, ...limit });
  const quality = [
    rule("volume", "SELECT 1000003", { mustBeLessOrEqualTo: 1_000_000 }),
    rule("uptime", "SELECT 99.9985", { mustBeGreaterOrEqualTo: 99.999 }),
    rule("within", "SELECT 1600", { mustBeBetween: [1000, 2000] }),
  ];
  await seed({ orders: { quality, settings: HOURLY } });
  await runAt(at("09:00"));
  const { page, said } = await visit("/contracts/orders?days=1", PHONE);
  expect(await said("#checks")).toMatch(
    /1,000,001.*Limit 1,000,000.*Limit 99\.999\n.*Limits 1,000 and 2,000/s,
  );
  const margins = await page.evaluate(`[...document.querySelectorAll(".check text")].map((label) =>
    label.getBoundingClientRect().left - label.closest(".check").getBoundingClientRect().left)`);
  expect(Math.min(...margins)).toBeGreaterThan(0);
});

it("reports a failed connection once, at the top, and unfolds no check for it", async () => {
  await seed({ orders: { required: ["amount", "coupon"], settings: HOURLY } });
  await runAt(at("07:00"));
  const url = new URL(site.warehouse.url);
  url.pathname = "/gone";
  site.configure({ warehouses: { wh: { type: "postgres", url: url.href } } });
  await runAt(at("08:00"));
  await runAt(at("09:00"));
  const { page, said } = await visit("/");
  expect(await said("tbody")).toMatch(/5 checks could not be measured.*Not measured since 2030-01-10 08:00/s);
  await page.goto("/contracts/orders");
  expect(await said(".banner")).toMatch(
    /^5 checks could not be measured since 2030-01-10 08:00 UTC.*"gone"/s,
  );
  expect((await page.locator("main").textContent())!.match(/"gone"/g)).toHaveLength(1);
  expect(await page.locator(".chart:visible").count()).toBe(0);

  site.configure();
  await runAt(at("10:00"));
  await page.reload();
  expect(await said("#checks")).toContain("5 checks, with no failure");
  expect(await page.locator(".chart:visible, .banner").count()).toBe(0);
});

it("puts what breaks a contract before a broken rule, and doesn't date an outage by that rule", async () => {
  const quality = [{ id: "a_typo", type: "sql", query: "SELECT nope FROM orders", mustBe: 0 }];
  await seed({ orders: { quality, settings: { ...HOURLY, consumers: [FINANCE] } } });
  await withNulls(1);
  await runAt(at("06:00"));
  await runAt(at("07:00"));
  const { page, said } = await visit("/contracts/orders");
  expect(await page.locator(".banner").allInnerTexts()).toEqual([
    expect.stringMatching(/^Broken since 2030-01-10 06:00/),
    expect.stringMatching(/^1 check could not be measured since 2030-01-10 06:00/),
  ]);
  // Both may last for months, so their incidents date them.
  const ask = (trx) => listFailingChecks(trx, [{ contractId: "orders", major: 1, server: "wh" }]);
  expect(await resultsRead(db, { ask })).toBe(0);
  expect((await ask(db)).find(({ status }) => status === "error")).toMatchObject({ incident: null });

  site.configure({ warehouses: { wh: { type: "postgres", url: `${site.warehouse.url}_gone` } } });
  await runAt(at("08:00"));
  for (const path of ["/contracts/orders", "/", "/?consumer=finance", "/consumers/finance"]) {
    await page.goto(path);
    expect(/measured since \S+ (\S+)/.exec(await said())?.[1], path).toBe("08:00");
  }
});

it("says on a phone's first screen since when it fails, in which column, and whose it is", async () => {
  const orders = JSON.parse(contractText("orders", { settings: HOURLY }));
  orders.team = { name: "Checkout", members: [{ username: `${"payments-".repeat(5)}team@example.com` }] };
  orders.description = {
    purpose: "Orders.",
    usage: "For the ledger.",
    limitations: "No refunds before 2029.",
  };
  orders.schema[0].properties = [
    { name: "amount", quality: [{ id: "paid", metric: "nullValues", mustBe: 0 }] },
  ];
  await seed({ orders: JSON.stringify(orders) });
  await withNulls(3);
  await runAt(at("07:00"));
  await runAt(at("09:00"));

  const { page, said } = await visit("/", PHONE);
  expect(await said("tbody")).toMatch(/paid on orders\.amount.*Failing since 2030-01-10 07:00 UTC/s);
  expect(await said("tbody")).toMatch(/Owner payments-.*Checkout.*Last run just now/s);
  expect(await page.locator(".owner").evaluate((cell) => cell.scrollWidth - cell.clientWidth)).toBe(0);

  await page.goto("/contracts/orders");
  expect(await said(".banner")).toMatch(/^Broken since 2030-01-10 07:00 UTC\.\s+paid on orders\.amount/);
  expect(await said(".byline")).toMatch(/team@example\.com.*Checkout.*#owners/s);
  const { y, height } = (await page.locator(".banner").boundingBox())!;
  expect(y + height).toBeLessThan(PHONE.viewport.height);
  expect(await said()).toMatch(/Usage\s+For the ledger\.\s+Limitations\s+No refunds before 2029\./);
  expect(await page.locator("#fields").getByRole("row", { name: "amount Failing" }).count()).toBe(1);
});

it("shows failing segments, waivers, readers, column history and the audit log", async () => {
  const quality = [
    { id: "each_coupon", metric: "rowCount", mustBeGreaterThan: 1, arguments: { by: ["coupon"] } },
  ];
  const waivers = [
    { check: "orders.amount.nullValues", upTo: 5, until: "2030-03-31", reason: "An old import" },
  ];
  const consumers = [{ ...FINANCE, identities: ["ledger"] }];
  const warehouses = { wh: { type: "postgres", url: site.warehouse.url, discoverReaders: true } };
  await seed(
    { orders: { required: ["amount", "coupon"], quality, settings: { ...HOURLY, waivers, consumers } } },
    { warehouses },
  );
  await site.warehouse.query(`
    CREATE VIEW ledger AS SELECT amount FROM orders; CREATE VIEW campaign AS SELECT coupon FROM orders`);
  await setRows("VALUES (1, 'a'), (NULL, 'a'), (1, 'b'), (1, 'c')");
  await runAt(at("08:00"));
  await site.warehouse.query("ALTER TABLE orders ADD note text");
  await runAt(at("09:00"));
  const { app } = await serve();
  const { incident_id: id } = await db("incidents").first();
  const body = JSON.stringify({ note: "Asking marketing" });
  await app.request(`/api/v1/incidents/${id}/ack`, {
    method: "POST",
    body,
    headers: { "content-type": "application/json" },
  });

  const { page, said } = await visit("/contracts/orders", PHONE);
  expect(await said("#checks")).toMatch(/2 failing segments\s+coupon = .?b.*coupon = .?c/s);
  expect(await said("#checks")).toMatch(
    /Waived.*until 2030-03-31: An old import\s+Failing since 2030-01-10 08:00/s,
  );
  expect(await said("#readers")).toMatch(/campaign.*coupon.*Not registered.*ledger.*amount.*finance/s);
  expect(await said("#schema")).toMatch(/orders\.note\s+Added as text\s+Seen 2030-01-10 09:00/);
  expect(await said("#audit")).toMatch(/Acknowledge.*Asking marketing/s);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(PHONE.viewport.width);
});
