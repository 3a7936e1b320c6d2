import { relative } from "node:path";
import type { Check } from "../../checks/check.ts";
import { deriveChecks } from "../../checks/derive/checks-of.ts";
import { withSweeps } from "../../checks/derive/sweeps.ts";
import type { Config } from "../../config/config.ts";
import { findFiles, type FoundFile, isDefaultsFile } from "../../contract/find-files.ts";
import {
  type ContractFile,
  defaultsReader,
  readContractFiles,
  refuseDuplicates,
} from "../../contract/load.ts";
import { lineageOf } from "../../contract/lineage.ts";
import type { Contract } from "../../contract/model.ts";
import { inFileOrder, type Problem } from "../../contract/problems.ts";
import { pathName } from "../../contract/property-path.ts";
import { isMonitored } from "../../contract/status.ts";
import { type ContractVariables, NO_VARIABLES } from "../../contract/variables.ts";
import { groupBy } from "../../lib/collections.ts";
import { UserError } from "../../lib/errors.ts";
import { listOf } from "../../lib/text/format.ts";
import { checkProblems, isEnforced } from "./check-problems.ts";
import type { LintedCheck, LintedFile } from "./report.ts";
import { type Installation, settingProblems } from "./setting-problems.ts";
import { sqlProblems } from "./sql-problems.ts";
import { strictProblems } from "./strict-problems.ts";
import { typeProblems } from "./type-problems.ts";
import { unusedWaivers, waiverProblems } from "./waiver-problems.ts";

function describe(check: Check, contract: Contract): LintedCheck {
  const { id, object, property, metric, severity, line } = check;
  const name = property ? pathName(property) : null;
  return { check: id, object, property: name, metric, severity, line, enforced: isEnforced(check, contract) };
}

export function lintFile(
  { file, contract: written, problems, merged }: Omit<ContractFile, "text">,
  installation: Installation,
  strict: boolean = false,
): LintedFile {
  if (!written) return { file, contract: null, problems, checks: [] };
  const { onChange = installation.onChange } = written.settings;
  const contract = { ...written, settings: { ...written.settings, onChange } };
  const derived = deriveChecks(contract);
  const checks = withSweeps(derived.checks, contract);
  const all = [
    ...problems,
    ...checkProblems(contract, derived),
    ...typeProblems(contract, derived.checks),
    ...sqlProblems(contract, derived.checks),
    ...settingProblems(contract, installation),
    ...waiverProblems(contract, checks, new Date()),
  ];
  if (strict) all.push(...strictProblems(contract, derived.checks, new Date()));
  if (contract.objects.length === 0) {
    all.push({
      level: "warning",
      line: contract.line,
      message: "The contract declares no table, so nothing is checked. Add one.",
    });
  }
  return {
    file,
    contract: contract.id,
    problems: inFileOrder(all),
    checks: checks.map((check) => describe(check, contract)),
    ...(merged && { origins: merged.origins.map((origin) => ({ file, ...origin })) }),
  };
}

/** Each problem of a file of defaults is in that file's entry, once. It has one if it has problems, or is all there is. */
async function withDefaultsApart(
  contracts: readonly LintedFile[],
  found: readonly FoundFile[],
  more: readonly Problem[],
  variables: ContractVariables,
): Promise<LintedFile[]> {
  const readDefaults = defaultsReader(variables);
  const inherited = [...more, ...contracts.flatMap(({ problems }) => problems.filter(({ file }) => file))];
  for (const each of found) inherited.push(...(await readDefaults(each)).flatMap(({ problems }) => problems));
  const byFile = groupBy(inherited, ({ file = "" }) => file);
  const files = new Set([...byFile.keys(), ...(contracts.length === 0 ? found.map(({ file }) => file) : [])]);
  return [
    ...[...files].map((file): LintedFile => {
      const problems = inFileOrder(byFile.get(file) ?? []).map(({ file: _file, ...problem }) => problem);
      return { file, contract: null, isDefaults: true, problems, checks: [] };
    }),
    ...contracts.map((entry) => ({ ...entry, problems: entry.problems.filter(({ file }) => !file) })),
  ];
}

/** Lints the contracts at `paths` or, given none, all of the configuration's. */
export async function lint(
  paths: readonly string[],
  config: Config | undefined,
  strict: boolean,
  variables: ContractVariables = NO_VARIABLES,
): Promise<LintedFile[]> {
  const lintsAll = paths.length === 0;
  const roots = lintsAll ? (config?.contracts ?? []).map(({ path }) => relative("", path) || ".") : paths;
  const found = await findFiles(roots);
  const defaults = found.filter(({ file }) => isDefaultsFile(file));
  const files = refuseDuplicates(
    await readContractFiles(
      found.filter(({ file }) => !isDefaultsFile(file)),
      variables,
    ),
  );
  if (files.length === 0 && !roots.some(isDefaultsFile)) {
    throw new UserError(
      `There is no contract in ${listOf(roots) || "the configuration"}. Contracts are .yaml, .yml or .json files.`,
    );
  }
  const contracts = files.flatMap(({ contract }) => contract ?? []);
  const unescalated = contracts.filter((each) => isMonitored(each) && each.settings.escalation.length === 0);
  const installation = {
    lineage: lineageOf(contracts),
    unescalated: new Set(unescalated.map(({ id }) => id)),
    contractIds: lintsAll ? contracts.map(({ id }) => id) : undefined,
    channels: config,
    onChange: config?.defaults.onChange,
  };
  // Only where its whole folder was read are all the contracts of a file of defaults known.
  const whole = defaults.map(({ file }) => file).filter((file) => !roots.includes(file));
  return withDefaultsApart(
    files.map((file) => lintFile(file, installation, strict)),
    defaults,
    unusedWaivers(whole, contracts),
    variables,
  );
}
