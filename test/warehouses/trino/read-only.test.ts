import { expect, test } from "vitest";
import { assertReadOnly } from "../../../src/warehouses/trino/read-only.ts";

test.each([
  "SELECT 1",
  '/* DELETE */ ((select \'TABLE(query(\', "größe" FROM "t$history")) -- it\'s fine',
  "WITH session AS (SELECT 1), function (a) AS (VALUES 1) TABLE session",
  "SELECT * FROM TABLE(system.builtin.sequence(1, 5))",
  "SELECT * FROM TABLE(exclude_columns(input => TABLE(lake.shop.orders), columns => DESCRIPTOR(id)))",
])("%s may run", (sql) => {
  expect(() => assertReadOnly(sql)).not.toThrow();
});

test.each([
  ["INSERT INTO t SELECT 1", "is not a query"],
  ["EXPLAIN ANALYZE DELETE FROM t", "is not a query"],
  ["-- SELECT\rCALL system.runtime.kill_query('q')", "is not a query"],
  ["WITH SESSION query_max_run_time = '9d' SELECT 1", "starts with WITH SESSION"],
  ["SELECT * FROM TABLE(pg.system.query('DELETE FROM t RETURNING 1'))", "table function query"],
  [
    'SELECT * FROM table /**/ ( "ms" . system . "procedure" (query => \'EXEC p\'))',
    "table function procedure",
  ],
  ["SELECT * FROM TABLE(exclude_columns(TABLE(SELECT * FROM TABLE(a.b.query('')))))", "may write"],
  ["SELECT 'a", "a quote that doesn't end"],
  ["SELECT $$'$$ FROM TABLE(a.b.query('')) --'", "a stray character"],
])("%s is refused", (sql, reason) => {
  expect(() => assertReadOnly(sql)).toThrow(reason);
});
