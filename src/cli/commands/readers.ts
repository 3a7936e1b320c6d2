import type { Command } from "commander";
import type { ReadersOptions } from "../../tools/readers/list-readers.ts";
import { SECOND } from "../../lib/time/units.ts";
import { EXIT } from "../exit-status.ts";
import { interruptible } from "../interruptible.ts";
import { configOption, durationArgument, examples, formatOption, urlOption, varOption } from "../options.ts";
import { print, printJson, printProblems } from "../output.ts";
import { withProgress } from "../../lib/progress.ts";

interface Flags extends Omit<ReadersOptions, "paths" | "since" | "signal"> {
  /** Seconds. */
  readonly since?: number;
  readonly format: "text" | "json";
}

async function readers(paths: readonly string[], flags: Flags): Promise<void> {
  const { listReaders } = await import("../../tools/readers/list-readers.ts");
  const since = flags.since === undefined ? undefined : new Date(Date.now() - flags.since * SECOND);
  const report = await interruptible((signal) =>
    withProgress("Finding readers", () => listReaders({ ...flags, paths, since, signal })),
  );
  printProblems(report.problems);
  if (flags.format === "json") printJson(report);
  else print((await import("../text/readers.ts")).readersText(report));
  process.exitCode = report.problems.some(({ level }) => level === "error") ? EXIT.error : EXIT.ok;
}

export function registerReaders(program: Command): void {
  program
    .command("readers")
    .description("find the views, roles and users that read each contract's tables, and which columns")
    .argument("[path...]", "contract files and folders (default: those of the configuration)")
    .addOption(urlOption())
    .option("--server <name>", "on this server alone")
    .option("--since <duration>", "how far back to read the query log (default: 35d)", durationArgument)
    .addOption(formatOption())
    .addOption(configOption())
    .addOption(varOption())
    .addHelpText(
      "after",
      examples("contractd readers", "contractd readers orders.yaml --url postgres://reader@localhost/shop"),
    )
    .action(readers);
}
