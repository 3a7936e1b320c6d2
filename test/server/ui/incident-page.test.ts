import { expect, it } from "vitest";
import { formatIncident } from "../../../src/cli/text/incidents.ts";
import { loads } from "../../checks/anomaly/tables.ts";
import { type ContractOptions, contractText } from "../../support/workspace.ts";
import { at, FINANCE, HOURLY } from "../queries/fixture.ts";
import { MARKUP, PHONE, startUi } from "./harness.ts";

const { db, site, clock, seed, runAt, visit, serve } = await startUi();

const setAmount = (value: string) => site.warehouse.query(`UPDATE orders SET amount = ${value}`);
const pathOf = async (where: object = {}) =>
  `/incidents/${(await db("incidents").where(where).orderBy("opened_at", "desc").first()).incident_id}`;
const rule = (id: string, severity: string, query = "SELECT 1") => ({
  id,
  type: "sql",
  query,
  mustBe: 0,
  severity,
});

function edited(id: string, options: ContractOptions, edit: (contract) => unknown): string {
  const contract = JSON.parse(contractText(id, options));
  edit(contract);
  return JSON.stringify(contract);
}

it("shows a diagnosis and the failing segments, and keeps them and the SQL when it resolves without an alert", async () => {
  const byStore = { metric: "nullValues", mustBe: 0, arguments: { by: ["store", "kind"] } };
  const waivers = [{ check: "empty_by_store", upTo: 1, until: "2030-03-31", reason: "One store is new" }];
  const contract = edited(
    "sales",
    { table: "sales", settings: { ...HOURLY, waivers } },
    ({ schema: [sales] }) => {
      sales.properties[0].quality = [{ id: "empty_by_store", ...byStore }];
      sales.properties.push({ name: "channel" }, { name: "store" }, { name: "kind" });
      sales.customProperties = [{ property: "contractd", value: { dimensions: ["channel"] } }];
    },
  );
  await seed({ sales: contract });
  await site.warehouse
    .query(`CREATE TABLE sales AS SELECT (ARRAY['web', 'android', 'ios'])[1 + n % 3] AS channel,
    'St. ' || n % 8 AS store, 'a' AS kind, nullif(n % 3, 1) AS amount FROM generate_series(1, 300) n`);
  await runAt(at("09:00"));
  const { page, said, tabTo } = await visit(await pathOf(), PHONE);
  const segments = () => page.locator(".failing-segments li:visible").allInnerTexts();
  const expectFindings = async (section: string) => {
    const text = await said(section);
    expect(text).toMatch(/Diagnosis\s+All 100 bad rows have channel = android/);
    expect(text).toMatch(/empty_by_store on sales.amount.*8 of 8 segments fail. [^:]*waiver/s);
    expect(text).toMatch(/100 of 300 rows are NULL.*"amount" IS NULL/s);
    expect(await segments()).toHaveLength(5);
    await tabTo("3 more");
    await page.keyboard.press("Enter");
    expect((await segments()).at(-1)).toMatch(/store = "St. \d".*12 of 3\d rows are NULL/s);
  };
  await expectFindings("#failing");

  await site.warehouse.query("UPDATE sales SET amount = 1");
  await runAt(at("10:00"));
  await page.reload();
  expect(await said(".heading")).toContain("Ended 2030-01-10 10:00 UTC, after 1h. Owned by shop-team.");
  expect(await said("#timeline")).toContain("No alert was sent");
  await expectFindings("#ended");
  const { app } = await serve();
  expect(formatIncident(await (await app.request(`/api/v1${await pathOf()}`)).json())).toMatch(
    /nullValues \(repaired at 2030-01-10 10:00 UTC\)\s+100 of 300 rows are NULL.*\s+SELECT/,
  );
});

it("takes what failed from the history, where version 0.1.0 resolved the incident", async () => {
  await seed({ orders: { settings: HOURLY } });
  await setAmount("NULL");
  await runAt(at("09:00"));
  await setAmount("1");
  await runAt(at("10:00"));
  await db.raw(`UPDATE incident_log SET body = (body::jsonb #- '{endings,0,evidence}')::json`);
  const { page, said } = await visit(await pathOf());
  expect(await said("#ended")).toContain("Last failure: 1 of 1 row is NULL");
  await page.goto("/incidents?q=amount");
  expect(await said("tbody")).toContain("Failed: orders.amount.nullValues");
});

it("says that the data passes while an incident is held open for flapping", async () => {
  const report = { required: [], quality: [rule("totals", "error")], settings: { dependsOn: ["orders"] } };
  await seed({ orders: { settings: HOURLY }, report });
  for (const minute of [0, 1, 2, 3, 4, 5]) {
    await setAmount(minute % 2 === 0 ? "NULL" : "1");
    await runAt(at(`09:0${minute}`));
  }
  const path = await pathOf({ contract_id: "orders" });
  const { page, said } = await visit(path);
  expect(await said(".heading")).toMatch(/Held open\s+Not failing since 2030-01-10 09:05 UTC/);
  expect(await said(".banner")).toMatch(/The data passes now.*flapping.*2030-01-10 09:35 UTC/);
  expect(await said("#ended")).toMatch(/Passing since 2030-01-10 09:05 UTC\s+Last failure: 1 of 1 row/);
  expect(await said()).not.toContain("What is wrong");
  await page.goto("/incidents?state=unresolved");
  expect(await said("tbody")).toMatch(/^\s*Held open.*Failed: orders.amount.nullValues.*Not failing since/s);
  await page.goto(await pathOf({ contract_id: "report" }));
  expect(await said("#lineage li")).toMatch(/^orders Held open/);

  await setAmount("NULL");
  await runAt(at("09:10"));
  await page.goto(path);
  expect(await said("#failing")).toContain("1 of 1 row is NULL");
  expect(await said()).not.toMatch(/data passes|Held open/);
});

it("draws the cause and what it affects, and lists the same", async () => {
  const on = (source: string, more = {}) => ({ ...HOURLY, dependsOn: [source], ...more });
  const finance = { ...FINANCE, uses: ["report.amount"] };
  await seed({
    orders: { settings: HOURLY },
    staged: { table: "staged", settings: on("orders") },
    report: edited(
      "report",
      { table: "report", settings: on("staged", { consumers: [finance] }) },
      (each) => {
        each.name = MARKUP;
      },
    ),
    coupons: { table: "coupons", required: ["coupon"], settings: on("orders") },
  });
  await site.warehouse.query(`CREATE VIEW staged AS TABLE orders; CREATE VIEW report AS TABLE staged;
    CREATE VIEW coupons AS SELECT coupon FROM orders`);
  await setAmount("NULL");
  await runAt(at("09:00"), { alerts: true });
  const root = await pathOf({ contract_id: "orders" });
  const { page, said, follow, tabTo } = await visit(root);
  const drawing = page.getByRole("img", { name: "The lineage of orders and 3 other contracts" });
  expect(await drawing.locator(".node").allTextContents()).toEqual([
    "ordersThis incident",
    "stagedAffected",
    "couponsBuilt on it",
    expect.stringMatching(/^<\/title>.*….*longAffected$/),
  ]);
  expect(await page.locator("#lineage li").allInnerTexts()).toEqual([
    `${MARKUP} / report Affected\nreport.amount.nullValues · built on staged · used by finance`,
    "staged Affected\nstaged.amount.nullValues · built on orders",
    "coupons Built on it\nbuilt on orders",
  ]);

  await follow(() => drawing.getByText("staged").click());
  await page.setViewportSize({ width: 360, height: 700 });
  expect(await said(".banner")).toContain("The cause is upstream, in orders. Owned by shop-team.");
  expect(await said("#lineage")).toMatch(/Caused by.*orders Cause.*Failing from the same cause/s);
  expect(await page.getByRole("img", { name: "The lineage of staged" }).count()).toBe(1);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
  await tabTo("View the cause");
  await follow(() => page.keyboard.press("Enter"));
  expect(page.url()).toContain(root);
});

it("keeps the end of a name in capitals inside its box, and a name's direction to itself", async () => {
  const named = (name: string) =>
    edited(name.slice(-2), { required: [], settings: { dependsOn: ["orders"] } }, (each) => {
      each.name = name;
    });
  const [eu, us] = ["DWH_CUSTOMER_ORDERS_BY_MONTH_AND_WAREHOUSE_EU", "\u202Eus"].map(named);
  await seed({ orders: { settings: HOURLY }, eu, us });
  await setAmount("NULL");
  await runAt(at("09:00"));
  const { page } = await visit(await pathOf(), PHONE);
  const node = page.locator(".node:visible", { hasText: /^DWH.*….*_EU/ });
  const line = page.locator("#lineage li", { hasText: "\u202E" });
  const rightOf = (part) => part.evaluate((element) => element.getBoundingClientRect().right);
  expect(await rightOf(node.locator(".name"))).toBeLessThan((await rightOf(node.locator("rect"))) - 4);
  expect(await rightOf(line.locator("a"))).toBeLessThan(await rightOf(line.locator(".badge")));
});

it("tells the warnings upstream from the error, and names the checks of each", async () => {
  const quality = [rule("totals", "error"), rule("late", "warning")];
  await seed({
    orders: edited("orders", { quality, settings: HOURLY }, ({ schema }) =>
      schema.push({ name: "refunds", quality: [rule("few", "warning")] }),
    ),
    report: { table: "report", settings: { ...HOURLY, dependsOn: ["orders"] } },
  });
  await site.warehouse.query("CREATE TABLE refunds (); CREATE TABLE report AS SELECT NULL::int AS amount");
  await runAt(at("09:00"), { alerts: true });
  const { page } = await visit(await pathOf({ contract_id: "report" }));
  const [first, ...others] = await page.locator("#lineage li").allInnerTexts();
  expect([first, ...others.toSorted()]).toEqual([
    "orders Broken\ntotals · owned by shop-team",
    "orders / refunds Warning\nfew · owned by shop-team",
    "orders Warning\nlate · owned by shop-team",
  ]);
  expect(JSON.stringify(await db("outbox").pluck("message"))).toMatch(
    /orders \(incident \w+\), orders \(warning \w+\) and orders \(warning \w+\)/,
  );
});

it("enters a silence that ran out in the timeline, and one under which the incident opened", async () => {
  await seed({ orders: { settings: HOURLY } });
  await runAt(at("08:00"));
  const { app } = await serve();
  const silence = (path: string, form: Record<string, string>) =>
    app.request(`${path}/silence`, { method: "POST", body: new URLSearchParams(form) });
  await silence("/contracts/orders", { hours: "4", reason: "backfill" });
  await setAmount("NULL");
  await runAt(at("09:00"));
  clock.now = at("09:10");
  const path = await pathOf();
  await silence(path, { hours: "1", reason: "fixing" });
  const { page } = await visit(path);
  const entries = () => page.locator("#timeline li").allInnerTexts();
  expect(await entries()).toHaveLength(3);
  clock.now = at("12:00");
  await page.reload();
  expect(await entries()).toEqual([
    expect.stringMatching(/^Opened/),
    expect.stringMatching(/^Silenced by local.*backfill.*09:00 UTC$/s),
    expect.stringMatching(/^Silenced by local.*fixing/s),
    expect.stringMatching(/^Silence ended.*ran out, and another is still active.*10:10 UTC$/s),
    expect.stringMatching(/^Silence ended.*ran out\s+2030-01-10 12:00 UTC$/s),
  ]);
});

function withAnomalies(...ids: string[]): string {
  const quality = ids.map((id) => ({
    id,
    type: "custom",
    engine: "contractd",
    implementation: { anomaly: "rowCount" },
  }));
  const window = { column: "at", last: "1d", align: "day" };
  return edited("t", { table: "t", required: ["at"], quality }, ({ schema: [table] }) => {
    table.customProperties = [{ property: "contractd", value: { window } }];
  });
}

async function seedAnomalies() {
  await seed({ t: withAnomalies("volume", "rows") });
  await site.warehouse.query(loads("CASE WHEN ago > 2 THEN 100 ELSE 200 END"));
  await runAt(at("06:00", 9));
}

it("has one menu open at a time on a phone, and marks one of two anomalies as expected", async () => {
  await seedAnomalies();
  const { page, said, press } = await visit(await pathOf(), PHONE);
  for (const hasText of ["Silence", "Mark as expected"]) await page.locator("summary", { hasText }).tap();
  expect(await page.locator(".menu[open]").count()).toBe(1);
  await page.getByLabel("What is expected").selectOption("volume");
  await page.getByLabel("Why it is expected").fill("a sale");
  await press("Mark as expected");
  expect(await said("#ended")).toMatch(/^What was wrong\s+volume.*expected/is);
  expect(await said("#failing")).toMatch(/^What is wrong\s+rows/);
  await page.goto("/audit-log");
  expect(await said()).toMatch(/Mark as expected by local.*volume · a sale/s);
});

it("marks only the anomalies that the form showed, also where the form comes back", async () => {
  await seedAnomalies();
  const { page, said, press } = await visit(await pathOf());
  site.write("t", withAnomalies("volume", "rows", "later"));
  await runAt(at("07:00", 9));
  await page.locator("summary", { hasText: "Mark as expected" }).click();
  await press("Mark as expected");
  expect(await said("#failing")).toMatch(/^What is wrong\s+later/);
  expect(await page.locator("#ended article").count()).toBe(2);

  await page.goto(`${await pathOf()}/expect?check=volume&back=${(await pathOf()).slice(1)}`);
  await press("Mark as expected");
  expect(await said("#failing")).toMatch(/^What is wrong\s+later/);
  await page.goto(`${await pathOf()}/expect`);
  expect(await said()).toContain("What is expected: later");
});

it("searches and filters the list, whose resolved rows say what failed", async () => {
  await seed({
    orders: { settings: HOURLY },
    promos: edited(
      "promos",
      { required: [], quality: [rule("full_100%", "warning")], settings: HOURLY },
      (each) => {
        each.team.members[0].username = "Doe, Jane";
        each.name = "Spring campaign";
      },
    ),
  });
  await setAmount("NULL");
  await runAt(at("09:00"));
  await setAmount("1");
  await runAt(at("10:00"));
  const { page, said, follow, press, tabTo } = await visit("/incidents", PHONE);
  const names = () => page.locator("tbody .name").allInnerTexts();
  expect(await said("tbody tr:last-child")).toMatch(/Failed: orders.amount.nullValues 1 of 1 row is NULL/);
  await tabTo("Search");
  await follow(() => page.keyboard.type("NULL Amount\n"));
  expect(await names()).toEqual(["orders"]);
  await page.getByLabel("Filter by owner").selectOption("Doe, Jane");
  await press("Apply");
  expect(await said()).toContain("No incident matches");
  expect(await page.getByLabel("Search").inputValue()).toBe("NULL Amount");

  const { app } = await serve();
  const found = async (query: string) => {
    const { incidents } = await (await app.request(`/api/v1/incidents?${query}`)).json();
    return incidents.map(({ contract }) => contract).join();
  };
  const expected = {
    "all=true": "promos,orders",
    "state=resolved": "orders",
    "state=open": "promos",
    "state=acknowledged": "",
    "all=true&severity=error": "orders",
    "owner=doe,+jane": "promos",
    "owner=Doe": "",
    "q=spring": "promos",
    "all=true&q=%25": "promos",
    "all=true&q=o_ders": "",
    "all=true&q=%5C+%3F+:q": "",
  };
  for (const [query, ids] of Object.entries(expected)) expect(await found(query), query).toBe(ids);
  await page.goto("/incidents?offset=50");
  expect(await said()).toContain("past the end of the list");
  await page.goto("/incidents?state=closed");
  expect(await said()).toContain("must be one of unresolved, open, acknowledged, resolved");
});
