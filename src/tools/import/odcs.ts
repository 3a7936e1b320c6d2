import type { Contract } from "../../contract/model.ts";
import { parseContract } from "../../contract/parse.ts";
import { UserError } from "../../lib/errors.ts";
import { nonEmpty } from "../../lib/collections.ts";
import { yamlFileOf } from "../../lib/text/yaml.ts";
import type { Calendar } from "../../lib/time/calendar.ts";
import { idOf, referenceTo, referredColumns } from "./references.ts";
import {
  type ColumnDraft,
  type ForeignKeyDraft,
  isSameKey,
  type Key,
  type ContractDraft,
  type TableDraft,
} from "./draft.ts";

/** A piece of an ODCS file. What is undefined is not written. */
export type Odcs = Readonly<Record<string, unknown>>;

function extensionProperty(value: Odcs): Odcs[] | undefined {
  return Object.values(value).some(Boolean) ? [{ property: "contractd", value }] : undefined;
}

function uniqueKeysOf({ primaryKey = [], uniqueKeys }: TableDraft): Key[] {
  return uniqueKeys.filter(
    (key, at) => ![primaryKey, ...uniqueKeys.slice(0, at)].some((other) => isSameKey(key, other)),
  );
}

function keyFlags(table: TableDraft, name: string): Odcs {
  const { primaryKey = [] } = table;
  const position = primaryKey.indexOf(name) + 1;
  return {
    primaryKey: position > 0 || undefined,
    primaryKeyPosition: position > 0 && primaryKey.length > 1 ? position : undefined,
    unique: uniqueKeysOf(table).some((key) => isSameKey(key, [name])) || undefined,
  };
}

/** `table` is given for a column of the table itself, and not for a field within one. */
export function propertyOf(column: ColumnDraft, table?: TableDraft): Odcs {
  return {
    name: column.name,
    description: column.description,
    logicalType: column.logicalType,
    physicalType: column.physicalType,
    required: column.isRequired || undefined,
    ...(table && keyFlags(table, column.name)),
    logicalTypeOptions: column.options,
    properties: nonEmpty(column.fields)?.map((field) => propertyOf(field)),
    items: column.items && { ...propertyOf(column.items), name: undefined },
    quality: nonEmpty(column.quality),
    customProperties: extensionProperty({ timeFormat: column.timeFormat }),
  };
}

export function relationshipOf(table: string, { columns, target }: ForeignKeyDraft): Odcs {
  const side = (name: string, key: Key): unknown => {
    const references = key.map((column) => referenceTo(name, column));
    return references.length === 1 ? references[0] : references;
  };
  return { from: side(table, columns), to: side(target.name, target.columns) };
}

export function compositeKeyRules(table: TableDraft): Odcs[] {
  return uniqueKeysOf(table)
    .filter((key) => key.length > 1)
    .map((properties) => ({ metric: "duplicateValues", arguments: { properties }, mustBe: 0 }));
}

/** `referred` names the columns that need an id if their names are awkward. */
export function objectOf(table: TableDraft, referred: readonly string[]): Odcs {
  const { name } = table;
  const relationships = table.foreignKeys.map((key) => relationshipOf(name, key));
  return {
    name,
    id: referred.length > 0 ? idOf(name) : undefined,
    physicalName: table.physicalName === name ? undefined : table.physicalName,
    description: table.description,
    properties: nonEmpty(table.columns)?.map((column) => ({
      name: column.name,
      id: referred.includes(column.name) ? idOf(column.name) : undefined,
      ...propertyOf(column, table),
    })),
    relationships: nonEmpty([...new Map(relationships.map((one) => [JSON.stringify(one), one])).values()]),
    quality: nonEmpty([...compositeKeyRules(table), ...table.quality]),
    customProperties: extensionProperty({
      filter: table.filter,
      window: table.window,
      dimensions: table.dimensions,
    }),
  };
}

function serviceLevelsOf({ tables, endOfLife, serviceLevels = [] }: ContractDraft): Odcs[] {
  const latencies = tables.flatMap(({ name, freshness }) => {
    if (!freshness) return [];
    const { value, unit, column, severity } = freshness;
    return { property: "latency", value, unit, element: referenceTo(name, column), severity };
  });
  const deadlines = tables.flatMap(({ name, deadline }) =>
    deadline
      ? { property: "timeOfAvailability", value: deadline.time, element: referenceTo(name, deadline.column) }
      : [],
  );
  return [
    ...latencies,
    ...deadlines,
    ...serviceLevels,
    ...(endOfLife ? [{ property: "endOfLife", value: endOfLife }] : []),
  ];
}

const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

function calendarOf({ days, holidays }: Calendar): Odcs {
  return { days: days.length < WEEKDAYS.length ? days.map((day) => WEEKDAYS[day - 1]) : undefined, holidays };
}

export function odcsOf(draft: ContractDraft): Odcs {
  const { id, version = "1.0.0", description, tables, endOfLife } = draft;
  const referredIn = referredColumns(tables);
  const members = nonEmpty(draft.owners)?.map((owner) => ({ ...owner, role: "owner" }));
  const settings = extensionProperty({
    onChange: draft.hasDefaults ? undefined : true,
    timezone: draft.timezone,
    calendar: draft.calendar && calendarOf(draft.calendar),
    dependsOn: nonEmpty(draft.dependsOn),
    consumers: nonEmpty(draft.consumers),
  });
  return {
    apiVersion: "v3.1.0",
    kind: "DataContract",
    id,
    version,
    status: endOfLife ? "deprecated" : "active",
    description: description && { purpose: description },
    servers: draft.hasDefaults ? undefined : [draft.server],
    team: members && { members },
    support: nonEmpty(draft.support),
    schema: tables.map((table) => objectOf(table, referredIn(table.name))),
    slaProperties: nonEmpty(serviceLevelsOf(draft)),
    customProperties: nonEmpty([...(settings ?? []), ...(draft.customProperties ?? [])]),
  };
}

/** A `_defaults.yaml` for contracts that share this server. */
export function defaultsText(server: ContractDraft["server"]): string {
  const lines = [
    "Each contract in this folder has these values, unless it has its own. Say who gets their alerts:",
    "team: { members: [{ username: data-team@example.com, role: owner }] }",
    'support: [{ channel: "#data-alerts", tool: slack }]',
  ];
  return yamlFileOf({ servers: [server], contractd: { onChange: true } }, [{ path: [], lines }]);
}

export function contractText(draft: ContractDraft): string {
  return yamlFileOf(odcsOf(draft), [
    { path: [], lines: draft.comments ?? [] },
    ...draft.tables.map(({ comments = [] }, at) => ({ path: ["schema", at], lines: comments })),
  ]);
}

/** The contract as `check` would read it from the draft's file. */
export function parseDraft(draft: ContractDraft): Contract {
  const { contract, problems } = parseContract(contractText(draft), draft.id);
  if (contract) return contract;
  const fault = problems.find(({ level }) => level === "error")?.message;
  throw new UserError(`No contract can be made of ${draft.id}. ${fault}`);
}
