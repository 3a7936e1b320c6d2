import type { Command } from "commander";
import type { RecordedResult, RecordedRun } from "../../store/history/results.ts";
import { SECOND } from "../../lib/time/units.ts";
import { runStoreCommand, type StoreOptions } from "../store-command.ts";
import { atOption, configOption, examples, formatOption, sinceArgument } from "../options.ts";

interface Options extends StoreOptions {
  readonly check?: string;
  readonly server?: string;
  /** An instant, or seconds before now. */
  readonly since?: Date | number;
  readonly limit: string;
}

export function registerHistory(program: Command): void {
  program
    .command("history")
    .description("list recorded runs, or one check's results, newest first")
    .argument("[contract]", "only the contract with this id")
    .option("--check <id>", "list this check's results in place of runs")
    .option("--server <name>", "only this server")
    .option("--since <time>", "a duration such as 7d, or an ISO 8601 instant", sinceArgument)
    .option("--limit <count>", "the most to list", "50")
    .addOption(atOption())
    .addOption(configOption())
    .addOption(formatOption())
    .addHelpText(
      "after",
      examples(
        "contractd history orders",
        "contractd history orders --check orders.email.nullValues --since 7d",
      ),
    )
    .action(showHistory);
}

async function showHistory(contract: string | undefined, options: Options): Promise<void> {
  const { resultsText, runsText } = await import("../text/history.ts");
  const { at, check, server, limit } = options;
  const now = at?.getTime() ?? Date.now();
  const since =
    typeof options.since === "number" ? new Date(Math.max(0, now - options.since * SECOND)) : options.since;
  await runStoreCommand<{ runs: RecordedRun[] } | { results: RecordedResult[] }>(
    options,
    { path: check === undefined ? "/runs" : "/results", query: { contract, check, server, since, limit } },
    (history) => ("runs" in history ? runsText(history.runs) : resultsText(history.results)),
  );
}
