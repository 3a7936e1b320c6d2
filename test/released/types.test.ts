import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempDir } from "../support/temp-dir.ts";
import { readFixture, RELEASES, ROOT } from "./releases.ts";

/** What users pass or implement. It must still be accepted, so it may gain only optional members. */
const PASSED =
  /Options$|^(Plugin|Warehouse|Session|Inventory|Dialect|NestedDialect|Syntax|Suspects|Declarations|DeclaredColumn|ServerEntry|MissingTable|TableVersion|Estimate|Answer|Cell|QueryResult|QueryValue|TypeMeaning)$/;
/** What a plug-in both makes and is given. Every other type is only received. */
const PASSED_AND_RECEIVED = /^(Table|Column|ColumnType|ForeignKey|Expression)$/;

/** One line of TypeScript for each thing that must hold of an export. */
function assertionsOf(kind: string, name: string, isGeneric: boolean): string[] {
  const isValue = kind === "function" || kind === "class" || kind === "const";
  const [old, today] = ["Released", "Today"].map((module) =>
    isValue ? `typeof ${module}.${name}` : `${module}.${name}${isGeneric ? "<unknown>" : ""}`,
  );
  const isWhole = `Assignable<Lost<${old}, ${today}, "${name}">, "nothing lost">`;
  const isAccepted = `Assignable<${old}, ${today}>`;
  const isReceived = `Assignable<${today}, Received<${old}>>`;
  if (isValue) return [isWhole, isReceived, `Assignable<Given<Arguments<${old}>>, Arguments<${today}>>`];
  if (PASSED_AND_RECEIVED.test(name)) return [isWhole, isAccepted, isReceived];
  return [isWhole, PASSED.test(name) ? isAccepted : isReceived];
}

const HEADER = `import type * as Today from ${JSON.stringify(join(ROOT, "dist/index.js"))};
import type * as Released from "./released.ts";
import type { Arguments, Assignable, Lost, Received, Replace } from "./compatibility.ts";
// Users get a contract or a report from the library, and only pass it back.
type Given<Args> = Replace<Replace<Args, Released.Contract, Today.Contract>, Released.BatchReport, Today.BatchReport>;`;

const TSCONFIG = {
  compilerOptions: {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    allowImportingTsExtensions: true,
    module: "preserve",
    lib: ["es2023"],
    paths: { zod: [join(ROOT, "node_modules/zod")] },
    types: ["node"],
    typeRoots: [join(ROOT, "node_modules/@types")],
  },
};

test.each(RELEASES)("code that compiled against the types of %s still compiles", (version) => {
  const released = readFixture(`${version}.d.ts`);
  const assertions = [...released.matchAll(/^export (?:declare )?(\w+) (\w+)(<)?/gm)].flatMap(
    ([, kind, name, generic]) => assertionsOf(kind!, name!, generic !== undefined),
  );
  const lines = [...HEADER.split("\n"), ...assertions.map((each, index) => `type _${index} = ${each};`)];
  const dir = tempDir({
    "tsconfig.json": JSON.stringify(TSCONFIG),
    "released.ts": released,
    "compatibility.ts": readFileSync(new URL("compatibility.ts", import.meta.url)),
    "assertions.ts": lines.join("\n"),
  });

  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  const { status, stdout, stderr } = spawnSync(process.execPath, [tsc], { cwd: dir, encoding: "utf8" });

  const errors = stdout.replaceAll(/^assertions\.ts\((\d+),\d+\): /gm, (_, line) => `${lines[line - 1]}\n  `);
  expect(assertions).not.toEqual([]);
  expect(errors + stderr).toBe("");
  expect(status).toBe(0);
});
