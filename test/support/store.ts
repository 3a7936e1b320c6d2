import { onTestFinished } from "vitest";
import { openStore } from "../../src/store/open.ts";
import { databasesFilledBy } from "./postgres.ts";

const newMigrated = databasesFilledBy(async ({ url }) =>
  (await openStore({ store: url, stateDir: "" })).close(),
);

/** A migrated store in a new database, closed when the test ends. Call it in a test or in `beforeEach`. */
export async function newStore() {
  const { url } = await newMigrated();
  const store = await openStore({ store: url, stateDir: "" });
  onTestFinished(() => store.close());
  return { ...store, url };
}
