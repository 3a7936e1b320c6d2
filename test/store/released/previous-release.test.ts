// Run before each release, with PREVIOUS_RELEASE set to a built checkout of the last one.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { CLI, runCli, spawnCli } from "../../support/cli.ts";
import { freePort } from "../../support/free-port.ts";
import { newDatabase } from "../../support/postgres.ts";
import { tempDir } from "../../support/temp-dir.ts";
import { until } from "../../support/until.ts";
import { configOf, CONTRACTS, TABLES } from "./shop.ts";

const PREVIOUS = join(process.env.PREVIOUS_RELEASE ?? "", "dist/cli/main.js");

const titlesOf = (stdout: string) => [...stdout.matchAll(/^╭─ (.*)/gm)].map(([, title]) => title);

function contractOf(id: string, dependsOn: string[] = []) {
  return JSON.stringify({
    apiVersion: "v3.1.0",
    kind: "DataContract",
    id,
    version: "1.0.0",
    team: { members: [{ username: `${id}@example.com`, role: "owner" }] },
    customProperties: [{ property: "contractd", value: { schedule: "*/2 * * * * *", dependsOn } }],
    schema: [{ name: id, properties: [{ name: "amount", logicalType: "integer", required: true }] }],
  });
}

async function newCluster(contracts: Record<string, string[]>) {
  const [store, warehouse] = await Promise.all([newDatabase(), newDatabase()]);
  const ids = Object.keys(contracts);
  for (const id of ids) await warehouse.query(`CREATE TABLE ${id} AS SELECT 1 AS amount`);
  const cwd = tempDir(
    Object.fromEntries(ids.map((id) => [`contracts/${id}.json`, contractOf(id, contracts[id])])),
  );
  const replicas = [];
  const titles = () => replicas.flatMap((each) => titlesOf(each.stdout()));
  return {
    store,
    titles,
    errors: () => replicas.flatMap((each) => each.stderr().match(/.*"level":"(error|warn)".*/g) ?? []),
    set: (tables: string[], amount: string) =>
      warehouse.query(tables.map((table) => `UPDATE ${table} SET amount = ${amount}`).join(";")),
    alerted: (title: string) => until(() => titles().includes(title), { what: title, timeout: 90_000 }),
    async start(program: string) {
      const config = join(tempDir(), "contractd.yaml");
      const settings = JSON.parse(configOf(store.url, warehouse.url, await freePort()));
      writeFileSync(config, JSON.stringify({ ...settings, contracts: join(cwd, "contracts") }));
      const replica = spawnCli(["run", "--config", config], { program });
      replicas.push(replica);
      onTestFinished(async () => {
        await replica.stop("SIGKILL");
      });
      const runs = () => replica.stderr().split("Recorded a run").length - 1;
      async function recorded(count: number) {
        const before = runs();
        await until(() => runs() >= before + count, { what: `runs of ${program}`, timeout: 90_000 });
      }
      await recorded(1);
      return { recorded, stop: () => replica.stop() };
    },
  };
}

describe.runIf(process.env.PREVIOUS_RELEASE)("the previous release", { timeout: 600_000 }, () => {
  it("leaves an embedded store that opens whole", async () => {
    const warehouse = await newDatabase();
    await warehouse.query(TABLES);
    const cwd = tempDir({
      ...CONTRACTS,
      "config/contractd.yaml": configOf("", warehouse.url, await freePort()),
    });
    const run = async (program: string, time: string, ...args: string[]) => {
      const { exit, stdout, stderr } = await runCli([...args, "--at", `2030-01-10T${time}Z`], {
        cwd,
        program,
      });
      expect(exit, stderr).not.toBe(2);
      return stdout;
    };
    const read = async (program: string) => {
      const answers = [];
      for (const args of [["incidents", "--all"], ["history", "orders"], ["status"]]) {
        answers.push(JSON.parse(await run(program, "09:50", ...args, "--format", "json")));
      }
      return answers;
    };
    await run(PREVIOUS, "09:00", "run", "--once");
    await warehouse.query("UPDATE stock SET amount = 1");
    await run(PREVIOUS, "09:40", "run", "--once");
    await run(PREVIOUS, "09:45", "silence", "refunds", "--for", "2h", "--reason", "backfill");
    const before = await read(PREVIOUS);
    expect(new Set(before[0].incidents.map(({ state }) => state))).toEqual(new Set(["open", "resolved"]));

    expect(await read(CLI)).toMatchObject(before);
    expect(titlesOf(await run(CLI, "09:55", "run", "--once"))).toEqual([]);
    await warehouse.query("UPDATE orders SET amount = 1");
    expect(titlesOf(await run(CLI, "10:00", "run", "--once"))).toEqual([
      "Resolved: orders",
      "Resolved: orders",
    ]);
  });

  it("works beside today's on one store, and no alert is lost or repeated", async () => {
    const ids = ["a", "b", "c", "d"];
    const cluster = await newCluster(Object.fromEntries(ids.map((id) => [id, []])));
    const previous = await cluster.start(PREVIOUS);
    await cluster.set(["a"], "NULL");
    await cluster.alerted("Contract broken: a");

    const today = await cluster.start(CLI);
    await cluster.set(["b", "c"], "NULL");
    await Promise.all([cluster.alerted("Contract broken: b"), cluster.alerted("Contract broken: c")]);
    await Promise.all([previous.recorded(6), today.recorded(6)]);

    // It also starts on the migrated store, and ends what today's began.
    await previous.stop();
    await cluster.set(["d"], "NULL");
    await cluster.alerted("Contract broken: d");
    await cluster.start(PREVIOUS);
    await today.stop();
    await cluster.set(ids, "1");
    await Promise.all(ids.map((id) => cluster.alerted(`Resolved: ${id}`)));

    expect(cluster.titles().toSorted()).toEqual(
      ["Contract broken", "Resolved"].flatMap((title) => ids.map((id) => `${title}: ${id}`)),
    );
    expect(cluster.errors()).toEqual([]);
  });

  it("goes on with an incident that today's has folded into its root", async () => {
    const cluster = await newCluster({ root: [], mart: ["root"] });
    const today = await cluster.start(CLI);
    await cluster.set(["root", "mart"], "NULL");
    const folded = () => cluster.store.query("SELECT FROM contractd.incidents WHERE caused_by IS NOT NULL");
    await until(async () => (await folded()).length === 1, { timeout: 90_000 });

    const previous = await cluster.start(PREVIOUS);
    await Promise.all([previous.recorded(6), today.recorded(6)]);
    await today.stop();
    await cluster.set(["root"], "1");
    await Promise.all([cluster.alerted("Resolved: root"), cluster.alerted("Contract broken: mart")]);
    await cluster.set(["mart"], "1");
    await cluster.alerted("Resolved: mart");

    const titles = cluster.titles();
    expect(titles.filter((title) => title.startsWith("Contract broken"))).toHaveLength(2);
    expect(cluster.errors()).toEqual([]);
  });
});
