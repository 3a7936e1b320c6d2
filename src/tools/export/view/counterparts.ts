import type { Contract, SchemaObject } from "../../../contract/model.ts";
import { align, alignNamed, both, type Pair } from "../../diff/compare/align.ts";
import { descriptionOf, likelyRenames, type Named } from "../../diff/compare/renames.ts";

export interface Matches<T> {
  /** By the old version's: what is certainly the same thing in the new one. */
  readonly certain: ReadonlyMap<T, T>;
  /** What only looks like it. A view that guessed wrong would serve wrong data, so these are only suggested. */
  readonly likely: ReadonlyMap<T, T>;
}

/** The same name, the same `id` or the same description makes a counterpart certain. */
export function counterpartsOf<T extends Named>(sides: Pair<readonly T[]>): Matches<T> {
  const byName = alignNamed(sides);
  const soleDescription = (named: T): string | undefined => {
    const isShared = Object.values(
      both(sides, (all) => all.filter((one) => descriptionOf(one) === descriptionOf(named)).length > 1),
    );
    return isShared.includes(true) ? undefined : descriptionOf(named);
  };
  const renamed = align({ before: byName.removed, after: byName.added }, [({ id }) => id, soleDescription]);
  const pairs = [...byName.kept, ...renamed.kept];
  return {
    certain: new Map(pairs.map(({ before, after }) => [before, after])),
    likely: likelyRenames(renamed),
  };
}

/** Where each version has one table, it is the same table whatever its name. */
export function objectCounterparts(contracts: Pair<Contract>): ReadonlyMap<SchemaObject, SchemaObject> {
  const { before, after } = both(contracts, ({ objects }) => objects);
  if (before[0] && after[0] && before.length === 1 && after.length === 1)
    return new Map([[before[0], after[0]]]);
  return counterpartsOf({ before, after }).certain;
}
