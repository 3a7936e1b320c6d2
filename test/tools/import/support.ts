import { join } from "node:path";
import { expect } from "vitest";
import { parse } from "yaml";
import { checkContracts } from "../../../src/tools/check/check-contracts.ts";
import { importContracts, type ImportOptions } from "../../../src/tools/import/import-contracts.ts";
import { lint } from "../../../src/tools/lint/lint.ts";
import { NOON } from "../../support/contract.ts";
import { tempDir } from "../../support/temp-dir.ts";

type Where = Pick<ImportOptions, "url" | "config">;

export function saved(text: string, name = "contract.yaml"): string {
  return join(tempDir({ [name]: text }), name);
}

export function configWith(warehouse: object): Where {
  const config = { warehouses: { wh: { concurrency: 1, ...warehouse } } };
  return { config: saved(JSON.stringify(config), "config.yaml") };
}

/** The first contract of an import, with its objects and their properties by name. */
export async function imported(options: Partial<ImportOptions>) {
  const { contracts, notes } = await importContracts({ names: [], now: NOON, ...options });
  const { text } = contracts[0]!;
  const odcs = parse(text.replace(/\r\n?/g, "\n"));
  const byName = (list = []) => Object.fromEntries(list.map((one: { name: string }) => [one.name, one]));
  const tables = byName(odcs.schema.map((object) => ({ ...object, columns: byName(object.properties) })));
  return { contracts, text, notes, odcs, tables };
}

/** The ids of the checks that don't pass. The contract must lint without a remark. */
export async function failures(text: string, where: Where, at = NOON): Promise<string[]> {
  const paths = [saved(text)];
  expect((await lint(paths, undefined, false)).flatMap(({ problems }) => problems)).toEqual([]);
  const { runs, problems } = await checkContracts({ paths, ...where, at });
  expect(problems).toEqual([]);
  expect(runs).toHaveLength(1);
  return runs[0]!.results.filter(({ status }) => status !== "pass").map(({ check }) => check);
}
