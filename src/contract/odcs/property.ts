import type { LogicalType, Mapping, Property, Value } from "../model.ts";
import { isTimeZone, ZONE_FORM } from "../../lib/time/iso.ts";
import { readExtension } from "../extension/read-extension.ts";
import { type Problems, readOr } from "../problems.ts";
import { warnOfIgnoredKeys } from "../unknown-keys.ts";
import {
  asBoolean,
  asMapping,
  asText,
  field,
  listAt,
  mappingAt,
  mappingValue,
  optional,
  pick,
  requiredText,
  textAt,
  textsAt,
  lenientTextAt,
  wrongValue,
} from "../value.ts";
import { readRuleClauses } from "./clauses.ts";
import { ODCS_KEYS, TYPE_OPTIONS } from "./keys.ts";

export const LOGICAL_TYPES: readonly LogicalType[] = [
  "string",
  "integer",
  "number",
  "boolean",
  "date",
  "timestamp",
  "time",
  "object",
  "array",
];

const CONSTRAINT_KEYS = ["logicalType", "required", "isNullable", "enum", "map", "$ref", ...TYPE_OPTIONS];

export interface Inherited {
  readonly classification?: string;
  readonly problems: Problems;
}

export function refuseRepeatedNames(
  things: readonly { name: string; line: number }[],
  noun: string,
  problems: Problems,
): void {
  const lines = new Map<string, number>();
  for (const thing of things) {
    const first = lines.get(thing.name);
    if (first === undefined) lines.set(thing.name, thing.line);
    else
      problems.refuse(
        thing,
        `The ${noun} "${thing.name}" is declared twice, first on line ${first}. Merge or rename them.`,
      );
  }
}

function asTimeZone(value: Value, name: string): string {
  const zone = asText(value, name);
  if (isTimeZone(zone)) return zone;
  throw wrongValue(value, name, ZONE_FORM);
}

function clausesOf(source: Mapping, problems: Problems): Mapping {
  const options = mappingAt(source, "logicalTypeOptions");
  warnOfIgnoredKeys(options, ODCS_KEYS.typeOptions, problems);
  for (const [key, value] of Object.entries(pick(source, TYPE_OPTIONS))) {
    if (field(options, key))
      problems.refuse(value, `"${key}" is also under logicalTypeOptions. Keep only that one.`);
    else problems.warn(value, `Move "${key}" under logicalTypeOptions, where other tools look for it.`);
  }
  const clauses = {
    ...pick(source, [...CONSTRAINT_KEYS, "primaryKeyPosition"]),
    ...pick(options, [...TYPE_OPTIONS, "dimensions", "elementType", "normalized"]),
    ...readRuleClauses(source, problems).fields,
    requiredProperties: field(options, "required"),
    unique: field(source, "unique") ?? field(source, "isUnique"),
    primaryKey: field(source, "primaryKey") ?? field(source, "isPrimaryKey") ?? field(source, "isPrimary"),
  };
  return mappingValue(clauses, source.line);
}

/** A malformed value is left out here, and reported as a check. */
function statedZone(clauses: Mapping): boolean | undefined {
  return readOr(
    () => optional(clauses, "timezone", asBoolean),
    () => undefined,
  );
}

function readProperty(source: Mapping, name: string, inherited: Inherited): Property {
  const { problems } = inherited;
  warnOfIgnoredKeys(source, ODCS_KEYS.property, problems);
  const classification = textAt(source, "classification")?.trim().toLowerCase() || inherited.classification;
  const clauses = clausesOf(source, problems);
  const logicalType = lenientTextAt(source, "logicalType")?.toLowerCase();
  const semanticType = lenientTextAt(source, "semanticType")?.toLowerCase();
  const items = optional(source, "items", asMapping);
  const [stray] = logicalType === "array" ? listAt(source, "properties") : [];
  if (stray) problems.warn(stray, 'An array has no properties of its own. Move them under "items".');
  const extension = readExtension(source, (schemas) => schemas.property, problems);
  const { timeFormat, ...meaning } = extension?.settings ?? {};
  return {
    id: textAt(source, "id"),
    name,
    physicalName: textAt(source, "physicalName") || name,
    logicalType: LOGICAL_TYPES.find((type) => type === logicalType),
    physicalType: textAt(source, "physicalType")?.trim() || undefined,
    physicalTypes: textsAt(source, "x-physicalTypes"),
    hasTimezone: logicalType === "timestamp" ? statedZone(clauses) : undefined,
    legacyType: lenientTextAt(source, "x-legacyType"),
    defaultTimezone: optional(clauses, "defaultTimezone", asTimeZone),
    timeFormat,
    classification,
    semanticType: semanticType === "dimension" || semanticType === "measure" ? semanticType : undefined,
    meaning: { description: lenientTextAt(source, "description"), ...meaning },
    properties: readProperties(source, { classification, problems }),
    items: items && { ...readProperty(items, "items", { classification, problems }), isItems: true },
    clauses,
    line: source.line,
  };
}

/** The `properties` of an object or of a nested property. */
export function readProperties(holder: Mapping, inherited: Inherited): Property[] {
  const properties = inherited.problems.each(listAt(holder, "properties"), (item) => {
    const source = asMapping(item, "A property");
    return readProperty(source, requiredText(source, "name", "This property"), inherited);
  });
  refuseRepeatedNames(properties, "property", inherited.problems);
  return properties;
}
