import { deriveChecks } from "../../../checks/derive/checks-of.ts";
import type { Contract } from "../../../contract/model.ts";
import { resolveName } from "../../../warehouses/resolve-name.ts";
import { typeTargetOn } from "../../../warehouses/type-target.ts";
import type { ModelDraft } from "../dbt/draft-model.ts";
import { isTested } from "../dbt/with-warehouse.ts";
import { type LiveOptions, draftContract } from "../live/import-live.ts";
import { withOpenSchema } from "../live/open-schema.ts";
import { validateDraft } from "../live/validate.ts";
import { describeTable, draftTables } from "../live/read-tables.ts";
import type { Note } from "../draft.ts";
import type { SourceSchema } from "./merge.ts";
import { dropStatedKeys, dropUnwritableKeys } from "./drop-keys.ts";

function dropKeys(contract: Contract, tables: SourceSchema["tables"], note: Note): void {
  const checks = deriveChecks(contract).checks;
  for (const { draft, object } of tables) {
    if (object) dropStatedKeys(draft, object, checks);
    dropUnwritableKeys(draft, contract.dateAcceptsTimestamp, note);
  }
}

/** What dbt requires stays as it is even where the table differs, so that its check fails. */
function besideModels(tables: SourceSchema["tables"], models: readonly ModelDraft[]): SourceSchema["tables"] {
  // An object that only carries a source's filtered freshness needs no other columns.
  const views = models.flatMap(({ draft }) => draft.tables.slice(1).map(({ name }) => name));
  return tables
    .filter(({ object }) => !object || !views.includes(object.name))
    .map(({ draft, object }) => {
      const table = models.find((model) => model.table.name === object?.name)?.table;
      if (!table) return { draft, object };
      const missing = table.columns
        .filter(
          (column) =>
            !resolveName(column.name, draft.columns) && (!table.isPartial || isTested(column, table)),
        )
        .map(({ name }) => ({ name, quality: [] }));
      const present = draft.columns.map((column) =>
        table.isPartial ? column : { ...column, type: undefined },
      );
      return { draft: { ...draft, columns: [...present, ...missing] }, object };
    });
}

/** The contract's own tables as they are now, and the named ones beside them. */
export function readWarehouseSchema(
  contract: Contract,
  options: LiveOptions,
  note: Note,
  models: readonly ModelDraft[] = [],
): Promise<SourceSchema> {
  return withOpenSchema(options, contract, note, async (opened, redactedNote) => {
    const known = [];
    for (const object of contract.objects)
      known.push({ object, table: await describeTable(opened, object.physicalName, object) });
    const found = known.map(({ table }) => table);
    for (const name of options.names) found.push(await describeTable(opened, name));
    const live = await draftTables(opened, found, redactedNote);
    const tables: SourceSchema["tables"][number][] = [];
    for (const { table, draft } of live) {
      const objects = known.filter((one) => one.table.sql === table.sql).map(({ object }) => object);
      tables.push(...(objects.length > 0 ? objects.map((object) => ({ draft, object })) : [{ draft }]));
    }
    dropKeys(contract, tables, redactedNote);
    await validateDraft(await draftContract(opened, live), opened, options.now, redactedNote);
    return {
      tables: besideModels(tables, models),
      parseType: (spelling) => opened.warehouse.dialect.parseType(spelling),
      typeTarget: typeTargetOn(opened.warehouse, opened.server),
    };
  });
}
