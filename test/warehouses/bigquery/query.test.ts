import { describe, expect, test } from "vitest";
import { unavailable } from "../../stand-ins/bigquery/faults.ts";
import { Refusal } from "../../stand-ins/bigquery/refusal.ts";
import { freePort } from "../../support/free-port.ts";
import { until } from "../../support/until.ts";
import { useBigquery } from "./harness.ts";

const { standIn, shop, open, query, stored } = await useBigquery();
const { jobs, faults } = standIn;
const schema = [
  { name: "id", type: "INT64" },
  { name: "note", type: "STRING" },
];
await shop.createTable("orders", { schema }, "VALUES (1, 'secret'), (2, NULL), (9007199254740993, '')");
standIn.reset();

const MIB = 2 ** 20;
const COUNT = "SELECT COUNT(id) FROM orders";
const INSERT = /POST .*\/jobs$/;
const POLL = /\/queries\//;

test("a job is billed to the project, runs where the data is, and names its contract", async () => {
  const session = await open({ labels: { team: "data" } }, { contract: `urn:Shop:${"é".repeat(70)}` });
  expect(await session.query(COUNT)).toEqual({ rows: [["3"]], bytesScanned: 10 * MIB });
  expect(jobs.all).toMatchObject([
    {
      jobReference: {
        projectId: "billing-project",
        location: "europe-west1",
        jobId: expect.stringMatching(/^contractd_/),
      },
      configuration: {
        jobTimeoutMs: "60000",
        labels: { team: "data", application: "contractd", contract: "urn_shop_".padEnd(63, "_") },
      },
    },
  ]);
});

test("a configured location that is not the data's is named", async () => {
  await expect(query(COUNT, { location: "US" })).rejects.toThrow("not found in location US");
});

test("every page is read", async () => {
  standIn.pageSize = 2;
  expect((await query("SELECT id, note FROM orders ORDER BY id")).rows).toEqual([
    ["1", "secret"],
    ["2", null],
    ["9007199254740993", ""],
  ]);
});

test("the session is in UTC whatever the project's default", async () => {
  expect((await query("SELECT TIMESTAMP '1969-12-31 23:59:59.999999'")).rows).toEqual([
    ["1969-12-31T23:59:59.999999Z"],
  ]);
});

describe("cost", () => {
  test("only the columns that are read are billed, and the limit holds", async () => {
    await shop.createTable(
      "wide",
      { schema },
      "SELECT n, REPEAT('x', 500000) FROM UNNEST(GENERATE_ARRAY(1, 23)) n",
    );
    const limit = { maximumBytesBilled: 10 * MIB };
    expect((await query("SELECT COUNT(id) FROM wide", limit)).bytesScanned).toBe(10 * MIB);
    expect((await query("SELECT COUNT(*) FROM wide JOIN orders USING (id)")).bytesScanned).toBe(20 * MIB);
    await expect(query("SELECT COUNT(note) FROM wide", limit)).rejects.toMatchObject({
      kind: "budget",
      message: expect.stringMatching(/11,534,336 bytes.*maximumBytesBilled/),
    });
  });

  test.each([
    ["a 503 on starting", INSERT, unavailable()],
    ["a 503 on polling", POLL, unavailable()],
    ["a lost answer to the start", INSERT, "lostAnswer"],
    ["a lost page", POLL, "lostAnswer"],
  ] as const)("%s starts no second job", async (_, request, fault) => {
    const session = await open();
    await session.describe({ name: "orders" });
    faults.play(request, fault, 1);
    expect((await session.query(COUNT)).rows).toEqual([["3"]]);
    expect(jobs.all).toHaveLength(1);
  });
});

describe("a slow job", () => {
  test("is not taken for an empty answer", async () => {
    jobs.areSlow = true;
    const answer = query(COUNT);
    await until(() => (jobs.all[0]?.polls ?? 0) >= 2);
    jobs.areSlow = false;
    expect((await answer).rows).toEqual([["3"]]);
  });

  test("is cancelled at the deadline", async () => {
    jobs.areSlow = true;
    await expect(query(COUNT, { timeout: 2 })).rejects.toMatchObject({
      kind: "timeout",
      message: expect.stringMatching(/after 2s.* raise warehouses\.\w+\.timeout/),
    });
    expect(jobs.all).toMatchObject([{ outcome: { reason: "stopped" } }]);
  });

  test("is cancelled at the deadline though its start was never answered, and the socket is closed", async () => {
    faults.play(INSERT, "silence");
    const settings = { timeout: 2, location: "europe-west1" };
    await expect(query(COUNT, settings)).rejects.toMatchObject({ kind: "timeout" });
    expect(jobs.all).toMatchObject([{ outcome: { reason: "stopped" } }]);
    await until(() => faults.unanswered === 0);
  });

  test("is cancelled with its run, and the reason is passed on", async () => {
    jobs.areSlow = true;
    const run = new AbortController();
    const answer = (await open({}, { signal: run.signal })).query(COUNT);
    await until(() => jobs.all[0]?.polls);
    run.abort(new Error("Shutting down"));
    await expect(answer).rejects.toBe(run.signal.reason);
    expect(jobs.all).toMatchObject([{ outcome: { reason: "stopped" } }]);
  });

  test("is cancelled when it can no longer be polled", async () => {
    faults.play(POLL, unavailable());
    await expect(query(COUNT)).rejects.toMatchObject({ kind: "unreachable" });
    expect(jobs.all).toMatchObject([{ outcome: { reason: "stopped" } }]);
  });
});

describe("only a query is run", () => {
  test.each([
    "INSERT INTO orders (id) VALUES (4)",
    "/* SELECT */ INSERT INTO orders (id) VALUES (4)",
    "SELECT 1; INSERT INTO orders (id) VALUES (4)",
  ])("and not %s", async (sql) => {
    await expect(query(sql)).rejects.toMatchObject({ kind: "query" });
    expect(jobs.all).toEqual([]);
    expect(stored("orders").rows).toHaveLength(3);
  });

  test("and a semicolon in a string is no second statement", async () => {
    expect((await query("SELECT 'a;b'")).rows).toEqual([["a;b"]]);
  });
});

describe("failures", () => {
  test("an error in the SQL shows BigQuery's message", async () => {
    await expect(query("SELECT nope FROM orders")).rejects.toMatchObject({
      kind: "query",
      message: expect.stringContaining("Unrecognized name: nope"),
    });
  });

  test("a failure on the data keeps the value out of the message", async () => {
    await expect(query("SELECT CAST(note AS INT64) FROM orders WHERE id = 1")).rejects.toMatchObject({
      kind: "query",
      message: expect.not.stringContaining("secret"),
      engineText: expect.stringContaining("secret"),
    });
  });

  test.each([
    [503, "backendError", "unreachable"],
    [502, "unheardOf", "unreachable"],
    [403, "rateLimitExceeded", "transient"],
    [429, "unheardOf", "transient"],
    [400, "jobBackendError", "transient"],
    [403, "accessDenied", "permission"],
    [403, "billingNotEnabled", "permission"],
    [403, "quotaExceeded", "budget"],
    [500, "bytesBilledLimitExceeded", "budget"],
    [499, "stopped", "timeout"],
    [403, "responseTooLarge", "query"],
    [400, "resourcesExceeded", "query"],
  ])("%d %s is sorted as %s", async (status, reason, kind) => {
    faults.play(/tables/, new Refusal(status, reason, "No."));
    await expect((await open()).describe({ name: "orders" })).rejects.toMatchObject({ kind });
  });

  test("a closed port and a silent catalog are unreachable", async () => {
    const closed = await open({ apiEndpoint: `http://127.0.0.1:${await freePort()}` });
    await expect(closed.describe({ name: "orders" })).rejects.toMatchObject({ kind: "unreachable" });
    faults.play(/tables/, "silence");
    await expect((await open({ timeout: 1 })).describe({ name: "orders" })).rejects.toMatchObject({
      kind: "unreachable",
      message: "BigQuery did not answer within 1s.",
    });
  });
});
