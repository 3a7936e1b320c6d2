import { expect, it } from "vitest";
import { pruneRequests } from "../../../src/store/run-requests.ts";
import { inProcess } from "../../support/in-process.ts";
import { newWorkspace } from "../../support/workspace.ts";

const tokens = ["read", "run"].map((scope) => ({ name: scope, token: `${scope}-0123456789`, scope }));
const as = (scope: string, method = "POST") => ({
  method,
  headers: { authorization: `Bearer ${scope}-0123456789` },
});

async function monitored() {
  const site = await newWorkspace({ contracts: { orders: {}, other: {} }, config: { http: { tokens } } });
  const program = await inProcess(site);
  await program.runOnce();
  return { site, ...program };
}

it("refuses what it can't run, and says why", async () => {
  const { api, db } = await monitored();
  const refusals = [
    ["/contracts/orders/runs", as("read"), 403, 'scope "run"'],
    ["/contracts/order/runs", as("run"), 404, 'Did you mean "orders"?'],
    ["/contracts/a%00/runs", as("run"), 400, "NUL"],
    ["/contracts/orders/runs?server=prod", as("run"), 404, "but on wh"],
    ["/contracts/orders/runs?wait=5m", as("run"), 400, "wait: must be a number of seconds"],
    ["/contracts/orders/runs?at=2030-01-10T09:00:00Z", as("run"), 400, '"at"'],
    ["/contracts/orders/runs", { ...as("run"), body: '{"wait":60}' }, 400, "in the query"],
    ["/run-requests/7", as("read", "GET"), 404, 'no request "7"'],
  ] as const;
  for (const [path, init, code, text] of refusals) {
    expect(await api(path, init)).toEqual({ code, error: expect.stringContaining(text) });
  }
  expect(await db("run_requests")).toEqual([]);
  for (const route of ["status", "runs", "results", "report"]) {
    expect(await api(`/${route}?contract=order`, as("read", "GET"))).toEqual({
      code: 404,
      error: expect.stringContaining('Did you mean "orders"?'),
    });
  }
});

it("keeps a request pending until it is run, ends it as unknown with its contract, and prunes it", async () => {
  const { site, api, db, runOnce } = await monitored();
  const { request, ...asked } = await api("/contracts/orders/runs?server=wh&wait=0.1", as("run"));
  expect(asked).toMatchObject({ code: 202, requestedBy: "run", runs: [{ status: "pending", run: null }] });
  const outcome = () => api(`/run-requests/${request}`, as("read", "GET"));
  site.remove("orders");
  await runOnce();
  expect(await outcome()).toMatchObject({ code: 200, status: "unknown" });
  expect(await api("/contracts/orders/runs", as("run"))).toMatchObject({
    code: 404,
    error: expect.stringContaining("no longer"),
  });
  expect(await api("/status?contract=orders", as("read", "GET"))).toEqual({
    code: 404,
    error: '"orders" is no longer monitored.',
  });
  expect([await pruneRequests(db, new Date(0), 9), await pruneRequests(db, new Date(), 9)]).toEqual([0, 1]);
  expect(await outcome()).toMatchObject({ code: 404 });
});
