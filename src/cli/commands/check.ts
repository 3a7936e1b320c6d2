import { type Command, InvalidArgumentError, Option } from "commander";
import type { CheckOptions } from "../../tools/check/check-contracts.ts";
import type { CheckReport } from "../../tools/check/report.ts";
import { printable } from "../../lib/terminal.ts";
import { EXIT_BY_STATUS } from "../exit-status.ts";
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
import { print, printJson, printProblems } from "../output.ts";
import { withProgress } from "../../lib/progress.ts";

interface Flags extends Omit<CheckOptions, "paths" | "signal" | "tables" | "onProgress"> {
  readonly table?: CheckOptions["tables"];
  readonly format: "text" | "json" | "junit" | "markdown";
}

function addTable(text: string, tables: Flags["table"] = {}): Flags["table"] {
  const [, object, table] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!object || !table) throw new InvalidArgumentError("Write it as orders=staging.orders_new.");
  if (Object.hasOwn(tables, object)) throw new InvalidArgumentError(`Give ${object} one table only.`);
  return { ...tables, [object]: table };
}

async function printReport(
  report: CheckReport,
  { format, strict = false, quarantineSql }: Flags,
): Promise<void> {
  if (quarantineSql && format === "text") {
    // The statements stand alone on stdout, to be piped to a client.
    process.stderr.write(`${(await import("../../tools/check/report/text.ts")).checkText(report)}\n`);
    return print(printable(report.runs.flatMap((run) => run.quarantineSql ?? []).join("\n\n")));
  }
  if (quarantineSql && format !== "json") {
    process.stderr.write(
      `--format ${format} leaves out the statements of --quarantine-sql. Use text or json.\n`,
    );
  }
  switch (format) {
    case "json":
      return printJson(report);
    case "junit":
      return print((await import("../../tools/check/report/junit.ts")).checkJunit(report, strict));
    case "markdown":
      return print((await import("../../tools/check/report/markdown.ts")).checkMarkdown(report));
    case "text":
      return print((await import("../../tools/check/report/text.ts")).checkText(report));
  }
}

async function check(paths: readonly string[], flags: Flags): Promise<void> {
  const { checkContracts } = await import("../../tools/check/check-contracts.ts");
  const report = await interruptible((signal) =>
    withProgress("Checking", (onProgress) =>
      checkContracts({ ...flags, tables: flags.table, paths, signal, onProgress }),
    ),
  );
  printProblems(report.problems);
  await printReport(report, flags);
  process.exitCode = EXIT_BY_STATUS[report.status];
}

export function registerCheck(program: Command): void {
  program
    .command("check")
    .description("check contracts now and print the results; records nothing and sends no alerts")
    .argument("[path...]", "contract files and folders (default: those of the configuration)")
    .addOption(urlOption())
    .option("--server <name>", "check on this server alone")
    .option(
      "--table <object=schema.table>",
      "check a staging table in place of the object's; repeatable",
      addTable,
    )
    .option("--quarantine-sql", "print the statements that split those tables into good and bad rows")
    .option("--consumer <name>", "check only what this consumer uses, and that its version is still offered")
    .addOption(encodingOption())
    .addOption(atOption())
    .addOption(
      new Option(
        "--schema-only",
        "check only that tables and columns are there, with their types; reads no row",
      ).conflicts("quarantineSql"),
    )
    .option("--samples", "show up to five offending values for each failure")
    .option("--diagnose", "find the slices of the table that each failure is in")
    .option("--strict", "also fail on warnings, and on clauses that were skipped")
    .addOption(formatOption("junit", "markdown"))
    .addOption(configOption())
    .addOption(varOption())
    .addHelpText(
      "after",
      examples(
        "contractd check",
        "contractd check orders.yaml --url postgres://reader@localhost/shop --samples",
        "contractd check orders.yaml --table orders=staging.orders_new",
        "contractd check --consumer finance-reporting",
        "contractd check contracts/ --server staging --format junit > report.xml",
      ),
    )
    .action(check);
}
