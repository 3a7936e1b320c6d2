import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { checksOf } from "../../../src/checks/derive/checks-of.ts";
import { latestInstantOf } from "../../../src/checks/evaluate/row-time.ts";
import { loadConfig } from "../../../src/config/load.ts";
import { parseContract } from "../../../src/contract/parse.ts";
import { identifyLocally } from "../../../src/server/api/access.ts";
import { createApp } from "../../../src/server/api/app.ts";
import { listen } from "../../../src/server/api/listen.ts";
import { evaluateUse } from "../../../src/server/queries/evaluate-use.ts";
import { spawnCli } from "../../support/cli.ts";
import { inProcess } from "../../support/in-process.ts";
import { until } from "../../support/until.ts";
import { contractText, newWorkspace } from "../../support/workspace.ts";

const at = (time: string, day = 10) => `2030-01-${day}T${time}:00Z`;
const TONIGHT = at("00:00");
const finance = { consumers: [{ name: "finance" }] };

function contract(
  id: string,
  settings: object,
  { sla = true, window = undefined as object | undefined } = {},
) {
  const base = JSON.parse(contractText(id, { table: id, settings: { schedule: "0 * * * *", ...settings } }));
  base.schema[0].properties.push({ name: "at" });
  if (window) base.schema[0].customProperties = [{ property: "contractd", value: { window } }];
  const slaProperties = sla ? [{ property: "latency", value: 5, unit: "d", element: `${id}.at` }] : [];
  return JSON.stringify({ ...base, slaProperties });
}

/** raw → staged → report, which finance reads. */
async function chain(config: object = {}) {
  const site = await newWorkspace({ config });
  for (const id of ["raw", "staged", "report"])
    await site.warehouse.query(
      `CREATE TABLE ${id} AS SELECT 1 AS amount, timestamptz '2030-01-09 02:00Z' AS at`,
    );
  site.write("raw", contract("raw", {}));
  site.write("staged", contract("staged", { dependsOn: ["raw"] }));
  site.write("report", contract("report", { dependsOn: ["staged"], ...finance }));
  return site;
}

async function monitoredChain() {
  const site = await chain();
  const program = await inProcess(site);
  const gate = (query: string) => program.api(`/consumers/finance/status?${query}`);
  return { site, gate, ...program };
}

it("names what is broken upstream, and fails on it or on missing evidence only when asked", async () => {
  const { site, gate, runOnce, db } = await monitoredChain();
  await runOnce(at("01:00"));
  expect(await gate(`at=${at("01:01")}&upstream=true`)).toMatchObject({ status: "pass", upstream: [] });

  await site.warehouse.query("UPDATE raw SET amount = NULL");
  await runOnce(at("01:10"));
  const upstream = [{ contract: "raw", status: "fail", results: [{ check: "raw.amount.nullValues" }] }];
  expect(await gate(`at=${at("01:11")}`)).toMatchObject({ status: "pass", upstream });
  expect(await gate(`at=${at("01:11")}&upstream=true`)).toMatchObject({ status: "fail", upstream });

  // As a 0.1.0 replica publishes contracts.
  await db("contract_dependencies").delete();
  expect(await gate(`at=${at("01:11")}&upstream=true`)).toMatchObject({ status: "fail", upstream });

  await db("check_state").where({ contract_id: "raw" }).delete();
  expect(await gate(`at=${at("01:11")}&upstream=true`)).toMatchObject({ status: "unknown" });
  site.write("staged", contract("staged", { dependsOn: ["gone"] }));
  await runOnce(at("01:20"));
  expect(await gate(`at=${at("01:21")}&upstream=true`)).toMatchObject({
    status: "unknown",
    upstream: [{ contract: "gone", results: [{ message: expect.stringContaining("not monitored") }] }],
  });
});

it("passes dataSince only on a recent measurement of a row that is recent enough", async () => {
  const { site, gate, runOnce, db } = await monitoredChain();
  const statusOf = async (time: string, since: string) =>
    (await gate(`at=${at(time)}&dataSince=${since}`)).status;
  await runOnce(at("01:00"));
  expect(await statusOf("01:01", "2030-01-09T02:00:00Z")).toBe("pass");
  expect(await statusOf("01:01", "2030-01-09T02:00:01Z")).toBe("fail");
  expect(await statusOf("09:00", "2030-01-09T02:00:00Z")).toBe("unknown");

  await site.warehouse.query(`INSERT INTO report VALUES (1, '${at("01:05")}'), (1, '2031-01-01')`);
  await runOnce(at("01:10"));
  expect([await statusOf("01:09", TONIGHT), await statusOf("01:11", TONIGHT)]).toEqual(["fail", "pass"]);
  expect(await statusOf("01:11", at("01:06"))).toBe("fail");
  // As a 0.1.0 replica records it.
  await db("result_log").update({ newest_row_at: null });
  expect(await statusOf("01:11", TONIGHT)).toBe("unknown");

  site.write("report", contract("report", finance, { sla: false }));
  await runOnce(at("01:20"));
  expect(await gate(`at=${at("01:21")}&dataSince=${TONIGHT}`)).toMatchObject({
    status: "unknown",
    contracts: [{ results: [{ check: "report.dataSince", message: expect.stringContaining("SLA") }] }],
  });
});

it("does not take a table's last change for its newest row where an SLA measures the rows", () => {
  const base = JSON.parse(contract("report", finance));
  const gateWith = (slaProperties: object[]) => {
    const parsed = parseContract(JSON.stringify({ ...base, slaProperties }), "report.yaml").contract!;
    const checks = checksOf(parsed).filter(({ metric }) => metric === "freshness");
    const results = checks.map(({ id, property }) => ({
      check: id,
      status: "pass",
      checkedAt: at("01:00"),
      finishedAt: at("01:00"),
      newestRowAt: property ? "2030-01-09T02:00:00Z" : at("00:30"),
    }));
    const use = { contract: parsed, checks, target: { server: "wh", schedule: "0 * * * *", results } };
    return evaluateUse(use as never, new Date(at("01:01")), new Date(TONIGHT));
  };
  const byLastChange = { property: "frequency", value: 1, unit: "d" };
  expect(gateWith([byLastChange]).status).toBe("pass");
  expect(gateWith([byLastChange, ...base.slaProperties]).results).toMatchObject([
    { check: "report.dataSince", status: "fail" },
  ]);
});

it.each([
  ["2030-01-09", "UTC", "2030-01-09T23:59:59.999Z"],
  ["2030-01-09", "Europe/Berlin", "2030-01-09T22:59:59.999Z"],
  ["2030-01-10", "UTC", "2030-01-10T05:00:00.000Z"],
])("takes the date %s in %s for %s", (day, zone, expected) => {
  expect(latestInstantOf({ day }, zone, new Date(at("05:00"))).toISOString()).toBe(expected);
});

it("names what has aged out, until a sweep shows that it is gone", async () => {
  const { site, gate, runOnce } = await monitoredChain();
  const window = { column: "at", last: "1d" };
  site.write("report", contract("report", finance, { window }));
  await site.warehouse.query("UPDATE report SET amount = NULL");
  await runOnce(at("01:00"));
  await runOnce(at("03:00"));
  expect(await gate(`at=${at("03:01")}`)).toMatchObject({
    status: "pass",
    agedOut: [
      { contract: "report", check: "report.amount.nullValues", window: { to: "2030-01-10T01:00:00.000Z" } },
    ],
  });
  expect((await site.cli("status", "--consumer", "finance", "--at", at("03:01"))).stdout).toMatch(
    /Aged out, not repaired:\n.*\nreport +wh +report.amount.nullValues/,
  );
  expect((await gate(`at=${at("01:01")}`)).agedOut).toEqual([]);

  await site.warehouse.query("UPDATE report SET amount = 1");
  site.write("report", contract("report", finance, { window: { ...window, sweep: "1d" } }));
  await runOnce(at("04:00"));
  expect(await gate(`at=${at("04:01")}`)).toMatchObject({ status: "pass", agedOut: [] });
});

it("waits over HTTP until it passes, the time is up, the client leaves or the daemon stops", async () => {
  const { site, gate, runOnce, db } = await monitoredChain();
  await runOnce(at("01:00"));
  const query = `at=${at("01:20")}&dataSince=${TONIGHT}`;
  expect(await gate(`${query}&wait=0.05`)).toMatchObject({ code: 200, status: "fail" });
  for (const wait of ["2h", "-1", "soon"])
    expect(await gate(`${query}&wait=${wait}`)).toMatchObject({
      code: 400,
      error: expect.stringMatching(/^wait: .*at most 1h/),
    });

  const config = await loadConfig(join(site.dir, "config.yaml"));
  const stopping = new AbortController();
  const app = createApp({
    config,
    identify: identifyLocally,
    db: () => db,
    now: () => new Date(),
    stopping: stopping.signal,
  });
  const requests = { begun: 0, ended: 0 };
  const counted = {
    async fetch(request: Request) {
      requests.begun += 1;
      return Promise.resolve(app.fetch(request)).finally(() => (requests.ended += 1));
    },
  };
  const server = await listen(counted as typeof app, { ...config.http, port: 0 });
  onTestFinished(() => server.stop());
  const ask = (more: string, signal?: AbortSignal) =>
    fetch(`${server.url}/api/v1/consumers/finance/status?${more}&wait=1h`, { signal }).then((each) =>
      each.json(),
    );

  const client = new AbortController();
  const abandoned = ask(query, client.signal).catch(() => "left");
  const [loaded, never] = [ask(query), ask(`at=${at("01:20")}&dataSince=2031-01-01T00:00:00Z`)];
  await until(() => requests.begun === 3);
  client.abort();
  expect(await abandoned).toBe("left");
  await until(() => requests.ended === 1);

  await site.warehouse.query(`UPDATE report SET at = '${at("01:05")}'`);
  await runOnce(at("01:10"));
  expect(await loaded).toMatchObject({ status: "pass" });
  stopping.abort();
  expect(await never).toMatchObject({ status: "fail" });
});

it("waits on the embedded store with no warehouse's credentials, and lets run --once in", async () => {
  const site = await chain({ store: undefined });
  const once = (time: string) => site.cli("run", "--once", "--no-alerts", "--at", at(time));
  await once("01:00");
  const warehouses = { wh: { type: "postgres", url: "${UNSET_WAREHOUSE_URL}" } };
  writeFileSync(join(site.dir, "job.yaml"), JSON.stringify({ stateDir: "state", warehouses }));
  const flags = ["--data-since", TONIGHT, "--upstream", "--wait", "10m", "--at", at("01:20")];
  const waiting = spawnCli(["status", "--consumer", "finance", "--config", "job.yaml", ...flags], {
    cwd: site.dir,
  });
  onTestFinished(async () => {
    await waiting.stop("SIGKILL");
  });
  await until(() => waiting.stderr().includes("report (fail)"));

  await site.warehouse.query(`UPDATE report SET at = '${at("01:05")}'`);
  expect(await once("01:10")).toMatchObject({ exit: 0 });
  expect(await waiting.ended).toMatchObject({ exit: 0, stdout: expect.stringMatching(/pass +report/) });
});

it("does not wait for a misspelt consumer, and refuses its flags without one", async () => {
  const site = await newWorkspace();
  expect(
    await Promise.all([
      site.cli("status", "--consumer", "x", "--wait", "1h"),
      site.cli("status", "--upstream"),
    ]),
  ).toMatchObject([
    { exit: 2, stderr: expect.stringContaining("No contract lists") },
    { exit: 2, stderr: expect.stringContaining("--upstream goes with --consumer") },
  ]);
});
