import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { trinoWarehouse } from "../../../src/warehouses/trino/warehouse.ts";

interface Reply {
  status?: number;
  type?: string;
  body?: string;
}

/** Trino names its own address, which need not be the one that was configured. */
const next = (n: number) => `http://127.0.0.1:1/v1/statement/executing/q/${n}`;
const page = (fields: object = {}): Reply => ({ body: JSON.stringify({ id: "q", stats: {}, ...fields }) });
const failure = (errorName: string) => page({ error: { errorName, message: "Some text" } });

/** A session on a server that gives these replies in turn, and then none. */
async function sessionWith(replies: Reply[], settings: object = {}) {
  const requests: string[] = [];
  const headers: IncomingHttpHeaders[] = [];
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    headers.push(request.headers);
    const reply = request.method === "DELETE" ? { status: 204 } : replies.shift();
    if (reply)
      response
        .writeHead(reply.status ?? 200, { "content-type": reply.type ?? "application/json" })
        .end(reply.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/gateway/`;
  const common = { name: "lake", timeout: 60, concurrency: 1, baseDir: "." };
  const warehouse = trinoWarehouse(
    { ...common, url, user: "u", allowRowSecurity: true, ...settings },
    (text) => text.replaceAll("hunter2", "***"),
  );
  onTestFinished(async () => {
    await warehouse.close();
    server.close().closeAllConnections();
  });
  return { session: await warehouse.open({ contract: "c", server: { name: "lake" } }), requests, headers };
}

test("pages come from the configured address, and one that is refused is asked for again", async () => {
  const { session, requests } = await sessionWith([
    page({ nextUri: next(1), data: [[1]] }),
    { status: 503 },
    page({ data: [[2]], stats: { physicalInputBytes: 7 } }),
  ]);
  expect(await session.query("SELECT 1")).toEqual({ rows: [["1"], ["2"]], bytesScanned: 7 });
  const again = "GET /gateway/v1/statement/executing/q/1";
  expect(requests).toEqual(["POST /gateway/v1/statement", again, again]);
});

test.each([
  ["an error", failure("REMOTE_TASK_ERROR"), "transient"],
  ["a page of HTML", { type: "text/html", body: "<html>" }, "unreachable"],
  ["a query that Trino has forgotten", { status: 410 }, "unreachable"],
  ["silence", undefined, "timeout"],
])("rows that are followed by %s are no result, and the query is cancelled", async (_, reply, kind) => {
  const replies = [page({ nextUri: next(1), data: [[1]] }), ...(reply ? [reply] : [])];
  const { session, requests } = await sessionWith(replies, reply ? {} : { timeout: 1 });
  await expect(session.query("SELECT 1")).rejects.toMatchObject({ kind });
  // A query that has failed needs no cancelling.
  expect(requests.at(-1)?.startsWith("DELETE")).toBe(kind !== "transient");
});

test.each([
  ["PERMISSION_DENIED", "permission"],
  ["SERVER_STARTING_UP", "unreachable"],
  ["QUERY_QUEUE_FULL", "transient"],
  ["HIVE_METASTORE_ERROR", "transient"],
  ["EXCEEDED_TIME_LIMIT", "timeout"],
  ["EXCEEDED_SCAN_LIMIT", "budget"],
  ["DIVISION_BY_ZERO", "query"],
])("%s is a failure of the kind %s", async (errorName, kind) => {
  const { session } = await sessionWith([failure(errorName)]);
  await expect(session.query("SELECT 1")).rejects.toMatchObject({ kind });
});

test("the reason for a refused sign-in is shown, without the secret", async () => {
  const { session, headers } = await sessionWith(
    [{ status: 401, type: "text/plain", body: "JWT hunter2 expired\nat a stack trace" }],
    { user: undefined, token: "hunter2" },
  );
  await expect(session.query("SELECT 1")).rejects.toMatchObject({
    kind: "credentials",
    message: "Trino answered with HTTP 401. Check the credentials. It says: JWT *** expired",
  });
  expect(headers[0]?.authorization).toBe("Bearer hunter2");
});

test("a result is unusable where Trino doesn't say whether it filtered rows", async () => {
  const { session } = await sessionWith([page({ data: [[0]] }), { status: 403 }], {
    allowRowSecurity: false,
  });
  await expect(session.query("SELECT 1")).rejects.toThrow(/did not say.*HTTP 403.*allowRowSecurity/);
});

test.each([
  [[10, 20], { bytes: 30, rows: 2 }],
  [[10, "NaN"], { bytes: 10, rows: 1, bound: "lower" }],
  [["NaN"], {}],
])("scans of %j bytes are estimated as %j", async (sizes, estimate) => {
  const inputTableColumnInfos = sizes.map((size) => ({
    estimate: { outputRowCount: 1, outputSizeInBytes: size },
  }));
  const { session } = await sessionWith([page({ data: [[JSON.stringify({ inputTableColumnInfos })]] })]);
  expect(await session.estimate!("SELECT 1")).toEqual(estimate);
});
