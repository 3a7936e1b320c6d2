import type { Contract } from "../../../../contract/model.ts";
import { resolvePhysicalType } from "../../../../warehouses/physical-type.ts";
import { resolveName } from "../../../../warehouses/resolve-name.ts";
import { draftModel, type ModelDraft } from "../../dbt/draft-model.ts";
import type { Project } from "../../dbt/project.ts";
import { type ColumnDraft, isSameKey, type Note, type TableDraft } from "../../draft.ts";
import type { Odcs } from "../../odcs.ts";
import { withOldTypes } from "../column-edits.ts";
import { dropUnwritableKeys } from "../drop-keys.ts";
import { edited, type ExistingContract, odcsIn } from "../existing.ts";
import { merge, type SourceSchema } from "../merge.ts";
import { Follower } from "./follow.ts";
import type { Match } from "./match.ts";
import { type Origin, originEdits, originOf, withRenames } from "./origin.ts";
import { Ownership } from "./ownership.ts";
import { digestOf, followedOf, itemsOf, LISTS, mappingOf, type Part, partsOf } from "./parts.ts";

/** A contract that has taken in dbt's changes. */
export interface Followed {
  readonly existing: ExistingContract;
  readonly models: readonly ModelDraft[];
  readonly origin: Origin;
}

/** A table has one primary key. Where a person stated another, dbt's becomes a unique key of required columns. */
function yieldPrimaryKey(table: TableDraft, current: Odcs, ownership: Ownership): void {
  const object = itemsOf(current.schema)
    .map(mappingOf)
    .find(({ name }) => name === table.name);
  const own = itemsOf(object?.properties)
    .filter((property) => mappingOf(property).primaryKey === true)
    .map((property) => LISTS.get("properties")?.identity(property) ?? "")
    .filter(
      (name) =>
        !ownership.wasImported(["schema", table.name.toLowerCase(), "properties", name, "primaryKey"], true),
    );
  const { primaryKey } = table;
  if (
    !primaryKey ||
    own.length === 0 ||
    isSameKey(
      own,
      primaryKey.map((name) => name.toLowerCase()),
    )
  )
    return;
  table.primaryKey = undefined;
  table.uniqueKeys.push(primaryKey);
  for (const column of table.columns) column.isRequired ||= primaryKey.includes(column.name) || undefined;
}

/** The columns where a bound of dbt's would take the place of another that a person wrote. */
function boundedByAuthor(table: TableDraft, parts: readonly Part[], ownership: Ownership): string[] {
  const own = new Map(parts.map(({ address, value }) => [digestOf(address), value]));
  const isTaken = ({ name, options = {} }: ColumnDraft): boolean =>
    Object.entries(options).some(([key, stated]) => {
      const address = [
        "schema",
        table.name.toLowerCase(),
        "properties",
        name.toLowerCase(),
        "logicalTypeOptions",
        key,
      ];
      const value = own.get(digestOf(address)) ?? stated;
      return stated !== undefined && value !== stated && ownership.isAuthorsOption(address, value);
    });
  return table.columns.filter(isTaken).map(({ name }) => name);
}

/** What dbt states, in the contract's own version of ODCS. Of several models only the tables count, as their owners may differ. */
function statedOf(contract: Contract, current: Odcs, models: readonly ModelDraft[]): Odcs {
  const all = models.map(({ draft }) => followedOf(draft));
  const [first = {}] = all;
  if (all.length > 1) {
    const slas = all.flatMap(({ slaProperties }) => itemsOf(slaProperties));
    const latencies = slas.filter((sla) => mappingOf(sla).property === "latency");
    return { schema: all.flatMap(({ schema }) => itemsOf(schema)), slaProperties: latencies };
  }
  const isList = current.team === undefined ? contract.dateAcceptsTimestamp : Array.isArray(current.team);
  return isList ? { ...first, team: mappingOf(first.team).members } : first;
}

function settingsIn(odcs: Odcs): Odcs {
  return mappingOf(
    itemsOf(odcs.customProperties)
      .map(mappingOf)
      .find(({ property }) => property === "contractd")?.value,
  );
}

/**
 * A list in a contract replaces that of its defaults. So none is written where the inherited one has all of dbt's
 * entries. dbt's owners replace the folder's, as in a new contract, but inherited consumers and dependencies are copied.
 */
function besideDefaults(stated: Odcs, current: Odcs, merged: Odcs): Odcs {
  const listFor = (key: string, pick: (odcs: Odcs) => unknown, isCopied: boolean): unknown => {
    const inherited = pick(current) ? [] : itemsOf(pick(merged));
    if (inherited.length === 0) return pick(stated);
    const identities = inherited.map((entry) => LISTS.get(key)?.identity(entry));
    const added = itemsOf(pick(stated)).filter(
      (entry) => !identities.includes(LISTS.get(key)?.identity(entry)),
    );
    if (added.length === 0) return undefined;
    return isCopied ? [...inherited, ...added] : pick(stated);
  };
  const members = listFor(
    "members",
    ({ team }) => (Array.isArray(team) ? team : mappingOf(team).members),
    false,
  );
  const value = {
    dependsOn: listFor("dependsOn", (odcs) => settingsIn(odcs).dependsOn, true),
    consumers: listFor("consumers", (odcs) => settingsIn(odcs).consumers, true),
  };
  return {
    ...stated,
    team: members && stated.team,
    support: listFor("support", ({ support }) => support, false),
    customProperties: [{ property: "contractd", value }],
  };
}

/** Only a column's name and type, for `merge`. Its rules have been followed already. */
function declarationOf(
  { name, type, logicalType, physicalType, fields, items }: ColumnDraft,
  hasType: boolean,
): ColumnDraft {
  return {
    name,
    ...(hasType && { type, logicalType, physicalType }),
    fields: fields?.map((field) => declarationOf(field, hasType)),
    items: items && declarationOf(items, hasType),
    quality: [],
  };
}

/** What is left for `merge`: the columns that an enforced model lacks, and with no record, types that differ in meaning. */
function declarationsOf(
  { objects }: Contract,
  models: readonly ModelDraft[],
  comparesTypes: boolean,
): SourceSchema {
  const tables = models.flatMap(({ table }) => {
    const object = objects.find(({ name }) => name === table.name);
    if (!object || (table.isPartial && !comparesTypes)) return [];
    const declared = object.properties.map(({ physicalName: name }) => ({ name }));
    const columns = table.columns
      .filter(({ name }) => resolveName(name, declared))
      .map((column) => declarationOf(column, comparesTypes));
    const { name, isPartial } = table;
    return { object, draft: { name, isPartial, columns, uniqueKeys: [], foreignKeys: [], quality: [] } };
  });
  const servers = models.map(({ draft }) => draft.server);
  return { tables, parseType: (spelling) => resolvePhysicalType(spelling, servers) };
}

function modelOf(
  project: Project,
  { contract }: ExistingContract,
  { node, object }: Match,
  note: Note,
  bounded?: readonly string[],
): ModelDraft {
  const model = draftModel(project, node, { object: object.name, bounded }, note);
  const { table } = model;
  if (contract.dateAcceptsTimestamp) {
    table.columns = table.columns.map(withOldTypes);
    dropUnwritableKeys(table, true, note);
  }
  const schemas = contract.servers.flatMap(({ schema }) => schema?.toLowerCase() ?? []);
  if (node.schema !== undefined && schemas.length > 0 && !schemas.includes(node.schema.toLowerCase()))
    note(`${object.name}: dbt has it in the schema ${node.schema}. The contract's server is left as it is.`);
  if (table.physicalName?.toLowerCase() !== object.physicalName.toLowerCase()) return model;
  const respelt = { ...table, physicalName: object.physicalName };
  return {
    ...model,
    table: respelt,
    draft: { ...model.draft, tables: [respelt, ...model.draft.tables.slice(1)] },
  };
}

/** The contract's record, made to fit these lists of parts under the names that its objects have now. */
function recordedFor(
  current: Odcs,
  matches: readonly Match[],
  lists: readonly Part[][],
): Origin["digests"] | undefined {
  const digests = originOf(current)?.digests;
  const oldNames = new Map(
    matches.map(({ node, object }) => [object.name.toLowerCase(), node.name.toLowerCase()]),
  );
  return digests && lists.reduce((all, parts) => withRenames(all, parts, oldNames), digests);
}

/** Makes a contract follow its models' tests, columns, owners and freshness. Each change is noted. */
export function followContract(
  project: Project,
  before: ExistingContract,
  matches: readonly Match[],
  note: Note,
): Followed {
  const { contract } = before;
  const current = odcsIn(before.text);
  const drafted = matches.map((match) => ({ match, model: modelOf(project, before, match, note) }));
  const firstDrafts = drafted.map(({ model }) => model);
  const parts = partsOf(current);
  const recorded = recordedFor(current, matches, [parts, partsOf(statedOf(contract, current, firstDrafts))]);
  const ownership = new Ownership(
    current,
    recorded,
    firstDrafts.flatMap(({ uncompiled }) => uncompiled),
  );
  const models = drafted.map(({ match, model }) => {
    const bounded = boundedByAuthor(model.table, parts, ownership);
    return bounded.length === 0 ? model : modelOf(project, before, match, () => undefined, bounded);
  });
  for (const { table } of models) yieldPrimaryKey(table, current, ownership);
  const stated = statedOf(contract, current, models);
  const wanted =
    before.mergedText === undefined ? stated : besideDefaults(stated, current, odcsIn(before.mergedText));
  const followed = edited(before, new Follower(ownership, note).edits(current, wanted, contract.id), note);
  return {
    existing: merge(followed, declarationsOf(followed.contract, models, !recorded), note),
    models,
    origin: { nodes: models.map(({ node }) => node.unique_id), digests: ownership.digestsOf(stated) },
  };
}

export function recordOrigin(existing: ExistingContract, origin: Origin): ExistingContract {
  return edited(existing, originEdits(odcsIn(existing.text), origin), () => undefined);
}
