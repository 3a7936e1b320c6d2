import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it, onTestFinished } from "vitest";
import { openStore } from "../../../src/store/open.ts";
import { spawnCli } from "../../support/cli.ts";
import { freePort } from "../../support/free-port.ts";
import { type Database, newDatabase } from "../../support/postgres.ts";
import { tempDir } from "../../support/temp-dir.ts";
import { until } from "../../support/until.ts";
import { configOf, CONTRACTS, TABLES } from "./shop.ts";

const DUMPS = readdirSync(import.meta.dirname).filter((file) => file.endsWith(".sql"));
const VIEWS = "runs check_results latest_results incidents notifications contracts consumers slo_daily";

async function restore(file: string) {
  const store = await newDatabase();
  await store.query(readFileSync(new URL(file, import.meta.url), "utf8"));
  return store;
}

const rowsOf = (store: Database, view: string) => store.query(`SELECT * FROM contractd.${view}`);

it("has a dump of the present version", () => {
  expect(DUMPS).toContain(`${JSON.parse(readFileSync("package.json", "utf8")).version}.sql`);
});

describe.each(DUMPS)("the store in %s", (file) => {
  it("keeps every row and column of its views through today's migrations", async () => {
    const [before, after] = await Promise.all([restore(file), restore(file)]);
    await (await openStore({ store: after.url, stateDir: "" })).close();
    for (const view of VIEWS.split(" ")) {
      const [old, migrated] = await Promise.all([rowsOf(before, view), rowsOf(after, view)]);
      expect(old, view).not.toEqual([]);
      expect(migrated, view).toHaveLength(old.length);
      expect(migrated, view).toEqual(expect.arrayContaining(old.map((row) => expect.objectContaining(row))));
    }
  });

  it("lets today's daemon go on with its incidents, and repeat nothing", async () => {
    const [store, warehouse] = await Promise.all([restore(file), newDatabase()]);
    await warehouse.query(`${TABLES}; UPDATE orders SET amount = 1; UPDATE stock SET amount = 1`);
    const config = configOf(store.url, warehouse.url, await freePort());
    const cwd = tempDir({ ...CONTRACTS, "config/contractd.yaml": config });
    const daemon = spawnCli(["run", "--at", "2030-01-10T18:00Z"], { cwd });
    onTestFinished(async () => {
      await daemon.stop("SIGKILL");
    });
    const unresolved = () =>
      store.query("SELECT contract_id, state FROM contractd.incidents WHERE state <> 'resolved'");
    await until(async () => (await unresolved()).length < 2);
    await until(() => (daemon.stdout().match(/^╭─ /gm) ?? []).length >= 2);

    const { exit, stdout } = await daemon.stop();
    expect(exit).toBe(0);
    expect(await unresolved()).toEqual([{ contract_id: "refunds", state: "acknowledged" }]);
    expect(stdout.match(/^╭─ .*/gm)).toEqual([
      expect.stringMatching(/resolved.*orders/i),
      expect.stringMatching(/resolved.*orders/i),
    ]);
  });
});
