import { afterEach, describe, expect, it, vi } from "vitest";
import { MissingTableError } from "../../../src/warehouses/errors.ts";
import { type Outcome, SECRETS } from "../../stand-ins/databricks/workspace.ts";
import { until } from "../../support/until.ts";
import { connect } from "./fixture.ts";

const never = () => new Promise<Outcome>(() => {});
const isPoll = (request: string) => /^GET .*\/statements\/[^/]+$/.test(request);
const count = (requests: string[], part: string) => requests.filter((each) => each.includes(part)).length;

afterEach(() => void vi.restoreAllMocks());

describe("a statement", () => {
  it("runs in the server's schema, is tagged with the contract, and keeps its values as text", async () => {
    const { workspace, session } = await connect({}, { contract: "c".repeat(200) });
    workspace.execute = () => ({ rows: [["9007199254740993", null]] });
    expect(await session.query("SELECT 1")).toEqual({ rows: [["9007199254740993", null]] });
    expect(workspace.statements).toMatchObject([
      {
        catalog: "main",
        schema: "shop",
        disposition: "INLINE",
        query_tags: [
          { value: "contractd" },
          { key: "contract", value: expect.stringMatching(/^c{100}.{1,28}$/) },
        ],
      },
    ]);
  });

  it("is polled until it ends, and is read in chunks, though a poll and a chunk fail once", async () => {
    const { workspace, session } = await connect();
    const rows = Array.from({ length: 5 }, (_, at) => [`${at}`]);
    workspace.rowsPerChunk = 2;
    workspace.execute = () =>
      until(() => workspace.requests.filter(isPoll).length > 1).then(() => ({ rows }));
    workspace.intercept = (request) =>
      (isPoll(request) || request.endsWith("/chunks/2")) &&
      workspace.requests.filter((each) => each === request).length === 1
        ? { status: 502, body: "Bad gateway" }
        : undefined;
    expect(await session.query("SELECT 1")).toEqual({ rows });
    expect(workspace.statements).toHaveLength(1);
  });

  it.each([
    ["lacks rows", { total_row_count: 2 }, { kind: "transient", message: /sent 1 of the result's 2 rows/ }],
    ["was truncated", { truncated: true }, { kind: "query", message: /more than the limit/ }],
  ])("gives no result that %s", async (_, manifest, { kind, message }) => {
    const { workspace, session } = await connect();
    workspace.intercept = async (_request, usual) => {
      const reply = await usual();
      Object.assign(reply.body.manifest ?? {}, manifest);
      return reply;
    };
    await expect(session.query("SELECT 1")).rejects.toMatchObject({
      kind,
      message: expect.stringMatching(message),
    });
  });

  it("is cancelled at the timeout", async () => {
    const { workspace, session } = await connect({ timeout: 1 });
    workspace.execute = never;
    await expect(session.query("SELECT 1")).rejects.toMatchObject({
      kind: "timeout",
      message: expect.stringContaining("warehouses.lake.timeout"),
    });
    expect(workspace.statements).toMatchObject([{ state: "CANCELED" }]);
  });

  it("is cancelled when the run is, even before it has an id", async () => {
    const run = new AbortController();
    const { workspace, session } = await connect({}, { signal: run.signal });
    workspace.execute = () => (run.abort(new Error("Stopping")), never());
    await expect(session.query("SELECT 1")).rejects.toThrow("Stopping");
    expect(workspace.statements).toMatchObject([{ state: "CANCELED" }]);
  });

  it("waits as long as a rate limit asks, but not for ever", async () => {
    const { workspace, session } = await connect();
    let refusals = 2;
    workspace.intercept = () =>
      refusals-- > 0 ? { status: 429, headers: { "retry-after": "0" } } : undefined;
    expect(await session.query("SELECT 1")).toEqual({ rows: [["1"]] });
    refusals = Infinity;
    await expect(session.query("SELECT 1")).rejects.toMatchObject({ kind: "transient" });
  });

  it.each([
    [{ body: "<html>Sign in</html>" }, /not that of Databricks/],
    [{ status: 303, headers: { location: "/login" } }, /Redirects are not followed/],
  ])("says so when something else answers", async (reply, message) => {
    const { workspace, session } = await connect();
    workspace.intercept = () => reply;
    await expect(session.query("SELECT 1")).rejects.toThrow(message);
    expect(workspace.requests).toHaveLength(1);
  });
});

describe("a failed statement", () => {
  async function failureOf(error_code: string, message: string) {
    const { workspace, session } = await connect();
    workspace.execute = () => ({ error: { error_code, message } });
    return session.query("SELECT 1").catch((error) => error);
  }

  it.each([
    [
      "BAD_REQUEST",
      "[INSUFFICIENT_PERMISSIONS] User does not have SELECT on Table 'a.b.c'.",
      "permission",
      /a\.b\.c/,
    ],
    ["BAD_REQUEST", "\n[PARSE_SYNTAX_ERROR] Syntax error at 'x'.\n== SQL ==", "query", /at 'x'\.$/],
    ["BAD_REQUEST", "Inline byte limit exceeded. Statements executed with…", "query", /25 MiB/],
    ["BAD_REQUEST", "[QUERY_EXECUTION_TIMEOUT_EXCEEDED] Query was cancelled", "timeout", /TIMEOUT/],
    ["BAD_REQUEST", "[DELTA_SCHEMA_CHANGE_SINCE_ANALYSIS] The schema changed", "transient", /SCHEMA_CHANGE/],
    ["RESOURCE_EXHAUSTED", "Too many", "transient", /RESOURCE_EXHAUSTED/],
    ["TEMPORARILY_UNAVAILABLE", "Later", "unreachable", /UNAVAILABLE/],
  ])("%s %j is of the kind %s", async (code, text, kind, message) => {
    expect(await failureOf(code, text)).toMatchObject({ kind, message: expect.stringMatching(message) });
  });

  it("keeps a value out of its message, and knows a missing table", async () => {
    const error = await failureOf(
      "BAD_REQUEST",
      "[CAST_INVALID_INPUT] The value 'ann@example.com' is no INT",
    );
    expect(error.message).toBe("The query failed on Databricks (CAST_INVALID_INPUT).");
    expect(error.engineText).toContain("ann@example.com");
    expect(await failureOf("BAD_REQUEST", "[TABLE_OR_VIEW_NOT_FOUND] No `t`")).toBeInstanceOf(
      MissingTableError,
    );
  });
});

describe("a SQL warehouse", () => {
  it("is waited for while it starts, and that time is not part of the timeout", async () => {
    const { workspace, session } = await connect({ timeout: 2 });
    workspace.warehouse.state = "STOPPED";
    const deadlines = vi.spyOn(globalThis, "setTimeout");
    const hasDeadline = () => deadlines.mock.calls.some(([, ms]) => ms === 2000);
    const result = session.query("SELECT 1");
    await until(() => workspace.requests.filter(isPoll).length > 1);
    expect(hasDeadline()).toBe(false);
    workspace.warehouse.state = "RUNNING";
    expect(await result).toEqual({ rows: [["1"]] });
    expect(hasDeadline()).toBe(true);
  });

  it("is given up on after 15 minutes of starting", async () => {
    const { workspace, session } = await connect({ timeout: 2 });
    workspace.warehouse.state = "STOPPED";
    const result = session.query("SELECT 1").catch((error) => error);
    await until(() => workspace.requests.some(isPoll));
    vi.spyOn(performance, "now").mockReturnValue(performance.now() + 16 * 60_000);
    expect(await result).toMatchObject({
      kind: "unreachable",
      message: expect.stringMatching(/did not start/),
    });
    expect(workspace.statements).toMatchObject([{ state: "CANCELED" }]);
  });

  it("that is unknown or deleted is the operators' problem, and gets no statement", async () => {
    const [unknown, deleted] = [await connect({ warehouseId: "abc" }), await connect()];
    deleted.workspace.warehouse.state = "DELETED";
    for (const { workspace, session } of [unknown, deleted]) {
      await expect(session.query("SELECT 1")).rejects.toMatchObject({
        kind: "credentials",
        message: expect.stringMatching(/Check warehouseId, and that the user has CAN USE/),
      });
      expect(workspace.statements).toEqual([]);
    }
  });
});

describe("signing in", () => {
  const principal = { token: undefined, clientId: SECRETS.clientId, clientSecret: SECRETS.clientSecret };

  it("keeps a service principal's token until it is revoked or about to expire", async () => {
    const { workspace, session } = await connect(principal);
    const grantsAfterQuery = () => session.query("SELECT 1").then(() => count(workspace.requests, "/oidc/"));
    expect([await grantsAfterQuery(), await grantsAfterQuery()]).toEqual([1, 1]);
    workspace.tokens.clear();
    expect(await grantsAfterQuery()).toBe(2);
    vi.spyOn(Date, "now").mockReturnValue(Date.now() + 58 * 60_000);
    expect(await grantsAfterQuery()).toBe(3);
  });

  it.each([
    [{ token: "wrong-secret" }, /Invalid access token/],
    [{ ...principal, clientSecret: "wrong-secret" }, /refused clientId and clientSecret/],
  ])("is tried once with a wrong secret", async (settings, message) => {
    const { workspace, session } = await connect(settings);
    const error = await session.query("SELECT 1").catch((thrown) => thrown);
    expect(error).toMatchObject({ kind: "credentials", message: expect.stringMatching(message) });
    expect(error.message).not.toContain("wrong-secret");
    expect(workspace.requests).toHaveLength(1);
  });

  it.each([
    ["User does not have SELECT on Table 'main.shop.token'.", "permission"],
    ["Token is expired", "credentials"],
  ])("tells that %j is about %s", async (message, kind) => {
    const { workspace, table } = await connect();
    workspace.intercept = () => ({ status: 403, body: { error_code: "PERMISSION_DENIED", message } });
    await expect(table("token")).rejects.toMatchObject({ kind });
  });
});
