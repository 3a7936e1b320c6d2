import type { Command } from "commander";
import { atOption, configOption, examples, varOption } from "../options.ts";
import type { VariableOptions } from "../../config/contract-variables.ts";

interface Options extends VariableOptions {
  readonly once?: boolean;
  readonly at?: Date;
  readonly alerts: boolean;
}

export function registerRun(program: Command): void {
  program
    .command("run")
    .description("check each contract on its schedule, record the results and send alerts")
    .option("--once", "check every rule now, send what is pending, and exit")
    .option("--no-alerts", "record results and incidents, and send no alerts")
    .addOption(atOption())
    .addOption(configOption())
    .addOption(varOption())
    .addHelpText(
      "after",
      examples("contractd run", "contractd run --once --at 2030-01-10T09:00:00Z --no-alerts"),
    )
    .action(async ({ config, variables, ...options }: Options) => {
      const { loadConfig } = await import("../../config/load.ts");
      const { runDaemon } = await import("../../server/run-daemon.ts");
      await runDaemon(await loadConfig(config, "all", variables), options);
    });
}
