import type { LogicalType } from "../../contract/model.ts";
import type { ColumnType, TypeKind } from "../../warehouses/column-type.ts";
import type { DeclaredType } from "../measurement.ts";
import type { TypeRule } from "../rules/type.ts";

const KINDS: Record<LogicalType, readonly TypeKind[]> = {
  // The standard has no word but `string` for addresses, intervals and the like.
  string: ["text", "uuid", "enum", "other"],
  integer: ["integer"],
  number: ["integer", "decimal", "float"],
  boolean: ["boolean"],
  date: ["date"],
  timestamp: ["timestamp", "instant"],
  time: ["time"],
  object: ["struct", "json"],
  array: ["array", "json"],
};

/** Follows the name of a logical type. */
export function zoneSuffix(hasTimezone: boolean | undefined): string {
  return hasTimezone === undefined ? "" : ` ${hasTimezone ? "with" : "without"} a time zone`;
}

function isLogically(
  { logicalType, hasTimezone, dateAcceptsTimestamp }: TypeRule,
  actual: ColumnType,
): boolean {
  if (hasTimezone !== undefined) return actual.kind === (hasTimezone ? "instant" : "timestamp");
  if (logicalType === undefined) return true;
  if (KINDS[logicalType].includes(actual.kind)) return (actual.holds ?? logicalType) === logicalType;
  if (logicalType === "integer") return actual.kind === "decimal" && (actual.scale ?? 1) <= 0;
  if (logicalType === "object") return /^(map|hstore)\b/i.test(actual.name);
  return (
    logicalType === "date" && dateAcceptsTimestamp && ["timestamp", "instant", "time"].includes(actual.kind)
  );
}

/** Without quotes, schema or case, as a domain or an enumeration is named in a contract. */
export function bareName({ name }: ColumnType): string {
  return name
    .toLowerCase()
    .replace(/["`\s]/g, "")
    .replace(/^[^(<]*\./, "");
}

export function isPhysically(declared: ColumnType, actual: ColumnType): boolean {
  if (declared.kind === "other")
    return [bareName(actual), bareName(actual).replace(/[(<].*/, "")].includes(bareName(declared));
  if (declared.kind !== actual.kind || Boolean(declared.unsigned) !== Boolean(actual.unsigned)) return false;
  if (declared.holds && actual.holds && declared.holds !== actual.holds) return false;
  if (declared.items && actual.items) return isPhysically(declared.items, actual.items);
  if (actual.matchesAnySize) return true;
  const sizes = ["bits", "length", "precision", "scale"] as const;
  return sizes.every((size) => declared[size] === undefined || declared[size] === actual[size]);
}

/**
 * Whether the declared physical type is of another family than the logical one, and so decides alone.
 * Otherwise the logical type may narrow it: `integer` asks that a bare `DECIMAL` has no fraction.
 */
export function overridesLogicalType(rule: TypeRule, declared: ColumnType): boolean {
  if (declared.kind === "other") return true;
  const isUnsized = declared.kind === "decimal" && declared.scale === undefined;
  return !isLogically(rule, isUnsized ? { ...declared, scale: 0 } : declared);
}

export function hasType(rule: TypeRule, { actual, declared, substitute }: DeclaredType): boolean {
  // A file's column of text may still have a value that is too long for its `varchar(n)`.
  if (actual.mismatch !== undefined) return false;
  if (!declared) return isLogically(rule, actual);
  if (!isPhysically(declared, actual))
    return substitute !== undefined && hasType(rule, { kind: "type", actual, declared: substitute });
  const isExact = bareName(declared) === bareName(actual);
  return isExact || overridesLogicalType(rule, declared) || isLogically(rule, actual);
}
