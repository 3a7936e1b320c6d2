import { expect, it } from "vitest";
import { formatExpected } from "../../../src/cli/text/incidents.ts";
import { identifyOverNetwork } from "../../../src/server/api/access.ts";
import { createApp } from "../../../src/server/api/app.ts";
import { runTarget } from "../../../src/server/scheduler/run-target.ts";
import { createPage } from "../../../src/server/ui/app.tsx";
import { allTargets } from "../../../src/store/catalog/targets.ts";
import { listDueRechecks } from "../../../src/store/incidents/recheck-states.ts";
import { loads } from "../../checks/anomaly/tables.ts";
import { own, ownRules, tableOf } from "../../support/contract.ts";
import { newDatabase } from "../../support/postgres.ts";
import { runsOn } from "../in-process.ts";

const HEADING = `apiVersion: v3.1.0
kind: DataContract
id: t
version: 1.0.0
status: active
support: [{ channel: "#owners", tool: slack }]
`;
const [ROW_COUNT, MEAN] = ["t.anomaly.rowCount.warning", "t.n.anomaly.mean.warning"];
const OBJECT = `${own("window: { column: at, last: 1d, align: day }")}, ${ownRules("anomaly: rowCount")}`;
const DRIFT = "drift: distribution";
const NOW = new Date("2030-01-09T06:30Z");

/** The table has doubled since 8 January, and the run of the 9th has opened an incident. */
async function alerted(rulesOfN: string[] = [], others: Record<string, string> = {}) {
  const warehouse = await newDatabase();
  await warehouse.query(loads("CASE WHEN ago > 2 THEN 100 WHEN ago = 0 THEN 400 ELSE 200 END"));
  await warehouse.query("CREATE VIEW u AS SELECT * FROM t");
  const n =
    rulesOfN.length > 0
      ? [`name: n, ${ownRules(...rulesOfN).replaceAll("type:", "severity: warning, type:")}`]
      : [];
  const monitor = await runsOn(
    { type: "postgres", url: warehouse.url },
    { t: HEADING + tableOf(["name: at", ...n], { object: OBJECT }), ...others },
  );
  const { db, runner, run } = monitor;
  await run("t", "09T06:00");
  const [id] = await db("incidents").pluck("incident_id");
  const identify = identifyOverNetwork({ host: "127.0.0.1", port: 0, tokens: [] });
  const app = createApp({ config: runner.config, db: () => db, now: () => NOW, identify, page: createPage });
  async function mark(body = {}) {
    const response = await app.request(`/api/v1/incidents/${id}/expect`, {
      method: "POST",
      body: JSON.stringify(body),
    });
    return { code: response.status, ...(await response.json()) };
  }
  const lastMessage = async () =>
    (await db("outbox").where({ is_edit: false }).orderBy("notice_id", "desc").first()).message;
  return { ...monitor, id, app, mark, lastMessage };
}

it("closes the incident, notifies once, and alerts again only for a real fault", async () => {
  const { db, id, run, mark, notified, lastMessage } = await alerted();
  expect(await lastMessage()).toMatchObject({ hasAnomalies: true });
  const marked = await mark({ note: "a new customer" });
  expect(marked).toMatchObject({ code: 200, state: "resolved", resolution: "expected" });
  expect(formatExpected(marked)).toBe(`Marked as expected. ${id} (t / t on wh) is closed.`);
  expect(await mark()).toEqual(marked);
  expect(await db("expected_marks")).toHaveLength(1);
  expect(await db("audit_log").orderBy("entry_id")).toMatchObject([
    { action: "expect", outcome: "done", details: { checks: [ROW_COUNT], note: "a new customer" } },
    { action: "expect", outcome: "repeated" },
  ]);
  const message = await lastMessage();
  expect([message.title, message.unrepaired, message.findings[0].text]).toEqual([
    expect.stringMatching(/^Marked as expected: /),
    undefined,
    "It was marked as expected by local: a new customer.",
  ]);
  expect(await listDueRechecks(db, NOW)).toMatchObject([{ checkIds: [ROW_COUNT] }]);

  await run("t", "09T06:31", "recheck");
  expect(await db("latest_results").where({ metric: "anomaly" }).pluck("status")).toEqual(["pass"]);
  await run("t", "10T06:00");
  expect(await notified()).toEqual(["#owners opened", "#owners resolved"]);
  await run("t", "11T06:00");
  expect((await notified()).slice(2)).toEqual(["#owners opened"]);
});

it("leaves the other failures open, and marks one check where it is named", async () => {
  const { run, mark, notified, lastMessage } = await alerted(["anomaly: mean", "cardinality: { max: 150 }"]);
  expect(await mark({ checks: ["t.n.cardinality"] })).toMatchObject({
    code: 400,
    error: expect.stringMatching(
      `^t.n.cardinality can't be marked as expected.* are: ${MEAN} and ${ROW_COUNT}`,
    ),
  });
  expect((await mark({ checks: [ROW_COUNT] })).failing).toMatchObject([
    { check: MEAN, markable: true },
    { check: expect.stringContaining("cardinality"), markable: false },
  ]);
  const marked = await mark();
  expect(formatExpected(marked)).toContain("stays open for t.n.cardinality");
  expect(await lastMessage()).toMatchObject({
    state: "open",
    summary: `${MEAN}: marked as expected by local. 1 check is failing.`,
  });
  expect(await lastMessage()).not.toHaveProperty("hasAnomalies");
  expect(await mark()).toEqual(marked);
  await run("t", "09T06:31", "recheck");
  expect(await notified()).toEqual(["#owners opened", "#owners expected", "#owners expected"]);
});

it("measures again a run that was under way, which would reopen the incident", async () => {
  const { db, runner, mark, notified } = await alerted();
  const [target] = await allTargets(db);
  let marking: Promise<unknown> | undefined;
  const warehouses = {
    ...runner.warehouses,
    get: async (name: string) => (await (marking ??= mark()), runner.warehouses.get(name)),
  };
  await runTarget(
    { ...runner, warehouses, now: () => NOW },
    { target: target!, trigger: "request", scheduledFor: NOW, selectChecks: ({ checks }) => checks },
  );
  expect(await notified()).toEqual(["#owners opened", "#owners resolved"]);
});

it("lets a dependent alert by itself once its root is marked", async () => {
  const heading = HEADING.replace("id: t", "id: u").replace("#owners", "#readers");
  const object = own("window: { column: at, last: 1d, align: day }");
  const table = tableOf(["name: at", `name: n, ${ownRules(DRIFT)}`], { object }).replace(
    "name: t",
    "name: u",
  );
  const { db, run, mark, lastMessage } = await alerted([DRIFT], {
    u: `${heading}${table}\n${own("dependsOn: [t]")}`,
  });
  await run("u", "09T06:01");
  expect(await lastMessage()).toMatchObject({ title: "Affected by t: u" });
  await mark();
  expect(await listDueRechecks(db, NOW)).toContainEqual(expect.objectContaining({ contractId: "u" }));
  await run("u", "09T06:31", "recheck");
  expect(await lastMessage()).toMatchObject({ title: "Contract warning: u" });
});

it("has a form on the page", async () => {
  const { app, id } = await alerted();
  const page = async () => (await app.request(`/incidents/${id}`)).text();
  expect(await page()).toContain(`incidents/${id}/expect`);
  const body = new URLSearchParams({ check: ROW_COUNT, note: "<b>sale</b>" });
  expect((await app.request(`/incidents/${id}/expect`, { method: "POST", body })).status).toBe(303);
  expect(await page()).toContain("&lt;b&gt;sale");
  expect(await page()).not.toContain(`incidents/${id}/expect`);
});
