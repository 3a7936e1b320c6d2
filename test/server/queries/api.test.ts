import { expect, it } from "vitest";
import { contractText } from "../../support/workspace.ts";
import { at, FINANCE, GROWTH, HOURLY, newFixture } from "./fixture.ts";

const orders = {
  required: ["amount", "coupon"],
  quality: [
    { id: "volume", metric: "rowCount", mustBeBetween: [1, 5] },
    { id: "by_eye", type: "text", description: "Looks right." },
  ],
  settings: { ...HOURLY, slo: 99, consumers: [FINANCE, GROWTH] },
};
const ids = ({ contracts }) => contracts.map(({ contract }) => contract);

it("lists the broken first, and searches, filters and pages them", async () => {
  const { site, api, runAt } = await newFixture({
    orders,
    accounts: { settings: HOURLY },
    lost: { table: "missing", settings: HOURLY },
  });
  await runAt(at("08:00"));
  await site.warehouse.query("UPDATE orders SET coupon = NULL");
  await runAt(at("09:00"));

  const all = await api("/contracts");
  expect(ids(all)).toEqual(["lost", "orders", "accounts"]);
  expect(all).toMatchObject({
    total: 3,
    statuses: { fail: 2, pass: 1 },
    choices: { owner: ["shop-team"], consumer: ["finance", "growth/eu"], warehouse: ["wh"] },
    monitor: { behind: false },
  });
  const { problem, days, compliance } = all.contracts[1];
  expect(problem).toMatchObject({ check: "orders.coupon.nullValues", incident: expect.any(String) });
  expect([days.length, days[0].day, days[29].day, compliance.target]).toEqual([
    30,
    "2029-12-12",
    "2030-01-10",
    99,
  ]);

  const found = async (query: string) => ids(await api(`/contracts?${query}`));
  expect(await found("q=COUPON+shop")).toEqual(["orders"]);
  expect(await found("q=%25")).toEqual([]);
  expect(await found("consumer=finance&warehouse=wh&owner=Shop-Team")).toEqual(["orders"]);
  expect(await found("status=pass")).toEqual(["accounts"]);
  expect(await api("/contracts?limit=1&offset=1")).toMatchObject({
    contracts: [{ contract: "orders" }],
    more: true,
  });
  expect(await api("/contracts?offset=2")).toMatchObject({ total: 3, more: false });
  expect(await api("/runs?limit=2&offset=3")).toMatchObject({ runs: { length: 2 }, more: true });
  expect(await api("/runs?limit=2&offset=4")).toMatchObject({ runs: { length: 2 }, more: false });
  for (const query of ["limit=501", "status=good", "onwer=x", "q=%00"]) {
    expect(await api(`/contracts?${query}`)).toMatchObject({ code: 400 });
  }
});

it("shows a contract as unknown once its run is overdue, and says that the monitor is behind", async () => {
  const { api, runAt, clock } = await newFixture({ orders, lost: { table: "missing", settings: HOURLY } });
  await runAt(at("09:00"));
  clock.now = at("12:00");
  expect(await api("/contracts")).toMatchObject({
    contracts: [{ status: "fail" }, { status: "unknown" }],
    monitor: { behind: true, overdue: { count: 2 } },
  });
});

it("describes a contract, and gives the worst of its versions unless one is asked for", async () => {
  const { site, api, runAt } = await newFixture({ orders });
  site.write("v2", contractText("orders", { version: "2.0.0", table: "missing", settings: HOURLY }));
  await runAt(at("09:00"));
  expect(await api("/contracts/orders")).toMatchObject({ version: "2.0.0", status: "fail", incidents: [{}] });
  expect(await api("/contracts/orders?major=1")).toMatchObject({
    status: "pass",
    incidents: [],
    versions: [{ version: "2.0.0" }, { version: "1.0.0" }],
    unenforced: [{ check: "by_eye", status: "skipped" }],
    terms: { objects: [{ fields: [{ name: "amount", required: true, usedBy: ["finance"] }, {}] }] },
  });
  expect([await api("/contracts/order"), await api("/contracts/orders?major=3")]).toEqual([
    { code: 404, error: expect.stringContaining('Did you mean "orders"?') },
    { code: 404, error: '"orders" is monitored only as 2.0.0 on wh and 1.0.0 on wh.' },
  ]);
});

it("thins a check's history without losing a failure", async () => {
  const { site, api, runAt, db } = await newFixture({ orders });
  await site.warehouse.query("INSERT INTO orders SELECT 2, 'b' FROM generate_series(1, 6)");
  await runAt(at("07:00"));
  await site.warehouse.query("DELETE FROM orders WHERE amount = 2");
  await runAt(at("08:00"));
  await runAt(at("13:00"));
  await db("result_log")
    .where({ checked_at: at("13:00") })
    .update({ expected_low: 0.5, expected_high: 2 });
  const volume = async (days: number) =>
    (await api(`/contracts/orders/checks?days=${days}`)).checks.find(({ check }) => check === "volume");

  expect(await volume(30)).toMatchObject({
    limits: [1, 5],
    history: [
      { at: at("07:00"), status: "fail", value: 7, expectedLow: null },
      { at: at("08:00"), status: "pass", value: 1 },
      { at: at("13:00"), status: "pass", value: 1, expectedLow: 0.5, expectedHigh: 2 },
    ],
  });
  expect((await volume(1)).history.map(({ value }) => value)).toEqual([7, 1, 1]);
});

it("says who was notified of an incident, and keeps its SQL once it is over", async () => {
  const { site, api, runAt } = await newFixture({ orders });
  await site.warehouse.query("UPDATE orders SET coupon = NULL");
  await runAt(at("09:00"), { alerts: true });
  const [{ id }] = (await api("/incidents")).incidents;
  const open = await api(`/incidents/${id}`);
  expect(open).toMatchObject({ consumers: ["growth/eu"], timeline: [{ kind: "opened" }] });
  expect(open.notifications[0]).toMatchObject({ audience: "owner", state: "sent", sentAt: at("09:00") });
  expect(await site.warehouse.query(open.failing[0].sql)).toHaveLength(1);

  await site.warehouse.query("UPDATE orders SET coupon = 'a'");
  await runAt(at("10:00"), { alerts: true });
  expect((await api(`/incidents/${id}`)).ended).toMatchObject([
    { how: "repaired", sql: open.failing[0].sql },
  ]);
});

it("gives a consumer what it uses, and what that depends on in turn", async () => {
  const { site, api, runAt } = await newFixture({
    orders: { ...orders, settings: { ...orders.settings, dependsOn: ["carts"] } },
    carts: { settings: { ...HOURLY, dependsOn: ["visits"] } },
    visits: { table: "missing", settings: HOURLY },
  });
  await site.warehouse.query("UPDATE orders SET coupon = NULL");
  await runAt(at("09:00"));
  expect(await api("/consumers?limit=1")).toMatchObject({
    consumers: [{ consumer: "finance", contracts: ["orders"] }],
    total: 2,
  });
  expect(await api("/consumers/finance")).toMatchObject({
    status: "pass",
    contracts: [{ uses: ["orders.amount"], status: "pass", whole: { status: "fail" } }],
    upstream: [{ contract: "visits", status: "fail" }, { contract: "carts" }],
  });
  expect(await api("/consumers/growth%2Feu")).toMatchObject({ status: "fail" });
});
