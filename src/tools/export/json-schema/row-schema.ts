import type { Check } from "../../../checks/check.ts";
import { isRowRule, ruleTypeOf } from "../../../checks/rules/registry.ts";
import type { Property, PropertyPath } from "../../../contract/model.ts";
import { leafOf, pathName } from "../../../contract/property-path.ts";
import { groupBy } from "../../../lib/collections.ts";
import { UserError } from "../../../lib/errors.ts";
import { listOf } from "../../../lib/text/format.ts";
import type { ColumnType, TypeKind } from "../../../warehouses/column-type.ts";
import { resolvePhysicalType } from "../../../warehouses/physical-type.ts";
import { logicalMeaning } from "../../../checks/plan/type-mapper.ts";
import type { ExportJob } from "../job.ts";
import { LeftOut } from "../omissions.ts";
import { beyondRows, isShape, requireAbsolute } from "../rules.ts";
import { jsonText } from "./json-text.ts";
import { type JsonType, keywordsOf, type Schema } from "./keywords.ts";

const JSON_TYPES: Readonly<Record<TypeKind, JsonType>> = {
  text: { type: "string" },
  uuid: { type: "string", format: "uuid" },
  enum: { type: "string" },
  integer: { type: "integer" },
  decimal: { type: "number" },
  float: { type: "number" },
  boolean: { type: "boolean" },
  date: { type: "string", format: "date" },
  // The formats date-time and time demand an offset.
  timestamp: { type: "string", isRespelt: true },
  instant: { type: "string", format: "date-time", isRespelt: true },
  time: { type: "string", isRespelt: true },
  binary: { type: "string" },
  json: {},
  struct: { type: "object" },
  array: { type: "array" },
  other: {},
};

/** Where two pieces have the same keyword, the second goes under `allOf`. */
function merged(pieces: readonly Schema[]): Schema {
  const schema: Record<string, unknown> = {};
  const allOf: Schema[] = [];
  for (const [key, value] of pieces.flatMap((piece) => Object.entries(piece))) {
    if (value === undefined) continue;
    if (key in schema) allOf.push({ [key]: value });
    else schema[key] = value;
  }
  return { ...schema, allOf: allOf.length > 0 ? allOf : undefined };
}

function allowingNull(piece: Schema): Schema {
  return Array.isArray(piece.enum) ? { enum: [...(piece.enum as unknown[]), null] } : piece;
}

class RowSchema {
  readonly #job: ExportJob;
  readonly #unplaced: Map<string, Check[]>;

  constructor(job: ExportJob) {
    this.#job = job;
    const checks = job.checks.filter((check) => !isShape(check));
    this.#unplaced = groupBy(checks, ({ property, rule }) =>
      property && isRowRule(rule) ? pathName(property) : "",
    );
  }

  /** The checks that no property has taken. */
  get unplaced(): Check[] {
    return [...this.#unplaced.values()].flat();
  }

  membersOf(properties: readonly Property[], parent: readonly Property[]): Schema {
    const members = properties.map((property) => ({
      name: property.physicalName,
      ...this.#of(property, parent),
    }));
    const required = members.filter(({ isRequired }) => isRequired).map(({ name }) => name);
    return {
      properties:
        members.length > 0
          ? Object.fromEntries(members.map(({ name, schema }) => [name, schema]))
          : undefined,
      required: required.length > 0 ? required : undefined,
    };
  }

  #of(property: Property, parent: readonly Property[]): { schema: Schema; isRequired: boolean } {
    const path: PropertyPath = parent[0] ? [parent[0], ...parent.slice(1), property] : [property];
    const { length, ...type } = this.#typeOf(leafOf(path));
    const checks = this.#unplaced.get(pathName(path)) ?? [];
    this.#unplaced.delete(pathName(path));
    let isRequired = false;
    const pieces = this.#job.omissions.each(checks, (check) => {
      const { rule } = check;
      if (!isRowRule(rule)) throw beyondRows(check);
      requireAbsolute(check, rule.threshold);
      isRequired ||= ruleTypeOf(rule).failsOnNull;
      return keywordsOf(rule, type);
    });
    const { items, properties, meaning } = property;
    const schema = merged([
      { description: meaning.description },
      type.type
        ? { type: isRequired ? type.type : [type.type, "null"] }
        : { not: isRequired ? { type: "null" } : undefined },
      { format: type.format, maxLength: length },
      ...(isRequired ? pieces : pieces.map(allowingNull)),
      this.membersOf(properties, path),
      { items: items && this.#of(items, path).schema },
    ]);
    return { schema, isRequired };
  }

  #typeOf(property: Property): JsonType & { readonly length?: number } {
    const { servers, dateAcceptsTimestamp } = this.#job.contract;
    const { physicalType, logicalType } = property;
    const physical = physicalType === undefined ? undefined : resolvePhysicalType(physicalType, servers);
    const isSpecific = physical && physical.kind !== "other" && physical.kind !== "json";
    const type: ColumnType | undefined = isSpecific ? physical : logicalMeaning(property);
    if (!type) return { type: physical?.holds };
    if (logicalType === "integer") return JSON_TYPES.integer;
    // Such a type doesn't say whether its values have a time, or an offset.
    const isVague =
      !isSpecific && (type.kind === "instant" || (type.kind === "date" && dateAcceptsTimestamp));
    if (isVague) return JSON_TYPES.timestamp;
    return { ...JSON_TYPES[type.kind], length: type.kind === "text" ? type.length : undefined };
  }
}

/** A JSON Schema for one row. `commentOf` is asked last, when all omissions are known. */
export function rowSchema(job: ExportJob, commentOf: () => string): string {
  const { objects, omissions } = job;
  const [object, another] = objects;
  if (!object || another) {
    const names = listOf(
      objects.map(({ name }) => name),
      10,
    );
    throw new UserError(
      `A JSON Schema describes the rows of one table. Choose one of ${names} with --object.`,
    );
  }
  const row = new RowSchema(job);
  const members = row.membersOf(object.properties, []);
  omissions.each(row.unplaced, (check) => {
    if ("key" in check.rule) throw new LeftOut("JSON Schema sees one row at a time");
    if (check.rule.kind === "expression") throw new LeftOut("JSON Schema can't hold SQL");
    throw isRowRule(check.rule) ? new LeftOut("its field is not declared") : beyondRows(check);
  });
  if (object.filter !== undefined)
    omissions.leaveOut(`the filter of ${object.name}`, "every row is held to the schema");
  const additionalProperties = object.additionalColumns === "fail" ? false : undefined;
  const heading = { $schema: "https://json-schema.org/draft/2020-12/schema", $comment: commentOf() };
  return `${jsonText({ ...heading, title: object.name, description: object.description, type: "object", ...members, additionalProperties })}\n`;
}
