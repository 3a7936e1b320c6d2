import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { checkContracts } from "../../../src/tools/check/check-contracts.ts";
import { writeNew } from "../../../src/tools/import/files.ts";
import { importContracts } from "../../../src/tools/import/import-contracts.ts";
import { ProfileBudget } from "../../../src/tools/import/profile/budget.ts";
import { NOON } from "../../support/contract.ts";
import { newDatabase } from "../../support/postgres.ts";
import { tempDir } from "../../support/temp-dir.ts";
import { useBigquery } from "../../warehouses/bigquery/harness.ts";
import { write } from "../../warehouses/duckdb/support.ts";
import { useSnowflake } from "../../warehouses/snowflake/fixture.ts";
import { configWith, failures, imported, saved } from "./support.ts";

const postgres = await newDatabase();
const where = { url: postgres.url };
const own = (of) => of.customProperties?.[0].value;

/** `rows` for each `day` of the last `days` up to Thursday 10 January 2030, numbered by `n`. */
const daily = (columns: string, rows = "40", days = 20) =>
  `SELECT ${columns} FROM generate_series(0, ${days}) ago,
     LATERAL (SELECT timestamptz '2030-01-10Z' - ago * interval '24h' AS day) d, generate_series(1, ${rows}) n`;
const LOADED = "day + interval '2h' AS loaded_at";

let tables = 0;
async function profileOf(select: string, options = {}) {
  const name = `t${(tables += 1)}`;
  await postgres.query(`SET TimeZone = 'UTC'; CREATE TABLE ${name} AS ${select}`);
  const profile = await imported({ ...where, names: [name], profile: true, ...options });
  return { ...profile, name, table: profile.tables[name] };
}

describe("the load's cadence", () => {
  test("gives a calendar with holidays and a deadline in the given zone", async () => {
    const isOpen = "extract(isodow FROM day) < 6 AND to_char(day, 'MMDD') NOT IN ('1225', '0101')";
    const { odcs, text } = await profileOf(daily(LOADED, `CASE WHEN ${isOpen} THEN 2 END`, 25), {
      timezone: "Europe/Berlin",
    });
    expect(own(odcs)).toMatchObject({
      onChange: true,
      timezone: "Europe/Berlin",
      calendar: { days: ["mon", "tue", "wed", "thu", "fri"], holidays: "US" },
    });
    expect(odcs.slaProperties).toMatchObject([{ property: "timeOfAvailability", value: "05:00" }]);
    expect(text).toContain("Correct the region if it is wrong");
    expect(await failures(text, where)).toEqual([]);
  });

  test.each([
    ["has stopped", "CASE WHEN ago > 6 THEN 2 END", /the table is not being loaded/],
    ["is loaded now and then", "CASE WHEN ago IN (0, 1, 9, 11, 12, 20) THEN 2 END", /no regular interval/],
  ])("gives no SLA to a table that %s", async (_, rows, reason) => {
    const { odcs, text } = await profileOf(daily(LOADED, rows));
    expect(odcs.slaProperties).toBeUndefined();
    expect(text).toMatch(reason);
  });

  test("of a table that is reloaded in full comes from its events, and its freshness from the load time", async () => {
    const columns = "timestamptz '2030-01-10T02:00Z' AS loaded_at, day - n * interval '30m' AS created_at";
    const { odcs, name, table } = await profileOf(daily(columns));
    expect(odcs.slaProperties).toMatchObject([{ value: 26, unit: "h", element: `${name}.loaded_at` }]);
    expect(own(table).window.column).toBe("created_at");
  });

  const failuresAt = async (text: string, time: string) => {
    const { runs } = await checkContracts({
      paths: [saved(text)],
      ...where,
      at: new Date(`2030-01-${time}Z`),
    });
    return runs[0]!.results.filter(({ status }) => status === "fail").map(({ metric }) => metric);
  };

  test("of an hour gives a freshness that one missed load fails", async () => {
    const hours = daily("day + (n - 13) * interval '1h' + interval '5m' AS loaded_at", "24", 15);
    const { text } = await profileOf(hours);
    expect(await failuresAt(text, "10T12:20")).toEqual([]);
    expect(await failuresAt(text, "10T13:00")).toEqual(["freshness"]);
  });

  test("just after midnight gives no deadline, since a change of the clocks may move it to the day before", async () => {
    const { text, name } = await profileOf(daily("day + interval '20m' AS loaded_at", "2"));
    expect(await failuresAt(text, "11T03:00")).toEqual(["freshness"]);
    await postgres.query(`INSERT INTO ${name} VALUES ('2030-01-10T23:20Z')`);
    expect(await failuresAt(text, "11T03:00")).toEqual([]);
  });

  test("of one week of weekdays gives a calendar, and says why there is no anomaly rule", async () => {
    const { text } = await profileOf(daily(LOADED, "CASE WHEN extract(isodow FROM day) < 6 THEN 2 END", 8));
    expect(await failuresAt(text, "11T06:00")).toEqual(["freshness"]);
    expect(text).toContain("days: [ mon, tue, wed, thu, fri ]");
    expect(text).toContain("row count: loaded_at goes back less than two weeks");
  });

  test("of a week gives a deadline on its weekday", async () => {
    const { text } = await profileOf(daily(LOADED, "CASE WHEN ago % 7 = 2 THEN 2 END", 30));
    expect(await failuresAt(text, "15T03:00")).toEqual([]);
    expect(await failuresAt(text, "15T05:00")).toEqual(["deadline"]);
    expect(await failuresAt(text, "17T05:00")).toEqual(["deadline"]);
  });

  test("is found in a load time that older rows lack", async () => {
    const columns = "CASE WHEN ago < 16 THEN day + interval '2h' END AS loaded_at";
    const { text } = await profileOf(daily(columns, "40", 40));
    expect(await failuresAt(text, "11T03:00")).toEqual([]);
    expect(await failuresAt(text, "11T05:00")).toEqual(["deadline"]);
  });

  test("does not take a nightly load that has just ended for a stream", async () => {
    const now = new Date("2030-01-10T01:00Z");
    const { odcs } = await profileOf(daily("day - n * interval '30m' AS paid_at"), { now });
    expect(odcs.slaProperties).toMatchObject([{ property: "latency", value: 28, unit: "h" }]);
  });
});

describe("an anomaly rule", () => {
  test.each([
    ["would have cried wolf", "CASE WHEN ago IN (2, 4, 6) THEN 400 ELSE 40 END", /raised 3 alerts/],
    ["could catch nothing", "2", /a doubled load would pass/],
  ])("is left out where it %s", async (_, rows, reason) => {
    const { table, notes } = await profileOf(daily(LOADED, rows, 28));
    expect(table.quality).toMatchObject([{ metric: "rowCount" }]);
    expect(own(table)).toBeUndefined();
    expect(notes).toContainEqual(expect.stringMatching(reason));
  });

  test("has rules beside it for a table with no key that is doubled or emptied throughout", async () => {
    const { name, text } = await profileOf(daily(`${LOADED}, n AS amount`, "50"));
    expect(await failures(text, where)).toEqual([]);
    await postgres.query(`INSERT INTO ${name} TABLE ${name}`);
    expect(await failures(text, where)).toContainEqual(expect.stringContaining("duplicateValues"));
    await postgres.query(`DELETE FROM ${name} WHERE amount > 10`);
    expect(await failures(text, where)).toContainEqual(expect.stringContaining(".sql."));
  });
});

describe("a time in text or in a number", () => {
  const LOAD = "(day + interval '2h')";
  test.each([
    ["iso8601", `to_char(${LOAD}, 'YYYY-MM-DD"T"HH24:MI:SS"Z"')`],
    ["epochSeconds", `extract(epoch FROM ${LOAD})::bigint`],
    ["epochMillis", `(1000 * extract(epoch FROM ${LOAD})::bigint)::text`],
    ["yyyyMMdd", "to_char(day, 'YYYYMMDD')::int"],
    ["yyyyMMddHH", `to_char(${LOAD}, 'YYYYMMDDHH24')::bigint`],
    ["yyyy-MM-dd", "to_char(day, 'YYYY-MM-DD')"],
    ["MM/dd/yyyy HH:mm", `to_char(${LOAD}, 'MM/DD/YYYY HH24:MI')`],
  ])("is found to be %s", async (timeFormat, sql) => {
    const { table, odcs, text } = await profileOf(daily(`${sql} AS loaded, 60 * n AS wait_time`, "20", 15));
    expect(own(table.columns.loaded)).toEqual({ timeFormat });
    expect(table.columns.loaded).not.toHaveProperty("quality");
    expect(table.columns.loaded).not.toHaveProperty("logicalTypeOptions");
    expect(own(table.columns.wait_time)).toBeUndefined();
    expect(odcs.slaProperties).toHaveLength(1);
    expect(await failures(text, where)).toEqual([]);
  });

  test.each([
    ["to_char(day, 'DD/MM/YYYY')", "dd/MM/yyyy and MM/dd/yyyy both fit"],
    ["CASE WHEN n + ago > 1 THEN day::date::text ELSE 'n/a' END", "yyyy-MM-dd does not fit 1 of its values"],
  ])("is not guessed at: %s", async (sql, reason) => {
    const { odcs, text } = await profileOf(daily(`${sql} AS load_date`, "10", 5));
    expect(odcs.slaProperties).toBeUndefined();
    expect(text).toContain(`Left out a timeFormat for load_date: ${reason}.`);
  });
});

describe("a schema", async () => {
  await postgres.query(`
    CREATE SCHEMA shop; SET search_path = shop;
    CREATE TABLE customers AS SELECT n AS id FROM generate_series(1, 30) n;
    CREATE TABLE products AS SELECT n AS id FROM generate_series(1, 30) n;
    CREATE TABLE lines AS SELECT o AS order_no, line, 1 + o % 30 AS customer_id, 1 + o % 31 AS product_id,
        (ARRAY['web', 'shop'])[1 + o % 2] AS channel, CASE WHEN o > 2 THEN 'DE' ELSE 'X' || o END AS country
      FROM generate_series(1, 100) o, generate_series(1, 3) line;
    CREATE VIEW broken AS SELECT 1 / (id - 7) AS ratio FROM customers`);
  const options = { ...where, schema: "shop", names: [], profile: true, split: true, now: NOON };

  test("is split into contracts that pass, and one table that can't be read stops no other", async () => {
    const out = tempDir();
    const progress: string[] = [];
    const onProgress = (done: number, total: number) => void progress.push(`${done}/${total}`);
    const { contracts, defaults, notes } = await importContracts({ ...options, out, onProgress });
    expect(progress).toEqual(["1/4", "2/4", "3/4", "4/4"]);
    expect(notes).toContainEqual(expect.stringMatching(/^broken: could not be profiled/));
    expect(parse(defaults!)).toMatchObject({ servers: [{ schema: "shop" }], contractd: { onChange: true } });

    const [lines] = parse(contracts.find(({ contract }) => contract === "lines")!.text).schema;
    const key = lines.properties.filter(({ primaryKey }) => primaryKey).map(({ name }) => name);
    expect(key).toEqual(["order_no", "line"]);
    expect(lines.relationships).toEqual([{ from: "lines.customer_id", to: "customers.id" }]);
    expect(own(lines)).toEqual({ dimensions: ["channel", "country"] });
    expect(notes).toContainEqual(expect.stringMatching(/^lines: left out a foreignKey rule .* fails today/));
    expect(notes).toContainEqual(expect.stringMatching(/^lines: left out the allowed values of country/));

    expect(await writeNew(contracts, out, defaults)).toHaveLength(5);
    const { runs, problems } = await checkContracts({ paths: [out], ...where, at: NOON });
    expect([runs.length, problems]).toEqual([4, []]);
    expect(runs.flatMap(({ results }) => results).filter(({ status }) => status !== "pass")).toEqual([]);
  });

  test("has keys besides a table's id, but none that only points at another table", async () => {
    await postgres.query(`
      CREATE SCHEMA billing; CREATE TABLE billing.orders AS SELECT generate_series(1, 1000) AS id;
      CREATE TABLE billing.payments AS SELECT id, id AS order_id, 'r' || id AS receipt_no FROM billing.orders`);
    const { payments } = (await imported({ ...where, schema: "billing", profile: true })).tables;
    expect(payments.properties.map(({ primaryKey, unique }) => primaryKey ?? unique)).toEqual([
      true,
      undefined,
      true,
    ]);
  });

  test("still gets its contracts once the budget is used up", async () => {
    const { contracts, notes } = await importContracts({
      ...options,
      budget: new ProfileBudget({ seconds: 0 }),
    });
    expect(contracts.map(({ text }) => text.includes("within the budget"))).toEqual([true, true, true, true]);
    expect(notes).toContainEqual(expect.stringContaining("Raise --budget"));
  });
});

test("a large table gets a window, and a sweep that finds what is behind it", async () => {
  const file = join(tempDir(), "large.duckdb");
  await write(
    file,
    `CREATE TABLE events AS SELECT n AS event_id, timestamptz '2030-01-10 02:00:00Z' - to_days((n // 1000)::int) AS loaded_at
     FROM range(1000000) t(n) WHERE n // 1000 < 17 UNION ALL SELECT n, '2020-01-01 00:00:00Z' FROM range(1000000, 2000000) t(n)`,
  );
  const duckdb = { url: `duckdb:${file}` };
  const { text, tables: found } = await imported({ ...duckdb, profile: true });
  expect(own(found.events).window).toEqual({
    column: "loaded_at",
    last: "1d",
    align: "day",
    keysWithin: "30d",
    sweep: "7d",
  });
  await write(file, "INSERT INTO events VALUES (1000000, '2020-01-01 00:00:00Z')");
  const { runs } = await checkContracts({ paths: [saved(text)], ...duckdb, at: NOON });
  expect(runs[0]!.results.filter(({ status }) => status !== "pass")).toMatchObject([
    { check: "events.event_id.duplicateValues.sweep" },
  ]);
});

describe("on the stand-ins", async () => {
  const values = Array.from({ length: 16 * 20 }, (_, id) => {
    return `(${id}, ${Date.parse("2030-01-10T02:00Z") / 1000 - 86_400 * Math.floor(id / 20)})`;
  });
  const snowflake = useSnowflake();
  const { standIn, shop } = await useBigquery();

  async function expectMonitors(config: object, place: object = {}) {
    const warehouse = configWith(config);
    const { odcs, text } = await imported({ ...warehouse, ...place, profile: true });
    expect(odcs.slaProperties).toMatchObject([{ property: "timeOfAvailability", value: "04:00" }]);
    expect(odcs.schema[0]).toMatchObject({
      properties: [{ primaryKey: true }, { customProperties: [{ value: { timeFormat: "epochSeconds" } }] }],
      quality: [{ implementation: { anomaly: "rowCount", allowCatchUp: true } }, { type: "sql" }],
    });
    expect(await failures(text, warehouse)).toEqual([]);
  }

  test("Snowflake", async () => {
    await snowflake.seed(
      "CREATE TABLE T (ID NUMBER, LOADED_AT NUMBER)",
      `INSERT INTO T VALUES ${values.join()}`,
    );
    await expectMonitors({ type: "snowflake", ...snowflake.standIn.settings });
  });

  test("BigQuery", async () => {
    const schema = ["id", "loaded_at"].map((name) => ({ name, type: "INT64" }));
    await shop.createTable("t", { schema }, `VALUES ${values.join()}`);
    await expectMonitors(
      { type: "bigquery", ...standIn.settings },
      { database: "data-project", schema: "shop" },
    );
  });
});
