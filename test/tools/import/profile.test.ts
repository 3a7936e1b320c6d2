import Big from "big.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { soundsPrivate } from "../../../src/tools/import/profile/names.ts";
import { nullRateRule, rangeAround } from "../../../src/tools/import/profile/thresholds.ts";
import { startPostgres } from "../../support/postgres.ts";
import { failures, imported } from "./support.ts";

const postgres = await startPostgres({ settings: { log_statement: "all" } });
const where = { url: postgres.url };
await postgres.query(`
  CREATE TABLE orders AS SELECT
    n AS id,
    (ARRAY['007', 'NO', 'it''s'])[n % 3 + 1] AS status,
    CASE WHEN n % 10 > 0 THEN 1234.56 + n END AS amount,
    CASE WHEN n = 1 THEN 'NaN'::float8 ELSE n END AS score,
    timestamptz '2030-01-10 11:00Z' AS "createdAt",
    timestamptz '2030-01-10 11:59Z' AS viewed_at,
    timestamptz '2030-02-01 00:00Z' AS updated_by_then,
    'SECRET' || n AS many,
    'SECRET' || n % 2 AS "lastName",
    'SECRET' || n % 2 AS tenant_id,
    'SECRET' AS constant,
    CASE WHEN n <= 6 THEN 'SECRET' || n % 2 END AS sparse,
    CASE WHEN n = 1 THEN 'SECRET' ELSE 'SECRETS' END AS one_off,
    'SECRET' || n % 2 || '@example.com' AS reply,
    'SECRET 411111111111111' || n % 2 AS card,
    repeat('SECRET ', 9) || n % 2 AS prose,
    jsonb_build_object('a', 'SECRET') AS doc,
    ARRAY['SECRET'] AS list
  FROM generate_series(1, 200) n;
  CREATE TABLE few AS SELECT 51234 AS salary;
  CREATE TABLE blank (id int)`);
const profiled = await imported({ ...where, profile: true });

test("proposes limits with margins, which today's rows pass and worse ones fail", async () => {
  const { text, odcs, tables } = profiled;
  expect(tables.orders).toMatchObject({
    quality: [{ metric: "rowCount", mustBeGreaterOrEqualTo: 100 }],
    columns: {
      status: { required: true, quality: [{ arguments: { validValues: ["007", "NO", "it's"] } }] },
      amount: {
        logicalTypeOptions: { minimum: 0, maximum: 5000 },
        quality: [{ metric: "nullValues", mustBeLessOrEqualTo: 16 }],
      },
    },
  });
  expect(tables.orders.columns.id).not.toHaveProperty("logicalTypeOptions");
  expect(tables.orders.columns.score).not.toHaveProperty("logicalTypeOptions");
  expect(odcs.slaProperties).toEqual([
    { property: "latency", value: 26, unit: "h", element: "orders.createdAt" },
  ]);
  expect(await failures(text, where)).toEqual([]);
  await postgres.query("UPDATE orders SET status = 'lost', amount = -1 WHERE id = 1");
  expect(await failures(text, where)).toEqual([
    expect.stringMatching(/status.invalidValues/),
    "orders.amount.range",
  ]);
});

test("copies no value of a column that isn't a small enumeration", () => {
  expect(JSON.stringify(profiled)).not.toMatch(/SECRET|1234|1434/);
});

test("doesn't even fetch the values where the counts or the name rule that out", () => {
  const listed = [
    ...postgres.log().matchAll(/SELECT [^\n]*?"orders"\."(\w+)"[^\n]*(\n\t[^\n]*)*GROUP BY 1/g),
  ];
  // A query of a key or of the hours of a load fetches counts and times alone.
  const fetched = listed.filter(([sql]) => !sql.includes(" AS k0"));
  expect(fetched.map(([, column]) => column)).toEqual(["status", "one_off", "reply", "card", "prose"]);
});

test("copies no names, numbers or secrets from columns with less usual names", async () => {
  const columns = {
    sales_rep: "secret",
    fullname: "secret",
    pwd: "secret",
    hiv_status: "secret",
    verkaeufer: "Ann Secret",
    line1: "Secret Road ",
    card_type: "secret 4111 1111 ",
    customer_type: "Key account ",
    weather: "rain_",
  };
  const selects = Object.entries(columns).map(([name, value]) => `'${value}' || n % 2 AS ${name}`);
  await postgres.query(`CREATE TABLE deals AS SELECT ${selects.join()} FROM generate_series(1, 40) n`);
  const deals = await imported({ ...where, names: ["deals"], profile: true });
  expect(JSON.stringify(deals)).not.toMatch(/secret/i);
  expect(deals.text).toContain("dimensions: [ customer_type, weather ]");
  expect(deals.text).toContain("Key account 1");
  expect(deals.text).toContain("Left out the allowed values of verkaeufer");
});

test("draws no conclusion from a handful of rows", () => {
  const { tables, notes } = profiled;
  expect(tables.few.properties).toEqual([
    { name: "salary", logicalType: "integer", physicalType: "integer" },
  ]);
  expect(tables.blank).not.toHaveProperty("quality");
  expect(notes).toContain("blank: nothing is proposed, as the table has no rows.");
});

test("a margin always has room for what was measured", () => {
  const number = fc.double({ noNaN: true, noDefaultInfinity: true });
  const count = fc.integer({ min: 1, max: 1e7 });
  fc.assert(
    fc.property(number, number, count, count, (a, b, nulls, others) => {
      const { minimum = -Infinity, maximum = Infinity } = rangeAround(
        new Big(Math.min(a, b)),
        new Big(Math.max(a, b)),
      );
      expect(minimum <= Math.min(a, b) && maximum > Math.max(a, b)).toBe(true);
      const percent = nullRateRule(nulls, nulls + others)?.mustBeLessOrEqualTo ?? 100;
      expect(percent).toBeGreaterThan((100 * nulls) / (nulls + others));
    }),
    { seed: 1 },
  );
});

test("a name sounds private in the plural too", () => {
  const names = ["names", "homeAddresses", "api_keys", "notes", "status"];
  expect(names.filter((name) => !soundsPrivate(name))).toEqual(["status"]);
});
