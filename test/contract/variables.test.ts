import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checksOf } from "../../src/checks/derive/checks-of.ts";
import { variableReader } from "../../src/config/contract-variables.ts";
import { parseConfig } from "../../src/config/load.ts";
import { loadContracts, standaloneTextOf } from "../../src/contract/load.ts";
import { parseContract } from "../../src/contract/parse.ts";
import { loadedFileOf } from "../../src/server/contract-sync/file-entry.ts";
import { diffContracts } from "../../src/tools/diff/diff-contracts.ts";
import { runCli } from "../support/cli.ts";
import { NOON } from "../support/contract.ts";
import { commitAll } from "../support/git.ts";
import { tempDir } from "../support/temp-dir.ts";
import { odcs, table } from "./samples.ts";

const VALUES = new Map(Object.entries({ A: "marts", EMPTY: "", TRICKY: '007, x: "${A}" #\n$&' }));
const parse = (body: string, apiVersion = "v3.2.0") =>
  parseContract(odcs(body, apiVersion), "shop.yaml", [], VALUES);
const server = (schema: string, more = "") =>
  `servers: [{ server: wh, type: duckdb, schema: ${JSON.stringify(schema)}${more} }]`;

test.each([
  ["${A}", "marts"],
  ["x_${A}_${A:-raw}", "x_marts_marts"],
  ["${B:-raw}", "raw"],
  ["${EMPTY:-a: b}", "a: b"],
  ["x${B:-}", "x"],
  ["${TRICKY}", VALUES.get("TRICKY")],
  ["$${A} ${1} ${ $A", "${A} ${1} ${ $A"],
])("%s is %j, also when read again from the store", (written, schema) => {
  const { contract, standaloneText } = parse(server(written));
  expect(contract?.servers[0]).toMatchObject({ schema, line: 6 });
  expect(parseContract(standaloneText!, "shop.yaml").contract?.servers[0]?.schema).toBe(schema);
});

test.each(["B", "EMPTY", "PATH"])("%s without a value is an error on its line", (name) => {
  const { contract, problems } = parse(`\n${server(`\${${name}}`)}`);
  expect(contract).toBeUndefined();
  expect(problems).toMatchObject([
    { level: "error", line: 7, message: expect.stringContaining(`--var ${name}=`) },
  ]);
});

test("what is not read needs no value, and gets none", () => {
  const body = `${server("s", ", host: '${A}', port: '${PORT}'")}
description: { purpose: "Fills \${name}" }
customProperties: [{ property: other, value: "\${B}" }]`;
  const { contract, problems, standaloneText } = parse(body);
  expect([problems, standaloneText]).toEqual([[], undefined]);
  expect(contract?.description).toBe("Fills ${name}");
});

test("a query keeps its placeholders, and an older contract all its text", () => {
  const body = table(["name: a"], {
    object: "quality: [{ query: 'SELECT ${A} FROM ${table}', mustBe: '${N:-3}' }]",
  });
  expect(checksOf(parse(body).contract!).at(-1)?.rule).toMatchObject({
    query: "SELECT marts FROM ${table}",
    threshold: { conditions: [{ value: "3" }] },
  });
  expect(parse("name: ${A} $${B}", "v3.1.0").contract?.name).toBe("${A} $${B}");
});

test("defaults have variables, and a problem names their file", async () => {
  const dir = tempDir({
    "_defaults.yaml": `${server("${A}")}\ncontractd: { timezone: "\${Z:-UTC}" }`,
    "a.yaml": odcs(""),
  });
  const [[good], [bad]] = [await loadContracts([dir], VALUES), await loadContracts([dir])];
  expect(parseContract(standaloneTextOf(good!), "a.yaml").contract?.servers[0]?.schema).toBe("marts");
  expect(bad?.problems).toMatchObject([{ file: join(dir, "_defaults.yaml"), line: 1 }]);
});

const CONFIG =
  "variables: { A: 007, B: '${FROM_ENV:-b}', C: c }\nwarehouses: { wh: { type: duckdb, path: a.duckdb } }\n";

test("the daemon stores the values of its configuration and of --var", () => {
  const config = parseConfig(CONFIG, "c.yaml", { FROM_ENV: "env" }, "all", { C: "flag" });
  const content = odcs(server("${A}_${B}_${C}"), "v3.2.0");
  const { entry } = loadedFileOf({ file: "a.yaml", content, defaults: [] }, { path: "." }, config, NOON);
  expect(entry).toMatchObject({ kind: "monitored", text: expect.stringContaining('"007_env_flag"') });
});

test("other commands read only the variables of the configuration, and only when asked", () => {
  const dir = tempDir({ "c.yaml": `${CONFIG}store: \${NO_SUCH_SECRET}` });
  const reader = variableReader({ config: join(dir, "c.yaml"), variables: { C: "flag" } });
  expect(["A", "B", "C", "D", "constructor"].map((name) => reader.get(name))).toEqual([
    "007",
    "b",
    "flag",
    undefined,
    undefined,
  ]);
  const missing = variableReader({ config: join(dir, "none.yaml") });
  expect(() => missing.get("A")).toThrow(/does not exist/);
});

test("diff does not pass a commit whose variable has no value", async () => {
  const dir = commitAll(tempDir({ "a.yaml": odcs(table(["name: '${COLUMN}'"]), "v3.2.0") }));
  writeFileSync(join(dir, "a.yaml"), odcs(table(["name: a"]), "v3.2.0"));
  const statusWith = async (variables: Record<string, string>) =>
    (await diffContracts({ base: "main", paths: [dir], variables })).status;
  expect([
    await statusWith({}),
    await statusWith({ COLUMN: "a" }),
    await statusWith({ COLUMN: "b" }),
  ]).toEqual(["error", "pass", "fail"]);
});

test("--var reaches a command, and the environment does not", async () => {
  const cwd = tempDir({ "a.yaml": odcs(table(["name: '${COLUMN}'"]), "v3.2.0") });
  const [given, unset] = await Promise.all([
    runCli(["export", "json-schema", "a.yaml", "--var", "COLUMN=a=b", "--var", "X="], { cwd }),
    runCli(["lint", "a.yaml"], { cwd, env: { COLUMN: "a" } }),
  ]);
  expect(given).toMatchObject({ exit: 0, stdout: expect.stringContaining('"a=b"') });
  expect(unset).toMatchObject({
    exit: 2,
    stdout: expect.stringContaining("a.yaml:9: error: The variable COLUMN"),
  });
});
