import type { Check } from "../../checks/check.ts";
import { deriveChecks } from "../../checks/derive/checks-of.ts";
import { waiversOf } from "../../checks/waivers.ts";
import type { Contract, SchemaObject } from "../../contract/model.ts";
import { UserError } from "../../lib/errors.ts";
import { didYouMean } from "../../lib/text/suggest.ts";
import { listOf } from "../../lib/text/format.ts";
import { Omissions } from "./omissions.ts";

/** What is to be exported, and where to say what can't be. */
export interface ExportJob {
  readonly contract: Contract;
  readonly objects: readonly SchemaObject[];
  readonly checks: readonly Check[];
  readonly omissions: Omissions;
}

/** For one of the contract's objects, or for all. */
export function jobFor(contract: Contract, only: string | undefined): ExportJob {
  const names = contract.objects.map(({ name }) => name);
  if (names.length === 0)
    throw new UserError(`${contract.file} declares no table, so there is nothing to export.`);
  if (only !== undefined && !names.includes(only)) {
    const advice = didYouMean(only, names) || ` It has ${listOf(names, 10)}.`;
    throw new UserError(`${contract.file} has no object named "${only}".${advice}`);
  }
  const isWanted = (name: string | null): boolean => only === undefined || name === null || name === only;
  const wanted = deriveChecks(contract).checks.filter(({ object }) => isWanted(object));
  const checks = wanted.filter(({ filter }) => filter === undefined);
  const omissions = new Omissions();
  for (const { id } of wanted.filter(({ filter }) => filter !== undefined))
    omissions.leaveOut(id, "the check has a filter of its own");
  for (const { id } of checks.filter((check) => waiversOf(check, contract).length > 0))
    omissions.leaveOut(`the waiver of ${id}`, "it would not end on time, so the rule is written in full");
  return { contract, objects: contract.objects.filter(({ name }) => isWanted(name)), checks, omissions };
}
