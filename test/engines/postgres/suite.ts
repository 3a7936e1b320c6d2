import { afterAll, describe, expect, it } from "vitest";
import { engine } from "../../conformance/engines/postgres.ts";
import { describeConformance } from "../../conformance/suite.ts";
import { majorVersionOf, newDatabase, startPostgres, takeDatabasesFrom } from "../../support/postgres.ts";

const FILES = import.meta.glob([
  "../../warehouses/postgres/*.test.ts",
  "../../warehouses/views.test.ts",
  "../../tools/readers/postgres.test.ts",
  "../../store/**/*.test.ts",
  "../../server/scheduler/run-queue.test.ts",
  // It needs no server.
  "!../../store/folder-lock.test.ts",
]);

/** Declares the tests of the PostgreSQL adapter and of the store again, under another engine's name. */
export function describePostgres(name: string, leftOut?: RegExp) {
  describeConformance({ ...engine, name });
  for (const [path, load] of Object.entries(FILES).filter(([file]) => !leftOut?.test(file))) {
    describe(`${name}: ${path.replaceAll("../", "")}`, async () => {
      await load();
    });
  }
}

export async function describeVersion(version: string) {
  process.env.TEST_POSTGRES_VERSION = version;
  const server = await startPostgres();
  afterAll(() => server.crash());
  takeDatabasesFrom(server.newDatabase);

  it(`postgres ${version}: is the server's version`, async () => {
    expect(await majorVersionOf(await newDatabase())).toBe(Number(version));
  });
  describePostgres(`postgres ${version}`);
}
