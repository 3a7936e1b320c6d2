import { type VariableOptions, variableReader } from "../../config/contract-variables.ts";
import type { Contract } from "../../contract/model.ts";
import { UserError } from "../../lib/errors.ts";
import { listOf } from "../../lib/text/format.ts";
import type { DiffReport } from "./diff-report.ts";
import type { FoundDependents } from "./policy/dependents.ts";

export type DiffOptions = (
  | {
      /** A contract file or a folder of them, as is `new`. */
      readonly old: string;
      readonly new: string;
    }
  | {
      /** The git ref to compare the work tree with. */
      readonly base: string;
      /** Contract files and folders. By default, every contract below the current folder. */
      readonly paths?: readonly string[];
    }
) &
  VariableOptions & {
    /** Stands for now. */
    readonly at?: Date;
    /** Also blocks changes that need review, and fails on warnings. */
    readonly strict?: boolean;
    /** Lets blocked changes through. It is the reason, which the report gives beside what it overrode. */
    readonly allowBreaking?: string;
  };

/**
 * Finds what changed between two versions of some contracts, and whether that may be merged. It needs no
 * warehouse. Rejects with a UserError where it can't start; a broken file is in the report, and stops no other.
 */
export function diffContracts(options: DiffOptions): Promise<DiffReport> {
  return diffWithDependents(options, () => Promise.resolve(undefined));
}

/** Given the old versions of what has changed, it finds what depends on them, if there is anywhere to look. */
export type DependentsFinder = (changed: readonly Contract[]) => Promise<FoundDependents | undefined>;

/** `diffContracts` with what a warehouse or a store knows. Neither is asked unless something has changed. */
export async function diffWithDependents(
  options: DiffOptions,
  findDependents: DependentsFinder,
): Promise<DiffReport> {
  const allowBreaking = options.allowBreaking?.trim();
  if (allowBreaking === "")
    throw new UserError("--allow-breaking needs a reason. Say who agreed to the change.");
  // The same values serve both sides, so that only a change to the files is a change.
  const variables = variableReader(options);
  const sides =
    "base" in options
      ? await (await import("./sides/base.ts")).loadSidesFromGit(options.base, options.paths ?? [], variables)
      : await (await import("./sides/sides.ts")).loadSidesFromPaths(options.old, options.new, variables);
  if (sides.before.length + sides.after.length === 0) {
    const paths = "base" in options ? (options.paths ?? []) : [options.old, options.new];
    throw new UserError(`Nothing to compare: there is no contract in ${listOf(paths) || "this folder"}.`);
  }
  const { changedContracts, diffSides } = await import("./diff-sides.ts");
  const { at = new Date(), strict = false } = options;
  const report = diffSides(sides, at, strict, allowBreaking);
  const changed = changedContracts(sides, report);
  const found = changed.length > 0 ? await findDependents(changed) : undefined;
  return found ? diffSides(sides, at, strict, allowBreaking, found) : report;
}
