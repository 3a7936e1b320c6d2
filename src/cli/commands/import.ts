import { type Command, Option } from "commander";
import { variableReader } from "../../config/contract-variables.ts";
import type { Imported, ImportOptions } from "../../tools/import/import-contracts.ts";
import type { UpdateStatus } from "../../tools/import/update/update-contracts.ts";
import { countOf } from "../../lib/text/format.ts";
import { oneLine } from "../../lib/terminal.ts";
import { UserError } from "../../lib/errors.ts";
import { EXIT } from "../exit-status.ts";
import { interruptible } from "../interruptible.ts";
import {
  atOption,
  configOption,
  encodingOption,
  examples,
  formatOption,
  urlOption,
  varOption,
} from "../options.ts";
import { printFile, printJson, printNote, printProblems } from "../output.ts";
import { withProgress } from "../../lib/progress.ts";
import { addProfileOptions, requireProfileFlags, tableProgress } from "./import-profile.ts";

interface Flags extends Omit<ImportOptions, "names" | "now" | "signal"> {
  readonly check?: boolean;
  readonly at?: Date;
  readonly format: "text" | "json";
}

const DRIFT: Partial<Record<UpdateStatus, string>> = {
  updated: "is out of date",
  added: "is missing",
  orphaned: "has lost its model",
};

function reportDrift({ contracts, errors }: Imported): void {
  const drifted = contracts.flatMap(({ file, status }) =>
    status && DRIFT[status] ? `${file} ${DRIFT[status]}.` : [],
  );
  for (const line of drifted) printNote(oneLine(line));
  if (drifted.length > 0) {
    printNote("Nothing was written. Run this without --check to update.");
    process.exitCode = EXIT.violation;
  } else if (!errors?.length) printNote(`No drift in ${countOf(contracts.length, "contract")}.`);
}

/** A rule may still name a column that is gone, and only its author can say what to do with it. */
async function writeUpdates({ contracts, errors }: Imported, path: string, flags: Flags): Promise<void> {
  const { replaceText, writeNew } = await import("../../tools/import/files.ts");
  const changed: string[] = [];
  for (const { file = path, text, status } of contracts) {
    if (status !== "updated" && status !== "recorded") continue;
    await replaceText(file, text);
    changed.push(file);
    printNote(
      status === "updated"
        ? `Updated ${file}. Its version is unchanged: contractd diff says which one it needs.`
        : `The rules of ${file} are unchanged. It now records which of them are dbt's.`,
    );
  }
  const added = contracts.filter(({ status }) => status === "added");
  if (added.length > 0) for (const file of await writeNew(added, path)) printNote(`Wrote ${file}`);
  if (changed.length + added.length === 0 && !errors?.length) printNote(`${path} is unchanged.`);
  if (changed.length === 0) return;
  const { lint } = await import("../../tools/lint/lint.ts");
  const linted = await lint(changed, undefined, false, variableReader(flags));
  const problems = linted.flatMap(({ file, problems: own }) => own.map((problem) => ({ ...problem, file })));
  printProblems(problems);
  if (problems.some(({ level }) => level === "error")) process.exitCode = EXIT.error;
}

async function writeContracts(imported: Imported, flags: Flags): Promise<void> {
  const { contracts, defaults, errors = [] } = imported;
  const [first, second] = contracts;
  for (const error of errors) printNote(error);
  if (errors.length > 0) process.exitCode = EXIT.error;
  if (flags.update !== undefined)
    return flags.check ? reportDrift(imported) : writeUpdates(imported, flags.update, flags);
  if (flags.out !== undefined) {
    const { writeNew } = await import("../../tools/import/files.ts");
    for (const file of await writeNew(contracts, flags.out, defaults)) printNote(`Wrote ${file}`);
  } else if (flags.format === "text") {
    if (second)
      throw new UserError(`There are ${contracts.length} contracts. Add --out FOLDER, or name one model.`);
    printFile(first?.text ?? "");
  }
}

async function run(names: readonly string[], flags: Flags): Promise<void> {
  requireProfileFlags(flags);
  if (flags.check && flags.update === undefined)
    throw new UserError("--check needs --update, with the contract or the folder to compare.");
  const { importContracts } = await import("../../tools/import/import-contracts.ts");
  const now = flags.at ?? new Date();
  const imported = await interruptible((signal) =>
    withProgress("Importing", (progress) =>
      importContracts({ ...flags, names, now, signal, onProgress: tableProgress(progress) }),
    ),
  );
  for (const note of imported.notes) printNote(oneLine(note));
  await writeContracts(imported, flags);
  if (flags.format === "json") printJson(imported);
}

export function registerImport(program: Command): void {
  const command = program
    .command("import")
    .description("write a contract from live tables or a dbt manifest, or merge their changes into one")
    .argument("[name...]", "tables, as TABLE or SCHEMA.TABLE, or dbt models (default: all)")
    .addOption(urlOption())
    .option("--server <name>", "the configured warehouse, where there are several")
    .option("--database <name>", "the database, project or catalog, in place of the configured one")
    .option("--schema <name>", "the schema, or BigQuery's dataset")
    .option("--profile", "read the rows, and propose the rules that pass a backtest on their past")
    .addOption(
      new Option(
        "--dbt <manifest>",
        "read dbt's manifest.json, and write a contract for each model",
      ).conflicts(["database", "schema"]),
    )
    .option("--out <path>", "a new .yaml file, or a folder (default: stdout)")
    .addOption(
      new Option(
        "--update <path>",
        "merge changes into this contract or folder, keeping what a person added",
      ).conflicts(["out", "database", "schema"]),
    )
    .option("--check", "with --update: write nothing, and exit with 1 if anything would change")
    .addOption(encodingOption())
    .addOption(atOption())
    .addOption(formatOption())
    .addOption(varOption())
    .addOption(configOption())
    .addHelpText(
      "after",
      examples(
        "contractd import orders --url postgres://reader@localhost/shop --profile > orders.yaml",
        "contractd import --server analytics --schema marts --profile --split --out contracts/",
        "contractd import --dbt target/manifest.json --out contracts/",
        "contractd import --update contracts/orders.yaml",
        "contractd import --dbt target/manifest.json --update contracts/ --check",
      ),
    )
    .action(run);
  addProfileOptions(command);
}
