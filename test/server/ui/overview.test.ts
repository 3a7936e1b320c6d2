import { beforeAll, describe, expect, it, vi } from "vitest";
import { contractText } from "../../support/workspace.ts";
import { at, FINANCE, GROWTH, HOURLY } from "../queries/fixture.ts";
import { PHONE, startUi } from "./harness.ts";

const { db, site, seed, runAt, visit, serve } = await startUi();

const api = async (path: string) => (await (await serve()).app.request(`/api/v1${path}`)).json();

const warning = (n: number) => ({ id: `a${n}`, metric: "rowCount", mustBe: 0, severity: "warning" });
const BI = { name: "bi", contacts: ["#bi"], uses: ["orders.amount", "orders.coupon"] };

const catalog = JSON.parse(contractText("catalog", { settings: HOURLY }));
catalog.team = { name: "Merchandising", members: [{ username: "Doe, Jane" }, { username: "max" }] };
catalog.schema = [
  { name: "goods", physicalName: "dim_sku", properties: [{ name: "price", physicalName: "prc_eur" }] },
];

// The coupon was NULL from the 7th to the 8th, and is again since the 9th. The amount was from the 5th to the 6th.
beforeAll(async () => {
  const daily = { schedule: "0 9 * * *" };
  await seed({
    orders: {
      required: ["amount", "coupon"],
      quality: [1, 2, 3, 4, 5, 6].map(warning),
      settings: { ...daily, consumers: [FINANCE, GROWTH, BI] },
    },
    refunds: { settings: { ...daily, consumers: [BI], dependsOn: ["catalog"] } },
    catalog: JSON.stringify(catalog),
    legacy: { status: "retired", settings: { consumers: [{ name: "old-app", contacts: ["#old"] }] } },
  });
  await site.warehouse.query("CREATE TABLE dim_sku AS SELECT 1 AS prc_eur");
  const days = { 5: "NULL, 'a'", 6: "1, 'a'", 7: "1, NULL", 8: "1, 'a'", 9: "1, NULL", 10: "1, NULL" };
  for (const [day, values] of Object.entries(days)) {
    await site.warehouse.query(`UPDATE orders SET (amount, coupon) = (${values})`);
    await runAt(at("09:00", Number(day)));
  }
});

describe("a consumer", () => {
  it("sees first what breaks it, with the field marked", async () => {
    const { page } = await visit("/consumers/bi");
    const card = page.locator(".dependency").first();
    expect(await card.getByRole("listitem").first().innerText()).toMatch(
      /^orders\.coupon\.nullValues.*Failing since 2030-01-09 09:00 UTC\s+View incident/s,
    );
    expect(await card.locator(".chip.fail").allInnerTexts()).toEqual(["orders.coupon"]);
    await card.getByText("2 more findings").click();
    expect(await card.getByRole("listitem").count()).toBe(7);
  });

  it("has red days only for what it uses, until the run that ended each failure", async () => {
    const { page } = await visit();
    const redDays = async (path: string) => {
      await page.goto(path);
      const bars = page.locator(".strip[role=img]").first().locator(".violated");
      return bars.evaluateAll((all) => all.map(({ title }) => Number(title.slice(8, 10))));
    };
    expect(await redDays("/consumers/finance")).toEqual([5, 6]);
    expect(await redDays("/?consumer=finance")).toEqual([5, 6]);
    expect(await redDays("/consumers/growth%2Feu")).toEqual([7, 8, 9, 10]);
  });

  it("has the same status on its page, in the list and in the overview", async () => {
    const { page, said } = await visit("/consumers");
    expect(await said(".directory")).toMatch(
      /^bi.*Broken\s+finance.*Warning\s+growth\/eu.*Broken\s+old-app.*Broken$/s,
    );
    await page.goto("/consumers/finance");
    expect(await said(".title")).toContain("Warning");
    await page.goto("/?consumer=Finance");
    expect(await said("h1")).toBe("1 of 1 matching contract has a warning");
    expect(await said("tbody")).toMatch(
      /^Warning.*a1 on orders.*Broken in a part that this consumer doesn’t use/s,
    );
    expect(await api("/contracts?consumer=finance&status=fail")).toMatchObject({ total: 0 });
  });

  it("is told in the overview of a retired contract that breaks it", async () => {
    const { said } = await visit("/?consumer=old-app");
    expect(await said(".banner")).toMatch(/^old-app: Broken.*legacy is not listed.*1\.0\.0 \(retired\)/s);
  });

  it("is listed with as many queries as all the others together", async () => {
    const queriesFor = async (limit: number) => {
      const count = vi.fn<() => void>();
      db.on("query", count);
      await api(`/consumers?limit=${limit}`);
      db.off("query", count);
      return count.mock.calls.length;
    };
    expect(await queriesFor(4)).toBe(await queriesFor(1));
  });

  it("is shown what is upstream of the contracts on its other pages", async () => {
    expect(await api("/consumers/bi?limit=1")).toMatchObject({
      contracts: [{ contract: "orders" }],
      upstream: [{ contract: "catalog" }],
    });
  });
});

describe("the overview", () => {
  it("finds physical names and teams, and leads to the column", async () => {
    const { page, said, follow } = await visit(undefined, PHONE);
    for (const words of ["merchandising", "dim_sku", "PRC_EUR"]) {
      await page.goto(`/?q=${words}`);
      expect(await page.locator("tbody .name").allInnerTexts()).toEqual(["catalog"]);
    }
    await follow(() => page.getByRole("link", { name: "goods.price (prc_eur)" }).tap());
    expect(await said(":target")).toMatch(/^price.*prc_eur/s);
    expect((await page.locator(":target").boundingBox())!.y).toBeLessThan(PHONE.viewport.height);
  });

  it("keeps an owner whose name has a comma whole", async () => {
    const { page, press } = await visit("/");
    const owners = page.getByLabel("Filter by owner");
    expect(await owners.locator("option").allInnerTexts()).toEqual([
      "All owners",
      "Doe, Jane",
      "max",
      "shop-team",
    ]);
    await owners.selectOption("Doe, Jane");
    await press("Apply");
    expect(await page.locator("tbody .name").allInnerTexts()).toEqual(["catalog"]);
    expect(await api("/report?owner=Doe,+Jane")).toMatchObject({ contracts: [{ contract: "catalog" }] });
  });

  it("has a headline that fits an empty result", async () => {
    const { page, said } = await visit("/?status=error");
    expect([await said("h1"), await said(".empty strong")]).toEqual([
      "No contract has unmeasured checks",
      "Nothing to show",
    ]);
    for (const path of ["/?offset=50", "/contracts/orders?offset=50"]) {
      await page.goto(path);
      expect(await said(".empty")).toContain("past the end");
    }
  });

  it("takes a trailing slash and /contracts, and explains a wrong filter", async () => {
    const { page, said, url } = await visit();
    const moves = {
      "/contracts": "/",
      "/contracts/?q=a": "/?q=a",
      "/contracts/orders/?days=7": "/contracts/orders?days=7",
    };
    for (const [from, to] of Object.entries(moves)) {
      expect([(await page.goto(from))!.status(), page.url()]).toEqual([200, url + to]);
    }
    const { headers } = await (await serve()).app.request("/consumers/bi/");
    expect(headers.get("location")).toBe("../../consumers/bi");
    expect((await page.goto("/?status=good&limit=0"))!.status()).toBe(400);
    expect(await said()).toContain(
      "The address sets status to “good”, but it must be one of fail, error, unknown, warning, pass. " +
        "The address sets limit to “0”, but it must be a whole number from 1 to 500.",
    );
  });

  it("gives every control 44 px on a phone", async () => {
    const { page } = await visit(undefined, PHONE);
    const controls = "button, input, select, summary, nav a, .button, .name, .trail a, .crumbs a, a.card";
    const paths = ["/?q=amount&limit=1", "/contracts/orders", "/consumers", "/consumers/bi", "/incidents"];
    for (const path of paths) {
      await page.goto(path);
      const small = await page
        .locator(controls)
        .evaluateAll((all) =>
          all
            .filter((each) => each.checkVisibility() && each.getBoundingClientRect().height < 44)
            .map((each) => each.outerHTML),
        );
      expect(small, path).toEqual([]);
    }
  });

  it("searches a version that 0.1.0 published, and gives it its names at the next sync", async () => {
    await db("contract_names").update({ digest: "an earlier version's" });
    expect(await api("/contracts?q=price")).toMatchObject({ total: 1 });
    await runAt(at("09:00"));
    expect(await api("/contracts?q=prc_eur")).toMatchObject({
      contracts: [{ owners: ["Doe, Jane", "max"] }],
    });
  });
});
