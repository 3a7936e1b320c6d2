import type { Command } from "commander";
import type { ExplainOptions } from "../../tools/explain/explain-contracts.ts";
import { EXIT } from "../exit-status.ts";
import { interruptible } from "../interruptible.ts";
import { atOption, configOption, examples, formatOption, urlOption, varOption } from "../options.ts";
import { print, printJson, printProblems } from "../output.ts";
import { withProgress } from "../../lib/progress.ts";

interface Flags extends Omit<ExplainOptions, "paths" | "signal"> {
  readonly format: "text" | "json";
}

async function explain(paths: readonly string[], flags: Flags): Promise<void> {
  const { explainContracts, isIncomplete } = await import("../../tools/explain/explain-contracts.ts");
  const report = await interruptible((signal) =>
    withProgress("Planning", () => explainContracts({ ...flags, paths, signal })),
  );
  printProblems(report.problems);
  if (flags.format === "json") printJson(report);
  else print((await import("../../tools/explain/text.ts")).explainText(report));
  process.exitCode = isIncomplete(report) ? EXIT.error : EXIT.ok;
}

export function registerExplain(program: Command): void {
  program
    .command("explain")
    .description("show the SQL that checking would run, and its estimated cost, without running it")
    .argument("[path...]", "contract files and folders (default: those of the configuration)")
    .addOption(urlOption())
    .option("--server <name>", "explain for this server alone")
    .addOption(atOption())
    .addOption(formatOption())
    .addOption(configOption())
    .addOption(varOption())
    .addHelpText(
      "after",
      examples("contractd explain", "contractd explain orders.yaml --url postgres://reader@localhost/shop"),
    )
    .action(explain);
}
