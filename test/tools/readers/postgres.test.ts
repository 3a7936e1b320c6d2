import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { parse } from "yaml";
import { diagnose } from "../../../src/cli/doctor/diagnose.ts";
import { readersText } from "../../../src/cli/text/readers.ts";
import { loadConfig } from "../../../src/config/load.ts";
import { parseContract } from "../../../src/contract/parse.ts";
import { checkContracts } from "../../../src/tools/check/check-contracts.ts";
import { listReaders } from "../../../src/tools/readers/list-readers.ts";
import { runCli } from "../../support/cli.ts";
import { majorVersionOf, newDatabase, startPostgres } from "../../support/postgres.ts";
import { tempDir } from "../../support/temp-dir.ts";
import { ordersText } from "./support.ts";

const postgres = await startPostgres({ settings: { shared_preload_libraries: "pg_stat_statements" } });
afterAll(() => postgres.stop());
await postgres.query(`
  CREATE ROLE reading; CREATE ROLE writing;
  CREATE ROLE monitor LOGIN IN ROLE pg_read_all_stats, reading; CREATE ROLE blind LOGIN IN ROLE reading;
  CREATE ROLE daemon LOGIN IN ROLE reading; CREATE ROLE loader IN ROLE reading, writing;
  CREATE ROLE finance IN ROLE reading; CREATE ROLE churn IN ROLE reading; CREATE ROLE tester`);

/** Before version 14 the log is never known to be whole, and the report says so. */
const ALWAYS =
  (await majorVersionOf(postgres)) < 14 ? [expect.stringContaining("does not say when it was reset")] : [];
const complete = ALWAYS.length === 0;

const ORDERS = "CREATE TABLE orders (id int, amount int, note text, spare text, extra int)";

async function site(sql: string, contract: Parameters<typeof ordersText>[0] = {}, table = ORDERS) {
  const database = await postgres.newDatabase();
  await database.query(`CREATE EXTENSION pg_stat_statements; ALTER DEFAULT PRIVILEGES GRANT USAGE ON SCHEMAS TO reading;
    ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO reading; ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO writing; ${table}`);
  await database.query(sql);
  const file = join(tempDir(), "orders.yaml");
  writeFileSync(file, ordersText(contract));
  const as = (role: string) => ({ paths: [file], url: database.url.replace("postgres@", `${role}@`) });
  // The log is as old as the server, so only this much of it can be complete.
  const list = (role = "monitor") => listReaders({ ...as(role), since: new Date() });
  return { database, file, as, list };
}

const columnsOf = ({ readers }: Awaited<ReturnType<typeof listReaders>>) =>
  Object.fromEntries(readers.map(({ name, columns }) => [name, columns.join(" ")]));

it("finds views and roles, who is not registered, who exceeds their uses and what nobody reads", async () => {
  const consumers = [{ name: "reporting", identities: ["FINANCE", "board"], uses: ["orders.total"] }];
  const { list, as } = await site(
    `CREATE VIEW board AS SELECT sum(amount) FROM orders; CREATE VIEW slides AS TABLE board;
     SET ROLE finance; SELECT * FROM slides; SELECT id FROM orders;
     SET ROLE churn; SELECT x.note, extra FROM orders x WHERE id > 5 AND note <> 'a secret' /* a comment */;
     SET ROLE loader; INSERT INTO orders (id) VALUES (1); UPDATE orders SET spare = '' WHERE spare IS NULL`,
    { settings: { consumers } },
  );
  const report = await list();
  expect(report.readers).toMatchObject([
    {
      contract: "orders",
      object: "orders",
      name: "public.board",
      kind: "view",
      columns: ["total"],
      consumer: "reporting",
    },
    { name: "public.slides", kind: "view", columns: ["total"], consumer: null },
    { name: "churn", kind: "role", columns: ["id", "note", "extra"], consumer: null },
    {
      name: "finance",
      columns: ["id", "total"],
      consumer: "reporting",
      outsideUses: ["id"],
      through: ["public.slides"],
    },
  ]);
  expect(report.tables).toMatchObject([
    { complete, gaps: ALWAYS, unread: [{ column: "spare", consumers: [] }] },
  ]);
  const text = readersText(report);
  expect(text).toContain("reporting reads id outside its uses, as finance.");
  expect(text.includes("Nobody reads spare, which the producer is free to change.")).toBe(complete);

  const pasted = parse(text.slice(text.indexOf("  - {")));
  expect(pasted).toContainEqual({ name: "churn", identities: ["churn"], uses: ["orders.id", "orders.note"] });
  expect(parseContract(ordersText({ settings: { consumers: pasted } }), "x.yaml").problems).toEqual([]);

  const { paths, url } = as("monitor");
  const { exit, stdout, stderr } = await runCli(["readers", ...paths, "--url", url]);
  expect([exit, stdout]).toEqual([
    0,
    expect.stringMatching(
      /No read was seen of spare, but the evidence is incomplete.*(goes back only|was reset)/s,
    ),
  ]);
  expect(stdout + stderr + JSON.stringify(report)).not.toMatch(/secret|a comment|SELECT/);
});

it("leaves out contractd's own statements under any role, and says when its role does more", async () => {
  const quality = [{ type: "sql", query: "SELECT count(note) FROM orders", mustBe: 0 }];
  const schema = [{ name: "orders", quality, properties: [{ name: "id", required: true, unique: true }] }];
  const { list, as, database } = await site("INSERT INTO orders VALUES (NULL)", { more: { schema } });
  for (const role of ["monitor", "daemon"]) await checkContracts({ ...as(role), samples: true });
  expect(await list()).toMatchObject({ readers: [], tables: [{ complete }] });

  await database.query("SET ROLE daemon; SELECT id FROM orders; SET ROLE monitor; SELECT note FROM orders");
  const report = await list();
  expect(columnsOf(report)).toEqual({ daemon: "id" });
  expect(report.tables[0]).toMatchObject({
    complete: false,
    gaps: [...ALWAYS, expect.stringContaining("contractd's own role")],
  });
});

it("tells tables of one name apart, and says when it has to guess", async () => {
  const { list, database } = await site(
    `CREATE SCHEMA staging; CREATE TABLE staging.orders (LIKE orders);
     GRANT USAGE ON SCHEMA staging TO tester; GRANT SELECT ON staging.orders TO tester;
     SET ROLE churn; SELECT spare FROM staging.orders; SELECT id FROM public.orders;
     SET ROLE tester; SET search_path = staging; SELECT note FROM orders`,
  );
  const certain = await list();
  expect([columnsOf(certain), certain.tables[0]!.complete]).toEqual([{ churn: "id" }, complete]);

  await database.query(`ALTER ROLE loader IN DATABASE ${new URL(database.url).pathname.slice(1)} SET search_path = staging, public;
    SET ROLE finance; SELECT note FROM orders; SET ROLE loader; SET search_path = staging; SELECT spare FROM orders`);
  const guessed = await list();
  expect(columnsOf(guessed)).toEqual({ churn: "id", finance: "note" });
  expect(guessed.tables[0]!.gaps).toEqual([
    ...ALWAYS,
    expect.stringMatching(/2 statements, by finance and loader.*no schema/),
  ]);
});

it("credits a read of a partition to its table, and takes a view of whole rows to read anything", async () => {
  const { list } = await site(
    `CREATE TABLE orders_1 PARTITION OF orders DEFAULT; CREATE VIEW feed AS SELECT to_json(orders) FROM orders;
     SET ROLE churn; SELECT note FROM orders_1`,
    {},
    `${ORDERS} PARTITION BY LIST (id)`,
  );
  expect(await list()).toMatchObject({
    readers: [
      { name: "public.feed", columnsKnown: false },
      { name: "churn", columns: ["note"] },
    ],
    tables: [{ unread: [] }],
  });
});

it("says what it could not see", async () => {
  const { list, database } = await site(
    `CREATE FUNCTION total() RETURNS bigint LANGUAGE sql AS 'SELECT sum(amount) FROM orders';
     SET ROLE churn; DO $$ BEGIN PERFORM note FROM orders; END $$`,
  );
  expect((await list()).tables[0]).toMatchObject({
    complete: false,
    gaps: [
      ...ALWAYS,
      expect.stringMatching(/by churn\) could not be parsed/),
      expect.stringMatching(/\(total\) may read it/),
    ],
  });
  expect((await list("blind")).tables[0]!.gaps[0]).toMatch(
    /churn.*insufficient privilege.*GRANT pg_read_all_stats TO "blind"/,
  );

  await database.query("DROP EXTENSION pg_stat_statements; CREATE VIEW board AS SELECT id FROM orders");
  const report = await list();
  expect(report).toMatchObject({
    readers: [{ name: "public.board" }],
    tables: [{ log: null, unread: null, gaps: [expect.stringContaining("CREATE EXTENSION")] }],
    problems: [],
  });
  expect(readersText(report)).not.toMatch(/Nobody reads|No read was seen/);

  await database.query("DROP TABLE orders CASCADE");
  expect((await list()).problems).toMatchObject([
    { level: "error", message: expect.stringContaining("no table") },
  ]);
});

it("says that the extension is not loaded, or that an engine has no log", async () => {
  const dir = tempDir();
  const [paths, database] = [[join(dir, "orders.yaml")], await newDatabase()];
  writeFileSync(paths[0]!, ordersText());
  writeFileSync(join(dir, "orders.csv"), "id,amount,note,spare\n1,2,a,b\n");
  await database.query(ORDERS);
  const gapsAt = async (url: string) => (await listReaders({ paths, url })).tables[0]!.gaps;
  expect(await gapsAt(database.url)).toEqual([expect.stringContaining("shared_preload_libraries")]);
  expect((await gapsAt(`duckdb:${join(dir, "orders.csv")}`)).at(-1)).toContain("no query log");
});

it("says when entries were evicted", async () => {
  const distinct = Array.from({ length: 5100 }, (_, at) => `SET app.n${at} = 1`).join(";");
  const { list } = await site(distinct);
  expect((await list()).tables[0]!.gaps).toEqual([expect.stringContaining("evicted")]);
});

it("has doctor test the log's grant where the daemon discovers readers", async () => {
  const { as, file } = await site("SET ROLE finance; SELECT id FROM orders");
  const store = (await newDatabase()).url;
  async function findingsAs(role: string, discoverReaders = true) {
    const config = join(tempDir(), "config.yaml");
    const warehouses = { wh: { type: "postgres", url: as(role).url, discoverReaders } };
    writeFileSync(config, JSON.stringify({ contracts: [file], store, warehouses }));
    return (await diagnose(await loadConfig(config))).filter(({ subject }) => subject === "query log of wh");
  }
  expect(await findingsAs("monitor")).toMatchObject([{ status: "ok" }]);
  expect(await findingsAs("blind")).toMatchObject([
    { status: "warning", message: expect.stringContaining('GRANT pg_read_all_stats TO "blind"') },
  ]);
  expect(await findingsAs("blind", false)).toEqual([]);
});
