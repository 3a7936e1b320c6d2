import { compareText } from "../../lib/text/compare.ts";
import type { CheckProblem } from "../check/report.ts";
import { lineageOf } from "../../contract/lineage.ts";
import type { Contract } from "../../contract/model.ts";
import { distinctProblems } from "../../contract/problems.ts";
import { isMonitored } from "../../contract/status.ts";
import { groupBy } from "../../lib/collections.ts";
import { isUnresolvedVariable } from "../../contract/variables.ts";
import { countOf } from "../../lib/text/format.ts";
import type { ContractDiff, DiffReport } from "./diff-report.ts";
import { type FoundDependents, NO_DEPENDENTS } from "./policy/dependents.ts";
import { evaluateStep } from "./policy/evaluate-step.ts";
import { type ReferenceProblem, referenceProblems } from "./policy/references.ts";
import { type Step, stepsOf } from "./policy/steps.ts";
import { BUMPS } from "./policy/versions.ts";
import type { SideFile, Sides } from "./sides/sides.ts";

function contractsIn(files: readonly SideFile[]): Contract[] {
  return files.flatMap(({ contract }) => contract ?? []);
}

function brokenFiles(
  files: readonly SideFile[],
  level: CheckProblem["level"],
  outcome: string,
): CheckProblem[] {
  return files
    .filter(({ contract }) => !contract)
    .flatMap(({ file, problems }) =>
      problems
        .filter((one) => one.level === "error")
        .map((one) => ({
          // A commit can't be corrected, but its variable can be given. Without it a breaking change would pass.
          level: isUnresolvedVariable(one) ? "error" : level,
          file: one.file ?? file,
          line: one.line,
          message: one.message + outcome,
        })),
    );
}

/** A contract whose file no longer loads has not been deleted, and can't be compared. */
function unreadableIds({ before, after }: Sides): Set<string> {
  const broken = after.filter(({ contract }) => !contract);
  const loaded = contractsIn(after);
  const isLost = ({ id, major }: Contract, name: string): boolean =>
    !loaded.some((other) => other.id === id && other.major === major) &&
    broken.some(
      (file) =>
        file.name === name ||
        file.text
          .split(/\bid["']?\s*:\s*["']?/)
          .slice(1)
          .some((rest) => rest.split(/["',\s]/, 1)[0] === id),
    );
  return new Set(
    before.flatMap(({ contract, name }) => (contract && isLost(contract, name) ? contract.id : [])),
  );
}

/** Mistakes that the old side had too are left to `lint`, so that they block no other change. */
function newProblems(step: Step, old: readonly Contract[], current: readonly Contract[]): ReferenceProblem[] {
  if (step.kind === "end" || !isMonitored(step.after)) return [];
  const problems = referenceProblems(step.after, current, step.kind === "start");
  if (step.kind === "start" || problems.length === 0) return problems;
  const summaryOf = ({ level, message }: ReferenceProblem): string => level + message.replace(/\. .*/s, "");
  const known = new Set(referenceProblems(step.before, old, false).map(summaryOf));
  return problems.filter((problem) => !known.has(summaryOf(problem)));
}

function reviewBlockers({ changes }: ContractDiff): string[] {
  const count = changes.filter(({ level }) => level === "review").length;
  if (count === 0) return [];
  return [
    `${countOf(count, "change needs", "changes need")} a person's review, which --strict does not let pass. Once it has had one, run without --strict.`,
  ];
}

function byUrgency(a: ContractDiff, b: ContractDiff): number {
  const urgency = ({ blockers, override, requiredBump }: ContractDiff): number =>
    (blockers.length > 0 ? 2 : Number(override !== undefined)) * BUMPS.length + BUMPS.indexOf(requiredBump);
  return urgency(b) - urgency(a) || compareText(a.contract, b.contract);
}

/** Compares every contract of the two sides. Those that are blocked come first. */
export function diffSides(
  sides: Sides,
  now: Date,
  strict: boolean,
  allowBreaking?: string,
  found: FoundDependents = NO_DEPENDENTS,
): DiffReport {
  const [old, current] = [contractsIn(sides.before), contractsIn(sides.after)];
  const [before, after] = [groupBy(old, ({ id }) => id), groupBy(current, ({ id }) => id)];
  const [oldLive, live] = [old.filter(isMonitored), current.filter(isMonitored)];
  const unreadable = unreadableIds(sides);
  const problems = [
    ...brokenFiles(
      sides.before,
      sides.isHistory ? "warning" : "error",
      " Nothing was compared with this file.",
    ),
    ...brokenFiles(sides.after, "error", ""),
    ...found.problems,
  ];
  // From the old side too, as consumers are.
  const graph = lineageOf([...oldLive, ...live], found.edges);
  const tablesOf = groupBy(found.tables, ({ contract }) => contract);
  const contracts: ContractDiff[] = [];
  for (const id of new Set([...before.keys(), ...after.keys()])) {
    const majors = { before: before.get(id) ?? [], after: after.get(id) ?? [] };
    for (const step of unreadable.has(id) ? [] : stepsOf(majors)) {
      const tables = tablesOf.get(id)?.filter(({ major }) => major === step.before?.major) ?? [];
      const dependents = { graph, readers: tables.flatMap(({ readers }) => readers) };
      const diff = evaluateStep(step, majors, { now, strict, dependents });
      const byPolicy = [...diff.blockers, ...(strict && step.kind !== "start" ? reviewBlockers(diff) : [])];
      const override = allowBreaking && byPolicy.length > 0 && { reason: allowBreaking, blockers: byPolicy };
      // A reference to nothing is a mistake, which no reason overrides.
      const blockers = override ? [] : byPolicy;
      for (const { level, file, line, message } of newProblems(step, oldLive, live)) {
        if (level === "blocker") blockers.push(`${file ? `${file}:` : "Line "}${line}: ${message}`);
        else problems.push({ level, file: file ?? diff.file, line, message });
      }
      contracts.push({ ...diff, blockers, ...(override && { override }) });
    }
  }
  const isBlocked = contracts.some(({ blockers }) => blockers.length > 0);
  const isIncomplete = problems.some(({ level }) => strict || level === "error");
  return {
    status: isBlocked ? "fail" : isIncomplete ? "error" : "pass",
    contracts: contracts.sort(byUrgency),
    problems: distinctProblems(problems),
    ...(found.notes.length > 0 && { notSeen: [...new Set(found.notes)] }),
  };
}

/** The old side's monitored versions in which something has changed. */
export function changedContracts({ before }: Sides, { contracts }: DiffReport): Contract[] {
  const changed = new Set(
    contracts.flatMap(({ contract, oldVersion, changes }) =>
      changes.length > 0 ? `${oldVersion} ${contract}` : [],
    ),
  );
  return contractsIn(before).filter((each) => isMonitored(each) && changed.has(`${each.version} ${each.id}`));
}
