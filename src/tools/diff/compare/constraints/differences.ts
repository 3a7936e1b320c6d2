import { describeThreshold } from "../../../../checks/evaluate/threshold.ts";
import { quoteValues } from "../../../../checks/rules/requirement.ts";
import { groupBy } from "../../../../lib/collections.ts";
import { listOf, truncate } from "../../../../lib/text/format.ts";
import type { Difference, Effect } from "../../difference.ts";
import { align, both, type Pair } from "../align.ts";
import { textChange } from "../wording.ts";
import type { Constraint } from "./constraint.ts";
import { allowsOnlyZero, implies, isSameRequirement } from "./implication.ts";
import { pairUp } from "./pair-up.ts";

type Finding = readonly [Effect, string];

function describe(constraint: Constraint): string {
  const { requirement, threshold, quantity, severity, by } = constraint;
  const text = truncate(requirement.description, 300);
  const segments = by.length > 0 ? `, for each ${listOf(by)}` : "";
  const suffix = segments + (severity === "warning" ? " (a warning)" : "");
  if (!threshold || (quantity === "badRows" && allowsOnlyZero(constraint))) return text + suffix;
  const limit = describeThreshold(threshold);
  if (quantity !== "badRows") return `${text} ${quantity === "count" ? "is" : "gives"} ${limit}${suffix}`;
  return `${text}, but for ${limit} ${threshold.unit === "percent" ? "of the rows" : "rows"}${suffix}`;
}

const lossOf = ({ origin }: Constraint): Effect => (origin === "constraint" ? "loosened" : "breaking");
const gainOf = ({ origin }: Constraint): Effect => (origin === "constraint" ? "tightened" : "compatible");

/** What follows from the values themselves, whether an `enum` lists them or a rule. */
function valueFindings(pair: Pair<Constraint>): Finding[] {
  const { removed, added } = align(
    both(pair, ({ requirement }) => requirement.members ?? []),
    [(value) => value],
  );
  const listing = (values: readonly string[], effect: Effect, lead: string): Finding[] =>
    values.length === 0 ? [] : [[effect, `${lead}: ${quoteValues(values)}.`]];
  return [
    ...listing(removed, "breaking", "No longer allowed"),
    ...listing(added, "loosened", "Now also allowed"),
  ];
}

/** Compares what is left, apart from a change of list, pattern or query. */
function strengthFindings(
  { before, after }: Pair<Constraint>,
  sides: Pair<readonly Constraint[]>,
): Finding[] {
  const change = `from "${describe(before)}" to "${describe(after)}".`;
  if (!implies(sides.after, before)) {
    const isLowered = before.severity === "error" && after.severity === "warning";
    return [
      isLowered
        ? ["breaking", `The severity was lowered, ${change}`]
        : [lossOf(before), `Loosened ${change}`],
    ];
  }
  return implies(sides.before, after) ? [] : [[gainOf(after), `Tightened ${change}`]];
}

function changeFindings(pair: Pair<Constraint>, sides: Pair<readonly Constraint[]>): Finding[] {
  const { before, after } = pair;
  const { subject } = before.requirement;
  const descriptions = both(pair, ({ requirement }) => requirement.description);
  if (before.origin === "unenforced") {
    // Not shortened first, since two long clauses may differ only near their ends.
    const texts = descriptions.before === descriptions.after ? both(pair, describe) : descriptions;
    return [["review", textChange("A clause that is not enforced", texts)]];
  }
  const isMoved = before.origin === "sla" && before.path !== after.path;
  const unordered = before.requirement.unordered ?? after.requirement.unordered;
  const hasOtherOperands = unordered
    ? before.requirement.spelling !== after.requirement.spelling
    : subject === "values" && !isSameRequirement(before.requirement, after.requirement);
  if (!isMoved && !hasOtherOperands) return strengthFindings(pair, sides);
  const own: Finding[] = isMoved
    ? [["review", `The SLA is now measured on ${after.path}.`]]
    : unordered
      ? [["review", textChange(unordered, descriptions)]]
      : valueFindings(pair);
  const hasSameRows = String(before.requirement.exemptions) === String(after.requirement.exemptions);
  const rest = {
    before: {
      ...before,
      path: after.path,
      requirement: isMoved || !hasSameRows ? before.requirement : after.requirement,
    },
    after,
  };
  return [
    ...own,
    ...strengthFindings(
      rest,
      both(rest, (constraint) => [constraint]),
    ),
  ];
}

function unpairedFindings(
  constraint: Constraint,
  others: readonly Constraint[],
  effect: Effect,
  lead: string,
): Finding[] {
  if (implies(others, constraint)) return [];
  if (constraint.origin === "unenforced")
    return [["review", `${lead}, and not enforced: ${describe(constraint)}.`]];
  return [[effect, `${lead}: ${describe(constraint)}.`]];
}

function subjectDifferences(sides: Pair<readonly Constraint[]>): Difference[] {
  const { kept, removed, added } = pairUp(sides);
  const at = ({ path, object, origin }: Constraint, findings: readonly Finding[]): Difference[] =>
    findings.map(([effect, message]) => ({
      path,
      effect,
      message,
      reach: origin === "sla" ? object : undefined,
    }));
  return [
    ...kept.flatMap((pair) => at(pair.before, changeFindings(pair, sides))),
    ...removed.flatMap((one) =>
      at(one, unpairedFindings(one, sides.after, lossOf(one), "No longer promised")),
    ),
    ...added.flatMap((one) => at(one, unpairedFindings(one, sides.before, gainOf(one), "Now promised"))),
  ];
}

/** Which constraints were dropped and which were added. One that the others imply is neither. */
export function constraintDifferences(constraints: Pair<readonly Constraint[]>): Difference[] {
  const keyOf = ({ object, path, origin, requirement }: Constraint): string =>
    JSON.stringify([
      origin === "sla" || requirement.isOfObject === true ? object : path,
      requirement.subject,
    ]);
  const { before, after } = both(constraints, (side) => groupBy(side, keyOf));
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((key) =>
    subjectDifferences({ before: before.get(key) ?? [], after: after.get(key) ?? [] }),
  );
}
