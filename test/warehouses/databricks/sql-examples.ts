/** Spark's own parser confirms, in test/engines/databricks, that these are queries and those are not. */
export const QUERIES = [
  "SELECT 1",
  "(select `update`, 'delete; --' from t)",
  "WITH c AS (SELECT 1) SELECT * FROM c -- insert",
  "FROM t SELECT v /* merge */",
  String.raw`SELECT r'\', 'it\'s; insert', "drop"`,
  "VALUES (1)",
];

export const WRITES = [
  "WITH c AS (SELECT 1) INSERT INTO t SELECT * FROM c",
  "WITH c AS (SELECT 1) DELETE FROM t",
  "WITH c AS (SELECT 1) UPDATE t SET v = 1",
  "WITH c AS (SELECT 1) MERGE INTO t USING c ON TRUE WHEN MATCHED THEN DELETE",
  "FROM t INSERT OVERWRITE u SELECT v",
  String.raw`WITH c AS (SELECT r'\') INSERT INTO t SELECT * FROM c --')`,
  "DROP TABLE t",
  "/* SELECT */ TRUNCATE TABLE t",
  "EXECUTE IMMEDIATE 'DROP TABLE t'",
];
