import Big from "big.js";
import { holds, limitsOf, type Threshold } from "../../../../checks/evaluate/threshold.ts";
import type { Requirement } from "../../../../checks/rules/requirement.ts";
import { compareDecimals } from "../../../../contract/decimal.ts";
import type { Constraint } from "./constraint.ts";

function isSubset(few: readonly string[] = [], many: readonly string[] = []): boolean {
  const known = new Set(many);
  return few.every((member) => known.has(member));
}

/** Whether every value that fails `loose` fails `strict` too. */
function covers(strict: Requirement, loose: Requirement): boolean {
  const order =
    strict.rank?.map((part, index) => compareDecimals(part, loose.rank?.[index] ?? part)).find(Boolean) ?? 0;
  return (
    strict.spelling === loose.spelling &&
    order >= 0 &&
    isSubset(strict.exemptions, loose.exemptions) &&
    isSubset(strict.members, loose.members) &&
    isSubset(loose.refused, strict.refused) &&
    new Big(strict.step ?? 1).mod(loose.step ?? 1).eq(0)
  );
}

export function isSameRequirement(a: Requirement, b: Requirement): boolean {
  return covers(a, b) && covers(b, a);
}

/** A number from each interval within which no threshold's result changes. */
function samplesOf(
  thresholds: readonly Threshold[],
  { unit }: Threshold,
  quantity: Constraint["quantity"],
): Big[] {
  const limits = thresholds
    .flatMap(limitsOf)
    .concat("0", "100")
    .sort(compareDecimals)
    .map((limit) => new Big(limit));
  const isRounded = thresholds.some(({ decimals }) => decimals !== undefined);
  const samples = limits.flatMap((limit, index) => [
    ...[-1, 0, 1].map((step) => limit.round().plus(step)),
    limit,
    // Rounding gives these the result of the limit itself.
    ...(isRounded ? [limit.minus("1e-9"), limit.plus("1e-9")] : []),
    limit.plus(limits[index + 1] ?? limit).times(0.5),
  ]);
  if (quantity === "number") return samples;
  return samples.filter(
    (sample) => sample.gte(0) && (unit === "percent" ? sample.lte(100) : sample.eq(sample.round())),
  );
}

/** Whether every number that meets all of `given` meets `wanted`. Rows and percent agree only on zero. */
function ensures(given: readonly Threshold[], wanted: Threshold, quantity: Constraint["quantity"]): boolean {
  const allowed = (like: Threshold): Big[] => {
    const comparable = given.filter(({ unit }) => unit === like.unit);
    return samplesOf([...comparable, like], like, quantity).filter((sample) =>
      comparable.every((one) => holds(one, sample)),
    );
  };
  if (allowed(wanted).every((sample) => holds(wanted, sample))) return true;
  return holds(wanted, 0) && given.some((one) => allowed(one).every((sample) => sample.eq(0)));
}

export function allowsOnlyZero({ threshold, quantity }: Constraint): boolean {
  return (
    !threshold ||
    ensures([threshold], { conditions: [{ operator: "=", value: "0" }], unit: "rows" }, quantity)
  );
}

/** Whether what holds in each of a constraint's own segments must hold in each segment by other properties. */
function carriesOver(constraint: Constraint, by: readonly string[]): boolean {
  const { threshold, quantity, origin } = constraint;
  const [isFiner, isCoarser] = [isSubset(by, constraint.by), isSubset(constraint.by, by)];
  if (isFiner && isCoarser) return true;
  // The newest row of a table is that of one of its segments.
  if (!threshold) return origin === "sla" && isFiner;
  if (quantity !== "badRows") return false;
  if (allowsOnlyZero(constraint)) return true;
  const isUpperLimit = threshold.conditions.every(({ operator }) => operator === "<" || operator === "<=");
  // A whole's share lies among those of its parts, and its count is at least that of each.
  return isUpperLimit && (threshold.unit === "percent" ? isFiner : isCoarser);
}

/** A count, a share or an age of more rows says nothing of fewer. That none of them is bad does. */
function holdsOfFewerRows(constraint: Constraint, { exemptions }: Requirement): boolean {
  const { requirement, threshold, quantity } = constraint;
  if (isSubset(exemptions, requirement.exemptions)) return true;
  return threshold !== undefined && quantity === "badRows" && allowsOnlyZero(constraint);
}

/** Whether data that passes all of `given` must pass `wanted`. They must have one subject. */
export function implies(given: readonly Constraint[], wanted: Constraint): boolean {
  const { threshold, requirement, quantity } = wanted;
  // A stricter requirement finds more bad rows, so it implies nothing for a threshold that requires some.
  const bearsOn = !threshold || holds(threshold, 0) ? covers : isSameRequirement;
  // An SLA with no column is implied by one on any column.
  const isAnywhere =
    requirement.isOfObject === true || (wanted.origin === "sla" && wanted.path === wanted.object);
  const relevant = given.filter(
    (one) =>
      (isAnywhere || one.path === wanted.path) &&
      (one.severity === "error" || wanted.severity === "warning") &&
      bearsOn(one.requirement, requirement) &&
      holdsOfFewerRows(one, requirement) &&
      carriesOver(one, wanted.by),
  );
  if (!threshold) return relevant.length > 0;
  return ensures(
    relevant.flatMap((one) => one.threshold ?? []),
    threshold,
    quantity,
  );
}
