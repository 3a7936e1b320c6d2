import type { Check } from "../../../checks/check.ts";
import { checksOf } from "../../../checks/derive/checks-of.ts";
import type { PropertyPath } from "../../../contract/model.ts";
import { pathName } from "../../../contract/property-path.ts";
import type { Result } from "../../../checks/result.ts";
import type { RunRequest } from "../../../checks/run/run.ts";
import { runChecks } from "../../../checks/run/run-checks.ts";
import { WarehouseError } from "../../../warehouses/errors.ts";
import { parseDraft } from "../odcs.ts";
import { type ColumnDraft, isSameKey, type Note, type ContractDraft, type TableDraft } from "../draft.ts";
import type { OpenSchema } from "./open-schema.ts";

function columnAt(table: TableDraft, path: PropertyPath | undefined): ColumnDraft | undefined {
  let holder: Partial<ColumnDraft> | undefined = { fields: table.columns };
  let column: ColumnDraft | undefined;
  for (const step of path ?? []) {
    column = step.isItems ? holder?.items : holder?.fields?.find(({ name }) => name === step.name);
    holder = column;
  }
  return column;
}

function dropColumnRule(column: ColumnDraft, { kind }: Check["rule"]): void {
  if (kind === "nullValues") column.isRequired = undefined;
  if (kind === "range") column.options = undefined;
  if (kind === "type") Object.assign(column, { logicalType: undefined, physicalType: undefined });
  column.quality = column.quality.filter(({ metric }) => metric !== kind);
}

function dropRule(table: TableDraft, { rule, property }: Check): void {
  const column = columnAt(table, property);
  if (column) dropColumnRule(column, rule);
  const { primaryKey = [] } = table;
  if (rule.kind === "nullValues" && property && primaryKey.includes(pathName(property)))
    table.primaryKey = undefined;
  if (rule.kind === "rowCount") table.quality = [];
  if (rule.kind === "freshness") table.freshness = undefined;
  if (rule.kind === "duplicateValues") {
    const key = rule.key.map(pathName);
    if (isSameKey(primaryKey, key)) table.primaryKey = undefined;
    table.uniqueKeys = table.uniqueKeys.filter((other) => !isSameKey(other, key));
  }
  if (rule.kind === "foreignKey") {
    table.foreignKeys = table.foreignKeys.filter(
      ({ columns, target }) =>
        target.name !== rule.target.object || !isSameKey(columns, rule.key.map(pathName)),
    );
  }
}

export interface DroppedRule {
  readonly result: Result;
  /** As `table` or `table.column`. */
  readonly subject: string;
}

/** Runs checks, and drops the rule of each that does not pass from its table's draft. */
export async function dropFailingRules(
  drafts: readonly TableDraft[],
  request: RunRequest,
): Promise<DroppedRule[]> {
  const tables = new Map(drafts.map((table) => [table.name, table]));
  const { results, outage } = await runChecks(request);
  if (outage) throw new WarehouseError(outage.kind, outage.message);
  return results.flatMap((result, at) => {
    const { status, object, property, metric, message } = result;
    const [check, table] = [request.checks[at], tables.get(object ?? "")];
    if (status === "pass" || !check || !table) return [];
    const subject = property === null ? table.name : `${table.name}.${property}`;
    if (metric === "exists" && status === "fail")
      throw new WarehouseError("query", `${subject} changed during the import. ${message}`);
    // Where the table can't be described again, as under a lock, its columns and types stay as they were read.
    if (metric === "exists" || (metric === "type" && status === "error")) return [];
    dropRule(table, check);
    return { result, subject };
  });
}

/**
 * Runs a draft's checks, and drops each rule that does not pass on today's data. Snowflake and BigQuery
 * declare keys that they never enforce, and PostgreSQL has keys that are NOT VALID.
 */
export async function validateDraft(
  draft: ContractDraft,
  opened: OpenSchema,
  now: Date,
  note: Note,
): Promise<void> {
  const { warehouse, server, budget, signal } = opened;
  const contract = parseDraft(draft);
  const checks = checksOf(contract);
  const request = { contract, checks, warehouse, server, now, samples: "none", budget, signal } as const;
  for (const { result, subject } of await dropFailingRules(draft.tables, request)) {
    const { metric, status, message } = result;
    note(
      `${subject}: left out a ${metric} rule that ${status === "fail" ? "fails" : "can't be checked"}. ${message}`,
    );
  }
}
