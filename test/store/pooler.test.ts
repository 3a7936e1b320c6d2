import { expect, it, onTestFinished } from "vitest";
import { openStore } from "../../src/store/open.ts";
import { selectRows } from "../../src/store/sql.ts";
import { behindPgBouncer } from "../support/pgbouncer.ts";
import { newDatabase } from "../support/postgres.ts";
import { until } from "../support/until.ts";
import { EVERY_SECOND, newWorkspace } from "../support/workspace.ts";

const NAMES = [
  "search_path",
  "timezone",
  "statement_timeout",
  "idle_in_transaction_session_timeout",
  "transaction_isolation",
];
const SETTINGS = `SELECT ARRAY[${NAMES.map((name) => `current_setting('${name}')`).join()}] AS settings`;

it("applies its settings to every statement, and leaves none in the pooler's sessions", async () => {
  const database = await newDatabase();
  await database.query(
    `ALTER DATABASE ${new URL(database.url).pathname.slice(1)} SET default_transaction_isolation = serializable`,
  );
  const pooled = await behindPgBouncer(database, { default_pool_size: 1 });
  const before = await pooled.query(SETTINGS);
  const store = await openStore({ store: pooled.url, stateDir: "" });
  onTestFinished(() => store.close());
  const { db } = store;
  const ours = [{ settings: ["contractd", "UTC", "1min", "15s", "read committed"] }];
  await expect(db.raw("SELECT 1 / 0")).rejects.toThrow("division by zero");
  expect(await selectRows(db, SETTINGS)).toEqual(ours);
  expect(await db.transaction((trx) => selectRows(trx, SETTINGS))).toEqual(ours);
  expect(await pooled.query(SETTINGS)).toEqual(before);
});

it("runs two replicas and the commands through a pooler that keeps no session state", async () => {
  const reset = { server_reset_query: "DISCARD ALL", server_reset_query_always: 1, server_round_robin: 1 };
  const store = await newDatabase();
  const site = await newWorkspace({
    store,
    config: { store: (await behindPgBouncer(store, reset)).url },
    contracts: { orders: { settings: { schedule: EVERY_SECOND } } },
  });
  await site.warehouse.query("UPDATE orders SET amount = NULL");
  const replicas = await Promise.all([site.start(), site.start()]);
  await until(async () => (await site.rows("SELECT FROM runs")).length > 5);
  await until(async () => (await site.rows("SELECT FROM notifications WHERE state = 'sent'")).length > 0);
  expect(await site.rows("SELECT recipient, state FROM notifications")).toEqual([
    { recipient: "#owners", state: "sent" },
  ]);
  expect(await site.cli("status")).toMatchObject({ exit: 1, stdout: expect.stringContaining("nullValues") });
  expect((await site.cli("doctor")).stdout).toContain("its tables are up to date");
  for (const replica of replicas)
    expect(await replica.stop()).toMatchObject({
      exit: 0,
      stderr: expect.not.stringMatching(/"level":"(warn|error)"/),
    });
});
