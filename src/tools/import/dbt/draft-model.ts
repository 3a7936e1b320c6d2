import type { ServerEntry } from "../../../warehouses/inventory.ts";
import { resolvePhysicalType } from "../../../warehouses/physical-type.ts";
import type { Note, ContractDraft, TableDraft } from "../draft.ts";
import { addColumn, mentionedColumn } from "./columns.ts";
import { addConstraints, type DbtConstraint } from "./constraints.ts";
import { addFreshness } from "./freshness.ts";
import { noteUnknownKeys } from "./keys.ts";
import type { DbtNode } from "./manifest.ts";
import { consumersOf, ownersOf } from "./people.ts";
import { contractIdOf, type Project, tableNameOf } from "./project.ts";
import { addTests } from "./tests.ts";

/** ODCS demands a host or an account, which a manifest doesn't hold and contractd doesn't read. */
const UNKNOWN = "unknown";

/** A contract with nothing but what dbt says of one table. */
export interface ModelDraft {
  readonly node: DbtNode;
  readonly draft: ContractDraft;
  /** The first of the draft's tables. A second one is a view of it for a filtered freshness. */
  readonly table: TableDraft;
  /** The ids that the rules of tests would have, had the manifest their SQL. */
  readonly uncompiled: readonly string[];
}

function serverOf({ engine }: Project, { database = UNKNOWN, schema }: DbtNode): ServerEntry {
  return engine?.dbt.serverEntry({ database, schema }, UNKNOWN) ?? { type: "custom", database, schema };
}

/** The id and the major version of a table's contract. */
export function identityOf(node: DbtNode): { id: string; major: number } {
  const isNumbered = /^\d+$/.test(node.version ?? "");
  // Two contracts may share an id only if their major versions differ.
  const suffix = node.version === undefined || isNumbered ? "" : `_v${node.version}`;
  return { id: contractIdOf(node) + suffix, major: isNumbered ? Number(node.version) : 1 };
}

function draftNodeTable(project: Project, node: DbtNode, name: string, note: Note): TableDraft {
  const table: TableDraft = {
    name,
    physicalName: tableNameOf(node),
    description: node.description?.trim() || undefined,
    isPartial: !node.contract?.enforced,
    columns: [],
    uniqueKeys: [],
    foreignKeys: [],
    quality: [],
  };
  const server = serverOf(project, node);
  const constraints: DbtConstraint[] = [];
  for (const documented of Object.values(node.columns ?? {})) {
    const column = addColumn(table, documented, (spelling) => resolvePhysicalType(spelling, [server]), note);
    const written = documented.quote ? project.engine?.dialect.identifier(documented.name) : undefined;
    const columns = column && table.columns.includes(column) ? [written ?? documented.name] : [];
    for (const constraint of documented.constraints ?? []) {
      if (column && constraint.type === "not_null") column.isRequired = true;
      else constraints.push({ ...constraint, columns });
    }
  }
  addConstraints(project, node, table, [...constraints, ...(node.constraints ?? [])], note);
  noteUnknownKeys(node, note);
  return table;
}

export interface ModelOptions {
  /** Names in place of those that dbt gives. */
  readonly server?: string;
  readonly object?: string;
  /** The columns that have bounds already, so that a test of their range needs a rule of its own. */
  readonly bounded?: readonly string[];
}

/** One contract for a model, a seed, a snapshot or a source's table. */
export function draftModel(project: Project, node: DbtNode, options: ModelOptions, note: Note): ModelDraft {
  const { id, major } = identityOf(node);
  const table = draftNodeTable(project, node, options.object ?? node.name, note);
  const bounded = options.bounded?.flatMap((name) => mentionedColumn(table, name) ?? []) ?? [];
  for (const column of bounded) column.options = {};
  const uncompiled = addTests(project, node, table, note);
  for (const column of bounded) column.options = undefined;
  const { view, serviceLevels } = addFreshness(project, node, table, note);
  const server = options.server ?? project.manifest.metadata.adapter_type ?? "warehouse";
  const parents = new Set(project.parentsOf(node).map((parent) => identityOf(parent).id));
  const draft: ContractDraft = {
    id,
    version: `${major}.0.0`,
    description: table.description,
    endOfLife: node.deprecation_date,
    server: { server, ...serverOf(project, node) },
    tables: view ? [table, view] : [table],
    serviceLevels,
    ...ownersOf(project, node),
    dependsOn: [...parents].filter((other) => other !== id).sort(),
    consumers: consumersOf(project, node),
  };
  return { node, draft, table, uncompiled };
}
