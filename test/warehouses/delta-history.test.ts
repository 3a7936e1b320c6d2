import { expect, test } from "vitest";
import { lastLoadOf } from "../../src/warehouses/delta-history.ts";

/** Oldest first, so that each entry's index is its version. `RESTORE>1` goes back to version 1. */
const logOf = (operations: string[]) =>
  operations
    .map((entry, version) => {
      const [operation, restoredVersion] = entry.split(">");
      return { version, at: new Date(version), operation, restoredVersion };
    })
    .toReversed();

test.each([
  [["CREATE TABLE AS SELECT"], 0],
  [["CREATE TABLE", "WRITE", "MERGE"], 2],
  [["CREATE TABLE", "WRITE", "OPTIMIZE", "VACUUM START", "VACUUM END", "SET TBLPROPERTIES", "REORG"], 1],
  [["WRITE", "AN OPERATION OF TOMORROW"], 0],
  [["WRITE", "OPTIMIZE", "WRITE", "RESTORE>1"], 0],
  [["WRITE", "WRITE", "RESTORE>0", "WRITE", "RESTORE>2"], 0],
  [["WRITE", "WRITE", "RESTORE>0", "WRITE"], 3],
  [["WRITE", "WRITE", "RESTORE"], undefined],
  [["WRITE", "CREATE OR REPLACE TABLE"], undefined],
  [["OPTIMIZE"], undefined],
  [[], undefined],
])("the last load of %j is version %s", (operations, version) => {
  expect(lastLoadOf(logOf(operations))?.version).toBe(version);
});
