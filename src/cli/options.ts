import { InvalidArgumentError, Option } from "commander";
import { VARIABLE_NAME } from "../contract/variables.ts";
import { encodingProblem } from "../lib/text/encoding.ts";
import { parseDuration } from "../lib/time/duration.ts";
import { parseInstant } from "../lib/time/iso.ts";
import { SECONDS_PER_DAY } from "../lib/time/units.ts";
import { URL_EXAMPLES } from "../warehouses/registry.ts";

export function urlOption(): Option {
  return new Option("--url <url>", `${URL_EXAMPLES}, in place of the configured warehouses`);
}

/** Gives a string or undefined, to pass to `loadConfig`. */
export function configOption(): Option {
  return new Option(
    "--config <file>",
    "the configuration (default: $CONTRACTD_CONFIG, else config/contractd.yaml)",
  );
}

class VariablesOption extends Option {
  override attributeName(): string {
    return "variables";
  }
}

/** Gives `variables`, as `VariableOptions` has them. */
export function varOption(): Option {
  const description = "a value for ${NAME} in contracts, over the configuration's variables; repeatable";
  return new VariablesOption("--var <name=value>", description).argParser(
    (text, earlier: Readonly<Record<string, string>> | undefined) => {
      const [, name = "", value = ""] = /^([^=]*)=(.*)$/s.exec(text) ?? [];
      if (!VARIABLE_NAME.test(name)) throw new InvalidArgumentError("Write it as LAYER=marts.");
      return { ...earlier, [name]: value };
    },
  );
}

/** Offers `text`, which is the default, `json`, and any more that are named. */
export function formatOption(...more: readonly string[]): Option {
  return new Option("--format <format>", "how to print the result")
    .choices(["text", "json", ...more])
    .default("text");
}

/** Gives a string or undefined. */
export function encodingOption(): Option {
  const description =
    "the encoding of CSV and JSON files, such as windows-1251 (default: the server's, else detected)";
  return new Option("--encoding <name>", description).argParser((label) => {
    const problem = encodingProblem(label);
    if (problem) throw new InvalidArgumentError(problem);
    return label;
  });
}

export function instantArgument(text: string): Date {
  const instant = parseInstant(text);
  if (!instant) throw new InvalidArgumentError("Write an ISO 8601 instant, such as 2030-01-10T09:00:00Z.");
  return instant;
}

const MAX_SECONDS = 100 * 365 * SECONDS_PER_DAY;

/** Gives seconds. */
export function durationArgument(text: string): number {
  const seconds = parseDuration(text);
  if (seconds && seconds <= MAX_SECONDS) return seconds;
  throw new InvalidArgumentError("Write a duration with its unit, such as 90m, 2h or 3d.");
}

/** Gives an instant, or seconds before now. */
export function sinceArgument(text: string): Date | number {
  const since = parseInstant(text) ?? parseDuration(text);
  if (since === undefined)
    throw new InvalidArgumentError("Write a duration such as 7d, or an ISO 8601 instant.");
  return since;
}

/** For an option that may be repeated. */
export function listArgument(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

/** Gives a Date or undefined. */
export function atOption(): Option {
  return new Option("--at <instant>", "an ISO 8601 instant that stands for now").argParser(instantArgument);
}

/** For `addHelpText("after", …)`. */
export function examples(...commands: readonly string[]): string {
  return ["", "Examples:", ...commands.map((command) => `  ${command}`)].join("\n");
}
