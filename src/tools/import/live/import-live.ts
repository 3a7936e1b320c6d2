import type { Table } from "../../../warehouses/adapter.ts";
import { UserError } from "../../../lib/errors.ts";
import type { Note, ContractDraft } from "../draft.ts";
import { withOpenSchema, type OpenSchema, type SchemaLocation } from "./open-schema.ts";
import { profileContracts, type ProfileOptions } from "../profile/profile.ts";
import { validateDraft } from "./validate.ts";
import { describeAllTables, type LiveTable, describeTable, draftTables } from "./read-tables.ts";

export interface LiveOptions extends SchemaLocation, ProfileOptions {
  /** `table` or `schema.table`. With none, the whole schema. */
  readonly names: readonly string[];
  readonly profile?: boolean;
  /** A contract for each table, in place of one for them all. */
  readonly split?: boolean;
}

/** Splits `schema.table`. Where --schema is given a name is taken whole, since it may hold a dot. */
function splitSchema(options: LiveOptions): LiveOptions {
  if (options.schema !== undefined) return options;
  const parts = options.names.map((name) => /^(?:([^.]+)\.)?(.*)$/s.exec(name) ?? []);
  const [schema, ...others] = new Set(parts.map(([, own]) => own));
  if (others.length > 0) throw new UserError("A contract covers one schema. Import each schema separately.");
  return { ...options, schema, names: parts.map(([, , name = ""]) => name) };
}

export async function draftContract(
  { session, server }: OpenSchema,
  tables: readonly LiveTable[],
): Promise<ContractDraft> {
  const [first, second] = tables;
  const schema = first?.table.schema;
  const entry = (await session.inventory?.serverEntry()) ?? {
    type: "custom",
    database: server.database,
    schema,
  };
  const only = second ? undefined : first?.draft;
  return {
    id: only?.name ?? schema ?? server.name,
    description: only?.description,
    server: { server: server.name, ...entry },
    tables: tables.map(({ draft }) => draft),
  };
}

/** A contract for some tables of a schema or for all of them, or with `split` one for each. All pass `check` today. */
export function importLive(given: LiveOptions, note: Note): Promise<ContractDraft[]> {
  const options = splitSchema(given);
  const { names, now, profile: isProfiled } = options;
  return withOpenSchema(options, undefined, note, async (opened, redactedNote) => {
    const found: Table[] = names.length > 0 ? [] : await describeAllTables(opened, redactedNote);
    for (const name of names) found.push(await describeTable(opened, name));
    // The contract is ODCS 3.1, whose servers have no encoding.
    if (options.encoding !== undefined)
      note(
        `The contract does not state the encoding. Add "encoding: ${options.encoding}" to its server (ODCS 3.2), or give --encoding to check and gate.`,
      );
    const distinct = [...new Map(found.map((table) => [table.sql, table])).values()];
    const drafts: ContractDraft[] = [];
    for (const together of options.split ? distinct.map((table) => [table]) : [distinct])
      drafts.push(await draftContract(opened, await draftTables(opened, together, redactedNote)));
    for (const { name, window } of drafts.flatMap(({ tables }) => tables)) {
      if (window)
        redactedNote(
          `${name}: it requires a partition filter, so its rules cover the last day of ${window.column}.`,
        );
    }
    for (const draft of drafts) await validateDraft(draft, opened, now, redactedNote);
    if (isProfiled) await profileContracts(opened, drafts, options, redactedNote);
    return drafts;
  });
}
