import { expect, it } from "vitest";
import { tableOf } from "../../support/contract.ts";
import { warehouseWith } from "../../support/postgres-warehouse.ts";

/** A real PostgreSQL that gives this version, and fails on the settings that each transaction begins with. */
async function messageFrom(version: string) {
  const { check } = await warehouseWith(`CREATE TABLE t (n int);
    ALTER FUNCTION pg_catalog.set_config RENAME TO not_here;
    CREATE OR REPLACE FUNCTION pg_catalog.version() RETURNS text LANGUAGE sql AS $$ SELECT '${version}' $$`);
  const { results } = await check(tableOf(["name: n, required: true"]));
  expect(new Set(results.map(({ status }) => status))).toEqual(new Set(["error"]));
  return results[0]!.message;
}

it.each([
  [
    "PostgreSQL 8.0.2 on i686-pc-linux-gnu, compiled by GCC gcc (GCC) 3.4.2, Redshift 1.0.63269",
    "Amazon Redshift",
  ],
  ["PostgreSQL 9.6.24 on x86_64-pc-linux-gnu", "PostgreSQL 9.6.24"],
  ["CockroachDB CCL v24.1.0 (x86_64-pc-linux-gnu)", "CockroachDB CCL"],
])("names the server behind %s", async (version, name) => {
  expect(await messageFrom(version)).toContain(`wh is ${name}, which contractd has no adapter for`);
});

it("gives a supported PostgreSQL's own error", async () => {
  expect(await messageFrom("PostgreSQL 13.1 on x86_64")).toMatch(/wh said: function set_config/);
});
