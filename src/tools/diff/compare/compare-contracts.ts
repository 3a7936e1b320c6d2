import type { Contract } from "../../../contract/model.ts";
import { compareText } from "../../../lib/text/compare.ts";
import { contractOn, overriddenTypes } from "../../../warehouses/overrides.ts";
import type { Difference } from "../difference.ts";
import { alignNamed, both, type Pair } from "./align.ts";
import { contractMeaning } from "./meaning.ts";
import { Names } from "./names.ts";
import { constraintDifferences } from "./constraints/differences.ts";
import { constraintsOf } from "./constraints/constraints-of.ts";
import {
  dimensionDifferences,
  filterDifferences,
  gateDifferences,
  keyDifferences,
  sweepDifferences,
  windowDifferences,
} from "./scope.ts";
import { schemaDifferences } from "./schema.ts";
import { termsDifferences } from "./terms.ts";
import { waiverDifferences } from "./waivers.ts";

function differencesOf(contracts: Pair<Contract>): Difference[] {
  const names = new Names();
  const objects = alignNamed(both(contracts, (contract) => contract.objects));
  const schema = schemaDifferences(objects, contracts, names);
  const constraints = constraintsOf(contracts, names);
  return [
    ...contractMeaning(contracts),
    ...termsDifferences(contracts),
    ...waiverDifferences(contracts),
    ...schema,
    ...objects.kept.flatMap((pair) => [
      ...keyDifferences(pair, names, constraints.after),
      ...filterDifferences(pair.before.name, pair),
      ...gateDifferences(pair),
      ...dimensionDifferences(pair, names),
      ...windowDifferences(pair, contracts, names),
      ...sweepDifferences(pair),
    ]),
    ...constraintDifferences(constraints),
  ];
}

/** The types of server on which names or types may differ. With no server, any warehouse may hold the data. */
function serverTypesOf({ before, after }: Pair<Contract>): (string | undefined)[] {
  const overridden = [...before.objects, ...after.objects].flatMap(overriddenTypes);
  if (overridden.length === 0) return [undefined];
  const stated = before.servers.map(({ type }) => type);
  const isOpen = stated.length === 0 || stated.includes(undefined);
  return [...new Set(isOpen ? [undefined, ...stated, ...overridden] : stated)];
}

/** The differences between two versions of a contract, by path. Another spelling of the same clause is none. */
export function compareContracts(contracts: Pair<Contract>): Difference[] {
  const differences = serverTypesOf(contracts).flatMap((type) =>
    differencesOf(both(contracts, (contract) => contractOn(contract, type))),
  );
  const distinct = new Map(
    differences.map((one) => [JSON.stringify([one.path, one.effect, one.message]), one]),
  );
  return [...distinct.values()].sort((a, b) => compareText(a.path, b.path));
}
