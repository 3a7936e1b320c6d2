import type { Check } from "../../../checks/check.ts";
import type { ForeignKeyRule } from "../../../checks/rules/foreign-key/rule.ts";
import type { Contract } from "../../../contract/model.ts";
import { type Destination, qualified } from "../destination.ts";
import { LeftOut, type Omissions } from "../omissions.ts";
import type { PlannedColumn } from "../planned-table.ts";
import { requireAbsolute } from "../rules.ts";
import type { TableDefinition } from "./table-definition.ts";

/** The foreign keys among some tables, and the order of statements that they need. */
export class ForeignKeys {
  /** Statements for the keys that close a cycle. */
  readonly later: string[] = [];
  readonly #contract: Contract;
  readonly #tables: readonly TableDefinition[];
  readonly #destination: Destination;
  readonly #omissions: Omissions;
  readonly #parents = new Map<TableDefinition, TableDefinition[]>();

  constructor(
    contract: Contract,
    tables: readonly TableDefinition[],
    destination: Destination,
    omissions: Omissions,
  ) {
    this.#contract = contract;
    this.#tables = tables;
    this.#destination = destination;
    this.#omissions = omissions;
  }

  /** Every table must have its own keys by now. */
  add(child: TableDefinition, check: Check, { key, target, threshold }: ForeignKeyRule): void {
    requireAbsolute(check, threshold);
    const { title, ddl } = this.#destination;
    if (!ddl.foreignKeys) throw new LeftOut(`no foreign key is written for ${title}`);
    const object = this.#contract.objects.find((one) => one.name === target.object);
    if (child.table.object.filter !== undefined || object?.filter !== undefined)
      throw new LeftOut("a key can't be limited to the rows of a filter");
    if (target.key.some((path) => path.length > 1)) throw new LeftOut("a key must be made of plain columns");
    const own = child.table.keyColumns(key);
    const parent = this.#tables.find(({ table }) => table.object === object);
    if (parent) this.#requireMatch(own, parent, parent.table.keyColumns(target.key));
    if (parent === child && !ddl.foreignKeys.canReferToOwnTable)
      throw new LeftOut("it refers to its own table");
    const table = qualified(this.#destination, object?.physicalName ?? target.object);
    const theirs = child.listOf(target.key.map(([{ physicalName }]) => ({ name: physicalName })));
    const sql = `FOREIGN KEY ${child.listOf(own)} REFERENCES ${table} ${theirs}${ddl.keySuffix ?? ""}`;
    if (!parent) this.#omissions.remark(`${table} must exist first, with a key on ${theirs}.`);
    if (!parent || parent === child || !this.#ancestry(parent).includes(child)) {
      if (parent && parent !== child) this.#parents.set(child, [...(this.#parents.get(child) ?? []), parent]);
      return child.addConstraint(sql);
    }
    if (!ddl.foreignKeys.canBeAddedLater)
      throw new LeftOut(`${title} does not support a cycle of foreign keys`);
    this.later.push(`ALTER TABLE ${child.name} ADD ${sql}`);
  }

  parentsFirst(): TableDefinition[] {
    return this.#ancestry(...this.#tables);
  }

  /** These tables, each after all that it refers to. */
  #ancestry(...tables: readonly TableDefinition[]): TableDefinition[] {
    const ordered = new Set<TableDefinition>();
    const visit = (table: TableDefinition): void => {
      if (ordered.has(table)) return;
      this.#parents.get(table)?.forEach(visit);
      ordered.add(table);
    };
    tables.forEach(visit);
    return [...ordered];
  }

  #requireMatch(
    own: readonly PlannedColumn[],
    parent: TableDefinition,
    theirs: readonly PlannedColumn[],
  ): void {
    if (!parent.hasKey(theirs)) throw new LeftOut("a foreign key must point at a key of its table");
    const aspect = this.#destination.ddl.foreignKeys?.canJoinSizes ? "kind" : "name";
    if (own.some(({ type }, at) => type[aspect] !== theirs[at]?.type[aspect]))
      throw new LeftOut("the two sides of a foreign key must have the same type");
  }
}
