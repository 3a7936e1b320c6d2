import { type Command, Option } from "commander";
import type { Imported, ImportOptions } from "../../tools/import/import-contracts.ts";
import { oneLine } from "../../lib/terminal.ts";
import { UserError } from "../../lib/errors.ts";
import { EXIT } from "../exit-status.ts";
import { interruptible } from "../interruptible.ts";
import { atOption, configOption, encodingOption, examples, formatOption, urlOption } from "../options.ts";
import { printFile, printJson, printNote, printProblems } from "../output.ts";
import { withProgress } from "../progress.ts";
import { addProfileOptions, requireProfileFlags, tableProgress } from "./import-profile.ts";

interface Flags extends Omit<ImportOptions, "names" | "now" | "signal"> {
  readonly at?: Date;
  readonly format: "text" | "json";
}

/** A rule may still name a column that is gone, and only its author can say what to do with it. */
async function update(file: string, text: string): Promise<void> {
  const { replaceText } = await import("../../tools/import/files.ts");
  if (!(await replaceText(file, text))) return printNote(`${file} is unchanged.`);
  printNote(`Updated ${file}. Its version is unchanged: contractd diff says which one it needs.`);
  const { lint } = await import("../../tools/lint/lint.ts");
  const problems = (await lint([file], undefined, false)).flatMap((linted) => linted.problems);
  printProblems(problems.map((problem) => ({ ...problem, file })));
  if (problems.some(({ level }) => level === "error")) process.exitCode = EXIT.error;
}

async function writeContracts({ contracts, defaults }: Imported, flags: Flags): Promise<void> {
  const [first, second] = contracts;
  if (flags.update !== undefined && first) return update(flags.update, first.text);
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
    .option("--database <name>", "Snowflake's database or BigQuery's project, in place of the configured one")
    .option("--schema <name>", "the schema, or BigQuery's dataset")
    .option("--profile", "read the rows, and propose the rules that pass a backtest on their past")
    .addOption(
      new Option(
        "--dbt <manifest>",
        "read dbt's manifest.json, and write a contract for each model",
      ).conflicts(["url", "database", "schema", "profile"]),
    )
    .option("--out <path>", "a new .yaml file, or a folder (default: stdout)")
    .addOption(
      new Option(
        "--update <file>",
        "merge schema changes into this contract, keeping its comments and rules",
      ).conflicts(["out", "database", "schema", "profile"]),
    )
    .addOption(encodingOption())
    .addOption(atOption())
    .addOption(formatOption())
    .addOption(configOption())
    .addHelpText(
      "after",
      examples(
        "contractd import orders --url postgres://reader@localhost/shop --profile > orders.yaml",
        "contractd import --server analytics --schema marts --profile --split --out contracts/",
        "contractd import --dbt target/manifest.json --out contracts/",
        "contractd import --update contracts/orders.yaml",
      ),
    )
    .action(run);
  addProfileOptions(command);
}
