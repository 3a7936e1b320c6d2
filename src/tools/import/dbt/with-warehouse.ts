import { hasType } from "../../../checks/evaluate/types.ts";
import { groupBy } from "../../../lib/collections.ts";
import { resolveName } from "../../../warehouses/resolve-name.ts";
import type { ColumnDraft, ContractDraft, Note, TableDraft } from "../draft.ts";
import { draftContract, type LiveOptions } from "../live/import-live.ts";
import { type OpenSchema, withOpenSchema } from "../live/open-schema.ts";
import { ProfileBudget } from "../profile/budget.ts";
import { profileContracts } from "../profile/profile.ts";
import { draftTables, findTable } from "../live/read-tables.ts";
import { validateDraft } from "../live/validate.ts";
import type { ModelDraft } from "./draft-model.ts";
import { type Project, tableNameOf } from "./project.ts";

/** Whether a rule stands on the column, or on a field in it. */
export function isTested(column: ColumnDraft, table?: TableDraft): boolean {
  const { name, isRequired, options, quality, fields = [], items } = column;
  const keys = table && [
    table.primaryKey ?? [],
    ...table.uniqueKeys,
    ...table.foreignKeys.map(({ columns }) => columns),
  ];
  const isInKey = keys?.flat().includes(name) || table?.freshness?.column === name;
  const inner = items ? [...fields, items] : fields;
  return Boolean(
    isRequired || options || quality.length > 0 || isInKey || inner.some((one) => isTested(one)),
  );
}

/** The table's column with dbt's rules. A `data_type` is only documentation unless the model's contract is enforced. */
function combineColumn(
  own: ColumnDraft,
  live: ColumnDraft,
  subject: string,
  combination: Combination,
): ColumnDraft {
  const { opened, isEnforced, note } = combination;
  const declared =
    own.physicalType === undefined ? undefined : opened.warehouse.dialect.parseType(own.physicalType);
  const fits =
    live.type &&
    hasType({ kind: "type", dateAcceptsTimestamp: false }, { kind: "type", actual: live.type, declared });
  if (declared && !fits)
    note(
      `${subject}: dbt says ${declared.name} and the table has ${live.type?.name}. The contract has ${isEnforced ? "dbt's type, which is enforced" : "the table's type"}.`,
    );
  const typed = declared && (fits || isEnforced) ? own : live;
  return {
    ...live,
    ...own,
    description: own.description ?? live.description,
    type: live.type,
    logicalType: typed.logicalType,
    physicalType: typed.physicalType,
    isRequired: own.isRequired ?? live.isRequired,
    fields: live.fields ? combineColumns(own.fields ?? [], live.fields, subject, combination) : own.fields,
    items:
      own.items && live.items
        ? combineColumn(own.items, live.items, subject, combination)
        : (own.items ?? live.items),
  };
}

interface Combination {
  readonly opened: OpenSchema;
  readonly isEnforced: boolean;
  readonly note: Note;
}

function combineColumns(
  own: readonly ColumnDraft[],
  live: readonly ColumnDraft[],
  parent: string,
  combination: Combination,
  table?: TableDraft,
): ColumnDraft[] {
  const matches = new Map(own.map((column) => [resolveName(column.name, live), column]));
  const present = live.map((column) => {
    const known = matches.get(column);
    return known ? combineColumn(known, column, `${parent}.${known.name}`, combination) : column;
  });
  const missing = own
    .filter(({ name }) => !resolveName(name, live))
    .filter((column) => {
      const isKept = combination.isEnforced || isTested(column, table);
      const outcome = isKept ? "dbt requires it, so its check will fail" : "It is left out";
      combination.note(`${parent}.${column.name}: the table has no such column. ${outcome}.`);
      return isKept;
    });
  return [...present, ...missing];
}

function combineTable(own: TableDraft, live: TableDraft, opened: OpenSchema, note: Note): TableDraft {
  const columns = combineColumns(
    own.columns,
    live.columns,
    own.name,
    { opened, isEnforced: !own.isPartial, note },
    own,
  );
  // A column has dbt's spelling, which may be in another case than the catalog's.
  const respelt = (name: string): string => resolveName(name, columns)?.name ?? name;
  const isLinked = (key: readonly string[]): boolean =>
    own.foreignKeys.some((one) => one.columns.join() === key.join());
  const foreignKeys = live.foreignKeys.map((key) => ({ ...key, columns: key.columns.map(respelt) }));
  const liveKeys = [...live.uniqueKeys, ...(own.primaryKey && live.primaryKey ? [live.primaryKey] : [])];
  return {
    ...live,
    ...own,
    description: own.description ?? live.description,
    window: live.window && { ...live.window, column: respelt(live.window.column) },
    columns,
    primaryKey: own.primaryKey ?? live.primaryKey?.map(respelt),
    uniqueKeys: [...own.uniqueKeys, ...liveKeys.map((key) => key.map(respelt))],
    foreignKeys: [...own.foreignKeys, ...foreignKeys.filter((key) => !isLinked(key.columns))],
  };
}

/** The model's draft with what its table declares. Only the table's own keys are validated: a dbt test stays even if it fails. */
async function withTable(
  opened: OpenSchema,
  model: ModelDraft,
  now: Date,
  note: Note,
): Promise<ContractDraft | undefined> {
  const { node, draft, table } = model;
  const found = await findTable(opened.session, tableNameOf(node));
  if ("missing" in found) {
    note(`${table.name}: has only what dbt says. ${found.missing}`);
    return undefined;
  }
  const tables = await draftTables(opened, [found], note);
  const live = await draftContract(opened, tables);
  await validateDraft(live, opened, now, note);
  // A copy, since a profile adds to it, and what the model has is recorded as dbt's.
  const combined = tables.map((one) => combineTable(structuredClone(table), one.draft, opened, note));
  return { ...draft, server: live.server, tables: [...combined, ...draft.tables.slice(1)] };
}

/** The models' drafts with their tables' columns, types and keys, and with `profile` the rules that the rows suggest. */
export async function withWarehouse(
  project: Project,
  models: readonly ModelDraft[],
  options: LiveOptions,
  note: Note,
): Promise<Map<ModelDraft, ContractDraft>> {
  const drafts = new Map<ModelDraft, ContractDraft>();
  const placeOf = ({ node }: ModelDraft): Pick<LiveOptions, "database" | "schema"> => ({
    database: project.engine && !project.engine.ddl.qualifiesWithDatabase ? undefined : node.database,
    schema: node.schema,
  });
  // The schemas share one budget and one count of tables.
  const { budget = new ProfileBudget() } = options;
  const total = models.flatMap(({ draft }) => draft.tables).length;
  let done = 0;
  const onProgress: LiveOptions["onProgress"] = (_done, _total, table) =>
    options.onProgress?.((done += 1), total, table);
  for (const group of groupBy(models, (model) => JSON.stringify(placeOf(model))).values()) {
    await withOpenSchema(
      { ...options, ...(group[0] && placeOf(group[0])) },
      undefined,
      note,
      async (opened, redactedNote) => {
        for (const model of group) {
          const draft = await withTable(opened, model, options.now, redactedNote);
          if (draft) drafts.set(model, draft);
          else done += model.draft.tables.length;
        }
        const built = group.flatMap((model) => drafts.get(model) ?? []);
        if (options.profile)
          await profileContracts(opened, built, { ...options, budget, onProgress }, redactedNote);
      },
    );
  }
  return drafts;
}
