import type { Mapping, PropertyPath, SchemaObject, Value } from "../../../contract/model.ts";
import { ClauseError } from "../../../contract/problems.ts";
import { pathName } from "../../../contract/property-path.ts";
import { findElement, notDeclared, QUALIFIED, undeclaredProperty } from "../../../contract/references.ts";
import { asMapping, asText, field, listAt, oneOrMany, textAt } from "../../../contract/value.ts";
import { compareText } from "../../../lib/text/compare.ts";
import {
  type ClauseLocation,
  digest,
  type Draft,
  draft,
  draftsOr,
  commonFieldsOf,
  skipped,
} from "../../derive/draft.ts";
import { keyLocation, keyQualifiers, ownProperty } from "../../derive/keys.ts";
import { NO_ROWS } from "../../derive/threshold.ts";

interface Target {
  readonly object: string;
  readonly property: PropertyPath;
}

/** The property that a reference points at, or why it can't be checked. */
function targetOf(objects: readonly SchemaObject[], part: Value): Target | string {
  const reference = asText(part, '"to"').trim();
  const element = findElement(objects, reference);
  if (element?.property) return { object: element.object.name, property: element.property };
  if (/^[^#]+#|\.(ya?ml|json)\//.test(reference)) {
    return `"${reference}" is in another file, which is not read. Write it as table.column if the table is in the same schema.`;
  }
  const [table, column, ...more] = reference.split(".");
  if (element?.undeclared !== undefined || QUALIFIED.test(reference)) {
    throw new ClauseError(part, notDeclared(objects, reference));
  }
  if (element || !table || !column)
    throw new ClauseError(part, `"${reference}" names no column. Write it as table.column.`);
  if (more.length === 0) return { object: table, property: [undeclaredProperty(column, part.line)] };
  return `"${reference}" is neither in this contract nor a table.column of its schema. Declare its object, or check it with SQL.`;
}

function sourceKey(
  { object, property }: ClauseLocation & { object: SchemaObject },
  relationship: Mapping,
): PropertyPath[] {
  const from = field(relationship, "from");
  if (from) return oneOrMany(from).map((part) => ownProperty(object, part));
  if (property) return [property];
  throw new ClauseError(
    relationship,
    'This relationship has no "from". Add one, or move it under a property.',
  );
}

function foreignKeyDrafts(
  objects: readonly SchemaObject[],
  location: ClauseLocation,
  relationship: Mapping,
): Draft[] {
  const { object, property } = location;
  if (!object)
    throw new ClauseError(
      relationship,
      "This relationship is about no object. Move it under one in the schema.",
    );
  const fields = commonFieldsOf(relationship, "foreignKey");
  const to = field(relationship, "to");
  if (!to) throw new ClauseError(relationship, 'This relationship has no "to". Add one, as table.column.');
  const unreachable = (reason: string): Draft[] => {
    const spelling = oneOrMany(to).map((part) => asText(part, '"to"'));
    return draft(location, { ...fields, qualifiers: [digest(spelling.sort().join())] }, () =>
      skipped(reason),
    );
  };
  const type = textAt(relationship, "type") ?? "foreignKey";
  if (type.toLowerCase() !== "foreignkey")
    return unreachable(`Only relationships of type foreignKey are checked, and this is "${type}".`);

  const key = sourceKey({ object, property }, relationship);
  const targets = oneOrMany(to).map((part) => targetOf(objects, part));
  const reason = targets.find((target) => typeof target === "string");
  if (reason !== undefined) return unreachable(reason);
  const target = pairUp(
    key,
    targets.filter((one) => typeof one !== "string"),
    to,
  );
  const qualifiers = [
    ...keyQualifiers(target.from),
    `${target.object}.${target.key.map(pathName).join("+")}`,
  ];
  return draft(keyLocation(object, key), { ...fields, qualifiers }, () => ({
    kind: "foreignKey",
    key: target.from,
    target: { object: target.object, key: target.key },
    threshold: NO_ROWS,
  }));
}

/** Pairs the parts of both keys, in one order however they were written. */
function pairUp(
  from: readonly PropertyPath[],
  targets: readonly Target[],
  to: Value,
): { from: PropertyPath[]; object: string; key: PropertyPath[] } {
  const object = targets[0]?.object;
  if (object === undefined || targets.length !== from.length) {
    throw new ClauseError(
      to,
      `The key has ${from.length} parts and "to" has ${targets.length}. Give both the same number.`,
    );
  }
  if (targets.some((target) => target.object !== object)) {
    throw new ClauseError(
      to,
      'The parts of "to" are in different objects. Write one relationship for each object.',
    );
  }
  const pairs = from
    .flatMap((source, index) => targets.slice(index, index + 1).map(({ property }) => ({ source, property })))
    .sort((a, b) => compareText(pathName(a.source), pathName(b.source)));
  return { from: pairs.map(({ source }) => source), object, key: pairs.map(({ property }) => property) };
}

/** A check for each entry of `relationships`. */
export function relationshipDrafts(
  objects: readonly SchemaObject[],
  location: ClauseLocation,
  clauses: Mapping,
): Draft[] {
  return draftsOr(location, { metric: "foreignKey", line: clauses.line }, () =>
    listAt(clauses, "relationships").flatMap((entry) => {
      const relationship = asMapping(entry, "A relationship");
      return draftsOr(location, commonFieldsOf(relationship, "foreignKey"), () =>
        foreignKeyDrafts(objects, location, relationship),
      );
    }),
  );
}
