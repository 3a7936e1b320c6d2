import { createReadStream } from "node:fs";
import { addAbortSignal } from "node:stream";
import { type Command, Option } from "commander";
import { type VariableOptions, variableReader } from "../../config/contract-variables.ts";
import type { Contract } from "../../contract/model.ts";
import { type BatchReport, MODES } from "../../tools/gate/report.ts";
import type { GateChoice } from "../../tools/gate/terms.ts";
import { printable } from "../../lib/terminal.ts";
import { UserError } from "../../lib/errors.ts";
import { EXIT } from "../exit-status.ts";
import { interruptible } from "../interruptible.ts";
import { configOption, encodingOption, examples, formatOption, varOption } from "../options.ts";
import { print, printNote, printProblems } from "../output.ts";
import { withProgress } from "../../lib/progress.ts";

interface Flags extends GateChoice, VariableOptions {
  readonly out?: string;
  readonly rejects?: string;
  readonly escapeFormulas?: boolean;
  readonly encoding?: string;
  readonly notify?: boolean;
  readonly format: "text" | "json";
}

async function readContract(file: string, flags: Flags): Promise<{ contract: Contract; text: string }> {
  const { readContractFile, standaloneTextOf } = await import("../../contract/load.ts");
  const read = await readContractFile(file, variableReader(flags));
  const { contract, problems } = read;
  printProblems(problems.map((problem) => ({ file, ...problem })));
  if (!contract) throw new UserError(`${file} is not a valid contract.`);
  return { text: standaloneTextOf(read), contract };
}

async function* chunksOf(file: string, signal: AbortSignal): AsyncIterable<Buffer> {
  const stream = file === "-" ? process.stdin : createReadStream(file, { highWaterMark: 2 * 1024 * 1024 });
  yield* addAbortSignal(signal, stream);
}

function exitStatusOf({ outcome, results }: BatchReport): number {
  if (outcome === "rejected") return EXIT.violation;
  return results.some(({ status }) => status === "error") ? EXIT.error : EXIT.ok;
}

async function gate(contractFile: string, file: string, flags: Flags): Promise<void> {
  const [{ termsOf }, { gateBatch }, { gateText }] = await Promise.all([
    import("../../tools/gate/terms.ts"),
    import("../../tools/gate/gate-batch.ts"),
    import("../../tools/gate/report-text.ts"),
  ]);
  const { out, rejects, format, escapeFormulas: escapesFormulas } = flags;
  if (escapesFormulas && rejects === undefined)
    throw new UserError("--escape-formulas changes only the file of rejects. Name one with --rejects.");
  const { contract, text } = await readContract(contractFile, flags);
  const terms = termsOf(contract, flags);
  // The configuration is loaded first, so that a mistake in it shows before any row is written.
  const config = flags.notify && (await (await import("../../config/load.ts")).loadConfig(flags.config));
  const [source, startedAt] = [file === "-" ? "standard input" : file, new Date()];
  const isPiped = out === "-" || rejects === "-";
  const report = await interruptible((signal) => {
    const input = { name: file, chunks: chunksOf(file, signal), encoding: flags.encoding };
    const work = (): Promise<BatchReport> =>
      gateBatch({ terms, input, out, rejects, escapesFormulas, signal });
    return isPiped ? work() : withProgress(`Checking ${source}`, work);
  });
  // Where the rows go to stdout, the report goes to stderr.
  const show = isPiped ? printNote : print;
  show(format === "json" ? printable(JSON.stringify(report, null, 2)) : gateText(report));
  process.exitCode = exitStatusOf(report);
  if (!config) return;
  const { notifyBatch } = await import("../notify-batch.ts");
  const failure = await notifyBatch(config, {
    contract: { file: contractFile, text },
    source,
    startedAt,
    report,
  });
  if (failure === undefined) return;
  printNote(`error: ${failure}`);
  process.exitCode ||= EXIT.error;
}

export function registerGate(program: Command): void {
  program
    .command("gate")
    .description("validate a batch of rows before it is written")
    .argument("<contract>", "the contract's file")
    .argument("<file>", "CSV, JSON Lines, JSON or Parquet, plain or gzipped; - for stdin")
    .option("--object <name>", "the object that the rows belong to, where the contract has several")
    .addOption(
      new Option(
        "--on-violation <mode>",
        "what bad rows do (default: the object's onViolation, else reject)",
      ).choices(MODES),
    )
    .option("--out <file>", "write the accepted rows here, as they were; - for stdout")
    .option("--rejects <file>", "write the rejected rows here, with their numbers and reasons")
    .option("--escape-formulas", "in a CSV of rejects, put ' before fields that a spreadsheet would run")
    .option("--notify", "record the outcome in the history, and notify the owner of violations")
    .addOption(encodingOption())
    .addOption(configOption())
    .addOption(varOption())
    .addOption(formatOption())
    .addHelpText(
      "after",
      examples(
        "contractd gate orders.yaml orders.csv",
        "contractd gate orders.yaml orders.csv.gz --on-violation quarantine --out good.csv --rejects bad.csv",
        "export-orders | contractd gate orders.yaml - --out orders.jsonl --notify",
      ),
    )
    .action(gate);
}
