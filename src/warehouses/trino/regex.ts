import { PCRE, type RegexFlavor } from "../pattern/flavors.ts";

/** Joni, which is Trino's default library, with Java's syntax. */
export const trinoRegex: RegexFlavor = {
  ...PCRE,
  name: "Trino's regular expressions",
  prefix: "",
  start: "\\A",
  maxRepeat: 100_000,
  backReference: (group) => `\\k<${group}>`,
};
