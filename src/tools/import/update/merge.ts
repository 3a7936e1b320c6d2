import type { Contract, SchemaObject } from "../../../contract/model.ts";
import { parseContract } from "../../../contract/parse.ts";
import { oneLine } from "../../../lib/terminal.ts";
import { UserError } from "../../../lib/errors.ts";
import { compositeKeyRules, objectOf, relationshipOf } from "../odcs.ts";
import type { Note, TableDraft } from "../draft.ts";
import { applyEdits, type Edit } from "./edits.ts";
import { columnEdits, type TypeContext, setKey, withOldTypes } from "./column-edits.ts";

/** A contract file that loads. */
export interface ExistingContract {
  readonly contract: Contract;
  readonly text: string;
}

/** The tables as the warehouse or the dbt manifest has them now. */
export interface SourceSchema {
  readonly parseType: TypeContext["parseType"];
  /** A table has no object where it is new to the contract. */
  readonly tables: readonly { readonly draft: TableDraft; readonly object?: SchemaObject }[];
}

function objectEdits(object: SchemaObject, index: number, table: TableDraft, context: TypeContext): Edit[] {
  const location = { path: ["schema", index], name: object.name };
  const appending = (key: string, value: unknown, what: string): Edit => {
    return { kind: "append", path: location.path, key, value, summary: `${object.name}: add ${what}` };
  };
  return [
    ...(object.description === undefined ? setKey(location, "description", table.description) : []),
    ...columnEdits(location, object.properties, table.columns, context, table, object.measures),
    ...table.foreignKeys.map((key) =>
      appending("relationships", relationshipOf(table.name, key), `the foreign key to ${key.target.name}`),
    ),
    ...compositeKeyRules(table).map((rule) => appending("quality", rule, "a composite unique key")),
  ];
}

/** The file's text with the source's schema merged in. Each change is noted. */
export function merge(
  { contract, text }: ExistingContract,
  { parseType, tables }: SourceSchema,
  note: Note,
): string {
  const context = { parseType, isOdcs30: contract.dateAcceptsTimestamp };
  const edits = tables.flatMap(({ draft, object }): Edit[] => {
    const table = context.isOdcs30 ? { ...draft, columns: draft.columns.map(withOldTypes) } : draft;
    if (object) return objectEdits(object, contract.objects.indexOf(object), table, context);
    return [
      { kind: "append", path: [], key: "schema", value: objectOf(table, []), summary: `${table.name}: add` },
    ];
  });
  if (edits.length === 0) return text;
  const refuse = (reason: string): UserError => {
    const changes = edits.map(({ summary }) => `\n  ${oneLine(summary)}`).join("");
    return new UserError(`${contract.file} is unchanged. ${reason} Make these changes by hand:${changes}`);
  };
  const merged = applyEdits(text, edits);
  if (merged === undefined) throw refuse("A YAML anchor shares a part that must change.");
  const fault = parseContract(merged, contract.file).problems.find(({ level }) => level === "error");
  if (fault) throw refuse(`The update would break it: ${fault.message}`);
  for (const { summary } of edits) note(`${summary}.`);
  return merged;
}
