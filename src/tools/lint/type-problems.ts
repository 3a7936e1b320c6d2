import type { Check } from "../../checks/check.ts";
import { zoneSuffix } from "../../checks/evaluate/types.ts";
import { ruleTypeOf } from "../../checks/rules/registry.ts";
import { meetsNeed, type RequiredType, TIME_TYPES } from "../../checks/rules/rule-type.ts";
import type { Contract, PropertyPath } from "../../contract/model.ts";
import type { Problem } from "../../contract/problems.ts";
import { leafOf, pathName } from "../../contract/property-path.ts";
import { needsText } from "../../lib/time/time-format.ts";
import { resolvePhysicalType } from "../../warehouses/physical-type.ts";
import { physicalFamilies } from "../diff/compare/types/families.ts";

/** Only of a column: inside JSON, text may well hold a time. */
function unmetNeed(path: PropertyPath, need: RequiredType, subject: string, line: number): Problem[] {
  const type = path.length === 1 ? path[0].logicalType : undefined;
  if (type === undefined || meetsNeed(path[0], need)) return [];
  const message = `${subject} needs ${need.description}, and ${pathName(path)} is declared as ${type}. Correct one of the two.`;
  return [{ level: "warning", line, message }];
}

/** A `timeFormat` says how to read a column, and the type check still compares how it is stored. */
function timeFormatProblems(path: PropertyPath): Problem[] {
  const { timeFormat, logicalType, physicalType, physicalTypes, line } = leafOf(path);
  if ((logicalType === "integer" || logicalType === "number") && needsText(timeFormat)) {
    const message = `${pathName(path)} is declared as ${logicalType}, and a number can't hold the timeFormat ${timeFormat}. On a number, a pattern has only digits and starts with the year.`;
    return [{ level: "warning", line, message }];
  }
  const isStorable = ["string", "integer", "number", undefined].includes(logicalType);
  if (timeFormat === undefined || isStorable || physicalType || physicalTypes) return [];
  const message = `${pathName(path)} has a timeFormat, so a table stores it as text or a number, and its type check for a ${logicalType} would fail there. Add its physicalType, or declare it as string or integer.`;
  return [{ level: "warning", line, message }];
}

function contradictions({ rule, property, line }: Check, contract: Contract): Problem[] {
  if (rule.kind === "type" && property && leafOf(property).timeFormat !== undefined)
    return timeFormatProblems(property);
  if (rule.kind !== "type" || !rule.logicalType || !rule.physicalType) return [];
  const { logicalType, physicalType, dateAcceptsTimestamp } = rule;
  const physical = resolvePhysicalType(physicalType, contract.servers);
  if (rule.hasTimezone !== undefined && physical.kind === (rule.hasTimezone ? "timestamp" : "instant")) {
    const message = `The physicalType ${physicalType} is no timestamp${zoneSuffix(rule.hasTimezone)}, and it decides the type check. Correct one of the two.`;
    return [{ level: "warning", line, message }];
  }
  const families = physicalFamilies(physical);
  const accepted =
    logicalType === "date" && dateAcceptsTimestamp ? ["date", "timestamp", "time"] : [logicalType];
  if (families.length === 0 || families.includes("binary") || families.some((one) => accepted.includes(one)))
    return [];
  const message = `The physicalType ${physicalType} is no ${logicalType}. The physicalType decides the type check, and the logicalType is not checked. Correct one of the two.`;
  return [{ level: "warning", line, message }];
}

/** Clauses that don't suit the types that the contract itself declares. */
export function typeProblems(contract: Contract, checks: readonly Check[]): Problem[] {
  const ofChecks = checks.flatMap((check) => {
    const { rule, property, metric, line } = check;
    const need = ruleTypeOf(rule).requiredType?.(rule);
    return property && need
      ? unmetNeed(property, need, `The ${metric} check`, line)
      : contradictions(check, contract);
  });
  const ofWindows = contract.objects.flatMap(({ window }) =>
    window ? unmetNeed(window.column, TIME_TYPES, "The window", window.column[0].line) : [],
  );
  return [...ofChecks, ...ofWindows];
}
