import { execFile } from "node:child_process";
import { appendFileSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { tempDir } from "./support/temp-dir.ts";

const env = { ...process.env, CONTRACTD_CONFIG: undefined, NO_COLOR: "1" };
const run = async (cwd, program, ...args) => (await promisify(execFile)(program, args, { cwd, env })).stdout;

const USER_PROGRAM = `
  import { checkContracts } from "contractd";
  console.log((await checkContracts()).status);`;

test(
  "the packed release installs, and monitors a new folder outside the checkout",
  { timeout: 600_000 },
  async () => {
    const cwd = tempDir({ "package.json": "{}" });
    // Without scripts, since a build now would rewrite dist/ under the other tests.
    const [{ filename, files }] = JSON.parse(
      await run(".", "npm", "pack", "--json", "--ignore-scripts", "--pack-destination", cwd),
    );
    const outsideDist = files
      .map(({ path }) => path)
      .filter((path) => !/^(dist|docs|deploy|examples)\//.test(path));
    expect(outsideDist.toSorted()).toEqual(["CHANGELOG.md", "LICENSE", "README.md", "package.json"]);
    await run(cwd, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", `./${filename}`);
    expect(existsSync(join(cwd, "node_modules/contractd/dist/index.d.ts"))).toBe(true);

    const contractd = (...args) => run(cwd, join(cwd, "node_modules/.bin/contractd"), ...args);
    await contractd("init");
    expect(await contractd("check")).toMatch(/^Passed/m);

    appendFileSync(join(cwd, "data/orders.csv"), "1006,2020-01-01T00:00:00Z,eur,5\n");
    expect(await contractd("run", "--once")).toContain("orders.currency");
    expect(JSON.parse(await contractd("incidents", "--format", "json")).incidents).toHaveLength(1);

    writeFileSync(join(cwd, "program.mjs"), USER_PROGRAM);
    expect(await run(cwd, process.execPath, "program.mjs")).toBe("fail\n");
  },
);
