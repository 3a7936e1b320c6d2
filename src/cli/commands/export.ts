import { Argument, type Command, Option } from "commander";
import type { ExportOptions } from "../../tools/export/export-contract.ts";
import { ENGINE_NAMES } from "../../warehouses/registry.ts";
import { configOption, examples, formatOption, listArgument, varOption } from "../options.ts";
import { printFile, printJson, printNote } from "../output.ts";

interface Flags extends Omit<ExportOptions, "kind" | "file" | "now"> {
  readonly format: "text" | "json";
}

async function run(kind: ExportOptions["kind"], file: string, flags: Flags): Promise<void> {
  const { exportContract } = await import("../../tools/export/export-contract.ts");
  const exported = await exportContract({ ...flags, kind, file, now: new Date() });
  if (flags.format === "json") return printJson(exported);
  printFile(exported.text);
  // On a terminal the text itself has just shown them.
  if (!process.stdout.isTTY) for (const note of exported.notes) printNote(note);
}

export function registerExport(program: Command): void {
  program
    .command("export")
    .description("write a contract as a dbt model, CREATE TABLE, JSON Schema or a view; needs no warehouse")
    .addArgument(new Argument("<kind>", "what to write").choices(["dbt", "sql", "json-schema", "view"]))
    .argument("<file>", "the contract; for a view, its new version")
    .addOption(
      new Option(
        "--dialect <warehouse>",
        "whose SQL to write (default: that of the contract's server)",
      ).choices(ENGINE_NAMES),
    )
    .addOption(
      new Option(
        "--warehouse <name>",
        "write the SQL of this configured warehouse, such as a plug-in",
      ).conflicts("dialect"),
    )
    .addOption(configOption())
    .addOption(varOption())
    .option("--server <name>", "the contract's server, where they differ")
    .option("--schema <name>", "the tables' schema, in place of the server's")
    .option("--object <name>", "only this table")
    .option("--old <file>", "for a view: the earlier major version, which the view presents")
    .option(
      "--derive <property=sql>",
      "for a view: how an old property is computed from the new table; may be repeated",
      listArgument,
    )
    .addOption(formatOption())
    .addHelpText(
      "after",
      examples(
        "contractd export dbt orders.yaml > models/orders.yml",
        "contractd export sql orders.yaml --dialect snowflake",
        "contractd export json-schema orders.yaml --object orders",
        'contractd export view orders.v2.yaml --old orders.yaml --derive "total=total_cents / 100.0"',
      ),
    )
    .action(run);
}
