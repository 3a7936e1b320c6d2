import type { Command } from "commander";
import { UserError } from "../../lib/errors.ts";
import type { Health } from "../../store/history/health.ts";
import type { ContractStatus } from "../../store/history/status.ts";
import type { GateFlags } from "../consumer-gate.ts";
import { runStoreCommand } from "../store-command.ts";
import { EXIT } from "../exit-status.ts";
import {
  atOption,
  configOption,
  durationArgument,
  examples,
  formatOption,
  instantArgument,
} from "../options.ts";
import { print, printJson } from "../output.ts";

interface StatusOptions extends GateFlags {
  readonly consumer?: string;
  readonly format: "text" | "json";
}

const CONSUMER_FLAGS = {
  server: "--server",
  upstream: "--upstream",
  dataSince: "--data-since",
  wait: "--wait",
};

export function registerStatus(program: Command): void {
  program
    .command("status")
    .description("show the status of each monitored contract, from recorded results")
    .argument("[contract]", "only the contract with this id")
    .option("--consumer <name>", "only what this consumer uses; results that are too old count as unknown")
    .option("--server <name>", "with --consumer, only the server that it reads")
    .option("--upstream", "with --consumer, also fail where something upstream is broken")
    .option(
      "--data-since <instant>",
      "with --consumer, fail unless the newest row is this recent",
      instantArgument,
    )
    .option("--wait <duration>", "with --consumer, wait up to this long for it to pass", durationArgument)
    .addOption(atOption())
    .addOption(configOption())
    .addOption(formatOption())
    .addHelpText(
      "after",
      examples(
        "contractd status",
        "contractd status orders --at 2030-01-10T09:00:00Z",
        "contractd status --consumer finance-reporting && ./build-report",
        "contractd status --consumer finance-reporting --upstream --data-since 2030-01-10T00:00:00Z --wait 30m",
      ),
    )
    .action(async (contract: string | undefined, options: StatusOptions) => {
      const { consumer } = options;
      const statuses = await (consumer === undefined
        ? showAll(contract, options)
        : showConsumer(consumer, contract, options));
      process.exitCode = exitStatusOf(statuses);
    });
}

async function showAll(contract: string | undefined, options: StatusOptions): Promise<Health[]> {
  const stray = Object.entries(CONSUMER_FLAGS).find(([key]) => key in options);
  if (stray) throw new UserError(`${stray[1]} goes with --consumer.`);
  const { statusText } = await import("../text/status.ts");
  const { contracts } = await runStoreCommand<{ contracts: ContractStatus[]; storeFailure?: string }>(
    options,
    { path: "/status", query: { contract } },
    (response) => statusText(response.contracts, response.storeFailure),
  );
  return contracts.map(({ status }) => status);
}

async function showConsumer(
  consumer: string,
  contract: string | undefined,
  options: StatusOptions,
): Promise<Health[]> {
  if (consumer === "") throw new UserError("--consumer needs a consumer's name.");
  const gate = await (await import("../consumer-gate.ts")).waitAtGate(consumer, contract, options);
  if (options.format === "json") printJson(gate);
  else print((await import("../text/status.ts")).consumerStatusText(gate, options.upstream ?? false));
  return [gate.status];
}

function exitStatusOf(statuses: readonly Health[]): number {
  if (statuses.includes("fail")) return EXIT.violation;
  const isKnown = statuses.length > 0 && !statuses.includes("error") && !statuses.includes("unknown");
  return isKnown ? EXIT.ok : EXIT.error;
}
