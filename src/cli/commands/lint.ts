import type { Command } from "commander";
import { type VariableOptions, variableReader } from "../../config/contract-variables.ts";
import { isFailure, type LintedFile } from "../../tools/lint/report.ts";
import { EXIT } from "../exit-status.ts";
import { configOption, examples, formatOption, varOption } from "../options.ts";
import { print, printJson } from "../output.ts";

interface Flags extends VariableOptions {
  readonly format: "text" | "json" | "junit" | "markdown";
  readonly strict?: boolean;
  readonly origins?: boolean;
}

async function printReport(files: readonly LintedFile[], { format, ...options }: Flags): Promise<void> {
  if (format === "json") return printJson({ files });
  const { lintJunit, lintMarkdown, lintText } = await import("../../tools/lint/formats.ts");
  print({ text: lintText, junit: lintJunit, markdown: lintMarkdown }[format](files, options));
}

async function run(paths: readonly string[], flags: Flags): Promise<void> {
  const { lint } = await import("../../tools/lint/lint.ts");
  // A producer's build lints its own files, and has neither the configuration nor its secrets.
  const needsConfig = paths.length === 0 || flags.config !== undefined;
  const config = needsConfig
    ? await (await import("../../config/load.ts")).loadConfig(flags.config)
    : undefined;
  const files = await lint(paths, config, flags.strict ?? false, variableReader(flags));
  await printReport(files, flags);
  const hasFailed = files.some(({ problems }) =>
    problems.some((problem) => isFailure(problem, flags.strict ?? false)),
  );
  process.exitCode = hasFailed ? EXIT.error : EXIT.ok;
}

export function registerLint(program: Command): void {
  program
    .command("lint")
    .description("find mistakes in contracts, and show which clauses are enforced; needs no warehouse")
    .argument("[path...]", "contract files and folders (default: those of the configuration)")
    .option("--strict", "also fail on warnings, and demand an owner, an SLA and descriptions")
    .option(
      "--origins",
      "show the file and line of each value, for contracts that inherit from _defaults.yaml",
    )
    .addOption(formatOption("junit", "markdown"))
    .addOption(configOption())
    .addOption(varOption())
    .addHelpText(
      "after",
      examples("contractd lint orders.yaml", "contractd lint contracts/ --strict --format junit > lint.xml"),
    )
    .action(run);
}
