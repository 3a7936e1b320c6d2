import { expect, it } from "vitest";
import { hanging, hold } from "../../support/hold.ts";
import { HELD_RULE, NEVER, newWorkspace } from "../../support/workspace.ts";
import { until } from "../../support/until.ts";

async function call(port: number, method: string, path: string) {
  const response = await fetch(`http://127.0.0.1:${port}/api/v1${path}`, { method });
  return { code: response.status, ...(await response.json()) };
}

it("answers requests on any replica with a run that began after them, and merges those that wait", async () => {
  const own = { id: "volume", metric: "rowCount", mustBe: 1, scheduler: "cron", schedule: NEVER };
  const site = await newWorkspace({ contracts: { orders: { quality: [HELD_RULE, own] } } });
  const [one, other] = await Promise.all([site.start(), site.start()]);
  await until(async () => (await site.rows("SELECT FROM runs")).length === 1);

  const release = await hold(site.warehouse);
  const first = await call(one.port, "POST", "/contracts/orders/runs");
  expect(first).toMatchObject({ code: 202, status: "pending", requestedBy: "local" });
  await until(() => hanging(site.warehouse));
  const later = await Promise.all(
    [one, other, other].map(({ port }) => call(port, "POST", "/contracts/orders/runs")),
  );
  await release();

  const outcomes = await Promise.all(
    [first, ...later].map(({ request }) => call(other.port, "GET", `/run-requests/${request}?wait=60`)),
  );
  expect(outcomes.map(({ code, status, runs }) => [code, status, runs[0].run])).toEqual([
    [200, "pass", "2"],
    [200, "pass", "3"],
    [200, "pass", "3"],
    [200, "pass", "3"],
  ]);
  expect(outcomes[1].runs[0].startedAt >= outcomes[0].runs[0].finishedAt).toBe(true);

  await site.warehouse.query("INSERT INTO orders VALUES (2, 'b')");
  expect(await call(one.port, "POST", "/contracts/orders/runs?wait=60")).toMatchObject({
    code: 200,
    status: "fail",
    runs: [{ run: "4", version: "1.0.0", server: "wh", results: [{ check: "volume", value: 2 }] }],
  });
  expect(await site.rows("SELECT FROM runs WHERE trigger = 'request'")).toHaveLength(3);
  expect(await site.rows("SELECT FROM incidents")).toHaveLength(1);
});

it("answers a request that still waits when the daemon stops, and the next daemon completes it", async () => {
  const site = await newWorkspace({ contracts: { orders: { quality: [HELD_RULE] } } });
  const release = await hold(site.warehouse);
  const daemon = await site.start();
  await until(() => hanging(site.warehouse));
  const waiting = call(daemon.port, "POST", "/contracts/orders/runs?wait=600");
  await until(async () => (await site.rows("SELECT FROM run_requests")).length === 1);
  daemon.child.kill("SIGTERM");
  await until(() => daemon.stderr().includes("Stopping"));
  await release();
  const answer = await waiting;
  expect(answer).toMatchObject({ code: 202, status: "pending" });

  const next = await site.start();
  expect(await call(next.port, "GET", `/run-requests/${answer.request}?wait=60`)).toMatchObject({
    code: 200,
    status: "pass",
  });
});
