import type { LogicalType, Property } from "../../contract/model.ts";
import { lenientTextAt } from "../../contract/value.ts";
import type { Column } from "../../warehouses/adapter.ts";
import {
  type ColumnType,
  parseColumnType,
  TEXT,
  type TypeKind,
  type TypeMeaning,
} from "../../warehouses/column-type.ts";
import { storedName, type TypeNames } from "../../warehouses/ddl.ts";
import type { Dialect } from "../../warehouses/dialect.ts";
import type { TypeTarget } from "../../warehouses/type-target.ts";
import { isPhysically } from "../evaluate/types.ts";
import type { DeclaredType } from "../measurement.ts";
import { PlanError } from "./plan-error.ts";
import { enclosable } from "./user-sql.ts";

/** Where a translation says what it changed. */
export interface TypeNotes {
  leaveOut(subject: string, reason: string): void;
  remark(sentence: string): void;
}

const NO_NOTES: TypeNotes = { leaveOut: () => undefined, remark: () => undefined };

/** A dialect that lacks one of these may read its name as text or JSON. */
const OPTIONAL_KINDS: readonly TypeKind[] = ["uuid", "enum", "struct"];

const BY_LOGICAL_TYPE: Readonly<Record<LogicalType, TypeMeaning>> = {
  string: { kind: "text" },
  integer: { kind: "integer", bits: 64 },
  number: { kind: "decimal" },
  boolean: { kind: "boolean" },
  date: { kind: "date" },
  timestamp: { kind: "instant" },
  time: { kind: "time" },
  object: { kind: "struct" },
  array: { kind: "array" },
};

/** What a property is without its `physicalType`. */
export function logicalMeaning(property: Property): ColumnType | undefined {
  const { clauses, defaultTimezone, items, properties } = property;
  const name = property.logicalType ?? (items ? "array" : properties.length > 0 ? "object" : undefined);
  const option = (key: string): string | undefined => clauses && lenientTextAt(clauses, key)?.toLowerCase();
  if (name === "timestamp" && (defaultTimezone !== undefined || option("timezone") === "false"))
    return { kind: "timestamp", name };
  if (name === "number" && /^f(32|64)$/.test(option("format") ?? ""))
    return { kind: "float", name, bits: option("format") === "f32" ? 32 : 64 };
  return name && { ...BY_LOGICAL_TYPE[name], name };
}

/** Whether a spelling drops a length, or may round. */
function changesSize(meant: ColumnType, spelt: ColumnType, types: TypeNames): boolean {
  if (meant.kind !== "decimal") return meant.length !== undefined && spelt.length === undefined;
  return !types.hasUnlimitedDecimals && (meant.precision ?? Infinity) > (spelt.precision ?? 0);
}

/** Whether the target has no type of this name, or only one that holds other values. */
function isSubstituted(meant: ColumnType, spelt: ColumnType, { dialect, ddl }: TypeTarget): boolean {
  const { kind } = parseColumnType(meant.name);
  if (changesSize(meant, spelt, ddl.types) || (OPTIONAL_KINDS.includes(kind) && kind !== spelt.kind))
    return true;
  // An array's items are compared by themselves.
  if (spelt.kind === "array") return false;
  const local = dialect.parseType(meant.name);
  return !isPhysically(local, spelt) && (local.kind === "other" || !isPhysically(meant, spelt));
}

/** Whether a struct became JSON on its own engine, which has structs. There, a JSON column is a real change of type. */
function lacksFields(meant: ColumnType, spelt: ColumnType, target: TypeTarget): boolean {
  if (meant.items && spelt.items) return lacksFields(meant.items, spelt.items, target);
  return (
    meant.kind === "struct" && spelt.kind === "json" && target.isOwn && target.ddl.types.struct !== undefined
  );
}

/** Snowflake reports text of no stated length as having this one. */
const UNLIMITED_LENGTH = 2 ** 24;

/** A size that a contract leaves out matches any. One that `export` leaves out is unlimited. */
function isNarrower(actual: ColumnType, written: ColumnType, types: TypeNames): boolean {
  if (actual.items && written.items) return isNarrower(actual.items, written.items, types);
  if (written.kind === "decimal" && types.hasUnlimitedDecimals)
    return written.precision === undefined && actual.precision !== undefined;
  return written.length === undefined && (actual.length ?? Infinity) < UNLIMITED_LENGTH;
}

/** Gives each property the type of a warehouse. A type's `name` is its spelling there. */
export class TypeMapper {
  readonly #target: TypeTarget;
  readonly #notes: TypeNotes;

  constructor(target: TypeTarget, notes: TypeNotes = NO_NOTES) {
    this.#target = target;
    this.#notes = notes;
  }

  /** `implied` is what an array's own type says of its items. */
  typeOf(subject: string, property: Property | undefined, implied?: ColumnType): ColumnType {
    const { physicalType } = property ?? {};
    const physical = physicalType === undefined ? implied : this.#target.parseType(physicalType);
    const logical = property && logicalMeaning(property);
    const kept = physical && this.#kept(subject, physical, property);
    if (kept) return kept;
    if (!physical && !logical) this.#notes.remark(`${subject} has no type, and is written as text.`);
    const known = physical?.kind === "other" ? undefined : physical;
    const given = known ?? logical ?? TEXT;
    const isWhole = given.kind === "decimal" && given.precision === undefined && logical?.kind === "integer";
    const meant = isWhole ? { ...given, precision: 38, scale: 0 } : given;
    const spelt = this.#spell(subject, meant, property);
    if (known ? isSubstituted(meant, spelt, this.#target) : changesSize(meant, spelt, this.#target.ddl.types))
      this.#notes.remark(`${subject} is ${meant.name}, and is written as ${spelt.name}.`);
    if (known?.kind === "struct" && lacksFields(known, spelt, this.#target))
      this.#notes.remark(`${subject} will fail its type check. Declare its fields under properties.`);
    const { formatsWithoutJson } = this.#target.ddl.types;
    if (spelt.kind === "json" && formatsWithoutJson !== undefined)
      this.#notes.remark(
        `${formatsWithoutJson} can't store ${subject} as ${spelt.name}. For those, give it properties, items or another physicalType.`,
      );
    return spelt;
  }

  /** A type that stays as the contract spells it: a domain, say, or an enumeration. */
  #kept(subject: string, type: ColumnType, property: Property | undefined): ColumnType | undefined {
    const { title, isForeign, ddl } = this.#target;
    const isOther = type.kind === "other";
    // Of another warehouse's type only a bare name means the same here, as INTERVAL does.
    const isPortable = isOther && /^\w+$/.test(type.name) && ddl.types.others?.test(type.name) === true;
    if (isOther && isForeign && !isPortable)
      this.#notes.leaveOut(
        `the type of ${subject}`,
        `${title} may not have it, so the logical type or text stands in`,
      );
    if (isForeign ? !isPortable : !isOther && !ddl.types.verbatim?.test(type.name)) return undefined;
    if (type.kind === "struct" && property?.properties.length) return undefined;
    const name = this.#asSql(subject, type.name);
    if (name === undefined) return undefined;
    if (isOther && ddl.types.others?.test(name) === false)
      this.#notes.remark(
        `${subject} is ${name}, which is not built into ${title}. Create that type first, or change the physicalType.`,
      );
    const logical = isOther && property?.logicalType !== "string" && property && logicalMeaning(property);
    const fields =
      logical && logical.kind === "struct" ? this.#fields(subject, property.properties) : type.fields;
    return { ...(logical || type), fields, name };
  }

  /** Nothing for a spelling that would reach beyond its place in a statement. */
  #asSql(subject: string, spelling: string): string | undefined {
    try {
      return enclosable(spelling, this.#target.dialect.syntax, "It")
        .map(({ text }) => text)
        .join("");
    } catch (error) {
      if (!(error instanceof PlanError)) throw error;
      this.#notes.leaveOut(`the type of ${subject}`, error.message);
      return undefined;
    }
  }

  #spell(subject: string, type: ColumnType, property: Property | undefined): ColumnType {
    const { kind } = type;
    if (kind === "struct") return this.#struct(subject, property?.properties ?? []) ?? this.#json("object");
    if (kind === "array" || type.holds === "array")
      return this.#array(subject, type, property) ?? this.#json("array");
    const { dialect, ddl } = this.#target;
    return dialect.parseType(ddl.types.scalars[kind === "other" ? "text" : kind](type));
  }

  #json(holds?: "object" | "array"): ColumnType {
    const { dialect, ddl } = this.#target;
    return dialect.parseType(ddl.types.scalars.json({ kind: "json", name: holds ?? "json", holds }));
  }

  #fields(subject: string, properties: readonly Property[]): Column[] {
    return properties.map((field) => ({
      name: storedName(this.#target.ddl, field.physicalName),
      type: this.typeOf(`${subject}.${field.name}`, field),
    }));
  }

  #struct(subject: string, properties: readonly Property[]): ColumnType | undefined {
    const { dialect, ddl } = this.#target;
    const { types } = ddl;
    if (properties.length === 0 || !types.struct) return undefined;
    const fields = this.#fields(subject, properties);
    const name = types.struct(fields.map((field) => `${dialect.identifier(field.name)} ${field.type.name}`));
    return { kind: "struct", name, fields };
  }

  #array(subject: string, type: ColumnType, property: Property | undefined): ColumnType | undefined {
    const { types } = this.#target.ddl;
    const hasItems = Boolean(property?.items ?? type.items);
    // A bare ARRAY must still be one of the engine's arrays, while JSON will do for the logical type.
    if (!types.array || (!hasItems && property?.physicalType === undefined)) return undefined;
    if (!hasItems) this.#notes.remark(`${subject} declares no items, so they are written as JSON.`);
    const items = hasItems ? this.typeOf(`${subject}[]`, property?.items, type.items) : this.#json();
    const name = types.array(items);
    return name === undefined ? undefined : { kind: "array", name, items };
  }
}

/**
 * A column's type beside what its property's `physicalType` means. Where the engine lacks that, what `export` writes
 * will do too, so that an exported table keeps its contract.
 */
export function declaredTypeOf(
  property: Property,
  actual: ColumnType,
  { dialect, typeTarget }: { readonly dialect: Pick<Dialect, "parseType">; readonly typeTarget?: TypeTarget },
): DeclaredType {
  const declared = property.physicalType === undefined ? undefined : dialect.parseType(property.physicalType);
  const measured = { kind: "type", actual, declared } as const;
  if (!declared || !typeTarget || isPhysically(declared, actual)) return measured;
  const substitute = dialect.parseType(new TypeMapper(typeTarget).typeOf(property.name, property).name);
  if (isPhysically(declared, substitute) || lacksFields(declared, substitute, typeTarget)) return measured;
  if (isNarrower(actual, substitute, typeTarget.ddl.types)) return measured;
  return { ...measured, substitute, isUnknown: typeTarget.parseType(declared.name).kind === "other" };
}
