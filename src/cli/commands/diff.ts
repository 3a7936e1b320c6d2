import { existsSync } from "node:fs";
import { relative } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { VariableOptions } from "../../config/contract-variables.ts";
import { DEFAULT_FILE, namedConfigFile } from "../../config/file.ts";
import type { DependentsFinder, DiffOptions } from "../../tools/diff/diff-contracts.ts";
import type { DiffReport } from "../../tools/diff/diff-report.ts";
import { UserError } from "../../lib/errors.ts";
import { EXIT_BY_STATUS } from "../exit-status.ts";
import { interruptible } from "../interruptible.ts";
import { atOption, configOption, examples, formatOption, varOption } from "../options.ts";
import { print, printJson, printProblems } from "../output.ts";

interface Flags extends VariableOptions {
  readonly base?: string;
  readonly at?: Date;
  readonly strict?: boolean;
  readonly allowBreaking?: string;
  readonly url?: string;
  /** Undefined without `--readers` and `--no-readers`. */
  readonly readers?: boolean;
  readonly format: "text" | "json" | "junit" | "markdown";
}

/** A producer's repository need not have a configuration. */
function hasConfig(file: string | undefined): boolean {
  return namedConfigFile(file) !== undefined || existsSync(DEFAULT_FILE);
}

async function configuredPaths(file: string | undefined): Promise<string[]> {
  if (!hasConfig(file)) return [];
  const { loadConfig } = await import("../../config/load.ts");
  return (await loadConfig(file)).contracts.map(({ path }) => relative("", path) || ".");
}

function dependentsFinder({ url, config, variables, readers, at = new Date() }: Flags): DependentsFinder {
  return async (changed) => {
    if (!(readers ?? (url !== undefined || hasConfig(config)))) return undefined;
    const { findConfiguredDependents, findDependentsAt } = await import("../diff-dependents.ts");
    return interruptible((signal) =>
      url === undefined
        ? findConfiguredDependents(config, changed, { now: at, isRequested: readers, variables, signal })
        : findDependentsAt(url, changed, signal),
    );
  };
}

async function resolveSides(paths: readonly string[], { base, config }: Flags): Promise<DiffOptions> {
  if (base !== undefined) return { base, paths: paths.length > 0 ? paths : await configuredPaths(config) };
  const [old, current, extra] = paths;
  if (old !== undefined && current !== undefined && extra === undefined) return { old, new: current };
  throw new UserError("Name two files or folders, the old and the new, or a git ref with --base.");
}

async function printReport(report: DiffReport, { format, strict = false }: Flags): Promise<void> {
  if (format === "json") return printJson(report);
  const { diffJunit, diffMarkdown, diffText } = await import("../../tools/diff/report/formats.ts");
  print({ text: diffText, junit: diffJunit, markdown: diffMarkdown }[format](report, strict));
}

async function diff(paths: readonly string[], flags: Flags): Promise<void> {
  const { diffWithDependents } = await import("../../tools/diff/diff-contracts.ts");
  const report = await diffWithDependents(
    {
      ...(await resolveSides(paths, flags)),
      config: flags.config,
      variables: flags.variables,
      at: flags.at,
      strict: flags.strict,
      allowBreaking: flags.allowBreaking,
    },
    dependentsFinder(flags),
  );
  printProblems(report.problems);
  await printReport(report, flags);
  process.exitCode = EXIT_BY_STATUS[report.status];
}

/** An unquoted variable that is empty would make the next flag the reason. */
function parseReason(text: string): string {
  if (/^--[a-z]/.test(text))
    throw new InvalidArgumentError("That is a flag. Give a reason, such as who agreed.");
  return text;
}

export function registerDiff(program: Command): void {
  program
    .command("diff")
    .description("show what changed in contracts, and block breaking changes; needs no warehouse")
    .usage("[options] OLD NEW | --base REF [PATH...]")
    .argument(
      "[path...]",
      "OLD and NEW, each a file or a folder; with --base, what to compare (default: all contracts)",
    )
    .option("--base <ref>", "compare the work tree with this git ref")
    .addOption(atOption())
    .option("--strict", "also block changes that need review or break a reader, and fail on warnings")
    .option("--url <url>", "find the readers of what changed in this warehouse, and not by the configuration")
    .option(
      "--readers",
      "also ask a warehouse that bills queries who reads what changed, and fail if one can't say",
    )
    .addOption(
      new Option("--no-readers", "ask no warehouse and no store who reads what changed").conflicts("url"),
    )
    .option(
      "--allow-breaking <reason>",
      "let blocked changes through, and print this reason beside them",
      parseReason,
    )
    .addOption(formatOption("junit", "markdown"))
    .addOption(configOption())
    .addOption(varOption())
    .addHelpText(
      "after",
      examples(
        "contractd diff old/orders.yaml orders.yaml",
        "contractd diff --base origin/main contracts/ --format markdown",
      ),
    )
    .action(diff);
}
