import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { checksOf } from "../../../src/checks/derive/checks-of.ts";
import { explain } from "../../../src/checks/run/explain.ts";
import { contractFrom, NOON, own, tableOf } from "../../support/contract.ts";
import { warehouseWith } from "../../support/postgres-warehouse.ts";
import { skipWithoutIcu } from "../../support/postgres.ts";
import { plain } from "../../support/shortcuts.ts";

const KEYED = tableOf(["name: k, required: true, unique: true, relationships: [{ to: p.id }]"], {
  root: "- { name: p, properties: [{ name: id }] }",
});
const PARENT = "CREATE TABLE p (id text PRIMARY KEY); INSERT INTO p VALUES ('a');";
const TRUSTING = { trustForeignKeys: true };
const CASELESS =
  "CREATE COLLATION caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false);";

it("reads no row where constraints answer every check", async () => {
  const run = await (
    await warehouseWith(`${PARENT} CREATE TABLE t (k text PRIMARY KEY REFERENCES p)`, TRUSTING)
  ).check(KEYED);
  expect(run.queries).toBe(0);
  expect(["nullValues", "duplicateValues", "foreignKey"].map((metric) => run.result(metric).method)).toEqual(
    Array(3).fill("constraint"),
  );
});

describe("a constraint proves nothing where it is", () => {
  const TWICE = "INSERT INTO t (k) VALUES ('a'), ('a')";
  const ORPHAN = "INSERT INTO t VALUES ('b')";
  it.for([
    [
      "partial",
      "duplicateValues",
      `CREATE TABLE t (k text, live bool); CREATE UNIQUE INDEX ON t (k) WHERE live; ${TWICE}`,
    ],
    ["on more columns", "duplicateValues", `CREATE TABLE t (k text, n serial, UNIQUE (k, n)); ${TWICE}`],
    [
      "on an expression too",
      "duplicateValues",
      `CREATE TABLE t (k text, n serial); CREATE UNIQUE INDEX ON t (k, (n + 1)); ${TWICE}`,
    ],
    [
      "of a finer collation",
      "duplicateValues",
      `${CASELESS} CREATE TABLE t (k text COLLATE caseless); CREATE UNIQUE INDEX ON t (k COLLATE "C"); INSERT INTO t VALUES ('a'), ('A')`,
    ],
    [
      "of a finer operator class",
      "duplicateValues",
      "CREATE EXTENSION citext; CREATE TABLE t (k citext); CREATE UNIQUE INDEX ON t (k text_ops); INSERT INTO t VALUES ('a'), ('A')",
    ],
    [
      "on a parent by inheritance",
      "duplicateValues",
      "CREATE TABLE t (k text UNIQUE); CREATE TABLE c () INHERITS (t); INSERT INTO c VALUES ('a'), ('a')",
    ],
    [
      "not yet on every partition",
      "duplicateValues",
      `CREATE TABLE t (k text) PARTITION BY LIST (k); CREATE TABLE t1 PARTITION OF t DEFAULT; CREATE UNIQUE INDEX ON ONLY t (k); ${TWICE}`,
    ],
    ["NOT NULL on JSON", "nullValues", "CREATE TABLE t (k jsonb NOT NULL); INSERT INTO t VALUES ('null')"],
    [
      "not validated",
      "foreignKey",
      `CREATE TABLE t (k text); ${ORPHAN}; ALTER TABLE t ADD FOREIGN KEY (k) REFERENCES p NOT VALID`,
    ],
    [
      "disabled",
      "foreignKey",
      `CREATE TABLE t (k text REFERENCES p); ALTER TABLE t DISABLE TRIGGER ALL; ${ORPHAN}`,
    ],
    [
      "to another table",
      "foreignKey",
      `CREATE TABLE q (id text PRIMARY KEY); INSERT INTO q VALUES ('b'); CREATE TABLE t (k text REFERENCES q); ${ORPHAN}`,
    ],
  ])("%s", async ([, metric, sql], { skip }) => {
    await skipWithoutIcu({ skip }, sql);
    const run = await (await warehouseWith(PARENT + sql, TRUSTING)).check(KEYED);
    expect(run.result(metric)).toMatchObject({ status: "fail", value: 1, method: "scan" });
  });

  it.for([
    ["deferrable", "CREATE TABLE t (k text UNIQUE DEFERRABLE)"],
    [
      "from another version of its collation",
      "CREATE COLLATION old (provider = icu, locale = 'en', version = '1'); CREATE TABLE t (k text COLLATE old UNIQUE)",
    ],
  ])("%s", async ([, sql], { skip }) => {
    await skipWithoutIcu({ skip }, sql);
    const run = await (await warehouseWith(PARENT + sql)).check(KEYED);
    expect(run.result("duplicateValues").method).toBe("scan");
  });

  it("bypassed by a loader, so a foreign key is not trusted by default", async () => {
    const sql = `${PARENT} CREATE TABLE t (k text REFERENCES p); SET session_replication_role = replica; ${ORPHAN}`;
    const run = await (await warehouseWith(sql)).check(KEYED);
    expect(run.result("foreignKey").value).toBe(1);
  });
});

it("counts duplicates exactly when more hashes repeat than are listed", async () => {
  const { check } = await warehouseWith(
    "CREATE TABLE t AS SELECT n / 2 AS k FROM generate_series(0, 200019) n",
  );
  expect((await check(tableOf(["name: k, unique: true"]))).result("duplicateValues").value).toBe(100_010);
});

it("gives the same results with every shortcut as with none", async () => {
  const { check, query, warehouse } = await warehouseWith("SELECT 1", TRUSTING);
  const row = fc.tuple(
    fc.constantFrom("1", "2", "3", "4", "NULL"),
    fc.constantFrom("'a'", "'éé'", "'abc'", "'b'", "NULL"),
    fc.constantFrom(
      "'2029-01-01Z'",
      "'2030-01-01Z'",
      "'2030-01-10 11:00Z'",
      "'2030-01-10 12:05Z'",
      "'2031-01-01Z'",
      "NULL",
    ),
  );
  const constraints = fc.subarray([
    "ADD UNIQUE (n)",
    "ADD UNIQUE (s, n)",
    "ADD UNIQUE (at)",
    "ALTER n SET NOT NULL",
    "ALTER at SET NOT NULL",
    "ADD FOREIGN KEY (n) REFERENCES p",
  ]);
  const settings = fc.subarray(["filter: n > 1", "window: { column: at, last: 1d }"]);
  const methods = new Set<string | undefined>();
  await fc.assert(
    fc.asyncProperty(fc.array(row, { maxLength: 5 }), constraints, settings, async (rows, wanted, keys) => {
      // A constraint is added only where the rows allow it.
      const attempts = wanted.map(
        (change) =>
          `DO $$ BEGIN ALTER TABLE t ${change}; EXCEPTION WHEN integrity_constraint_violation THEN END $$;`,
      );
      await query(`DROP TABLE IF EXISTS t, p; CREATE TABLE p (id int PRIMARY KEY); INSERT INTO p VALUES (1), (2), (3); CREATE TABLE t (n int, s text, at timestamptz);
        ${rows.map((values) => `INSERT INTO t VALUES (${values.join()});`).join("")} ${attempts.join("")}`);
      const contract = tableOf(
        [
          "name: n, primaryKey: true, unique: true, relationships: [{ to: p.id }]",
          "name: s, primaryKey: true, unique: true, logicalTypeOptions: { maxLength: 2 }",
          "name: at, required: true",
        ],
        {
          object: own(keys.join(", ")),
          root: "- { name: p, properties: [{ name: id }] }\nslaProperties: [{ property: latency, value: 4, unit: h, element: t.at }]",
        },
      );
      const [quick, slow] = [await check(contract), await check(contract, { warehouse: plain(warehouse) })];
      for (const { method } of quick.results) methods.add(method);
      const findings = ({ results }: typeof quick) =>
        results.map(({ check: id, status, value, message }) => [
          id,
          status,
          value,
          message.includes("future"),
        ]);
      expect(findings(quick)).toEqual(findings(slow));
    }),
    { seed: 20_300_110, numRuns: 40 },
  );
  expect(methods).toEqual(new Set(["catalog", "constraint", "index", "scan"]));
});

it("lets a window and freshness prune partitions, and estimates what is left", async () => {
  const { warehouse, query } =
    await warehouseWith(`CREATE TABLE t (k int, at timestamptz) PARTITION BY RANGE (at);
    CREATE TABLE old PARTITION OF t FOR VALUES FROM (MINVALUE) TO ('2030-01-01Z'); CREATE TABLE new PARTITION OF t FOR VALUES FROM ('2030-01-01Z') TO (MAXVALUE);
    INSERT INTO t SELECT n, CASE WHEN n > 10 THEN timestamptz '2029-01-01Z' ELSE '2030-01-10 11:00Z' END FROM generate_series(1, 5000) n`);
  await query("ANALYZE t");
  const explained = (window: string) => {
    const contract = contractFrom(
      tableOf(["name: k, required: true, unique: true", "name: at, required: true"], {
        object: own(`window: { column: at, last: 1d${window} }`),
        root: "slaProperties: [{ property: latency, value: 4, unit: h }]",
      }),
    );
    return explain({
      contract,
      checks: checksOf(contract),
      warehouse,
      server: { name: "wh" },
      now: NOON,
      samples: "none",
    });
  };
  const bounded = await explained(", keysWithin: 7d");
  expect(bounded.checks.filter(({ readsAll }) => readsAll)).toEqual([]);
  expect(Math.max(...bounded.queries.map(({ estimate }) => estimate!.rows ?? 0))).toBe(20);
  expect(
    (await explained("")).checks.filter(({ readsAll }) => readsAll).map(({ check }) => check.metric),
  ).toEqual(["duplicateValues"]);
});
