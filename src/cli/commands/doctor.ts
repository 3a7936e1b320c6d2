import type { Command } from "commander";
import type { HealthCheck } from "../../channels/channel.ts";
import { UserError } from "../../lib/errors.ts";
import { countOf } from "../../lib/text/format.ts";
import { EXIT } from "../exit-status.ts";
import { configOption, examples, formatOption, varOption } from "../options.ts";
import { print, printJson } from "../output.ts";
import { withProgress } from "../../lib/progress.ts";
import type { VariableOptions } from "../../config/contract-variables.ts";

interface Flags extends VariableOptions {
  readonly format: "text" | "json";
}

const STYLES = { ok: "green", warning: "yellow", error: "red" } as const;

async function runDiagnostics({ config, variables }: VariableOptions): Promise<HealthCheck[]> {
  const [{ loadConfig }, { diagnose }] = await Promise.all([
    import("../../config/load.ts"),
    import("../doctor/diagnose.ts"),
  ]);
  return loadConfig(config, "all", variables).then(diagnose, (error: unknown) => {
    if (!(error instanceof UserError)) throw error;
    return [{ subject: "configuration", status: "error", message: error.message }];
  });
}

async function formatFindings(findings: readonly HealthCheck[]): Promise<string> {
  const { formatTable } = await import("../text/table.ts");
  const rows = findings.flatMap(({ status, subject, message }) =>
    message
      .split("\n")
      .map((line, index) =>
        index > 0 ? ["", "", line] : [{ text: status, style: STYLES[status] }, subject, line],
      ),
  );
  const count = (wanted: HealthCheck["status"]): number =>
    findings.filter(({ status }) => status === wanted).length;
  const summary = count("error") > 0 ? `${countOf(count("error"), "thing")} to fix` : "Nothing to fix";
  const warnings = count("warning") > 0 ? `, and ${countOf(count("warning"), "warning")}` : "";
  return `${formatTable(["STATUS", "TRIED", "FOUND"], rows)}\n\n${summary}${warnings}.`;
}

async function doctor({ format, ...options }: Flags): Promise<void> {
  const findings = await withProgress("Testing each service", () => runDiagnostics(options));
  if (format === "json") printJson({ findings });
  else print(await formatFindings(findings));
  process.exitCode = findings.some(({ status }) => status === "error") ? EXIT.error : EXIT.ok;
}

export function registerDoctor(program: Command): void {
  program
    .command("doctor")
    .description("test the store, each warehouse, each contract's tables and each channel; sends nothing")
    .addOption(formatOption())
    .addOption(configOption())
    .addOption(varOption())
    .addHelpText("after", examples("contractd doctor --config production.yaml"))
    .action(doctor);
}
