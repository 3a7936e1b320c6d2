import type { Knex } from "knex";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { acknowledge, closeIncidents } from "../../../src/server/services/incidents.ts";
import { saveViewEdges } from "../../../src/store/catalog/lineage.ts";
import { openStore, type Store } from "../../../src/store/open.ts";
import { loadResponseTimes } from "../../../src/store/slo/read-report.ts";
import { at, consumer } from "../../alerting/incidents/fixtures.ts";
import { newDatabase } from "../../support/postgres.ts";
import { date, silenceOn } from "./monitor.ts";
import { type Model, Pipeline } from "./pipeline.ts";

let store: Store;
let db: Knex;
beforeAll(async () => {
  store = await openStore({ store: (await newDatabase()).url, stateDir: "" });
  db = store.db;
});
afterAll(() => store.close());

const LATE = { fresh: "fail" } as const;
const failing = (value: number) => ({ status: "fail", value }) as const;
const inSegment = (country: string, value: number) => ({
  ...failing(1),
  segments: [{ key: { country }, ...failing(value), message: "" }],
  failingSegments: [country],
});
const ALL = "raw staged report";
const chain = (raw: Model = {}, staged: Model = {}, report: Model = {}) =>
  Pipeline.of(db, {
    raw,
    staged: { dependsOn: ["raw"], ...staged },
    report: { dependsOn: ["staged"], ...report },
  });
const pair = (raw: Model = {}, report: Model = {}) =>
  Pipeline.of(db, { raw, report: { dependsOn: ["raw"], ...report } });
const OTHERS = { channels: ["#others"] };
const textOf = (p: Pipeline, address: string) => JSON.stringify(p.last(address).message);
const idOf = async (contract_id: string) =>
  (await db("incidents").where({ contract_id }).pluck("incident_id"))[0];

describe("a root with no escalation", () => {
  it("takes the steps of what it affects, once", async () => {
    const p = (await chain({ escalation: [] })).set(ALL, LATE);
    expect(await p.run("05:00")).toHaveLength(1);
    expect(await p.run("05:30")).toEqual([]);
    expect(await p.run("06:05")).toEqual([expect.stringContaining("#oncall")]);
    expect(await p.run("06:20")).toEqual([]);
    expect(await p.causes()).toEqual({ raw: null, staged: "raw", report: "raw" });
  });

  it("pages nobody once it is acknowledged", async () => {
    const p = (await chain({ escalation: [] })).set(ALL, LATE);
    await p.run("05:00");
    await acknowledge(db, { incidentId: await idOf("raw"), by: "me", now: date("05:05") });
    expect(await p.run("06:05")).toEqual([]);
  });
});

describe("what explains what", () => {
  it.each([
    ["staleness explains staleness", LATE, LATE, true],
    ["staleness explains low volume", LATE, { rows: failing(3) }, true],
    ["staleness does not explain high volume", LATE, { rows: failing(30) }, false],
    ["staleness does not explain NULLs", LATE, { note: "fail" }, false],
    ["low volume is only a hint", { rows: failing(3) }, { rows: failing(3) }, false],
    [
      "repeated keys explain repeated keys and high totals",
      { unique: "fail" },
      { unique: "fail", rows: failing(30) },
      true,
    ],
    ["repeated keys do not explain low volume", { unique: "fail" }, { rows: failing(3) }, false],
    ["a bad column explains the same rule on it", { note: "fail" }, { note: "fail" }, true],
    ["a bad column does not explain another rule", { note: "fail" }, { noteFormat: "fail" }, false],
    ["a bad column does not explain another column", { note: "fail" }, { coupon: "fail" }, false],
    ["a missing table explains a missing or stale one", { table: "fail" }, { table: "fail", ...LATE }, true],
    [
      "a missing column explains any rule on it, and a stale table",
      { hasNote: "fail" },
      { note: "fail", ...LATE },
      true,
    ],
    ["a missing column does not explain repeated keys", { hasNote: "fail" }, { unique: "fail" }, false],
    ["a missing column does not explain another", { hasNote: "fail" }, { hasCoupon: "fail" }, false],
    [
      "a late segment explains its low volume",
      { fresh: inSegment("DE", 9) },
      { rows: inSegment("DE", 3) },
      true,
    ],
    [
      "a late segment does not explain its high volume",
      { fresh: inSegment("DE", 9) },
      { rows: inSegment("DE", 30) },
      false,
    ],
    [
      "a late segment does not explain another",
      { fresh: inSegment("DE", 9) },
      { fresh: inSegment("FR", 9) },
      false,
    ],
    ["a late segment does not explain a stale table", { fresh: inSegment("DE", 9) }, LATE, false],
    ["custom SQL explains nothing", { sql: "fail" }, { sql: "fail" }, false],
    ["a warning does not explain an error", { slow: "fail" }, LATE, false],
  ])("%s", async (_, upstream, downstream, isExplained) => {
    const p = (await pair({ confirmAfter: 0 }, { confirmAfter: 0 }))
      .set("raw", upstream)
      .set("report", downstream);
    expect(await p.run("05:00")).toHaveLength(isExplained ? 1 : 2);
    expect((await p.causes()).report).toBe(isExplained ? "raw" : null);
    expect(textOf(p, "#owners").includes("The cause may be upstream, in raw")).toBe(!isExplained);
  });

  it("passes through a table without the rule, and stops at one that passes it", async () => {
    for (const [without, root] of [
      [["unique"], "raw"],
      [[], null],
    ]) {
      const p = (await chain({}, { without })).set("raw report", { unique: "fail" });
      await p.run("05:00");
      expect(await p.causes()).toEqual({ raw: null, report: root });
    }
  });

  it.each([
    ["the column that it copies", { columns: ["note"], copies: { coupon: "note" } }, "coupon", "raw"],
    ["a namesake that comes from elsewhere", { columns: ["note", "x"], copies: { note: "x" } }, "note", null],
    ["a column that it does not read", { columns: ["id"] }, "note", null],
  ])("follows a view's columns: %s", async (_, known, check, root) => {
    const p = await pair({}, { dependsOn: [] });
    const ends = {
      object: "orders",
      major: 1,
      server: "wh",
      upstreamObject: "orders",
      upstreamMajor: 1,
      upstreamServer: "wh",
    };
    const edge = { upstream: "raw", downstream: "report", view: { ...ends, ...known } };
    await db.transaction((trx) => saveViewEdges(trx, p.target("report"), ["orders"], [edge]));
    await p
      .set("raw", { note: "fail" })
      .set("report", { [check]: "fail" })
      .run("05:00");
    expect((await p.causes()).report).toBe(root);
  });

  it.each([
    ["another server", { raw: {}, other: { id: "raw", server: "staging" } }, "other", null],
    ["another warehouse", { raw: { server: "app" } }, "raw", null],
    [
      "another warehouse of the same environment",
      { raw: { server: "app", environment: "prod" } },
      "raw",
      "raw",
    ],
    ["another environment", { raw: { environment: "dev" } }, "raw", null],
    ["one of two majors", { raw: {}, other: { id: "raw", major: 2 } }, "other", null],
    ["both majors", { raw: {}, other: { id: "raw", major: 2 } }, "raw other", "raw"],
  ])("is explained by %s only where that is certain", async (_, upstream, late, root) => {
    const p = await Pipeline.of(db, { ...upstream, report: { dependsOn: ["raw"], environment: "prod" } });
    await p.set(`${late} report`, LATE).run("05:00", `${Object.keys(upstream).join(" ")} report`);
    expect((await p.causes()).report).toBe(root);
  });
});

describe("one fault", () => {
  it.each([ALL, "report staged raw", "staged report raw"])(
    "is one thread and one page, run as %s",
    async (order) => {
      const p = (await chain({}, {}, { consumers: [consumer("owners")] })).set(ALL, {
        ...LATE,
        slow: "fail",
      });
      expect(await p.run("05:00", order)).toEqual(["#owners opened"]);
      expect(await p.causes()).toEqual({ raw: null, staged: "raw", report: "raw" });
      expect(await p.causes("warning")).toEqual({ raw: "raw", staged: "raw", report: "raw" });
      expect(p.last("#owners").message.facts).toEqual(
        expect.arrayContaining([
          { label: "Tables affected downstream", text: "staged / orders and report / orders" },
          { label: "Consumers affected", text: "owners" },
        ]),
      );
      expect(await p.recheckUntil("09:00")).toEqual(["06:00 #oncall escalated"]);
      expect(await p.set(ALL, {}).run("09:01", order)).toEqual(["#owners resolved", "#oncall resolved"]);
      expect(await db("incident_log").where({ finished: false })).toEqual([]);
    },
  );

  it("tells another team and each consumer once, and of the end when their own tables pass", async () => {
    const finance = { consumers: [consumer("finance")] };
    const p = (await chain(finance, { ...OTHERS, ...finance }, { ...OTHERS, ...finance })).set(ALL, LATE);
    expect(await p.run("05:00")).toEqual(["#owners opened", "#others opened"]);
    expect(p.last("#others").message).toMatchObject({ state: "info", actionable: false });
    expect(p.last("#others").message).toMatchObject({
      title: "Affected by raw / orders: staged / orders and report / orders",
      summary: expect.stringContaining(
        "the cause is upstream, in raw / orders. Its owner, raw-team, has been alerted.",
      ),
    });
    expect(await p.recheckUntil("05:40")).toEqual(["05:30 #finance opened"]);
    expect(await p.set("raw", {}).run("05:45", "raw")).toEqual(["#owners resolved"]);
    expect(await p.set("staged", {}).recheckUntil("05:50")).toEqual([]);
    expect((await p.set("report", {}).run("05:55", "report")).toSorted()).toEqual([
      "#finance resolved",
      "#others resolved",
    ]);
    expect(p.last("#finance").message.unrepaired).toBeUndefined();
    expect(await db("incident_log").where({ finished: false })).toEqual([]);
  });

  it("pages no other team's pager, and so resolves nothing there", async () => {
    const p = (await pair({ channels: ["pager"] }, { channels: ["other-pager"] })).set("raw report", LATE);
    await p.run("05:00");
    await p.set("raw report", {}).run("05:10");
    const states = (address: string) =>
      p.log.filter((row) => row.address === address).map(({ message }) => message.state);
    expect([states("pager"), states("other-pager")]).toEqual([
      ["open", "resolved"],
      ["info", "info"],
    ]);
  });

  it("triggers and resolves a pager that owns a table downstream and also consumes the root", async () => {
    const consumers = [consumer("job", undefined, { contacts: ["webhook:pager"] })];
    const p = (await pair({ consumers }, { channels: ["pager"] })).set("raw report", LATE);
    await p.run("05:00");
    await p.recheckUntil("05:40");
    await p.set("raw report", {}).run("05:45");
    const sent = p.log.filter(({ address }) => address === "pager");
    expect(sent.map(({ message }) => message.state)).toEqual(["info", "open", "resolved"]);
  });

  it("goes on in its warning's thread, except for a pager", async () => {
    const p = await pair({ channels: ["#owners", "pager"] });
    await p.set("raw", { slow: "fail" }).run("04:00");
    const warning = p.last("#owners").thread;
    expect(await p.set("raw", { slow: "fail", ...LATE }).run("05:00")).toEqual([
      "#owners opened",
      "pager opened",
    ]);
    const [error] = await db("incidents").where({ severity: "error" }).pluck("incident_id");
    expect(p.last("#owners")).toMatchObject({
      thread: warning,
      is_edit: true,
      incident_id: error,
      message: { severity: "error" },
    });
    expect(p.last("pager").thread).toBe(error);
    expect((await p.set("raw", {}).run("05:10")).toSorted()).toEqual([
      "#owners resolved",
      "pager resolved",
      "pager resolved",
    ]);
    expect(p.last("#owners").thread).toBe(warning);
  });

  it("does not fold a warning that fails in more segments than the error of its table", async () => {
    const slow = { ...inSegment("DE", 9), failingSegments: ["DE", "FR"] };
    const p = (await pair()).set("raw", { rows: inSegment("DE", 3), slow });
    expect(await p.run("05:00")).toEqual(["#owners opened", "#owners opened"]);
  });

  it("alerts of a warning that outlasts the error of its table", async () => {
    const p = (await pair()).set("raw", { slow: "fail", ...LATE });
    await p.run("05:00");
    expect((await p.set("raw", { slow: "fail" }).run("05:10")).toSorted()).toEqual([
      "#owners opened",
      "#owners resolved",
    ]);
  });

  it("covers the rules that it keeps from being measured", async () => {
    const sql = { status: "error", message: 'column "note" does not exist' } as const;
    expect(await (await pair()).set("raw", { hasNote: "fail", sql }).run("05:00")).toEqual([
      "#owners opened",
    ]);
    expect(await (await pair()).set("raw", { hasCoupon: "fail", sql }).run("05:00")).toHaveLength(2);
  });

  it("sends one early warning", async () => {
    const warns = { warnBefore: 1800 };
    const p = (await chain(warns, warns, warns)).set(ALL, {
      fresh: { breachesAt: date("05:00").toISOString() },
    });
    expect(await p.run("04:40")).toEqual(["#owners opened"]);
    expect(await p.set(ALL, LATE).run("05:01")).toEqual(["#owners opened"]);
  });

  it("waits for a root that is confirmed a moment after it", async () => {
    const p = (await pair({ confirmAfter: 310 }, { confirmAfter: 300 })).set("raw report", LATE);
    expect(await p.run("05:00")).toEqual([]);
    expect(await p.recheckUntil("05:30")).toEqual(["05:05 #owners opened"]);
    expect(await p.causes()).toEqual({ raw: null, report: "raw" });
  });

  it.each(["b", "c", "d"])(
    "has its root outside a cycle that it enters, where %s is the first to run",
    async (first) => {
      const p = await Pipeline.of(db, {
        a: {},
        b: { dependsOn: ["a", "d"] },
        c: { dependsOn: ["b"] },
        d: { dependsOn: ["c"] },
      });
      await p.run("04:00");
      expect(await p.set("a b c d", { note: "fail" }).run("05:00", `${first} a b c d`)).toEqual([
        "#owners opened",
      ]);
    },
  );

  it("has one root in a cycle, also where replicas record it at once", async () => {
    for (let round = 0; round < 5; round += 1) {
      const p = (await chain({ dependsOn: ["report"] })).set(ALL, LATE);
      p.now = at("05:00");
      await Promise.all(ALL.split(" ").map((name) => p.record(name)));
      expect(await p.deliver()).toEqual(["#owners opened"]);
      expect(Object.values(await p.causes()).filter((root) => root === null)).toHaveLength(1);
    }
  });
});

describe("a root that nobody follows up", () => {
  it.each([
    ["in shadow mode", { alerts: "shadow" }],
    ["unconfirmed", { confirmAfter: 1800 }],
    ["without an owner", { channels: [] }],
  ])("mutes nothing while it is %s", async (_, raw) => {
    const p = (await pair(raw, OTHERS)).set("raw report", LATE);
    expect(await p.run("05:00")).toContain("#others opened");
    expect(await p.causes()).toEqual({ raw: null, report: null });
  });

  it("takes over the escalation once it is announced", async () => {
    const p = (await pair({ confirmAfter: 1800 }, OTHERS)).set("raw report", LATE);
    await p.run("05:00");
    expect(await p.recheckUntil("07:00")).toEqual(["05:30 #owners opened", "06:00 #oncall escalated"]);
  });

  it("takes over nothing that failed well before it", async () => {
    const p = (await pair()).set("report", LATE);
    await p.run("05:00");
    await p.set("raw", LATE).run("05:20");
    expect(await p.recheckUntil("07:00")).toEqual(["06:00 #oncall escalated", "06:20 #oncall escalated"]);
  });

  it("mutes nothing new under a silence, and keeps what it had", async () => {
    const p = (await Pipeline.of(db, { raw: {}, a: { dependsOn: ["raw"] }, b: { dependsOn: ["raw"] } })).set(
      "raw a",
      LATE,
    );
    await p.run("05:00");
    await silenceOn(
      db,
      { contractId: "raw" },
      { by: "me", reason: "known", until: date("12:00"), now: date("05:05") },
    );
    expect(await p.set("b", LATE).run("05:10")).toEqual(["#owners opened"]);
    expect(await p.causes()).toEqual({ raw: null, a: "raw", b: null });
  });

  it("mutes nothing once its alert has failed", async () => {
    const p = Object.assign(await pair({}, OTHERS), { unreachable: ["#owners"] }).set("raw report", LATE);
    await p.run("05:00");
    expect(await p.recheckUntil("06:00")).toContain("05:01 #others opened");
    expect(await p.causes()).toEqual({ raw: null, report: null });
  });

  it("mutes nothing where it could not be measured", async () => {
    const p = Object.assign(await pair(), { hanging: ["raw"] }).set("raw report", LATE);
    expect(await p.run("05:00", "report")).toEqual(["#owners opened"]);
  });

  it("lets go after an hour in which it can't be measured", async () => {
    const p = (await pair()).set("raw report", LATE);
    await p.run("05:00");
    await p.set("raw", { fresh: "error" }).recheckUntil("06:10");
    expect(await p.causes()).toEqual({ raw: null, report: null });
  });

  it("lets go at once when it is waived, and takes on nothing new", async () => {
    const waiver = { reason: "old rows", until: "2030-01-12", endsAt: "2030-01-13T00:00:00.000Z" };
    const p = await pair({}, OTHERS);
    await p.set("raw report", LATE).run("09:00", "raw report");
    await p.set("raw", { fresh: { status: "fail", severity: "warning", waiver } }).run("09:01", "raw");
    expect(await p.recheckUntil("09:01")).toContain("09:01 #others opened");
    const later = (await pair({}, OTHERS)).set("report", LATE);
    later.set("raw", { fresh: { status: "fail", severity: "warning", waiver } });
    expect(await later.run("09:00", "raw report")).toEqual(["#others opened"]);
  });

  it("lets go at once when it is retired", async () => {
    const p = (await pair({}, OTHERS)).set("raw report", LATE);
    await p.run("05:00");
    await p.recheckUntil("05:40");
    p.hanging = ["raw"];
    await db.transaction((trx) => closeIncidents(trx, p.target("raw"), "it was retired", date("05:40")));
    expect(await p.recheckUntil("05:41")).toEqual(["05:40 #owners resolved", "05:40 #others opened"]);
  });
});

describe("what outlasts its root", () => {
  async function repaired(value: number, check = "unique") {
    const p = (await chain({}, OTHERS, { ...OTHERS, consumers: [consumer("finance")] })).set(ALL, {
      [check]: failing(value),
    });
    await p.run("05:00");
    await acknowledge(db, { incidentId: await idOf("raw"), by: "me", now: date("05:05") });
    expect(await p.recheckUntil("08:00")).toEqual(["05:30 #finance opened"]);
    expect(await p.set("raw", {}).run("08:00", "raw")).toEqual(["#owners resolved"]);
    expect(await p.recheckUntil("08:10")).toEqual([]);
    return p;
  }

  it("becomes one incident after an hour, which is announced and escalated", async () => {
    const p = await repaired(5);
    expect(await p.recheckUntil("12:00")).toEqual([
      "09:00 #others opened",
      "09:00 #oncall escalated",
      "09:00 #finance opened",
    ]);
    expect(await p.causes()).toEqual({ staged: null, report: "staged" });
    expect(await db("incident_log").where({ contract_id: "raw" }).pluck("finished")).toEqual([true]);
  });

  it.each([
    ["a watched load", 5, "unique", 5, true],
    ["another count", 5, "unique", 7, false],
    ["newer data that is still stale", 9000, "fresh", 8000, false],
  ])("is announced after %s", async (_, before, check, after, isAfterLoad) => {
    const p = (await repaired(before, check)).set("staged", { [check]: failing(after) });
    expect(await p.run("08:15", "staged", { isAfterLoad })).toEqual(["#others opened", "#oncall escalated"]);
  });

  it("is announced after a load that its table's SLA shows", async () => {
    const p = await repaired(5);
    const runWith = (time: string, newest: string) =>
      p
        .set("staged", { unique: failing(5), fresh: { newestRowAt: date(newest).toISOString() } })
        .run(time, "staged");
    expect([await runWith("08:12", "02:00"), await runWith("08:13", "02:00")]).toEqual([[], []]);
    expect(await runWith("08:15", "03:00")).toEqual(["#others opened", "#oncall escalated"]);
  });

  it("counts its time to acknowledge only from then", async () => {
    const p = await repaired(5);
    await p.recheckUntil("09:30");
    const times = await loadResponseTimes(db, { days: 7, now: at("09:30") }, ["staged", "report"]);
    expect([...times.values()].flat().map(({ acknowledge }) => acknowledge)).toEqual(
      expect.arrayContaining([null, { seconds: 1800, isDone: false }]),
    );
  });

  it("does not hide behind a root that flaps", async () => {
    const p = (await pair()).set("raw report", LATE);
    for (let step = 0; step < 9; step += 1)
      await p.set("raw", step % 2 ? {} : LATE).run(at("05:00") + step * 600_000, "raw report");
    expect((await p.causes()).report).toBeNull();
  });

  it("stays with its other root in a diamond", async () => {
    const p = (await Pipeline.of(db, { a: {}, b: {}, report: { dependsOn: ["a", "b"] } })).set(
      "a b report",
      LATE,
    );
    expect(await p.run("05:00")).toEqual(["#owners opened", "#owners opened"]);
    await p.set("a", {}).recheckUntil("09:00");
    expect(await p.causes()).toEqual({ b: null, report: "b" });
  });

  it("alerts of the checks that are not explained, and later of the others", async () => {
    const p = (await pair({}, OTHERS)).set("raw", LATE).set("report", { ...LATE, note: "fail" });
    expect(await p.run("05:00")).toEqual(["#owners opened", "#others opened"]);
    expect(await p.causes()).toEqual({ raw: null, report: null });
    await p.set("raw", {}).run("05:10", "raw");
    expect(await p.recheckUntil("07:00")).toEqual(["06:00 #oncall escalated", "06:10 #others joined"]);
  });

  it("leaves its root's list when it is retired, or when version 0.1.0 has resolved it", async () => {
    const p = (await chain({}, OTHERS, OTHERS)).set(ALL, LATE);
    await p.run("05:00");
    await db.transaction((trx) => closeIncidents(trx, p.target("staged"), "it was retired", date("05:10")));
    expect(await p.deliver()).toEqual([]);
    const [body] = await db("incident_log").where({ contract_id: "report" }).pluck("body");
    const endings = [{ check: "fresh", since: at("05:00"), at: at("05:20"), how: "repaired" }];
    await db("incident_log")
      .where({ incident_id: body.id })
      .update({ resolved_at: date("05:20"), finished: true, body: { ...body, problems: [], endings } });
    expect(await p.run("05:30", "raw")).toEqual(["#others resolved"]);
    expect(p.last("#others").message.unrepaired).toBe("closed");
  });
});
