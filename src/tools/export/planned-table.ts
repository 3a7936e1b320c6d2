import type { Check } from "../../checks/check.ts";
import { isDeterministic } from "../../checks/plan/deterministic-filter.ts";
import { type Field, isPresent, lookUp, valueOf } from "../../checks/plan/field.ts";
import { aliasOf, type Source } from "../../checks/plan/source.ts";
import { ALWAYS, NEVER, not } from "../../checks/plan/sql.ts";
import { TypeMapper } from "../../checks/plan/type-mapper.ts";
import { enclosable } from "../../checks/plan/user-sql.ts";
import { expressionPieces, type ExpressionRule, expressionSql } from "../../checks/rules/expression.ts";
import { type RowRule, ruleTypeOf } from "../../checks/rules/registry.ts";
import { failsRule } from "../../checks/rules/row-rule.ts";
import type { Contract, Property, PropertyPath, SchemaObject } from "../../contract/model.ts";
import { pathName } from "../../contract/property-path.ts";
import { UserError } from "../../lib/errors.ts";
import type { Column } from "../../warehouses/adapter.ts";
import { storedName } from "../../warehouses/ddl.ts";
import type { Syntax } from "../../warehouses/dialect.ts";
import type { Destination } from "./destination.ts";
import { LeftOut, type Omissions } from "./omissions.ts";

/** The planner qualifies each column with the table's name. No contract has this one, so it can be cut out again. */
const ALIAS = "\u{10FFFF}";

export interface PlannedColumn extends Column {
  readonly property: Property;
}

/** A table that doesn't exist yet. Its rules are put into SQL by the planner of `check`, and so mean the same. */
export class PlannedTable {
  readonly object: SchemaObject;
  readonly columns: readonly PlannedColumn[];
  readonly #source: Source;
  readonly #isForeign: boolean;

  constructor(contract: Contract, object: SchemaObject, destination: Destination, omissions: Omissions) {
    if (object.properties.length === 0)
      throw new UserError(`${object.name} has no properties to make columns of. Add some, or use --object.`);
    const mapper = new TypeMapper(destination, omissions);
    this.object = object;
    this.#isForeign = destination.isForeign;
    this.columns = object.properties.map((property) => {
      const subject = `${object.name}.${property.name}`;
      if (contract.dateAcceptsTimestamp && property.logicalType === "date" && !property.physicalType)
        omissions.remark(`${subject} is written as a date. If it is a timestamp, give it a physicalType.`);
      const name = storedName(destination.ddl, property.physicalName);
      return { name, type: mapper.typeOf(subject, property), property };
    });
    this.#source = {
      object,
      table: { name: ALIAS, schema: "", sql: "", columns: this.columns },
      dialect: destination.dialect,
      timezone: contract.settings.timezone,
      now: new Date(0),
      span: undefined,
    };
  }

  /** The column that a key or a rule stands on. Nothing for a field within one. */
  columnAt(path: PropertyPath): PlannedColumn | undefined {
    const { column } = this.#fieldAt(path);
    return this.columns.find((own) => own === column);
  }

  /** A column's type states its own shape and that of its fields, unless it is JSON. */
  requireShape({ rule, property }: Check): void {
    const isInJson = property && this.#fieldAt(property).parent?.type.kind === "json";
    if (isInJson && rule.kind === "type") throw new LeftOut("what JSON holds has no declared type");
  }

  keyColumns(key: readonly PropertyPath[]): PlannedColumn[] {
    return key.map((path) => {
      const column = this.columnAt(path);
      if (column && !["json", "struct", "array"].includes(column.type.kind)) return column;
      throw new LeftOut("a key must be made of plain columns");
    });
  }

  /** A condition that is false for exactly the rows that break the rule. For the others it is true or NULL. */
  keeps(path: PropertyPath, rule: RowRule): string {
    const source = this.#source;
    const field = this.#fieldAt(path);
    const violation = failsRule(ruleTypeOf(rule), rule, source, field);
    const isPlain = field.column !== undefined && field.type.kind !== "json";
    const condition = isPlain
      ? negation(violation, isPresent(source, valueOf(source, field)), source.dialect.syntax)
      : not(violation);
    return condition.replaceAll(`${aliasOf(source)}.`, "");
  }

  /** The rule's own SQL, where the destination can run it. A constraint can read nothing but its own row. */
  expression(rule: ExpressionRule, { isConstraint }: { readonly isConstraint: boolean }): string {
    if (this.#isForeign) throw new LeftOut("the expression is in the SQL of another warehouse");
    if (isConstraint && !isDeterministic(this.#source, expressionPieces(this.#source, rule)))
      throw new LeftOut("the expression reads more than declared columns, constants and common functions");
    return expressionSql(this.#source, rule);
  }

  #fieldAt(path: PropertyPath): Field {
    const lookup = lookUp(this.#source, path);
    if ("field" in lookup) return lookup.field;
    throw new LeftOut(`the exported type has no ${pathName(lookup.missing)}`);
  }
}

/** What stands between `opening` and its own closing bracket, where that is the end. */
function within(sql: string, opening: string, syntax: Syntax): string | undefined {
  if (!sql.startsWith(opening) || !sql.endsWith(")")) return undefined;
  const inner = sql.slice(opening.length, -1);
  try {
    enclosable(inner, syntax, "The condition");
    return inner;
  } catch {
    return undefined;
  }
}

/** As a person would write it. A comparison with NULL is NULL, so only a constant needs the guard against NULL. */
function negation(violation: string, isPresentSql: string, syntax: Syntax): string {
  const guard = `${isPresentSql} AND `;
  const isConstant = violation.includes(ALWAYS) || violation.includes(NEVER);
  if (!violation.startsWith(guard) || isConstant) return not(violation);
  const rest = violation.slice(guard.length);
  return within(rest, "NOT (", syntax) ?? not(within(rest, "(", syntax) ?? rest);
}
