import { messageOf, UserError } from "../lib/errors.ts";

export const DEFAULT_FILE = "config/contractd.yaml";

/** The file that `--config` names, else the one in `CONTRACTD_CONFIG`. */
export function namedConfigFile(named: string | undefined): string | undefined {
  return named ?? (process.env.CONTRACTD_CONFIG || undefined);
}

export function unreadableConfig(file: string, error: unknown): UserError {
  const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
  const reason = isMissing ? "does not exist" : `can't be read (${messageOf(error)})`;
  return new UserError(`The configuration ${file} ${reason}. Name one with --config or CONTRACTD_CONFIG.`);
}
