import type { Contract, Property, SchemaObject } from "../../../contract/model.ts";
import type { Pair } from "../../diff/compare/align.ts";
import { typeDifferences } from "../../diff/compare/types/type-differences.ts";
import { TypeMapper } from "../../../checks/plan/type-mapper.ts";
import { type Destination, quoted } from "../destination.ts";
import { LeftOut, Omissions } from "../omissions.ts";
import type { Changes } from "./changes.ts";
import type { Matches } from "./counterparts.ts";

/** One table of the old version, and the new one that it is read from. */
export interface ViewContext {
  readonly contracts: Pair<Contract>;
  readonly objects: Pair<SchemaObject>;
  readonly columns: Matches<Property>;
  readonly changes: Changes;
  /** The user's own SQL for some columns. */
  readonly derivations: ReadonlyMap<Property, string>;
  readonly destination: Destination;
  readonly omissions: Omissions;
}

function asOldType({ destination }: ViewContext, sql: string, old: Property): string {
  const { name } = new TypeMapper(destination, new Omissions()).typeOf(old.name, old);
  return `CAST(${sql} AS ${destination.ddl.castType?.(name) ?? name})`;
}

function fromCounterpart(view: ViewContext, path: string, properties: Pair<Property>): string {
  const { contracts, changes, destination, omissions } = view;
  const { before, after } = properties;
  const [retyped] = typeDifferences(path, properties, contracts);
  const [back] = typeDifferences(path, { before: after, after: before }, contracts);
  const isNarrower = back?.effect === "compatible";
  const problem = changes.shape.find(
    ({ path: at, effect, message }) =>
      effect === "breaking" &&
      (at === path || at.startsWith(`${path}.`) || at.startsWith(`${path}[`)) &&
      !(isNarrower && message === retyped?.message),
  );
  if (problem)
    throw new LeftOut(
      `${problem.path === path ? "" : `${problem.path}: `}${problem.message} Add --derive "${path}=SQL"`,
    );
  const sql = quoted(destination, after.physicalName);
  if (retyped?.effect !== "compatible") return isNarrower ? asOldType(view, sql, before) : sql;
  // A cast back would cut or round silently.
  omissions.remark(`${path} keeps its new type, which holds more. ${retyped.message}`);
  return sql;
}

function expressionOf(view: ViewContext, path: string, old: Property): string {
  const derived = view.derivations.get(old);
  if (derived !== undefined) return old.physicalType === undefined ? derived : asOldType(view, derived, old);
  const counterpart = view.columns.certain.get(old);
  if (counterpart) return fromCounterpart(view, path, { before: old, after: counterpart });
  const guess = view.columns.likely.get(old)?.physicalName;
  const advice =
    guess === undefined ? `Add --derive "${path}=SQL"` : `If it was renamed, add --derive "${path}=${guess}"`;
  throw new LeftOut(`The new version doesn't have it. ${advice}`);
}

/** A column that can't be derived is missing rather than NULL, so that its readers fail rather than go wrong. */
export function selectList(view: ViewContext): string[] {
  const { name, properties } = view.objects.before;
  return properties.flatMap((old) => {
    const path = `${name}.${old.name}`;
    const sql = view.omissions.attempt(path, () => expressionOf(view, path, old));
    const alias = quoted(view.destination, old.physicalName);
    return sql === undefined ? [] : [sql === alias ? sql : `${sql} AS ${alias}`];
  });
}
