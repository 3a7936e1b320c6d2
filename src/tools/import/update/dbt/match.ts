import type { Contract, SchemaObject } from "../../../../contract/model.ts";
import { identityOf } from "../../dbt/draft-model.ts";
import type { DbtNode } from "../../dbt/manifest.ts";
import { type Project, tableNameOf } from "../../dbt/project.ts";
import type { Origin } from "./origin.ts";

/** An object of a contract, and the table of dbt's that it stands for. */
export interface Match {
  readonly object: SchemaObject;
  readonly node: DbtNode;
}

function isSame(a: string | undefined, b: string | undefined): boolean {
  return a?.toLowerCase() === b?.toLowerCase();
}

/**
 * By the contract's record, else by its id, else by the names of the table and its schema. With `isNamed` the user
 * chose this file, so a table's name is enough. A second object on the same table has no match.
 */
export function matchesOf(
  project: Project,
  contract: Contract,
  origin: Origin | undefined,
  isNamed: boolean,
): Match[] {
  const recorded = project.tables.filter((node) => origin?.nodes.includes(node.unique_id));
  const hasId = (node: DbtNode): boolean => {
    const { id, major } = identityOf(node);
    return id === contract.id && (major === contract.major || node.version === undefined);
  };
  const schemas = contract.servers.flatMap(({ schema }) => schema ?? []);
  const isInSchema = (node: DbtNode): boolean => schemas.some((schema) => isSame(schema, node.schema));
  const isOfContract = project.tables.filter(hasId);
  const matches = new Map<DbtNode, SchemaObject>();
  const unfilteredFirst = contract.objects.toSorted(
    (a, b) => Number(Boolean(a.filter)) - Number(Boolean(b.filter)),
  );
  for (const object of unfilteredFirst) {
    const hasTable = (node: DbtNode): boolean => isSame(tableNameOf(node), object.physicalName);
    const hasName = (node: DbtNode): boolean => hasTable(node) || isSame(node.name, object.name);
    const named = project.tables.filter(hasTable);
    const only = named.length === 1 && (isNamed || schemas.length === 0) ? named[0] : undefined;
    const node = recorded.find(hasName) ?? isOfContract.find(hasName) ?? named.find(isInSchema) ?? only;
    if (node && !matches.has(node)) matches.set(node, object);
  }
  return [...matches].map(([node, object]) => ({ node, object }));
}
