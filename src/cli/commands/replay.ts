import { type Command, Option } from "commander";
import type { ReplayOptions } from "../../tools/replay/replay.ts";
import { isIncomplete } from "../../tools/replay/report.ts";
import { SECONDS_PER_DAY } from "../../lib/time/units.ts";
import { EXIT } from "../exit-status.ts";
import { interruptible } from "../interruptible.ts";
import {
  atOption,
  configOption,
  durationArgument,
  examples,
  formatOption,
  sinceArgument,
  urlOption,
  varOption,
} from "../options.ts";
import { print, printJson, printProblems } from "../output.ts";
import { withProgress } from "../../lib/progress.ts";

interface Flags extends Omit<ReplayOptions, "contract" | "signal" | "onProgress"> {
  readonly format: "text" | "json";
}

async function replay(contract: string, flags: Flags): Promise<void> {
  const { replayContract } = await import("../../tools/replay/replay.ts");
  const report = await interruptible((signal) =>
    withProgress("Replaying", (onProgress) => replayContract({ ...flags, contract, signal, onProgress })),
  );
  printProblems(report.problems);
  if (flags.format === "json") printJson(report);
  else print((await import("../text/replay.ts")).replayText(report));
  process.exitCode = isIncomplete(report) ? EXIT.error : EXIT.ok;
}

export function registerReplay(program: Command): void {
  program
    .command("replay")
    .description("show what a windowed contract would have alerted on; records nothing and sends no alerts")
    .argument("<contract>", "a contract's file, or the id of a configured one")
    .addOption(
      new Option("--since <when>", "how far back to start: a duration, or an ISO 8601 instant")
        .argParser(sinceArgument)
        .default(30 * SECONDS_PER_DAY, "30d"),
    )
    .option(
      "--every <duration>",
      "the time between runs (default: the length of each window)",
      durationArgument,
    )
    .addOption(urlOption())
    .option("--server <name>", "replay on this server alone")
    .addOption(atOption())
    .addOption(formatOption())
    .addOption(configOption())
    .addOption(varOption())
    .addHelpText(
      "after",
      examples("contractd replay orders.yaml --since 90d", "contractd replay orders --since 7d --every 1h"),
    )
    .action(replay);
}
