import type { Mapping, SchemaObject } from "../../contract/model.ts";
import { ClauseError } from "../../contract/problems.ts";
import { isScalar, pathName } from "../../contract/property-path.ts";
import { field, oneOrMany } from "../../contract/value.ts";
import type { DraftFields } from "./draft.ts";
import { inNameOrder, ownProperty } from "./keys.ts";

/** The fields of a draft, with the `by` that `settings` has, if any. The columns become part of the check's id. */
export function withSegments(fields: DraftFields, object: SchemaObject, settings: Mapping): DraftFields {
  const written = field(settings, "by");
  if (!written) return fields;
  const by = inNameOrder(
    oneOrMany(written).map((part) => {
      const path = ownProperty(object, part);
      if (isScalar(path)) return path;
      throw new ClauseError(
        part,
        `${pathName(path)} is not one plain value in each row, so "by" can't use it.`,
      );
    }),
  );
  if (by.length === 0) throw new ClauseError(written, '"by" names no property. Write it as [country].');
  return { ...fields, by, qualifiers: [...(fields.qualifiers ?? []), "by", by.map(pathName).join("+")] };
}

/** Ignoring it would check the whole table, which passes where one segment should fail. */
export function refuseMisplacedBy(rule: Mapping, place: "arguments" | "implementation"): void {
  const other = field(rule, place === "arguments" ? "implementation" : "arguments");
  const misplaced = field(rule, "by") ?? (other?.kind === "mapping" ? field(other, "by") : undefined);
  if (misplaced) throw new ClauseError(misplaced, `"by" has no effect here. Move it under "${place}".`);
}
