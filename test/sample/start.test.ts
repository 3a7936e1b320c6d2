import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { runCli } from "../support/cli.ts";
import { newDatabase } from "../support/postgres.ts";
import { tempDir } from "../support/temp-dir.ts";
import { until } from "../support/until.ts";
import { write } from "../warehouses/duckdb/support.ts";

const MAIN = ["--import", import.meta.resolve("tsx"), resolve("sample/main.ts")];
const env = {
  ...process.env,
  CONTRACTD_CONFIG: undefined,
  FORCE_COLOR: undefined,
  TSX_TSCONFIG_PATH: resolve("tsconfig.json"),
};

const sample = (cwd, ...args) => promisify(execFile)(process.execPath, [...MAIN, ...args], { cwd, env });

function start(cwd) {
  const child = spawn(process.execPath, MAIN, { cwd, env });
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  const ended = once(child, "close");
  const stop = async () => {
    child.kill("SIGINT");
    return (await ended)[0];
  };
  onTestFinished(async () => {
    await stop();
  });
  const titles = () => output.stdout.match(/^╭─ .*/gm) ?? [];
  return { output, stop, titles };
}

test("the example contracts are clean", async () => {
  const { exit, stdout } = await runCli(["lint", "contracts", "--strict", "--format", "json"]);
  expect(JSON.parse(stdout).files.map(({ problems }) => problems)).toEqual([[], [], [], [], []]);
  expect(exit).toBe(0);
});

test("a fresh clone alerts on each fault, and resolves one that is fixed", async () => {
  const cwd = tempDir();
  for (const folder of ["config", "contracts"]) cpSync(folder, join(cwd, folder), { recursive: true });
  const orders = join(cwd, "contracts/orders.odcs.yaml");
  writeFileSync(orders, readFileSync(orders, "utf8").replace("*/30 * * * * *", "*/15 * * * * *"));
  const daemon = start(cwd);
  await until(() => daemon.titles().length >= 5, { timeout: 120_000 });
  expect(daemon.output.stdout).toContain("5 planted faults");
  expect(daemon.output.stdout).toMatch(/\busd\b/);
  // The late load is one alert for its owner, and one for the other team.
  expect(daemon.titles().filter((title) => /revenue/i.test(title))).toEqual(
    expect.arrayContaining([
      expect.stringContaining("Contract broken: Daily revenue"),
      expect.stringContaining("Affected by Daily revenue"),
    ]),
  );
  const address = /status page is at (\S+)/.exec(daemon.output.stdout)![1];
  expect(await (await fetch(address)).text()).toContain("4 of 5 contracts are broken");

  expect((await sample(cwd, "fix", "currency")).stdout).toContain("4 planted faults");
  await until(() => daemon.titles().length > 5, { timeout: 100_000 });
  expect(await daemon.stop()).toBe(0);
  expect(daemon.titles().slice(5)).toEqual([expect.stringMatching(/resolved.*orders/i)]);
  expect(daemon.output.stderr).toBe("");
});

test("it monitors the user's own database without writing to it, on another port if need be", async () => {
  const neighbour = createServer().listen(0, "127.0.0.1");
  await once(neighbour, "listening");
  onTestFinished(() => void neighbour.close());
  const cwd = tempDir({
    "config/contractd.yaml": JSON.stringify({
      contracts: "../mine.yaml",
      store: (await newDatabase()).url,
      warehouses: { mine: { type: "duckdb", path: "../mine.duckdb" } },
      http: { port: neighbour.address().port },
    }),
    "mine.yaml": JSON.stringify({
      apiVersion: "v3.1.0",
      kind: "DataContract",
      id: "mine",
      version: "1.0.0",
      status: "active",
      support: [{ channel: "#mine", tool: "slack" }],
      schema: [{ name: "visits", properties: [{ name: "id", required: true }] }],
    }),
  });
  const file = join(cwd, "mine.duckdb");
  await write(file, "CREATE TABLE visits AS SELECT NULL::INT AS id");
  const before = readFileSync(file);

  const daemon = start(cwd);
  await until(() => daemon.titles().some((title) => title.includes("visits")));
  expect(await daemon.stop()).toBe(0);
  expect(daemon.output.stdout).not.toContain("sample shop");
  expect(existsSync(join(cwd, ".contractd/shop.duckdb"))).toBe(false);
  await sample(cwd, "break");
  expect(readFileSync(file).equals(before)).toBe(true);
});

test("an unknown fault gets the list of them", async () => {
  await expect(sample(tempDir(), "fix", "typo")).rejects.toThrow(/currency, emails, prices, canada, revenue/);
});

test("mend is a deprecated alias of fix", async () => {
  const { stdout, stderr } = await sample(tempDir(), "mend", "currency");
  expect(stdout).toContain("4 planted faults");
  expect(stderr).toContain('Use "fix"');
});
