import { expect, it, onTestFinished, vi } from "vitest";
import { reportText } from "../../../src/cli/text/report.ts";
import { acknowledge } from "../../../src/server/services/incidents.ts";
import { liftSilence } from "../../../src/server/services/silence.ts";
import { createPage } from "../../../src/server/ui/app.tsx";
import { listDueRechecks } from "../../../src/store/incidents/recheck-states.ts";
import { newStore } from "../../support/store.ts";
import { contractWith } from "../../alerting/incidents/fixtures.ts";
import { at, HOURLY, newFixture } from "../queries/fixture.ts";
import { date, monitorOn, silenceOn } from "./monitor.ts";
import { Pipeline } from "./pipeline.ts";

const AMOUNT = { amount: "fail" } as const;
const MORNING = [{ schedule: "0 5 * * *", duration: 3600 }];

/** `raw` feeds `clean`, which feeds `mart`, and `other` stands alone. All read one table, and have a channel each. */
async function start(settings: Record<string, object> = {}) {
  const upstreams = { raw: [], clean: ["raw"], mart: ["clean"], other: [] };
  const contracts = Object.entries(upstreams).map(([id, dependsOn]) => [
    id,
    { channel: id === "mart" ? "#clean" : `#${id}`, settings: { ...HOURLY, dependsOn, ...settings[id] } },
  ]);
  const tokens = ["platform", "shop-team"].map((name) => ({
    name,
    token: `${name}-0123456789`,
    scope: "operate",
  }));
  const fixture = await newFixture(Object.fromEntries(contracts), { http: { tokens }, page: createPage });
  const { db, clock, site, app } = fixture;
  const headersOf = (name = "platform") => ({ authorization: `Bearer ${name}-0123456789` });
  const call = (time: string, method: string, path: string, body?: object, name?: string) => {
    clock.now = at(time);
    return fixture.api(path, { method, body: JSON.stringify(body), headers: headersOf(name) });
  };
  // With no channel configured, the alerts are printed.
  const screen = vi.spyOn(process.stdout, "write").mockImplementation((_, done) => (done(), true));
  onTestFinished(() => screen.mockRestore());
  let seen = 0;
  await fixture.runAt(at("09:00"));
  return {
    ...fixture,
    call,
    silence: (time: string, body: object, name?: string) =>
      call(time, "POST", "/silences", { reason: "backfill", until: at("11:30"), ...body }, name),
    run: (time: string) => fixture.runAt(at(time), { alerts: true }),
    page: async (path: string) => (await app.request(path, { headers: headersOf() })).text(),
    breakTable: () => site.warehouse.query("UPDATE orders SET amount = NULL"),
    /** The new notifications, as "address: title". */
    notified: async () => {
      const rows = await db("outbox")
        .where({ is_edit: false })
        .where("notice_id", ">", seen)
        .orderBy("notice_id");
      seen = rows.at(-1)?.notice_id ?? seen;
      return rows.map(({ address, message }) => `${address}: ${message.title}`).toSorted();
    },
  };
}

it("silences all that is downstream from a later time, tells the owners, and counts the time apart", async () => {
  const { db, call, silence, run, page, breakTable, notified } = await start();
  const body = { subject: "clean", downstream: true, from: at("09:30") };
  const made = await silence("09:10", body);
  expect(made).toMatchObject({ code: 201, contract: "clean", downstream: ["mart"], startsAt: at("09:30") });
  expect(await silence("09:11", body)).toEqual(made);
  expect(await notified()).toEqual(["#clean: Alerts silenced: clean and mart"]);
  expect(await page("/contracts/mart")).toContain(
    "Alerts will be silenced</strong> for clean and all that is downstream (mart",
  );
  expect(await db("silence_log").orderBy("contract_id")).toMatchObject(
    ["clean", "mart"].map((id) => ({
      contract_id: id,
      downstream_of: "clean",
      created_by: "platform",
      starts_at: date("09:30"),
    })),
  );
  // This is all that version 0.1.0 reads.
  expect(await db("silences")).toEqual([]);

  await silence("09:20", { subject: "raw", until: at("09:50") });
  expect(await notified()).toEqual(["#raw: Alerts silenced: raw"]);
  await breakTable();
  await run("10:00");
  expect((await notified()).join()).toMatch(/^#other: Contract broken[^,]*,#raw: Contract broken[^,]*$/);
  await silence("10:10", { subject: "other", from: at("10:20") });
  await run("11:00");
  const { code: _, ...report } = await call("11:45", "GET", "/report");
  expect(report.contracts.map(({ contract, plannedSeconds }) => [contract, plannedSeconds])).toEqual([
    ["clean", 7200],
    ["mart", 7200],
    ["other", 0],
    ["raw", 0],
  ]);
  expect(reportText(report)).toMatch(/Planned work by contract.*mart .* 2h/s);
  expect(await page("/contracts/mart")).toMatch(/Planned work<\/dt><dd><b>2h/);
  expect(await db("slo_daily").where({ contract_id: "mart" })).toMatchObject([
    { compliant_seconds: 1800, violated_seconds: 0, planned_seconds: 5400 },
  ]);
});

it("silences a warehouse with its outage, and announces what is left when that is lifted", async () => {
  const { db, site, call, silence, run, breakTable, notified } = await start();
  expect(await silence("09:10", { warehouse: "hw" })).toMatchObject({ code: 404 });
  expect(await silence("09:10", { warehouse: "wh", subject: "raw" })).toMatchObject({ code: 400 });
  const { id, contract } = await silence("09:10", { warehouse: "wh" }, "shop-team");
  expect(contract).toBe("*");
  expect([await notified(), await db("silences")]).toEqual([[], []]);
  site.write("late", { channel: "#late" });
  await breakTable();
  site.write("sound", { required: [] });
  await run("09:20");
  site.configure({ warehouses: { wh: { type: "postgres", url: `${site.warehouse.url}_absent` } } });
  await run("09:30");
  await run("10:40");
  expect(await notified()).toEqual([]);
  expect(await listDueRechecks(db, date("11:30"))).toHaveLength(6);

  await call("10:45", "DELETE", `/silences/${id}`);
  expect(await listDueRechecks(db, date("10:45"))).toHaveLength(6);
  await run("10:45");
  expect(await notified()).toEqual([expect.stringContaining("The warehouse wh can't be used")]);
  site.configure();
  await run("10:50");
  expect(await notified()).toContainEqual(expect.stringContaining("#late: Contract broken"));
});

it("silences a warehouse from a contract's page, and notifies each channel once", async () => {
  const { db, app, page, notified } = await start();
  expect(await page("/contracts/raw")).toMatch(/All on the warehouse wh.*name="warehouse" value="wh"/s);
  const { status } = await app.request("/contracts/raw/silence", {
    method: "POST",
    headers: { authorization: "Bearer platform-0123456789" },
    body: new URLSearchParams({
      hours: "1",
      reason: "upgrade",
      server: "wh",
      reach: "warehouse",
      warehouse: "wh",
    }),
  });
  expect(status).toBe(303);
  expect(await db("silence_log")).toMatchObject([{ warehouse: "wh", contract_id: null, server: null }]);
  expect(await notified()).toEqual([
    "#clean: Alerts silenced: clean and mart",
    "#other: Alerts silenced: other",
    "#raw: Alerts silenced: raw",
  ]);
  await db("contract_labels").insert({ contract_id: "raw", major: 2, team: "loaders", tags: [] });
  expect(await db("audit_log").orderBy("contract_id").pluck("team")).toEqual([null, null, null, "loaders"]);
});

it("tells the owners of folded failures of a long silence on their root", async () => {
  const { db, silence, run, breakTable, notified } = await start();
  await breakTable();
  await run("10:00");
  await notified();
  const { incident_id: subject } = await db("incidents").where({ contract_id: "raw" }).first();
  await silence("10:05", { subject }, "shop-team");
  expect(await notified()).toEqual([]);
  await silence("10:05", { subject, until: at("10:00", 20) }, "shop-team");
  expect(await notified()).toEqual(["#clean: Alerts silenced upstream: raw"]);
});

it("shows a maintenance window on the page, and tells no owner of a silence in shadow mode", async () => {
  const maintenance = [{ schedule: "0 10 * * thu", duration: "90m", timezone: "Europe/Berlin" }];
  const { silence, page, notified } = await start({ raw: { maintenance, alerts: "shadow" } });
  await silence("09:10", { subject: "raw" });
  expect(await notified()).toEqual([]);
  expect(await page("/contracts/raw")).toMatch(
    /This is a maintenance window.*1h 30m from &quot;0 10 \* \* thu&quot; in Europe\/Berlin/s,
  );
});

async function monitoring(settings = {}) {
  const { db } = await newStore();
  const { record, deliver } = monitorOn(db);
  const contract = contractWith(settings);
  return {
    db,
    run: async (time: string, statuses = {}) => {
      await record(time, statuses, { contract });
      return deliver();
    },
    rechecks: async () => (await db("watches").first()).body.looks.map((look) => new Date(look.at)),
    silence: (now: string, from: string, until: string) =>
      silenceOn(db, {}, { by: "ada", now: date(now), from: date(from), until: date(until) }),
  };
}

it("holds alerts back in a maintenance window, sends them at its end, and repeats none after the next", async () => {
  const { run, rechecks } = await monitoring({ maintenance: [{ schedule: "0 9,12 * * *", duration: 600 }] });
  expect([await run("09:00", AMOUNT), await run("09:09", AMOUNT)]).toEqual([[], []]);
  expect(await rechecks()).toEqual([date("09:10")]);
  expect(await run("09:10", AMOUNT)).toEqual(["#owners opened"]);
  expect([await run("12:05", AMOUNT), await run("12:10", AMOUNT)]).toEqual([[], []]);
});

it.each([
  [
    "a window on both",
    { maintenance: MORNING },
    { maintenance: MORNING },
    ["06:00 #owners opened", "06:00 #others opened"],
  ],
  ["a window on the root", { maintenance: MORNING }, {}, ["05:10 #others opened", "06:00 #owners opened"]],
  ["a window downstream", {}, { maintenance: MORNING }, ["05:10 #owners opened", "06:00 #others opened"]],
  [
    "a wait that outlasts it",
    { maintenance: MORNING, confirmAfter: 3300 },
    { maintenance: MORNING, confirmAfter: 3300 },
    ["06:05 #owners opened", "06:05 #others opened"],
  ],
])("alerts each owner of a folded failure once, with %s", async (_, raw, report, expected) => {
  const { db } = await newStore();
  const p = await Pipeline.of(db, {
    raw: { ...raw, escalation: [] },
    report: { ...report, escalation: [], dependsOn: ["raw"], channels: ["#others"] },
  });
  const first = await p.set("raw report", { fresh: "fail" }).run("05:10");
  expect([...first.map((line) => `05:10 ${line}`), ...(await p.recheckUntil("08:00"))]).toEqual(expected);
});

it("alerts until a silence starts, rechecks at its end, and says nothing of one that was cancelled", async () => {
  const { db, run, rechecks, silence } = await monitoring();
  const cancelled = await silence("06:00", "12:00", "13:00");
  expect(await run("07:00", AMOUNT)).toEqual(["#owners opened"]);
  await silence("09:00", "09:10", "09:20");
  await db.transaction((trx) => liftSilence(trx, cancelled, "ada", date("09:00")));
  expect(await run("09:01", AMOUNT)).toEqual([]);
  expect(await rechecks()).toEqual([date("09:20")]);
  expect(await run("09:20", AMOUNT)).toEqual(["#owners silenceEnded"]);
});

it("makes one silence of a double press, but not of a longer or later one, and none in the past", async () => {
  const { db, silence } = await monitoring();
  const press = (seconds: number, hours = 1) => {
    const now = new Date(date("09:00").getTime() + seconds * 1000);
    return silenceOn(db, {}, { by: "ada", now, until: new Date(now.getTime() + hours * 3_600_000) });
  };
  await Promise.all([press(0), press(0)]);
  await press(2);
  expect(await db("silence_log")).toHaveLength(1);
  await press(3, 2);
  await press(600);
  expect(await db("silence_log")).toHaveLength(3);
  expect((await silence("12:00", "10:00", "13:00")).startsAt).toBe(date("12:00").getTime());
  await expect(silence("12:00", "14:00", "13:00")).rejects.toThrow("not after its start");
});

it("sends an acknowledgement's note to the thread, once", async () => {
  const { db, run } = await monitoring();
  await run("09:00", AMOUNT);
  const [incidentId] = await db("incidents").pluck("incident_id");
  const ack = (by: string, note?: string) => acknowledge(db, { incidentId, by, note, now: date("09:05") });
  await ack("ada");
  expect(await run("09:06", AMOUNT)).toEqual([]);
  await ack("bob", "the loader is being fixed");
  await ack("bob", "the loader is being fixed");
  expect(await run("09:07", AMOUNT)).toEqual(["#owners acknowledged"]);
  const { message } = await db("outbox").where({ reason: "acknowledged" }).first();
  expect(message.facts).toContainEqual({ label: "Note", text: "the loader is being fixed (bob)" });
  expect(await db("incidents").pluck("acknowledged_by")).toEqual(["ada"]);
});
