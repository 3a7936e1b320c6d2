import { type Command, InvalidArgumentError, Option } from "commander";
import { UserError } from "../../lib/errors.ts";
import { oneLine } from "../../lib/terminal.ts";
import { parseBytes } from "../../lib/text/byte-size.ts";
import { isHolidayRegion } from "../../lib/time/calendar.ts";
import { parseDuration } from "../../lib/time/duration.ts";
import { isTimeZone, ZONE_FORM } from "../../lib/time/iso.ts";
import type { ImportOptions } from "../../tools/import/import-contracts.ts";
import { ProfileBudget } from "../../tools/import/profile/budget.ts";
import { printNote } from "../output.ts";
import type { Progress } from "../../lib/progress.ts";

function budgetArgument(text: string): ProfileBudget {
  const [seconds, bytes] = [parseDuration(text), /b$/i.test(text) ? parseBytes(text) : NaN];
  if (seconds) return new ProfileBudget({ seconds });
  if (bytes > 0) return new ProfileBudget({ bytes });
  throw new InvalidArgumentError("Write a time or a size with its unit, such as 10m or 50GB.");
}

function valid(isValid: (text: string) => boolean, advice: string): (text: string) => string {
  return (text) => {
    if (isValid(text)) return text;
    throw new InvalidArgumentError(advice);
  };
}

/** The options of `import` for a whole schema and its profile. */
export function addProfileOptions(command: Command): void {
  command
    .addOption(
      new Option("--split", "write a contract for each table, and a _defaults.yaml").conflicts("update"),
    )
    .option(
      "--budget <limit>",
      "with --profile, the most time or bytes for its queries (default: 30m)",
      budgetArgument,
    )
    .option(
      "--timezone <zone>",
      "with --profile, the zone of days and deadlines (default: UTC)",
      valid(isTimeZone, `Write ${ZONE_FORM}.`),
    )
    .option(
      "--holidays <region>",
      "with --profile, whose public holidays are closed (default: as the loads suggest)",
      valid(isHolidayRegion, "Write the code of a country or a region, such as US or DE-BY."),
    );
}

/** Refuses what can't work before any table is read. */
export function requireProfileFlags(flags: Partial<ImportOptions> & { readonly format: string }): void {
  const { profile, split, out, format } = flags;
  const needless = (["budget", "timezone", "holidays"] as const).find((name) => flags[name] !== undefined);
  if (needless && !profile) throw new UserError(`--${needless} is for a profile. Add --profile.`);
  if (split && (out === undefined ? format === "text" : /\.ya?ml$/i.test(out)))
    throw new UserError("--split writes several files. Give --out a folder.");
}

/** A log has no line to redraw, so it gets one for each table. */
export function tableProgress(progress: Progress): ImportOptions["onProgress"] {
  if (process.stderr.isTTY) return progress;
  return (done, total, table) => {
    if (total > 1) printNote(`Profiled ${oneLine(table)} (${done} of ${total})`);
  };
}
