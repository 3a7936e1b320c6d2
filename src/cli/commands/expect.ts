import type { Command } from "commander";
import type { IncidentJson } from "../../server/queries/incident-json.ts";
import { runStoreCommand, type StoreOptions } from "../store-command.ts";
import { atOption, configOption, examples, formatOption, listArgument } from "../options.ts";

export function registerExpect(program: Command): void {
  program
    .command("expect")
    .description("mark an incident's anomalies as expected, which closes them and teaches their rules")
    .argument("<id>", "the incident's id, from its alert or from `contractd incidents`")
    .option("--check <id>", "only this anomaly or drift check; repeatable", listArgument)
    .option("--note <text>", "why it is expected, for the thread and the page")
    .addOption(configOption())
    .addOption(formatOption())
    .addOption(atOption())
    .addHelpText("after", examples('contractd expect k7m2xq9d --note "the summer sale"'))
    .action(async (id: string, options: StoreOptions & { check?: string[]; note?: string }) => {
      const { formatExpected } = await import("../text/incidents.ts");
      const path = `/incidents/${encodeURIComponent(id)}/expect`;
      await runStoreCommand<IncidentJson>(
        options,
        { method: "POST", path, body: { checks: options.check, note: options.note } },
        formatExpected,
      );
    });
}
