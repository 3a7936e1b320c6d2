import type { ColumnType } from "../../../warehouses/column-type.ts";
import { countRows } from "../../aggregates/counts.ts";
import { keySubject } from "../../diagnosis/subject.ts";
import type { RowsCounted } from "../../measurement.ts";
import { hasForeignKey } from "../../plan/constraints.ts";
import {
  comparable,
  type Field,
  fieldAt,
  isMistyped,
  nestedDialect,
  unsuitable,
  valueOf,
} from "../../plan/field.ts";
import { asTextKey, isKeyIn, isWhole, opaque, selectKey } from "../../plan/keys.ts";
import { isNumeric } from "../../plan/numbers.ts";
import type { Probe } from "../../plan/probe.ts";
import { evidenceOf, noBadRows, probeBadRows } from "../../plan/row-counts.ts";
import { ADD_FILTER, requireWholeTable, rowsOf, type Source } from "../../plan/source.ts";
import { allOf } from "../../plan/sql.ts";
import type { ForeignKeyRule } from "./rule.ts";

function familyOf(type: ColumnType): string {
  if (isNumeric(type)) return "number";
  return ["text", "uuid", "enum"].includes(type.kind) ? "text" : type.kind;
}

/** One part of a key, in a form that can be compared with the other side's. */
function keyPart(source: Source, field: Field, other: ColumnType): string {
  const value = valueOf(source, field);
  if (value.type.kind === "json" && isNumeric(other))
    return nestedDialect(source).fromJson(value.sql, "number").sql;
  const isNative =
    isNumeric(value.type) ||
    (value.type.kind === other.kind && other.kind !== "json" && other.kind !== "enum");
  return isNative ? comparable(source, value) : asTextKey(source, value);
}

/** SQL for whether a row has a key without NULLs that the target lacks. */
export function isOrphan(source: Source, target: Source, rule: ForeignKeyRule): string {
  const fields = rule.key.map((path) => fieldAt(source, path));
  const targetFields = rule.target.key.map((path) => fieldAt(target, path));
  const pairs = fields.flatMap((own, index) => {
    const theirs = targetFields[index];
    if (!theirs) return [];
    // Some engines would convert one side and others would fail, so the comparison is refused on all.
    if (
      familyOf(own.type) !== familyOf(theirs.type) &&
      own.type.kind !== "json" &&
      theirs.type.kind !== "json"
    ) {
      const [blamed, field, other] = isMistyped(target, theirs)
        ? [target, theirs, own]
        : [source, own, theirs];
      throw unsuitable(blamed, field, `a type that can be compared with ${other.type.name}`);
    }
    return [{ own: keyPart(source, own, theirs.type), theirs: keyPart(target, theirs, own.type) }];
  });

  const targetKeys = `SELECT ${selectKey(pairs.map(({ theirs }) => theirs))} FROM ${rowsOf(target)}`;
  return allOf([
    ...isWhole(source, fields),
    `NOT ${isKeyIn(
      pairs.map(({ own }) => opaque(source, own)),
      targetKeys,
      "target_keys",
    )}`,
  ]);
}

export function probeForeignKey(source: Source, target: Source, rule: ForeignKeyRule): Probe<RowsCounted> {
  const fields = rule.key.map((path) => fieldAt(source, path));
  const targetFields = rule.target.key.map((path) => fieldAt(target, path));
  if (hasForeignKey(source, fields, target, targetFields)) return noBadRows(source, rule.threshold);
  requireWholeTable(target, `${ADD_FILTER}, for ${target.object.name}`);
  const isBad = isOrphan(source, target, rule);
  const orphansIn = (scope: readonly string[]): string => rowsOf(source, [...scope, isBad]);
  return probeBadRows(source, rule.threshold, {
    count: (scope) => ({ aggregate: countRows(), from: orphansIn(scope), fallsAsOthersGrow: true }),
    evidence: (scope) => ({
      ...evidenceOf(source, orphansIn(scope), fields),
      subject: keySubject("orphans", source, scope, isBad, fields),
    }),
    readsAll: !source.span,
  });
}
