import type { LogicalType, Mapping, Property, Value } from "../model.ts";
import { isTimeZone, ZONE_FORM } from "../../lib/time/iso.ts";
import { didYouMean } from "../../lib/text/suggest.ts";
import { readExtension } from "../extension/read-extension.ts";
import { type Problems, readOr } from "../problems.ts";
import { warnOfIgnoredKeys } from "../unknown-keys.ts";
import {
  asBoolean,
  asMapping,
  asText,
  field,
  lenientBooleanAt,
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

/** It changes no check, so a malformed one doesn't keep the contract from loading. */
export function readDeprecation(source: Mapping, problems: Problems): Pick<Property, "isDeprecated"> {
  return readOr(
    () => (optional(source, "deprecated", asBoolean) ? { isDeprecated: true } : {}),
    (error) => {
      problems.warn(field(source, "deprecated") ?? source, error.message);
      return {};
    },
  );
}

const SEMANTIC_TYPES = ["column", "measure", "dimension"] as const;

function readSemanticType(source: Mapping, problems: Problems): Property["semanticType"] {
  const written = lenientTextAt(source, "semanticType");
  const type = SEMANTIC_TYPES.find((each) => each === written?.toLowerCase());
  if (written && !type) {
    const advice = didYouMean(written, SEMANTIC_TYPES) || ` Write one of ${SEMANTIC_TYPES.join(", ")}.`;
    const message = `The semanticType "${written}" is unknown, so this is a column.${advice}`;
    problems.warn(field(source, "semanticType") ?? source, message);
  }
  return type === "column" ? undefined : type;
}

function embeddingModelOf(source: Mapping): string | undefined {
  const options = mappingAt(source, "logicalTypeOptions");
  const parts = ["embeddingModel", "embeddingModelVersion"].map((key) => lenientTextAt(options, key));
  return parts.filter(Boolean).join(" ") || undefined;
}

/** The standard's own example writes a string's length as `varchar[15]`, which in SQL is an array. */
function physicalTypeOf(source: Mapping, logicalType: string | undefined): string | undefined {
  const written = textAt(source, "physicalType")?.trim() || undefined;
  return logicalType === "string" ? written?.replace(/^(n?(?:var)?char)\[(\d+)\]$/i, "$1($2)") : written;
}

function readProperty(source: Mapping, name: string, inherited: Inherited): Property {
  const { problems } = inherited;
  warnOfIgnoredKeys(source, ODCS_KEYS.property, problems);
  const classification = textAt(source, "classification")?.trim().toLowerCase() || inherited.classification;
  const clauses = clausesOf(source, problems);
  const logicalType = lenientTextAt(source, "logicalType")?.toLowerCase();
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
    physicalType: physicalTypeOf(source, logicalType),
    physicalTypes: textsAt(source, "x-physicalTypes"),
    hasTimezone: logicalType === "timestamp" ? lenientBooleanAt(clauses, "timezone") : undefined,
    legacyType: lenientTextAt(source, "x-legacyType"),
    defaultTimezone: optional(clauses, "defaultTimezone", asTimeZone),
    timeFormat,
    classification,
    semanticType: readSemanticType(source, problems),
    ...readDeprecation(source, problems),
    embeddingModel: embeddingModelOf(source),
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
