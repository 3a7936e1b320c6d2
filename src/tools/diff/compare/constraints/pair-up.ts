import { align, type Aligned, both, type Pair } from "../align.ts";
import type { Constraint } from "./constraint.ts";
import { implies } from "./implication.ts";

type Key = (constraint: Constraint) => string | undefined;

function without(own: readonly Constraint[], others: readonly Constraint[]): Constraint[] {
  const isEquivalent = (a: Constraint, b: Constraint): boolean =>
    (a.path === b.path || a.requirement.isOfObject === true) && implies([a], b) && implies([b], a);
  return own.filter((constraint) => !others.some((other) => isEquivalent(constraint, other)));
}

/** Pairs by `keys` those that `first` left unpaired and that are eligible. */
function alignFurther(
  first: Aligned<Constraint>,
  isEligible: Pair<(constraint: Constraint) => boolean>,
  keys: readonly Key[],
): Aligned<Constraint> {
  const second = align(
    { before: first.removed.filter(isEligible.before), after: first.added.filter(isEligible.after) },
    keys,
  );
  return {
    kept: [...first.kept, ...second.kept],
    removed: [...first.removed.filter((one) => !isEligible.before(one)), ...second.removed],
    added: [...first.added.filter((one) => !isEligible.after(one)), ...second.added],
  };
}

const spellingOf = ({ requirement }: Constraint): string => requirement.spelling ?? requirement.description;
const operatorsOf = ({ threshold }: Constraint): unknown =>
  threshold?.conditions.map(({ operator }) => operator);

const SURE_KEYS: readonly Key[] = [
  (one) => one.givenId && JSON.stringify([one.path, one.givenId]),
  (one) => JSON.stringify([one.path, spellingOf(one), one.severity, operatorsOf(one), one.by]),
  (one) => JSON.stringify([one.path, spellingOf(one)]),
];

const LIKELY_KEYS: readonly Key[] = [
  (one) => JSON.stringify([one.path, one.severity, one.threshold]),
  (one) => JSON.stringify([one.path, one.severity]),
  (one) => one.path,
];

/** An SLA may gain a column, or follow a renamed one. Moving it off a column that still exists drops a constraint. */
function mayMove({ origin, path, object, hasSharedColumn }: Constraint): boolean {
  return origin === "sla" && (path === object || !hasSharedColumn);
}

/** Pairs each constraint that is gone with the one that most likely took its place. */
export function pairUp(sides: Pair<readonly Constraint[]>): Aligned<Constraint> {
  const changed = { before: without(sides.before, sides.after), after: without(sides.after, sides.before) };
  const sure = align(changed, SURE_KEYS);
  // Another query under another id is another rule, and doesn't make up for the one that is gone.
  const hasOwnId = ({ requirement, givenId }: Constraint): boolean =>
    requirement.subject === "sql" && givenId !== undefined;
  const mayBeEdit = both(
    { before: sure.added, after: sure.removed },
    (others) => (one: Constraint) => !hasOwnId(one) || !others.every(hasOwnId),
  );
  const likely = alignFurther(sure, mayBeEdit, LIKELY_KEYS);
  return alignFurther(likely, { before: mayMove, after: () => true }, [({ origin }) => origin]);
}
