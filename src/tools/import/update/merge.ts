import type { SchemaObject } from "../../../contract/model.ts";
import { compositeKeyRules, objectOf, relationshipOf } from "../odcs.ts";
import type { Note, TableDraft } from "../draft.ts";
import type { Edit } from "./edits.ts";
import { edited, type ExistingContract } from "./existing.ts";
import { columnEdits, type TypeContext, setKey, withOldTypes } from "./column-edits.ts";

/** The tables as the warehouse or the dbt manifest has them now. */
export interface SourceSchema extends Pick<TypeContext, "parseType" | "typeTarget"> {
  /** A table has no object where it is new to the contract. */
  readonly tables: readonly { readonly draft: TableDraft; readonly object?: SchemaObject }[];
}

function objectEdits(object: SchemaObject, index: number, table: TableDraft, context: TypeContext): Edit[] {
  const location = { path: ["schema", index], name: object.name };
  const appending = (key: string, value: unknown, what: string): Edit => ({
    kind: "append",
    path: location.path,
    key,
    value,
    summary: `${object.name}: add ${what}`,
  });
  return [
    ...(object.description === undefined ? setKey(location, "description", table.description) : []),
    ...columnEdits(location, object.properties, table.columns, context, table, object.measures),
    ...table.foreignKeys.map((key) =>
      appending("relationships", relationshipOf(table.name, key), `the foreign key to ${key.target.name}`),
    ),
    ...compositeKeyRules(table).map((rule) => appending("quality", rule, "a composite unique key")),
  ];
}

/** The contract with the source's schema merged in. Each change is noted. */
export function merge(
  existing: ExistingContract,
  { parseType, typeTarget, tables }: SourceSchema,
  note: Note,
): ExistingContract {
  const { contract } = existing;
  const context = { parseType, typeTarget, isOdcs30: contract.dateAcceptsTimestamp };
  const edits = tables.flatMap(({ draft, object }): Edit[] => {
    const table = context.isOdcs30 ? { ...draft, columns: draft.columns.map(withOldTypes) } : draft;
    if (object) return objectEdits(object, contract.objects.indexOf(object), table, context);
    return [
      { kind: "append", path: [], key: "schema", value: objectOf(table, []), summary: `${table.name}: add` },
    ];
  });
  return edited(existing, edits, note);
}
