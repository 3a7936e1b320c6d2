import { Command } from "commander";
import { readManifest } from "../lib/manifest.ts";
import { examples } from "./options.ts";
import { printNote } from "./output.ts";

export type Registration = (program: Command) => void;

const EXIT_STATUS_HELP = `
Exit status:
  0  nothing is wrong
  1  a contract is violated
  2  something could not be done`;

export function createProgram(commands: readonly Registration[]): Command {
  const manifest = readManifest();
  const program = new Command("contractd")
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ outputError: (text) => printNote(text.trimEnd()) })
    .showHelpAfterError("Add --help to see the options and an example.")
    .addHelpText(
      "after",
      examples("contractd check orders.yaml --url postgres://reader@localhost/shop", "contractd run"),
    )
    .addHelpText("after", EXIT_STATUS_HELP);
  for (const register of commands) register(program);
  return program;
}
