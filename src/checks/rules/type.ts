import type { ByServerType, LogicalType, PropertyPath } from "../../contract/model.ts";
import { LOGICAL_TYPES } from "../../contract/odcs/property.ts";
import { leafOf } from "../../contract/property-path.ts";
import { asText, field, wrongValue } from "../../contract/value.ts";
import { countOf } from "../../lib/text/format.ts";
import { didYouMean } from "../../lib/text/suggest.ts";
import { overrideFor } from "../../warehouses/overrides.ts";
import { type Draft, draft, type PropertyLocation, skipped } from "../derive/draft.ts";
import { hasType, zoneSuffix } from "../evaluate/types.ts";
import { NO_ROWS } from "../derive/threshold.ts";
import type { DeclaredType, RowsCounted } from "../measurement.ts";
import { type Field, fieldAt, isPresent, someValue } from "../plan/field.ts";
import { PlanError } from "../plan/plan-error.ts";
import { isJsonOfType } from "../plan/predicates/json-kind.ts";
import { known, type Probe } from "../plan/probe.ts";
import { probeCondition } from "../plan/row-counts.ts";
import type { Source } from "../plan/source.ts";
import { not } from "../plan/sql.ts";
import { declaredTypeOf } from "../plan/type-mapper.ts";
import type { Evaluation } from "../result.ts";
import { requiredProperty, type RuleType } from "./rule-type.ts";
import { followsFromSchemaChange } from "./symptom.ts";

export interface TypeRule {
  readonly kind: "type";
  readonly logicalType?: LogicalType;
  readonly physicalType?: string;
  /** They replace `physicalType` on some servers. */
  readonly physicalTypes?: ByServerType;
  /** Whether a timestamp carries a zone. Absent where either will do. */
  readonly hasTimezone?: boolean;
  /** Before ODCS 3.1 `date` was the only word for a point in time. */
  readonly dateAcceptsTimestamp: boolean;
}

export const typeRule: RuleType<TypeRule, DeclaredType | RowsCounted> = {
  kind: "type",
  scope: "schema",
  explains: followsFromSchemaChange,
  parsers: { keywords: (location, contract) => typeDrafts(location, contract.dateAcceptsTimestamp) },
  plan: (rule, context) => probeType(context.source, requiredProperty(context), rule),
  evaluate: (rule, measured) =>
    measured.kind === "rows" ? evaluateJsonType(rule, measured) : evaluateType(rule, measured),
  // `diff` compares types with the rest of the schema.
  requirements: () => [],
};

/** Standard, but with no counterpart that the warehouses share. */
const UNCHECKED_TYPES = ["map", "vector"];

function typeDrafts(location: PropertyLocation, dateAcceptsTimestamp: boolean): Draft[] {
  const { logicalType, physicalType, physicalTypes, hasTimezone, line } = leafOf(location.property);
  const written = field(location.clauses, "logicalType");
  return draft(location, { metric: "type", line: written?.line ?? line }, () => {
    if (written && !logicalType) {
      const name = asText(written, "logicalType").trim().toLowerCase();
      if (!UNCHECKED_TYPES.includes(name)) {
        const advice = didYouMean(name, LOGICAL_TYPES) || " The warehouse's own type goes in physicalType.";
        throw wrongValue(written, "logicalType", `one of ${LOGICAL_TYPES.join(", ")}`, advice);
      }
      if (!physicalType && !physicalTypes)
        return skipped(`The type ${name} is not checked. Add a physicalType to have that compared.`);
    }
    return logicalType || physicalType || physicalTypes
      ? { kind: "type", logicalType, physicalType, physicalTypes, hasTimezone, dateAcceptsTimestamp }
      : undefined;
  });
}

function probeType(source: Source, path: PropertyPath, rule: TypeRule): Probe<DeclaredType | RowsCounted> {
  const field = fieldAt(source, path);
  const physicalType = overrideFor(rule.physicalTypes, source.serverType) ?? rule.physicalType;
  if (field.parent?.type.kind !== "json") {
    if (physicalType === undefined && rule.logicalType === undefined)
      throw new PlanError("skipped", "The contract gives no type that can be checked on this type of server");
    const measured = declaredTypeOf({ ...field.property, physicalType }, field.type, source);
    if (measured.isUnknown && hasType(rule, measured))
      throw new PlanError(
        "skipped",
        `${physicalType} is a type of another engine, and can't be compared with ${field.type.name}`,
      );
    return known(measured);
  }
  return probeCondition(source, NO_ROWS, isMistypedJson(source, field, rule), field);
}

/** Whether a row holds a value of another type under a JSON key. */
export function isMistypedJson(
  source: Source,
  field: Field,
  { logicalType, dateAcceptsTimestamp }: TypeRule,
): string {
  if (!logicalType)
    throw new PlanError("skipped", "A value inside JSON has no physical type. Add a logicalType");
  return someValue(
    source,
    field,
    (value) =>
      `${isPresent(source, value)} AND ${not(isJsonOfType(source, value.sql, logicalType, dateAcceptsTimestamp))}`,
  );
}

function evaluateType(rule: TypeRule, measured: DeclaredType): Evaluation {
  const logicalType = rule.logicalType && rule.logicalType + zoneSuffix(rule.hasTimezone);
  const physicalType = rule.physicalTypes ? measured.declared?.name : rule.physicalType;
  const expected =
    logicalType && physicalType ? `${physicalType} (${logicalType})` : (physicalType ?? logicalType ?? "");
  const { name, mismatch } = measured.actual;
  const substitute = measured.substitute ? `, or ${measured.substitute.name} in its place` : "";
  const status = hasType(rule, measured) ? "pass" : "fail";
  return {
    status,
    value: null,
    expected,
    message: `The type is ${name}; expected ${expected}${substitute}${mismatch ? `. ${mismatch}` : ""}`,
  };
}

/** Inside JSON each value has a type of its own, so the rows are counted. */
function evaluateJsonType(
  { logicalType = "string", hasTimezone }: TypeRule,
  { count }: RowsCounted,
): Evaluation {
  const zone = hasTimezone === undefined ? "" : ". Its zone is not checked inside JSON";
  const message = `${countOf(count, "row holds", "rows hold")} a JSON value of another type; expected ${logicalType}${zone}`;
  return { status: count === 0 ? "pass" : "fail", value: null, expected: logicalType, message };
}
